//! What the declarations say about each name. Nothing is evaluated here, so an expression that no
//! bound uses may be anything.

use rustc_hash::FxHashMap;
use zpoly_sets::error::{Error, Result};

use super::syntax::{Argument, Declaration, Expr, Kind, Program};

/// The bounds as they are declared. Each may be left out.
#[derive(Clone, Copy, Default)]
pub struct Dimension<'a> {
    pub lower: Option<&'a Expr<'a>>,
    pub upper: Option<&'a Expr<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Integer,
    /// Or complex.
    Real,
    Logical,
    Character,
    Derived,
}

#[derive(Default)]
pub struct Variable<'a> {
    /// Those of an array.
    pub dimensions: Option<Vec<Dimension<'a>>>,
    /// That of a named constant.
    pub value: Option<&'a Expr<'a>>,
    /// Those of all its declarations. A name that is only used has none.
    attributes: Vec<&'a str>,
    has_deferred_length: bool,
    pub is_assigned: bool,
}

impl Type {
    fn named(word: &str) -> Option<Type> {
        match word {
            "integer" => Some(Type::Integer),
            "real" | "precision" | "complex" => Some(Type::Real),
            "logical" => Some(Type::Logical),
            "character" => Some(Type::Character),
            "type" | "class" => Some(Type::Derived),
            _ => None,
        }
    }
}

impl Variable<'_> {
    pub fn has(&self, attribute: &str) -> bool {
        self.attributes.contains(&attribute)
    }

    fn declared_type(&self) -> Option<Type> {
        self.attributes.iter().find_map(|word| Type::named(word))
    }

    /// Whether both bounds are chosen when the program runs.
    pub fn has_deferred_shape(&self) -> bool {
        self.has("allocatable") || self.has("pointer")
    }

    /// Whether an assignment may give it a new length or type, and so new storage of the same shape.
    pub fn has_deferred_type(&self) -> bool {
        self.has("class") || self.has_deferred_length
    }

    /// Why this may be another name for a part of `other`, if it may.
    fn may_stand_for(&self, other: &Variable) -> Option<(&'static str, &'static str)> {
        // A pointer and its target have one type, but the target may be a component.
        let types = [self, other].map(|variable| variable.declared_type().filter(|&it| it != Type::Derived));
        let may_be_alike = types[0].zip(types[1]).is_none_or(|(mine, theirs)| mine == theirs);
        let is_reachable = may_be_alike && (other.has("pointer") || other.has("target"));
        if self.has("pointer") && (is_reachable || other.attributes.is_empty()) {
            Some(("one is a pointer", "write the section that it points to, or declare the other without `target`"))
        } else if self.is_shared_argument() && is_reachable {
            Some(("an argument with `target` may overlap another target", "declare one of them without `target`"))
        } else if self.has("equivalence") && (other.has("equivalence") || other.has("common")) {
            Some(("one is in an `equivalence`", "write both as sections of one array"))
        } else {
            None
        }
    }

    /// Fortran forbids a caller to pass overlapping arguments if one is assigned, except to a dummy
    /// argument with `target` that is a scalar or has an assumed shape.
    fn is_shared_argument(&self) -> bool {
        let takes_any_storage = self.dimensions.iter().flatten().all(|dimension| dimension.upper.is_none());
        self.has("target") && !self.has("allocatable") && takes_any_storage
    }
}

pub struct Variables<'a> {
    /// The keys are in lower case.
    by_name: FxHashMap<String, Variable<'a>>,
    typings: &'a [([u8; 2], Option<String>)],
    /// The names of the assigned arrays.
    assigned: Vec<&'a str>,
}

