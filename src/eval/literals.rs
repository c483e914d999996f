//! Values from literals, in a statement or in a file.

use std::cell::Cell;

use super::expression::Evaluation;
use super::failure::{Failure, Outcome, placed};
use super::files::Files;
use super::message::{Message, Severity, Window};
use super::scop_files::{in_file, scops_in};
use super::value::Value;
use super::variables::Variables;
use crate::notation::reader::{Context, Read, read_block_tree, read_first_matrix};
use crate::notation::syntax::{Expr, ExprKind, Problem, Span, StatementKind, Word};
use crate::notation::{LiteralValue, ReadError, Scanner, parse_first_literal, parse_statement};

impl From<LiteralValue> for Value {
    fn from(literal: LiteralValue) -> Value {
        match literal {
            LiteralValue::Empty(union) | LiteralValue::Set(union) => Value::Set(union),
            LiteralValue::Map(union) => Value::Map(union),
            LiteralValue::Polynomial(function) => Value::Polynomial(function),
            LiteralValue::Fold(function) => Value::Fold(function),
            LiteralValue::RationalSet(set) => Value::RationalSet(set),
            LiteralValue::RationalMap(map) => Value::RationalMap(map),
        }
    }
}

pub fn problem(error: ReadError, span: Span) -> Problem {
    match error {
        ReadError::Problem(problem) => problem,
        ReadError::Engine(error) => placed(error, span),
    }
}

impl Evaluation<'_> {
    /// Reads the literal or the tree at `span`. An integer variable is a constant inside it.
    pub fn with_constants<T>(&mut self, span: Span, read: impl FnOnce(&mut Context) -> Read<T>) -> Outcome<T> {
        let needs_failed_variable = Cell::new(false);
        let constant = |name: &str| match self.variables.get(name) {
            Some(Value::Integer(constant)) => Some(constant.clone()),
            _ => {
                needs_failed_variable.set(self.variables.has_failed(name));
                None
            }
        };
        match read(&mut Context { constant: &constant, warnings: &mut self.warnings }) {
            Ok(value) => Ok(value),
            Err(_) if needs_failed_variable.get() => Err(Failure::AlreadyReported),
            Err(error) => Err(problem(error, span).into()),
        }
    }

    /// `read "name"`: the SCoPs in the file, or else its first literal.
    pub fn read(&self, name: Word) -> Outcome<Value> {
        let (path, file) = self.files.read_stored(name)?;
        if crate::notation::mlir::is_mlir(name.text, &file.text) {
            return Value::of_mlir(&file.text).map_err(|error| placed(error, name.span).into());
        }
        let literal = || literal_in(&file.text, Extent::Start);
        let value = match scops_in(&path, &file, self.files.c_options) {
            Some(Ok(scops)) => Ok(Value::of_scops(scops)),
            // It may only be named like a SCoP, as the tree in `loop.jscop.st` is. A number is only a line number.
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

/// How much of a text its literal is.
#[derive(Clone, Copy, PartialEq)]
enum Extent {
    Whole,
    Start,
}

fn literal_in(text: &str, extent: Extent) -> Result<Value, Problem> {
    if let Some(tree) = read_block_tree(text) {
        return tree.map(Value::Tree).map_err(|error| problem(error, Span::default()));
    }
    let no_literal = |span| Problem::new(span, "expected a literal, such as `{ [i] : 0 <= i < 10 }`");
    let mut scanner = Scanner::over(text);
    let first = scanner.next_statement().ok_or_else(|| no_literal(Span::default()))?;
    let statement = match extent {
        Extent::Whole => parse_statement(&first, &|_| false)?,
        Extent::Start => parse_first_literal(&first)?,
    };
    let expr = match statement.kind {
        StatementKind::Expression(expr) if is_literal(&expr) => expr,
        _ => return Err(no_literal(statement.span)),
    };
    if extent == Extent::Whole
        && let Some(second) = scanner.next_statement()
    {
        return Err(Problem::new(second.span(), "expected nothing after the literal"));
    }
    if let (Extent::Start, ExprKind::Matrix(numbers)) = (extent, &expr.kind) {
        return Ok(read_first_matrix(*numbers).map_err(|error| problem(error, expr.span))?.0.into());
    }
    let files = Files { forbidden: true, folder: None, c_options: &Default::default() };
    Evaluation::new(&Variables::default(), files, &first).evaluate(&expr).map_err(|failure| match failure {
        Failure::Problem(problem) => problem,
        Failure::AlreadyReported => no_literal(expr.span),
    })
}

/// Whether it has one of the forms that `write` gives.
fn is_literal(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::List(items) => items.iter().all(is_literal),
        ExprKind::Integer(_) | ExprKind::Boolean(_) | ExprKind::String(_) => true,
        kind => matches!(kind, ExprKind::Literal(_) | ExprKind::Matrix(_) | ExprKind::Tree(_)),
    }
}

/// The message for a problem in a whole text, which it calls `name`.
pub fn located(name: &str, text: &str, problem: Problem) -> Box<Message> {
    let mut window = Window::new(name);
    window.push(text);
    Box::new(window.message(Severity::Error, problem))
}
