//! Adds one power of a map after another, for as long as that stays cheap.
//!
//! Invariant: every path is in `paths`, or starts with one in `newest`. So the search ends when
//! nothing is new, or when the new paths are a translation that repeats itself.

use super::Closure;
use super::steps::{Step, count, join, split, then_maybe};
use super::walks::walks;
use crate::error::Result;
use crate::num::Row;

/// The most disjuncts to collect from a single one, which gives one a power.
const LIMIT: usize = 32;
/// The same for several disjuncts, whose powers multiply.
const LIMIT_FOR_SEVERAL: usize = 12;
/// So many repeats of one among several steps rule out a short search.
const LONG_RUN: i64 = 4;
/// Past this many floors and existentials in a disjunct, inclusion is too costly to test.
const LOCALS: usize = 4;

/// The exact closure, if few powers give it.
pub fn closure(steps: &[Step]) -> Result<Option<Closure>> {
    let map = &join(steps);
    if steps.len() > 1 && has_long_run(steps)? {
        return Ok(None);
    }
    let is_single = count(map) == 1;
    let limit = if is_single { LIMIT } else { LIMIT_FOR_SEVERAL.max(3 * count(map)) };
    let (mut paths, mut newest) = (map.clone(), map.clone());
    while count(&paths) <= limit {
        let mut longer = Vec::new();
        for step in split(&newest.then(map)?)? {
            if step.conjunct().width() - step.conjunct().dims() > LOCALS {
                return Ok(None);
            } else if !step.map.is_subset(&paths)? {
                longer.push(step);
            }
        }
        newest = join(&longer);
        paths = paths.union(&newest);
        match &longer[..] {
            [] => return Ok(Some(Closure::exact(paths))),
            [period] if is_single && period.is_steady() => {
                return Ok(Some(Closure::exact(then_maybe(&paths, &walks(&longer)?)?)));
            }
            _ => {}
        }
    }
    Ok(None)
}

/// Whether one translation alone seems to give more powers than are worth collecting.
fn has_long_run(steps: &[Step]) -> Result<bool> {
    for step in steps.iter().filter(|step| step.conjunct().width() == step.conjunct().dims()) {
        let Some(motion) = step.motion() else { continue };
        let mut run = step.conjunct().clone();
        let later = |row: &Row| row + &(row.dot(&motion) * LONG_RUN);
        step.conjunct().system().half_spaces().for_each(|row| run.add_inequality(later(&row)));
        if !run.is_empty()? {
            return Ok(true);
        }
    }
    Ok(false)
}
