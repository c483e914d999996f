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
        self.take_exact_shadows() || self.find_floors() || self.round_one_side()
    }

    /// Changes variables until equality `index` has one existential, which it then defines.
    fn solve_equality(&mut self, index: usize) {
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

    /// If the bounds on one side use no other existential, floors give them unit
    /// coefficients (`a*e <= f` is `e <= floor(f/a)`), and the shadow becomes exact.
    fn round_one_side(&mut self) -> bool {
        let columns = self.existential_columns();
        let sides = columns
            .clone()
            .filter(|&column| !Shadow::of(self.inequalities(), column).is_exact)
            .flat_map(|column| [(column, 1), (column, -1)]);
        let steep = |(column, sign): (usize, i32)| {
            let rows = self.inequalities().iter().enumerate();
            rows.filter(move |(_, row)| row.sign(column) == sign && !row.get(column).is_unit())
        };
        let is_alone = |row: &Row| row.columns().filter(|column| columns.contains(column)).count() == 1;
        let Some(side) =
            sides.filter(|&side| steep(side).all(|(_, row)| is_alone(row))).min_by_key(|&side| steep(side).count())
        else {
            return false;
        };
        for index in steep(side).map(|(index, _)| index).collect::<Vec<_>>() {
            let mut rest = self.inequalities()[index].clone();
            let coefficient = rest.take(rest.width() - 1);
            let mut bound = self.floor_of(rest, coefficient.abs());
            bound.set(self.existential_columns().start + side.0 - columns.start, side.1.into());
            self.system.inequalities[index] = bound;
        }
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
