//! Loop transformations on a SCoP, checked against its dependences.
//!
//! | Job | Where |
//! |---|---|
//! | The present order as a tree | `present` |
//! | A copy of a temporary for each iteration | `private` |
//! | The dependence that a tree breaks or a loop carries | `witness` |

mod present;
mod private;
#[cfg(test)]
pub(super) mod tests;
mod witness;

pub use private::PrivateVariable;

use zpoly_loops::tile::{Sizes, tile};
use zpoly_loops::transform::{Loops, Nest, Transformation, separate_full_tiles};
use zpoly_loops::tree::{Band, Node, Tree};
use zpoly_sets::error::{Error, Result};
use zpoly_sets::set::Union;

use super::claims::Flattened;
use super::legality::Validity;
use super::model::{DependenceKind, Scop};
use witness::Wrong;

impl Scop {
    /// The SCoP after a transformation, if that is legal.
    pub fn transformed(&self, transformation: Transformation) -> Result<Scop> {
        let scop = self.privatized()?;
        scop.with_checked_tree(&transformation.apply(&scop.present_tree()?)?, &transformation.description())
    }

    /// The SCoP with tiles wherever two or more perfectly nested loops allow them.
    pub fn tiled(&self, sizes: Sizes) -> Result<Scop> {
        let scop = self.privatized()?;
        let present = scop.present_tree()?;
        let mut root = (*present.root).clone();
        if !scop.find_bands(&mut root, Band::default().times_of(&present.domain)?)? {
            return Err(Error::invalid("the dependences let no two perfectly nested loops be tiled")
                .with_help("`skew` and `distribute` can prepare them, and `optimize` finds out how"));
        }
        scop.with_checked_tree(&tile(&Tree::new(present.domain, root), sizes)?, "tiling")
    }

    /// Marks the longest runs of loops in `node` that are permutable. Tells whether there is any.
    fn find_bands(&self, node: &mut Node, mut times: Union) -> Result<bool> {
        let mut is_found = false;
        if let Node::Sequence(branches) | Node::Set(branches) = node {
            for branch in branches {
                is_found |= self.find_bands(&mut branch.child, times.intersect_domain(&branch.filter)?)?;
            }
            return Ok(is_found);
        }
        let (mut nest, validity) = (Nest::of(std::mem::replace(node, Node::Leaf))?, self.validity()?);
        let mut outside_band = times.clone();
        for at in 0..nest.levels.len() {
            let band = Band::of(vec![nest.levels[at].member.clone()]);
            nest.levels[at].forget_flags();
            if at > 0 && validity.witness(&band.appended_to(outside_band.clone())?, Wrong::Backwards)?.is_none() {
                nest.levels[at - 1..=at].iter_mut().for_each(|level| level.is_permutable = true);
                (nest.levels[at].permutes_with_outer, is_found) = (true, true);
            } else {
                outside_band = times.clone();
            }
            times = band.appended_to(times)?;
        }
        if matches!(nest.body, Node::Sequence(_) | Node::Set(_)) {
            is_found |= self.find_bands(&mut nest.body, times)?;
        } else {
            for child in nest.body.children_mut() {
                is_found |= self.find_bands(child, times.clone())?;
            }
        }
        *node = nest.into_node();
        Ok(is_found)
    }

    /// The SCoP with `tree` as its order. If that is illegal, the error blames `change`.
    pub(super) fn with_checked_tree(&self, tree: &Tree, change: &str) -> Result<Scop> {
        let scop = match self.rescheduled_by_tree(tree) {
            Err(objection @ Error::Invalid(_)) => return Err(self.refusal(tree, change)?.unwrap_or(objection)),
            outcome => outcome?,
        };
        // A legal order has the same dependences, unless it reorders a reduction.
        let dependences = self.dependences_by_array()?;
        if dependences.iter().all(|dependence| dependence.kind != DependenceKind::Reduction) {
            scop.dependences.get_or_init(|| dependences);
        }
        Ok(scop)
    }

    /// What is wrong with `tree`, in the terms of the source.
    fn refusal(&self, tree: &Tree, change: &str) -> Result<Option<Error>> {
        let validity = self.validity()?;
        let mut witness = validity.witness(&Flattened::of(tree)?.times, Wrong::OutOfOrder)?;
        for place in Loops::of(tree)?.all().iter().filter(|place| place.member.coincident) {
            if witness.is_none() {
                witness = validity.witness(&place.times, Wrong::Carried)?;
            }
        }
        Ok(witness.map(|it| Error::invalid(format!("{change} would break {}", it.described(Some(self))))))
    }

    /// The present tree, with code of their own for the full tiles of unrolled loops.
    pub fn separated_tree(&self) -> Result<Tree> {
        let validity = self.validity()?;
        separate_full_tiles(&self.present_tree()?, &|times| validity.is_parallel(times))
    }

    /// The names of the loops whose iterations can run at once.
    pub fn parallel_loops(&self) -> Result<Vec<String>> {
        let scop = self.privatized()?;
        scop.validity()?.parallel_loops(&scop.present_tree()?)
    }

    /// A dependence that the loop of this name carries; `None` if it is parallel.
    pub fn carried_by(&self, name: &str) -> Result<Option<String>> {
        let scop = self.privatized()?;
        let loops = Loops::of(&scop.present_tree()?)?;
        let witness = scop.validity()?.witness(&loops.find(name)?.place.times, Wrong::Carried)?;
        Ok(witness.map(|witness| witness.described(Some(&scop))))
    }
}

impl Validity {
    /// What a schedule of `instances` has to respect if nothing is known but the pairs that depend on each other.
    pub fn of_dependences(dependences: &Union, instances: Union) -> Result<Validity> {
        // An instance that reads and writes one cell is no reason to order anything.
        let pairs = dependences.subtract(&dependences.domain().identity())?;
        let demand = super::legality::Demand { description: "a dependence".into(), pairs };
        let context = Scop::empty().context.value.with_params(instances.aligned(dependences).0.params()).into_owned();
        Ok(Validity {
            context,
            instances,
            optional: Union::default(),
            dependences: vec![demand],
            conflicts: Vec::new(),
        })
    }

    /// Whether the last coordinate of `times` is a loop that carries no dependence.
    pub fn is_parallel(&self, times: &Union) -> Result<bool> {
        Ok(self.witness(times, Wrong::Carried)?.is_none())
    }

    pub fn parallel_loops(&self, tree: &Tree) -> Result<Vec<String>> {
        let (loops, mut names) = (Loops::of(tree)?, Vec::new());
        for place in loops.all() {
            if self.is_parallel(&place.times)? {
                names.push(loops.name_of(place));
            }
        }
        Ok(names)
    }
}
