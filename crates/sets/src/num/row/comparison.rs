//! Whether rows are parallel or opposite, and quick tests that rule that out.

use super::{Form, Row};
use crate::budget;
use crate::num::Int;

impl Row {
    /// A number that parallel and opposite rows share, and that is quicker to get than [`Row::axis_hash`].
    #[inline]
    pub fn axis_key(&self) -> u32 {
        self.narrow().map_or_else(|| self.large_axis_key(), |row| row.support)
    }

    /// A huge constant alone makes a row wide, so the key cannot depend on the form.
    #[inline(never)]
    fn large_axis_key(&self) -> u32 {
        self.columns().fold(0, |key, column| key | Row::key_of_column(column))
    }

    /// What a column adds to the [key](Row::axis_key) of a row that uses it.
    #[inline]
    pub fn key_of_column(column: usize) -> u32 {
        1 << (column % 32)
    }

    /// A quick test that rows pass if both use some column after `column`.
    #[inline]
    pub fn may_share_column_after(&self, other: &Row, column: usize) -> bool {
        self.narrow().zip(other.narrow()).is_none_or(|(a, b)| (a.support & b.support) >> column > 1)
    }

    /// Whether the rows differ at most in their constants.
    #[inline]
    pub fn is_parallel(&self, other: &Row) -> bool {
        match (&self.0, &other.0) {
            (Form::Narrow(a), Form::Narrow(b)) => a.same_coefficients(b),
            _ => self.all_pairs(other, |a, b| a == b),
        }
    }

    /// Whether the rows add up to a constant.
    #[inline]
    pub fn is_opposite(&self, other: &Row) -> bool {
        match (&self.0, &other.0) {
            (Form::Narrow(a), Form::Narrow(b)) => a.opposite_coefficients(b),
            _ => self.all_pairs(other, |a, b| a == -b),
        }
    }

    #[inline(never)]
    fn all_pairs(&self, other: &Row, test: impl Fn(Int, Int) -> bool) -> bool {
        budget::checkpoint();
        let mut theirs = other.terms();
        let has_partner =
            |(column, mine)| theirs.next().is_some_and(|(found, value)| found == column && test(mine, value));
        self.last() == other.last() && self.terms().all(has_partner) && theirs.next().is_none()
    }

    /// A number that parallel and opposite rows share, and that most other rows do not.
    #[inline]
    pub fn axis_hash(&self) -> u64 {
        let sign = self.last().map_or(0, |last| self.sign(last));
        self.terms().fold(0, |hash: u64, (column, value)| {
            let entry = value.abs().to_i64().map_or(0, |value| value * i64::from(sign * self.sign(column)));
            (hash.rotate_left(23) ^ entry as u64 ^ (column as u64) << 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        })
    }

    /// The last column in which the rows differ.
    #[inline]
    pub(super) fn last_difference(&self, other: &Row) -> Option<usize> {
        if let (Form::Narrow(a), Form::Narrow(b)) = (&self.0, &other.0) {
            return a.last_difference(b);
        }
        let before = |end| self.last_before(end).max(other.last_before(end));
        std::iter::successors(before(usize::MAX), |&end| before(end))
            .find(|&column| self.get(column) != other.get(column))
    }
}
