//! Schedule trees: an order of statement instances, given as nested loops and sequences.
//!
//! The root holds the domain. On the way to a leaf, each band appends coordinates to an instance's
//! time, and each sequence sends the instance to one of its branches.
//!
//! T. Grosser, S. Verdoolaege, A. Cohen, "Polyhedral AST generation is more than scanning polyhedra",
//! TOPLAS 37(4), 2015.

mod recovery;
mod walk;

pub use recovery::Recovered;
pub use walk::{Guards, Place, Visit};

use std::sync::Arc;

use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Row;
use zpoly_sets::set::{Conjunct, Name, Relation, Space, Tuple, Union};

use crate::forms::whole_spaces;

/// The sets and maps of a tree need not list the same parameters. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Tree {
    pub domain: Union,
    pub root: Arc<Node>,
}

#[derive(Clone, Debug)]
pub enum Node {
    Leaf,
    Band(Band, Box<Node>),
    /// Branches that run one after the other.
    Sequence(Vec<Branch>),
    /// Branches that may run in any order.
    Set(Vec<Branch>),
    /// Keeps only these instances.
    Filter(Union, Box<Node>),
    /// What is known about the parameters and the members of the outer bands.
    Context(Union, Box<Node>),
    /// A condition on the parameters and the members of the outer bands, which the code must test.
    Guard(Union, Box<Node>),
    /// A label, which becomes a comment in generated code.
    Mark(Name, Box<Node>),
    /// A map from the members of the outer bands to further instances.
    Extension(Union, Box<Node>),
    /// Replaces each instance by those that `expansion` maps it to. `contraction` leads back.
    Expansion {
        contraction: Union,
        expansion: Union,
        child: Box<Node>,
    },
}

#[derive(Clone, Debug)]
pub struct Branch {
    pub filter: Union,
    pub child: Node,
}

/// Nested loops, the outermost first.
#[derive(Clone, Debug, Default)]
pub struct Band {
    pub members: Vec<Member>,
    /// Whether the members may be interchanged, and so tiled.
    pub permutable: bool,
    /// Options for loop generation, such as `{ unroll[0] }`.
    pub options: Union,
}

#[derive(Clone, Debug)]
pub struct Member {
    /// A function from the instances to an unnamed tuple of one coordinate.
    pub schedule: Union,
    /// Whether the loop carries no dependence, so that it may run in parallel.
    pub coincident: bool,
}

impl Tree {
    pub fn new(domain: Union, root: Node) -> Tree {
        Tree { domain, root: Arc::new(root) }
    }

    /// The flat schedule: the time of each instance, padded with zeros to one length. As in iscc,
    /// filters restrict it, but the domain's constraints do not.
    pub fn map(&self) -> Result<Union> {
        let unbounded = Tree { domain: whole_spaces(&self.domain), root: self.root.clone() };
        unbounded.flat_times(Guards::Ignored, &mut |visit| match visit.node {
            Node::Extension(..) => Err(Error::invalid("a tree with an extension node has no flat schedule")),
            _ => Ok(()),
        })
    }

    /// The [`map`](Tree::map), only on the domain.
    pub fn bounded_map(&self) -> Result<Union> {
        self.map()?.intersect_domain(&self.domain)
    }

    /// Every set and map in the tree.
    pub fn unions(&self) -> Vec<&Union> {
        let (mut unions, mut open) = (vec![&self.domain], vec![&*self.root]);
        while let Some(node) = open.pop() {
            match node {
                Node::Leaf | Node::Mark(..) => {}
                Node::Band(band, _) => {
                    unions.extend(band.members.iter().map(|member| &member.schedule).chain([&band.options]))
                }
                Node::Sequence(branches) | Node::Set(branches) => {
                    unions.extend(branches.iter().map(|branch| &branch.filter))
                }
                Node::Filter(union, _)
                | Node::Context(union, _)
                | Node::Guard(union, _)
                | Node::Extension(union, _) => unions.push(union),
                Node::Expansion { contraction, expansion, .. } => unions.extend([contraction, expansion]),
            }
            open.extend(node.children().into_iter().rev());
        }
        unions
    }
}

