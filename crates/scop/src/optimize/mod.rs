//! Chooses a fast order for a SCoP from its accesses and dependences.
//!
//! | Step | Where |
//! |---|---|
//! | Each statement's loops, and how its accesses move along them | `profile` |
//! | Statements with the dependences that outer loops have left | `group` |
//! | From the outside in: distribute, then fuse or tile, then take one loop | `builder` |
//! | Which neighbours share a loop | `fusion` |
//! | Tiles for the caches and for threads | `tiles` |
//! | The order of the loops, and register tiles | `order` |
//! | What was done, in words | `remarks` |
//!
//! Only tile loops are skewed. The loops inside them are always the program's own, so that the innermost
//! one walks along a row. And since the original order is legal for any part of the instances, there is
//! always a next loop to take. The result is checked like any other schedule.
//!
//! R. Allen, K. Kennedy, "Automatic translation of FORTRAN programs to vector form", TOPLAS 9(4), 1987;
//! K. McKinley, S. Carr, C.-W. Tseng, "Improving data locality with loop transformations", TOPLAS 18(4), 1996.

mod builder;
mod fusion;
mod group;
mod order;
mod profile;
mod remarks;
mod skew;
#[cfg(test)]
mod tests;
mod tiles;

use zpoly_loops::transform::TileSizes;
use zpoly_loops::tree::Tree;
use zpoly_sets::budget;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Int;

use crate::model::{ScheduleOrigin, Scop};
use crate::to_c;
use builder::Builder;
use group::Group;

/// The polls that one try may take, with its check and its code.
const EFFORT: u64 = 2_000_000;

#[derive(Clone)]
pub struct Options {
    /// The edge of all tiles, if it is not to be chosen.
    pub tile_size: Option<Int>,
    pub uses_threads: bool,
}

/// The means that a try may use. Each makes the loop bounds harder.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Means {
    Order,
    Tiles,
    RegisterTiles,
}

impl Default for Options {
    fn default() -> Options {
        Options { tile_size: None, uses_threads: true }
    }
}

impl Options {
    /// Tiles of this size wherever they are legal.
    pub fn with_tiles(size: &Int) -> Result<Options> {
        TileSizes::All(size).checked()?;
        Ok(Options { tile_size: Some(size.clone()), ..Options::default() })
    }
}

impl Scop {
    /// The SCoP in the order that should run fastest, with remarks on what was done.
    pub fn optimized(&self, options: &Options) -> Result<Scop> {
        let unchanged = |reason: &str| Ok(self.kept(vec![format!("left as it is, because {reason}")]));
        if let Some(obstacle) = self.obstacle().map_or_else(|| self.obstacle_to_rewriting(), |it| Ok(Some(it)))? {
            return unchanged(&obstacle);
        }
        let scop = self.privatized()?;
        let Some(statements) = profile::all(&scop)? else {
            return unchanged("its loops are not those of its counters");
        };
        let graph = scop.dependence_graph()?;
        let group = Group::of(&scop, &graph, &statements)?;
        let mut last_cause = String::from("its bounds and dependences are too intricate");
        for means in [Means::RegisterTiles, Means::Tiles, Means::Order] {
            let attempt = || {
                let (root, remarks) = Builder::new(options, means).build(&group)?;
                if !remarks.has_changed {
                    return Ok(Ok(self.kept(remarks.lines)));
                }
                let checked = scop.with_checked_tree(&Tree::new(scop.domain(), root), Some("optimizing"))?;
                let optimized = checked.with_origin(ScheduleOrigin::Optimized, remarks.lines);
                Ok(optimized.refusal_of_code()?.map_or(Ok(optimized), Err))
            };
            match budget::attempt(EFFORT, attempt) {
                Ok(Some(Ok(optimized))) => return Ok(optimized),
                Ok(Some(Err(refusal))) => last_cause = refusal,
                Ok(None) | Err(Error::TooLarge(_)) => {}
                // Statements that are short each by itself may lie too far apart to be unrolled together.
                Err(Error::Unbounded(_)) if means == Means::RegisterTiles => {}
                Err(error) => return Err(error),
            }
        }
        unchanged(&last_cause)
    }

    /// Why no C can be written for the present order of a SCoP from C, if none can.
    fn refusal_of_code(&self) -> Result<Option<String>> {
        let Some(Err(error)) = self.source().map(|_| self.c_code(to_c::Options::default(), None)) else {
            return Ok(None);
        };
        let cause = error.to_string().strip_prefix(to_c::REFUSAL).map(String::from);
        cause.map(Some).ok_or(error)
    }

    /// The SCoP in its present order, with `remarks` on why that stays.
    fn kept(&self, remarks: Vec<String>) -> Scop {
        let origin = self.schedule_origin();
        self.clone().with_origin(if origin.is_as_written() { ScheduleOrigin::Kept } else { origin }, remarks)
    }
}
