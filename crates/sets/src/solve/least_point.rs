//! The lexicographically least point of a polyhedron in the non-negative orthant, for programs
//! with many more constraints than unknowns.
//!
//! This is the lexicographic dual simplex method, but it keeps equations only for the objectives and
//! the unknowns. A constraint becomes an equation when the sample breaks it, for one pivot, so the
//! many that never matter cost one product each.
//!
//! Invariant: every column raises the equations lexicographically, so the sample is the least point
//! of the constraints whose slacks are the columns, and each pivot moves it up.
//!
//! R. Gomory, "An algorithm for integer solutions to linear programs", 1963.

use super::dictionary::{DENOMINATOR, Substitution, cheapest_rising_column, gomory_cut, solve_equation, value};
use crate::budget;
use crate::error::Result;
use crate::num::{Int, Ratio, Row};

/// How many cuts may be spent on reaching an integer point.
const CUTS: usize = 40;
/// Cuts multiply the denominators. Once one has more bits than this, further cuts are slow and seldom end.
const DENOMINATOR_BITS: usize = 32;

/// A search for the least point. To branch, clone it. After a step has found the polyhedron
/// empty, it has no further use.
#[derive(Clone)]
pub struct LeastPoint<'a> {
    shared: &'a [Row],
    added: Vec<Row>,
    objectives: usize,
    /// The objectives, and then the unknowns.
    equations: Vec<Row>,
    /// The unknowns at the sample, times `scale`, which makes them integers.
    point: Row,
    scale: Int,
}

/// How the search for the least integer point has ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rounding {
    Integral,
    Empty,
    /// The sample satisfies all constraints, but the cuts have run out.
    Fractional,
}

impl<'a> LeastPoint<'a> {
    /// Minimises the `objectives`, which have no negative coefficient, and then each unknown in
    /// turn, where all `inequalities` are `>= 0`. `None` if there is no rational point.
    pub fn of(unknowns: usize, objectives: &[Row], inequalities: &'a [Row]) -> Result<Option<LeastPoint<'a>>> {
        let forms = objectives.iter().map(|form| form.insert_columns(0, 1)).chain((1..=unknowns).map(Row::var));
        let mut search = LeastPoint {
            shared: inequalities,
            added: Vec::new(),
            objectives: objectives.len(),
            equations: forms.map(|form| form + Row::var(DENOMINATOR)).collect(),
            point: Row::zero(),
            scale: Int::ONE,
        };
        Ok(search.restore()?.then_some(search))
    }

    /// The search with further inequalities; `None` if they leave no rational point.
    pub fn with(&self, inequalities: impl IntoIterator<Item = Row>) -> Result<Option<LeastPoint<'a>>> {
        let mut search = self.clone();
        search.added.extend(inequalities);
        Ok(search.restore()?.then_some(search))
    }

    /// The least positive multiple of the sample that is an integer point.
    pub fn scaled_sample(&self) -> &Row {
        &self.point
    }

    /// The objectives at the sample.
    pub fn cost(&self) -> Vec<Ratio> {
        self.equations[..self.objectives].iter().map(value).collect()
    }

    /// Moves the sample up to the least integer point, by Gomory's cuts.
    pub fn round(&mut self) -> Result<Rounding> {
        for _ in 0..CUTS {
            let Some(equation) =
                self.equations.iter().find(|equation| !equation.offset().is_multiple_of(&equation.get(DENOMINATOR)))
            else {
                return Ok(Rounding::Integral);
            };
            if equation.get(DENOMINATOR).bits() > DENOMINATOR_BITS {
                break;
            }
            let shortfall = Row::constant((-equation.offset()).mod_floor(&equation.get(DENOMINATOR)));
            let cut = gomory_cut(equation, DENOMINATOR + 1..equation.width(), &shortfall);
            if !self.pivot(cut) || !self.restore()? {
                return Ok(Rounding::Empty);
            }
        }
        Ok(Rounding::Fractional)
    }

    /// Pivots until the sample satisfies all constraints, and tells whether it can.
    fn restore(&mut self) -> Result<bool> {
        let mut start = 0;
        loop {
            budget::check()?;
            let equation = match self.unknowns().iter().find(|equation| equation.offset().is_negative()) {
                Some(equation) => equation.clone(),
                None => match self.broken_equation(&mut start) {
                    Some(equation) => equation,
                    None => return Ok(true),
                },
            };
            if !self.pivot(equation) {
                return Ok(false);
            }
        }
    }

    fn unknowns(&self) -> &[Row] {
        &self.equations[self.objectives..]
    }

    /// The equation of a constraint that the sample breaks. The look through the shared ones goes
    /// round from `start`, and leaves it where it stops.
    fn broken_equation(&mut self, start: &mut usize) -> Option<Row> {
        self.read_sample();
        let dot_sample = self.point.dot_with_many();
        let is_broken = |row: &Row| {
            let (product, offset) = (dot_sample(row), row.offset());
            if offset.is_zero() { product.is_negative() } else { (product + offset * &self.scale).is_negative() }
        };
        if let Some(row) = self.added.iter().rfind(|row| is_broken(row)) {
            return Some(row.compose_fractions(self.unknowns()));
        }
        *start = (*start..self.shared.len()).chain(0..*start).find(|&index| is_broken(&self.shared[index]))?;
        Some(self.shared[*start].compose_fractions(self.unknowns()))
    }

    fn read_sample(&mut self) {
        let (mut point, mut scale) = (Row::zero(), Int::ONE);
        for (unknown, equation) in
            self.unknowns().iter().enumerate().filter(|(_, equation)| !equation.offset().is_zero())
        {
            let denominator = equation.get(DENOMINATOR);
            if denominator == scale {
                point.set(unknown, equation.offset());
            } else {
                let value = Ratio::new(equation.offset() * &scale, denominator);
                point.scale(value.denominator());
                point.set(unknown, value.numerator().clone());
                scale *= value.denominator();
            }
        }
        (self.point, self.scale) = (point, scale);
    }

    /// Raises a negative equation to 0 by the column that raises the others least; `false` if none does.
    fn pivot(&mut self, equation: Row) -> bool {
        let Some(column) = cheapest_rising_column(&equation, DENOMINATOR + 1..equation.width(), &self.equations) else {
            return false;
        };
        Substitution::new(column, &solve_equation(equation, column)).apply(&mut self.equations);
        true
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    #[test]
    fn finds_the_least_integer_point_of_a_box() {
        let mut rng = Rng::with_seed(7);
        let points: Vec<Row> =
            (0..125i64).map(|k| Row::from_coefficients([k / 25, k / 5 % 5, k % 5].map(Int::from))).collect();
        for _ in 0..1000 {
            let mut form = |low: i64| Row::from_coefficients((0..3).map(|_| rng.i64(low..=3).into()));
            let objective = form(0);
            let mut rows: Vec<Row> = [-3, -1, 2].map(|offset: i64| form(-3) + offset).into();
            rows.extend((0..3).map(|unknown| -Row::var(unknown) + 4));
            let inside = points.iter().filter(|point| rows.iter().all(|row| !row.at(point).is_negative()));
            let expected = inside.min_by_key(|point| objective.at(point));
            let found = LeastPoint::of(3, std::slice::from_ref(&objective), &rows).unwrap().and_then(|mut search| {
                (search.round().unwrap() != Rounding::Empty).then(|| (search.scaled_sample().clone(), search.cost()))
            });
            assert_eq!(found, expected.map(|point| (point.clone(), vec![objective.at(point).into()])), "{rows:?}");
        }
    }
}
