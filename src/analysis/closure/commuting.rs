//! Closures of fewer steps that make up the whole one.
//!
//! If `B.A` lies in `A.B`, then any path can take its `A` steps first. So the strongly connected
//! components of "may have to come before" can be closed one by one, and then chained.

use super::steps::{Step, count, join, maybe_then, then_maybe};
use super::{Closure, Search};
use crate::analysis::digraph::Digraph;
use crate::error::Result;
use crate::set::Union;

/// The disjuncts of two chained closures, which seldom merge.
const FEW_DISJUNCTS: usize = 3;

impl Search {
    /// `None` if the steps form one group.
    pub(super) fn close_by_groups(&mut self, steps: &[Step]) -> Result<Option<Closure>> {
        let groups = ordered_groups(steps)?;
        if groups.len() == 1 {
            return Ok(None);
        }
        let mut whole = Closure::exact(steps[0].map.with_parts([]));
        for group in groups {
            let own = self.close(&group)?;
            whole.map = whole.map.union(&own.map).union(&whole.map.then(&own.map)?);
            if count(&whole.map) > FEW_DISJUNCTS {
                whole.map = whole.map.coalesce()?;
            }
            whole.is_exact &= own.is_exact;
        }
        Ok(Some(whole))
    }

    /// Folds the closure of one step `A` into the others `B`, if that leaves fewer steps:
    /// `(A + B)+` is `A+ + (A*.B)+.A*`, and likewise with `A*` on the other side or on both.
    /// Gives only exact results.
    pub(super) fn close_around_one(&mut self, steps: &[Step]) -> Result<Option<Closure>> {
        // Among plain translations, a long one leaves strides that make folding slow and seldom of use.
        let is_long = |step: &Step| step.shift.as_ref().is_some_and(|shift| shift.magnitude() > 1);
        if steps.iter().all(Step::is_steady) && steps.iter().any(is_long) {
            return Ok(None);
        }
        for (index, step) in steps.iter().enumerate() {
            let Closure { map: repeats, is_exact: true } = self.close(&step.map)? else { continue };
            let others = join(steps[..index].iter().chain(&steps[index + 1..]));
            let (before, after) = (maybe_then(&repeats, &others)?, then_maybe(&others, &repeats)?);
            let around = then_maybe(&before, &repeats)?;
            for folded in [before, after, around].iter().filter(|folded| count(folded) < steps.len()) {
                if let Closure { map, is_exact: true } = self.close(folded)? {
                    let paths = then_maybe(&maybe_then(&repeats, &map)?, &repeats)?;
                    return Ok(Some(Closure::exact(paths.union(&repeats).coalesce()?)));
                }
            }
        }
        Ok(None)
    }
}

/// The steps in groups, such that no path needs a step of a later group before one of an earlier group.
fn ordered_groups(steps: &[Step]) -> Result<Vec<Union>> {
    let mut must_precede = Vec::new();
    for (a, b) in (0..steps.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let (forth, back) = (steps[a].map.then(&steps[b].map)?, steps[b].map.then(&steps[a].map)?);
        must_precede.extend((!forth.is_subset(&back)?).then_some((a, b)));
        must_precede.extend((!back.is_subset(&forth)?).then_some((b, a)));
    }
    let groups = Digraph::new(steps.len(), must_precede).components();
    Ok(groups.iter().map(|group| join(group.iter().map(|&step| &steps[step]))).collect())
}
