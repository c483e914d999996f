//! Which methods are tried on a map, in what order, and for how long.

use super::approximation::approximation;
use super::steps::{Closure, Recurse, Step, is_transitive, join};
use super::{decomposition, exactness, floyd_warshall, powers, splitting};
use crate::budget;
use crate::error::Result;
use crate::set::Union;

/// How deep closures may nest. Splitting a step adds steps, so nothing else ends the recursion.
const MAX_DEPTH: usize = 8;

/// A search for the exact closure, which may find none.
type Strategy = fn(&[Step], Recurse) -> Result<Option<Union>>;

/// The work that a proof or a strategy may take for each step. Either can blow up on floors, and
/// giving up only costs the result its exactness.
pub const POLLS_PER_STEP: u64 = 1000;

/// The strategies for a map whose approximation is not exact, the cheapest first. Each comes with its share
/// of the work. Components get more, because they close all their parts by the other strategies.
const STRATEGIES: [(Strategy, u64); 5] = [
    (decomposition::by_components, 4),
    (|steps, _| powers::closure(steps), 1),
    (splitting::into_translations, 1),
    (decomposition::incrementally, 1),
    (splitting::by_parameters, 1),
];

/// The closure of `steps`, as part of `depth` other closures.
pub fn close(steps: &[Step], depth: usize) -> Result<Closure> {
    budget::check()?;
    // A step that stays in place adds nothing to a longer path.
    let (identities, moving): (Vec<Step>, Vec<Step>) = steps.iter().cloned().partition(Step::is_identity);
    let mut closure = close_moving(&moving, depth)?;
    if !identities.is_empty() {
        closure.map = join(&identities).union(&closure.map);
    }
    Ok(closure)
}

fn close_moving(steps: &[Step], depth: usize) -> Result<Closure> {
    if let [step] = steps
        && step.is_convex_translation()
    {
        return Ok(Closure::exact(approximation(steps)?));
    }
    let map = join(steps);
    if is_transitive(&map)? {
        return Ok(Closure::exact(map));
    }
    let recurse = |steps: &[Step]| close(steps, depth + 1);
    let (is_one_space, may_nest) = (map.parts().len() == 1, depth < MAX_DEPTH);
    let polls = POLLS_PER_STEP * steps.len() as u64;
    let by_regions =
        if !is_one_space || may_nest && steps.len() > 1 { floyd_warshall::closure(steps, &recurse)? } else { None };
    let superset = match by_regions {
        Some(closure) if closure.is_exact => return Ok(closure),
        Some(closure) if !is_one_space => closure.map,
        _ => {
            let superset = approximation(steps)?;
            if let Some(paths) = budget::attempt(polls, || exactness::proved_exact(steps, &superset))?.flatten() {
                return Ok(Closure::exact(paths));
            }
            by_regions.map_or(superset, |closure| closure.map)
        }
    };
    for (strategy, share) in STRATEGIES.into_iter().filter(|_| may_nest) {
        if let Some(paths) = budget::attempt(share * polls, || strategy(steps, &recurse))?.flatten() {
            return Ok(Closure::exact(paths));
        }
    }
    Ok(Closure { map: superset, is_exact: false })
}
