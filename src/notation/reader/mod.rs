//! Turns the syntax of a literal into a value.
//!
//! A [`Reader`] gives the names of a literal their columns, and turns each piece into a space and a
//! `condition`, whose disjunctive normal form is the piece's conjuncts. `meaning` does the same for
//! the terms inside, by way of `quantity`. Each kind of literal has a file: `literal` for sets and
//! maps, `function`, `rational`, `matrix`, and `tree` with `block_yaml`.

mod block_yaml;
mod condition;
mod function;
mod gaps;
mod literal;
mod matrix;
mod meaning;
mod quantity;
mod rational;
mod tree;

use std::sync::Arc;

pub use block_yaml::read_block_tree;
pub use literal::{LiteralValue, read_literal, read_text};
pub use matrix::{read_first_matrix, read_matrix};
pub use tree::read_tree;

use super::syntax::{
    Element, ElementValue, Literal, Piece, Problem, Span, Term, TermKind, TupleBody, TupleSyntax, Word,
};
use super::words::closest;
use crate::error::Error;
use crate::num::Int;
use crate::set::{Name, Relation, Space, Tuple};
use condition::{Condition, Locals};
use quantity::Quantity;

/// What a literal needs from the script around it.
pub struct Context<'c> {
    /// The value of an integer variable.
    pub constant: &'c dyn Fn(&str) -> Option<Int>,
    pub warnings: &'c mut Vec<Problem>,
}

/// Runs `read` outside any script: there are no constants, and nobody sees the warnings.
fn without_script<T>(read: impl FnOnce(&mut Context) -> T) -> T {
    read(&mut Context { constant: &|_| None, warnings: &mut Vec::new() })
}

#[derive(Debug)]
pub enum ReadError {
    Problem(Problem),
    Engine(Error),
}

impl From<Problem> for ReadError {
    fn from(problem: Problem) -> ReadError {
        ReadError::Problem(problem)
    }
}

impl From<Error> for ReadError {
    fn from(error: Error) -> ReadError {
        ReadError::Engine(error)
    }
}

pub type Read<T> = Result<T, ReadError>;

/// Reads the pieces of one literal, in turn.
struct Reader<'r, 'c> {
    literal: &'r Literal<'r>,
    context: &'r mut Context<'c>,
    params: Arc<[Name]>,
    is_parameter_used: Vec<bool>,
    /// The names in scope, with their columns.
    scope: Vec<(&'r str, usize)>,
    /// The floors and existentials of the current piece.
    locals: Locals,
}

impl<'r, 'c> Reader<'r, 'c> {
    fn new(literal: &'r Literal<'r>, context: &'r mut Context<'c>) -> Read<Self> {
        let mut scope: Vec<(&str, usize)> = Vec::with_capacity(16);
        for parameter in &literal.parameters {
            let Some(name) = parameter.name else {
                let problem = Problem::new(parameter.span, "a parameter has to be a name");
                return Err(problem.with_help("write `[n] -> { ... }`, or `[n = 4] -> { ... }` to fix it").into());
            };
            if scope.iter().any(|(known, _)| *known == name.text) {
                return Err(Problem::new(name.span, format!("the parameter `{}` is listed twice", name.text)).into());
            }
            scope.push((name.text, scope.len()));
        }
        let params: Arc<[Name]> = scope.iter().map(|(name, _)| Name::from(*name)).collect();
        let is_parameter_used = vec![false; params.len()];
        Ok(Reader { literal, context, params, is_parameter_used, scope, locals: Locals::new(0) })
    }

    /// The integer points of `piece`. Its variables stay in scope until the next piece.
    fn relation(&mut self, piece: &'r Piece<'r>) -> Read<Relation> {
        let Some(Term { kind: TermKind::Or(branches), .. }) = &piece.formula else {
            let (space, condition) = self.piece(piece)?;
            return Ok(Relation::new(space, self.params.len(), self.locals.disjuncts(&condition)?));
        };
        // Each branch starts from the tuples' columns, so a long `or` does not widen its rows.
        let (space, conditions) = self.tuples(piece)?;
        let locals = self.locals.clone();
        let mut disjuncts = Vec::new();
        for branch in branches {
            let mut conditions = conditions.clone();
            self.require(branch, &mut conditions)?;
            disjuncts.extend(self.locals.disjuncts(&Condition::All(conditions))?);
            self.locals.clone_from(&locals);
        }
        Ok(Relation::new(space, self.params.len(), disjuncts))
    }