impl<'a> Variables<'a> {
    pub fn new(program: &'a Program<'a>) -> Result<Variables<'a>> {
        let mut variables =
            Variables { by_name: FxHashMap::default(), typings: &program.typings, assigned: Vec::new() };
        program.declarations.iter().try_for_each(|declaration| variables.declare(declaration))?;
        for name in program.statement.targets().into_iter().filter_map(Expr::name) {
            if !std::mem::replace(&mut variables.entry(name).is_assigned, true) {
                variables.assigned.push(name);
            }
        }
        program.statement.expressions().into_iter().for_each(|expr| variables.find_arrays(expr));
        Ok(variables)
    }

    pub fn get(&self, name: &str) -> Option<&Variable<'a>> {
        self.by_name.get(&name.to_lowercase())
    }

    fn entry(&mut self, name: &str) -> &mut Variable<'a> {
        self.by_name.entry(name.to_lowercase()).or_default()
    }

    pub fn has(&self, name: &str, attribute: &str) -> bool {
        self.get(name).is_some_and(|variable| variable.has(attribute))
    }

    pub fn is_assigned(&self, name: &str) -> bool {
        self.get(name).is_some_and(|variable| variable.is_assigned)
    }

    /// The dimensions of `name`, if it is an array.
    pub fn dimensions(&self, name: &str) -> Option<&[Dimension<'a>]> {
        self.get(name)?.dimensions.as_deref()
    }

    /// The value of `name`, if it is a named constant.
    pub fn constant(&self, name: &str) -> Option<&'a Expr<'a>> {
        self.get(name)?.value
    }

    /// The type that a declaration or an `implicit` statement gives to `name`.
    pub fn stated_type(&self, name: &str) -> Option<Type> {
        let declared = self.get(name).and_then(Variable::declared_type);
        declared.or_else(|| Type::named(self.typing(name)?.as_ref()?))
    }

    /// Whether `name` is an integer by a statement, or by Fortran's rule for the letters I to N.
    pub fn is_integer(&self, name: &str) -> bool {
        let by_default = || self.typing(name).is_none() && (b'i'..=b'n').contains(&first_letter(name));
        self.stated_type(name).map_or_else(by_default, |stated| stated == Type::Integer)
    }

    fn typing(&self, name: &str) -> Option<&'a Option<String>> {
        let covering = self.typings.iter().rfind(|([from, to], _)| (*from..=*to).contains(&first_letter(name)));
        covering.map(|(_, word)| word)
    }

    /// Fails if an assignment to another name may change `name`.
    pub fn check_no_alias(&self, name: &str) -> Result<()> {
        for assigned in self.assigned.iter().filter(|assigned| !assigned.eq_ignore_ascii_case(name)) {
            if let (Some(a), Some(b)) = (self.get(assigned), self.get(name))
                && let Some((reason, help)) = a.may_stand_for(b).or_else(|| b.may_stand_for(a))
            {
                let cause = format!("`{assigned}` and `{name}` may share storage, as {reason}");
                return Err(Error::invalid(cause).with_help(help));
            }
        }
        Ok(())
    }

    /// An assigned array that a function can read without being given it.
    pub fn assigned_in_common(&self) -> Option<&'a str> {
        let has_common = self.by_name.values().any(|variable| variable.has("common"));
        self.assigned
            .iter()
            .copied()
            .find(|name| self.has(name, "common") || has_common && self.has(name, "equivalence"))
    }

    /// Several declarations of one name add up.
    fn declare(&mut self, declaration: &'a Declaration<'a>) -> Result<()> {
        for entity in &declaration.entities {
            let variable = self.entry(entity.name);
            variable.attributes.extend(declaration.attributes.iter().map(String::as_str));
            variable.has_deferred_length |= declaration.has_deferred_length;
            if let Some(bounds) = entity.dimensions.as_ref().or(declaration.dimensions.as_ref()) {
                if variable.dimensions.is_some() {
                    return Err(Error::invalid(format!("the bounds of `{}` are declared twice", entity.name)));
                }
                variable.dimensions = Some(bounds.iter().map(dimension).collect::<Result<_>>()?);
            }
            if declaration.attributes.iter().any(|attribute| attribute == "parameter") {
                variable.value = entity.value.as_ref();
            }
        }
        Ok(())
    }

    /// Takes a name for an array if it has a section, is assigned with subscripts, or is transposed.
    /// The "section" of a string is a substring.
    fn find_arrays(&mut self, expr: &Expr) {
        let array = match &expr.kind {
            Kind::Apply(name, list) if self.is_assigned(name) || list.iter().any(Argument::is_triplet) => {
                Some((*name, list.len()))
            }
            Kind::Apply(name, _) if name.eq_ignore_ascii_case("transpose") => match expr.operands()[..] {
                [Expr { kind: Kind::Name(matrix), .. }] => Some((*matrix, 2)),
                _ => None,
            },
            _ => None,
        };
        if let Some((name, rank)) = array.filter(|(name, _)| self.stated_type(name) != Some(Type::Character)) {
            self.entry(name).dimensions.get_or_insert_with(|| vec![Dimension::default(); rank]);
        }
        expr.operands().into_iter().for_each(|operand| self.find_arrays(operand));
    }
}

fn first_letter(name: &str) -> u8 {
    name.as_bytes()[0].to_ascii_lowercase()
}

fn dimension<'a>(bounds: &'a Argument<'a>) -> Result<Dimension<'a>> {
    match bounds {
        Argument::Single(upper) => Ok(Dimension { lower: None, upper: Some(upper) }),
        Argument::Keyword(keyword, _) => Err(Error::invalid(format!("expected a bound, but found `{keyword}=`"))),
        Argument::Triplet(parts) => match &**parts {
            [lower, upper, None] => Ok(Dimension { lower: lower.as_ref(), upper: upper.as_ref() }),
            _ => Err(Error::invalid("the bounds in a declaration have no step")),
        },
    }
}

/// The help for an array whose shape is needed.
pub fn declare_it(array: &str) -> String {
    format!("declare it first, as in \"real {array}(n); ...\"")
}
