//! A statement's domain at the current loop depth.

use zpoly_sets::error::Result;
use zpoly_sets::num::Row;
use zpoly_sets::set::Conjunct;
use zpoly_sets::solve::Context;

use super::constraint::{Constraint, depends_on, import, translate};
use super::options::LoopOptions;
use super::scheduled_domain::{Level, ScheduledDomain};
use super::scope::Scope;

/// The instances of a scheduled domain that reach one place in the program. The rows are in the columns
/// of that place's [`Scope`].
#[derive(Clone)]
pub struct StatementDomain<'a> {
    pub scheduled: &'a ScheduledDomain,
    /// The values of the parameters and of the coordinates scanned so far.
    pub values: Vec<Row>,
    /// The constraints on those coordinates that the enclosing loops may not enforce.
    pub pending: Vec<Constraint>,
    /// The options for the current coordinate.
    pub options: LoopOptions,
}

impl StatementDomain<'_> {
    pub fn next_level(&self, params: usize) -> &Level {
        &self.scheduled.levels[self.values.len() - params]
    }

    /// The value of the next coordinate, if the earlier ones fix it.
    pub fn fixed_value(&self, params: usize) -> Option<Row> {
        let Level::Fixed(form) = self.next_level(params) else { return None };
        Some(form.compose(&self.values))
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

    /// The value of the current coordinate, which is the last one scanned.
    pub fn current(&self) -> &Row {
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
