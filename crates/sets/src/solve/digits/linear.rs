//! The operations on sets that are linear over GF(2), such as the graphs of swizzles and of Triton's layouts.
//!
//! To the other solvers each bit is a floor, and a dozen exclusive ors are beyond them. Here it is Gaussian elimination.
//! Each function gives `None` if its operands are no such sets, and for most others a look at the floors tells that.
//!
//! K. Zhou et al., "Linear layouts: robust code generation of efficient tensor computation using F2", 2025.

use std::ops::Range;
use std::slice::from_ref;

use super::bit_set::BitSet;
use super::coset::{Coset, zeros};
use super::recognition::{as_word, cases};
use super::spelling::in_order;
use super::{exponent_of_two, power_of_two};
use crate::budget;
use crate::error::Result;
use crate::num::{Int, Row};
use crate::solve::{Conjunct, FunctionPiece, Points, points};

/// The most bits of a coordinate.
pub const MOST_BITS: usize = 63;
/// With fewer divisions by powers of two than this, the other solvers are as quick.
const FEW_BITS: usize = 3;
/// With fewer than this they are still quick, and their results read better than a list of cosets.
const MANY_BITS: usize = 6;
/// A result in more pieces would be a burden to every later step.
const MOST_PIECES: usize = 64;
/// Into how many cases comparisons may split a set for a count or a verdict. Two numbers need one or two for each bit.
const MOST_SPLITS: usize = 8192;

/// The most floors that divide by a power of two in one of `sets`.
fn bits_in(sets: &[Conjunct]) -> usize {
    let bits = |set: &Conjunct| set.floors.iter().filter(|it| exponent_of_two(&it.denominator).is_some()).count();
    sets.iter().map(bits).max().unwrap_or(0)
}

/// Whether a question on both of these is worth a try.
pub fn may_apply(left: &[Conjunct], right: &[Conjunct]) -> bool {
    bits_in(left) + bits_in(right) >= FEW_BITS
}

/// Disjoint bit sets whose union is `set`. Only one with many bits gets its `splits`.
fn bit_sets(set: &Conjunct, splits: usize) -> Option<Vec<BitSet>> {
    cases(set, if has_many_bits(set) { splits } else { 0 }).collect()
}

/// `set` as one bit set, or as none if it is plainly empty.
fn recognised(set: &Conjunct, least_bits: usize) -> Option<Option<BitSet>> {
    (bits_in(from_ref(set)) >= least_bits).then(|| Some(bit_sets(set, 0)?.pop()))?
}

/// The points of a small set. Two points are a coset, but have a spelling with any slope.
fn listed(set: &Conjunct) -> Result<Option<Vec<BitSet>>> {
    let Points::All(points) = points(from_ref(set), MOST_PIECES)? else { return Ok(None) };
    let single = |point: &Vec<Int>| {
        let words = point.iter().map(as_word).collect::<Option<_>>()?;
        BitSet::new(Coset::new(words, Vec::new()), vec![(0, u64::MAX); set.dims])
    };
    Ok(points.iter().map(single).collect())
}

/// An operand of a count or a comparison. A set with few bits is listed for the sake of others that have many.
fn operand(set: &Conjunct, is_among_many: bool) -> Result<Option<Vec<BitSet>>> {
    match bit_sets(set, MOST_SPLITS) {
        None if is_among_many && !has_many_bits(set) => listed(set),
        found => Ok(found),
    }
}

fn conjuncts(sets: &[BitSet]) -> Vec<Conjunct> {
    sets.iter().filter_map(BitSet::conjunct).collect()
}

/// The graph of the linear map that has these images for the bits of each input, from the lowest up.
pub fn graph(inputs: &[&[Vec<u64>]], outputs: usize) -> Option<Conjunct> {
    let (dims, mut generators) = (inputs.len() + outputs, Vec::new());
    for (dim, images) in inputs.iter().enumerate() {
        for (bit, image) in images.iter().enumerate() {
            let mut pair = zeros(inputs.len());
            pair[dim] = 1 << bit;
            pair.extend_from_slice(image);
            generators.push(pair);
        }
    }
    BitSet::new(Coset::new(zeros(dims), generators), vec![(0, u64::MAX); dims])?.conjunct()
}

/// A point of `set`, if it has one.
pub fn find_point(set: &Conjunct) -> Option<Option<Row>> {
    for case in has_many_bits(set).then(|| cases(set, MOST_PIECES))? {
        if let Some(point) = case?.point() {
            return Some(Some(point));
        }
    }
    Some(None)
}

/// `set` with sorted constraints and a witness, or nothing if it is empty. Unless it compares exclusive ors, its spelling
/// depends only on its coset and its bounds.
pub fn respelled(set: &Conjunct) -> Option<Option<Conjunct>> {
    if let Some(found) = recognised(set, MANY_BITS) {
        return Some(found.and_then(|whole| whole.conjunct()));
    }
    let parts = (has_many_bits(set) && set.existentials == 0).then(|| bit_sets(set, MOST_SPLITS))??;
    Some(parts.iter().find_map(BitSet::point).and_then(|witness| in_order(set.clone(), witness)))
}

/// Whether a [`respelled`] set should stay as it is, since further simplification would be slow and hide its bits.
pub fn has_many_bits(set: &Conjunct) -> bool {
    set.floors.len() >= MANY_BITS && bits_in(from_ref(set)) >= MANY_BITS
}

/// Whether the first `inputs` dimensions leave no bit of the others free. If they do, bounds may yet rule it out.
pub fn is_function(set: &Conjunct, inputs: usize) -> Option<bool> {
    Some(recognised(set, FEW_BITS)?.is_none_or(|whole| whole.coset.rank_from(inputs) == 0))
}

