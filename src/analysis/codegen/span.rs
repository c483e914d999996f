//! A piece on its way through the loops, and the values that its next coordinate can take.

use super::options::Treatment;
use super::piece::{Level, Piece};
use super::scope::{Constraint, Scope, assume, depends_on, import, is_bound, translate, try_all};
use crate::error::Result;
use crate::num::Row;
use crate::set::Conjunct;
use crate::solve::Context;

/// The sides of a loop, as the sign that its column has in a bound.
pub const LOWER: i32 = 1;
pub const UPPER: i32 = -1;

/// Some instances of a piece. The rows are in the columns of a [`Scope`].
#[derive(Clone)]
pub struct Part<'a> {
    pub piece: &'a Piece,
    /// The parameters, and the coordinates so far.
    pub values: Vec<Row>,
    /// The constraints so far that the scope may not enforce.
    pub pending: Vec<Constraint>,
    /// How the latest coordinate is to be generated.
    pub treatment: Treatment,
}

impl Part<'_> {
    pub fn next_level(&self, params: usize) -> &Level {
        &self.piece.levels[self.values.len() - params]
    }

    /// The value of the next coordinate, if the earlier ones fix it.
    pub fn fixed_value(&self, params: usize) -> Option<Row> {
        let Level::Fixed(form) = self.next_level(params) else { return None };
        let mut value = Row::constant(form.offset());
        form.terms().for_each(|(column, coefficient)| value.add_scaled(&coefficient, &self.values[column]));
        Some(value)
    }

    /// The constraints on the next coordinate, if that stands in `column`.
    pub fn next_constraints(&self, context: &mut Context, params: usize, column: usize) -> Result<Vec<Constraint>> {
        let value = |dim: usize| self.values.get(dim).cloned().unwrap_or_else(|| Row::var(column));
        match self.next_level(params) {
            Level::Constrained(set) => import(context, set, &value),
            Level::Fixed(_) => {
                let equality = |value| Constraint { row: Row::var(column) - value, is_equality: true };
                Ok(self.fixed_value(params).map(equality).into_iter().collect())
            }
        }
    }

    /// The constraints of a set over the parameters and the coordinates so far.
    pub fn import(&self, context: &mut Context, set: &Conjunct) -> Result<Vec<Constraint>> {
        import(context, set, &|dim| self.values[dim].clone())
    }

    /// The value of the latest coordinate.
    pub fn latest(&self) -> &Row {
        &self.values[self.values.len() - 1]
    }

    /// Replaces the next loop's column of `source` by `value`, which like the result is over `target`.
    pub fn substitute(&mut self, source: &Scope, target: &mut Context, value: &Row) -> Result<()> {
        let column = source.column();
        let replace = |dim| if dim == column { value.clone() } else { Row::var(dim) };
        for row in self.pending.iter_mut().map(|constraint| &mut constraint.row).chain(self.values.last_mut()) {
            if depends_on(source.set(), row, column) {
                *row = translate(target, source.set(), row, &replace)?;
            }
        }
        self.pending.retain(|Constraint { row, is_equality }| {
            !(row.is_zero() || row.is_constant() && !is_equality && row.offset().is_positive())
        });
        Ok(())
    }
}

/// A part whose latest coordinate depends on the column of the next loop.
#[derive(Clone)]
pub struct Span<'a> {
    /// Its pending constraints lack the bounds.
    pub part: Part<'a>,
    /// The inequalities that can be solved for the column. None is redundant.
    pub bounds: Vec<Row>,
    /// The scope, with all constraints of the span. It has an integer point.
    pub context: Context,
}

