//! The walk from the root of a tree to its leaves, which tells each node the instances that reach it.

use zpoly_sets::budget;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Space, Union, joint_params};

use super::{Band, Node, Tree, padded, padded_to, time, timeless};

/// Where a node stands in its tree.
///
/// A *flat time* has a position for each band member and each sequence on the way from the root.
/// A sequence of a single branch takes none.
#[derive(Clone, Default)]
pub struct Place {
    /// The child to take at each node from the root.
    pub path: Vec<usize>,
    /// The position in the flat time of each member of the outer bands.
    members: Vec<usize>,
    /// The position in the flat time of each outer sequence, and the branch taken there.
    pub branches: Vec<(usize, usize)>,
}

/// A node, with the instances that reach it.
pub struct Visit<'a> {
    pub node: &'a Node,
    pub place: &'a Place,
    /// From those instances to the values of the members of the outer bands.
    pub times: &'a Union,
    /// For each member of a band, `times` with the further coordinates up to that member.
    pub member_times: &'a [Union],
}

/// Whether a `guard` node keeps instances from the nodes below it. It does in code, but not in iscc's `map`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Guards {
    Applied,
    Ignored,
}

pub type Visitor<'a> = &'a mut dyn FnMut(&Visit) -> Result<()>;

impl Place {
    /// How many loops are around it.
    pub fn depth(&self) -> usize {
        self.members.len()
    }

    /// How many positions the flat time has before it.
    pub fn time_length(&self) -> usize {
        self.members.len() + self.branches.len()
    }

    /// The values of the outer band members that meet the condition of a `context` or `guard` node.
    pub fn members_where(&self, condition: &Union) -> Result<Union> {
        let depth = self.depth();
        if condition.parts().iter().any(|part| ![0, depth].contains(&part.space().len())) {
            return Err(Error::invalid(format!("a context or a guard here has to be a set of {depth} band members")));
        }
        Ok(condition.filter_map(|part| {
            let dims = part.params().len() + depth;
            Some(part.map_disjuncts(Space::set(time(depth)), |set| set.embedded(dims, |dim| dim)))
        }))
    }

    /// `times`, with the numbers of the branches between the values of the members.
    fn flattened(&self, times: &Union) -> Union {
        times.filter_map(|part| {
            let (first, space) =
                (part.outputs().start, Space::map(part.space().input()?.clone(), time(self.time_length())));
            let moved = |dim: usize| if dim < first { dim } else { first + self.members[dim - first] };
            Some(part.map_disjuncts(space, |set| {
                let mut flat = set.embedded(first + self.time_length(), moved);
                for &(position, branch) in &self.branches {
                    flat.add_equality(Row::var(first + position) - &Int::from(branch));
                }
                flat
            }))
        })
    }

    fn child(&self, number: usize) -> Place {
        Place { path: [&self.path[..], &[number]].concat(), ..self.clone() }
    }
}

impl Tree {
    /// Shows `visitor` each node before those below it.
    pub fn walk(&self, guards: Guards, visitor: Visitor) -> Result<()> {
        Walk { guards, visitor }.node(&self.root, timeless(&self.domain), &Place::default())
    }

    /// The flat time of each instance, filled up with zeros to one length. `visitor` sees the nodes on the way.
    pub fn flat_times(&self, guards: Guards, visitor: Visitor) -> Result<Union> {
        let mut leaves = Vec::new();
        self.walk(guards, &mut |visit| {
            if let Node::Leaf = visit.node {
                leaves.push(visit.place.flattened(visit.times));
            }
            visitor(visit)
        })?;
        let params = joint_params([&self.domain].into_iter().chain(&leaves).map(Union::params));
        let parts = leaves.iter().flat_map(|leaf| leaf.with_params(&params).parts().to_vec()).collect();
        Ok(padded(&Union::new(params, parts)))
    }
}

struct Walk<'a> {
    guards: Guards,
    visitor: Visitor<'a>,
}

impl Walk<'_> {
    fn node(&mut self, node: &Node, times: Union, place: &Place) -> Result<()> {
        budget::check()?;
        let mut member_times: Vec<Union> = Vec::new();
        if let Node::Band(band, _) = node {
            for member in &band.members {
                let outer = member_times.last().unwrap_or(&times).clone();
                member_times.push(Band::of(vec![member.clone()]).appended_to(outer)?);
            }
        }
        (self.visitor)(&Visit { node, place, times: &times, member_times: &member_times })?;
        let mut below = place.child(0);
        let (child, times) = match node {
            Node::Leaf => return Ok(()),
            Node::Sequence(branches) | Node::Set(branches) => {
                for (number, branch) in branches.iter().enumerate() {
                    let mut below = place.child(number);
                    below.branches.extend((branches.len() > 1).then(|| (place.time_length(), number)));
                    self.node(&branch.child, times.intersect_domain(&branch.filter)?, &below)?;
                }
                return Ok(());
            }
            Node::Band(band, child) => {
                below.members.extend((place.time_length()..).take(band.members.len()));
                (child, member_times.pop().unwrap_or(times))
            }
            Node::Filter(filter, child) => (child, times.intersect_domain(filter)?),
            Node::Guard(guard, child) if self.guards == Guards::Applied => {
                (child, times.intersect_range(&place.members_where(guard)?)?)
            }
            Node::Guard(_, child) | Node::Context(_, child) | Node::Mark(_, child) => (child, times),
            Node::Extension(extension, child) => (child, extended(&times, extension, place.depth())?),
            Node::Expansion { expansion, child, .. } => (child, expansion.inverse().then(&times)?),
        };
        self.node(child, times, &below)
    }
}

/// `times`, with the instances that `extension` adds in each iteration of the `depth` outer loops.
fn extended(times: &Union, extension: &Union, depth: usize) -> Result<Union> {
    if extension.parts().iter().any(|part| part.inputs().len() != depth) {
        return Err(Error::invalid(format!("an extension here has to start from {depth} band members")));
    }
    let added = padded_to(&extension.inverse(), depth);
    Ok(times.union(&if depth > 0 { added.intersect_range(&times.range())? } else { added }))
}
