//! Expressions of C to terms and conditions.

use std::cell::Cell;

use rustc_hash::FxHashMap;
use zpoly_sets::num::Int;

use super::bits;
use super::term::{Atom, Condition, Term};
use super::value::Value;
use crate::from_c::program::Program;
use crate::from_c::syntax::{Binary, Comparison, Expr, ExprKind, Stmt, StmtKind, Unary};
use crate::from_c::token::Tokens;
use crate::from_c::types::{IntegerType, Type, TypeKind, VariableId};

/// How many calls of the file's own functions one expression may be followed through.
const MOST_CALLS: usize = 64;

/// Stands for `double` where its value is an integer. Any other integer converts to it unchanged.
const WIDE: IntegerType = IntegerType { bits: 128, is_signed: true };

/// The variables whose values are known as terms.
pub type Bindings = FxHashMap<VariableId, Value>;

/// The part of an expression that is in the way, and the rest of a sentence about it.
pub struct NotAffine {
    pub tokens: Tokens,
    pub cause: &'static str,
}

type Affine<T> = Result<T, NotAffine>;

fn not_affine(expression: &Expr, cause: &'static str) -> NotAffine {
    NotAffine { tokens: expression.tokens.clone(), cause }
}

pub fn constant_value(program: &Program, expression: &Expr) -> Option<Int> {
    Translator::new(program, &Bindings::default(), 0).term(expression).ok()?.as_constant()
}

/// The size of a number or of an array of them, if it is a constant.
pub fn bytes_of(program: &Program, of_type: &Type) -> Option<Int> {
    match &of_type.kind {
        TypeKind::Array(element, length) => {
            Some(constant_value(program, length.as_ref()?)? * bytes_of(program, element)?)
        }
        _ => of_type.size().map(Int::from),
    }
}

pub struct Translator<'a> {
    program: &'a Program,
    bindings: &'a Bindings,
    /// How many columns are parameters.
    params: usize,
    calls_left: Cell<usize>,
    /// Whether any `&`, `|` and `^` is taken apart into bits. A SCoP is better off without their many floors.
    takes_bits: bool,
}

