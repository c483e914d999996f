//! Whether a schedule is legal.
//!
//! It is if, within the context, it gives each instance one time, and the sink of each dependence a
//! strictly later time than its source. Zeros fill up the shorter times. A tree also has to run nothing
//! else, and what it [claims](super::claims) has to be true.
//!
//! The check sees only the finished schedule and the whole graph, so it trusts nothing of how the
//! schedule was found.

use zpoly_loops::transform::Loops;
use zpoly_loops::tree::{Tree, padded};
use zpoly_sets::error::Result;
use zpoly_sets::set::Union;

use super::claims::{ClaimKind, Flattened};
use super::example::some_instance;
use super::graph::{Cause, DependenceGraph};
use super::timed_pairs::TimedPairs;
use super::witness::{Pair, Witness};
use crate::model::Scop;

/// What a schedule is checked against.
pub struct Validity {
    /// Each has to run once.
    instances: Union,
    /// Further instances that a tree is free to run.
    optional: Union,
    graph: DependenceGraph,
}

/// What is wrong with a schedule.
pub enum Objection {
    /// It runs other instances than it should, as this sentence tells.
    WrongInstances(String),
    BrokenDependence(Witness),
    FalseClaim(ClaimKind, Witness),
}

impl Scop {
    /// What a new schedule of this SCoP has to respect.
    pub fn validity(&self) -> Result<Validity> {
        let removed = self.statements.iter().filter(|statement| statement.removal.is_some());
        let optional = self.union_of(removed.flat_map(|statement| &statement.domain));
        Ok(Validity { instances: self.domain(), optional, graph: self.dependence_graph()? })
    }
}

impl Validity {
    /// What `schedule` has to respect if nothing is known but the pairs that depend on each other. It may
    /// cover only part of a statement's space, but it must not forget a statement.
    pub fn of_map(dependences: &Union, schedule: &Union) -> Result<Validity> {
        let (ends, timed) = (dependences.domain().union(&dependences.range()), schedule.domain());
        let forgotten = ends.filter_map(|part| timed.part(part.space()).is_none().then(|| part.clone()));
        Validity::of_dependences(dependences, timed.union(&forgotten), Union::default())
    }

    /// The same for the instances of a tree.
    pub fn of_tree(dependences: &Union, tree: &Tree) -> Result<Validity> {
        Validity::of_dependences(dependences, tree.domain.clone(), tree.map()?.domain())
    }

    fn of_dependences(dependences: &Union, instances: Union, optional: Union) -> Result<Validity> {
        let context = Scop::empty().context.value.with_params(instances.aligned(dependences).0.params()).into_owned();
        let mut graph = DependenceGraph::new(context);
        // An instance that reads and writes one cell is no reason to order anything.
        graph.add(&Cause::Given, &dependences.subtract(&dependences.domain().identity())?);
        Ok(Validity { instances, optional, graph })
    }

    /// What is wrong with `schedule`, with an example; `None` if it is legal.
    pub fn objection(&self, schedule: &Union) -> Result<Option<String>> {
        self.check_times(schedule)?.map(|objection| objection.sentence()).transpose()
    }

    /// What is wrong with the code that `tree` stands for, with an example; `None` if it is legal.
    pub fn objection_to_tree(&self, tree: &Tree) -> Result<Option<String>> {
        self.check_tree(&Flattened::of(tree)?)?.map(|objection| objection.sentence()).transpose()
    }

    /// Whether the last coordinate of `times` is a loop that carries no dependence.
    pub fn is_parallel(&self, times: &Union) -> Result<bool> {
        Ok(self.graph.carried_by(times)?.is_none())
    }

    /// The names of the loops of `tree` that carry no dependence.
    pub fn parallel_loops(&self, tree: &Tree) -> Result<Vec<String>> {
        let (loops, mut names) = (Loops::of(tree)?, Vec::new());
        for place in loops.all() {
            if self.is_parallel(&place.times)? {
                names.push(loops.name_of(place));
            }
        }
        Ok(names)
    }