impl<'a> Span<'a> {
    /// `None` if the part has no point in this scope.
    pub fn new(scope: &Scope, mut part: Part<'a>) -> Result<Option<Span<'a>>> {
        let bounds = part.pending.extract_if(.., |constraint| is_bound(scope.set(), &constraint.row, scope.column()));
        let mut bounds: Vec<Row> = bounds.flat_map(|constraint| constraint.half_spaces()).collect();
        bounds.iter_mut().for_each(Row::tighten);
        bounds.sort_unstable();
        bounds.dedup();
        let mut context = Context::clone(scope);
        // Constraints on floors of the column come last, lest they make a needed bound look redundant.
        let is_early = |it: &&Constraint| !depends_on(scope.set(), &it.row, scope.column());
        if !assume(&mut context, part.pending.iter().filter(is_early))? {
            return Ok(None);
        }
        if !context.set().floors().is_empty() {
            drop_rounded_bounds(&context, scope.column(), &mut bounds)?;
        }
        let is_inhabited = context.assume_essential(&mut bounds)?
            && assume(&mut context, part.pending.iter().filter(|it| !is_early(it)))?
            && !context.is_empty()?;
        Ok(is_inhabited.then_some(Span { part, bounds, context }))
    }

    pub fn all(scope: &Scope, parts: impl IntoIterator<Item = Part<'a>>) -> Result<Vec<Span<'a>>> {
        parts.into_iter().filter_map(|part| Span::new(scope, part).transpose()).collect()
    }

    pub fn to_part(&self) -> Part<'a> {
        let mut part = self.part.clone();
        part.pending.extend(self.bounds.iter().cloned().map(Constraint::inequality));
        part
    }

    /// Whether `row >= 0` throughout.
    pub fn obeys(&mut self, row: &Row) -> Result<bool> {
        let is_stated = self.bounds.iter().any(|own| own.is_parallel(row) && own.offset() <= row.offset());
        Ok(is_stated || self.context.implies(row)?)
    }

    /// The points where `row >= 0`, if there are any.
    pub fn restricted(&self, scope: &Scope, row: &Row) -> Result<Option<Span<'a>>> {
        let mut part = self.to_part();
        part.pending.push(Constraint::inequality(row.clone()));
        Span::new(scope, part)
    }

    /// The points where `row >= 0`, and the others.
    pub fn cut(mut self, scope: &Scope, row: &Row) -> Result<[Option<Span<'a>>; 2]> {
        Ok(if self.obeys(row)? {
            [Some(self), None]
        } else if !self.context.admits(row)? {
            [None, Some(self)]
        } else {
            [self.restricted(scope, row)?, self.restricted(scope, &row.complement())?]
        })
    }

    /// The inequalities that say whether the span has anything to do in this pass through the enclosing loops.
    pub fn entry_tests(&self, scope: &Scope) -> Vec<Row> {
        let tests = self.part.pending.iter().filter(|test| !depends_on(scope.set(), &test.row, scope.column()));
        tests.flat_map(Constraint::half_spaces).collect()
    }

    /// Whether two bounds leave room for one value only.
    pub fn is_point(&self, column: usize) -> bool {
        let is_close = |low: &Row, high: &Row| low.is_opposite(high) && low.offset() + high.offset() < low.get(column);
        self.side(column, LOWER).any(|low| self.side(column, UPPER).any(|high| is_close(low, high)))
    }

    /// The bounds on one side.
    pub fn side(&self, column: usize, side: i32) -> impl Iterator<Item = &Row> {
        self.bounds.iter().filter(move |row| row.sign(column) == side)
    }
}

/// Drops each bound that a rival on its side implies, if only because floors are whole.
fn drop_rounded_bounds(context: &Context, column: usize, bounds: &mut Vec<Row>) -> Result<()> {
    for index in (0..bounds.len()).rev() {
        let row = bounds.remove(index);
        let mut rivals = bounds.iter().filter(|rival| rival.sign(column) == row.sign(column)).peekable();
        let is_implied = rivals.peek().is_some() && {
            let mut rest = context.clone();
            try_all(rivals, |rival| rest.assume(rival.clone()))? && rest.implies(&row)?
        };
        if !is_implied {
            bounds.insert(index, row);
        }
    }
    Ok(())
}

/// Whether `row >= 0` throughout each span.
pub fn all_obey(spans: &mut [Span], row: &Row) -> Result<bool> {
    try_all(spans, |span| span.obeys(row))
}
