//! Gives the names of a literal their columns, and turns each piece into a space and a condition.

use std::cell::LazyCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use zpoly_sets::budget;
use zpoly_sets::num::Int;
use zpoly_sets::set::{Name, Relation, Space, Tuple};

use super::condition::{Condition, Locals};
use super::context::{Context, Read};
use super::quantity::{Affine, Quantity};
use crate::syntax::{
    Element, ElementValue, Literal, PieceSyntax, Problem, Span, Symbol, Term, TermKind, TupleBody, TupleSyntax, Word,
};
use crate::words::closest;

/// The names in scope, with their columns. No name hides another.
#[derive(Default)]
pub struct Scope<'r> {
    /// In the order of their declarations.
    names: Vec<&'r str>,
    columns: FxHashMap<&'r str, usize>,
}

impl<'r> Scope<'r> {
    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn declare(&mut self, name: &'r str, column: usize) {
        self.names.push(name);
        self.columns.insert(name, column);
    }

    /// Keeps only the first `length` names.
    pub fn truncate(&mut self, length: usize) {
        for name in self.names.drain(length..) {
            self.columns.remove(name);
        }
    }
}

/// Reads the pieces of one literal, in turn.
pub struct Reader<'r, 'c> {
    pub literal: &'r Literal,
    pub context: &'r mut Context<'c>,
    pub params: Arc<[Name]>,
    is_parameter_used: Vec<bool>,
    pub scope: Scope<'r>,
    /// The floors and existentials of the current piece.
    pub locals: Locals,
    /// How often a variable of the script has stood for a fraction in a piece of integer points.
    pub named_fractions: usize,
    in_rational_piece: bool,
}

impl<'r, 'c> Reader<'r, 'c> {
    pub fn new(literal: &'r Literal, context: &'r mut Context<'c>) -> Read<Self> {
        let mut scope = Scope::default();
        scope.columns.reserve(14);
        for parameter in &literal.parameters {
            let Some(name) = parameter.name.as_ref().map(Symbol::word) else {
                let problem = Problem::new(parameter.span, "a parameter has to be a name");
                return Err(problem.with_help("write `[n] -> { ... }`, or `[n = 4] -> { ... }` to fix it").into());
            };
            if scope.columns.contains_key(name.text) {
                return Err(Problem::new(name.span, format!("the parameter `{}` is listed twice", name.text)).into());
            }
            scope.declare(name.text, scope.len());
        }
        let params: Arc<[Name]> = scope.names.iter().map(|name| Name::from(*name)).collect();
        let is_parameter_used = vec![false; params.len()];
        Ok(Reader {
            literal,
            context,
            params,
            is_parameter_used,
            scope,
            locals: Locals::new(0),
            named_fractions: 0,
            in_rational_piece: false,
        })
    }

