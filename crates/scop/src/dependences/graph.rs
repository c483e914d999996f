//! The dependence graph: statements are its vertices, and pairs of their instances its edges.
//!
//! A dependence is *carried* by the outermost loop in which its source and its sink are in different
//! iterations. A loop that carries none is parallel. Only parameters within the context count.

use std::fmt;

use zpoly_sets::budget;
use zpoly_sets::error::Result;
use zpoly_sets::num::Row;
use zpoly_sets::set::{Conjunct, Relation, Space, Tuple, Union};
use zpoly_sets::solve::Context;

use super::claims::{Claim, ClaimKind};
use super::timed_pairs::TimedPairs;
use super::witness::Witness;
use crate::model::{DependenceKind, Scop, name_of};

pub struct DependenceGraph {
    /// A set of parameters.
    pub(super) context: Union,
    edges: Vec<Edge>,
}

pub struct Edge {
    pub cause: Cause,
    /// From instances of one statement to those of another, or of the same.
    pub pairs: Union,
}

/// Why the two instances of a pair cannot run as they like.
#[derive(Clone, PartialEq, Eq)]
pub enum Cause {
    /// A dependence through this array.
    Dependence(DependenceKind, Tuple),
    /// Both update one cell of this array by a reduction. They may run in either order, but not at once.
    Conflict(Tuple),
    /// The user has said that they depend on each other.
    Given,
}

/// How pairs run along a loop, from the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direction {
    /// Each has the distance 0.
    Parallel,
    /// None has a negative distance.
    Forward,
    Backward,
}

impl Direction {
    /// For each worse direction, from the worst, the inequality on `distance` that a pair with it meets.
    pub(super) fn worse(self, distance: &Row) -> impl Iterator<Item = (Direction, Row)> {
        let all = [(Direction::Backward, distance.complement()), (Direction::Forward, distance - 1)];
        all.into_iter().filter(move |(direction, _)| *direction > self)
    }
}

impl Cause {
    pub fn array(&self) -> Option<&Tuple> {
        match self {
            Cause::Dependence(_, array) | Cause::Conflict(array) => Some(array),
            Cause::Given => None,
        }
    }

    /// Whether the source has to run before the sink.
    fn demands_order(&self) -> bool {
        !matches!(self, Cause::Conflict(_) | Cause::Dependence(DependenceKind::Reduction, _))
    }

    /// Whether a pair with this cause can refute `claim`.
    fn bears_on(&self, claim: &Claim) -> bool {
        self.demands_order() || matches!((self, claim.kind), (Cause::Conflict(_), ClaimKind::Coincident { .. }))
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Cause::Dependence(kind, array) => write!(f, "a {} dependence on {}", kind.name(), name_of(array)),
            Cause::Conflict(array) => write!(f, "a reduction on {}", name_of(array)),
            Cause::Given => f.write_str("a dependence"),
        }
    }
}

impl Edge {
    pub fn relation(&self) -> &Relation {
        &self.pairs.parts()[0]
    }

    /// Its pairs with their `times`, which are all of one length.
    fn timed(&self, times: &Union) -> Result<Option<(TimedPairs, Union)>> {
        budget::check()?;
        let has_times = |statement: &Tuple| !times.parts_from(statement).is_empty();
        if !self.relation().space().ends().is_some_and(|(source, sink)| has_times(source) && has_times(sink)) {
            return Ok(None);
        }
        let (times, pairs) = times.aligned(&self.pairs);
        let Some(part) = pairs.parts().first() else { return Ok(None) };
        Ok(Some((TimedPairs::new(part, &times)?, pairs.into_owned())))
    }
}

impl Scop {
    pub(crate) fn dependence_graph(&self) -> Result<DependenceGraph> {
        let mut graph = DependenceGraph::new(self.context.value.clone());
        let found = self.dependences_by_array()?;
        for kind in DependenceKind::VALIDITY.into_iter().chain([DependenceKind::Reduction]) {
            for dependence in found.iter().filter(|dependence| dependence.kind == kind) {
                graph.add(&Cause::Dependence(kind, dependence.array.clone()), &dependence.pairs);
            }
        }
        let mut updates = Union::default();
        for statement in self.live_statements() {
            for access in statement.live_accesses().filter(|it| it.reduction.is_some() && it.is_write()) {
                updates = updates.union(&statement.within_domain(&access.relation)?);
            }
        }
        for array in updates.range().parts().iter().filter_map(|cells| cells.space().output()) {
            let own = updates.filter_map(|part| (part.space().output() == Some(array)).then(|| part.clone()));
            graph.add(&Cause::Conflict(array.clone()), &own.then(&own.inverse())?);
        }
        Ok(graph)
    }
}

