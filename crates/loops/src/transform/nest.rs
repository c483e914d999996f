//! Perfectly nested loops, taken out of their bands so that they can be changed one by one.

use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Name, Relation, Space, Tuple, Union};

use super::loops::TreeLoop;
use crate::tree::{Band, Guards, Member, Node, Tree};

pub const UNROLL: &str = "unroll";

/// A member of a band, with what its band says of it.
#[derive(Clone)]
pub struct Level {
    pub member: Member,
    /// `unroll`, `atomic` or `separate`.
    pub loop_type: Option<Name>,
    /// Whether it is in one permutable band with the loop directly around it.
    pub permutes_with_outer: bool,
    /// Whether its band is permutable, which a band of one member may be too.
    pub is_permutable: bool,
}

/// The loops of directly nested bands, and what is inside them all.
pub struct Nest {
    pub levels: Vec<Level>,
    pub body: Node,
}

impl Level {
    pub fn new(member: Member) -> Level {
        Level { member, loop_type: None, permutes_with_outer: false, is_permutable: false }
    }

    pub fn is_unrolled(&self) -> bool {
        self.loop_type.as_deref() == Some(UNROLL)
    }

    /// Takes back all that was claimed of it.
    pub fn forget_flags(&mut self) {
        (self.member.coincident, self.permutes_with_outer, self.is_permutable) = (false, false, false);
    }
}

impl Nest {
    /// The bands at the top of `node`. Options that name iterations, such as `isolate`, are dropped.
    pub fn of(mut node: Node) -> Result<Nest> {
        let mut levels = Vec::new();
        while let Node::Band(band, child) = node {
            for (position, member) in band.members.iter().enumerate() {
                levels.push(Level {
                    member: member.clone(),
                    loop_type: loop_type(&band.options, position)?,
                    permutes_with_outer: band.permutable && position > 0,
                    is_permutable: band.permutable,
                });
            }
            node = *child;
        }
        Ok(Nest { levels, body: node })
    }

    /// Bands again: one for each run of loops that permute, and one for each other loop.
    pub fn into_node(self) -> Node {
        let bands = self.levels.chunk_by(|outer, inner| outer.is_permutable && inner.permutes_with_outer);
        bands.rev().fold(self.body, |child, levels| Node::Band(band_of(levels), Box::new(child)))
    }

    /// Whether the loops from `outer` to `inner` are in one permutable band.
    pub fn permutes(&self, outer: usize, inner: usize) -> bool {
        self.levels[outer].is_permutable && self.levels[outer + 1..=inner].iter().all(|it| it.permutes_with_outer)
    }

    /// Starts a new band at this level, if there is one.
    pub fn split_before(&mut self, level: usize) {
        self.levels.get_mut(level).into_iter().for_each(|level| level.permutes_with_outer = false);
    }

    /// Takes back what was claimed of the loops from `first` to `last`.
    pub fn forget_flags(&mut self, first: usize, last: usize) {
        self.levels[first..=last].iter_mut().for_each(Level::forget_flags);
        self.split_before(last + 1);
    }
}

pub fn band_of(levels: &[Level]) -> Band {
    let option = |(position, level): (usize, &Level)| {
        Some(member_option(Tuple::flat(Some(level.loop_type.clone()?), vec![None]), position))
    };
    Band {
        members: levels.iter().map(|level| level.member.clone()).collect(),
        permutable: levels.iter().all(|level| level.is_permutable),
        options: Union::new([].into(), levels.iter().enumerate().filter_map(option).collect()),
    }
}

/// The option `tuple[position]`.
pub fn member_option(tuple: Tuple, position: usize) -> Relation {
    let mut point = Conjunct::universe(1);
    point.add_equality(Row::var(0) - &Int::from(position));
    Relation::new(Space::set(tuple), 0, point.simplified().into_iter().collect())
}

fn loop_type(options: &Union, position: usize) -> Result<Option<Name>> {
    for tuple in options.parts().iter().filter_map(|part| part.space().output()) {
        if tuple.len() == 1 && tuple.halves().is_none() {
            let asked = Union::new([].into(), vec![member_option(tuple.clone(), position)]);
            if !options.intersect(&asked)?.is_empty()? {
                return Ok(tuple.name().cloned());
            }
        }
    }
    Ok(None)
}

