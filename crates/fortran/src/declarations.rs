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

#[derive(Default)]
pub struct Variable<'a> {
    /// Those of an array.
    pub dimensions: Option<Vec<Dimension<'a>>>,
    /// That of a named constant.
    pub value: Option<&'a Expr<'a>>,
    pub is_declared: bool,
    pub is_allocatable: bool,
    pub is_pointer: bool,
    pub is_target: bool,
}

impl Variable<'_> {
    /// Whether both bounds are chosen when the program runs.
    pub fn has_deferred_shape(&self) -> bool {
        self.is_allocatable || self.is_pointer
    }

    /// Whether this is a pointer that may point into `other`.
    pub fn may_point_to(&self, other: &Variable) -> bool {
        self.is_pointer && (other.is_pointer || other.is_target || !other.is_declared)
    }
}

/// The variables by their names in lower case.
pub struct Variables<'a>(FxHashMap<String, Variable<'a>>);

impl<'a> Variables<'a> {
    pub fn new(program: &'a Program<'a>) -> Result<Variables<'a>> {
        let mut variables = Variables(FxHashMap::default());
        program.declarations.iter().try_for_each(|declaration| variables.declare(declaration))?;
        if let Kind::Name(assigned) | Kind::Apply(assigned, _) = program.left.kind {
            variables.find_arrays(&program.left, assigned);
            variables.find_arrays(&program.right, assigned);
        }
        Ok(variables)
    }

    pub fn get(&self, name: &str) -> Option<&Variable<'a>> {
        self.0.get(&name.to_lowercase())
    }

    /// The dimensions of `name`, if it is an array.
    pub fn dimensions(&self, name: &str) -> Option<&[Dimension<'a>]> {
        self.get(name)?.dimensions.as_deref()
    }

    /// Several declarations of one name add up.
    fn declare(&mut self, declaration: &'a Declaration<'a>) -> Result<()> {
        let has = |word: &str| declaration.attributes.iter().any(|attribute| attribute == word);
        for entity in &declaration.entities {
            let variable = self.0.entry(entity.name.to_lowercase()).or_default();
            if let Some(bounds) = entity.dimensions.as_ref().or(declaration.dimensions.as_ref()) {
                variable.dimensions = Some(bounds.iter().map(dimension).collect::<Result<_>>()?);
            }
            if has("parameter") {
                variable.value = entity.value.as_ref();
            }
            variable.is_declared = true;
            variable.is_allocatable |= has("allocatable");
            variable.is_pointer |= has("pointer");
            variable.is_target |= has("target");
        }
        Ok(())
    }

    /// Takes a name for an array if it has a section, or if it is the assigned one and has subscripts.
    fn find_arrays(&mut self, expr: &Expr, assigned: &str) {
        if let Kind::Apply(name, arguments) = &expr.kind
            && (name.eq_ignore_ascii_case(assigned) || arguments.iter().any(Argument::is_triplet))
        {
            let variable = self.0.entry(name.to_lowercase()).or_default();
            variable.dimensions.get_or_insert_with(|| vec![Dimension::default(); arguments.len()]);
        }
        expr.operands().into_iter().for_each(|operand| self.find_arrays(operand, assigned));
    }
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