    /// The space of `piece`, and the condition that its tuples and its formula set. Its variables
    /// and `locals` stay in force until the next piece.
    fn piece(&mut self, piece: &'r Piece<'r>) -> Read<(Space, Condition)> {
        let (space, mut conditions) = self.tuples(piece)?;
        if let Some(formula) = &piece.formula {
            self.require(formula, &mut conditions)?;
        }
        Ok((space, Condition::All(conditions)))
    }

    /// Starts a piece: its space, and the conditions that its tuples and the parameters set.
    fn tuples(&mut self, piece: &'r Piece<'r>) -> Read<(Space, Vec<Condition>)> {
        let mut column = self.params.len();
        self.scope.truncate(column);
        self.locals = Locals::new(column + piece.tuples.iter().map(length).sum::<usize>());
        let mut conditions = Vec::with_capacity(16);
        for (column, parameter) in self.literal.parameters.iter().enumerate() {
            self.constrain(column, parameter, &mut conditions)?;
        }
        let mut tuple = |syntax| self.tuple(syntax, &mut column, &mut conditions);
        let space = match piece.tuples.as_slice() {
            [] => Space::params(),
            [only] => Space::set(tuple(only)?),
            [input, output, ..] => Space::map(tuple(input)?, tuple(output)?),
        };
        Ok((space, conditions))
    }

    /// The parameters. Warns of one that is never used while its twin in the other case is.
    fn finish(self) -> Arc<[Name]> {
        let names =
            || self.literal.parameters.iter().filter_map(|parameter| parameter.name).zip(&self.is_parameter_used);
        for (unused, _) in names().filter(|(_, is_used)| !**is_used) {
            if let Some((twin, _)) =
                names().find(|(name, is_used)| **is_used && name.text.eq_ignore_ascii_case(unused.text))
            {
                let message = format!("`{}` and `{}` are different parameters", unused.text, twin.text);
                let help = format!("`{}` is never used here", unused.text);
                self.context.warnings.push(Problem::new(unused.span, message).with_help(help));
            }
        }
        self.params
    }

    fn tuple(
        &mut self,
        syntax: &'r TupleSyntax<'r>,
        column: &mut usize,
        conditions: &mut Vec<Condition>,
    ) -> Read<Tuple> {
        let name = syntax.name.map(Name::from);
        match &syntax.body {
            TupleBody::Pair(halves) => {
                let first = self.tuple(&halves[0], column, conditions)?;
                Ok(Tuple::pair(name, first, self.tuple(&halves[1], column, conditions)?))
            }
            TupleBody::Flat(elements) => {
                let mut variables = Vec::with_capacity(elements.len());
                for element in elements {
                    variables.push(self.coordinate(element, *column, conditions)?);
                    *column += 1;
                }
                Ok(Tuple::flat(name, variables))
            }
        }
    }

    /// Reads the element for `column`, and gives the name that it declares.
    fn coordinate(
        &mut self,
        element: &'r Element<'r>,
        column: usize,
        conditions: &mut Vec<Condition>,
    ) -> Read<Option<Name>> {
        let mut declared = None;
        if let Some(name) = element.name {
            if let Some(earlier) = self.column(name.text) {
                conditions.push(Quantity::variable(column).minus(&Quantity::variable(earlier))?.where_zero());
            } else {
                self.scope.push((name.text, column));
                declared = Some(Name::from(name.text));
                self.warn_of_hidden_constant(name, element);
            }
        }
        self.constrain(column, element, conditions)?;
        Ok(declared)
    }