/// The path to the first band of the nest that `place` is in, and the level of `place` in that nest.
pub fn locate<'a>(tree: &Tree, place: &'a TreeLoop) -> (&'a [usize], usize) {
    let (mut node, mut start, mut outer) = (&*tree.root, 0, 0);
    for (step, &child) in place.path.iter().enumerate() {
        match node {
            Node::Band(band, _) => outer += band.members.len(),
            _ => (start, outer) = (step + 1, 0),
        }
        node = node.children()[child];
    }
    (&place.path[..start], outer + place.position)
}

/// The tree with what `change` makes of the node at `path`.
pub fn replace(tree: &Tree, path: &[usize], change: impl FnOnce(Node) -> Result<Node>) -> Result<Tree> {
    let mut root = (*tree.root).clone();
    let node = root.descendant_mut(path);
    node.children_mut().into_iter().try_for_each(free_from_outer_loops)?;
    *node = change(std::mem::replace(node, Node::Leaf))?;
    Ok(Tree::new(tree.domain.clone(), root))
}

/// The tree with the nest around `place` changed. `change` also gets the level of `place`.
pub fn edit(tree: &Tree, place: &TreeLoop, change: impl FnOnce(&mut Nest, usize) -> Result<()>) -> Result<Tree> {
    let (path, level) = locate(tree, place);
    replace(tree, path, |node| {
        let mut nest = Nest::of(node)?;
        change(&mut nest, level)?;
        Ok(nest.into_node())
    })
}

/// Gives the replacement for a nest, if any. It also gets the times of the loops around the nest, and their number.
pub type NestChange<'a> = &'a mut dyn FnMut(Nest, &Union, usize) -> Result<Option<Node>>;

/// The tree with `change` applied to each perfect nest, the inner ones first.
pub fn edit_each(tree: &Tree, change: NestChange) -> Result<Tree> {
    let (mut nests, mut is_below_band) = (Vec::new(), false);
    tree.walk(Guards::Ignored, &mut |visit| {
        let is_band = matches!(visit.node, Node::Band(..));
        nests.extend((is_band && !is_below_band).then(|| (visit.place.clone(), visit.times.clone())));
        is_below_band = is_band;
        Ok(())
    })?;
    let mut root = (*tree.root).clone();
    // In this order no change moves a nest that is still to come.
    for (place, times) in nests.iter().rev() {
        let node = root.descendant_mut(&place.path);
        if let Some(changed) = change(Nest::of(node.clone())?, times, place.depth())? {
            *node = changed;
        }
    }
    Ok(Tree::new(tree.domain.clone(), root))
}

/// Drops the options that name iterations of the outer loops, and refuses the nodes that do.
fn free_from_outer_loops(node: &mut Node) -> Result<()> {
    let refuse = |kind: &str| Err(Error::invalid(format!("a `{kind}` node inside refers to the loops as they are")));
    match node {
        Node::Band(band, _) => {
            let is_plain = |part: &Relation| part.space().output().is_some_and(|tuple| tuple.halves().is_none());
            band.options = band.options.filter_map(|part| is_plain(part).then(|| part.clone()));
        }
        Node::Context(set, _) if !set.is_parameter_set() => return refuse("context"),
        Node::Guard(set, _) if !set.is_parameter_set() => return refuse("guard"),
        _ => {}
    }
    node.children_mut().into_iter().try_for_each(free_from_outer_loops)
}

/// Takes back all claims in `node`, because other pairs of instances now reach it together.
pub fn forget_claims(node: &mut Node) {
    match node {
        Node::Band(band, _) => {
            band.permutable = false;
            band.members.iter_mut().for_each(|member| member.coincident = false);
        }
        Node::Set(branches) => *node = Node::Sequence(std::mem::take(branches)),
        _ => {}
    }
    node.children_mut().into_iter().for_each(forget_claims);
}