    /// The integer points of `piece`. Its variables stay in scope until the next piece.
    pub fn relation(&mut self, piece: &'r PieceSyntax) -> Read<Relation> {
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
    pub fn piece(&mut self, piece: &'r PieceSyntax) -> Read<(Space, Condition)> {
        let (space, mut conditions) = self.tuples(piece)?;
        if let Some(formula) = &piece.formula {
            self.require(formula, &mut conditions)?;
        }
        Ok((space, Condition::All(conditions)))
    }

    /// Starts a piece: its space, and the conditions that its tuples and the parameters set.
    fn tuples(&mut self, piece: &'r PieceSyntax) -> Read<(Space, Vec<Condition>)> {
        let mut column = self.params.len();
        self.scope.truncate(column);
        self.in_rational_piece = piece.rational;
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
    pub fn finish(self) -> Arc<[Name]> {
        let names = |used: bool| {
            let all = self.literal.parameters.iter().zip(&self.is_parameter_used);
            all.filter(move |(_, is_used)| **is_used == used).filter_map(|(parameter, _)| parameter.name.as_ref())
        };
        let used =
            LazyCell::new(|| FxHashMap::from_iter(names(true).rev().map(|it| (it.text.to_ascii_lowercase(), it))));
        for unused in names(false) {
            if let Some(twin) = used.get(&unused.text.to_ascii_lowercase()) {
                let message = format!("`{}` and `{}` are different parameters", unused.text, twin.text);
                let help = format!("`{}` is never used here", unused.text);
                self.context.warnings.push(Problem::new(unused.span, message).with_help(help));
            }
        }
        drop(used);
        self.params
    }

    fn tuple(&mut self, syntax: &'r TupleSyntax, column: &mut usize, conditions: &mut Vec<Condition>) -> Read<Tuple> {
        let name = syntax.name.clone();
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
        element: &'r Element,
        column: usize,
        conditions: &mut Vec<Condition>,
    ) -> Read<Option<Name>> {
        let mut declared = None;
        if let Some(symbol) = &element.name {
            let name = symbol.word();
            if let Some(earlier) = self.column(name.text) {
                conditions.push(Quantity::variable(column).minus(&Quantity::variable(earlier))?.where_zero()?);
            } else {
                self.scope.declare(name.text, column);
                declared = Some(symbol.text.clone());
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
    pub fn constrain(&mut self, column: usize, element: &'r Element, conditions: &mut Vec<Condition>) -> Read<()> {
        budget::check()?;
        match &element.value {
            None => {}
            Some(ElementValue::Equal(term)) => {
                let value = self.quantity(term)?;
                self.warn_of_empty_fraction(&value, term);
                conditions.push(Quantity::variable(column).minus(&value)?.where_zero()?)
            }
            Some(ElementValue::Range(parts)) => self.section(column, parts, conditions)?,
        }
        Ok(())
    }

    /// A coordinate such as `(241 + 48x)/16` is never whole, which empties its piece.
    fn warn_of_empty_fraction(&mut self, value: &Quantity, term: &Term) {
        let Quantity::Affine(Affine { numerator, denominator }) = value else { return };
        if denominator.is_one()
            || numerator.offset().is_multiple_of(&numerator.content().gcd(denominator))
            || self.in_rational_piece
        {
            return;
        }
        let problem = Problem::new(term.span, "this fraction is never a whole number, so its piece is empty");
        self.context.warnings.push(problem.with_help("to round it down, put it inside `floor(...)`"));
    }

    /// `start:end:step` holds `start`, `start + step`, and so on as far as `end`.
    fn section(&mut self, column: usize, parts: &'r [Option<Term>; 3], conditions: &mut Vec<Condition>) -> Read<()> {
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
                conditions.push(distance.clone().modulo(&stride.abs(), &mut self.locals)?.where_zero()?);
            }
            if is_start == stride.is_negative() {
                distance.negate();
            }
            conditions.push(distance.where_non_negative()?);
        }
        Ok(())
    }

    /// The column of a name in scope.
    pub fn column(&mut self, name: &str) -> Option<usize> {
        let column = *self.scope.columns.get(name)?;
        if let Some(is_used) = self.is_parameter_used.get_mut(column) {
            *is_used = true;
        }
        Some(column)
    }

    /// The variable or the script's constant that `name` stands for.
    pub fn lookup(&mut self, name: Word) -> Read<Quantity> {
        if let Some(column) = self.column(name.text) {
            return Ok(Quantity::variable(column));
        }
        let constant = (self.context.constant)(name.text).ok_or_else(|| self.undeclared(name))?;
        self.named_fractions += usize::from(!constant.denominator().is_one() && !self.in_rational_piece);
        Ok(Quantity::fraction(constant))
    }

    fn undeclared(&self, Word { text, span }: Word) -> Problem {
        let problem = Problem::new(span, format!("`{text}` is not declared"));
        if matches!(text, "abs" | "xor") {
            return problem.with_help(format!("for the function, write `{text}(...)` without a space"));
        }
        if let Some(known) = closest(text, self.scope.names.iter().copied()) {
            return problem.with_help(format!("did you mean `{known}`?"));
        }
        let list = self.params.iter().map(|name| &**name).chain([text]).collect::<Vec<_>>().join(", ");
        let holds_name = |outer: Span| (outer.start..outer.end).contains(&span.start);
        let otherwise = match self.literal.pieces.iter().find(|piece| holds_name(piece.span)) {
            Some(PieceSyntax { tuples, value: Some(_), .. }) if tuples.is_empty() => {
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
