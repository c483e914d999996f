//! Coalescing: the same points in fewer disjuncts.
//!
//! A union that is convex as a whole becomes one disjunct at once. Otherwise pairs are
//! [merged](super::merge) until none is left that can be: first with the constraints at hand,
//! and only then with new ones, because an early slanted facet can block a plainer result.

use super::merge::{Disjunct, Effort, merge};
use super::normal_form::normal_conjunct;
use super::{Conjunct, Union, is_subset};
use crate::budget;
use crate::error::Result;
use crate::num::Row;
use crate::solve::{Context, System};

impl Union {
    pub fn coalesce(&self) -> Result<Union> {
        self.rewrite(|part| match part.disjuncts() {
            few if part.is_normal && few.len() <= 8 => merged(few.to_vec()),
            disjuncts => coalesce(disjuncts),
        })
    }
}

/// The same points in as few conjuncts as can be found, none of them empty.
/// The result does not depend on the order of the input.
pub fn coalesce(disjuncts: &[Conjunct]) -> Result<Vec<Conjunct>> {
    if disjuncts.len() > 8
        && let Some(hull) = as_convex(disjuncts)?
    {
        return Ok(normal_conjunct(&hull)?.into_iter().collect());
    }
    merged(super::normal_form::sorted_normal_conjuncts(disjuncts)?)
}

/// The same for conjuncts that are in normal form and sorted.
fn merged(mut sets: Vec<Conjunct>) -> Result<Vec<Conjunct>> {
    if sets.len() < 2 {
        return Ok(sets);
    }
    let mut results: Vec<Conjunct> = sets.extract_if(.., |set| set.existentials() > 0).collect();
    if (3..=8).contains(&sets.len())
        && let Some(hull) = as_convex(&sets)?
    {
        sets = normal_conjunct(&hull)?.into_iter().collect();
    }
    let mut pieces = sets.into_iter().map(Disjunct::new).collect();
    for effort in [Effort::ValidRows, Effort::Wrapping] {
        pieces = merge_pairs(pieces, effort)?;
    }
    results.extend(pieces.into_iter().map(Disjunct::into_set));
    Ok(results)
}

fn merge_pairs(pieces: Vec<Disjunct>, effort: Effort) -> Result<Vec<Disjunct>> {
    // Invariant: no two settled pieces merge.
    let mut settled: Vec<Disjunct> = Vec::new();
    for mut piece in pieces {
        let mut index = settled.len();
        while index > 0 {
            index -= 1;
            if piece.is_far_from(&settled[index]) {
                continue;
            }
            budget::check()?;
            if let Some(merged) = merge(&mut settled[index], &mut piece, effort)? {
                settled.remove(index);
                (piece, index) = (merged, settled.len());
            }
        }
        settled.push(piece);
    }
    Ok(settled)
}

/// The conjunction of those constraints of the disjuncts that hold on all of them, if it has no other point.
fn as_convex(disjuncts: &[Conjunct]) -> Result<Option<Conjunct>> {
    let first = &disjuncts[0];
    if disjuncts.iter().any(|set| set.floors() != first.floors() || set.existentials() > 0) {
        return Ok(None);
    }
    let mut valid: Vec<Row> = disjuncts.iter().flat_map(|set| set.system().half_spaces()).collect();
    valid.sort_unstable();
    valid.dedup();
    for point in disjuncts.iter().filter_map(Conjunct::witness) {
        let point = first.with_floor_values(point);
        valid.retain(|row| !row.at(&point).is_negative());
    }
    for set in disjuncts {
        let mut context = None;
        for index in (0..valid.len()).rev() {
            if set
                .inequalities()
                .iter()
                .any(|row| row.is_parallel(&valid[index]) && row.offset() <= valid[index].offset())
            {
                continue;
            }
            let context = match &mut context {
                Some(context) => context,
                None => context.insert(Context::new(set)?),
            };
            if let Some(context) = context
                && !context.implies(&valid[index])?
            {
                valid.swap_remove(index);
            }
        }
    }
    let Some(hull) = first.with_system(System::of_inequalities(valid)).simplified() else {
        return Ok(None);
    };
    Ok(is_subset(std::slice::from_ref(&hull), disjuncts)?.then_some(hull))
}
