//! The walk over expressions, which finds what a statement reads and writes.
//!
//! `&&`, `||` and `?:` evaluate an operand only under a condition. If that is affine, the accesses in the
//! operand are restricted to where it holds. If not, they may happen.

use std::rc::Rc;

use zpoly_notation::ReadError;
use zpoly_notation::interpret::Read;
use zpoly_sets::budget;
use zpoly_sets::num::Int;

use super::draft::{Draft, DraftAccess, Reach};
use super::members::Object;
use crate::from_c::affine::Value;
use crate::from_c::program::Storage;
use crate::from_c::syntax::{Binary, Comparison, Expr, ExprKind, Unary};
use crate::from_c::token::Tokens;
use crate::from_c::types::{IntegerType, Type, TypeKind, VariableId};
use crate::model::Action;

/// The memory that an expression such as `A[i][j]`, `A[i]` or `p[i].x` names.
pub struct Location<'a> {
    pub object: Object,
    subscripts: Vec<Option<Value>>,
    pub of_type: &'a Type,
    pub is_member: bool,
    /// Whether it is only a part of its cell. A union is one cell, and so is a structure for its bit-fields.
    is_partial: bool,
}

impl<'a> Draft<'a> {
    pub fn evaluate(&mut self, expression: &Expr, reach: &Reach) -> Read<()> {
        budget::check()?;
        let program = self.program;
        match &expression.kind {
            ExprKind::Integer(..) | ExprKind::Literal => {}
            ExprKind::Variable(_) | ExprKind::Index(..) | ExprKind::Member(..) => {
                self.access(expression, &[Action::Read], reach)?;
            }
            ExprKind::Unary(Unary::Not, _) | ExprKind::Binary(Binary::And | Binary::Or, ..) => {
                self.test(expression, reach)?;
            }
            ExprKind::Binary(Binary::Compare(Comparison::Equal | Comparison::NotEqual), left, right) => {
                self.evaluate_or_compare(left, reach)?;
                self.evaluate_or_compare(right, reach)?;
            }
            ExprKind::Cast(to, _) if to.subscripted().is_some() => return Err(self.pointer_arithmetic(expression)),
            ExprKind::Unary(_, operand) | ExprKind::Cast(_, operand) => self.evaluate(operand, reach)?,
            ExprKind::Binary(_, left, right) => {
                self.evaluate(left, reach)?;
                self.evaluate(right, reach)?;
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                for (arm, reach) in [then, otherwise].into_iter().zip(self.test(condition, reach)?) {
                    self.evaluate(arm, &Reach { arm: Some(arm.tokens.start), ..reach })?;
                }
            }
            ExprKind::Assign(None, target, value) => {
                self.evaluate(value, reach)?;
                self.access(target, &[Action::MustWrite], reach)?;
            }
            ExprKind::Assign(Some(_), target, value) => {
                self.evaluate(value, reach)?;
                self.access(target, &[Action::Read, Action::MustWrite], reach)?;
            }
            ExprKind::Step { target, .. } => self.access(target, &[Action::Read, Action::MustWrite], reach)?,
            ExprKind::Call(name, arguments) => self.call(name, arguments, reach)?,
            ExprKind::List(items) => items.iter().try_for_each(|item| self.evaluate(item, reach))?,
            ExprKind::Address(_) => return Err(self.pointer_arithmetic(expression)),
            ExprKind::Undeclared => return Err(self.undeclared(expression)),
            ExprKind::Refused(what) => {
                return Err(program.error(&expression.tokens, format!("a SCoP cannot hold {what}")));
            }
        }
        Ok(())
    }

    /// Like [`evaluate`](Self::evaluate), but a pointer may stand here, since it is only compared.
    fn evaluate_or_compare(&mut self, expression: &Expr, reach: &Reach) -> Read<()> {
        match expression.kind {
            ExprKind::Variable(variable) if self.declared(variable).is_pointer() => Ok(()),
            _ => self.evaluate(expression, reach),
        }
    }

