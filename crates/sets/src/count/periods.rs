//! Sums over whole periods, which need no floor.
//!
//! A ring buffer's cells are the `o` with `0 <= o < 64` and `(o - h) mod 64 < n`. With the floor `q` as a variable,
//! the step that adds 64 to `o` and 1 to `q` changes no constraint but `0 <= o < 64`. That slab is as wide as the
//! step is long, so each line in this direction has exactly one point in it. The direction and the slab go, and
//! what is left counts the remainders below `n`. In the same way a tile and the place in it become one index again.
//!
//! A slab that is a little off whole periods, as in `i mod 100 > 0`, is those with a few slices more or fewer.
//! Several such slabs give the formula of inclusion and exclusion.

use super::Polynomial;
use super::fibres::Fibres;
use crate::budget;
use crate::error::Result;
use crate::num::{Int, Row};
use crate::solve::euclid_step;

/// The most values by which a slab may differ from whole periods. Each is one more sum.
const FEW_SLICES: i64 = 3;

/// Two opposite inequalities, which are all that changes along some direction.
struct Slab<'a> {
    /// Runs from 0 to `width - 1` in it.
    low: &'a Row,
    width: Row,
    others: Vec<Row>,
    direction: Row,
    /// By how much a step in that direction changes `low`.
    period: Int,
    /// By how much the width exceeds the nearest multiple of the period.
    excess: i64,
}

impl Fibres {
    /// Sums with one variable fewer that add up to this one, if some slab holds whole periods of all else, or nearly.
    pub fn by_whole_periods(&self) -> Result<Option<Vec<Fibres>>> {
        // Slices of independent factors would multiply, whereas their cones only add up.
        let is_one_factor = self.factor_of(self.variables[0]).len() == self.variables.len();
        let (mut best, mut most) = (None, if is_one_factor { FEW_SLICES } else { 0 });
        for high in 0..self.set.inequalities().len() {
            budget::check()?;
            for slab in (0..high).filter_map(|low| self.slab(low, high)) {
                if slab.excess.abs() <= most && self.has_one_weight_along(&slab.direction) {
                    (most, best) = (slab.excess.abs() - 1, Some(slab));
                }
            }
        }
        let Some(Slab { low, width, mut others, direction, period, excess }) = best else { return Ok(None) };
        others.push(&width - 1);
        let slice = |value: i64| {
            let weight = if value < 0 { -self.weight.clone() } else { self.weight.clone() };
            let mut slice = self.without(&[], others.clone(), weight);
            slice.set.add_equality(low - value);
            slice
        };
        let (mut sums, mut periods) = (Vec::from_iter((excess.min(0)..excess.max(0)).map(slice)), width - excess);
        periods.divide(&period);
        sums.push(self.across(direction, others, &periods)?);
        Ok(Some(sums))
    }

    /// The slab of the inequalities with these two indices, if they make one.
    fn slab(&self, low: usize, high: usize) -> Option<Slab<'_>> {
        let rows = self.set.inequalities();
        let is_opposed = |&variable: &usize| rows[low].sign(variable) == -rows[high].sign(variable);
        let has_variable = |row: &Row| self.variables.iter().any(|&variable| row.uses(variable));
        if !self.variables.iter().all(is_opposed) || !has_variable(&rows[low]) {
            return None;
        }
        let width = Some(&rows[low] + &rows[high] + 1).filter(|width| !has_variable(width))?;
        let others = [&rows[..low], &rows[low + 1..high], &rows[high + 1..]].concat();
        let direction = self.only_direction_along(others.clone())?;
        let period =
            Some(rows[low].dot(&direction).abs()).filter(|it| !it.is_zero() && width.content().is_multiple_of(it))?;
        let excess = (width.offset() - width.offset().div_round(&period) * &period).to_i64()?;
        Some(Slab { low: &rows[low], width, others, direction, period, excess })
    }

    /// The shortest step of the variables that changes none of `rows`, if all such steps are its multiples.
    fn only_direction_along(&self, mut rows: Vec<Row>) -> Option<Row> {
        // Changes of variables leave each row with at most one that no earlier row has. The old variables, written
        // in the new ones, follow the rows.
        let (count, mut free) = (rows.len(), self.variables.clone());
        rows.extend(self.variables.iter().copied().map(Row::var));
        for index in 0..count {
            while let Some((column, value)) = euclid_step(&rows[index], |column| free.contains(&column)) {
                rows[index..].iter_mut().for_each(|row| row.substitute(column, &value));
            }
            free.retain(|&column| !rows[index].uses(column));
            free.first()?;
        }
        let [only] = free[..] else { return None };
        Some(Row::from_terms(self.variables.iter().zip(&rows[count..]).map(|(&old, row)| (old, row.get(only)))))
    }

    fn has_one_weight_along(&self, direction: &Row) -> bool {
        let slope = |(column, step): (usize, Int)| self.weight.derivative(column).scaled(&step.into());
        direction.terms().map(slope).sum::<Polynomial>().is_zero()
    }

    /// One point for each line in `direction`, weighted by the `count` of its points. Neither `rows` nor the weight
    /// changes along a line.
    fn across(&self, mut direction: Row, mut rows: Vec<Row>, count: &Row) -> Result<Fibres> {
        let mut weight = self.weight.clone();
        let mut substitute = |column: usize, value: &Row| -> Result<()> {
            rows.iter_mut().for_each(|row| row.substitute(column, value));
            weight = std::mem::take(&mut weight).substituted(column, &value.into())?;
            Ok(())
        };
        // Euclid's algorithm changes variables until a step moves one of them by 1. Each line has one point at which
        // that variable is 0.
        let gone = loop {
            let (least, step) = direction.terms().min_by_key(|(_, step)| step.abs()).expect("a direction is not 0");
            if step.is_unit() {
                break least;
            }
            for (column, other) in direction.clone().terms().filter(|(column, _)| *column != least) {
                let times = other.div_floor(&step);
                substitute(column, &(Row::var(column) + Row::var(least).scaled(&times)))?;
                direction.set(column, other - times * &step);
            }
        };
        substitute(gone, &Row::zero())?;
        Ok(self.without(&[gone], rows, weight.times(&count.into())?))
    }
}
