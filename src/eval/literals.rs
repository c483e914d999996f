//! Values from literals, in a statement or in a file.

use std::cell::Cell;

use super::expression::Evaluation;
use super::failure::{Failure, Outcome, placed};
use super::files::Files;
use super::message::{Message, Severity, Window};
use super::value::Value;
use super::variables::Variables;
use crate::notation::reader::{Context, read_block_tree, read_literal, read_matrix, read_tree};
use crate::notation::syntax::{Expr, ExprKind, Literal, Problem, Span, StatementKind, Word, Yaml};
use crate::notation::{LiteralValue, ReadError, Scanner, parse_statement};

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
    /// An integer variable is a constant inside a literal.
    pub fn literal(&mut self, literal: &Literal) -> Outcome<Value> {
        let needs_failed_variable = Cell::new(false);
        let constant = |name: &str| match self.variables.get(name) {
            Some(Value::Integer(constant)) => Some(constant.clone()),
            _ => {
                needs_failed_variable.set(self.variables.has_failed(name));
                None
            }
        };
        match read_literal(literal, &mut Context { constant: &constant, warnings: &mut self.warnings }) {
            Ok(value) => Ok(value.into()),
            Err(_) if needs_failed_variable.get() => Err(Failure::AlreadyReported),
            Err(error) => Err(problem(error, literal.span).into()),
        }
    }

    pub fn matrix(&self, text: Word) -> Outcome<Value> {
        Ok(read_matrix(text).map_err(|error| problem(error, text.span))?.into())
    }

    pub fn tree(&mut self, tree: &Yaml) -> Outcome<Value> {
        let constant = |name: &str| match self.variables.get(name) {
            Some(Value::Integer(constant)) => Some(constant.clone()),
            _ => None,
        };
        let read = read_tree(tree, &mut Context { constant: &constant, warnings: &mut self.warnings });
        Ok(Value::Tree(read.map_err(|error| problem(error, tree.span))?))
    }

    /// `read "name"`: the SCoPs in the file, or else its first literal.
    pub fn read(&self, name: Word) -> Outcome<Value> {
        let text = self.files.read(name)?;
        // A file may go on with further literals, and no `;` between them.
        let before = |problem: &Problem| first_literal(&text[..=text.get(..problem.span.end)?.rfind('}')?]).ok();
        let value = match crate::scop::read(name.text, &text) {
            Some(scops) => scops.map(Value::of_scops).map_err(|error| problem(error, Span::default())),
            None => first_literal(&text).or_else(|problem| before(&problem).ok_or(problem)),
        };
        value.map_err(|problem| {
            let message = located(name.text, &text, problem);
            Problem { span: name.span, message: message.to_string(), help: message.help }.into()
        })
    }
}

/// The value of a text that is one literal and nothing else. Messages call the text `name`.
pub fn parse_literal(name: &str, text: &str) -> Result<Value, Box<Message>> {
    let value = first_literal(text).map_err(|problem| located(name, text, problem))?;
    let mut scanner = Scanner::over(text);
    match scanner.next_statement().and_then(|_| scanner.next_statement()) {
        Some(second) => Err(located(name, text, Problem::new(second.span(), "expected nothing after the literal"))),
        None => Ok(value),
    }
}

fn first_literal(text: &str) -> Result<Value, Problem> {
    if let Some(tree) = read_block_tree(text) {
        return tree.map(Value::Tree).map_err(|error| problem(error, Span::default()));
    }
    let no_literal = |span| Problem::new(span, "expected a literal, such as `{ [i] : 0 <= i < 10 }`");
    let statement = Scanner::over(text).next_statement().ok_or_else(|| no_literal(Span::default()))?;
    let StatementKind::Expression(expr) = parse_statement(&statement, &|_| false)?.kind else {
        return Err(no_literal(statement.span()));
    };
    if !is_literal(&expr) {
        return Err(no_literal(expr.span));
    }
    let files = Files { forbidden: true, folder: None };
    Evaluation::new(&Variables::default(), files, &statement).evaluate(&expr).map_err(|failure| match failure {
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
