//! Affine subspaces over GF(2), whose points are tuples of machine words.
//!
//! Bits are ordered as tuples are: by dimension, and within one from the highest down. The *pivot* of a vector is its first
//! bit that is set.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use crate::budget;

/// One word for each dimension.
pub type Bits = SmallVec<[u64; 8]>;

pub fn zeros(dims: usize) -> Bits {
    smallvec![0; dims]
}

/// A dimension, and a bit of it.
pub type Position = (usize, u32);

fn pivot(vector: &Bits) -> Option<Position> {
    vector.iter().position(|&word| word != 0).map(|dim| (dim, vector[dim].ilog2()))
}

pub fn is_set(vector: &Bits, (dim, bit): Position) -> bool {
    vector[dim] >> bit & 1 == 1
}

fn toggle(vector: &mut Bits, other: &Bits) {
    vector.iter_mut().zip(other).for_each(|(word, other)| *word ^= other);
}

/// The points that differ from `origin` by the exclusive or of some vectors of `basis`.
///
/// The basis is in reduced echelon form: its pivots are in order, and are set in no other vector and not in the origin.
/// So the bits at the pivots are free, and each other bit is a function of the free ones before it.
#[derive(Clone)]
pub struct Coset {
    /// The lexicographically least point.
    origin: Bits,
    basis: Vec<(Position, Bits)>,
}

impl Coset {
    pub fn new(mut origin: Bits, generators: Vec<Bits>) -> Coset {
        let mut basis: Vec<(Position, Bits)> = Vec::new();
        for mut vector in generators {
            budget::checkpoint();
            for (position, known) in &basis {
                if is_set(&vector, *position) {
                    toggle(&mut vector, known);
                }
            }
            let Some((dim, bit)) = pivot(&vector) else { continue };
            for other in basis.iter_mut().map(|(_, other)| other).chain([&mut origin]) {
                if is_set(other, (dim, bit)) {
                    toggle(other, &vector);
                }
            }
            let place = basis.partition_point(|&((other, its_bit), _)| other < dim || other == dim && its_bit > bit);
            basis.insert(place, ((dim, bit), vector));
        }
        Coset { origin, basis }
    }

    pub fn origin(&self) -> &Bits {
        &self.origin
    }

    /// The bits of `dim` that are free.
    pub fn free_bits(&self, dim: usize) -> u64 {
        self.basis.iter().filter(|((own, _), _)| *own == dim).fold(0, |bits, ((_, bit), _)| bits | 1 << bit)
    }

    /// The bits of `dim` that are not the same in all points.
    pub fn varying_bits(&self, dim: usize) -> u64 {
        self.basis.iter().fold(0, |bits, (_, vector)| bits | vector[dim])
    }

    /// How many bits are free from `dim` on, once the dimensions before it have their values.
    pub fn rank_from(&self, dim: usize) -> usize {
        self.basis.iter().filter(|((own, _), _)| *own >= dim).count()
    }

    /// The free bits whose exclusive or is the difference from the origin at `position`.
    pub fn sources(&self, position: Position) -> Vec<Position> {
        self.basis.iter().filter(|(_, vector)| is_set(vector, position)).map(|(pivot, _)| *pivot).collect()
    }

    pub fn without_dims(&self, hidden: Range<usize>) -> Coset {
        let visible = |vector: &Bits| vector[..hidden.start].iter().chain(&vector[hidden.end..]).copied().collect();
        Coset::new(visible(&self.origin), self.basis.iter().map(|(_, vector)| visible(vector)).collect())
    }

    /// For each value of the dimensions before `dim`, only the least or the greatest point.
    pub fn extreme_from(mut self, dim: usize, is_greatest: bool) -> Coset {
        let kept = self.basis.len() - self.rank_from(dim);
        for (_, vector) in self.basis.drain(kept..).filter(|_| is_greatest) {
            toggle(&mut self.origin, &vector);
        }
        self
    }

    /// The points with an even number of ones at `positions`, and those with an odd number.
    pub fn by_parity(mut self, positions: &[Position]) -> [Option<Coset>; 2] {
        let is_odd = |vector: &Bits| positions.iter().fold(false, |is_odd, &at| is_odd ^ is_set(vector, at));
        // The last vector changes no pivot of the others.
        let other_half = self.basis.iter().rposition(|(_, vector)| is_odd(vector)).map(|last| {
            let (_, step) = self.basis.remove(last);
            self.basis.iter_mut().filter(|(_, vector)| is_odd(vector)).for_each(|(_, vector)| toggle(vector, &step));
            let mut other_half = self.clone();
            toggle(&mut other_half.origin, &step);
            other_half
        });
        if is_odd(&self.origin) { [other_half, Some(self)] } else { [Some(self), other_half] }
    }

    /// The points that `other` has too, and disjoint cosets with the rest.
    pub fn cut_by(&self, other: &Coset) -> (Option<Coset>, Vec<Coset>) {
        let (mut inside, mut outside) = (self.clone(), Vec::new());
        for dim in 0..self.origin.len() {
            let may_differ = self.varying_bits(dim) | other.varying_bits(dim) | self.origin[dim] ^ other.origin[dim];
            let determined = may_differ & !other.free_bits(dim);
            for bit in (0..u64::BITS).filter(|bit| determined >> bit & 1 == 1) {
                let mut equation = other.sources((dim, bit));
                equation.push((dim, bit));
                let [even, odd] = inside.by_parity(&equation);
                let (holds, fails) = if is_set(&other.origin, (dim, bit)) { (odd, even) } else { (even, odd) };
                let Some(holds) = holds else { return (None, vec![self.clone()]) };
                inside = holds;
                outside.extend(fails);
            }
        }
        (Some(inside), outside)
    }
}
