//! The variables of a region, as a SCoP names and describes them.

use std::collections::BTreeSet;
use std::ops::Range;

use zpoly_notation::interpret::Read;
use zpoly_sets::budget;
use zpoly_sets::error::Result;
use zpoly_sets::set::Params;

use super::cells::Shape;
use super::draft::Draft;
use super::members::Object;
use crate::from_c::affine::bytes_of;
use crate::from_c::preprocess::Subject;
use crate::from_c::program::Declared;
use crate::from_c::token::{Kind, Tokens, keyword};
use crate::from_c::types::{Type, VariableId};
use crate::model::Action;
use crate::model::names::{is_readable, readable};
use crate::source::{Role, Scope, Variable};

/// Gives each thing a name that the notation can read and that no other has.
pub struct Namer<'a> {
    /// The identifiers of the file, which an invented name avoids.
    pub identifiers: &'a BTreeSet<String>,
    pub given: BTreeSet<String>,
}

impl Namer<'_> {
    pub fn name(&mut self, wanted: &str) -> String {
        let is_taken = |name: &str| self.given.contains(name) || self.identifiers.contains(name);
        let name = match (is_readable(wanted), self.given.contains(wanted)) {
            (true, false) => wanted.into(),
            (true, true) => {
                (1..).map(|number| format!("{wanted}_{number}")).find(|name| !is_taken(name)).unwrap_or_default()
            }
            (false, _) => readable(wanted, is_taken),
        };
        self.given.insert(name.clone());
        name
    }
}

/// The objects of a region in the order of their declarations, each with its name and its shape in the SCoP.
pub struct Variables {
    pub all: Vec<Object>,
    pub names: Vec<String>,
    pub shapes: Vec<Shape>,
}

impl Variables {
    pub fn position(&self, variable: VariableId) -> Option<usize> {
        self.all.binary_search(&variable.into()).ok()
    }

    /// Those of a variable and of its members.
    pub fn positions(&self, variable: VariableId) -> Range<usize> {
        self.all.partition_point(|it| it.variable < variable)..self.all.partition_point(|it| it.variable <= variable)
    }

    /// `object` has to be among them.
    pub fn index(&self, object: &Object) -> usize {
        self.all.partition_point(|other| other < object)
    }

    pub fn name(&self, variable: VariableId) -> &str {
        &self.names[self.index(&variable.into())]
    }
}

