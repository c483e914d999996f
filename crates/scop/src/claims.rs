//! What a schedule tree says beyond the order of its instances.
//!
//! A tree claims that some loops are parallel, that some bands can be permuted, and that the
//! branches of a `set` node can run in any order. Each claim is about the pairs of instances that
//! reach its node in the same iteration of all outer loops. Once the tree is flattened to times,
//! those are the pairs whose times start alike, so a claim becomes a condition on two times.

use zpoly_loops::tree::{Band, Branch, Node, Tree, padded, padded_to, time, with_constants};
use zpoly_sets::budget;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Relation, Space, Tuple, Union, joint_params};
use zpoly_sets::sorting::Sorting;

use super::timed_pairs::TimedPairs;

pub struct Claim {
    pub kind: ClaimKind,
    /// The position in the time that it is about.
    position: usize,
    /// It is about the pairs whose times agree on so many positions.
    prefix: usize,
    /// The way to its node: the position in the time of each sequence above, and the branch taken.
    path: Vec<(usize, usize)>,
    /// The statements that reach its node, sorted.
    statements: Vec<Tuple>,
}

#[derive(Clone, Copy)]
pub enum ClaimKind {
    /// This member of a band gives each pair the distance 0. Members count from 0.
    Coincident { member: usize },
    /// This member of a band gives no pair a negative distance.
    Permutable { member: usize },
    /// No pair leads from one branch to another.
    Set,
}

impl Claim {
    /// Whether both statements of `pairs` reach the claim's node.
    pub fn concerns(&self, pairs: &Relation) -> bool {
        let reaches = |statement: &Tuple| self.statements.binary_search(statement).is_ok();
        pairs.space().ends().is_some_and(|(source, sink)| reaches(source) && reaches(sink))
    }

    /// The pairs for which the claim is false.
    pub fn counterexamples(&self, pairs: &TimedPairs) -> Vec<Conjunct> {
        let Some(gap) = pairs.gaps.get(self.position) else { return Vec::new() };
        let mut wrong_gaps = vec![gap.complement()];
        if !matches!(self.kind, ClaimKind::Permutable { .. }) {
            wrong_gaps.push(gap - 1);
        }
        let mut found = Vec::new();
        for (set, wrong_gap) in pairs.sets.iter().flat_map(|set| wrong_gaps.iter().map(move |gap| (set, gap))) {
            let mut set = set.clone();
            for &(position, branch) in &self.path {
                set.add_equality(Row::var(pairs.first_time + position) - &Int::from(branch));
            }
            pairs.gaps[..self.prefix].iter().for_each(|gap| set.add_equality(gap.clone()));
            set.add_inequality(wrong_gap.clone());
            found.extend(set.simplified());
        }
        found
    }

    /// The start of a sentence that goes on with the dependence that refutes the claim.
    pub fn refutation(&self) -> String {
        match self.kind {
            ClaimKind::Coincident { member } => {
                format!("member {} of a band is marked `coincident`, but it carries", member + 1)
            }
            ClaimKind::Permutable { member } => {
                format!("a band is marked `permutable`, but its member {} runs backwards along", member + 1)
            }
            ClaimKind::Set => "the branches of a `set` node may run in any order, but between them is".into(),
        }
    }
}

/// A tree as the code that is generated from it runs it.
pub struct Flattened {
    /// The time of each instance that the domain, the filters and the guards let run.
    pub times: Union,
    pub claims: Vec<Claim>,
    /// The instances that reach a `context` node which does not hold for them.
    pub outside_context: Union,
}

impl Flattened {
    pub fn of(tree: &Tree) -> Result<Flattened> {
        let timeless = |part: &Relation| Some(part.with_space(Space::map(part.space().output()?.clone(), time(0))));
        let mut walk = Walk::default();
        walk.node(&tree.root, tree.domain.filter_map(timeless), &Place::default())?;
        let params = joint_params([&tree.domain].into_iter().chain(&walk.leaves).map(Union::params));
        let parts = walk.leaves.iter().flat_map(|leaf| leaf.with_params(&params).parts().to_vec()).collect();
        let times = padded(&Union::new(params, parts));
        Ok(Flattened { times, claims: walk.claims, outside_context: walk.outside_context })
    }
}

/// Where a node stands in its tree.
#[derive(Clone, Default)]
struct Place {
    /// The positions in the time of the members of the outer bands.
    members: Vec<usize>,
    /// See [`Claim::path`].
    path: Vec<(usize, usize)>,
}

impl Place {
    /// How many positions the times have here.
    fn length(&self) -> usize {
        self.members.len() + self.path.len()
    }

