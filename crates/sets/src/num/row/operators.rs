//! The order of rows, and their arithmetic as operators.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Neg, Sub};

use super::Row;
use crate::num::Int;

/// Rows are ordered by their last column; then a lower bound on it comes before an
/// upper bound; then by their entries from the last to the constant.
impl Ord for Row {
    fn cmp(&self, other: &Row) -> Ordering {
        let Some(last) = self.last().filter(|_| self.last() == other.last()) else {
            return self.last().cmp(&other.last()).then_with(|| self.offset().cmp(&other.offset()));
        };
        let by_entries = || match self.last_difference(other) {
            Some(column) => {
                let (mine, theirs) = (self.get(column), other.get(column));
                mine.abs().cmp(&theirs.abs()).then_with(|| theirs.cmp(&mine))
            }
            None => self.offset().cmp(&other.offset()),
        };
        other.sign(last).cmp(&self.sign(last)).then_with(by_entries)
    }
}

impl PartialOrd for Row {
    fn partial_cmp(&self, other: &Row) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

macro_rules! arithmetic {
    ($Op:ident $op:ident, $sign:expr) => {
        impl $Op<&Row> for Row {
            type Output = Row;
            #[inline]
            fn $op(mut self, other: &Row) -> Row {
                self.add_scaled(&$sign, other);
                self
            }
        }
        impl $Op<Row> for Row {
            type Output = Row;
            #[inline]
            fn $op(self, other: Row) -> Row {
                self.$op(&other)
            }
        }
        impl $Op<&Int> for Row {
            type Output = Row;
            #[inline]
            fn $op(mut self, constant: &Int) -> Row {
                self.set_offset(self.offset().$op(constant));
                self
            }
        }
        impl $Op<i64> for Row {
            type Output = Row;
            #[inline]
            fn $op(self, constant: i64) -> Row {
                self.$op(&Int::from(constant))
            }
        }
        impl<T> $Op<T> for &Row
        where
            Row: $Op<T, Output = Row>,
        {
            type Output = Row;
            #[inline]
            fn $op(self, other: T) -> Row {
                self.clone().$op(other)
            }
        }
    };
}
arithmetic!(Add add, Int::ONE);
arithmetic!(Sub sub, Int::MINUS_ONE);

impl Neg for Row {
    type Output = Row;
    #[inline]
    fn neg(mut self) -> Row {
        self.negate();
        self
    }
}

impl Neg for &Row {
    type Output = Row;
    #[inline]
    fn neg(self) -> Row {
        self.negated()
    }
}

impl Default for Row {
    fn default() -> Row {
        Row::zero()
    }
}

impl fmt::Debug for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.offset())?;
        self.terms().try_for_each(|(column, value)| write!(f, " + {value}*x{column}"))
    }
}
