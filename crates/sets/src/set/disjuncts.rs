//! The basic operations on lists of conjuncts.

use std::cell::LazyCell;
use std::hash::Hash;
use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Conjunct;
use crate::budget;
use crate::error::Result;

/// With fewer results than this it does not pay to compare them all, and with more it takes too long.
const WORTH_COMPARING: RangeInclusive<usize> = 8..=256;

/// The points in both lists.
pub fn intersect(left: &[Conjunct], right: &[Conjunct]) -> Result<Vec<Conjunct>> {
    let dims = 0..left.first().map_or(0, Conjunct::dims);
    pairwise(left, right, (dims.clone(), dims), Conjunct::intersect)
}

/// What `combine` makes of each pair, simplified. Where there are several pairs, those that
/// are rationally empty go at once, so that chains of operations do not multiply them.
/// `shared` names dimensions of the left and of the right that `combine` makes equal.
pub(super) fn pairwise(
    left: &[Conjunct],
    right: &[Conjunct],
    shared: (Range<usize>, Range<usize>),
    combine: impl Fn(&Conjunct, &Conjunct) -> Conjunct,
) -> Result<Vec<Conjunct>> {
    let combined = |a, b| {
        budget::check()?;
        combine(a, b).simplified().map_or(Ok(None), Conjunct::without_idle_wrapping)
    };
    if let ([a], [b]) = (left, right) {
        return Ok(Vec::from_iter(combined(a, b)?));
    }
    let mut results = Vec::new();
    let right_bounds: SmallVec<[_; 2]> = right.iter().map(|b| b.obvious_bounds(shared.1.clone())).collect();
    for a in left {
        let bounds = LazyCell::new(|| a.obvious_bounds(shared.0.clone()));
        for (b, theirs) in right.iter().zip(&right_bounds) {
            if (theirs.is_everything() || !bounds.are_apart(theirs, 0))
                && let Some(result) = combined(a, b)?
            {
                results.extend(result.if_rationally_nonempty()?);
            }
        }
    }
    // If both operands contain the same union, most results are overlaps of its disjuncts, which add no point.
    if results.len() > left.len().max(right.len()) && WORTH_COMPARING.contains(&results.len()) {
        drop_obviously_covered(&mut results);
    }
    Ok(results)
}

/// Drops each conjunct that has all the constraints of another.
fn drop_obviously_covered(sets: &mut Vec<Conjunct>) {
    for index in (0..sets.len()).rev() {
        let covers = |other: usize| {
            other != index && sets[other].existentials() == 0 && sets[index].is_obviously_inside(&sets[other])
        };
        if (0..sets.len()).any(covers) {
            sets.remove(index);
        }
    }
}

/// The same points without existentials.
pub fn without_existentials(disjuncts: &[Conjunct]) -> Result<Vec<Conjunct>> {
    let mut results = Vec::new();
    for set in disjuncts {
        results.append(&mut set.without_existentials()?);
    }
    Ok(results)
}

/// The first of each group of conjuncts that are spelled alike.
pub(super) fn without_repeats<'a, T: Eq + Hash + 'a>(
    disjuncts: impl Iterator<Item = &'a T> + Clone,
) -> impl Iterator<Item = &'a T> {
    let mut seen = FxHashSet::with_capacity_and_hasher(disjuncts.clone().count(), Default::default());
    disjuncts.filter(move |set| seen.insert(*set))
}
