//! The exact rules that remove an existential, or turn it into a floor, without splitting the set.
//!
//! W. Pugh, "A practical algorithm for exact array dependence analysis", 1992;
//! S. Verdoolaege, "isl: an integer set library for the polyhedral model", ICMS 2010.

use super::intervals::{Digits, Intervals};
use super::shadow::{Shadow, is_tightest, real_shadow};
use super::system::{euclid_step, solve_for};
use super::{Conjunct, Floor, Tableau};
use crate::error::Result;
use crate::num::{Int, Row};

/// The most rows that one elimination may add while nothing prunes them.
const GROWTH: isize = 4;

/// The lower or the upper bounds of an existential, by the sign of their coefficients.
struct Side {
    existential: usize,
    sign: i32,
    /// The indices of those whose coefficient is not 1 or -1.
    steep: Vec<usize>,
}

impl Conjunct {
    /// Applies the first kind of rule that fits a normalised system, and tells whether one did.
    pub(super) fn eliminate_easy_existentials(&mut self) -> bool {
        let first = self.existential_columns().start;
        let mut equalities = std::mem::take(&mut self.system.equalities);
        let defines_pivot = |row: &Row| row.last().is_some_and(|pivot| pivot >= first && row.get(pivot).is_one());
        equalities.retain(|row| !defines_pivot(row) || self.is_between_existentials(row));
        self.system.equalities = equalities;
        let unknowns = |row: &Row| row.columns().filter(|&column| column >= first).count();
        let equalities = self.equalities().iter().map(unknowns).enumerate().filter(|(_, count)| *count > 0);
        if let Some((index, count)) = equalities.min_by_key(|(_, count)| *count) {
            // Solving for one of several existentials would mix up those that are plainly floors.
            if count == 1 || !self.find_floors() {
                self.solve_equality(index);
            }
            return true;
        }
        self.drop_unused_existentials();
        self.take_exact_shadows() || self.find_floors() || self.find_high_digit()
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

    /// `0 <= f - g*e <= c` with `c < g` leaves one candidate: `e = floor(f/g)`. Here `e` may be any
    /// integer combination of existentials, so the rule does not depend on their basis.
    fn find_floors(&mut self) -> bool {
        let before = self.existentials;
        loop {
            let first = self.existential_columns().start;
            let is_narrow = |(row, width): &(&Row, Int)| *width < row.remove_columns(0..first).content();
            let Some((row, _)) = self.slabs().find(is_narrow) else {
                return self.existentials < before;
            };
            self.define_by_remainder(row.clone());
        }
    }

    /// The rule of [`find_floors`](Conjunct::find_floors) for a slab that also has bounded existentials
    /// with small coefficients: `x = 100i + 7j` with `0 <= j < 10` gives `i = floor(x/100)`.
    fn find_high_digit(&mut self) -> bool {
        let first = self.existential_columns().start;
        if self.existentials < 2 {
            return false;
        }
        let intervals = Intervals::of(self);
        let remainder = self.slabs().find_map(|(row, width)| {
            let hidden = row - row.truncated(first);
            let Digits { low, low_range, .. } = intervals.digits(&hidden).find(|digits| digits.is_pinned(&width))?;
            Some(row - low + &low_range.1)
        });
        remainder.map(|row| self.define_by_remainder(row)).is_some()
    }

    /// The rule of [`find_floors`](Conjunct::find_floors) for a row whose opposite bound only the others imply.
    pub(super) fn find_implied_floor(&mut self, tableau: &mut Tableau) -> Result<bool> {
        let first = self.existential_columns().start;
        for row in self.inequalities() {
            let step = row.remove_columns(0..first).content();
            if step > 1 && !tableau.admits(&(row - &step))? {
                self.define_by_remainder(row.clone());
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The inequalities with existentials that have an opposite one, each with its greatest value.
    /// Of each pair it is the one that bounds its last existential from above.
    fn slabs(&self) -> impl Iterator<Item = (&Row, Int)> {
        let first = self.existential_columns().start;
        let upper = self.inequalities().iter().filter(move |row| row.width() > first && row.sign(row.width() - 1) < 0);
        upper.filter_map(|row| Some((row, self.system.slab_width(row)?)))
    }

    /// Makes a floor of the existentials' part of `row`. The constraints must keep the row from 0 up
    /// to below the gcd of that part.
    fn define_by_remainder(&mut self, mut row: Row) {
        let first = self.existential_columns().start;
        while let Some((column, value)) = euclid_step(&row, |column| column >= first) {
            row.substitute(column, &value);
            self.system.substitute(column, &value);
        }
        let column = row.width() - 1;
        let step = row.take(column);
        if step.is_positive() {
            self.system.substitute(column, &-Row::var(column));
        }
        self.define(column, Floor { numerator: row, denominator: step.abs() });
    }

    /// Of the sides of the existentials whose steep bounds use no other existential, the one with the fewest.
    fn roundable_side(&self) -> Option<Side> {
        let columns = self.existential_columns();
        let is_alone = |&index: &usize| {
            self.inequalities()[index].columns().filter(|column| columns.contains(column)).count() == 1
        };
        let sides = columns.clone().flat_map(|column| [(column, 1), (column, -1)]).map(|(column, sign)| {
            let is_steep = |(_, row): &(usize, &Row)| row.sign(column) == sign && !row.get(column).is_unit();
            let steep = self.inequalities().iter().enumerate().filter(is_steep).map(|(index, _)| index).collect();
            Side { existential: column - columns.start, sign, steep }
        });
        sides.filter(|side| side.steep.iter().all(is_alone)).min_by_key(|side| side.steep.len())
    }

    /// If an existential has one steep bound on some side, a floor gives that a unit coefficient (`a*e <= f` is
    /// `e <= floor(f/a)`), and the shadow becomes exact. Takes that shadow, and tells whether it did.
    pub(super) fn take_rounded_shadow(&mut self) -> bool {
        let Some(Side { existential, sign, steep }) = self.roundable_side().filter(|side| side.steep.len() <= 1) else {
            return false;
        };
        if let [index] = steep[..] {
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

    /// Disjoint cases with one existential fewer. If it has a value at all, then the one next to its tightest
    /// bound on one side will do. So each case needs one floor, where one shadow would need them all.
    pub(super) fn cases_by_tightest_bound(&self) -> Option<Vec<Conjunct>> {
        let Side { existential, sign, .. } = self.roundable_side()?;
        let column = self.existential_columns().start + existential;
        let bounds: Vec<&Row> = self.inequalities().iter().filter(|row| row.sign(column) == sign).collect();
        debug_assert!(!bounds.is_empty(), "an existential that is free on one side has an exact shadow");
        let case = |(chosen, &bound): (usize, &&Row)| {
            let mut case = self.clone();
            is_tightest(&bounds, chosen, column).for_each(|row| case.add_inequality(row));
            case.add_inequality(bound.complement() + &bound.get(column).abs());
            case.define_by_remainder(bound.clone());
            case
        };
        Some(bounds.iter().enumerate().map(case).collect())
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
