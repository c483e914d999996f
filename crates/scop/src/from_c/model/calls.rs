//! What a call does beyond its arguments.
//!
//! A function of the file is known by the variables and functions that its body names. Any other one is pure
//! only if `<math.h>` or an attribute says so. Otherwise it may touch whatever it can reach.

use std::collections::BTreeSet;
use std::rc::Rc;

use zpoly_notation::interpret::Read;
use zpoly_sets::budget;
use zpoly_sets::error::Result;

use super::draft::{Draft, DraftAccess};
use crate::from_c::library;
use crate::from_c::syntax::{Declared, Program, Storage, TypeKind, VariableId};
use crate::model::Action;

#[derive(Default)]
struct Effects {
    /// Whether it has to keep its place among the other calls.
    is_ordered: bool,
    /// The static variables that it names, and those of them that it may change.
    reads: BTreeSet<VariableId>,
    writes: BTreeSet<VariableId>,
    /// Whether it may read, or write, any memory that it can reach.
    reads_anything: bool,
    writes_anything: bool,
}

impl Effects {
    /// Those of the function `name` and of all that it calls.
    fn of(program: &Program, name: &Rc<str>) -> Result<Effects> {
        let (mut effects, mut seen, mut open) = (Effects::default(), BTreeSet::from([name]), vec![name]);
        while let Some(name) = open.pop() {
            budget::check()?;
            let function = program.functions.get(name);
            if function.is_some_and(|function| function.is_const) {
                continue;
            }
            let Some((function, body)) = function.and_then(|function| Some((function, function.body.as_ref()?))) else {
                let is_known = library::is_pure(name) || library::keeps_to_itself(name);
                effects.is_ordered |= !library::is_pure(name);
                effects.reads_anything |= !is_known;
                effects.writes_anything |= !is_known && !function.is_some_and(|function| function.is_pure);
                continue;
            };
            let changed = program.changed_in(&body.tokens);
            for variable in program.mentioned_in(&body.tokens).chain(function.parameters.iter().copied()) {
                effects.note(program, variable, changed.contains(&variable));
            }
            open.extend(
                program.calls.range(body.tokens.clone()).map(|(_, callee)| callee).filter(|it| seen.insert(it)),
            );
        }
        Ok(effects)
    }

    /// Takes account of a variable that a function names.
    fn note(&mut self, program: &Program, variable: VariableId, is_changed: bool) {
        let declared = &program.variables[variable];
        let element = declared.of_type.element();
        let is_static = declared.storage == Storage::Static;
        if is_static && declared.is_pointer() || holds_pointers(program, declared) {
            (self.is_ordered, self.reads_anything, self.writes_anything) = (true, true, true);
        } else if is_static && (!element.is_const || element.is_volatile) {
            self.is_ordered = true;
            self.reads.insert(variable);
            if is_changed || declared.rank() > 0 || element.size().is_none() {
                self.writes.insert(variable);
            }
        }
    }
}

/// Whether it is or points to a structure with a pointer in it, which could lead anywhere.
fn holds_pointers(program: &Program, declared: &Declared) -> bool {
    match declared.of_type.element().kind {
        TypeKind::Record(number) => program.records[number].iter().any(|(_, member)| {
            member.levels().any(|level| matches!(level.kind, TypeKind::Pointer(_))) || member.element().size().is_none()
        }),
        TypeKind::Unknown => true,
        _ => false,
    }
}

impl Draft<'_> {
    /// Gives each statement the accesses that its calls may make to `variables`, of which `parameters` are
    /// the parameters. Tells for each statement whether it has to keep its order with the other such ones.
    pub fn add_effects(&mut self, variables: &[VariableId], parameters: &[VariableId]) -> Read<Vec<bool>> {
        let mut ordered = Vec::new();
        for position in 0..self.statements.len() {
            let tokens = self.statements[position].tokens.clone();
            let mut is_ordered = self.statements[position].touches_volatile;
            for (name, iterations) in std::mem::take(&mut self.statements[position].calls) {
                let effects = Effects::of(self.program, &name)?;
                is_ordered |= effects.is_ordered;
                for &variable in variables {
                    let declared = self.declared(variable);
                    let (is_exposed, may_alias) =
                        (self.is_exposed(declared), declared.is_pointer() && !declared.of_type.is_restrict);
                    for (action, named, anything) in [
                        (Action::Read, &effects.reads, effects.reads_anything),
                        (Action::MayWrite, &effects.writes, effects.writes_anything),
                    ] {
                        let is_visible = named.contains(&variable);
                        let is_possible = is_visible || anything && is_exposed || may_alias && !named.is_empty();
                        let is_constant = declared.of_type.element().is_const && !declared.is_pointer();
                        let is_control = self.is_counter(variable) || parameters.contains(&variable);
                        if !is_possible || action == Action::MayWrite && is_constant {
                            continue;
                        } else if !is_control {
                            let (iterations, tokens, subscripts) = (iterations.clone(), tokens.clone(), Vec::new());
                            let access = DraftAccess { variable, action, iterations, subscripts, tokens, is_visible };
                            self.statements[position].accesses.push(access);
                        } else if action == Action::MayWrite && is_visible {
                            let message = format!("`{name}` changes `{}`, on which the loops depend", declared.name);
                            return Err(self.program.error(&tokens, message));
                        } else if action == Action::MayWrite || self.is_counter(variable) {
                            self.note_obstacle(
                                tokens.start,
                                &format!("a function that is called here can reach `{}`", declared.name),
                            );
                        }
                    }
                }
            }
            ordered.push(is_ordered);
        }
        Ok(ordered)
    }

    /// Whether a function can reach the variable's memory without being given it.
    fn is_exposed(&self, declared: &Declared) -> bool {
        if declared.is_pointer() {
            return !declared.of_type.is_restrict;
        }
        let has_address = declared.is_address_taken || declared.rank() > 0;
        declared.storage == Storage::Static || has_address && declared.is_mentioned_outside(&self.region)
    }
}
