//! What each mention of a variable does with its memory.

use super::builder::Builder;
use crate::from_c::program::Usage;
use crate::from_c::syntax::{Binary, Expr, ExprKind, Unary};
use crate::from_c::types::TypeKind;

impl Builder<'_> {
    /// `usage` is what happens to the memory that `expression` names. There is none if its address is taken.
    pub fn note_usages(&mut self, expression: &Expr, usage: Option<Usage>) {
        match &expression.kind {
            ExprKind::Variable(_) | ExprKind::Index(..) | ExprKind::Member(..) => {
                // The value of an array or a pointer leads into its memory.
                let is_address = self.program.type_of(expression).is_none_or(|it| it.subscripted().is_some());
                let usage = match usage {
                    Some(Usage::Read) if is_address => None,
                    Some(Usage::Argument(..)) if !is_address => Some(Usage::Read),
                    usage => usage,
                };
                self.note_location(expression, usage);
            }
            ExprKind::Address(target) => {
                if self.program.type_of(target).is_none_or(|it| it.is_pointer()) {
                    self.program.forged_pointers.insert(expression.tokens.start);
                }
                self.note_location(target, usage.filter(|usage| matches!(usage, Usage::Argument(..))));
            }
            ExprKind::Assign(_, target, value) => {
                self.note_write(target);
                self.note_values([&**value]);
            }
            ExprKind::Step { target, .. } => self.note_write(target),
            ExprKind::Call(name, arguments) => {
                for (position, argument) in arguments.iter().enumerate() {
                    self.note_usages(argument, Some(Usage::Argument(name.clone(), position)));
                }
            }
            ExprKind::Cast(to, operand) => {
                let is_foreign = matches!(to.kind, TypeKind::Unknown)
                    || to.is_pointer() && !(self.program.is_plain(to) && self.is_surely_pointer(operand));
                self.program.forged_pointers.extend(is_foreign.then_some(expression.tokens.start));
                self.note_values([&**operand]);
            }
            // Such a test keeps nothing of a pointer.
            ExprKind::Unary(Unary::Not, operand) if operand.root().is_some() => {
                self.note_location(operand, Some(Usage::Read));
            }
            ExprKind::Unary(_, operand) => self.note_values([&**operand]),
            ExprKind::Binary(_, left, right) => self.note_values([&**left, right]),
            ExprKind::Conditional(condition, then, otherwise) => self.note_values([&**condition, then, otherwise]),
            ExprKind::List(items) => self.note_values(items),
            ExprKind::Integer(..) | ExprKind::Literal | ExprKind::Undeclared | ExprKind::Refused(_) => {}
        }
    }

    fn note_values<'e>(&mut self, operands: impl IntoIterator<Item = &'e Expr>) {
        operands.into_iter().for_each(|operand| self.note_usages(operand, Some(Usage::Read)));
    }

    /// An assignment to a pointer also gives that pointer as its value.
    fn note_write(&mut self, target: &Expr) {
        let is_pointer = self.program.type_of(target).is_some_and(|it| it.subscripted().is_some());
        self.note_location(target, (!is_pointer).then_some(Usage::Write));
    }

    fn note_location(&mut self, location: &Expr, usage: Option<Usage>) {
        match &location.kind {
            ExprKind::Variable(_) => self.program.usages.extend(location.root().map(|(token, _)| token).zip(usage)),
            ExprKind::Index(array, subscript) => {
                // In `i[A]` the subscript is the array.
                self.note_values(subscript.as_deref());
                self.note_location(array, usage);
            }
            ExprKind::Member(record, _) => self.note_location(record, usage),
            _ => self.note_values([location]),
        }
    }

    fn is_surely_pointer(&self, expression: &Expr) -> bool {
        match &expression.kind {
            ExprKind::Address(_) => true,
            ExprKind::Cast(to, _) => to.is_pointer(),
            ExprKind::Binary(Binary::Add, left, _) => self.is_surely_pointer(left),
            _ => self.program.type_of(expression).is_some_and(|it| it.subscripted().is_some()),
        }
    }
}
