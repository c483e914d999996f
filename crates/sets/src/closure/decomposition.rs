//! The closure of several steps, put together from closures of fewer.

use std::iter::once_with;

use super::steps::{Recurse, Step, count, join, maybe_then, split, then_maybe};
use crate::digraph::Digraph;
use crate::error::Result;
use crate::set::{Effort, Union};

/// If `B.A` lies in `A.B`, then any path can take its `A` steps first. So the strongly connected
/// components of "may have to come before" can be closed one by one, and then chained.
pub fn by_components(steps: &[Step], close: Recurse) -> Result<Option<Union>> {
    let mut must_precede = Vec::new();
    for (a, b) in (0..steps.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let (forth, back) = (steps[a].map.then(&steps[b].map)?, steps[b].map.then(&steps[a].map)?);
        must_precede.extend((!forth.is_subset(&back)?).then_some((a, b)));
        must_precede.extend((!back.is_subset(&forth)?).then_some((b, a)));
    }
    let components = Digraph::new(steps.len(), must_precede).components();
    if components.len() == 1 {
        return Ok(None);
    }
    let mut paths = Union::default();
    for component in components {
        let own: Vec<Step> = component.iter().map(|&step| steps[step].clone()).collect();
        let Some(own) = close(&own)?.if_exact() else { return Ok(None) };
        let chained = own.union(&paths).union(&paths.then(&own)?);
        paths = if count(&paths) == 0 { chained } else { chained.coalesce_with(Effort::ValidRows)? };
    }
    Ok(Some(paths))
}

/// Kelly's incremental closure. It folds the closure of one step `A` into the others `B`, if that leaves
/// fewer steps: `(A + B)+` is `A+ + (A*.B)+.A*`, and likewise with `A*` on the other side or on both.
pub fn incrementally(steps: &[Step], close: Recurse) -> Result<Option<Union>> {
    // A long translation leaves strides, which are slow to coalesce. They only merge with a step that fixes
    // a coordinate, as the one from minute 45 to the next hour does with steps of 15 minutes.
    let is_long = |step: &Step| step.distance.as_ref().is_some_and(|distance| distance.magnitude() > 1);
    let is_plain = |step: &Step| {
        step.is_convex_translation() && step.conjunct().equalities().len() == step.relation().outputs().len()
    };
    if steps.len() == 1 || steps.iter().all(is_plain) && steps.iter().any(is_long) {
        return Ok(None);
    }
    for index in 0..steps.len() {
        let Some(repeats) = close(&steps[index..=index])?.if_exact() else { continue };
        let others = join(steps[..index].iter().chain(&steps[index + 1..]));
        let before = maybe_then(&repeats, &others)?;
        let after = then_maybe(&others, &repeats)?;
        let on_both_sides = once_with(|| then_maybe(&before, &repeats));
        let around = |paths: &Union| {
            let paths = then_maybe(&maybe_then(&repeats, paths)?, &repeats)?;
            paths.union(&repeats).coalesce_with(Effort::ValidRows).map(Some)
        };
        let if_fewer = |folded: &Union| -> Result<Option<Union>> {
            Ok(if count(folded) < steps.len() { close(&split(folded)?)?.if_exact() } else { None })
        };
        for folded in [Ok(before.clone()), Ok(after.clone())].into_iter().chain(on_both_sides) {
            if let Some(paths) = if_fewer(&folded?)? {
                return around(&paths);
            }
        }
        // Between two `B`s, only those `A`s count that lead to where `B` can start. They are few if `B` tests for zero.
        if let Some(rounds) = if_fewer(&after.intersect_range(&others.domain())?.coalesce_with(Effort::ValidRows)?)? {
            return around(&maybe_then(&rounds, &others)?);
        }
    }
    Ok(None)
}
