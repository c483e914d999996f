//! A conjunct as a problem: its last dimensions are unknown, and the others are given.
//!
//! Often the constraints leave each unknown one value, which can be read off: `t = i + 1` in a schedule,
//! `32t <= i < 32t + 32` in a tiling. The inverse of a layout is read off too, once its unknowns are
//! split into [digits](super::digits): from `y = 4a + b` and `0 <= b < 4` come `a = floor(y/4)`, and then `b`.

use super::conjunct::regroup;
use super::digits::changes_to_digits;
use super::intervals::Intervals;
use super::system::solve_for;
use super::{Conjunct, FunctionPiece, System};
use crate::budget;
use crate::num::{Int, Row};

/// Rows here have the unknowns first, and then the columns of `given`.
pub(super) struct Unknowns {
    /// Of the outputs, the floors that depend on them, and the existentials, in that order.
    pub count: usize,
    /// With the definitions of the unknown floors.
    pub system: System,
    /// The other dimensions and floors, with no constraint.
    pub given: Conjunct,
    /// Each unknown floor with its remainder.
    remainders: Vec<(usize, Row)>,
}

impl Conjunct {
    /// The last `outputs` dimensions as a function of the others, if they can be read off the constraints.
    /// The domain may be empty.
    pub fn as_function(&self, outputs: usize) -> Option<FunctionPiece> {
        if let Some(function) = self.as_solved_function(outputs) {
            return Some(function);
        }
        let mut unknowns = Unknowns::of(self, outputs);
        let (count, mut values) = (unknowns.count, Vec::from_iter((0..outputs).map(Row::var)));
        unknowns.split_into_digits(&mut values);
        while let Some((unknown, value)) = unknowns.read_off_one().or_else(|| unknowns.change_to_slab()) {
            budget::checkpoint();
            unknowns.system.rows_mut().chain(&mut values).for_each(|row| row.substitute(unknown, &value));
        }
        let Unknowns { system, given: mut domain, .. } = unknowns;
        if system.rows().chain(&values).any(|row| row.uses_any(0..count)) {
            return None;
        }
        let definitions: Vec<Row> = domain.definitions().collect();
        domain.system = system.map_rows(|row| row.remove_columns(0..count));
        domain.system.equalities.retain(|row| !row.is_zero());
        domain
            .system
            .inequalities
            .retain(|row| !definitions.contains(row) && (!row.is_constant() || row.offset().is_negative()));
        Some(FunctionPiece { domain, values: values.iter().map(|value| value.remove_columns(0..count)).collect() })
    }

    /// The same for the commonest case: there is no floor, and each output stands only in an equality that gives its value.
    fn as_solved_function(&self, outputs: usize) -> Option<FunctionPiece> {
        let inputs = self.dims - outputs;
        if self.width() > self.dims || self.inequalities().iter().any(|row| row.width() > inputs) {
            return None;
        }
        let (mut values, mut equalities) = (vec![None; outputs], Vec::new());
        for row in self.equalities() {
            match row.last().filter(|&last| last >= inputs) {
                None => equalities.push(row.clone()),
                Some(last)
                    if row.get(last).is_unit() && !row.uses_any(inputs..last) && values[last - inputs].is_none() =>
                {
                    values[last - inputs] = Some(solve_for(last, row.clone()));
                }
                Some(_) => return None,
            }
        }
        let domain = Conjunct::new(inputs, System { equalities, inequalities: self.inequalities().to_vec() });
        let domain = domain.with_witness(self.witness().map(|point| point.truncated(inputs)));
        Some(FunctionPiece { domain, values: values.into_iter().collect::<Option<_>>()? })
    }
}

impl Unknowns {
    pub fn of(set: &Conjunct, outputs: usize) -> Unknowns {
        let inputs = set.dims - outputs;
        let is_unknown = set.dependent_columns(inputs..set.dims);
        let count = is_unknown.iter().filter(|&&unknown| unknown).count();
        let columns = regroup(&is_unknown, 0, count);
        let moved = |row: &Row| row.remap(|column| columns[column]);
        let given = Conjunct::universe(inputs).with_witness(set.witness().map(|point| point.truncated(inputs)));
        let mut unknowns = Unknowns { count, system: set.system.map_rows(moved), given, remainders: Vec::new() };
        for (column, floor) in set.floor_columns() {
            if is_unknown[column] {
                let definition = set.definition(column).map(|row| moved(&row));
                unknowns.remainders.push((columns[column], definition[0].clone()));
                unknowns.system.inequalities.extend(definition);
            } else {
                unknowns.given.floors.push(floor.remap(|column| columns[column] - count));
            }
        }
        unknowns
    }

