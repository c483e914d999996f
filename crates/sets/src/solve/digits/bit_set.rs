//! The points of a [coset](super::coset) that lie in a box.
//!
//! The graph of a map that is linear over GF(2) is a coset. A bound such as `x <= 179` is not linear, but it splits
//! a coset into a few whole ones, its *blocks*: at most two for each bit.

use std::ops::Range;

use super::coset::Coset;
use crate::budget;

/// The least and the greatest value.
pub type Interval = (u64, u64);

#[derive(Clone)]
pub struct BitSet {
    pub coset: Coset,
    /// One for each dimension. Each lies within the [`hull`].
    pub bounds: Vec<Interval>,
}

/// The values that `dim` would have if all its varying bits were free.
pub fn hull(coset: &Coset, dim: usize) -> Interval {
    let (origin, varying) = (coset.origin()[dim], coset.varying_bits(dim));
    (origin & !varying, origin | varying)
}

impl BitSet {
    /// `None` if it is plainly empty.
    pub fn new(mut coset: Coset, mut bounds: Vec<Interval>) -> Option<BitSet> {
        let mut dim = 0;
        while let Some(&(least, most)) = bounds.get(dim) {
            let (low, high) = hull(&coset, dim);
            let (least, most) = (least.max(low), most.min(high));
            if least > most {
                return None;
            }
            bounds[dim] = (least, most);
            // If the bounds settle the highest varying bit, the coset says so. That may narrow each other dimension.
            match (low ^ high).checked_ilog2().filter(|&top| least >> top == most >> top) {
                Some(top) => {
                    let [zero, one] = coset.by_parity(&[(dim, top)]);
                    (coset, dim) = (if least >> top & 1 == 1 { one? } else { zero? }, 0);
                }
                None => dim += 1,
            }
        }
        Some(BitSet { coset, bounds })
    }

    pub fn dims(&self) -> usize {
        self.bounds.len()
    }

    /// Whether the bounds on `dim` may exclude points of the coset.
    pub fn is_cut(&self, dim: usize) -> bool {
        self.bounds[dim] != hull(&self.coset, dim)
    }

    /// Disjoint parts in which none of `dims` is cut, one by one.
    pub fn blocks(&self, dims: Range<usize>) -> impl Iterator<Item = BitSet> + use<> {
        let mut open = vec![self.clone()];
        std::iter::from_fn(move || {
            loop {
                budget::checkpoint();
                let set = open.pop()?;
                let Some(dim) = dims.clone().find(|&dim| set.is_cut(dim)) else { return Some(set) };
                let top = set.coset.varying_bits(dim).ilog2();
                let halves = set.coset.by_parity(&[(dim, top)]).into_iter().rev().flatten();
                open.extend(halves.filter_map(|half| BitSet::new(half, set.bounds.clone())));
            }
        })
    }

    /// A part that is a whole coset, unless the set is empty.
    pub fn first_block(&self) -> Option<BitSet> {
        self.blocks(0..self.dims()).next()
    }

    /// The projection, if none of the `hidden` dimensions is cut.
    pub fn without_dims(&self, hidden: Range<usize>) -> BitSet {
        let mut bounds = self.bounds.clone();
        bounds.drain(hidden.clone());
        BitSet { coset: self.coset.without_dims(hidden), bounds }
    }

    /// Disjoint parts with the points that `hole` lacks. They may be empty.
    pub fn minus(&self, hole: &BitSet) -> Vec<BitSet> {
        let is_apart = self.bounds.iter().zip(&hole.bounds).any(|(own, other)| own.1 < other.0 || other.1 < own.0);
        if is_apart {
            return vec![self.clone()];
        }
        let (inside, outside) = self.coset.cut_by(&hole.coset);
        let mut rest = Vec::from_iter(outside.into_iter().filter_map(|coset| BitSet::new(coset, self.bounds.clone())));
        let Some(inside) = inside else { return rest };
        let mut bounds = self.bounds.clone();
        for (dim, (&(least, most), &(low, high))) in self.bounds.iter().zip(&hole.bounds).enumerate() {
            let (below, above) = ((least < low).then(|| (least, low - 1)), (high < most).then(|| (high + 1, most)));
            for beyond in below.into_iter().chain(above) {
                bounds[dim] = beyond;
                rest.extend(BitSet::new(inside.clone(), bounds.clone()));
            }
            bounds[dim] = (least.max(low), most.min(high));
        }
        rest
    }
}