impl Draft<'_> {
    /// Those that the region names or declares, but for the ones that live inside a single statement.
    pub fn variables(&mut self) -> Read<Variables> {
        let mentioned = self.place.relevant_variables(self.program).into_iter();
        let outer = mentioned.filter(|&variable| !self.region.contains(&self.declared(variable).token));
        let mut all: BTreeSet<Object> = outer.chain(self.locals.keys().copied()).map(Object::from).collect();
        all.extend(self.spread_to_members());
        let mut namer = Namer { identifiers: &self.unit.file.identifiers, given: BTreeSet::new() };
        let (mut names, mut shapes) = (Vec::new(), Vec::new());
        for object in &all {
            budget::check()?;
            let own = self.declared(object.variable).name.to_string();
            let wanted = object.members.iter().fold(own, |name, (_, member)| format!("{name}_{member}"));
            names.push(if self.is_counter(object.variable) {
                readable(&wanted, |_| false)
            } else {
                namer.name(&wanted)
            });
            shapes.push(self.shape(object)?);
        }
        self.check_counters()?;
        Ok(Variables { all: all.into_iter().collect(), names, shapes })
    }

    /// No statement stands for what a loop writes to its counter, so nothing outside the loop may read that.
    fn check_counters(&mut self) -> Read<()> {
        let accesses = self.statements.iter().flat_map(|statement| &statement.accesses);
        let strays: Vec<_> = accesses.filter(|access| self.is_counter(access.object.variable)).cloned().collect();
        for access in strays {
            let name = &self.declared(access.object.variable).name;
            if access.action == Action::Read {
                return Err(self
                    .program
                    .error(&access.tokens, format!("the counter `{name}` is read outside its loop")));
            }
            self.note_obstacle(access.tokens.start, &format!("a statement assigns to the counter `{name}`"));
        }
        Ok(())
    }

    /// `kept` are the columns of `params`, and `loops` the loops that have statements.
    pub fn describe(
        &mut self,
        position: usize,
        variables: &Variables,
        (params, kept): (&Params, &[usize]),
        loops: &[usize],
    ) -> Result<Variable> {
        let (object, shape) = (&variables.all[position], &variables.shapes[position]);
        let (variable, declared, (_, element)) = (object.variable, self.declared(object.variable), self.levels(object));
        let is_seen = self.is_visible_outside(variable);
        let role = if self.is_counter(variable) {
            Role::Counter { final_value: is_seen.then(|| self.final_value(variable, params, kept)).transpose()? }
        } else if kept.iter().any(|&column| self.parameters[column] == variable) {
            Role::Parameter
        } else {
            Role::Data
        };
        let scope = match self.locals.get(&variable) {
            None => Scope::Outside,
            Some(around) => {
                let around = around.iter().flat_map(|&inner| self.loops[inner].outer.iter().copied().chain([inner]));
                let innermost = around.filter_map(|number| loops.binary_search(&number).ok()).next_back();
                innermost.map_or(Scope::Region, Scope::Loop)
            }
        };

        let is_kept =
            scope == Scope::Outside && matches!(role, Role::Data) && self.place.may_read_again(self.program, variable);
        let is_volatile = self.program.has_volatile(&declared.of_type);
        let is_live_out = is_seen || scope == Scope::Outside && (is_kept || is_volatile);
        let (element_type, alignment) = (self.spelling(variable, element, is_seen), self.alignment(declared));
        let can_be_copied = variables.positions(variable).len() == 1
            && !(declared.is_pointer() || declared.is_assumed || is_volatile || shape.is_flattened)
            && shape.dimensions.iter().all(|dimension| dimension.text.is_some())
            && element_type.is_some()
            && alignment.is_some();
        // One that outlives the region is declared before any premise is tested, and is then assigned to.
        let names_others = |tokens: &Tokens| {
            self.program.mentioned_in(tokens).next().is_some()
                || self.program.references.range(tokens.clone()).next().is_some()
        };
        let has_doubtful_size = declared.rank() > 0 && declared.declarations.iter().any(names_others);
        let is_handed_out = is_seen
            && (declared.is_register || element.is_const || has_doubtful_size || self.leaked.contains(&variable));
        if scope != Scope::Outside && (!can_be_copied || is_handed_out) {
            self.note_obstacle(declared.token, &format!("`{}` cannot be declared at another place", declared.name));
        } else if !matches!(role, Role::Data) && element.size() > Some(8) {
            self.note_obstacle(self.region.start, &format!("`{}` has more than 64 bits", declared.name));
        }
        // A copy has the sizes and the type that zpoly has seen.
        if scope != Scope::Outside || can_be_copied && !is_live_out && declared.rank() > 0 {
            self.modelled.extend(declared.declarations.iter().cloned());
        }
        Ok(Variable {
            name: variables.names[position].clone(),
            c_name: declared.name.to_string(),
            role,
            scope,
            members: object.members.iter().map(|(after, name)| (*after, name.to_string())).collect(),
            element_type: element_type.unwrap_or_else(|| element.spelling.to_string()),
            element_size: element.size(),
            element_range: element.integer().map(|integer| integer.least()..=integer.greatest()),
            sizes: shape.dimensions.iter().map(|dimension| dimension.text.clone()).collect(),
            is_flattened: shape.is_flattened,
            is_live_out,
            can_be_copied,
            alignment: alignment.flatten(),
            bytes: bytes_of(self.program, &declared.of_type).filter(|_| !declared.is_pointer()),
            has_address: !declared.is_assumed || declared.rank() > 0,
        })
    }

    /// How to write the type of the variable's elements at the start of the region.
    fn spelling(&self, variable: VariableId, element: &Type, is_seen: bool) -> Option<String> {
        let (declared, plain) = (self.declared(variable), &element.spelling);
        let is_anonymous = matches!(keyword(plain), Some("struct" | "union" | "enum"));
        if !self.region.contains(&declared.token) {
            let is_unsafe = is_anonymous || self.program.ambiguous_types.contains(plain);
            let cell = format!("{}{}", declared.name, "[0]".repeat(declared.rank()));
            let is_whole = std::ptr::eq(element, declared.of_type.element());
            return Some(if is_unsafe && is_whole { format!("__typeof__({cell})") } else { plain.to_string() });
        }
        // One that outlives the region is declared before any premise is tested, and so needs its macro.
        let doubts = declared.declarations.iter().flat_map(|tokens| self.unit.doubts.touching(tokens));
        let doubts: Vec<_> = doubts.filter(|doubt| is_seen && !doubt.governs(&self.region)).collect();
        match &doubts[..] {
            [] => (!is_anonymous).then(|| plain.to_string()),
            [only] => match &only.subject {
                Subject::Expansion { written, expansion, .. } if **expansion == **plain => Some(written.clone()),
                _ => None,
            },
            _ => None,
        }
    }

    /// The alignment that a declaration asks for, if any. `None` if it cannot be repeated.
    fn alignment(&self, declared: &Declared) -> Option<Option<String>> {
        match &declared.of_type.alignments[..] {
            [] => Some(None),
            _ if !self.region.contains(&declared.token) => Some(Some(format!("__alignof__({})", declared.name))),
            [operand] => match &self.program.tokens[operand.clone()] {
                [_, number, _] if number.kind == Kind::Number => Some(Some(number.text.to_string())),
                _ => None,
            },
            _ => None,
        }
    }
}
