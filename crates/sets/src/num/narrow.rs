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
    pub bound: u16,
    /// Its other bit patterns tell a row's other forms, so that a row needs no tag of its own. It is always `false`,
    /// but has to be copied like data: around a constant, a row would be copied in odd pieces that stall the processor.
    _mark: bool,
}

/// The halves of the lanes that some of `columns` lie in. Most rows need only the first.
#[inline(always)]
fn for_each_half(columns: u32, mut visit: impl FnMut(usize)) {
    visit(0);
    if columns >> 16 != 0 {
        visit(1);
    }
}

impl Narrow {
    pub const ZERO: Narrow = Narrow { lanes: [0; LANES], offset: 0, support: 0, bound: 0, _mark: false };

    /// The row whose lanes are `half(0)` and `half(1)`, and zero outside `columns`.
    #[inline(always)]
    fn new(columns: u32, offset: i64, half: impl Fn(usize) -> i16x16) -> Narrow {
        let (mut row, mut largest) = (Narrow { offset, ..Narrow::ZERO }, i16x16::splat(0));
        for_each_half(columns, |index| {
            let lanes = half(index);
            row.lanes.as_chunks_mut().0[index] = lanes.to_array();
            row.support |= (lanes.simd_eq(i16x16::splat(0)).to_bitmask() ^ 0xffff) << (16 * index);
            largest = largest.max(lanes.abs());
        });
        row.bound = largest.reduce_max() as u16;
        row
    }

    /// The row with these terms, each of which it [holds](Narrow::holds).
    #[inline]
    pub fn of_terms(terms: impl Iterator<Item = (usize, i64)>, offset: i64) -> Narrow {
        let mut row = Narrow { offset, ..Narrow::ZERO };
        terms.for_each(|(column, value)| _ = row.try_set(column, value));
        row
    }

    #[inline(always)]
    fn half(&self, index: usize) -> i16x16 {
        i16x16::from_array(self.lanes.as_chunks().0[index])
    }

    /// The lanes among `columns` for which `test` on their half is true.
    #[inline(always)]
    fn lanes_where(columns: u32, test: impl Fn(usize) -> i16x16) -> u32 {
        let mut found = 0;
        for_each_half(columns, |index| found |= test(index).to_bitmask() << (16 * index));
        found & columns
    }

    /// The most that a lane of `factor * self` can be.
    #[inline(always)]
    fn reach(&self, factor: i16) -> u64 {
        u64::from(factor.unsigned_abs()) * u64::from(self.bound)
    }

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

    /// `a * self + b * other`, if that is sure to fit.
    #[inline(always)]
    pub fn combined(&self, a: i64, b: i64, other: &Narrow) -> Option<Narrow> {
        let offset = a.checked_mul(self.offset)?.checked_add(b.checked_mul(other.offset)?)?;
        let (a, b) = (i16::try_from(a).ok()?, i16::try_from(b).ok()?);
        let half = |index| self.half(index) * i16x16::splat(a) + other.half(index) * i16x16::splat(b);
        (self.reach(a) + other.reach(b) <= LIMIT).then(|| Narrow::new(self.support | other.support, offset, half))
    }

    /// `offset` plus the multiple of a row that `term` gives for each column and its coefficient, if that is sure to fit.
    /// `finish` may change the first half of the lanes. It must not make one `i16::MIN`.
    #[inline(always)]
    pub fn composed<'a>(
        &self,
        mut offset: i64,
        term: impl Fn(usize, i16) -> Option<(i16, &'a Narrow)>,
        finish: impl Fn(i16x16) -> i16x16,
    ) -> Option<Narrow> {
        let (mut halves, mut columns, mut reach) = ([i16x16::splat(0); 2], 0, 0);
        for column in Bits(self.support) {
            let (factor, row) = term(column, self.lanes[column])?;
            for_each_half(row.support, |index| halves[index] += row.half(index) * i16x16::splat(factor));
            offset = offset.checked_add(row.offset.checked_mul(factor.into())?)?;
            (columns, reach) = (columns | row.support, reach + row.reach(factor));
        }
        halves[0] = finish(halves[0]);
        (reach <= LIMIT).then(|| Narrow::new(columns, offset, |index| halves[index]))
    }

