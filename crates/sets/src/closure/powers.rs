//! Adds one power of a map after another, for as long as that stays cheap.
//!
//! Invariant: every path is in `paths`, or starts with one in `newest`. So the search ends when
//! nothing is new, or when the new paths are a translation that repeats itself.

use super::approximation::approximation;
use super::steps::{Step, count, join, split, then_maybe};
use crate::error::Result;
use crate::fallible::try_all;
use crate::num::Row;
use crate::set::Union;
use crate::solve::Tableau;

/// The most powers of a single step to collect.
const MAX_POWERS: usize = 32;
/// The most disjuncts to collect from a few steps, whose powers multiply.
const MAX_DISJUNCTS: usize = 12;
/// Past this many floors and existentials in a disjunct, inclusion is too costly to test.
const MAX_LOCALS: usize = 4;

/// The exact closure, if few powers give it.
pub fn closure(steps: &[Step]) -> Result<Option<Union>> {
    // Each power of translations spans a bounded distance, so if a step can repeat without end, the powers never run out.
    if steps.len() > 1
        && steps.iter().all(|step| step.distance.is_some())
        && !try_all(steps, |step| Ok(!runs_without_end(step)?))?
    {
        return Ok(None);
    }
    let map = &join(steps);
    let is_single = count(map) == 1;
    let limit = if is_single { MAX_POWERS } else { MAX_DISJUNCTS.max(3 * count(map)) };
    let (mut paths, mut newest) = (map.clone(), map.clone());
    while count(&paths) <= limit {
        let mut longer = Vec::new();
        for step in split(&newest.then(map)?)? {
            if step.conjunct().width() - step.conjunct().dims() > MAX_LOCALS {
                return Ok(None);
            } else if !step.map.is_subset(&paths)? {
                longer.push(step);
            }
        }
        newest = join(&longer);
        paths = paths.union(&newest);
        match &longer[..] {
            [] => return Ok(Some(paths)),
            [period] if is_single && period.is_convex_translation() => {
                return Ok(Some(then_maybe(&paths, &approximation(&longer)?)?));
            }
            _ => {}
        }
    }
    Ok(None)
}

/// Whether a translation can be repeated ever more often, as the parameters grow: some ray of its
/// pairs is still one after a step.
fn runs_without_end(step: &Step) -> Result<bool> {
    let Some(displacement) = step.displacement().filter(|_| step.conjunct().width() == step.conjunct().dims()) else {
        return Ok(false);
    };
    let system = step.conjunct().system();
    let mut rays = Tableau::default();
    Ok(rays.add_system(&system.map_rows(Row::linear))?
        && rays.add_system(&system.map_rows(|row| row.linear() + &row.dot(&displacement)))?)
}