    /// Evaluates a condition, and gives where it may hold and where it may fail.
    pub fn test(&mut self, condition: &Expr, reach: &Reach) -> Read<[Reach; 2]> {
        budget::check()?;
        match &condition.kind {
            ExprKind::Unary(Unary::Not, operand) => self.test(operand, reach).map(|[holds, fails]| [fails, holds]),
            ExprKind::Binary(Binary::And, left, right) => {
                let [passed, failed] = self.test(left, reach)?;
                let [holds, fails] = self.test(right, &passed)?;
                Ok([holds, reach.joined(&failed, &fails)?])
            }
            ExprKind::Binary(Binary::Or, left, right) => {
                let [held, failed] = self.test(left, reach)?;
                let [holds, fails] = self.test(right, &failed)?;
                Ok([reach.joined(&held, &holds)?, fails])
            }
            _ => {
                self.evaluate_or_compare(condition, reach)?;
                let Ok(affine) = self.translator().condition(condition) else {
                    return Ok([reach.uncertain(), reach.uncertain()]);
                };
                self.modelled.push(condition.tokens.clone());
                let (holds, fails) = self.solver.split(&affine, &reach.sets)?;
                Ok([reach.narrowed(&holds)?, reach.narrowed(&fails)?])
            }
        }
    }

    /// Records a read of each variable in `tokens`, which hold only affine expressions. A local variable that
    /// the model sees through is still read when the statement runs.
    pub fn read_scalars_in(&mut self, tokens: &Tokens, except: Option<VariableId>, reach: &Reach) {
        for variable in self.program.mentioned_in(tokens).filter(|&variable| Some(variable) != except) {
            self.record(variable.into(), Action::Read, Vec::new(), tokens, reach);
        }
    }

    pub fn initialize(&mut self, variable: VariableId, initializer: &Expr, reach: &Reach) -> Read<()> {
        self.evaluate(initializer, reach)?;
        let declared = self.declared(variable);
        let action = if declared.rank() == 0 { Action::MustWrite } else { Action::MayWrite };
        self.record(variable.into(), action, Vec::new(), &initializer.tokens, reach);
        Ok(())
    }

    /// Records that the single value which `target` names is read or written.
    fn access(&mut self, target: &Expr, actions: &[Action], reach: &Reach) -> Read<()> {
        let location = self.location(target, reach)?;
        if location.of_type.subscripted().is_some() {
            return Err(self.pointer_arithmetic(target));
        }
        self.record_single(location, actions, &target.tokens, reach);
        Ok(())
    }

    pub fn record_single(&mut self, location: Location, actions: &[Action], tokens: &Tokens, reach: &Reach) {
        for &action in actions {
            let action = if action == Action::MustWrite && location.is_partial { Action::MayWrite } else { action };
            self.record(location.object.clone(), action, location.subscripts.clone(), tokens, reach);
        }
    }

    /// Gives the access, unless the model has no need of it.
    pub fn record(
        &mut self,
        object: Object,
        action: Action,
        subscripts: Vec<Option<Value>>,
        tokens: &Tokens,
        reach: &Reach,
    ) -> Option<&mut DraftAccess> {
        let (variable, declared) = (object.variable, self.declared(object.variable));
        self.present().touches_volatile |= self.program.has_volatile(&declared.of_type);
        let is_local_to_statement =
            declared.storage != Storage::Static && self.present().tokens.contains(&declared.token);
        let is_own_value = action == Action::Read && self.assigned.contains(&variable);
        if is_local_to_statement || is_own_value || self.open_counters.contains(&variable) {
            return None;
        }
        let action = if action == Action::MustWrite && !reach.is_certain { Action::MayWrite } else { action };
        let (iterations, tokens, accesses) = (Rc::clone(&reach.sets), tokens.clone(), &mut self.present().accesses);
        let Reach { is_certain, arm, .. } = *reach;
        accesses.push(DraftAccess {
            object,
            action,
            iterations,
            subscripts,
            tokens,
            is_visible: true,
            is_certain,
            arm,
        });
        accesses.last_mut()
    }

