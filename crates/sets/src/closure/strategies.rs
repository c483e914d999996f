//! Which methods are tried on a map, in what order, and for how long.

use super::approximation::approximation;
use super::steps::{Closure, Step, is_transitive, join};
use super::translations::Translations;
use super::{decomposition, exactness, floyd_warshall, powers, splitting};
use crate::budget;
use crate::error::Result;
use crate::set::Union;

/// How deep closures may nest. Splitting a step adds steps, so nothing else ends the recursion.
const MAX_DEPTH: usize = 8;

/// A search for the exact closure, which may find none.
type Strategy<'a> = &'a dyn Fn() -> Result<Option<Union>>;

/// The work that a proof or a strategy may take for each step. Either can blow up on floors, and
/// giving up only costs the result its exactness.
const POLLS_PER_STEP: u64 = 1000;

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
    let map = join(steps);
    let (is_one_space, may_nest) = (map.parts().len() == 1, depth < MAX_DEPTH);
    let polls = POLLS_PER_STEP * steps.len() as u64;
    let translations = if is_one_space { budget::attempt(polls, || Translations::of(steps))?.flatten() } else { None };
    if let Some(translations) = &translations
        && let Some(paths) = budget::attempt(polls, || translations.in_any_numbers())?.flatten()
    {
        return Ok(Closure::exact(paths));
    } else if is_transitive(&map)? {
        return Ok(Closure::exact(map));
    }
    let recurse = |steps: &[Step]| close(steps, depth + 1);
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
    // The closures that translations ask for get no strategies. Their steps have strides, on which those are slow
    // and seldom succeed.
    let last_level = |steps: &[Step]| close(steps, MAX_DEPTH);
    let with_rounds = translations.as_ref().filter(|it| it.has_rounds());
    let by_parameters = || splitting::by_parameters(steps, if translations.is_some() { &last_level } else { &recurse });
    // The cheapest go first. Components get more work, because they close all their parts by the other strategies.
    let strategies: [(Strategy, u64); 6] = [
        (&|| decomposition::by_components(steps, &recurse), 4),
        (&|| with_rounds.map_or(Ok(None), |it| it.by_rounds(&last_level)), 1),
        (&|| powers::closure(steps), 1),
        (&|| splitting::into_translations(steps, &recurse), 1),
        (&|| if with_rounds.is_some() { Ok(None) } else { decomposition::incrementally(steps, &recurse) }, 1),
        (&by_parameters, 1),
    ];
    for (strategy, share) in strategies.into_iter().filter(|_| may_nest) {
        if let Some(paths) = budget::attempt(share * polls, strategy)?.flatten() {
            return Ok(Closure::exact(paths));
        }
    }
    Ok(Closure { map: superset, is_exact: false })
}
