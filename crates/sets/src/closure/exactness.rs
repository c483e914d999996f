//! Proves that a superset `T` of the closure of `R` is exact.
//!
//! If `T` lies in `R + R.T`, each pair of `T` is a step, or a step followed by another pair of `T`.
//! That makes it a path only if this unfolding ends. The absence of cycles does not ensure that, since
//! in an unbounded space it could run off to infinity. It does end if a linear function rises with each
//! step, or if there is no cycle and only finitely many points lie between the ends of a pair. Failing
//! both, a counter of the steps is added, which rises for any map but makes the test dearer.

use super::approximation::{approximation, distances, for_any_parameters, is_bounded};
use super::steps::{Step, join, split, with_counter, without_counter};
use crate::budget;
use crate::error::Result;
use crate::num::Row;
use crate::set::{Conjunct, Union};
use crate::solve::Tableau;

/// The closure of `steps`, if `superset` or a refinement of it can be shown to be exact.
pub fn proved_exact(steps: &[Step], superset: &Union) -> Result<Option<Union>> {
    let map = join(steps);
    if !is_fixed_point(superset, &map)? {
        return Ok(None);
    } else if has_ranking_function(steps)? || has_no_cycle(superset)? && has_finite_intervals(superset)? {
        return Ok(Some(superset.clone()));
    }
    let counted = with_counter(&map)?;
    let counted_superset = approximation(&split(&counted)?)?;
    Ok(is_fixed_point(&counted_superset, &counted)?.then(|| without_counter(&counted_superset)))
}

fn is_fixed_point(superset: &Union, map: &Union) -> Result<bool> {
    superset.is_subset(&map.union(&map.then(superset)?))
}

/// Whether some linear form is at least 1 on the distances of all steps.
fn has_ranking_function(steps: &[Step]) -> Result<bool> {
    let mut forms = Tableau::default();
    forms.add_equality(&(Row::var(0) + 1))?;
    for step in steps {
        let params = step.relation().params().len();
        let is_feasible = match &step.distance {
            Some(distance) => forms.add_inequality(&(distance.insert_columns(0, 1 + params) + Row::var(0)))?,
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

fn has_no_cycle(superset: &Union) -> Result<bool> {
    superset.intersect(&superset.domain().identity())?.is_empty()
}

/// Whether, for given parameters, `superset` leads through finitely many points between any two.
fn has_finite_intervals(superset: &Union) -> Result<bool> {
    for part in superset.parts() {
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
