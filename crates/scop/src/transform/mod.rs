//! New orders for a SCoP, checked against its dependences.
//!
//! | Job | Where |
//! |---|---|
//! | The SCoP with a given schedule | `reschedule` |
//! | A schedule from the affine scheduler | `scheduling` |
//! | A copy of a temporary for each iteration | `private` |
//! | Loop transformations | here |

mod private;
mod reschedule;
mod scheduling;
#[cfg(test)]
pub(super) mod tests;

pub use private::PrivateVariable;

use zpoly_loops::transform::{Loops, TileSizes, Transformation, separate_full_tiles, tile, with_permutable_bands};
use zpoly_loops::tree::{Node, Tree};
use zpoly_sets::error::{Error, Result};

use crate::model::Scop;

impl Scop {
    /// The SCoP after a transformation, if that is legal.
    pub fn transformed(&self, transformation: Transformation) -> Result<Scop> {
        let scop = self.privatized()?;
        let (present, change) = (scop.present_tree()?, transformation.description());
        if let Transformation::Parallelize(name) = transformation
            && let Some(obstacle) = scop.obstacle_to_threads(Loops::of(&present)?.find(name)?.place.statements())
        {
            return Err(Error::invalid(format!("{change} would change the result: {obstacle}")));
        }
        scop.with_checked_tree(&transformation.apply(&present)?, Some(&change))
    }

    /// The SCoP with tiles wherever two or more perfectly nested loops allow them.
    pub fn tiled(&self, sizes: TileSizes) -> Result<Scop> {
        let scop = self.privatized()?;
        let (present, graph) = (scop.present_tree()?, scop.dependence_graph()?);
        let banded = with_permutable_bands(&present, &|times, outer| graph.is_forward(times, outer))?;
        if !banded.root.any(&|node| matches!(node, Node::Band(band, _) if band.permutable)) {
            return Err(Error::invalid("the dependences let no two perfectly nested loops be tiled")
                .with_help("`skew` and `distribute` can prepare them, and `optimize` finds out how"));
        }
        scop.with_checked_tree(&tile(&banded, sizes)?, Some("tiling"))
    }

    /// The present tree, with code of their own for the full tiles of unrolled loops.
    pub fn separated_tree(&self) -> Result<Tree> {
        let validity = self.validity()?;
        separate_full_tiles(&self.present_tree()?, &|times| validity.is_parallel(times))
    }
}
