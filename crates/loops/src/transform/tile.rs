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

use super::loops::Named;
use super::nest::{Level, Nest, band_of, edit, edit_each};
use crate::forms::on_times;
use crate::tree::{Band, Branch, Member, Node, Tree, time};

/// The edge lengths of a tile.
#[derive(Clone, Copy, Debug)]
pub enum TileSizes<'a> {
    All(&'a Int),
    /// For the outermost members of each band. The others are not tiled.
    Each(&'a [Int]),
}

impl<'a> TileSizes<'a> {
    /// An error unless there are sizes, and all are positive.
    pub fn checked(self) -> Result<TileSizes<'a>> {
        let given = match self {
            TileSizes::All(size) => std::slice::from_ref(size),
            TileSizes::Each([]) => return Err(Error::invalid("the list of tile sizes is empty")),
            TileSizes::Each(sizes) => sizes,
        };
        match given.iter().find(|size| !size.is_positive()) {
            Some(size) => Err(Error::invalid(format!("a tile size must be 1 or more, not {size}"))),
            None => Ok(self),
        }
    }

    /// The size for the member at this position of a band, if it is tiled.
    fn get(self, position: usize) -> Option<&'a Int> {
        match self {
            TileSizes::All(size) => Some(size),
            TileSizes::Each(sizes) => sizes.get(position),
        }
    }

    /// The loops over the tiles of `levels`.
    fn tile_loops(self, levels: &[Level]) -> Result<Vec<Level>> {
        levels.iter().enumerate().map_while(|(position, level)| Some(strips(level, self.get(position)?))).collect()
    }
}

/// The loop over the strips of so many iterations of `level`.
pub fn strips(level: &Level, size: &Int) -> Result<Level> {
    let schedule = level.member.schedule.then(&on_times(1, Row::var(0), size))?;
    Ok(Level { member: Member { schedule, ..level.member }, loop_type: None, ..level.clone() })
}

/// The tree with all its permutable bands tiled.
pub fn tile(tree: &Tree, sizes: TileSizes) -> Result<Tree> {
    let tiler = Tiler { sizes: sizes.checked()? };
    Ok(Tree::new(tree.domain.clone(), tiler.node(&tree.root, &Outer::default())?))
}

/// The tree with the loops from `first` inwards tiled, whether or not they are permutable. One size is for
/// all loops up to the end of a permutable band, or else of the nest.
pub fn tile_from(tree: &Tree, first: &Named, sizes: TileSizes) -> Result<Tree> {
    edit(tree, first.place, |nest, start| {
        let available = nest.levels.len() - start;
        let in_band = (start..nest.levels.len()).take_while(|&level| nest.permutes(start, level)).count();
        let count = match sizes.checked()? {
            TileSizes::Each(sizes) => sizes.len(),
            TileSizes::All(_) if in_band == 0 => available,
            TileSizes::All(_) => in_band,
        };
        if count > available {
            let message = format!(
                "there are {count} sizes, but the perfect nest from `{}` inwards is only {available} deep",
                first.name
            );
            return Err(
                Error::invalid(message).with_help("`distribute` gives the statements of a loop their own loops")
            );
        }
        let mut tiles = sizes.tile_loops(&nest.levels[start..start + count])?;
        // A loop may be parallel only thanks to outer loops, which now come inside its tile loop.
        if count > in_band {
            tiles[1..].iter_mut().for_each(Level::forget_flags);
        }
        nest.split_before(start);
        nest.levels.splice(start..start, tiles);
        Ok(())
    })
}

/// Tells whether no dependence runs backwards in the last coordinate of some times, among the pairs
/// that agree on so many of the first coordinates.
pub type IsForward<'a> = &'a dyn Fn(&Union, usize) -> Result<bool>;

/// The tree in which just the longest runs of two or more interchangeable loops are permutable bands.
pub fn with_permutable_bands(tree: &Tree, is_forward: IsForward) -> Result<Tree> {
    edit_each(tree, &mut |mut nest, outer, depth| {
        let (mut times, mut band_start) = (outer.clone(), 0);
        for at in 0..nest.levels.len() {
            times = Band::of(vec![nest.levels[at].member.clone()]).appended_to(times)?;
            nest.levels[at].forget_flags();
            if at > 0 && is_forward(&times, depth + band_start)? {
                nest.levels[at - 1..=at].iter_mut().for_each(|level| level.is_permutable = true);
                nest.levels[at].permutes_with_outer = true;
            } else {
                band_start = at;
            }
        }
        Ok(Some(nest.into_node()))
    })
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

struct Tiler<'a> {
    sizes: TileSizes<'a>,
}

impl Tiler<'_> {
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
        let levels =
            if band.permutable { Nest::of(Node::Band(band.clone(), Box::new(Node::Leaf)))?.levels } else { Vec::new() };
        let tiles = band_of(&self.sizes.tile_loops(&levels)?);
        let sizes = (0..tiles.members.len()).filter_map(|position| self.sizes.get(position).cloned());
        outer.loops.extend((outer.depth..).zip(sizes));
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