impl Node {
    /// The nodes directly below.
    pub fn children(&self) -> Vec<&Node> {
        match self {
            Node::Leaf => Vec::new(),
            Node::Sequence(branches) | Node::Set(branches) => branches.iter().map(|branch| &branch.child).collect(),
            Node::Band(_, child) | Node::Mark(_, child) | Node::Expansion { child, .. } => vec![child],
            Node::Filter(_, child) | Node::Context(_, child) | Node::Guard(_, child) | Node::Extension(_, child) => {
                vec![child]
            }
        }
    }

    pub fn children_mut(&mut self) -> Vec<&mut Node> {
        match self {
            Node::Leaf => Vec::new(),
            Node::Sequence(branches) | Node::Set(branches) => branches.iter_mut().map(|it| &mut it.child).collect(),
            Node::Band(_, child) | Node::Mark(_, child) | Node::Expansion { child, .. } => vec![child],
            Node::Filter(_, child) | Node::Context(_, child) | Node::Guard(_, child) | Node::Extension(_, child) => {
                vec![child]
            }
        }
    }

    /// Whether this node or one below it passes `test`.
    pub fn any(&self, test: &impl Fn(&Node) -> bool) -> bool {
        test(self) || self.children().into_iter().any(|child| child.any(test))
    }

    pub fn has_loop(&self) -> bool {
        self.any(&|node| matches!(node, Node::Band(band, _) if !band.members.is_empty()))
    }

    /// The node that is reached by taking these children in turn.
    pub fn descendant_mut(&mut self, path: &[usize]) -> &mut Node {
        path.iter().fold(self, |node, &child| node.children_mut().swap_remove(child))
    }
}

impl Band {
    /// A band of which nothing more is known.
    pub fn of(members: Vec<Member>) -> Band {
        Band { members, ..Band::default() }
    }

    /// The map from each of `instances` to the values of the members.
    pub fn times_of(&self, instances: &Union) -> Result<Union> {
        self.appended_to(timeless(instances))
    }

    /// The map `times`, with a further coordinate for each member.
    pub fn appended_to(&self, mut times: Union) -> Result<Union> {
        for member in &self.members {
            times = times.cross_range(&member.schedule)?.filter_map(|part| {
                Some(part.with_space(Space::map(part.space().input()?.clone(), time(part.outputs().len()))))
            });
        }
        Ok(times)
    }
}

/// The space of time vectors of this length: an unnamed tuple.
pub fn time(length: usize) -> Tuple {
    Tuple::flat(None, vec![None; length])
}

/// The map from each element of `set` to the empty time vector `[]`.
pub fn timeless(set: &Union) -> Union {
    set.filter_map(|part| Some(part.with_space(Space::map(part.space().output()?.clone(), time(0)))))
}

/// The map with all outputs in one unnamed tuple. Zeros fill up the shorter ones.
pub fn padded(times: &Union) -> Union {
    padded_to(times, times.parts().iter().map(|part| part.outputs().len()).max().unwrap_or(0))
}

/// As [`padded`], to a given `length`.
pub fn padded_to(times: &Union, length: usize) -> Union {
    times.filter_map(|part| with_zeros(part, length - part.outputs().len()))
}

/// The map with `count` further outputs that are 0.
fn with_zeros(part: &Relation, count: usize) -> Option<Relation> {
    let space = Space::map(part.space().input()?.clone(), time(part.outputs().len() + count));
    let extend = |set: &Conjunct| {
        let mut longer = set.embedded(part.dims() + count, |dim| dim);
        (part.dims()..part.dims() + count).for_each(|dim| longer.add_equality(Row::var(dim)));
        longer
    };
    Some(part.map_disjuncts(space, extend))
}