impl DependenceGraph {
    /// A graph without edges.
    pub(super) fn new(context: Union) -> DependenceGraph {
        DependenceGraph { context, edges: Vec::new() }
    }

    pub(super) fn add(&mut self, cause: &Cause, pairs: &Union) {
        let edge = |part: &Relation| Edge { cause: cause.clone(), pairs: pairs.with_parts([part.clone()]) };
        self.edges.extend(pairs.parts().iter().map(edge).filter(|edge| !edge.pairs.parts().is_empty()));
    }

    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// A dependence whose sink does not run after its source. All `times` have one length, here and below.
    pub fn broken_by(&self, times: &Union) -> Result<Option<Witness>> {
        let times = self.in_context(times)?;
        for edge in self.edges.iter().filter(|edge| edge.cause.demands_order()) {
            let Some((timed, pairs)) = edge.timed(&times)? else { continue };
            if let Some(witness) = Witness::among(timed.reversed(true), &edge.cause, &pairs)? {
                return Ok(Some(witness));
            }
        }
        Ok(None)
    }

    /// One of `claims` on `times` that is false, with a pair that refutes it.
    pub(super) fn refute<'a>(&self, claims: &'a [Claim], times: &Union) -> Result<Option<(&'a Claim, Witness)>> {
        let times = self.in_context(times)?;
        for edge in &self.edges {
            if let Some(refutation) = refutation_by(edge, claims, &times)? {
                return Ok(Some(refutation));
            }
        }
        Ok(None)
    }

    /// A pair that is carried by the loop which is the last coordinate of `times`.
    pub fn carried_by(&self, times: &Union) -> Result<Option<Witness>> {
        Ok(self.refute(&[Claim::of_parallel_loop(times)], times)?.map(|(_, witness)| witness))
    }

    /// The causes of all pairs that this loop carries, each once.
    pub fn all_carried_by(&self, times: &Union) -> Result<Vec<Cause>> {
        let (claim, times, mut causes) = ([Claim::of_parallel_loop(times)], self.in_context(times)?, Vec::new());
        for edge in &self.edges {
            if !causes.contains(&edge.cause) && refutation_by(edge, &claim, &times)?.is_some() {
                causes.push(edge.cause.clone());
            }
        }
        Ok(causes)
    }

    /// Whether no dependence runs backwards in the last coordinate of `times`, among those that the first
    /// `outer` coordinates do not carry.
    pub fn is_forward(&self, times: &Union, outer: usize) -> Result<bool> {
        Ok(self.refute(&[Claim::of_permutable_loop(times, outer)], times)?.is_none())
    }

    /// How some `pairs` over the parameters of the context run along a loop. `distance` may add floors to them.
    pub fn direction(&self, pairs: &Conjunct, distance: &dyn Fn(&mut Conjunct) -> Row) -> Result<Direction> {
        budget::check()?;
        let mut worst = Direction::Parallel;
        for mut pairs in self.parts_in_context(pairs) {
            let distance = distance(&mut pairs);
            let Some(mut pairs) = Context::new(&pairs)? else { continue };
            for (direction, condition) in worst.worse(&distance) {
                if pairs.admits(&condition)? {
                    worst = direction;
                    break;
                }
            }
        }
        Ok(worst)
    }

    /// Whether there is any of these `pairs`, which are over the parameters of the context.
    pub fn occurs(&self, pairs: &Conjunct) -> Result<bool> {
        for pairs in self.parts_in_context(pairs) {
            if pairs.if_nonempty()?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn parts_in_context(&self, pairs: &Conjunct) -> impl Iterator<Item = Conjunct> {
        self.context.disjuncts_in(&Space::params()).iter().filter_map(|known| {
            let mut pairs = pairs.clone();
            pairs.absorb(known, |dim| dim);
            pairs.simplified()
        })
    }

    fn in_context(&self, times: &Union) -> Result<Union> {
        self.context.aligned(times).1.intersect_params(&self.context)
    }
}

/// The first of `claims` that a pair of `edge` refutes, with that pair.
fn refutation_by<'a>(edge: &Edge, claims: &'a [Claim], times: &Union) -> Result<Option<(&'a Claim, Witness)>> {
    let is_concerned = |claim: &&Claim| edge.cause.bears_on(claim) && claim.concerns(edge.relation());
    let mut concerned = claims.iter().filter(is_concerned).peekable();
    if concerned.peek().is_none() {
        return Ok(None);
    }
    let Some((timed, pairs)) = edge.timed(times)? else { return Ok(None) };
    for claim in concerned {
        if let Some(witness) = Witness::among(claim.counterexamples(&timed), &edge.cause, &pairs)? {
            return Ok(Some((claim, witness)));
        }
    }
    Ok(None)
}
