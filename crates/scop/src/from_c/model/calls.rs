//! The accesses of a call: to its arguments, and to whatever else its [effects](super::effects) reach.

use std::collections::BTreeSet;
use std::rc::Rc;

use zpoly_notation::interpret::Read;
use zpoly_sets::set::Conjunct;

use super::draft::{Draft, DraftAccess, Reach};
use super::effects::Effects;
use super::variables::Variables;
use crate::from_c::syntax::{Expr, ExprKind};
use crate::from_c::types::{TypeKind, VariableId};
use crate::model::Action;

/// How a statement has to keep its place among those with effects that no array shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Free,
    /// It has none, but may not move past one that has.
    BetweenEffects,
    HasEffects,
}

impl Draft<'_> {
    /// A scalar argument is read. From a pointer, even to one row or cell, a callee may reach the whole variable.
    pub fn call(&mut self, name: &Rc<str>, arguments: &[Expr], reach: &Reach) -> Read<()> {
        let effects = self.unit.effects_of(name)?;
        // With `NDEBUG`, the operand of `assert` is not evaluated.
        let reach = &if &**name == "assert" { reach.uncertain() } else { reach.clone() };
        for (position, argument) in arguments.iter().enumerate() {
            let Some(variable) = self.pointer_argument(argument, reach)? else { continue };
            let declared = self.declared(variable);
            let is_constant = !declared.is_pointer() && declared.of_type.element().is_const;
            self.record(variable.into(), Action::Read, Vec::new(), &argument.tokens, reach);
            if !is_constant && self.unit.writes_through(name, position, &mut BTreeSet::new()) {
                self.record(variable.into(), Action::MayWrite, Vec::new(), &argument.tokens, reach);
            }
            self.leaked.extend(effects.writes_anything.then_some(variable));
        }
        self.present().calls.push((name.clone(), Rc::clone(&reach.sets)));
        Ok(())
    }

    /// Evaluates an argument. If it is a pointer, gives the variable whose memory it leads into.
    fn pointer_argument(&mut self, argument: &Expr, reach: &Reach) -> Read<Option<VariableId>> {
        match &argument.kind {
            ExprKind::Cast(to, operand) if to.subscripted().is_some() => {
                for level in to.levels() {
                    let TypeKind::Array(_, Some(size)) = &level.kind else { continue };
                    self.evaluate(size, &reach.uncertain())?;
                }
                // An integer that is made a pointer could lead anywhere.
                let is_null = matches!(&operand.kind, ExprKind::Integer(zero, _) if zero.is_zero());
                match self.pointer_argument(operand, reach)? {
                    None if !is_null && !matches!(operand.kind, ExprKind::Literal) => {
                        Err(self.pointer_arithmetic(argument))
                    }
                    variable => Ok(variable),
                }
            }
            ExprKind::Address(target) => match self.location(target, reach)? {
                location if location.of_type.levels().any(|it| it.is_pointer()) => {
                    Err(self.pointer_arithmetic(argument))
                }
                location => Ok(Some(location.object.variable)),
            },
            ExprKind::Variable(_) | ExprKind::Index(..) | ExprKind::Member(..) => {
                let location = self.location(argument, reach)?;
                match location.of_type.kind {
                    TypeKind::Pointer(_) if location.is_member => Err(self.pointer_arithmetic(argument)),
                    TypeKind::Pointer(_) | TypeKind::Array(..) => Ok(Some(location.object.variable)),
                    _ => {
                        self.record_single(location, &[Action::Read], &argument.tokens, reach);
                        Ok(None)
                    }
                }
            }
            _ => self.evaluate(argument, reach).map(|()| None),
        }
    }

    /// Gives each statement the accesses that its calls may make to `variables`, of which `parameters` are
    /// the parameters, and tells how it has to keep its order.
    pub fn add_effects(&mut self, variables: &Variables, parameters: &[VariableId]) -> Read<Vec<Order>> {
        let mut all: Vec<Vec<Rc<Effects>>> = Vec::new();
        for position in 0..self.statements.len() {
            let mut own = Vec::new();
            for (name, iterations) in self.statements[position].calls.clone() {
                let effects = self.unit.effects_of(&name)?;
                if effects.reads_anything || !effects.reads.is_empty() {
                    self.add_accesses(position, (&name, &effects), &iterations, variables, parameters)?;
                }
                own.push(effects);
            }
            all.push(own);
        }
        // Calls can also meet in a variable that the region does not name.
        let has_writer = all.iter().flatten().any(|it| it.writes_anything || !it.writes.is_empty());
        let is_ordered = |it: &Rc<Effects>| {
            it.is_ordered || it.is_barrier || has_writer && (it.reads_anything || !it.reads.is_empty())
        };
        let others = if all.iter().flatten().any(|it| it.is_barrier) { Order::BetweenEffects } else { Order::Free };
        let ordered =
            self.statements.iter().zip(&all).map(|(it, own)| it.touches_volatile || own.iter().any(is_ordered));
        Ok(ordered.map(|has_effects| if has_effects { Order::HasEffects } else { others }).collect())
    }

    fn add_accesses(
        &mut self,
        position: usize,
        (name, effects): (&str, &Effects),
        iterations: &Rc<[Conjunct]>,
        variables: &Variables,
        parameters: &[VariableId],
    ) -> Read<()> {
        let tokens = self.statements[position].tokens.clone();
        let callee = if name.is_empty() { "a function that is called here".into() } else { format!("`{name}`") };
        for object in &variables.all {
            let (variable, declared) = (object.variable, self.declared(object.variable));
            let may_alias = declared.is_pointer() && !declared.is_restricted();
            let is_exposed = may_alias || self.is_reachable(variable) && self.is_in_scope(variable, position);
            let is_constant = declared.of_type.element().is_const && !declared.is_pointer();
            let is_control = self.is_counter(variable) || parameters.contains(&variable);
            for (action, named, anything) in [
                (Action::Read, &effects.reads, effects.reads_anything),
                (Action::MayWrite, &effects.writes, effects.writes_anything),
            ] {
                let (is_visible, writes) = (named.contains(&variable), action == Action::MayWrite);
                if !(is_visible || anything && is_exposed || may_alias && !named.is_empty()) || writes && is_constant {
                    continue;
                }
                if writes && declared.is_pointer() && (is_visible || anything) && self.may_be_redirected(variable) {
                    self.note_untestable(
                        tokens.start,
                        format!("{callee} does not change the pointer `{}`", declared.name),
                    );
                }
                if !is_control {
                    let (object, iterations, tokens) = (object.clone(), iterations.clone(), tokens.clone());
                    let (subscripts, is_certain, arm) = (Vec::new(), false, None);
                    let access =
                        DraftAccess { object, action, iterations, subscripts, tokens, is_visible, is_certain, arm };
                    self.statements[position].accesses.push(access);
                } else if writes && is_visible {
                    let message = format!("{callee} changes `{}`, on which the loops depend", declared.name);
                    return Err(self.program.error(&tokens, message));
                } else if writes {
                    self.note_untestable(tokens.start, format!("{callee} does not change `{}`", declared.name));
                } else if self.is_counter(variable) {
                    self.note_obstacle(tokens.start, &format!("{callee} can read the counter `{}`", declared.name));
                }
            }
        }
        Ok(())
    }

    /// Whether the variable exists when the statement at `position` runs.
    pub fn is_in_scope(&self, variable: VariableId, position: usize) -> bool {
        let statement = &self.statements[position];
        self.locals.get(&variable).is_none_or(|around| {
            self.declared(variable).token < statement.tokens.start
                && around.is_none_or(|it| statement.loops.contains(&it))
        })
    }
}
