//! The SCoP with another schedule, if that is legal.

use zpoly_loops::tree::{Node, Tree, padded, time};
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Row;
use zpoly_sets::set::{Relation, Space, Union};

use crate::dependences::Flattened;
use crate::model::{DependenceKind, Formula, ScheduleOrigin, Scop};

impl Scop {
    /// The SCoP with this schedule, if it is legal. All times get the same length.
    pub fn rescheduled(&self, schedule: &Union) -> Result<Scop> {
        let schedule = self.own_times(schedule)?;
        match self.validity()?.objection(&schedule)? {
            Some(objection) => Err(Error::invalid(objection)),
            None => self.to_reorder()?.with_times(self.by_statement(&schedule)?, ScheduleOrigin::Given),
        }
    }

    /// The SCoP with this tree as its schedule, if it is legal.
    pub fn rescheduled_by_tree(&self, tree: &Tree) -> Result<Scop> {
        self.with_checked_tree(tree, None)
    }

    /// The same. If `tree` breaks a dependence, the error blames the `change` that made it.
    pub(crate) fn with_checked_tree(&self, tree: &Tree, change: Option<&str>) -> Result<Scop> {
        let flattened = Flattened::of(tree)?;
        let schedule = self.own_times(&flattened.times)?;
        if let Some(objection) = self.validity()?.check_tree(&flattened)? {
            return Err(Error::invalid(match change.zip(objection.broken_dependence()) {
                Some((change, witness)) => format!("{change} would break {}", witness.described(self)?),
                None => objection.sentence()?,
            }));
        }
        let (scop, times) = (self.to_reorder()?, self.by_statement(&schedule)?);
        if tree.root.any(&|node| matches!(node, Node::Extension(..) | Node::Expansion { .. })) {
            return scop.with_times(times, ScheduleOrigin::Given);
        }
        Ok(scop.with_tree(tree.root.clone(), times, ScheduleOrigin::Given))
    }

    /// A copy that is to get another legal order. That has the same dependences, unless it reorders a reduction.
    fn to_reorder(&self) -> Result<Scop> {
        let has_reduction = self.dependences_by_array()?.iter().any(|it| it.kind == DependenceKind::Reduction);
        Ok(if has_reduction { self.draft() } else { self.clone() })
    }

    /// `schedule` on the instances and over the parameters of this SCoP, with times of one length.
    fn own_times(&self, schedule: &Union) -> Result<Union> {
        Ok(padded(&self.over_own_params(&schedule.intersect_domain(&self.domain())?)?))
    }

    /// The part of `schedule` for each statement.
    fn by_statement(&self, schedule: &Union) -> Result<Vec<Option<Formula>>> {
        let length = schedule.parts().first().map_or(0, |part| part.outputs().len());
        let times = |position: usize| {
            let Some(tuple) = self.statements[position].tuple() else { return Ok(self.times_of(position).cloned()) };
            let space = Space::map(tuple.clone(), time(length));
            // Polly wants a time even for a statement that never runs or has been removed.
            let times = match schedule.part(&space) {
                Some(part) => schedule.with_parts([part.clone()]).coalesce()?,
                None => schedule.with_parts([at_time_zero(space, self.params().len())]),
            };
            Formula::of(&times).map(Some)
        };
        (0..self.statements.len()).map(times).collect()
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
