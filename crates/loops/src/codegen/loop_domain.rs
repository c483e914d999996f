//! The iterations of one loop in which a statement runs.

use zpoly_sets::error::Result;
use zpoly_sets::fallible::try_all;
use zpoly_sets::num::Row;
use zpoly_sets::solve::Context;
use zpoly_sets::sorting::Sorting;

use super::constraint::{Constraint, assume, depends_on, is_bound};
use super::scope::Scope;
use super::statement_domain::StatementDomain;

/// The sides of a loop, as the sign that its column has in a bound.
pub const LOWER: i32 = 1;
pub const UPPER: i32 = -1;

/// A statement's domain whose current coordinate depends on the iterator of the loop being built.
#[derive(Clone)]
pub struct LoopDomain<'a> {
    /// Its pending constraints do not include `bounds`.
    pub statement: StatementDomain<'a>,
    /// The lower and upper bounds on the iterator. None is redundant.
    pub bounds: Vec<Row>,
    /// The scope together with all constraints of the domain. It has an integer point.
    pub context: Context,
}

impl<'a> LoopDomain<'a> {
    /// `None` if the statement has no instance in this scope.
    pub fn new(scope: &Scope, mut statement: StatementDomain<'a>) -> Result<Option<LoopDomain<'a>>> {
        let bounds =
            statement.pending.extract_if(.., |constraint| is_bound(scope.set(), &constraint.row, scope.column()));
        let mut bounds: Vec<Row> = bounds.flat_map(|constraint| constraint.half_spaces()).collect();
        bounds.iter_mut().for_each(Row::tighten);
        bounds.put_in_order();
        bounds.dedup();
        let mut context = Context::clone(scope);
        // Constraints on floors of the column come last, lest they make a needed bound look redundant.
        let is_early = |it: &&Constraint| !depends_on(scope.set(), &it.row, scope.column());
        if !assume(&mut context, statement.pending.iter().filter(is_early))? {
            return Ok(None);
        }
        if !context.set().floors().is_empty() {
            drop_rounded_bounds(&context, scope.column(), &mut bounds)?;
        }
        let is_nonempty = context.assume_essential(&mut bounds)?
            && assume(&mut context, statement.pending.iter().filter(|it| !is_early(it)))?
            && !context.is_empty()?;
        Ok(is_nonempty.then_some(LoopDomain { statement, bounds, context }))
    }

    pub fn all(
        scope: &Scope,
        statements: impl IntoIterator<Item = StatementDomain<'a>>,
    ) -> Result<Vec<LoopDomain<'a>>> {
        statements.into_iter().filter_map(|statement| LoopDomain::new(scope, statement).transpose()).collect()
    }

    /// The statement's domain, with the bounds among its pending constraints again.
    pub fn to_statement(&self) -> StatementDomain<'a> {
        let mut statement = self.statement.clone();
        statement.pending.extend(self.bounds.iter().cloned().map(Constraint::inequality));
        statement
    }

    /// Whether `row >= 0` at every point.
    pub fn implies(&mut self, row: &Row) -> Result<bool> {
        let is_stated = self.bounds.iter().any(|own| own.is_parallel(row) && own.offset() <= row.offset());
        Ok(is_stated || self.context.implies(row)?)
    }

    /// The points where `row >= 0`, if there are any.
    pub fn restricted(&self, scope: &Scope, row: &Row) -> Result<Option<LoopDomain<'a>>> {
        let mut statement = self.to_statement();
        statement.pending.push(Constraint::inequality(row.clone()));
        LoopDomain::new(scope, statement)
    }

    /// The points where `row >= 0`, and the points where it is not.
    pub fn split(mut self, scope: &Scope, row: &Row) -> Result<[Option<LoopDomain<'a>>; 2]> {
        Ok(if self.implies(row)? {
            [Some(self), None]
        } else if !self.context.admits(row)? {
            [None, Some(self)]
        } else {
            [self.restricted(scope, row)?, self.restricted(scope, &row.complement())?]
        })
    }

    /// The pending inequalities that do not depend on the iterator. They decide whether the statement
    /// runs in this loop at all.
    pub fn outer_conditions(&self, scope: &Scope) -> Vec<Row> {
        let tests = self.statement.pending.iter().filter(|test| !depends_on(scope.set(), &test.row, scope.column()));
        tests.flat_map(Constraint::half_spaces).collect()
    }

    /// Whether two bounds leave room for one value only.
    pub fn is_single_iteration(&self, column: usize) -> bool {
        let is_close = |low: &Row, high: &Row| low.is_opposite(high) && low.offset() + high.offset() < low.get(column);
        self.side(column, LOWER).any(|low| self.side(column, UPPER).any(|high| is_close(low, high)))
    }

    /// The bounds on one side.
    pub fn side(&self, column: usize, side: i32) -> impl Iterator<Item = &Row> {
        self.bounds.iter().filter(move |row| row.sign(column) == side)
    }
}

/// Drops each bound that the others on its side imply at integer points. With floors, the rational test
/// misses some of these.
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

/// Whether `row >= 0` at every point of each domain.
pub fn all_imply(domains: &mut [LoopDomain], row: &Row) -> Result<bool> {
    try_all(domains, |domain| domain.implies(row))
}
