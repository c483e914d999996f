//! Proves that the walks `T` of a map `R` are paths.
//!
//! If `T` lies in `R + R.T`, each walk *unfolds*: it is a step, or a step and another walk. That
//! makes it a path only if the unfolding ends, which the absence of cycles alone does not ensure:
//! in an unbounded space it could run off to infinity. It ends if a linear rank rises with each
//! step, or if there is no cycle and only finitely many points lie between the ends of a walk.
//! A counter of the steps is such a rank for any map.

use super::steps::{Step, join, split, with_counter, without_counter};
use super::walks::{self, distances, for_any_parameters, is_bounded};
use crate::budget;
use crate::error::Result;
use crate::num::Row;
use crate::set::{Conjunct, Union};
use crate::solve::Tableau;

/// The closure of `steps`, if their `walks` can be shown to be paths.
pub fn proved_paths(steps: &[Step], walks: &Union) -> Result<Option<Union>> {
    let map = join(steps);
    if !unfolds(walks, &map)? {
        return Ok(None);
    } else if has_rank(steps)? || has_no_cycle(walks)? && has_finite_intervals(walks)? {
        return Ok(Some(walks.clone()));
    }
    let counted = with_counter(&map)?;
    let counted_walks = walks::walks(&split(&counted)?)?;
    Ok(unfolds(&counted_walks, &counted)?.then(|| without_counter(&counted_walks)))
}

fn unfolds(walks: &Union, map: &Union) -> Result<bool> {
    walks.is_subset(&map.union(&map.then(walks)?))
}

/// Whether some linear form is at least 1 on the distances of all steps, and so on those of all walks.
fn has_rank(steps: &[Step]) -> Result<bool> {
    let mut forms = Tableau::new();
    forms.add_equality(&(Row::var(0) + 1))?;
    for step in steps {
        let params = step.relation().params().len();
        let is_feasible = match &step.shift {
            Some(shift) => forms.add_inequality(&(shift.insert_columns(0, 1 + params) + Row::var(0)))?,
            None => match distances(step)?.and_then(|set| for_any_parameters(&set, params)) {
                Some(set) => forms.add_system(&set.farkas_cone()?)?,
                None => true,
            },
        };
        if !is_feasible {
            return Ok(false);
        }
    }
    Ok(true)
}

fn has_no_cycle(walks: &Union) -> Result<bool> {
    walks.intersect(&walks.domain().identity())?.is_empty()
}

/// Whether, for given parameters, finitely many points lie on walks between any two.
fn has_finite_intervals(walks: &Union) -> Result<bool> {
    for part in walks.parts() {
        let between = part.dims()..part.dims() + part.inputs().len();
        for (first, second) in part.disjuncts().iter().flat_map(|a| part.disjuncts().iter().map(move |b| (a, b))) {
            budget::check()?;
            let mut both = Conjunct::universe(between.end);
            both.absorb(first, part.placement(part.inputs().start, between.start));
            both.absorb(second, part.placement(between.start, part.outputs().start));
            if !is_bounded(&both.flattened(), between.clone())? {
                return Ok(false);
            }
        }
    }
    Ok(true)
}