    /// Makes digits the unknowns, here and in `values`.
    fn split_into_digits(&mut self, values: &mut [Row]) {
        self.restore_remainders();
        let changes = changes_to_digits(&mut self.system, std::mem::take(&mut self.remainders), 0..self.count);
        for (number, value) in &changes {
            values.iter_mut().for_each(|row| row.substitute(*number, value));
        }
        let mut flat = Conjunct::new(self.count + self.given.width(), std::mem::take(&mut self.system));
        while !changes.is_empty() && flat.separate_digits() {}
        self.system = flat.system;
    }

    /// With its one floor solved for, `y = 8x - 31q` is a stride, and `0 <= x - 4q < 4` a slab in `x` and `y`.
    /// Eliminating the given `y` instead brings that remainder back.
    fn restore_remainders(&mut self) {
        let (count, System { equalities, inequalities }) = (self.count, &mut self.system);
        for (floor, remainder) in &mut self.remainders {
            let Some(stride) = equalities.iter().find(|row| row.is_opposite(remainder) || row.is_parallel(remainder))
            else {
                continue;
            };
            let Some(given) = stride.last().filter(|&last| last >= count && stride.get(last).is_unit()) else {
                continue;
            };
            for row in inequalities.iter_mut().filter(|row| row.uses_any(0..count)) {
                row.eliminate(given, stride);
                row.tighten();
            }
            let is_slab = |row: &&Row| row.get(*floor) < -1 && inequalities.iter().any(|other| other.is_opposite(row));
            let unit_slab = inequalities
                .iter()
                .filter(is_slab)
                .find(|row| row.terms().any(|(column, factor)| column < count && factor.is_unit()));
            *remainder = unit_slab.cloned().unwrap_or_default();
        }
    }

    /// In a swizzle such as `y = 8r + (r + c) mod 8`, a digit of `y` is a slab in several unknowns. This is the
    /// change that puts such a slab in the place of one of them, if one makes the equalities' coefficients smaller.
    fn change_to_slab(&self) -> Option<(usize, Row)> {
        let (count, System { equalities, inequalities }) = (self.count, &self.system);
        let size = |change: Option<&(usize, Row)>| -> Int {
            let of_equality = |row: &Row| -> Int {
                let mut row = row.clone();
                change.into_iter().for_each(|(unknown, value)| row.substitute(*unknown, value));
                row.truncated(count).terms().map(|(_, factor)| factor.abs()).sum()
            };
            equalities.iter().map(of_equality).sum()
        };
        let slabs = inequalities.iter().filter(|row| row.uses_any(0..count) && self.system.slab_width(row).is_some());
        let changes = slabs.flat_map(|slab| {
            let units = slab.terms().filter(|(column, factor)| *column < count && factor.is_one());
            units.map(move |(unknown, _)| (unknown, Row::var(unknown) + Row::var(unknown) - slab))
        });
        changes.min_by_key(|change| size(Some(change))).filter(|change| size(Some(change)) < size(None))
    }

    /// An unknown that has at most one value, and that value. It is the only one in an equality or in a
    /// narrow slab, or else the others there are too small to matter.
    fn read_off_one(&mut self) -> Option<(usize, Row)> {
        let (count, inequalities, mut intervals) = (self.count, &self.system.inequalities, None);
        let is_falling = |row: &Row| steepest_unknown(row, count).is_some_and(|(_, factor)| factor.is_negative());
        let (unknown, step, numerator) = self.system.slabs(is_falling).find_map(|(mut rest, width)| {
            let (unknown, _) = steepest_unknown(&rest, count)?;
            let (step, lesser) = (-rest.take(unknown), rest.truncated(count).linear());
            let (least, most) = match lesser.is_zero() {
                true => (Int::ZERO, Int::ZERO),
                false => intervals.get_or_insert_with(|| Intervals::of_rows(inequalities, count)).of_row(&lesser)?,
            };
            (&most - least + width < step).then(|| (unknown, step, rest.remove_columns(0..count) + &most))
        })?;
        Some((unknown, self.given.floor_of(numerator, step).insert_columns(0, count)))
    }
}

/// Of the first `count` columns, the one with the largest coefficient in `row`, and that coefficient.
pub(super) fn steepest_unknown(row: &Row, count: usize) -> Option<(usize, Int)> {
    let last = row.last_before(count)?;
    if !row.is_steep() {
        return Some((last, row.get(last)));
    }
    row.terms().take_while(|(column, _)| *column < count).max_by_key(|(_, factor)| factor.abs())
}