    fn warn_of_hidden_constant(&mut self, Word { text, span }: Word, element: &Element) {
        if let Some(value) = element.value.is_none().then(|| (self.context.constant)(text)).flatten() {
            let problem =
                Problem::new(span, format!("`{text}` declares a new variable here, and is not the constant {value}"));
            self.context.warnings.push(problem.with_help(format!("write `({text})` for the constant")));
        }
    }

    /// Ties `column` to the value or the range of `element`.
    fn constrain(&mut self, column: usize, element: &'r Element<'r>, conditions: &mut Vec<Condition>) -> Read<()> {
        match &element.value {
            None => {}
            Some(ElementValue::Equal(term)) => {
                conditions.push(Quantity::variable(column).minus(&self.quantity(term)?)?.where_zero())
            }
            Some(ElementValue::Range(parts)) => self.section(column, parts, conditions)?,
        }
        Ok(())
    }

    /// `start:end:step` holds `start`, `start + step`, and so on as far as `end`.
    fn section(
        &mut self,
        column: usize,
        parts: &'r [Option<Term<'r>>; 3],
        conditions: &mut Vec<Condition>,
    ) -> Read<()> {
        let [start, end, step] = parts;
        let stride = step.as_ref().map_or(Ok(Int::ONE), |step| self.integer(step, "the step of a section"))?;
        match step {
            Some(step) if stride.is_zero() => {
                return Err(Problem::new(step.span, "the step of a section cannot be 0").into());
            }
            Some(step) if start.is_none() && !stride.is_unit() => {
                return Err(Problem::new(step.span, "a section with a step needs a start").into());
            }
            _ => {}
        }
        for (bound, is_start) in [(start, true), (end, false)] {
            let Some(bound) = bound else { continue };
            let mut distance = Quantity::variable(column).minus(&self.quantity(bound)?)?;
            if is_start && !stride.is_unit() {
                conditions.push(distance.clone().modulo(&stride.abs(), &mut self.locals).where_zero());
            }
            if is_start == stride.is_negative() {
                distance.negate();
            }
            conditions.push(distance.where_non_negative());
        }
        Ok(())
    }

    /// The column of a name in scope.
    fn column(&mut self, name: &str) -> Option<usize> {
        let &(_, column) = self.scope.iter().rev().find(|(known, _)| *known == name)?;
        if let Some(is_used) = self.is_parameter_used.get_mut(column) {
            *is_used = true;
        }
        Some(column)
    }

    /// The variable or the script's constant that `name` stands for.
    fn lookup(&mut self, name: Word) -> Read<Quantity> {
        let found = self.column(name.text).map(Quantity::variable);
        let found = found.or_else(|| (self.context.constant)(name.text).map(Quantity::constant));
        Ok(found.ok_or_else(|| self.undeclared(name))?)
    }

    fn undeclared(&self, Word { text, span }: Word) -> Problem {
        let problem = Problem::new(span, format!("`{text}` is not declared"));
        if let Some(known) = closest(text, self.scope.iter().map(|(known, _)| *known)) {
            return problem.with_help(format!("did you mean `{known}`?"));
        }
        let list = self.params.iter().map(|name| &**name).chain([text]).collect::<Vec<_>>().join(", ");
        let holds_name = |outer: Span| (outer.start..outer.end).contains(&span.start);
        let otherwise = match self.literal.pieces.iter().find(|piece| holds_name(piece.span)) {
            Some(Piece { tuples, value: Some(_), .. }) if tuples.is_empty() => {
                format!("`{{ [{text}] : ... }}` for a set")
            }
            Some(piece) if piece.tuples.iter().any(|tuple| holds_name(tuple.span)) => {
                format!("let `{text}` stand alone in a tuple before this")
            }
            _ => format!("`exists {text} :` for an unknown"),
        };
        problem.with_help(format!("write `[{list}] ->` before the literal for a parameter, or {otherwise}"))
    }
}

fn length(tuple: &TupleSyntax) -> usize {
    match &tuple.body {
        TupleBody::Flat(elements) => elements.len(),
        TupleBody::Pair(halves) => halves.iter().map(length).sum(),
    }
}