    /// Evaluates the subscripts in `expression`, and gives the memory that it names.
    pub fn location(&mut self, expression: &Expr, reach: &Reach) -> Read<Location<'a>> {
        let program = self.program;
        let refuse =
            |cause: &str| program.error(&expression.tokens, format!("{} {cause}", program.quoted(&expression.tokens)));
        match &expression.kind {
            ExprKind::Variable(variable) => {
                let (object, of_type) = (Object::from(*variable), &self.declared(*variable).of_type);
                self.check_type(of_type, &expression.tokens)?;
                Ok(Location { object, subscripts: Vec::new(), of_type, is_member: false, is_partial: false })
            }
            ExprKind::Index(array, subscript) => {
                let mut location = self.location(array, reach)?;
                if location.is_member && location.of_type.is_pointer() {
                    return Err(refuse("goes through a pointer in a structure, which could point anywhere"));
                } else if location.is_member && self.is_open_ended(location.of_type) {
                    self.check_open_end(&location.object, &location.subscripts, location.is_partial, expression)?;
                }
                location.of_type = location.of_type.subscripted().ok_or_else(|| refuse("has too many subscripts"))?;
                let value = match subscript {
                    Some(subscript) => self.subscript(subscript, reach)?,
                    None => Some(Value::new(Int::ZERO.into(), IntegerType::INT)),
                };
                location.subscripts.extend((!location.is_partial).then_some(value));
                Ok(location)
            }
            ExprKind::Member(record, name) => {
                let mut location = self.location(record, reach)?;
                let way =
                    program.member(location.of_type, name).ok_or_else(|| refuse("is no member that zpoly knows"))?;
                location.is_partial |= self.region.contains(&self.declared(location.object.variable).token);
                for (record, member) in way {
                    location.is_partial |= record.is_union || member.is_bit_field;
                    location.of_type = &member.of_type;
                }
                self.check_type(location.of_type, &expression.tokens)?;
                location
                    .object
                    .members
                    .extend((!location.is_partial).then(|| (location.subscripts.len(), name.clone())));
                Ok(Location { is_member: true, ..location })
            }
            ExprKind::Undeclared => Err(self.undeclared(expression)),
            _ => Err(self.pointer_arithmetic(expression)),
        }
    }

    /// `None` if it is not affine, and no flattened subscript either.
    fn subscript(&mut self, subscript: &Expr, reach: &Reach) -> Read<Option<Value>> {
        self.evaluate(subscript, reach)?;
        let value = self.translator().value(subscript).ok().map(Value::into_subscript);
        self.modelled.extend(value.is_some().then(|| subscript.tokens.clone()));
        Ok(value)
    }

    pub fn check_type(&self, of_type: &Type, tokens: &Tokens) -> Read<()> {
        let element = of_type.element();
        if !matches!(element.kind, TypeKind::Unknown) {
            return Ok(());
        }
        let name = self.program.quoted(tokens);
        let message = match &*element.spelling {
            "" => format!("{name} has a declaration that zpoly cannot read"),
            spelling => format!("{name} has the type `{spelling}`, which zpoly does not know"),
        };
        Err(self.program.unknown(tokens, message))
    }

    fn undeclared(&self, name: &Expr) -> ReadError {
        self.program.unknown(&name.tokens, format!("{} is not declared", self.program.quoted(&name.tokens)))
    }

    pub fn pointer_arithmetic(&self, expression: &Expr) -> ReadError {
        let pointer = self.program.quoted(&expression.tokens);
        let message = format!("a SCoP cannot hold pointer arithmetic, and here {pointer} is used as a pointer");
        self.program
            .problem(&expression.tokens, message)
            .with_help("reach each element by subscripts, as in `A[i]`")
            .into()
    }
}
