//! The unknowns of the integer program for one loop: its coefficients in each statement.
//!
//! All unknowns are non-negative. A coordinate's coefficient is the difference of two. The
//! parameters and the constant need only one each, because adding the same shift to all
//! statements changes nothing; for that reason a statement that is alone needs none.

use rustc_hash::{FxHashMap, FxHashSet};
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::solve::LeastPoint;

use super::dependence::Dependence;
use super::equal_coefficients;
use super::unscheduled::Unscheduled;

/// The unknown that bounds the distances to be minimised.
pub const BOUND: usize = 0;

/// The layout: the bound, the coefficients of each statement, and the shifts of each. Statements may
/// share unknowns: see [`equal_coefficients`].
pub struct Unknowns {
    params: usize,
    count: usize,
    /// For each statement and coordinate, the negative part of the coefficient. The positive part follows it.
    coefficients: Vec<Vec<usize>>,
    /// For each statement, its constant and then its shift by each parameter.
    shifts: Vec<Vec<usize>>,
    /// The bound, and the sums of the parametric shifts, of all coefficients and of the negative ones.
    objectives: [Row; 4],
}

impl Unknowns {
    /// `needs_zero_distance` tells at which generators of the dependences the distance must be 0.
    pub fn new(
        params: usize,
        statements: &[Unscheduled],
        dependences: &[Dependence],
        needs_zero_distance: impl Fn(&Dependence, &Row) -> bool,
    ) -> Unknowns {
        let classes = equal_coefficients::classes(params, statements, dependences, needs_zero_distance);
        let (mut count, mut places) = (BOUND + 1, FxHashMap::default());
        let mut fresh = |width: usize| {
            count += width;
            count - width
        };
        let (mut coefficients, mut shifts) = (Vec::new(), vec![Vec::new(); statements.len()]);
        for classes in &classes {
            // Inner coordinates come first, so they are minimised first, and a tie keeps the loops in
            // their original order.
            let inner_first = classes[params..].iter().rev();
            let mut own: Vec<usize> =
                inner_first.map(|class| *places.entry(class).or_insert_with(|| fresh(2))).collect();
            own.reverse();
            coefficients.push(own);
        }
        for (own, classes) in shifts.iter_mut().zip(&classes).filter(|_| statements.len() > 1) {
            own.push(fresh(1));
            own.extend(classes[..params].iter().map(|class| *places.entry(class).or_insert_with(|| fresh(1))));
        }
        let negative = || coefficients.iter().flatten().copied();
        let objectives = [
            Row::var(BOUND),
            sum(shifts.iter().flat_map(|own| own.iter().skip(1).copied())),
            sum(negative().flat_map(|part| [part, part + 1])),
            sum(negative()),
        ];
        Unknowns { params, count, coefficients, shifts, objectives }
    }

    pub fn objectives(&self) -> &[Row] {
        &self.objectives
    }

    /// The simplest loop that satisfies the inequalities, over the rationals.
    pub fn minimize<'a>(&self, inequalities: &'a [Row]) -> Result<Option<LeastPoint<'a>>> {
        LeastPoint::of(self.count, &self.objectives, inequalities)
    }

    fn dims(&self, statement: usize) -> usize {
        self.coefficients[statement].len()
    }

    /// The negative and the positive part of a coefficient.
    fn parts(&self, statement: usize, dim: usize) -> [usize; 2] {
        let negative = self.coefficients[statement][dim];
        [negative, negative + 1]
    }

    fn add_coefficient(&self, form: &mut Row, statement: usize, dim: usize, factor: Int) {
        let [negative, positive] = self.parts(statement, dim);
        form.add_term(negative, &-&factor);
        form.add_term(positive, &factor);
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
    pub fn limits(&self, statements: &[Unscheduled]) -> Vec<Row> {
        let mut rows = Vec::new();
        for (statement, unscheduled) in statements.iter().enumerate() {
            for (dim, limit) in unscheduled.limits().iter().enumerate() {
                rows.extend(limit.iter().map(|limit| -sum(self.parts(statement, dim).into_iter()) + limit));
            }
        }
        rows
    }

    /// The distance that the loop puts between source and target at a generator of `dependence`, as a
    /// form on the unknowns.
    pub fn distance(&self, dependence: &Dependence, generator: &Row) -> Row {
        let source_dims = if dependence.is_self_dependence() { 0 } else { self.dims(dependence.source) };
        let mut form = Row::zero();
        for (column, value) in generator.terms().filter(|(column, _)| *column >= self.params) {
            match (column - self.params).checked_sub(source_dims) {
                Some(dim) => self.add_coefficient(&mut form, dependence.target, dim, value),
                None => self.add_coefficient(&mut form, dependence.source, column - self.params, -value),
            }
        }
        if !dependence.is_self_dependence() {
            let factors = [generator.offset()].into_iter().chain((0..self.params).map(|param| generator.get(param)));
            for ((&source, &target), factor) in
                self.shifts[dependence.source].iter().zip(&self.shifts[dependence.target]).zip(factors)
            {
                form.add_term(source, &-&factor);
                form.add_term(target, &factor);
            }
        }
        form
    }

    /// The loop that a solution stands for: a form on the parameters and coordinates of each statement.
    pub fn times(&self, solution: &Row) -> Vec<Row> {
        let time = |statement: usize| {
            let mut shifts = self.shifts[statement].iter().map(|&unknown| solution.get(unknown));
            let constant = shifts.next().unwrap_or_default();
            let mut time = Row::from_coefficients(shifts) + &constant;
            for dim in 0..self.dims(statement) {
                let [negative, positive] = self.parts(statement, dim);
                time.set(self.params + dim, solution.get(positive) - solution.get(negative));
            }
            time
        };
        (0..self.shifts.len()).map(time).collect()
    }
}

fn sum(unknowns: impl Iterator<Item = usize>) -> Row {
    let mut sum = Row::zero();
    unknowns.for_each(|unknown| sum.add_term(unknown, &Int::ONE));
    sum
}

/// The inequalities in lowest terms, without repeats and without those that say `0 >= 0`.
pub fn distinct(inequalities: impl Iterator<Item = Row>) -> Vec<Row> {
    let mut seen = FxHashSet::with_capacity_and_hasher(inequalities.size_hint().0, Default::default());
    let reduced = inequalities.filter(|row| !row.is_zero()).map(|mut row| {
        row.reduce();
        row
    });
    reduced.filter(|row| seen.insert(row.clone())).collect()
}
