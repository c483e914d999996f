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
use crate::from_c::affine::Value;
use crate::from_c::library;
use crate::from_c::syntax::{Binary, Comparison, Expr, ExprKind, Storage, Tokens, Type, TypeKind, Unary, VariableId};
use crate::from_c::types::IntegerType;
use crate::model::Action;

/// The memory that an expression such as `A[i][j]`, `A[i]` or `p[i].x` names.
struct Location<'a> {
    variable: VariableId,
    subscripts: Vec<Option<Value>>,
    of_type: &'a Type,
    /// Whether it is a member of a structure. The model has one cell for the whole structure.
    is_member: bool,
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
                let [holds, fails] = self.test(condition, reach)?;
                self.evaluate(then, &holds)?;
                self.evaluate(otherwise, &fails)?;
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
                let (holds, fails) = self.solver.split(&affine, &reach.sets)?;
                Ok([reach.narrowed(&holds)?, reach.narrowed(&fails)?])
            }
        }
    }

    /// Records a read of each variable in `tokens`, which hold only affine expressions. A local variable that
    /// the model sees through is still read when the statement runs.
    pub fn read_scalars_in(&mut self, tokens: &Tokens, except: Option<VariableId>, reach: &Reach) {
        for variable in self.program.mentioned_in(tokens).filter(|&variable| Some(variable) != except) {
            self.record(variable, Action::Read, Vec::new(), tokens, reach);
        }
    }

    pub fn initialize(&mut self, variable: VariableId, initializer: &Expr, reach: &Reach) -> Read<()> {
        self.evaluate(initializer, reach)?;
        let declared = self.declared(variable);
        self.check_type(&declared.of_type, &(declared.token..declared.token + 1))?;
        let action = if declared.rank() == 0 { Action::MustWrite } else { Action::MayWrite };
        self.record(variable, action, Vec::new(), &initializer.tokens, reach);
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

    fn record_single(&mut self, location: Location, actions: &[Action], tokens: &Tokens, reach: &Reach) {
        let Location { variable, subscripts, of_type, is_member } = location;
        self.present().touches_volatile |= of_type.is_volatile || self.declared(variable).of_type.element().is_volatile;
        for &action in actions {
            let action = if action == Action::MustWrite && is_member { Action::MayWrite } else { action };
            self.record(variable, action, subscripts.clone(), tokens, reach);
        }
    }

    pub fn record(
        &mut self,
        variable: VariableId,
        action: Action,
        subscripts: Vec<Option<Value>>,
        tokens: &Tokens,
        reach: &Reach,
    ) {
        let declared = self.declared(variable);
        let is_local_to_statement =
            declared.storage != Storage::Static && self.present().tokens.contains(&declared.token);
        if !is_local_to_statement && !self.open_counters.contains(&variable) {
            let action = if action == Action::MustWrite && !reach.is_certain { Action::MayWrite } else { action };
            let (iterations, tokens) = (Rc::clone(&reach.sets), tokens.clone());
            self.present().accesses.push(DraftAccess {
                variable,
                action,
                iterations,
                subscripts,
                tokens,
                is_visible: true,
            });
        }
    }

    /// Evaluates the subscripts in `expression`, and gives the memory that it names.
    fn location(&mut self, expression: &Expr, reach: &Reach) -> Read<Location<'a>> {
        let program = self.program;
        let refuse =
            |cause: &str| program.error(&expression.tokens, format!("{} {cause}", program.quoted(&expression.tokens)));
        match &expression.kind {
            ExprKind::Variable(variable) => {
                let of_type = &self.declared(*variable).of_type;
                self.check_type(of_type, &expression.tokens)?;
                Ok(Location { variable: *variable, subscripts: Vec::new(), of_type, is_member: false })
            }
            ExprKind::Index(array, subscript) => {
                let mut location = self.location(array, reach)?;
                if location.is_member && matches!(location.of_type.kind, TypeKind::Pointer(_)) {
                    return Err(refuse("goes through a pointer in a structure, which could point anywhere"));
                }
                location.of_type = location.of_type.subscripted().ok_or_else(|| refuse("has too many subscripts"))?;
                let value = match subscript {
                    Some(subscript) => self.subscript(subscript, reach)?,
                    None => Some(Value::new(Int::ZERO.into(), IntegerType::INT)),
                };
                location.subscripts.extend((!location.is_member).then_some(value));
                Ok(location)
            }
            ExprKind::Member(record, name) => {
                let location = self.location(record, reach)?;
                let TypeKind::Record(number) = location.of_type.kind else { return Err(refuse("is in no structure")) };
                let member = program.records[number].iter().find(|(member, _)| member == name);
                let (_, of_type) = member.ok_or_else(|| refuse("is no member that zpoly knows"))?;
                self.check_type(of_type, &expression.tokens)?;
                Ok(Location { of_type, is_member: true, ..location })
            }
            ExprKind::Undeclared => Err(self.undeclared(expression)),
            _ => Err(self.pointer_arithmetic(expression)),
        }
    }

    /// `None` if it is not affine, and no flattened subscript either.
    fn subscript(&mut self, subscript: &Expr, reach: &Reach) -> Read<Option<Value>> {
        self.evaluate(subscript, reach)?;
        Ok(self.translator().value(subscript).ok().map(Value::into_subscript))
    }

    fn check_type(&self, of_type: &Type, tokens: &Tokens) -> Read<()> {
        let element = of_type.element();
        if !matches!(element.kind, TypeKind::Unknown) {
            return Ok(());
        }
        let message =
            format!("{} has the type `{}`, which zpoly does not know", self.program.quoted(tokens), element.spelling);
        Err(self.program.unknown(tokens, message))
    }

    fn undeclared(&self, name: &Expr) -> ReadError {
        self.program.unknown(&name.tokens, format!("{} is not declared", self.program.quoted(&name.tokens)))
    }

    fn pointer_arithmetic(&self, expression: &Expr) -> ReadError {
        let pointer = self.program.quoted(&expression.tokens);
        let message = format!("a SCoP cannot hold pointer arithmetic, and here {pointer} is used as a pointer");
        self.program
            .problem(&expression.tokens, message)
            .with_help("reach each element by subscripts, as in `A[i]`")
            .into()
    }

    /// A scalar argument is read. An array argument may be read, and may be written unless it is `const`.
    fn call(&mut self, name: &Rc<str>, arguments: &[Expr], reach: &Reach) -> Read<()> {
        let function = self.program.functions.get(name);
        let is_from_library = function.is_none_or(|function| function.body.is_none());
        let only_reads =
            function.is_some_and(|it| it.is_const || it.is_pure) || is_from_library && library::only_reads(name);
        for (position, argument) in arguments.iter().enumerate() {
            let Some(Location { variable, subscripts, of_type, .. }) = self.pointer_argument(argument, reach)? else {
                continue;
            };
            let parameter = function.and_then(|function| function.parameters.get(position));
            let is_promised = parameter
                .is_some_and(|&it| self.declared(it).rank() > 0 && self.declared(it).of_type.element().is_const);
            self.record(variable, Action::Read, subscripts.clone(), &argument.tokens, reach);
            if !(only_reads || is_promised || of_type.element().is_const) {
                self.record(variable, Action::MayWrite, subscripts, &argument.tokens, reach);
            }
        }
        self.present().calls.push((name.clone(), Rc::clone(&reach.sets)));
        Ok(())
    }

    /// Evaluates an argument. If it is a pointer, gives the memory that the callee can reach through it.
    fn pointer_argument(&mut self, argument: &Expr, reach: &Reach) -> Read<Option<Location<'a>>> {
        match &argument.kind {
            ExprKind::Cast(to, operand) if to.subscripted().is_some() => {
                // With another type, a row no longer ends where it did.
                Ok(self
                    .pointer_argument(operand, reach)?
                    .map(|location| Location { subscripts: Vec::new(), ..location }))
            }
            // From the address of one element, a callee may go on to any other.
            ExprKind::Address(target) => Ok(Some(Location { subscripts: Vec::new(), ..self.location(target, reach)? })),
            ExprKind::Variable(_) | ExprKind::Index(..) | ExprKind::Member(..) => {
                let location = self.location(argument, reach)?;
                match location.of_type.kind {
                    TypeKind::Pointer(_) if location.is_member => Err(self.pointer_arithmetic(argument)),
                    TypeKind::Pointer(_) | TypeKind::Array(..) => Ok(Some(location)),
                    _ => {
                        self.record_single(location, &[Action::Read], &argument.tokens, reach);
                        Ok(None)
                    }
                }
            }
            _ => self.evaluate(argument, reach).map(|()| None),
        }
    }
}
