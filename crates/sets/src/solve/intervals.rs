//! Constant bounds on single columns, and the constraints that they take apart.
//!
//! A row `g*high + low` whose low part is too small to carry into the high part is two digits of a
//! number. With `0 <= j, j' < 32`, the inequality `32i + j <= 95` is `i <= 2`, and the equality
//! `32i + j = 32i' + j'` is `i = i' and j = j'`.

use smallvec::{SmallVec, smallvec};

use super::{Conjunct, Floor};
use crate::num::{Int, Row};
use crate::sorting::Sorting;

/// The least and the greatest value.
pub(super) type Interval = (Int, Int);

/// The columns that plainly have an interval, in rising order, each with it.
pub(super) struct Intervals(SmallVec<[(usize, Interval); 4]>);

/// A row as `radix * high + low`.
pub(super) struct Digits {
    pub radix: Int,
    pub high: Row,
    /// Holds the constant.
    pub low: Row,
    pub low_range: Interval,
}

impl Digits {
    /// Whether the high part has only one value that puts the whole within a range of this width.
    pub fn is_pinned(&self, width: &Int) -> bool {
        &self.low_range.1 - &self.low_range.0 + width < self.radix
    }
}

impl Intervals {
    /// What the inequalities in one column say, and what follows from those for the floors.
    pub fn of(set: &Conjunct) -> Intervals {
        let mut intervals = Intervals::of_rows(set.inequalities(), set.width());
        intervals.0.retain(|(column, _)| !(set.dims..set.existential_columns().start).contains(column));
        for (column, floor) in set.floor_columns() {
            intervals.push_floor(column, floor);
        }
        intervals
    }

    /// What those of `rows` that use just one of the first `width` columns say.
    pub fn of_rows(rows: &[Row], width: usize) -> Intervals {
        if !rows.iter().any(|row| row.only_column().is_some_and(|column| row.sign(column) < 0)) {
            return Intervals(SmallVec::new());
        }
        // Both ends are kept as upper bounds: one on `-x` and one on `x`.
        let ends = |sign: i32| {
            let column = move |row: &Row| row.only_column().filter(|&only| only < width && row.sign(only) == sign);
            let end =
                move |row: &Row| column(row).map(|column| (column, row.offset().div_floor(&row.get(column).abs())));
            let mut ends: SmallVec<[(usize, Int); 8]> = rows.iter().filter_map(end).collect();
            ends.put_in_order();
            ends.dedup_by_key(|(column, _)| *column);
            ends
        };
        let (above, below) = (ends(-1), ends(1));
        let interval = |(column, most): (usize, Int)| {
            let index = below.binary_search_by_key(&column, |(column, _)| *column).ok()?;
            Some((column, (-&below[index].1, most)))
        };
        Intervals(above.into_iter().filter_map(interval).collect())
    }

    /// Gives `column`, which has no interval yet, that of `floor`.
    pub fn push_floor(&mut self, column: usize, floor: &Floor) {
        if let Some(interval) = self.of_floor(floor) {
            self.0.insert(self.0.partition_point(|(other, _)| *other < column), (column, interval));
        }
    }

    fn of_column(&self, column: usize) -> Option<&Interval> {
        self.0.binary_search_by_key(&column, |(column, _)| *column).ok().map(|index| &self.0[index].1)
    }

    #[inline]
    pub fn of_floor(&self, floor: &Floor) -> Option<Interval> {
        // Most columns have no interval, and a look at one of them spares the sum.
        if floor.numerator.last().is_some_and(|last| self.of_column(last).is_none()) {
            return None;
        }
        let (least, most) = self.of_row(&floor.numerator)?;
        Some((least.div_floor(&floor.denominator), most.div_floor(&floor.denominator)))
    }

    pub fn of_row(&self, row: &Row) -> Option<Interval> {
        row.terms().try_fold((row.offset(), row.offset()), |sum, (column, factor)| self.add_term(sum, column, &factor))
    }

    fn add_term(&self, sum: Interval, column: usize, factor: &Int) -> Option<Interval> {
        let (least, most) = self.of_column(column)?;
        let (least, most) = if factor.is_positive() { (least, most) } else { (most, least) };
        Some((sum.0 + factor * least, sum.1 + factor * most))
    }

    /// The ways to write `row` as digits, such that the low part is bounded and has the terms
    /// with the smallest coefficients: none of them at first, and then ever more.
    pub fn digits(&self, row: &Row) -> impl Iterator<Item = Digits> {
        let mut terms: SmallVec<[(usize, Int); 8]> = row.terms().collect();
        terms.order_by_key(|(_, factor)| factor.abs());
        let mut radices: SmallVec<[Int; 8]> = smallvec![Int::ZERO; terms.len() + 1];
        for (index, (_, factor)) in terms.iter().enumerate().rev() {
            radices[index] = radices[index + 1].gcd(factor);
        }
        let mut range = Some((row.offset(), row.offset()));
        let splits = (0..terms.len()).map_while(move |cut| {
            let low_range = range.take()?;
            range = self.add_term(low_range.clone(), terms[cut].0, &terms[cut].1);
            Some((radices[cut] > 1).then(|| {
                let mut high = Row::from_terms(terms[cut..].iter().cloned());
                let low = row - &high;
                high.divide(&radices[cut]);
                Digits { radix: radices[cut].clone(), high, low, low_range }
            }))
        });
        splits.flatten()
    }

    /// A quick test that a row passes if it has digits with a low part that is not constant.
    fn may_split(&self, row: &Row) -> bool {
        let smallest = row.is_steep().then(|| row.terms().min_by_key(|(_, factor)| factor.abs())).flatten();
        smallest.is_some_and(|(column, factor)| self.of_column(column).is_some() && factor.abs() < row.magnitude())
    }
}

impl Conjunct {
    /// Replaces each constraint whose low digits cannot carry. Tells whether there was any.
    pub(super) fn separate_digits(&mut self) -> bool {
        if !self.system.rows().any(Row::is_steep) {
            return false;
        }
        let (intervals, mut is_changed) = (Intervals::of(self), false);
        if intervals.0.is_empty() {
            return false;
        }
        for row in self.system.inequalities.iter_mut().filter(|row| intervals.may_split(row)) {
            let without_low = intervals.digits(row).find_map(|Digits { radix, high, low_range, .. }| {
                let carry = low_range.0.div_floor(&radix);
                (carry == low_range.1.div_floor(&radix)).then(|| high + &carry)
            });
            if let Some(high) = without_low {
                (*row, is_changed) = (high, true);
            }
        }
        let mut low_parts = Vec::new();
        for row in self.system.equalities.iter_mut().filter(|row| intervals.may_split(row)) {
            // The low part has to be a multiple of the radix, and its range holds at most one.
            let halves = intervals.digits(row).find_map(|Digits { radix, high, low, low_range }| {
                let carry = low_range.0.div_ceil(&radix);
                (carry >= low_range.1.div_floor(&radix)).then(|| (high + &carry, low - &(carry * radix)))
            });
            if let Some((high, low)) = halves {
                low_parts.push(low);
                (*row, is_changed) = (high, true);
            }
        }
        self.system.equalities.append(&mut low_parts);
        is_changed
    }
}