    /// The map from the members of the outer bands to the time here.
    fn time_of_members(&self) -> Union {
        let depth = self.members.len();
        let mut pairs = Conjunct::universe(depth + self.length());
        for (member, position) in self.members.iter().enumerate() {
            pairs.add_equality(Row::var(depth + position) - Row::var(member));
        }
        for &(position, branch) in &self.path {
            pairs.add_equality(Row::var(depth + position) - &Int::from(branch));
        }
        let space = Space::map(time(depth), time(self.length()));
        Union::new([].into(), vec![Relation::new(space, 0, pairs.simplified().into_iter().collect())])
    }

    /// The times here that meet a condition on the parameters, or on the members of the outer bands.
    fn times_where(&self, condition: &Union) -> Result<Union> {
        let depth = self.members.len();
        if condition.parts().iter().any(|part| ![0, depth].contains(&part.space().len())) {
            return Err(Error::invalid(format!("a context or a guard here has to be a set of {depth} band members")));
        }
        let members = condition.filter_map(|part| {
            let dims = part.params().len() + depth;
            Some(part.map_disjuncts(Space::set(time(depth)), |set| set.embedded(dims, |dim| dim)))
        });
        self.time_of_members().apply(&members)
    }

    fn claim(&self, kind: ClaimKind, position: usize, prefix: usize, times: &Union) -> Claim {
        let mut statements: Vec<Tuple> =
            times.parts().iter().filter_map(|part| part.space().input().cloned()).collect();
        statements.put_in_order();
        Claim { kind, position, prefix, path: self.path.clone(), statements }
    }
}

#[derive(Default)]
struct Walk {
    leaves: Vec<Union>,
    claims: Vec<Claim>,
    outside_context: Union,
}

impl Walk {
    /// `times` maps the instances that reach `node` to the start of their time.
    fn node(&mut self, node: &Node, times: Union, place: &Place) -> Result<()> {
        budget::check()?;
        match node {
            Node::Leaf => self.leaves.push(times),
            Node::Band(band, child) => self.band(band, child, times, place)?,
            Node::Sequence(branches) => self.branches(branches, &times, place)?,
            Node::Set(branches) => {
                if branches.len() > 1 {
                    self.claims.push(place.claim(ClaimKind::Set, place.length(), place.length(), &times));
                }
                self.branches(branches, &times, place)?;
            }
            Node::Filter(filter, child) => self.node(child, times.intersect_domain(filter)?, place)?,
            Node::Guard(guard, child) => self.node(child, times.intersect_range(&place.times_where(guard)?)?, place)?,
            Node::Context(context, child) => {
                let outside = times.subtract_range(&place.times_where(context)?)?.domain();
                self.outside_context = self.outside_context.union(&outside);
                self.node(child, times, place)?;
            }
            Node::Mark(_, child) => self.node(child, times, place)?,
            Node::Extension(extension, child) => {
                let depth = place.members.len();
                if extension.parts().iter().any(|part| part.inputs().len() != depth) {
                    return Err(Error::invalid(format!("an extension here has to start from {depth} band members")));
                }
                let mut extra = padded_to(&extension.inverse(), depth).then(&place.time_of_members())?;
                if depth > 0 {
                    extra = extra.intersect_range(&times.range())?;
                }
                self.node(child, times.union(&extra), place)?;
            }
            Node::Expansion { expansion, child, .. } => self.node(child, expansion.inverse().then(&times)?, place)?,
        }
        Ok(())
    }

    fn band(&mut self, band: &Band, child: &Node, times: Union, place: &Place) -> Result<()> {
        let (start, mut inside) = (place.length(), place.clone());
        for (member, position) in (start..start + band.members.len()).enumerate() {
            // The members of a permutable band can change places, so none may rely on those before it.
            let prefix = if band.permutable { start } else { position };
            if band.members[member].coincident {
                self.claims.push(place.claim(ClaimKind::Coincident { member }, position, prefix, &times));
            }
            if band.permutable && member > 0 {
                self.claims.push(place.claim(ClaimKind::Permutable { member }, position, prefix, &times));
            }
            inside.members.push(position);
        }
        self.node(child, band.appended_to(times)?, &inside)
    }

    /// As in [`Tree::map`], a single branch takes no position in the time.
    fn branches(&mut self, branches: &[Branch], times: &Union, place: &Place) -> Result<()> {
        for (number, Branch { filter, child }) in branches.iter().enumerate() {
            let (mut times, mut inside) = (times.intersect_domain(filter)?, place.clone());
            if branches.len() > 1 {
                inside.path.push((place.length(), number));
                times = times.filter_map(|part| with_constants(part, 1, &Int::from(number)));
            }
            self.node(child, times, &inside)?;
        }
        Ok(())
    }
}