impl<'a> Translator<'a> {
    pub fn new(program: &'a Program, bindings: &'a Bindings, params: usize) -> Translator<'a> {
        Translator { program, bindings, params, calls_left: Cell::new(MOST_CALLS), takes_bits: false }
    }

    pub fn taking_bits(self) -> Translator<'a> {
        Translator { takes_bits: true, ..self }
    }

    pub fn term(&self, expression: &Expr) -> Affine<Term> {
        exact(self.value(expression)?, expression)
    }

    /// The value that `expression` gives a variable of this type.
    pub fn assigned(&self, expression: &Expr, to: IntegerType) -> Affine<Value> {
        if let Some(rounded) = self.rounded_quotient(expression) {
            return converted(Value::new(rounded?, WIDE), to, expression);
        }
        converted(self.value(expression)?, to, expression)
    }

    /// Where `expression` is not zero.
    pub fn condition(&self, expression: &Expr) -> Affine<Condition> {
        Ok(match &expression.kind {
            ExprKind::Unary(Unary::Not, operand) => self.condition(operand)?.negated(),
            ExprKind::Binary(operator @ (Binary::And | Binary::Or), left, right) => match self.condition(left)? {
                Condition::Constant(value) if value == (*operator == Binary::Or) => Condition::Constant(value),
                left if *operator == Binary::And => left.and(self.condition(right)?),
                left => left.or(self.condition(right)?),
            },
            ExprKind::Binary(Binary::Compare(comparison), left, right) => {
                let (a, b) = self.balanced(left, right)?;
                let (excess, one) = (exact(a, left)?.minus(&exact(b, right)?), Term::from(Int::ONE));
                match comparison {
                    Comparison::Less => Condition::at_least_zero(excess.negated().minus(&one)),
                    Comparison::LessEqual => Condition::at_least_zero(excess.negated()),
                    Comparison::Greater => Condition::at_least_zero(excess.minus(&one)),
                    Comparison::GreaterEqual => Condition::at_least_zero(excess),
                    Comparison::Equal => Condition::zero(excess),
                    Comparison::NotEqual => Condition::zero(excess).negated(),
                }
            }
            _ => Condition::zero(self.term(expression)?).negated(),
        })
    }

    pub fn value(&self, expression: &Expr) -> Affine<Value> {
        let refuse = |cause| Err(not_affine(expression, cause));
        match &expression.kind {
            ExprKind::Integer(value, of_type) => Ok(Value::new(value.clone().into(), *of_type)),
            ExprKind::Variable(variable) => {
                let declared = &self.program.variables[*variable];
                match (self.bindings.get(variable), &declared.constant, declared.of_type.integer()) {
                    (Some(value), ..) => Ok(value.clone()),
                    (_, Some(constant), Some(of_type)) => Ok(Value::new(constant.clone().into(), of_type)),
                    (.., None) => refuse("is no integer"),
                    _ if declared.of_type.is_volatile => refuse("is volatile"),
                    _ => refuse("is changed in the region"),
                }
            }
            ExprKind::Unary(Unary::Not, _) | ExprKind::Binary(Binary::And | Binary::Or | Binary::Compare(_), ..) => {
                Ok(Value::of_condition(self.condition(expression)?, IntegerType::INT))
            }
            ExprKind::Unary(operator, operand) => self.unary(*operator, operand),
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right, expression),
            ExprKind::Conditional(condition, then, otherwise) => {
                let (condition, (a, b)) = (self.condition(condition)?, self.balanced(then, otherwise)?);
                let of_type = a.of_type;
                let choice = if self.takes_bits { bits::choice } else { Term::choice };
                Ok(Value::new(choice(condition, exact(a, then)?, exact(b, otherwise)?), of_type))
            }
            ExprKind::Cast(to, operand) => match to.integer() {
                Some(to) => self.assigned(operand, to),
                None => refuse("is no integer"),
            },
            ExprKind::Call(name, arguments) => self.call(name, arguments, expression),
            ExprKind::Literal => refuse("is no integer that zpoly knows"),
            ExprKind::Undeclared => refuse("is not declared"),
            ExprKind::Index(..) | ExprKind::Member(..) => refuse("is read from memory"),
            ExprKind::Assign(..) | ExprKind::Step { .. } => refuse("has a side effect"),
            ExprKind::Address(_) | ExprKind::List(_) | ExprKind::Refused(_) => refuse("is not affine"),
        }
    }

    /// Both operands, in the type in which C combines them.
    fn balanced(&self, left: &Expr, right: &Expr) -> Affine<(Value, Value)> {
        let operand = |expression: &Expr| match self.rounded_quotient(expression) {
            Some(rounded) => Ok(Value::new(rounded?, WIDE)),
            None => self.value(expression),
        };
        let (a, b) = (operand(left)?, operand(right)?);
        let common = a.of_type.common(b.of_type);
        Ok((converted(a, common, left)?, converted(b, common, right)?))
    }

    fn promoted(&self, expression: &Expr) -> Affine<Value> {
        let value = self.value(expression)?;
        let to = value.of_type.promoted();
        converted(value, to, expression)
    }

    fn unary(&self, operator: Unary, operand: &Expr) -> Affine<Value> {
        let value = self.promoted(operand)?;
        if operator == Unary::Plus {
            return Ok(value);
        }
        let mut negated = value.scaled(&-Int::ONE);
        if operator == Unary::Complement {
            negated.term = negated.term.minus(&Int::ONE.into());
        }
        Ok(negated)
    }

    fn binary(&self, operator: Binary, left: &Expr, right: &Expr, whole: &Expr) -> Affine<Value> {
        let refusal = |cause| not_affine(whole, cause);
        if matches!(operator, Binary::ShiftLeft | Binary::ShiftRight) {
            let value = self.promoted(left)?;
            let count = self.term(right)?.as_constant().ok_or(refusal("shifts by a variable"))?.to_usize();
            let count = count.filter(|&count| count < value.of_type.bits);
            let count = count.ok_or(refusal("shifts by a count outside the width of its type"))?;
            let (power, of_type) = (Int::from(2).pow(count), value.of_type);
            return Ok(match operator {
                Binary::ShiftLeft if self.takes_bits && of_type.is_signed && value.term.as_constant().is_none() => {
                    Value::new(Atom::Shifted(exact(value, left)?.times(&power), of_type).into(), of_type)
                }
                Binary::ShiftLeft => value.shifted(&power),
                _ => Value::new(exact(value, left)?.floor(power), of_type),
            });
        }
        let (a, b) = self.balanced(left, right)?;
        let of_type = a.of_type;
        match operator {
            Binary::Add => a.plus(b).ok_or(refusal("is not affine")),
            Binary::Subtract => a.plus(b.scaled(&-Int::ONE)).ok_or(refusal("is not affine")),
            Binary::Multiply => a.times(b, self.params).ok_or(refusal("multiplies two variables")),
            Binary::Divide | Binary::Remainder => {
                if [left, right].iter().any(|operand| self.is_floating(operand)) {
                    return Err(refusal("is no integer"));
                }
                let divisor = exact(b, right)?.as_constant().ok_or(refusal("divides by a variable"))?;
                let dividend = exact(a, left)?;
                let quotient = match of_type.is_signed {
                    _ if divisor.is_zero() => return Err(refusal("divides by zero")),
                    true => dividend.clone().quotient(&divisor),
                    false => dividend.clone().floor(divisor.clone()),
                };
                let result =
                    if operator == Binary::Divide { quotient } else { dividend.minus(&quotient.times(&divisor)) };
                Ok(Value::new(result, of_type))
            }
            _ => {
                let bitwise = if self.takes_bits { bits::bitwise } else { bits::plain };
                let result = bitwise(operator, exact(a, left)?, exact(b, right)?, of_type);
                Ok(Value::new(result.ok_or(refusal("is not affine"))?, of_type))
            }
        }
    }

    /// Whether `expression` has a [rounded quotient](Self::rounded_quotient) in it that no cast makes an integer.
    fn is_floating(&self, expression: &Expr) -> bool {
        match &expression.kind {
            ExprKind::Call(name, _) => matches!(&**name, "floor" | "ceil"),
            ExprKind::Unary(_, operand) => self.is_floating(operand),
            ExprKind::Binary(_, a, b) | ExprKind::Conditional(_, a, b) => self.is_floating(a) || self.is_floating(b),
            _ => false,
        }
    }

    /// `floor((double) a / (double) b)` or the same with `ceil`, which is how Pluto defines `floord` and `ceild`.
    /// Its type is `double`, but its value is an integer.
    fn rounded_quotient(&self, expression: &Expr) -> Option<Affine<Term>> {
        let ExprKind::Call(name, arguments) = &expression.kind else { return None };
        let ("floor" | "ceil", [Expr { kind: ExprKind::Binary(Binary::Divide, a, b), .. }]) = (&**name, &arguments[..])
        else {
            return None;
        };
        self.program.library_behaviour(name)?;
        fn made_double(operand: &Expr) -> Option<&Expr> {
            let ExprKind::Cast(to, integer) = &operand.kind else { return None };
            matches!(to.kind, TypeKind::Floating(8)).then_some(integer)
        }
        made_double(a).or(made_double(b))?;
        Some(self.rounded(made_double(a).unwrap_or(a), made_double(b).unwrap_or(b), &**name == "ceil"))
    }

    fn rounded(&self, dividend: &Expr, divisor: &Expr, is_upwards: bool) -> Affine<Term> {
        let positive = self.term(divisor)?.as_constant().filter(Int::is_positive);
        let divisor = positive.ok_or(not_affine(divisor, "is a divisor, and no positive constant"))?;
        let dividend = self.term(dividend)?;
        Ok(if is_upwards { dividend.negated().floor(divisor).negated() } else { dividend.floor(divisor) })
    }

    /// A function that the file defines means what its body says, whatever its name.
    fn call(&self, name: &str, arguments: &[Expr], whole: &Expr) -> Affine<Value> {
        let is_known = self.program.library_behaviour(name).is_some() || self.program.is_customary(name);
        let refusal = not_affine(whole, "calls a function that is not known to be affine");
        let extreme = |a: &Expr, b: &Expr, of: fn(Term, Term) -> Term| {
            let (first, second) = self.balanced(a, b)?;
            let of_type = first.of_type;
            Ok(Value::new(of(exact(first, a)?, exact(second, b)?), of_type))
        };
        match (name, arguments) {
            _ if !is_known => self.inlined(name, arguments).ok_or(refusal),
            ("min", [a, b]) => extreme(a, b, Term::least),
            ("max", [a, b]) => extreme(a, b, Term::greatest),
            ("floord" | "ceild", [a, b]) => Ok(Value::new(self.rounded(a, b, name == "ceild")?, IntegerType::LONG)),
            ("abs" | "labs" | "llabs", [operand]) => {
                let of_type = if name == "abs" { IntegerType::INT } else { IntegerType::LONG };
                let term = exact(self.assigned(operand, of_type)?, operand)?;
                Ok(Value::new(term.negated().greatest(term), of_type))
            }
            ("__builtin_expect", [value, likely]) if self.term(likely).is_ok() => {
                self.assigned(value, IntegerType::LONG)
            }
            _ => Err(refusal),
        }
    }

    /// The result of a function whose body only chooses among `return`s of affine expressions of its parameters.
    fn inlined(&self, name: &str, arguments: &[Expr]) -> Option<Value> {
        let (function, body) =
            self.program.definition(name).filter(|(it, _)| it.parameters.len() == arguments.len())?;
        self.calls_left.set(self.calls_left.get().checked_sub(1)?);
        let mut bindings = Bindings::default();
        for (&parameter, argument) in function.parameters.iter().zip(arguments) {
            let of_type = self.program.variables[parameter].of_type.integer()?;
            bindings.insert(parameter, self.assigned(argument, of_type).ok()?);
        }
        let inside = Translator { bindings: &bindings, calls_left: self.calls_left.clone(), ..*self };
        let result = inside.returned(std::slice::from_ref(body), function.result.integer()?);
        self.calls_left.set(inside.calls_left.get());
        result
    }

    fn returned(&self, body: &[Stmt], of_type: IntegerType) -> Option<Value> {
        let (first, rest) = body.split_first()?;
        match &first.kind {
            StmtKind::Return(value) => self.assigned(value.as_ref()?, of_type).ok(),
            StmtKind::Block(statements) => self.returned(statements, of_type),
            StmtKind::If(condition, then, otherwise) if rest.len() < MOST_CALLS => {
                let branch = |statements| self.returned(statements, of_type)?.exact();
                let otherwise = branch(otherwise.as_deref().map_or(rest, std::slice::from_ref))?;
                let then = branch(std::slice::from_ref(then))?;
                Some(Value::new(Term::choice(self.condition(condition).ok()?, then, otherwise), of_type))
            }
            _ => None,
        }
    }
}

pub fn exact(value: Value, of: &Expr) -> Affine<Term> {
    value.exact().ok_or_else(|| not_affine(of, "multiplies two variables"))
}

fn converted(value: Value, to: IntegerType, of: &Expr) -> Affine<Value> {
    value.converted(to).ok_or_else(|| not_affine(of, "multiplies two variables"))
}
