//! Tiling: each permutable band becomes a band over tiles and, inside it, one over their points.
//!
//! In a permutable band, no dependence has a negative distance in any member. Dividing by the tile size
//! keeps that true, and keeps a distance of 0, so both bands are permutable and as parallel as before.
//!
//! F. Irigoin, R. Triolet, "Supernode partitioning", POPL 1988.

use zpoly_sets::budget;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Relation, Space, Union};

use super::forms::on_times;
use super::tree::{Band, Branch, Member, Node, Tree, time};

/// The edge lengths of a tile.
#[derive(Clone, Copy)]
pub enum Sizes<'a> {
    All(&'a Int),
    /// For the outermost members of each band. The others are not tiled.
    Each(&'a [Int]),
}

/// The tree with all its permutable bands tiled.
pub fn tile(tree: &Tree, sizes: Sizes) -> Result<Tree> {
    let (given, repeats) = match sizes {
        Sizes::All(size) => (std::slice::from_ref(size), usize::MAX),
        Sizes::Each(sizes) => (sizes, sizes.len()),
    };
    if given.is_empty() {
        return Err(Error::invalid("the list of tile sizes is empty"));
    }
    if let Some(size) = given.iter().find(|size| !size.is_positive()) {
        return Err(Error::invalid(format!("a tile size must be 1 or more, not {size}")));
    }
    let tiler = Tiler { sizes: given.iter().cycle().take(repeats) };
    Ok(Tree::new(tree.domain.clone(), tiler.node(&tree.root, &Outer::default())?))
}

/// The loops around a node. Contexts, guards and extensions refer to the original loops, and have to be
/// rewritten for the tiled ones.
#[derive(Clone, Default)]
struct Outer {
    depth: usize,
    /// For each loop after tiling, the position of an original loop and what divides it: a tile size, or 1.
    loops: Vec<(usize, Int)>,
}

impl Outer {
    /// The map from the original loops to the present ones.
    fn tiling(&self) -> Union {
        let mut pairs = Conjunct::universe(self.depth + self.loops.len());
        for (position, (original, size)) in self.loops.iter().enumerate() {
            let value = pairs.floor_of(Row::var(*original), size.clone());
            pairs.add_equality(Row::var(self.depth + position) - value);
        }
        let space = Space::map(time(self.depth), time(self.loops.len()));
        Union::new([].into(), vec![Relation::new(space, 0, pairs.simplified().into_iter().collect())])
    }

    fn is_tiled(&self) -> bool {
        self.loops.len() > self.depth
    }

    fn condition(&self, set: &Union) -> Result<Union> {
        if self.is_tiled() && !set.is_parameter_set() { self.tiling().apply(set) } else { Ok(set.clone()) }
    }
}

struct Tiler<S> {
    sizes: S,
}

impl<'a, S: Iterator<Item = &'a Int> + Clone> Tiler<S> {
    fn node(&self, node: &Node, outer: &Outer) -> Result<Node> {
        budget::check()?;
        let below = |child: &Node| self.node(child, outer).map(Box::new);
        let each = |branches: &[Branch]| -> Result<Vec<Branch>> {
            branches.iter().map(|old| Ok(Branch { filter: old.filter.clone(), child: *below(&old.child)? })).collect()
        };
        Ok(match node {
            Node::Leaf => Node::Leaf,
            Node::Band(band, child) => self.band(band, child, outer.clone())?,
            Node::Sequence(branches) => Node::Sequence(each(branches)?),
            Node::Set(branches) => Node::Set(each(branches)?),
            Node::Filter(filter, child) => Node::Filter(filter.clone(), below(child)?),
            Node::Context(context, child) => Node::Context(outer.condition(context)?, below(child)?),
            Node::Guard(guard, child) => Node::Guard(outer.condition(guard)?, below(child)?),
            Node::Mark(name, child) => Node::Mark(name.clone(), below(child)?),
            Node::Extension(more, child) => Node::Extension(outer.tiling().inverse().then(more)?, below(child)?),
            Node::Expansion { contraction, expansion, child } => {
                Node::Expansion { contraction: contraction.clone(), expansion: expansion.clone(), child: below(child)? }
            }
        })
    }

    fn band(&self, band: &Band, child: &Node, mut outer: Outer) -> Result<Node> {
        let mut tiles = Band { permutable: true, ..Band::default() };
        for (position, (member, size)) in band.members.iter().zip(self.sizes.clone()).enumerate() {
            if band.permutable {
                let division = on_times(1, Row::var(0), size);
                tiles.members.push(Member { schedule: member.schedule.then(&division)?, ..*member });
                outer.loops.push((outer.depth + position, size.clone()));
            }
        }
        outer.loops.extend((0..band.members.len()).map(|position| (outer.depth + position, Int::ONE)));
        outer.depth += band.members.len();
        // An option on a pair of tuples names iterations of the untiled loops.
        let still_applies =
            |part: &Relation| !outer.is_tiled() || part.space().output().is_none_or(|tuple| tuple.halves().is_none());
        let options = band.options.filter_map(|part| still_applies(part).then(|| part.clone()));
        let points = Node::Band(Band { options, ..band.clone() }, Box::new(self.node(child, &outer)?));
        Ok(if tiles.members.is_empty() { points } else { Node::Band(tiles, Box::new(points)) })
    }
}
