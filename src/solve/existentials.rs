//! The exact rules that remove an existential, or turn it into a floor, without splitting the set.
//!
//! W. Pugh, "A practical algorithm for exact array dependence analysis", 1992;
//! S. Verdoolaege, "isl: an integer set library for the polyhedral model", ICMS 2010.

use super::shadow::{Shadow, real_shadow};
use super::system::{euclid_step, solve_for};
use super::{Conjunct, Floor};
use crate::num::Row;

/// The most rows that one elimination may add while nothing prunes them.
const GROWTH: isize = 4;

impl Conjunct {
    /// Applies the first kind of rule that fits a normalised system, and tells whether one did.
    pub(super) fn eliminate_easy_existentials(&mut self) -> bool {
        let first = self.existential_columns().start;
        self.system.equalities.retain(|row| row.last().is_none_or(|pivot| pivot < first || !row.get(pivot).is_one()));
        if let Some(index) = self.equalities().iter().position(|row| row.width() > first) {
            self.solve_equality(index);
            return true;
        }
        self.drop_unused_existentials();
        self.take_exact_shadows() || self.find_floors()
    }

    /// Changes variables until equality `index` has one existential, which it then defines.
    pub(super) fn solve_equality(&mut self, index: usize) {
        let first = self.existential_columns().start;
        while let Some((column, value)) = euclid_step(&self.equalities()[index], |column| column >= first) {
            self.system.substitute(column, &value);
        }
        let mut rest = self.equalities()[index].clone();
        let column = rest.width() - 1;
        if rest.get(column).is_unit() {
            return self.system.substitute(column, &solve_for(column, rest));
        }
        let coefficient = rest.take(column);
        self.define(
            column,
            Floor { numerator: if coefficient.is_positive() { -rest } else { rest }, denominator: coefficient.abs() },
        );
    }

    fn drop_unused_existentials(&mut self) {
        let first = self.existential_columns().start;
        self.existentials = self.system.width().saturating_sub(first);
        for column in self.existential_columns().rev() {
            if !self.inequalities().iter().any(|row| row.uses(column)) {
                self.existentials -= 1;
                for row in self.system.inequalities.iter_mut().filter(|row| row.width() > column) {
                    *row = row.remove_columns(column..column + 1);
                }
            }
        }
    }

    fn take_exact_shadows(&mut self) -> bool {
        let (mut is_changed, mut growth) = (false, 0);
        for column in self.existential_columns().rev() {
            let shadow = Shadow::of(self.inequalities(), column);
            if shadow.is_exact && growth + shadow.growth() <= GROWTH {
                real_shadow(&mut self.system.inequalities, column);
                (is_changed, growth) = (true, growth + shadow.growth());
            }
        }
        is_changed
    }

    /// `f - c <= a*e <= f` with `c < a` leaves one candidate: `e = floor(f/a)`.
    fn find_floors(&mut self) -> bool {
        let before = self.existentials;
        loop {
            let (first, rows) = (self.existential_columns().start, self.inequalities());
            let pinned = rows.iter().find_map(|upper| {
                let column = upper
                    .last()
                    .filter(|&last| last >= first && upper.sign(last) < 0 && !upper.uses_any(first..last))?;
                let is_close =
                    |lower: &Row| lower.is_opposite(upper) && lower.offset() + upper.offset() < lower.get(column);
                rows.iter().any(is_close).then(|| (column, upper.clone()))
            });
            let Some((column, mut numerator)) = pinned else {
                return self.existentials < before;
            };
            let denominator = -numerator.take(column);
            self.define(column, Floor { numerator, denominator });
        }
    }

    /// If the steep bounds on one side of an existential use no other, floors give them unit
    /// coefficients (`a*e <= f` is `e <= floor(f/a)`), and its shadow becomes exact.
    /// Takes that shadow if it needs at most `most_floors`, and tells whether it did.
    pub(super) fn take_rounded_shadow(&mut self, most_floors: usize) -> bool {
        let columns = self.existential_columns();
        let is_alone = |&index: &usize| {
            self.inequalities()[index].columns().filter(|column| columns.contains(column)).count() == 1
        };
        let sides = columns.clone().flat_map(|column| [(column, 1), (column, -1)]).map(|(column, sign)| {
            let is_steep = |(_, row): &(usize, &Row)| row.sign(column) == sign && !row.get(column).is_unit();
            let steep: Vec<usize> =
                self.inequalities().iter().enumerate().filter(is_steep).map(|(index, _)| index).collect();
            (column - columns.start, sign, steep)
        });
        let roundable = sides.filter(|(.., steep)| steep.len() <= most_floors && steep.iter().all(is_alone));
        let Some((existential, sign, steep)) = roundable.min_by_key(|(.., steep)| steep.len()) else {
            return false;
        };
        for index in steep {
            let mut rest = self.inequalities()[index].clone();
            let coefficient = rest.take(rest.width() - 1);
            let mut bound = self.floor_of(rest, coefficient.abs());
            bound.set(self.existential_columns().start + existential, sign.into());
            self.system.inequalities[index] = bound;
        }
        let column = self.existential_columns().start + existential;
        real_shadow(&mut self.system.inequalities, column);
        true
    }

    /// Makes the existential in `column` a floor. The constraints must imply its definition.
    fn define(&mut self, column: usize, floor: Floor) {
        let first = self.existential_columns().start;
        for row in self.system.rows_mut().filter(|row| column != first && row.width() > first) {
            let (mine, displaced) = (row.take(column), row.take(first));
            row.set(first, mine);
            row.set(column, displaced);
        }
        self.floors.push(floor);
        self.existentials -= 1;
    }
}
