//! Whether a new schedule keeps a SCoP's meaning, and the SCoP with that schedule.
//!
//! A schedule is legal if, within the context, it gives each instance one time, and the sink of
//! each dependence a strictly later time than its source. Zeros fill up the shorter times.
//! A tree also has to run nothing else, and what it [claims](super::claims) has to be true.

use zpoly_loops::tree::{Tree, padded, time};
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Row;
use zpoly_sets::set::{Conjunct, Relation, Space, Union, lex_positive};

use super::claims::{Claim, ClaimKind, Flattened};
use super::example::{Example, some_instance};
use super::formula::Formula;
use super::model::{DependenceKind, Scop, name_of};
use super::timed_pairs::TimedPairs;

/// What a schedule is checked against.
pub struct Validity {
    /// A set of parameters. Only these values are checked.
    pub context: Union,
    /// Each has to run once.
    pub instances: Union,
    /// Further instances that a tree is free to run.
    pub optional: Union,
    pub dependences: Vec<Demand>,
    /// Pairs that may run in either order, but not at once.
    pub conflicts: Vec<Demand>,
}

/// Pairs of instances, and what messages call them: `a read-after-write dependence on A`.
pub struct Demand {
    pub description: String,
    pub pairs: Union,
}

impl Validity {
    /// What is wrong with `schedule`, with an example; `None` if it is legal.
    pub fn objection(&self, schedule: &Union) -> Result<Option<String>> {
        let instances = self.instances.intersect_params(&self.context)?;
        let schedule = self.times(schedule)?;
        if let Some((instance, when)) = some_instance(&instances.subtract(&schedule.domain())?)? {
            return Ok(Some(format!("the schedule gives {instance} no time{when}")));
        }
        if let Some([instance, _, first, second, when]) = disorder(&instances.identity(), &schedule, false)? {
            return Ok(Some(format!("the schedule gives {instance} two times, {second} and {first}{when}")));
        }
        for Demand { description, pairs } in &self.dependences {
            let Some([source, sink, first, second, when]) = disorder(pairs, &schedule, true)? else { continue };
            let times = if first == second { format!("both at {first}") } else { format!("at {first} and {second}") };
            return Ok(Some(format!(
                "the schedule breaks {description}: {source} has to run before {sink}, but they would run {times}{when}"
            )));
        }
        Ok(None)
    }

    /// What is wrong with the code that `tree` stands for, with an example; `None` if it is legal.
    pub fn objection_to_tree(&self, tree: &Tree) -> Result<Option<String>> {
        let Flattened { times, claims, outside_context } = Flattened::of(tree)?;
        let strays = times.domain().subtract(&self.instances.union(&self.optional))?;
        if let Some((instance, when)) = some_instance(&strays.intersect_params(&self.context)?)? {
            return Ok(Some(format!("the tree runs {instance}, which is not in the domain{when}")));
        }
        if let Some((instance, when)) = some_instance(&outside_context.intersect_params(&self.context)?)? {
            return Ok(Some(format!("a `context` node of the tree does not hold for {instance}{when}")));
        }
        if let Some(objection) = self.objection(&times)? {
            return Ok(Some(objection));
        }
        let times = self.times(&times)?;
        let dependences = self.dependences.iter().map(|demand| (demand, true));
        for (demand, is_ordered) in dependences.chain(self.conflicts.iter().map(|demand| (demand, false))) {
            let applies = |claim: &&Claim| is_ordered || matches!(claim.kind, ClaimKind::Coincident { .. });
            let claims: Vec<&Claim> = claims.iter().filter(applies).collect();
            if let Some(objection) = false_claim(&claims, demand, &times)? {
                return Ok(Some(objection));
            }
        }
        Ok(None)
    }

    /// `schedule` on the instances in the context, with times of one length.
    fn times(&self, schedule: &Union) -> Result<Union> {
        let schedule = self.context.aligned(schedule).1;
        Ok(padded(&schedule.intersect_domain(&self.instances.intersect_params(&self.context)?)?))
    }
}

/// The first of `claims` that a pair of `demand` refutes, with that pair.
fn false_claim(claims: &[&Claim], demand: &Demand, times: &Union) -> Result<Option<String>> {
    let (times, pairs) = times.aligned(&demand.pairs);
    for part in pairs.parts() {
        let mut concerned = claims.iter().filter(|claim| claim.concerns(part)).peekable();
        if concerned.peek().is_none() {
            continue;
        }
        let timed = TimedPairs::new(part, &times)?;
        for claim in concerned {
            if let Some(mut point) = Example::among(&claim.counterexamples(&timed), pairs.params())? {
                let [source, sink] = [part.space().input(), part.space().output()].map(|tuple| point.take(tuple));
                let (refutation, description) = (claim.refutation(), &demand.description);
                return Ok(Some(format!("{refutation} {description}, from {source} to {sink}{}", point.condition)));
            }
        }
    }
    Ok(None)
}

