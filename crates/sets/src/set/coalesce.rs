//! Coalescing: the same points in fewer disjuncts.
//!
//! A union that is convex as a whole becomes one disjunct at once. Otherwise pairs are
//! [merged](super::merge) until none is left that can be: first with the constraints at hand,
//! and only then with new ones, because an early slanted facet can block a plainer result.

use rustc_hash::FxHashSet;

use super::merge::{Disjunct, Effort, merge};
use super::normal_form::{normal_conjunct, sorted_normal_conjuncts};
use super::{Conjunct, Union, is_subset};
use crate::budget;
use crate::error::Result;
use crate::num::Row;
use crate::solve::{Context, System};
use crate::sorting::Sorting;

/// Up to this many disjuncts, their normal forms cost less than a test of the whole.
const FEW_DISJUNCTS: usize = 8;
/// The work in which a disjunct has to find a partner. A proof about nested floors can take far longer, and giving
/// up only leaves a longer result.
const POLLS_PER_DISJUNCT: u64 = 1000;
/// What it gets on top for each disjunct that might be that partner.
const POLLS_PER_CANDIDATE: u64 = 30;

impl Union {
    pub fn coalesce(&self) -> Result<Union> {
        self.coalesce_with(Effort::Wrapping)
    }

    /// With less effort it is quicker, which suits a value on the way.
    pub fn coalesce_with(&self, effort: Effort) -> Result<Union> {
        self.rewrite(|part| match part.disjuncts() {
            few if part.is_normal && few.len() <= FEW_DISJUNCTS => merged(few.to_vec(), effort),
            disjuncts => coalesce_with(disjuncts, effort),
        })
    }
}

/// The same points in as few conjuncts as can be found, none of them empty.
/// The result does not depend on the order of the input.
pub fn coalesce(disjuncts: &[Conjunct]) -> Result<Vec<Conjunct>> {
    coalesce_with(disjuncts, Effort::Wrapping)
}

fn coalesce_with(disjuncts: &[Conjunct], effort: Effort) -> Result<Vec<Conjunct>> {
    if disjuncts.len() > FEW_DISJUNCTS
        && let Some(hull) = as_convex(disjuncts)?
    {
        return Ok(normal_conjunct(&hull)?.into_iter().collect());
    }
    merged(sorted_normal_conjuncts(disjuncts)?, effort)
}

/// The same for conjuncts that are in normal form and sorted.
fn merged(mut sets: Vec<Conjunct>, effort: Effort) -> Result<Vec<Conjunct>> {
    if sets.len() < 2 {
        return Ok(sets);
    }
    let mut results: Vec<Conjunct> = sets.extract_if(.., |set| set.existentials() > 0).collect();
    if effort > Effort::SameEqualities
        && (3..=FEW_DISJUNCTS).contains(&sets.len())
        && let Some(hull) = as_convex(&sets)?
    {
        sets = normal_conjunct(&hull)?.into_iter().collect();
    }
    let mut pieces = merge_pairs(sets.into_iter().map(Disjunct::new).collect(), effort.min(Effort::ValidRows))?;
    if effort == Effort::Wrapping {
        pieces = merge_pairs(pieces, effort)?;
    }
    results.extend(pieces.into_iter().map(Disjunct::into_set));
    Ok(results)
}

fn merge_pairs(pieces: Vec<Disjunct>, effort: Effort) -> Result<Vec<Disjunct>> {
    // Invariant: no two settled pieces have been found to merge.
    let mut settled: Vec<Disjunct> = Vec::new();
    for mut piece in pieces {
        let polls = POLLS_PER_DISJUNCT + POLLS_PER_CANDIDATE * settled.len() as u64;
        while let Some((index, merged)) =
            budget::attempt(polls, || partner(&mut settled, &mut piece, effort))?.flatten()
        {
            settled.remove(index);
            piece = merged;
        }
        settled.push(piece);
    }
    Ok(settled)
}

/// The last of `others` that merges with `piece`, and what they make.
fn partner(others: &mut [Disjunct], piece: &mut Disjunct, effort: Effort) -> Result<Option<(usize, Disjunct)>> {
    for (index, other) in others.iter_mut().enumerate().rev() {
        if !piece.is_far_from(other) {
            budget::check()?;
            if let Some(merged) = merge(other, piece, effort)? {
                return Ok(Some((index, merged)));
            }
        }
    }
    Ok(None)
}

/// The conjunction of those constraints of the disjuncts that hold on all of them, if it has no other point.
fn as_convex(disjuncts: &[Conjunct]) -> Result<Option<Conjunct>> {
    let first = &disjuncts[0];
    if disjuncts.iter().any(|set| set.floors() != first.floors() || set.existentials() > 0) {
        return Ok(None);
    }
    let witnesses = disjuncts.iter().filter_map(Conjunct::witness);
    let points: Vec<Row> = witnesses.map(|point| first.with_floor_values(point)).collect();
    let mut valid: Vec<Row> = disjuncts.iter().flat_map(|set| set.system().half_spaces()).collect();
    let mut seen = FxHashSet::default();
    valid.retain(|row| seen.insert(row.clone()) && points.iter().all(|point| !row.at(point).is_negative()));
    valid.put_in_order();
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