    pub(crate) fn check_times(&self, schedule: &Union) -> Result<Option<Objection>> {
        let (instances, times) = (self.in_context(&self.instances)?, self.own_times(schedule)?);
        if let Some((instance, when)) = some_instance(&instances.subtract(&times.domain())?)? {
            return Ok(Some(Objection::WrongInstances(format!("the schedule gives {instance} no time{when}"))));
        }
        if let Some(Pair { instances: [instance, _], times: [late, early], condition }) = two_times(&instances, &times)?
        {
            let sentence = format!("the schedule gives {instance} two times, {early} and {late}{condition}");
            return Ok(Some(Objection::WrongInstances(sentence)));
        }
        Ok(self.graph.broken_by(&times)?.map(Objection::BrokenDependence))
    }

    pub(crate) fn check_tree(&self, tree: &Flattened) -> Result<Option<Objection>> {
        let wrong = |sentence| Ok(Some(Objection::WrongInstances(sentence)));
        let strays = tree.times.domain().subtract(&self.instances.union(&self.optional))?;
        if let Some((instance, when)) = some_instance(&self.in_context(&strays)?)? {
            return wrong(format!("the tree runs {instance}, which is not in the domain{when}"));
        }
        if let Some((instance, when)) = some_instance(&self.in_context(&tree.outside_context)?)? {
            return wrong(format!("a `context` node of the tree does not hold for {instance}{when}"));
        }
        if let Some(objection) = self.check_times(&tree.times)? {
            return Ok(Some(objection));
        }
        let refutation = self.graph.refute(&tree.claims, &self.own_times(&tree.times)?)?;
        Ok(refutation.map(|(claim, witness)| Objection::FalseClaim(claim.kind, witness)))
    }

    fn in_context(&self, instances: &Union) -> Result<Union> {
        instances.intersect_params(&self.graph.context)
    }

    /// `schedule` on the instances in the context, with times of one length.
    fn own_times(&self, schedule: &Union) -> Result<Union> {
        let schedule = self.graph.context.aligned(schedule).1;
        Ok(padded(&schedule.intersect_domain(&self.in_context(&self.instances)?)?))
    }
}

/// One of `instances` that has two `times`, the later one first.
fn two_times(instances: &Union, times: &Union) -> Result<Option<Pair>> {
    let same = instances.identity();
    let (times, same) = times.aligned(&same);
    for part in same.parts() {
        let reversed = TimedPairs::new(part, &times)?.reversed(false);
        if let Some(witness) = Witness::among(reversed, &Cause::Given, &same.with_parts([part.clone()]))? {
            return witness.pair().map(Some);
        }
    }
    Ok(None)
}

impl Objection {
    /// In the terms of the schedule, with an example.
    pub fn sentence(&self) -> Result<String> {
        Ok(match self {
            Objection::WrongInstances(sentence) => sentence.clone(),
            Objection::BrokenDependence(witness) => {
                let Pair { instances: [source, sink], times: [first, second], condition } = witness.pair()?;
                let times =
                    if first == second { format!("both at {first}") } else { format!("at {first} and {second}") };
                let cause = &witness.cause;
                format!(
                    "the schedule breaks {cause}: {source} has to run before {sink}, but they would run {times}{condition}"
                )
            }
            Objection::FalseClaim(kind, witness) => {
                let Pair { instances: [source, sink], condition, .. } = witness.pair()?;
                format!("{} {}, from {source} to {sink}{condition}", kind.refutation(), witness.cause)
            }
        })
    }

    /// The dependence that would no longer hold if the code ran, if that is what is wrong.
    pub fn broken_dependence(&self) -> Option<&Witness> {
        match self {
            Objection::BrokenDependence(witness) | Objection::FalseClaim(ClaimKind::Coincident { .. }, witness) => {
                Some(witness)
            }
            _ => None,
        }
    }
}
