//! The unknowns of the integer program for one loop: its coefficients in each statement.
//!
//! All unknowns are non-negative. A coordinate's coefficient is the difference of two. The
//! parameters and the constant need only one each, because adding the same shift to all
//! statements changes nothing; for that reason a statement that is alone needs none.

use std::ops::Range;

use super::edge::Link;
use super::freedom::Freedom;
use crate::error::Result;
use crate::num::{Int, Row};
use crate::solve::LeastPoint;

/// The unknown that bounds the distances to be minimised.
pub const BOUND: usize = 0;

/// The layout: the bound, the coefficients of each statement, and the shifts of each.
pub struct Unknowns {
    params: usize,
    /// Where each statement's coefficients start, and last where the shifts do.
    starts: Vec<usize>,
    /// How many shifts a statement has: its constant, and then its parameters.
    shifts: usize,
    /// The bound, and the sums of the parametric shifts, of all coefficients and of the negative ones.
    objectives: [Row; 4],
}

impl Unknowns {
    pub fn new(params: usize, statements: &[Freedom]) -> Unknowns {
        let mut starts = vec![BOUND + 1];
        statements.iter().for_each(|statement| starts.push(starts[starts.len() - 1] + 2 * statement.dims()));
        let shifts = if statements.len() > 1 { 1 + params } else { 0 };
        let mut unknowns = Unknowns { params, starts, shifts, objectives: Default::default() };
        let coefficients = BOUND + 1..unknowns.shifts(0).start;
        unknowns.objectives = [
            Row::var(BOUND),
            sum((0..statements.len()).flat_map(|statement| unknowns.shifts(statement).skip(1))),
            sum(coefficients.clone()),
            sum(coefficients.step_by(2)),
        ];
        unknowns
    }

    pub fn objectives(&self) -> &[Row] {
        &self.objectives
    }

    /// The simplest loop that satisfies the inequalities, over the rationals.
    pub fn minimize<'a>(&self, inequalities: &'a [Row]) -> Result<Option<LeastPoint<'a>>> {
        LeastPoint::of(self.shifts(self.starts.len() - 1).start, &self.objectives, inequalities)
    }

    fn dims(&self, statement: usize) -> usize {
        (self.starts[statement + 1] - self.starts[statement]) / 2
    }

    /// The negative and the positive part of a coefficient. Inner coordinates come first, so
    /// they are minimised first, and a tie keeps the loops in their original order.
    fn parts(&self, statement: usize, dim: usize) -> [usize; 2] {
        let negative = self.starts[statement + 1] - 2 * (dim + 1);
        [negative, negative + 1]
    }

    fn shifts(&self, statement: usize) -> Range<usize> {
        let start = self.starts[self.starts.len() - 1] + statement * self.shifts;
        start..start + self.shifts
    }

    fn add_coefficient(&self, form: &mut Row, statement: usize, dim: usize, factor: Int) {
        let [negative, positive] = self.parts(statement, dim);
        form.set(negative, -&factor);
        form.set(positive, factor);
    }

    /// How fast the loop advances along a direction of a statement.
    pub fn slope(&self, statement: usize, direction: &Row) -> Row {
        let mut form = Row::zero();
        direction.terms().for_each(|(dim, step)| self.add_coefficient(&mut form, statement, dim, step));
        form
    }

    /// The sum of the magnitudes of a statement's coefficients of these coordinates.
    pub fn magnitude(&self, statement: usize, dims: impl Iterator<Item = usize>) -> Row {
        sum(dims.flat_map(|dim| self.parts(statement, dim)))
    }

    /// The inequalities that keep the coefficients within their limits.
    pub fn limits(&self, statements: &[Freedom]) -> Vec<Row> {
        let mut rows = Vec::new();
        for (statement, freedom) in statements.iter().enumerate() {
            for (dim, limit) in freedom.limits().iter().enumerate() {
                rows.extend(limit.iter().map(|limit| -sum(self.parts(statement, dim).into_iter()) + limit));
            }
        }
        rows
    }

    /// How many iterations the loop puts between the ends of one of a link's generators.
    pub fn distance(&self, link: &Link, generator: &Row) -> Row {
        let source_dims = if link.is_loop() { 0 } else { self.dims(link.source) };
        let mut form = Row::zero();
        for (column, value) in generator.terms().filter(|(column, _)| *column >= self.params) {
            match (column - self.params).checked_sub(source_dims) {
                Some(dim) => self.add_coefficient(&mut form, link.target, dim, value),
                None => self.add_coefficient(&mut form, link.source, column - self.params, -value),
            }
        }
        if !link.is_loop() {
            let factors = [generator.offset()].into_iter().chain((0..self.params).map(|param| generator.get(param)));
            for ((source, target), factor) in self.shifts(link.source).zip(self.shifts(link.target)).zip(factors) {
                form.set(source, -&factor);
                form.set(target, factor);
            }
        }
        form
    }

    /// The loop that a solution stands for: a form on the parameters and coordinates of each statement.
    pub fn times(&self, solution: &Row) -> Vec<Row> {
        let time = |statement: usize| {
            let mut shifts = self.shifts(statement).map(|unknown| solution.get(unknown));
            let constant = shifts.next().unwrap_or_default();
            let mut time = Row::from_coefficients(shifts) + &constant;
            for dim in 0..self.dims(statement) {
                let [negative, positive] = self.parts(statement, dim);
                time.set(self.params + dim, solution.get(positive) - solution.get(negative));
            }
            time
        };
        (0..self.starts.len() - 1).map(time).collect()
    }
}

fn sum(unknowns: impl Iterator<Item = usize>) -> Row {
    Row::from_terms(unknowns.map(|unknown| (unknown, Int::ONE)))
}

/// The inequalities in lowest terms, without repeats and without those that say `0 >= 0`.
pub fn distinct(inequalities: impl Iterator<Item = Row>) -> Vec<Row> {
    let mut seen = rustc_hash::FxHashSet::default();
    let reduced = inequalities.filter(|row| !row.is_zero()).map(|mut row| {
        row.reduce();
        row
    });
    reduced.filter(|row| seen.insert(row.clone())).collect()
}
