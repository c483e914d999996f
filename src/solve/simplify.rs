//! The simplifications of a conjunct that need no solver.
//!
//! In a simplified conjunct the system is normalised, the floors are canonical, distinct and
//! in use, and a floor that is the pivot of an equality is a *stride*: the equality reads
//! `d*f = e - k` with `f = floor(e/d)` and `0 <= k < d`, which says `e mod d = k`.
//! So all residues of one form share a floor.

use super::{Conjunct, Floor};
use crate::num::{Int, Row};

impl Conjunct {
    /// The same set, simplified; `None` if that shows it to be empty.
    pub fn simplified(mut self) -> Option<Conjunct> {
        loop {
            let floors = &mut self.floors;
            self.system
                .normalize(|pivot, equality| floors.iter_mut().for_each(|floor| floor.eliminate(pivot, equality)))?;
            let is_changed = self.existentials > 0 && self.eliminate_easy_existentials()
                || !self.floors.is_empty() && (self.canonicalize_floors() || self.simplify_floors());
            if !is_changed {
                return Some(self);
            }
        }
    }

    /// Gives each floor its canonical spelling, and merges equal ones. Tells whether any changed.
    fn canonicalize_floors(&mut self) -> bool {
        let (mut is_changed, mut index) = (false, 0);
        while index < self.floors.len() {
            let (dims, column, floor) = (self.dims, self.dims + index, &self.floors[index]);
            if floor.is_canonical() && !self.floors[..index].contains(floor) {
                index += 1;
                continue;
            }
            let value = floor.clone().split().into_row(|floor| {
                self.floors[index] = floor;
                dims + self.floors.iter().position(|floor| *floor == self.floors[index]).unwrap_or(index)
            });
            self.substitute(column, &value);
            if !value.uses(column) {
                self.remove_floor(column);
            }
            is_changed = true;
        }
        is_changed
    }

    /// Tells whether the system needs to be normalised again.
    fn simplify_floors(&mut self) -> bool {
        let mut is_changed = false;
        for column in (self.dims..self.dims + self.floors.len()).rev() {
            is_changed |= match self.equalities().iter().position(|row| row.last() == Some(column)) {
                // The rows that an earlier round of this loop added may still use this pivot.
                Some(_) if is_changed => continue,
                Some(index) => self.settle_pivot(column, index),
                None => self.compare_with_definition(column) || self.try_remove_floor(column),
            };
        }
        is_changed
    }

    /// The floor in `column` is the pivot of equality `index`: it goes, or becomes a stride.
    fn settle_pivot(&mut self, column: usize, index: usize) -> bool {
        let mut rest = self.equalities()[index].clone();
        let modulus = rest.take(column);
        let shift = rest.offset().div_floor(&modulus);
        let stride = Floor { numerator: -rest.linear(), denominator: modulus };
        let floor = &mut self.floors[column - self.dims];
        if *floor == stride && shift.is_zero() {
            return false;
        }
        for mut row in floor.definition(column) {
            row.eliminate(column, &self.system.equalities[index]);
            self.system.inequalities.push(row);
        }
        *floor = stride;
        self.substitute(column, &(Row::var(column) - &shift));
        true
    }

    /// Drops the inequalities that a floor's definition implies, and finds those that meet or cross it.
    fn compare_with_definition(&mut self, column: usize) -> bool {
        let mut consequences = Vec::new();
        for bound in self.floors[column - self.dims].definition(column) {
            self.system.inequalities.retain(|row| {
                if row.is_opposite(&bound) {
                    match (row.offset() + bound.offset()).signum() {
                        -1 => consequences.push(Row::constant(Int::ONE)),
                        0 => consequences.push(row.clone()),
                        _ => {}
                    }
                }
                !(row.is_parallel(&bound) && row.offset() >= bound.offset())
            });
        }
        self.system.equalities.extend_from_slice(&consequences);
        !consequences.is_empty()
    }

    /// Removes a floor that occurs at most in inequalities and with unit coefficients,
    /// since `floor(e/d) >= x` is `e >= d*x`. Tells whether any row changed.
    fn try_remove_floor(&mut self, column: usize) -> bool {
        let mut fixed = self.equalities().iter().chain(self.floors.iter().map(|floor| &floor.numerator));
        if fixed.any(|row| row.uses(column)) || self.inequalities().iter().any(|row| row.get(column).abs() > 1) {
            return false;
        }
        let [upper, lower] = self.floors[column - self.dims].definition(column);
        let mut is_changed = false;
        for row in self.system.inequalities.iter_mut().filter(|row| row.uses(column)) {
            row.eliminate(column, if row.sign(column) > 0 { &upper } else { &lower });
            is_changed = true;
        }
        self.remove_floor(column);
        is_changed
    }

    /// Removes a floor that nothing uses.
    pub(super) fn remove_floor(&mut self, column: usize) {
        self.floors.remove(column - self.dims);
        let rows = self.system.rows_mut().chain(self.floors.iter_mut().map(|floor| &mut floor.numerator));
        for row in rows.filter(|row| row.width() > column) {
            *row = row.remove_columns(column..column + 1);
        }
    }
}
