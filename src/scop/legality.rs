//! Whether a new schedule keeps a SCoP's meaning, and the SCoP with that schedule.
//!
//! A schedule is legal if, within the context, it gives each instance one time, and the sink of
//! each dependence a strictly later time than its source. Zeros fill up the shorter times.

use super::dependences::Hazard;
use super::formula::Formula;
use super::model::{Scop, name_of};
use crate::analysis::tree::{padded, time};
use crate::budget;
use crate::error::{Error, Result};
use crate::num::{Int, Row};
use crate::set::{Conjunct, Name, Relation, Space, Tuple, Union, lex_positive};
use crate::solve::Context;

impl Scop {
    /// What is wrong with `schedule`, with an example; `None` if it is legal.
    pub fn objection(&self, schedule: &Union) -> Result<Option<String>> {
        let dependences = self.dependences_by_array()?;
        let (context, schedule) = self.context.value.aligned(schedule);
        let instances = self.domain().intersect_params(&context)?;
        let schedule = padded(&schedule.intersect_domain(&instances)?);
        let untimed = instances.subtract(&schedule.domain())?;
        for part in untimed.parts() {
            if let Some(mut point) = Example::among(part.disjuncts(), context.params())? {
                let instance = point.take(part.space().output());
                return Ok(Some(format!("the schedule gives {instance} no time{}", point.condition)));
            }
        }
        if let Some([instance, _, first, second, when]) = disorder(&instances.identity(), &schedule, false)? {
            return Ok(Some(format!("the schedule gives {instance} two times, {second} and {first}{when}")));
        }
        for hazard in Hazard::BINDING {
            for dependence in dependences.iter().filter(|dependence| dependence.hazard == hazard) {
                let pairs = dependence.pairs.with_params(context.params());
                let Some([source, sink, first, second, when]) = disorder(&pairs, &schedule, true)? else { continue };
                let (kind, array) = (hazard.name(), name_of(&dependence.array));
                let times =
                    if first == second { format!("both at {first}") } else { format!("at {first} and {second}") };
                return Ok(Some(format!(
                    "the schedule breaks a {kind} dependence on {array}: \
                     {source} has to run before {sink}, but they would run {times}{when}"
                )));
            }
        }
        Ok(None)
    }

    /// The SCoP with this schedule, if it is legal. All times get the same length.
    pub fn rescheduled(&self, schedule: &Union) -> Result<Scop> {
        let schedule = padded(&self.over_own_params(&schedule.intersect_domain(&self.domain())?)?);
        if let Some(objection) = self.objection(&schedule)? {
            return Err(Error::invalid(objection));
        }
        let length = schedule.parts().first().map_or(0, |part| part.outputs().len());
        let mut scop = self.draft();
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

/// The `pairs` with the time of their first instance and then that of their second as further
/// dimensions, and by how much the second time exceeds the first at each position.
pub fn with_times(pairs: &Relation, schedule: &Union) -> Result<(Vec<Conjunct>, Vec<Row>)> {
    let times = |instances: Option<&Tuple>| schedule.parts_from(instances?).first();
    let Some((first, second)) = times(pairs.space().input()).zip(times(pairs.space().output())) else {
        return Ok(Default::default());
    };
    let (start, length) = (pairs.dims(), first.outputs().len());
    let mut timed = Vec::new();
    for set in pairs.disjuncts() {
        for (early, late) in first.disjuncts().iter().flat_map(|a| second.disjuncts().iter().map(move |b| (a, b))) {
            budget::check()?;
            let mut all = set.embedded(start + 2 * length, |dim| dim);
            all.absorb(early, first.placement(pairs.inputs().start, start));
            all.absorb(late, second.placement(pairs.outputs().start, start + length));
            timed.extend(all.simplified());
        }
    }
    Ok((timed, (start..start + length).map(|dim| Row::var(dim + length) - Row::var(dim)).collect()))
}

/// A pair whose first instance runs later than its second, or with `or_together` at the same
/// time: the two instances, their times, and the values of the parameters.
fn disorder(pairs: &Union, schedule: &Union, or_together: bool) -> Result<Option<[String; 5]>> {
    for part in pairs.parts() {
        let (timed, gaps) = with_times(part, schedule)?;
        let delays: Vec<Row> = gaps.iter().map(|gap| -gap).collect();
        let wrong = timed.into_iter().flat_map(|set| lex_positive(set, &delays, or_together));
        let wrong: Vec<Conjunct> = wrong.filter_map(Conjunct::simplified).collect();
        if let Some(mut point) = Example::among(&wrong, pairs.params())? {
            let time = time(gaps.len());
            let [a, b, c, d] =
                [part.space().input(), part.space().output(), Some(&time), Some(&time)].map(|tuple| point.take(tuple));
            return Ok(Some([a, b, c, d, point.condition]));
        }
    }
    Ok(None)
}

/// A point, to be told tuple by tuple.
struct Example {
    /// The values of the parameters, as the end of a sentence.
    condition: String,
    coordinates: std::vec::IntoIter<Int>,
}

impl Example {
    /// One whose coordinates are, in turn, as near to zero as they can be.
    fn among(sets: &[Conjunct], params: &[Name]) -> Result<Option<Example>> {
        for set in sets {
            let Some(mut rest) = Context::new(set)? else { continue };
            let Some(mut point) = rest.point()?.cloned() else { continue };
            for dim in 0..set.dims() {
                let magnitude = if rest.admits(&Row::var(dim))? { Row::var(dim) } else { -Row::var(dim) };
                rest.assume(magnitude.clone())?;
                let least = rest.minimum(&magnitude)?.unwrap_or(Int::ZERO);
                rest.assume_zero(&magnitude - &least)?;
                point.set(dim, &least * &magnitude.get(dim));
            }
            let values: Vec<_> =
                params.iter().enumerate().map(|(dim, name)| format!("{name} = {}", point.get(dim))).collect();
            let condition = if values.is_empty() { String::new() } else { format!(" when {}", values.join(", ")) };
            let coordinates: Vec<_> = (params.len()..set.dims()).map(|dim| point.get(dim)).collect();
            return Ok(Some(Example { condition, coordinates: coordinates.into_iter() }));
        }
        Ok(None)
    }

    /// The next coordinates, as an element of `tuple`.
    fn take(&mut self, tuple: Option<&Tuple>) -> String {
        let values: Vec<_> =
            self.coordinates.by_ref().take(tuple.map_or(0, Tuple::len)).map(|value| value.to_string()).collect();
        format!("{}[{}]", tuple.map_or("", name_of), values.join(", "))
    }
}
