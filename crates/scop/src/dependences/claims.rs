//! What a schedule tree says beyond the order of its instances.
//!
//! A tree claims that some loops are parallel, that some bands can be permuted, and that the
//! branches of a `set` node can run in any order. Each claim is about the pairs of instances that
//! reach its node in the same iteration of all outer loops. Once the tree is flattened to times,
//! those are the pairs whose times start alike, so a claim becomes a condition on two times.

use zpoly_loops::tree::{Band, Guards, Node, Tree, Visit};
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Relation, Tuple, Union};
use zpoly_sets::sorting::Sorting;

use super::graph::Direction;
use super::timed_pairs::TimedPairs;

pub struct Claim {
    pub kind: ClaimKind,
    /// The position in the time that it is about.
    position: usize,
    /// It is about the pairs whose times agree on so many positions.
    prefix: usize,
    /// The way to its node: the position in the time of each sequence above, and the branch taken.
    branches: Vec<(usize, usize)>,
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
    /// A claim on the statements that have `times`.
    fn new(kind: ClaimKind, position: usize, prefix: usize, times: &Union) -> Claim {
        let mut statements: Vec<Tuple> = times.parts().iter().filter_map(|it| it.space().input().cloned()).collect();
        statements.put_in_order();
        Claim { kind, position, prefix, branches: Vec::new(), statements }
    }

    /// That the last coordinate of `times` is a parallel loop.
    pub fn of_parallel_loop(times: &Union) -> Claim {
        Claim::new(ClaimKind::Coincident { member: 0 }, last_position(times), last_position(times), times)
    }

    /// That it can be in a permutable band with all coordinates but the first `outer`.
    pub fn of_permutable_loop(times: &Union, outer: usize) -> Claim {
        let position = last_position(times);
        Claim::new(ClaimKind::Permutable { member: position.saturating_sub(outer) }, position, outer, times)
    }

    /// Whether both statements of `pairs` reach the claim's node.
    pub fn concerns(&self, pairs: &Relation) -> bool {
        let reaches = |statement: &Tuple| self.statements.binary_search(statement).is_ok();
        pairs.space().ends().is_some_and(|(source, sink)| reaches(source) && reaches(sink))
    }

    /// The pairs for which the claim is false.
    pub fn counterexamples(&self, pairs: &TimedPairs) -> Vec<Conjunct> {
        let Some(gap) = pairs.gaps.get(self.position) else { return Vec::new() };
        let claimed =
            if let ClaimKind::Permutable { .. } = self.kind { Direction::Forward } else { Direction::Parallel };
        let mut found = Vec::new();
        for set in &pairs.sets {
            for (_, wrong_gap) in claimed.worse(gap) {
                let mut set = set.clone();
                for &(position, branch) in &self.branches {
                    set.add_equality(Row::var(pairs.first_time + position) - &Int::from(branch));
                }
                pairs.gaps[..self.prefix].iter().for_each(|gap| set.add_equality(gap.clone()));
                set.add_inequality(wrong_gap);
                found.extend(set.simplified());
            }
        }
        found
    }
}

fn last_position(times: &Union) -> usize {
    times.parts().first().map_or(0, |part| part.outputs().len().saturating_sub(1))
}

impl ClaimKind {
    /// The start of a sentence that goes on with the dependence that refutes the claim.
    pub fn refutation(self) -> String {
        match self {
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
    pub(super) claims: Vec<Claim>,
    /// The instances that reach a `context` node which does not hold for them.
    pub(super) outside_context: Union,
}

impl Flattened {
    pub fn of(tree: &Tree) -> Result<Flattened> {
        let (mut claims, mut outside_context) = (Vec::new(), Union::default());
        let times = tree.flat_times(Guards::Applied, &mut |visit| {
            match visit.node {
                Node::Band(band, _) => claims.append(&mut claims_of_band(band, visit)),
                Node::Set(branches) if branches.len() > 1 => claims.push(claim_at(visit, ClaimKind::Set, 0, 0)),
                Node::Context(context, _) => {
                    let outside = visit.times.subtract_range(&visit.place.members_where(context)?)?;
                    outside_context = outside_context.union(&outside.domain());
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok(Flattened { times, claims, outside_context })
    }
}

/// `position` and `prefix` count from the visited node.
fn claim_at(visit: &Visit, kind: ClaimKind, position: usize, prefix: usize) -> Claim {
    let start = visit.place.time_length();
    Claim { branches: visit.place.branches.clone(), ..Claim::new(kind, start + position, start + prefix, visit.times) }
}

fn claims_of_band(band: &Band, visit: &Visit) -> Vec<Claim> {
    let mut claims = Vec::new();
    for member in 0..band.members.len() {
        // The members of a permutable band can change places, so none may rely on those before it.
        let prefix = if band.permutable { 0 } else { member };
        if band.members[member].coincident {
            claims.push(claim_at(visit, ClaimKind::Coincident { member }, member, prefix));
        }
        if band.permutable && member > 0 {
            claims.push(claim_at(visit, ClaimKind::Permutable { member }, member, prefix));
        }
    }
    claims
}
