//! The transitive closure `R+` of a map, which need not be affine, or else a superset of it.
//!
//! | File | Way | Succeeds if |
//! |---|---|---|
//! | `regions` | Kleene's algorithm on the regions that steps start and end in | each region's loops do |
//! | `commuting` | closes groups of steps one after another | their order does not matter |
//! | `walks` | adds up the distances of the steps | `proof` shows that each such walk is a path |
//! | `cases` | splits the parameters' values, or the steps | the parts do |
//! | `iteration` | adds one power after another | the powers run out, or become a translation |
//! | `finite` | searches the graph | the map is small and finite |
//!
//! Invariant: every result holds all paths, and one that is called exact holds nothing else.
//!
//! W. Kelly, W. Pugh, E. Rosser, T. Shpeisman, "Transitive closure of infinite graphs and its
//! applications", 1996; S. Verdoolaege, A. Cohen, A. Beletska, "Transitive closures of affine
//! integer tuple relations and their overapproximations", SAS 2011.

mod cases;
mod commuting;
mod finite;
mod iteration;
mod proof;
mod regions;
mod steps;
#[cfg(test)]
mod tests;
mod walks;

use steps::{Step, count, is_transitive, split, with_counter};

use crate::budget;
use crate::error::Result;
use crate::num::Row;
use crate::set::{Relation, Space, Tuple, Union};

/// How deep closures may nest before walks alone have to do.
const DEPTH: usize = 12;
/// The work that a guess at an exact closure may take, for each step.
const GUESS_POLLS: u64 = 1000;
/// Up to this many steps, their walks cost less than asking which of them commute.
const FEW_STEPS: usize = 2;

/// A map that holds all the paths asked for.
#[derive(Clone, Debug)]
pub struct Closure {
    pub map: Union,
    /// Whether it is known to hold nothing else.
    pub is_exact: bool,
}

impl Closure {
    fn exact(map: Union) -> Closure {
        Closure { map, is_exact: true }
    }
}

/// The pairs that one or more steps of `map` connect.
pub fn transitive_closure(map: &Union) -> Result<Closure> {
    if count(map) > 1
        && finite::is_listed(map)
        && let Some(paths) = finite::closure(map)?
    {
        return Ok(Closure::exact(paths.coalesce()?));
    }
    let closure = Search { depth: 0 }.close(map)?;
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
    let map = by_counters.filter_map(|part| {
        let space = Space::map(Tuple::flat(None, vec![Some("k".into())]), part.space().output()?.clone());
        let start = part.inputs().start;
        let from_zero = part.map_disjuncts(part.space().clone(), |set| {
            let mut set = set.clone();
            set.add_equality(Row::var(start));
            set
        });
        Some(Relation::project_out(&from_zero, start..start + 1, space))
    });
    Ok(Closure { map, is_exact })
}

/// A way to close steps, which gives `None` if it does not apply to them.
type Way = fn(&mut Search, &[Step]) -> Result<Option<Closure>>;

/// The state that bounds the recursion.
struct Search {
    depth: usize,
}

impl Search {
    fn close(&mut self, map: &Union) -> Result<Closure> {
        budget::check()?;
        self.depth += 1;
        let closure = self.close_steps(split(map)?);
        self.depth -= 1;
        let Closure { map: paths, is_exact } = closure?;
        Ok(Closure { map: map.with_parts(paths.parts().iter().cloned()), is_exact })
    }

    fn close_steps(&mut self, steps: Vec<Step>) -> Result<Closure> {
        // A step that stays in place adds nothing to a longer path.
        let (idle, moving): (Vec<Step>, Vec<Step>) = steps.into_iter().partition(Step::is_idle);
        let mut closure = self.close_moving(&moving)?;
        if !idle.is_empty() {
            closure.map = closure.map.union(&steps::join(&idle));
        }
        Ok(closure)
    }

    fn close_moving(&mut self, steps: &[Step]) -> Result<Closure> {
        if let [step] = steps
            && step.is_steady()
        {
            return Ok(Closure::exact(walks::walks(steps)?));
        }
        let map = steps::join(steps);
        if is_transitive(&map)? {
            return Ok(Closure::exact(map));
        }
        if map.parts().len() > 1 {
            let closure = self.close_by_regions(steps)?.expect("different spaces are different regions");
            return if closure.is_exact { Ok(closure) } else { Ok(iteration::closure(steps)?.unwrap_or(closure)) };
        }
        self.close_in_one_space(steps)
    }

    /// Tries each way in turn, and falls back on a superset.
    fn close_in_one_space(&mut self, steps: &[Step]) -> Result<Closure> {
        let may_split = steps.len() > 1 && self.depth < DEPTH;
        let ways: [(bool, Way); 4] = [
            (may_split, Search::close_by_regions),
            (steps.len() <= FEW_STEPS, Search::close_by_walks),
            (may_split, Search::close_by_groups),
            (steps.len() > FEW_STEPS, Search::close_by_walks),
        ];
        let mut superset = None;
        for (_, way) in ways.into_iter().filter(|(applies, _)| *applies) {
            match way(self, steps)? {
                Some(closure) if closure.is_exact => return Ok(closure),
                closure => superset = superset.or(closure),
            }
        }
        Ok(self.guess(steps)?.or(superset).expect("there are always walks"))
    }

    /// An exact closure, if one of the ways that seldom succeed finds it soon.
    fn guess(&mut self, steps: &[Step]) -> Result<Option<Closure>> {
        let (may_nest, is_several) = (self.depth < DEPTH, steps.len() > 1);
        let ways: [(bool, Way); 4] = [
            (may_nest && is_several, Search::close_around_one),
            (true, |_, steps| iteration::closure(steps)),
            (may_nest && is_several, Search::close_by_parameters),
            (may_nest, Search::close_by_translations),
        ];
        for (_, way) in ways.into_iter().filter(|(applies, _)| *applies) {
            let closure = budget::attempt(GUESS_POLLS * steps.len() as u64, || way(self, steps))?.flatten();
            if closure.as_ref().is_some_and(|closure| closure.is_exact) {
                return Ok(closure);
            }
        }
        Ok(None)
    }

    fn close_by_walks(&mut self, steps: &[Step]) -> Result<Option<Closure>> {
        let walks = walks::walks(steps)?;
        Ok(Some(proof::proved_paths(steps, &walks)?.map_or(Closure { map: walks, is_exact: false }, Closure::exact)))
    }
}
