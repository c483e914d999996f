//! The fast form of a row: 32 coefficients of 16 bits and a 64-bit constant, with no heap.
//!
//! A row operation is a handful of vector instructions that every x86-64 and Arm64
//! processor has. Overflow is ruled out once a row, from a bound on its coefficients,
//! and an operation that might overflow declines and changes nothing.
//!
//! A. Pitchanathan, C. Ulmann, M. Weber, T. Hoefler, T. Grosser, "FPL: fast Presburger
//! arithmetic through transprecision", OOPSLA 2021.

use std::hash::{Hash, Hasher};

use wide::i16x16;

use super::int::word_gcd;

const LANES: usize = 32;
/// The largest magnitude in a lane. It leaves out `i16::MIN`, so negation is safe.
const LIMIT: u64 = i16::MAX as u64;

#[derive(Clone, Copy)]
pub(super) struct Narrow {
    lanes: [i16; LANES],
    pub offset: i64,
    /// Bit `c` is set exactly when lane `c` is not zero.
    pub support: u32,
    /// No lane is larger in magnitude.
    bound: u16,
}

impl Narrow {
    pub const ZERO: Narrow = Narrow { lanes: [0; LANES], offset: 0, support: 0, bound: 0 };

    #[inline]
    pub fn get(&self, column: usize) -> i64 {
        self.lanes.get(column).map_or(0, |&lane| lane.into())
    }

    /// Whether there is a lane for this coefficient.
    #[inline]
    pub fn holds(column: usize, value: i64) -> bool {
        column < LANES && value.unsigned_abs() <= LIMIT
    }

    #[inline]
    pub fn try_set(&mut self, column: usize, value: i64) -> bool {
        if !Narrow::holds(column, value) {
            return value == 0;
        }
        self.lanes[column] = value as i16;
        self.support = self.support & !(1 << column) | u32::from(value != 0) << column;
        self.bound = self.bound.max(value.unsigned_abs() as u16);
        true
    }

    /// Replaces the row by `a * self + b * other`, if that is sure to fit.
    #[inline]
    pub fn try_combine(&mut self, a: i64, b: i64, other: &Narrow) -> bool {
        let (size_a, size_b) = (a.unsigned_abs(), b.unsigned_abs());
        let Ok(offset) = i64::try_from(
            (i128::from(a) * i128::from(self.offset)).saturating_add(i128::from(b) * i128::from(other.offset)),
        ) else {
            return false;
        };
        let reach = |mine: u16, theirs: u16| {
            size_a.saturating_mul(mine.into()).saturating_add(size_b.saturating_mul(theirs.into()))
        };
        let mut bound = reach(self.bound, other.bound);
        if bound > LIMIT {
            bound = reach(self.magnitude(), other.magnitude());
            if bound > LIMIT {
                return false;
            }
        }
        // A factor too large for a lane only ever meets zeros.
        let (a, b) = (a as i16, b as i16);
        for (lane, theirs) in self.lanes.iter_mut().zip(&other.lanes) {
            *lane = lane.wrapping_mul(a).wrapping_add(theirs.wrapping_mul(b));
        }
        (self.offset, self.bound, self.support) = (offset, bound as u16, !self.lanes_equal_to(0));
        true
    }

    #[inline]
    pub fn try_negate(&mut self) -> bool {
        let Some(offset) = self.offset.checked_neg() else {
            return false;
        };
        self.offset = offset;
        self.lanes.iter_mut().for_each(|lane| *lane = lane.wrapping_neg());
        true
    }

    /// The largest magnitude among the coefficients.
    pub fn magnitude(&self) -> u16 {
        self.lanes.iter().fold(0, |most, lane| lane.wrapping_abs().max(most)) as u16
    }

    /// Whether the last coefficient is 1 or -1, as it is in most rows.
    #[inline]
    pub fn ends_in_unit(&self) -> bool {
        self.support.checked_ilog2().is_some_and(|last| self.get(last as usize).abs() == 1)
    }

    /// The gcd of the coefficients.
    #[inline]
    pub fn content(&self) -> u64 {
        let mut common = 0;
        for column in Bits(self.support) {
            common = word_gcd(self.get(column).unsigned_abs(), common);
            if common == 1 {
                break;
            }
        }
        common
    }

    /// Divides the coefficients by a positive common factor, and the constant rounding down.
    pub fn divide(&mut self, divisor: i64) {
        for column in Bits(self.support) {
            self.lanes[column] /= divisor as i16;
        }
        self.offset = self.offset.div_euclid(divisor);
        self.bound = (i64::from(self.bound) / divisor) as u16;
    }

    #[inline]
    pub fn same_coefficients(&self, other: &Narrow) -> bool {
        self.support == other.support && self.lanes.iter().zip(&other.lanes).fold(0, |any, (a, b)| any | (a ^ b)) == 0
    }

    #[inline]
    pub fn opposite_coefficients(&self, other: &Narrow) -> bool {
        self.support == other.support
            && self.lanes.iter().zip(&other.lanes).fold(0, |any, (a, b)| any | a.wrapping_add(*b)) == 0
    }

    /// The sum of the products of the coefficients.
    #[inline]
    pub fn dot(&self, other: &Narrow) -> i64 {
        Bits(self.support & other.support).map(|column| self.get(column) * other.get(column)).sum()
    }

    /// Moves each coefficient to the column that `target` names, or drops it.
    #[inline]
    pub fn try_remap(&self, target: impl Fn(usize) -> Option<usize>) -> Option<Narrow> {
        let mut moved = Narrow { offset: self.offset, bound: self.bound, ..Narrow::ZERO };
        for column in Bits(self.support) {
            let Some(to) = target(column) else { continue };
            if to >= LANES || moved.support >> to & 1 == 1 {
                return None;
            }
            moved.lanes[to] = self.lanes[column];
            moved.support |= 1 << to;
        }
        Some(moved)
    }

    #[inline]
    fn lanes_equal_to(&self, value: i16) -> u32 {
        let (halves, _) = self.lanes.as_chunks::<16>();
        let mask = |half: usize| i16x16::from_array(halves[half]).simd_eq(i16x16::splat(value)).to_bitmask();
        mask(0) | mask(1) << 16
    }
}

impl PartialEq for Narrow {
    #[inline]
    fn eq(&self, other: &Narrow) -> bool {
        self.offset == other.offset && self.same_coefficients(other)
    }
}

impl Eq for Narrow {}

impl Hash for Narrow {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.lanes.hash(state);
        self.offset.hash(state);
    }
}

/// The positions of the set bits, from the lowest.
#[derive(Clone)]
pub(super) struct Bits(pub u32);

impl Iterator for Bits {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        (self.0 != 0).then(|| {
            let lowest = self.0.trailing_zeros() as usize % LANES;
            self.0 &= self.0 - 1;
            lowest
        })
    }
}

/// Whether rows may be narrow. Only a test can forbid it.
#[cfg(not(test))]
pub(super) const fn allowed() -> bool {
    true
}

#[cfg(test)]
thread_local! {
    static ALLOWED: std::cell::Cell<bool> = const { std::cell::Cell::new(true) };
}

#[cfg(test)]
pub(super) fn allowed() -> bool {
    ALLOWED.get()
}

/// Runs `work` with every new row in the general form.
#[cfg(test)]
pub fn with_wide_rows<T>(work: impl FnOnce() -> T) -> T {
    ALLOWED.set(false);
    let result = work();
    ALLOWED.set(true);
    result
}
