//! Values from literals, in a statement or in a file.

use std::cell::Cell;

use zpoly_notation::interpret::{
    Context, Read, as_partial_function, read_block_tree, read_first_matrix, read_literal, read_matrix, read_tree,
    without_script,
};
use zpoly_notation::syntax::{Expr, ExprKind, Problem, Span, StatementKind, Word};
use zpoly_notation::{LiteralValue, Scanner, parse_first_literal, parse_statement};
use zpoly_sets::num::Ratio;
use zpoly_sets::set::Union;

use super::evaluation::Evaluation;
use super::failure::{At, Failure, Outcome, problem};
use super::message::{Message, located};
use super::operators::simplest;
use super::scop_files::{in_file, scops_in};
use super::value::Value;

impl From<LiteralValue> for Value {
    fn from(literal: LiteralValue) -> Value {
        match literal {
            LiteralValue::Empty(union) | LiteralValue::Set(union) => Value::Set(without_empty_parts(union)),
            LiteralValue::Map(union) => Value::Map(without_empty_parts(union)),
            LiteralValue::Polynomial(function) => Value::Polynomial(function),
            LiteralValue::Fold(function) => Value::Fold(function),
            LiteralValue::RationalSet(set) => Value::RationalSet(set),
            LiteralValue::RationalMap(map) => Value::RationalMap(map),
        }
    }
}

/// A `false` piece among others only names a space, just as if an operation had emptied it.
fn without_empty_parts(union: Union) -> Union {
    let parts = union.parts();
    let has_one = parts.len() > 1 && parts.iter().any(|part| part.disjuncts().is_empty());
    if has_one { union.with_parts(parts.to_vec()) } else { union }
}

impl Evaluation<'_> {
    /// The value of a literal, a matrix or a tree. A variable that holds a number is a constant inside it.
    pub fn literal(&mut self, expr: &Expr) -> Outcome<Value> {
        let (variables, needs_failed_variable) = (&self.evaluator.variables, Cell::new(false));
        let constant = |name: &str| {
            needs_failed_variable.set(variables.has_failed(name));
            variables.get(name)?.as_number()
        };
        match written_value(expr, &mut Context { constant: &constant, warnings: &mut self.warnings }) {
            Ok(value) => Ok(value),
            Err(_) if needs_failed_variable.get() => Err(Failure::AlreadyReported),
            Err(error) => Err(problem(error, expr.span).into()),
        }
    }

    /// `read "name"`: the SCoPs in the file, or else its first literal.
    pub fn read(&self, name: Word) -> Outcome<Value> {
        let (path, file) = self.files().read_stored(name)?;
        if let Some(verdict) = Value::of_fortran(name.text, &file.text) {
            return verdict.at(name.span);
        }
        if let Some(value) = Value::of_foreign_file(name, &file.text) {
            return value;
        }
        let literal = || literal_in(&file.text, Extent::Start);
        let value = match scops_in(&path, &file, self.files().c_options) {
            Some(Ok(scops)) => Ok(Value::of_scops(scops)),
            // It may only be named like a SCoP, as the tree in `loop.jscop.st` is. A number is only the start of a line.
            Some(Err(error)) => {
                let literal = literal().ok().filter(|value| !matches!(value, Value::Integer(_)));
                literal.ok_or_else(|| problem(error, Span::default()))
            }
            None => literal(),
        };
        value.map_err(|problem| in_file(name, &file.text, problem).into())
    }
}

/// The value of a text that is one literal and nothing else. Messages call the text `name`.
pub fn parse_literal(name: &str, text: &str) -> Result<Value, Box<Message>> {
    literal_in(text, Extent::Whole).map_err(|problem| located(name, text, problem))
}

/// As [`parse_literal`], where a function is expected. So isl's `[n] -> { [(n - 1)] : n > 0 }` is a partial function.
pub fn parse_polynomial(name: &str, text: &str) -> Result<Value, Box<Message>> {
    literal_in(text, Extent::Function).map_err(|problem| located(name, text, problem))
}

/// How much of a text its literal is.
#[derive(Clone, Copy, PartialEq)]
enum Extent {
    Whole,
    /// The whole, read as a function if it can be one.
    Function,
    Start,
}

fn literal_in(text: &str, extent: Extent) -> Result<Value, Problem> {
    if let Some(tree) = read_block_tree(text) {
        return tree.map(Value::Tree).map_err(|error| problem(error, Span::default()));
    }
    let mut scanner = Scanner::over(text);
    let first = scanner.next_statement().ok_or_else(|| no_literal(Span::default()))?;
    let tree = if extent == Extent::Start { parse_first_literal(&first)? } else { parse_statement(&first)? };
    let StatementKind::Expression(expr) = &tree.statement.kind else { return Err(no_literal(tree.statement.span)) };
    let value = match &*expr.kind {
        ExprKind::Matrix(numbers) if extent == Extent::Start => {
            read_first_matrix(numbers.word()).map(|(first, _)| first.into())
        }
        ExprKind::Literal(literal)
            if extent == Extent::Function
                && let Some(function) = as_partial_function(literal) =>
        {
            without_script(|context| read_literal(&function, context)).map(Value::from)
        }
        _ => without_script(|context| written_value(expr, context)),
    };
    let value = value.map_err(|error| problem(error, expr.span))?;
    match scanner.next_statement().filter(|_| extent != Extent::Start) {
        Some(second) => Err(Problem::new(second.span(), "expected nothing after the literal")),
        None => Ok(value),
    }
}

fn no_literal(span: Span) -> Problem {
    Problem::new(span, "expected a literal, such as `{ [i] : 0 <= i < 10 }`")
}

/// The value of `expr`, which has to have one of the forms that `write` gives.
fn written_value(expr: &Expr, context: &mut Context) -> Read<Value> {
    Ok(match &*expr.kind {
        ExprKind::Literal(literal) => read_literal(literal, context)?.into(),
        ExprKind::Matrix(numbers) => read_matrix(numbers.word())?.into(),
        ExprKind::Tree(tree) => Value::Tree(read_tree(tree, context)?),
        ExprKind::Integer(integer) => Value::Integer(integer.clone()),
        ExprKind::Boolean(boolean) => Value::Boolean(*boolean),
        ExprKind::String(text) => Value::String(text.clone()),
        ExprKind::List(items) => {
            Value::list(items.iter().map(|item| written_value(item, context)).collect::<Read<_>>()?)?
        }
        ExprKind::Chain { first, rest }
            if let [(sign, second)] = &rest[..]
                && let (ExprKind::Integer(a), "/", ExprKind::Integer(b)) =
                    (&*first.kind, &*sign.text, &*second.kind)
                && b.is_positive() =>
        {
            Ratio::new(a.clone(), b.clone()).into()
        }
        ExprKind::Chain { first, rest }
            if let [(sign, second)] = &rest[..]
                && &*sign.text == "/"
                && let Value::Polynomial(numerator) = written_value(first, context)?
                && let Value::Polynomial(denominator) = written_value(second, context)? =>
        {
            simplest(numerator.over(&denominator)?)?
        }
        _ => return Err(no_literal(expr.span).into()),
    })
}
