//! CuTe's swizzles.

use std::fmt;

use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::Conjunct;
use zpoly_sets::solve::digits::{digit_row, exclusive_or, power_of_two};

/// A swizzle works on the bits of a machine word.
pub const WORD_BITS: usize = 64;

/// Replaces a field of bits by its exclusive or with another field, which it does not overlap. So it is its own inverse.
#[derive(Clone, Copy)]
pub struct Swizzle {
    pub width: usize,
    /// The lowest bit of each field.
    pub target: usize,
    pub source: usize,
}

impl Swizzle {
    /// `Sw<bits, base, shift>`: the `bits` above the lowest `base` change by those `shift` places higher.
    /// With a negative shift it is the higher ones that change.
    pub fn new(bits: &Int, base: &Int, shift: &Int) -> Option<Swizzle> {
        let (width, low, distance) = (bits.to_usize()?, base.to_usize()?, shift.abs().to_usize()?);
        let high =
            low.checked_add(distance).filter(|high| width <= distance && high.saturating_add(width) <= WORD_BITS)?;
        let (target, source) = if shift.is_negative() { (high, low) } else { (low, high) };
        Some(Swizzle { width, target, source })
    }

    /// All that change something within the lowest `bits`, the narrowest first.
    pub fn all_within(bits: usize) -> Vec<Swizzle> {
        let mut all = Vec::new();
        for width in 1..=bits / 2 {
            for high in width..=bits - width {
                for low in 0..=high - width {
                    all.extend([(low, high), (high, low)].map(|(target, source)| Swizzle { width, target, source }));
                }
            }
        }
        all
    }

    /// The number of bits up to the end of its higher field.
    pub fn reach(self) -> usize {
        self.target.max(self.source) + self.width
    }

    pub fn at(self, offset: &Int) -> Int {
        let is_set = |bit: usize| !offset.div_floor(&power_of_two(bit)).is_multiple_of(&Int::from(2));
        let mut result = offset.clone();
        for bit in (0..self.width).filter(|bit| is_set(self.source + bit)).map(|bit| self.target + bit) {
            result += if is_set(bit) { -power_of_two(bit) } else { power_of_two(bit) };
        }
        result
    }

    /// The formula for `offset`, which is a row of `graph`.
    pub fn applied(self, graph: &mut Conjunct, offset: &Row) -> Result<Row> {
        let (place, size) = (power_of_two(self.target), power_of_two(self.width));
        let old = digit_row(graph, offset, &place, Some(&size));
        let other = digit_row(graph, offset, &power_of_two(self.source), None);
        let domain = [graph.clone()];
        let new = exclusive_or(graph, &domain, [&old, &other], self.width)?;
        Ok(offset + (new - old).scaled(&place))
    }
}

impl fmt::Display for Swizzle {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (base, shift) = (self.target.min(self.source), Int::from(self.source) - Int::from(self.target));
        write!(formatter, "Sw<{},{base},{shift}>", self.width)
    }
}
