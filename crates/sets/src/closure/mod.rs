//! The transitive closure `R+` of a map, which need not be affine, or else a superset of it.
//!
//! No one method is exact on all the maps that occur, so [`strategies`] tries these in turn:
//!
//! | File | Method | Exact if |
//! |---|---|---|
//! | `translations` | counts how often each step is taken, or closes the rounds between guarded steps | any numbers of steps have an order, or the rounds are |
//! | `floyd_warshall` | joins paths between the regions that steps start and end in | each region's loops are |
//! | `approximation` | adds up the distances of the steps | `exactness` can prove it |
//! | `decomposition` | closes some steps apart from the others | they commute, or absorb the others |
//! | `powers` | adds one power after another | the powers run out, or become a translation |
//! | `splitting` | splits the parameters' values, or the steps | the parts are |
//! | `finite` | searches the graph | the map is small and finite |
//!
//! Invariant: every result holds all paths, and one that is called exact holds nothing else.
//!
//! W. Kelly, W. Pugh, E. Rosser, T. Shpeisman, "Transitive closure of infinite graphs and its
//! applications", 1996; S. Verdoolaege, A. Cohen, A. Beletska, "Transitive closures of affine
//! integer tuple relations and their overapproximations", SAS 2011.

mod approximation;
mod decomposition;
mod exactness;
mod finite;
mod floyd_warshall;
mod powers;
mod splitting;
mod steps;
mod strategies;
mod translations;

pub use approximation::approximation;
pub use exactness::proved_exact;
pub use steps::{Closure, split};
use steps::{count, split_with, with_counter};

use crate::error::Result;
use crate::num::Row;
use crate::set::{Effort, Relation, Space, Tuple, Union, space_algebra};

/// The pairs that one or more steps of `map` connect.
pub fn transitive_closure(map: &Union) -> Result<Closure> {
    let Closure { map: paths, is_exact } = paths_of(map)?;
    let spaces = map.known_spaces().derived(map.known_spaces(), space_algebra::paths);
    Ok(Closure { map: paths.with_parts(paths.parts().to_vec()).remembering(&spaces), is_exact })
}

fn paths_of(map: &Union) -> Result<Closure> {
    // A graph that is written out pair by pair has too many steps for the other methods.
    if count(map) > 1
        && finite::is_listed(map)
        && let Some(paths) = finite::closure(map)?
    {
        return Ok(Closure::exact(paths.coalesce()?));
    }
    let steps = split_with(map, Effort::ValidRows)?;
    let mut closure = strategies::close(&steps, 0)?;
    // Full coalescing costs more than most closures do, but fewer steps may be exact where these are not.
    if !closure.is_exact
        && let fewer = split_with(map, Effort::Wrapping)?
        && fewer.len() < steps.len()
    {
        closure = strategies::close(&fewer, 0)?.if_exact().map_or(closure, Closure::exact);
    }
    closure.map = map.with_parts(closure.map.with_params(map.params()).parts().to_vec());
    if !closure.is_exact
        && let Some(paths) = finite::closure(map)?
    {
        return Ok(Closure::exact(paths.coalesce()?));
    }
    Ok(closure)
}

/// `[k] -> [a -> b]` for each `b` that `k >= 1` steps of `map` reach from `a`.
pub fn powers(map: &Union) -> Result<Closure> {
    let Closure { map: counted, is_exact } = transitive_closure(&with_counter(map)?)?;
    // From `[a -> c] -> [b -> d]`, by way of `[c -> d] -> [a -> b]`.
    let by_counters = counted.zip().inverse();
    let by_steps = |space: &Space| Some(Space::map(Tuple::flat(None, vec![Some("k".into())]), space.output()?.clone()));
    let map = by_counters.reshape(by_steps, |part, space| {
        let start = part.inputs().start;
        let from_zero = part.map_disjuncts(part.space().clone(), |set| {
            let mut set = set.clone();
            set.add_equality(Row::var(start));
            set
        });
        Relation::project_out(&from_zero, start..start + 1, space)
    });
    Ok(Closure { map, is_exact })
}
