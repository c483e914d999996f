//! The middle form of a row: a few coefficients of 64 bits, with no heap.
//!
//! The rows of a small tableau soon outgrow 16 bits, but rarely a machine word. An operation that
//! would overflow, or that needs more terms, declines and changes nothing.
//!
//! Invariant: the values stand in the order of their columns, and only zeros follow them.

use super::int::word_gcd;
use super::narrow::{Bits, Narrow};

const MOST_TERMS: usize = 8;

/// Without padding it fits beside the mark of a [`Narrow`] row, so it does not make rows larger.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(Rust, packed(4))]
pub(super) struct Packed {
    values: [i64; MOST_TERMS],
    pub offset: i64,
    /// Bit `c` is set exactly when column `c` is in use.
    pub support: u32,
}

impl Packed {
    /// The row with these terms in rising columns, if it fits. A term is `None` if its value does not.
    #[inline(always)]
    pub fn new(terms: impl Iterator<Item = Option<(usize, i64)>>, offset: i64) -> Option<Packed> {
        let (mut row, mut count) = (Packed { values: [0; MOST_TERMS], offset, support: 0 }, 0);
        for term in terms {
            let (column, value) = term?;
            if value == 0 {
                continue;
            } else if count == MOST_TERMS || column >= u32::BITS as usize {
                return None;
            }
            row.values[count] = value;
            row.support |= 1 << column;
            count += 1;
        }
        Some(row)
    }

    #[inline(always)]
    pub fn of_narrow(row: &Narrow) -> Option<Packed> {
        Packed::new(Bits(row.support).map(|column| Some((column, row.get(column)))), row.offset)
    }

    #[inline(always)]
    pub fn to_narrow(self) -> Option<Narrow> {
        let fits = { self.values }.iter().all(|&value| Narrow::holds(0, value));
        fits.then(|| Narrow::of_terms(self.terms(), self.offset))
    }

    #[inline(always)]
    fn terms(&self) -> impl Iterator<Item = (usize, i64)> {
        Bits(self.support).enumerate().map(|(index, column)| (column, self.values[index % MOST_TERMS]))
    }

    #[inline]
    pub fn uses(&self, column: usize) -> bool {
        column < u32::BITS as usize && self.support >> column & 1 == 1
    }

    #[inline]
    pub fn get(&self, column: usize) -> i64 {
        if self.uses(column) { self.values[self.rank(column) % MOST_TERMS] } else { 0 }
    }

    /// The number of terms before `column`.
    #[inline]
    fn rank(&self, column: usize) -> usize {
        (self.support & ((1 << column) - 1)).count_ones() as usize
    }

    /// The row with `value` in `column`, if that fits.
    pub fn with(mut self, column: usize, value: i64) -> Option<Packed> {
        if value != 0 && self.uses(column) {
            self.values[self.rank(column)] = value;
            return Some(self);
        }
        let before = self.terms().filter(|(other, _)| *other < column);
        let after = self.terms().filter(|(other, _)| *other > column);
        Packed::new(before.chain([(column, value)]).chain(after).map(Some), self.offset)
    }

    /// `a * self + b * other`, if that fits.
    #[inline(always)]
    pub fn combined(&self, a: i64, b: i64, other: &Packed) -> Option<Packed> {
        let sum = |x: i64, y: i64| a.checked_mul(x)?.checked_add(b.checked_mul(y)?);
        let mut row = Packed { values: [0; MOST_TERMS], offset: sum(self.offset, other.offset)?, support: 0 };
        // Each row's values are read in turn, as its columns come by.
        let (mut columns, mut mine, mut theirs, mut count) = (self.support | other.support, 0, 0, 0);
        while columns != 0 {
            let bit = columns & columns.wrapping_neg();
            let mut value = 0;
            if self.support & bit != 0 {
                (value, mine) = (a.checked_mul(self.values[mine % MOST_TERMS])?, mine + 1);
            }
            if other.support & bit != 0 {
                (value, theirs) = (value.checked_add(b.checked_mul(other.values[theirs % MOST_TERMS])?)?, theirs + 1);
            }
            if value != 0 {
                (count < MOST_TERMS).then(|| row.values[count] = value)?;
                (row.support, count) = (row.support | bit, count + 1);
            }
            columns ^= bit;
        }
        Some(row)
    }

    /// The columns with a positive coefficient.
    pub fn positive(&self) -> u32 {
        self.terms().fold(0, |columns, (column, value)| columns | u32::from(value > 0) << column)
    }

    /// The gcd of `start` and the coefficients.
    pub fn content(&self, start: u64) -> u64 {
        let mut common = start;
        for value in self.values {
            if value == 0 || common == 1 {
                break;
            }
            common = word_gcd(value.unsigned_abs(), common);
        }
        common
    }

    /// Divides the coefficients by a positive common factor, and the constant rounding down.
    pub fn divided(&self, divisor: i64) -> Packed {
        let values = self.values.map(|value| if value == 0 { 0 } else { value / divisor });
        Packed { values, offset: self.offset.div_euclid(divisor), support: self.support }
    }
}
