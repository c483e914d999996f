//! The simplifications of a conjunct that need linear programming: hidden equalities,
//! floors that take one value, and inequalities that the others imply.

use super::conjunct::Polish;
use super::tableau::{ConstraintId, Role};
use super::{Conjunct, Floor, System, Tableau};
use crate::error::Result;
use crate::num::Row;
use crate::sorting::Sorting;

/// A floor with a denominator this large most likely wraps a machine integer around.
const HUGE_DIVISOR: i64 = 1 << 31;

impl Conjunct {
    /// The same set, simplified, with its hidden equalities stated and with sorted
    /// inequalities of which none is redundant; `None` if that shows it to be empty.
    pub fn reduced(mut self) -> Result<Option<Conjunct>> {
        if self.polish == Polish::Reduced {
            return Ok(Some(self));
        }
        loop {
            let Some(simple) = self.with_digits_apart() else {
                return Ok(None);
            };
            self = Conjunct { polish: Polish::Raw, ..simple };
            self.system.equalities.put_in_order();
            self.system.inequalities.put_in_order();
            // The definitions go first: a tableau drops a row that it plainly implies, and that must not be one of them.
            let Some(mut tableau) = Tableau::of(&System::of_inequalities(self.definitions().collect()))? else {
                return Ok(None);
            };
            let first = tableau.next_id();
            if !tableau.add_system(&self.system)? {
                return Ok(None);
            }
            if self.witness.is_none() {
                self.witness = self.point_near_sample(&tableau).map(|point| point.truncated(self.dims));
            }
            if self.state_hidden_equalities(&mut tableau)? {
                continue;
            }
            let is_changed = tableau.remove_redundant(first, &mut self.system.inequalities)?;
            if !is_changed || self.width() == self.dims {
                self.mark_as(Polish::Reduced);
                return Ok(Some(self));
            }
        }
    }

    /// The set without the floors that wrap a machine integer around, where its plain constraints rule that out.
    /// Their huge coefficients would slow down all that follows. It is simplified if this one is.
    pub fn without_idle_wrapping(mut self) -> Result<Option<Conjunct>> {
        let dims = self.dims;
        let wraps = |floor: &Floor| floor.denominator >= HUGE_DIVISOR && floor.numerator.width() <= dims;
        if !self.floors.iter().any(wraps) {
            return Ok(Some(self));
        }
        let plain = self.system.half_spaces().filter(|row| row.width() <= dims).collect();
        let Some(mut tableau) = Tableau::of(&System::of_inequalities(plain))? else { return Ok(None) };
        let mut fixed = Vec::new();
        for (column, floor) in self.floor_columns().filter(|(_, floor)| wraps(floor)) {
            if let (Some(least), Some(most)) = tableau.integer_range(&floor.numerator.linear())? {
                let [least, most] =
                    [least, most].map(|end| (end + floor.numerator.offset()).div_floor(&floor.denominator));
                fixed.extend((least == most).then_some((column, Row::constant(least))));
            }
        }
        fixed.iter().for_each(|(column, value)| self.substitute(*column, value));
        Ok(if fixed.is_empty() { Some(self) } else { self.simplified() })
    }

    /// The sample of the set's tableau or the integer point below it, if the set holds that.
    pub(super) fn point_near_sample(&self, tableau: &Tableau) -> Option<Row> {
        let (point, fractional) = tableau.rounded_sample();
        if fractional.is_none() {
            return Some(point);
        }
        let point = self.with_floor_values(&point);
        (self.existentials == 0 && self.system.holds_at(&point)).then_some(point)
    }

    /// Adds an equality for each row and each floor that has no room for two integer values.
    fn state_hidden_equalities(&mut self, tableau: &mut Tableau) -> Result<bool> {
        let mut found = Vec::new();
        let witness = self.witness().filter(|_| self.existentials == 0).map(|point| self.with_floor_values(point));
        let mut is_tight = |row: &Row| -> Result<bool> {
            let has_room = witness.as_ref().is_some_and(|point| row.at(point).is_positive());
            Ok(!has_room && !tableau.admits(&(row - 1))?)
        };
        for index in (0..self.inequalities().len()).rev() {
            if is_tight(&self.inequalities()[index])? {
                found.push(self.system.inequalities.remove(index));
            }
        }
        let is_solved = |column| self.equalities().iter().any(|row| row.last() == Some(column));
        let open_floors = self.floor_columns().filter(|(column, _)| !is_solved(*column));
        for row in open_floors.flat_map(|(column, floor)| floor.definition(column)) {
            if is_tight(&row)? {
                found.push(row);
            }
        }
        for (column, _) in self.floor_columns() {
            let above = Row::var(column) - &tableau.sample(column).floor();
            // The integers next to the sample are the only candidates for a single value.
            for value in [&above - 1, above] {
                if tableau.implies(&value)? && tableau.implies(&-&value)? {
                    found.push(value);
                }
            }
        }
        self.system.equalities.extend_from_slice(&found);
        Ok(!found.is_empty())
    }
}

impl System {
    /// Drops the inequalities that the others imply; `false` if there is no rational point.
    pub(super) fn prune(&mut self) -> Result<bool> {
        let Some(mut tableau) = Tableau::of(self)? else {
            return Ok(false);
        };
        tableau.remove_redundant(0, &mut self.inequalities)?;
        Ok(true)
    }
}

impl Tableau {
    /// Drops from the tableau and from `rows`, which it numbers from `first`, those that the
    /// rest imply at integer points, and tells whether there were any. Those that are implied
    /// at all rational points go first, so that they cannot change which of the others stay.
    pub(super) fn remove_redundant(&mut self, first: ConstraintId, rows: &mut Vec<Row>) -> Result<bool> {
        let mut roles = smallvec::SmallVec::<[Role; 32]>::from_elem(Role::Marginal, rows.len());
        for removable in [Role::Redundant, Role::Marginal] {
            for (index, role) in roles.iter_mut().enumerate().rev().filter(|(_, role)| **role == Role::Marginal) {
                *role = self.review(first + index as ConstraintId, removable)?;
            }
        }
        let mut role = roles.iter();
        rows.retain(|_| role.next() == Some(&Role::Necessary));
        Ok(rows.len() < roles.len())
    }
}