/// The dimensions from `inputs` on as a function of the others, if they are one.
pub fn function(set: &Conjunct, inputs: usize) -> Option<FunctionPiece> {
    recognised(set, FEW_BITS)??.function(inputs)
}

/// Simplified conjuncts whose union is `set` without the `hidden` dimensions.
pub fn projection(set: &Conjunct, hidden: Range<usize>) -> Option<Vec<Conjunct>> {
    let parts = may_apply(from_ref(set), &[]).then(|| bit_sets(set, MOST_PIECES))??;
    let blocks = parts.iter().flat_map(|part| part.blocks(hidden.clone()));
    let images = blocks.map(|block| block.without_dims(hidden.clone()));
    let images = if has_many_bits(set) { greatest_of(images)? } else { Vec::from_iter(images.take(MOST_PIECES + 1)) };
    // One conjunct is better than several, unless it has existentials that no other solver gets rid of.
    let is_worth_splitting =
        || has_many_bits(set) && set.project_out(hidden.clone()).simplified().is_some_and(|it| it.existentials > 0);
    (images.len() <= 1 || images.len() <= MOST_PIECES && is_worth_splitting()).then(|| conjuncts(&images))
}

/// Those of `sets` that lie in no other one, unless they are too many.
fn greatest_of(sets: impl Iterator<Item = BitSet>) -> Option<Vec<BitSet>> {
    let lies_in = |inner: &BitSet, outer: &BitSet| inner.minus(outer).iter().all(|rest| rest.first_block().is_none());
    let mut greatest: Vec<BitSet> = Vec::new();
    for (seen, set) in sets.enumerate() {
        if seen == MOST_SPLITS || greatest.len() > MOST_PIECES {
            return None;
        }
        if !greatest.iter().any(|kept| lies_in(&set, kept)) {
            greatest.retain(|kept| !lies_in(kept, &set));
            greatest.push(set);
        }
    }
    Some(greatest)
}

/// For each value of the first `inputs` dimensions, the lexicographically least or greatest point.
pub fn extreme(sets: &[Conjunct], inputs: usize, is_greatest: bool) -> Option<Vec<Conjunct>> {
    let [set] = sets else { return None };
    let Some(whole) = recognised(set, FEW_BITS)? else { return Some(Vec::new()) };
    if (inputs..whole.dims()).any(|dim| whole.is_cut(dim)) && whole.coset.rank_from(inputs) > 0 {
        return None;
    }
    Some(conjuncts(BitSet::new(whole.coset.extreme_from(inputs, is_greatest), whole.bounds).as_slice()))
}

fn without(mut sets: Vec<BitSet>, holes: &[BitSet]) -> Result<Vec<BitSet>> {
    for hole in holes {
        for set in std::mem::take(&mut sets) {
            budget::check()?;
            sets.append(&mut set.minus(hole));
        }
    }
    Ok(sets)
}

/// Disjoint parts with the points of `set` that no hole has. A hole has to be linear only inside `set`.
fn remainder(set: &Conjunct, holes: &[Conjunct]) -> Result<Option<Vec<BitSet>>> {
    let is_among_many = has_many_bits(set) || bits_in(holes) >= MANY_BITS;
    let Some(mut rest) = operand(set, is_among_many)? else { return Ok(None) };
    for hole in holes {
        let found = operand(hole, is_among_many)?.or_else(|| bit_sets(&set.intersect(hole), MOST_SPLITS));
        let Some(hole) = found else { return Ok(None) };
        rest = without(rest, &hole)?;
    }
    Ok(Some(rest))
}

pub fn is_subset(set: &Conjunct, cover: &[Conjunct]) -> Result<Option<bool>> {
    let rest = if may_apply(from_ref(set), cover) { remainder(set, cover)? } else { None };
    Ok(rest.map(|rest| rest.iter().all(|part| part.first_block().is_none())))
}

/// Disjoint conjuncts, none of them empty, with the points of `set` that no hole has.
pub fn difference(set: &Conjunct, holes: &[Conjunct]) -> Result<Option<Vec<Conjunct>>> {
    let rest = if has_many_bits(set) || bits_in(holes) >= MANY_BITS { remainder(set, holes)? } else { None };
    Ok(rest.map(|rest| conjuncts(&rest)))
}

/// The number of points of `sets` for each value of the first `outer` dimensions, as a sum of numbers on conjuncts.
pub fn counts(sets: &[Conjunct], outer: usize) -> Result<Option<Vec<(Conjunct, Int)>>> {
    if !may_apply(sets, &[]) {
        return Ok(None);
    }
    let (mut total, mut terms, mut counted) = (Int::ZERO, Vec::new(), Vec::new());
    let is_among_many = bits_in(sets) >= MANY_BITS;
    for set in sets {
        let Some(mut parts) = operand(set, is_among_many)? else { return Ok(None) };
        let new = without(parts.clone(), &counted)?;
        counted.append(&mut parts);
        for part in new {
            for block in part.blocks(outer..part.dims()) {
                budget::check()?;
                let count = power_of_two(block.coset.rank_from(outer));
                if outer == 0 {
                    total += count;
                } else if terms.len() < MOST_PIECES {
                    terms.extend(block.without_dims(outer..part.dims()).conjunct().map(|base| (base, count)));
                } else {
                    return Ok(None);
                }
            }
        }
    }
    terms.extend((outer == 0).then(|| (Conjunct::universe(0), total)));
    Ok(Some(terms))
}