    /// The form with the fraction `value(c)` in the place of each column `c`, if that is sure to fit.
    /// A *fraction* has its denominator in lane 0. The result may not be in lowest terms.
    #[inline(always)]
    pub fn composed_of_fractions<'a>(&self, value: impl Fn(usize) -> Option<&'a Narrow>) -> Option<Narrow> {
        let mut common: i16 = 1;
        for column in Bits(self.support) {
            let theirs = value(column)?.lanes[0];
            if theirs != 1 && theirs != common {
                common = (common / word_gcd(common as u64, theirs as u64) as i16).checked_mul(theirs)?;
            }
        }
        let term = |column: usize, factor: i16| {
            let row = value(column)?;
            Some((if row.lanes[0] == common { factor } else { factor.checked_mul(common / row.lanes[0])? }, row))
        };
        let first = i16x16::from_array(std::array::from_fn(|lane| -i16::from(lane == 0)));
        self.composed(self.offset.checked_mul(common.into())?, term, |half| {
            half & !first | i16x16::splat(common) & first
        })
    }

    #[inline]
    pub fn negated(&self) -> Option<Narrow> {
        Some(Narrow { offset: self.offset.checked_neg()?, ..self.complement() })
    }

    /// `-self - 1`, which cannot overflow.
    #[inline]
    pub fn complement(&self) -> Narrow {
        let mut row = Narrow { offset: !self.offset, ..*self };
        for_each_half(self.support, |index| row.lanes.as_chunks_mut().0[index] = (-self.half(index)).to_array());
        row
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

    /// The columns with a positive coefficient.
    #[inline]
    pub fn positive(&self) -> u32 {
        Narrow::lanes_where(self.support, |index| self.half(index).simd_gt(i16x16::splat(0)))
    }

    /// The gcd of `start` and the coefficients.
    #[inline]
    pub fn content(&self, start: u64) -> u64 {
        if Narrow::lanes_where(self.support, |index| self.half(index).abs().simd_eq(i16x16::splat(1))) != 0 {
            return 1;
        }
        let mut common = start;
        for column in Bits(self.support) {
            common = word_gcd(self.get(column).unsigned_abs(), common);
            if common == 1 {
                break;
            }
        }
        common
    }

    /// Divides the coefficients by a positive common factor, and the constant rounding down.
    /// An exact division by an odd number is a multiplication by its inverse modulo 2^16.
    pub fn divide(&mut self, divisor: i64) {
        let twos = divisor.trailing_zeros();
        let odd = (divisor >> twos) as i16;
        // Each step of Newton's method doubles the correct bits, from three.
        let inverse = (0..3).fold(odd, |x, _| x.wrapping_mul(2_i16.wrapping_sub(odd.wrapping_mul(x))));
        let half = |index| (self.half(index) >> twos.min(15)) * i16x16::splat(inverse);
        *self = Narrow::new(self.support, self.offset.div_euclid(divisor), half);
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
        let shared = self.support & other.support;
        if self.reach(1) * other.reach(1) > i32::MAX as u64 / LANES as u64 {
            return Bits(shared).map(|column| self.get(column) * other.get(column)).sum();
        }
        let mut sum = 0;
        for_each_half(shared, |index| sum += self.half(index).dot(other.half(index)).reduce_add());
        sum.into()
    }

    /// The last column in which the rows differ.
    #[inline]
    pub fn last_difference(&self, other: &Narrow) -> Option<usize> {
        let columns = self.support | other.support;
        let same = Narrow::lanes_where(columns, |index| self.half(index).simd_eq(other.half(index)));
        (columns ^ same).checked_ilog2().map(|column| column as usize)
    }

    /// Moves each coefficient to the column that `target` names in `moved`, which is zero, or drops it.
    /// If that does not fit, it says `false` and leaves `moved` without meaning.
    #[inline]
    pub fn try_remap(&self, target: impl Fn(usize) -> Option<usize>, moved: &mut Narrow) -> bool {
        let mut support = 0;
        for column in Bits(self.support) {
            let Some(to) = target(column) else { continue };
            if to >= LANES || support >> to & 1 == 1 {
                return false;
            }
            moved.lanes[to] = self.lanes[column];
            support |= 1 << to;
        }
        (moved.offset, moved.support, moved.bound) = (self.offset, support, self.bound);
        true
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
        for_each_half(self.support, |index| self.lanes.as_chunks::<16>().0[index].hash(state));
        self.offset.hash(state);
    }
}

/// The positions of the set bits, from the lowest.
#[derive(Clone)]
pub(super) struct Bits(pub u32);

impl Bits {
    #[inline]
    pub fn last_before(&self, end: usize) -> Option<usize> {
        (u64::from(self.0) & ((1 << end.min(LANES)) - 1)).checked_ilog2().map(|bit| bit as usize)
    }
}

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

/// Whether rows may be narrow or packed. Only a test can forbid it.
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