/// A pair whose first instance runs later than its second, or with `or_together` at the same
/// time. Gives the two instances, their times, and the values of the parameters.
fn disorder(pairs: &Union, schedule: &Union, or_together: bool) -> Result<Option<[String; 5]>> {
    let (schedule, pairs) = schedule.aligned(pairs);
    for part in pairs.parts() {
        let TimedPairs { sets, gaps, .. } = TimedPairs::new(part, &schedule)?;
        let delays: Vec<Row> = gaps.iter().map(|gap| -gap).collect();
        let wrong = sets.into_iter().flat_map(|set| lex_positive(set, &delays, or_together));
        let wrong: Vec<Conjunct> = wrong.filter_map(Conjunct::simplified).collect();
        if let Some(mut point) = Example::among(&wrong, pairs.params())? {
            let time = time(gaps.len());
            let tuples = [part.space().input(), part.space().output(), Some(&time), Some(&time)];
            let [source, sink, first, second] = tuples.map(|tuple| point.take(tuple));
            return Ok(Some([source, sink, first, second, point.condition]));
        }
    }
    Ok(None)
}

impl Scop {
    /// What a new schedule of this SCoP has to respect.
    pub fn validity(&self) -> Result<Validity> {
        let found = self.dependences_by_array()?;
        let of_kind = |kind: DependenceKind| {
            found.iter().filter(move |dependence| dependence.kind == kind).map(move |dependence| Demand {
                description: format!("a {} dependence on {}", kind.name(), name_of(&dependence.array)),
                pairs: dependence.pairs.clone(),
            })
        };
        let removed = self.statements.iter().filter(|statement| statement.removal.is_some());
        Ok(Validity {
            context: self.context.value.clone(),
            instances: self.domain(),
            optional: self.union_of(removed.flat_map(|statement| &statement.domain)),
            dependences: DependenceKind::VALIDITY.into_iter().flat_map(of_kind).collect(),
            conflicts: self.reduction_conflicts()?,
        })
    }

    /// For each array, the updates by reductions that go to the same cell.
    fn reduction_conflicts(&self) -> Result<Vec<Demand>> {
        let mut updates = Union::default();
        for statement in self.live_statements() {
            for access in statement.live_accesses().filter(|it| it.reduction.is_some() && it.is_write()) {
                updates = updates.union(&statement.within_domain(&access.relation)?);
            }
        }
        let mut conflicts = Vec::new();
        for array in updates.range().parts().iter().filter_map(|cells| cells.space().output()) {
            let own = updates.filter_map(|part| (part.space().output() == Some(array)).then(|| part.clone()));
            let description = format!("a reduction on {}", name_of(array));
            conflicts.push(Demand { description, pairs: own.then(&own.inverse())? });
        }
        Ok(conflicts)
    }

    /// The SCoP with this schedule, if it is legal. All times get the same length.
    pub fn rescheduled(&self, schedule: &Union) -> Result<Scop> {
        let schedule = self.own_times(schedule)?;
        match self.validity()?.objection(&schedule)? {
            Some(objection) => Err(Error::invalid(objection)),
            None => self.with_times(&schedule),
        }
    }

    /// The SCoP with this tree as its schedule, if it is legal.
    pub fn rescheduled_by_tree(&self, tree: &Tree) -> Result<Scop> {
        let schedule = self.own_times(&Flattened::of(tree)?.times)?;
        match self.validity()?.objection_to_tree(tree)? {
            Some(objection) => Err(Error::invalid(objection)),
            None => Ok(Scop { tree: Some(tree.clone()), ..self.with_times(&schedule)? }),
        }
    }

    /// `schedule` on the instances and over the parameters of this SCoP, with times of one length.
    fn own_times(&self, schedule: &Union) -> Result<Union> {
        Ok(padded(&self.over_own_params(&schedule.intersect_domain(&self.domain())?)?))
    }

    fn with_times(&self, schedule: &Union) -> Result<Scop> {
        let length = schedule.parts().first().map_or(0, |part| part.outputs().len());
        let mut scop = Scop { tree: None, remarks: None, ..self.draft() };
        for statement in &mut scop.statements {
            let Some(tuple) = statement.tuple() else { continue };
            let space = Space::map(tuple.clone(), time(length));
            // Polly wants a time even for a statement that never runs or has been removed.
            let times = match schedule.part(&space) {
                Some(part) => schedule.with_parts([part.clone()]).coalesce()?,
                None => schedule.with_parts([at_time_zero(space, self.params().len())]),
            };
            statement.schedule = Some(Formula::of(&times)?);
        }
        Ok(scop)
    }

    /// `schedule` without the parameters that this SCoP lacks. It must not depend on them.
    fn over_own_params(&self, schedule: &Union) -> Result<Union> {
        let schedule = self.context.value.aligned(schedule).1.normal_form()?;
        let foreign = self.params().len()..schedule.params().len();
        let mut parts = Vec::new();
        for part in schedule.parts() {
            let is_used =
                |&param: &usize| part.disjuncts().iter().any(|set| set.flattened().rows().any(|row| row.uses(param)));
            if let Some(param) = foreign.clone().find(is_used) {
                let name = &schedule.params()[param];
                return Err(Error::invalid(format!(
                    "the schedule depends on `{name}`, which is no parameter of the SCoP"
                )));
            }
            let disjuncts = part.disjuncts().iter().filter_map(|set| set.project_out(foreign.clone()).simplified());
            parts.push(Relation::new(part.space().clone(), foreign.start, disjuncts.collect()));
        }
        Ok(self.union(parts))
    }
}

fn at_time_zero(space: Space, params: usize) -> Relation {
    let universe = Relation::universe(space.clone(), params);
    universe.map_disjuncts(space, |set| {
        let mut set = set.clone();
        universe.outputs().for_each(|dim| set.add_equality(Row::var(dim)));
        set
    })
}
