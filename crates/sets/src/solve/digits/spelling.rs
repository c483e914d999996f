//! A [bit set](super::bit_set) as a conjunct, or as a function.
//!
//! A dimension with free bits gets its bounds. Each run of the other bits gets an equality with the free bits before it.

use std::ops::Range;

use super::bit_set::{BitSet, hull};
use super::coset::{Position, is_set};
use super::formula::FloorTable;
use super::power_of_two;
use crate::budget;
use crate::num::{Int, Row};
use crate::solve::{Conjunct, FunctionPiece};
use crate::sorting::Sorting;

/// `set` simplified and with its constraints sorted, which is what a printer needs.
pub fn in_order(set: Conjunct, witness: Row) -> Option<Conjunct> {
    let mut set = set.simplified()?;
    set.system.equalities.put_in_order();
    set.system.inequalities.put_in_order();
    Some(set.with_witness(Some(witness)))
}

impl BitSet {
    /// A point, unless it is empty.
    pub fn point(&self) -> Option<Row> {
        Some(Row::from_coefficients(self.first_block()?.coset.origin().iter().map(|&word| Int::from(word))))
    }

    /// Simplified, with sorted constraints and a witness; `None` if it is empty.
    pub fn conjunct(&self) -> Option<Conjunct> {
        let witness = self.point()?;
        let mut set = Conjunct::universe(self.dims());
        for dim in 0..self.dims() {
            self.constrain(&mut set, dim);
        }
        in_order(set, witness)
    }

    /// The dimensions from `inputs` on as a function of the others, unless they have free bits.
    pub fn function(&self, inputs: usize) -> Option<FunctionPiece> {
        if self.coset.rank_from(inputs) > 0 {
            return None;
        }
        let (mut domain, mut values) = (Conjunct::universe(inputs), Vec::new());
        for dim in 0..inputs {
            self.constrain(&mut domain, dim);
        }
        for dim in inputs..self.dims() {
            values.push(self.field(&mut domain, dim, 0..u64::BITS));
            // The bound `x <= 767` concerns only the bits from 256 up, whose formula is shorter.
            let ((least, most), (low, high)) = (self.bounds[dim], hull(&self.coset, dim));
            if least > low {
                let bit = least.trailing_zeros();
                let above = self.field(&mut domain, dim, bit..u64::BITS);
                domain.add_inequality(above - &Int::from(least >> bit));
            }
            if most < high {
                let bit = most.trailing_ones();
                let above = self.field(&mut domain, dim, bit..u64::BITS);
                domain.add_inequality(-above + &Int::from(most >> bit));
            }
        }
        Some(FunctionPiece { domain, values })
    }

    fn constrain(&self, set: &mut Conjunct, dim: usize) {
        let (free, variable) = (self.coset.free_bits(dim), Row::var(dim));
        let ((least, most), (low, high)) = (self.bounds[dim], hull(&self.coset, dim));
        if free != 0 || least > low {
            set.add_inequality(&variable - &Int::from(least));
        }
        if free != 0 || most < high {
            set.add_inequality(-&variable + &Int::from(most));
        }
        if free == 0 {
            let value = self.field(set, dim, 0..u64::BITS);
            return set.add_equality(variable - value);
        }
        // The bounds settle the bits above the highest one that varies.
        let (end, mut start) = (self.coset.varying_bits(dim).ilog2() + 1, 0);
        for stop in (0..=end).filter(|&bit| bit == end || free >> bit & 1 == 1) {
            if start < stop {
                let above = self.quotient(set, (dim, stop)).scaled(&power_of_two((stop - start) as usize));
                let own = self.quotient(set, (dim, start)) - above;
                let value = self.field(set, dim, start..stop);
                set.add_equality(own - value);
            }
            start = stop + 1;
        }
    }

    /// The dimension without the bits below a position.
    fn quotient(&self, set: &mut Conjunct, (dim, bit): Position) -> Row {
        match self.coset.varying_bits(dim) >> bit {
            0 => Row::constant(Int::from(self.coset.origin()[dim] >> bit)),
            _ => set.floor_of(Row::var(dim), power_of_two(bit as usize)),
        }
    }

    /// The number that these bits of `dim` make, none of which is free, as a function of the free bits.
    fn field(&self, set: &mut Conjunct, dim: usize, bits: Range<u32>) -> Row {
        let (mut field, two) = (Row::zero(), Int::from(2));
        let in_use = self.coset.varying_bits(dim) | self.coset.origin()[dim];
        for bit in bits.clone().filter(|bit| in_use >> bit & 1 == 1) {
            budget::checkpoint();
            let sources = self.coset.sources((dim, bit));
            let sum = sources.iter().fold(Row::zero(), |sum, &source| sum + self.quotient(set, source));
            let parity = match sources[..] {
                [(other, its_bit)] => sum - self.quotient(set, (other, its_bit + 1)).scaled(&two),
                _ => set.remainder(sum, &two),
            };
            let value = if is_set(self.coset.origin(), (dim, bit)) { -parity + 1 } else { parity };
            field.add_scaled(&power_of_two((bit - bits.start) as usize), &value);
        }
        field
    }
}
