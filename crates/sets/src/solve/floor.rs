//! Floors of affine forms: the variables that make strides and tiles affine.

use crate::num::{Int, Row};

/// `floor(numerator / denominator)`, with a positive denominator.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Floor {
    pub numerator: Row,
    pub denominator: Int,
}

/// A floor rewritten as `affine + sign * floor`, with `floor` canonical, or as `affine` alone.
pub struct Split {
    pub affine: Row,
    pub floor: Option<(Int, Floor)>,
}

impl Floor {
    pub fn at(&self, point: &Row) -> Int {
        self.numerator.at(point).div_floor(&self.denominator)
    }

    /// `numerator mod denominator`, for the floor in `column`.
    pub fn remainder(&self, column: usize) -> Row {
        let mut row = self.numerator.clone();
        row.set(column, -&self.denominator);
        row
    }

    /// Whether `equality` fixes the remainder of this floor, which stands in `column`.
    pub(super) fn is_stride_in(&self, column: usize, equality: &Row) -> bool {
        equality.last() == Some(column) && equality.get(column).abs() == self.denominator && {
            let remainder = self.remainder(column);
            equality.is_opposite(&remainder) || equality.is_parallel(&remainder)
        }
    }

    /// The two inequalities that make `column` this floor: an upper bound and a lower one.
    pub fn definition(&self, column: usize) -> [Row; 2] {
        let remainder = self.remainder(column);
        let room = remainder.complement() + &self.denominator;
        [remainder, room]
    }

    /// The floor with the opposite value: `-floor(e/d)` is `floor((d - 1 - e)/d)`.
    pub fn negated(&self) -> Floor {
        Floor { numerator: self.numerator.complement() + &self.denominator, denominator: self.denominator.clone() }
    }

    pub fn remap(&self, target: impl Fn(usize) -> usize) -> Floor {
        Floor { numerator: self.numerator.remap(target), denominator: self.denominator.clone() }
    }

    /// Cancels `column` in the numerator. The value stays the same where `equality` holds.
    pub(super) fn eliminate(&mut self, column: usize, equality: &Row) {
        if self.numerator.uses(column) {
            let pivot = equality.get(column);
            self.denominator *= pivot.abs().div_floor(&pivot.gcd(&self.numerator.get(column)));
            self.numerator.eliminate(column, equality);
        }
    }

    /// Whether this is the one spelling that [`Floor::split`] gives: lowest terms, coefficients
    /// in `(-d/2, d/2]`, the last one that is not `d/2` positive, and a constant in `[0, d)`.
    pub(super) fn is_canonical(&self) -> bool {
        let (numerator, denominator) = (&self.numerator, &self.denominator);
        let is_reduced = |(_, value): (usize, Int)| value.abs() * 2 + i64::from(value.is_negative()) <= *denominator;
        (numerator.magnitude() * 2 < *denominator || numerator.terms().all(is_reduced))
            && !self.leans_negative()
            && !numerator.offset().is_negative()
            && numerator.offset() < *denominator
            && numerator.content().gcd(denominator).is_one()
            && !numerator.is_constant()
    }

    fn leans_negative(&self) -> bool {
        let columns = std::iter::successors(self.numerator.last(), |&later| self.numerator.last_before(later));
        let mut values = columns.map(|column| self.numerator.get(column));
        values.find(|value| value * 2 != self.denominator).is_some_and(|value| value.is_negative())
    }

    /// Moves out of the floor whatever need not be in it, so that equal floors look alike.
    pub fn split(mut self) -> Split {
        let (mut affine, mut sign) = (Row::zero(), Int::ONE);
        loop {
            let common = self.numerator.content().gcd(&self.denominator);
            if !common.is_one() {
                self.numerator.divide(&common);
                self.denominator = self.denominator.div_floor(&common);
            }
            let large = self.numerator.terms().filter(|(_, value)| value.abs() * 2 >= self.denominator);
            let quotients = large.map(|(column, value)| (column, value.div_round(&self.denominator)));
            let whole = Row::from_terms(quotients) + &self.numerator.offset().div_floor(&self.denominator);
            if !whole.is_zero() {
                self.numerator.add_scaled(&-&self.denominator, &whole);
                affine.add_scaled(&sign, &whole);
            }
            if !self.leans_negative() {
                return Split { affine, floor: (!self.numerator.is_constant()).then_some((sign, self)) };
            }
            (self, sign) = (self.negated(), -sign);
        }
    }
}

impl Split {
    pub(super) fn of(floor: &Floor) -> Split {
        match floor.is_canonical() {
            true => Split { affine: Row::zero(), floor: Some((Int::ONE, floor.clone())) },
            false => floor.clone().split(),
        }
    }

    pub(super) fn affine(affine: Row) -> Split {
        Split { affine, floor: None }
    }

    /// Whether this is `floor` and nothing else.
    pub(super) fn is_just(&self, floor: &Floor) -> bool {
        self.affine.is_zero() && self.floor.as_ref().is_some_and(|(sign, own)| sign.is_one() && own == floor)
    }

    /// The value as a row, if its floor is one of `known`, which come with their columns.
    pub(super) fn in_terms_of<'a>(&self, mut known: impl Iterator<Item = (usize, &'a Floor)>) -> Option<Row> {
        let Some((sign, floor)) = &self.floor else { return Some(self.affine.clone()) };
        let value = known.find_map(|(column, other)| {
            if other.denominator != floor.denominator || !other.numerator.is_parallel(&floor.numerator) {
                None
            } else if other == floor {
                Some(Row::var(column))
            } else {
                // Halves have two canonical spellings: floor((e + 1)/2) + floor(e/2) = e.
                let gap = other.numerator.offset() - floor.numerator.offset();
                let lower = if gap.is_positive() { floor } else { other };
                (floor.denominator == 2 && gap.is_unit()).then(|| &lower.numerator - Row::var(column))
            }
        })?;
        Some(&self.affine + value.scaled(sign))
    }

    /// The same value, given that its floor equals `value`.
    pub(super) fn with_floor_as(mut self, value: Split) -> Split {
        let Some((sign, _)) = self.floor.take() else { return self };
        self.affine.add_scaled(&sign, &value.affine);
        Split { affine: self.affine, floor: value.floor.map(|(inner_sign, floor)| (inner_sign * sign, floor)) }
    }

    /// The value as a row, with the canonical floor in the column that `place` gives it.
    pub fn into_row(mut self, place: impl FnOnce(Floor) -> usize) -> Row {
        if let Some((sign, floor)) = self.floor {
            self.affine.add_term(place(floor), &sign);
        }
        self.affine
    }
}
