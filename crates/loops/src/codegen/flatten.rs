//! Flattens a map, a set or a schedule tree into a list of scheduled domains.

use std::sync::Arc;

use zpoly_sets::budget;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::set::{
    Conjunct, Params, Relation, Space, Tuple, Union, coalesce, disjoint, is_subset, joint_params, without_existentials,
};
use zpoly_sets::solve::System;
use zpoly_sets::sorting::Sorting;

use super::options::{options_of_band, options_of_map};
use super::scheduled_domain::{PathNode, ScheduledDomain, project};
use crate::tree::{Band, Node, Tree, padded_to, time, timeless};

#[derive(Clone, Copy)]
pub enum Input<'a> {
    /// A map from instances to times, and a map from times to options.
    Map {
        schedule: &'a Union,
        using: Option<&'a Union>,
    },
    /// Each space in turn, in lexicographic order.
    Set(&'a Union),
    Tree(&'a Tree),
    /// A tree whose instances stay in one loop body if they are in one iteration, so that they can share
    /// a variable that is declared there.
    WholeIterations(&'a Tree),
}

pub struct Flattened {
    pub params: Params,
    pub domains: Vec<ScheduledDomain>,
    /// The path from the root to the node being visited.
    path: Vec<PathNode>,
    /// How many statements have been added.
    statements: usize,
    keeps_iterations_whole: bool,
}

impl Flattened {
    pub fn new(input: Input, assuming: Option<&Union>) -> Result<Flattened> {
        let mut unions = match input {
            Input::Map { schedule, using } => [schedule].into_iter().chain(using).collect(),
            Input::Set(set) => vec![set],
            Input::Tree(tree) | Input::WholeIterations(tree) => tree.unions(),
        };
        unions.extend(assuming);
        let params = joint_params(unions.into_iter().map(Union::params));
        let keeps_iterations_whole = matches!(input, Input::WholeIterations(_));
        let mut flat =
            Flattened { params, keeps_iterations_whole, domains: Vec::new(), path: Vec::new(), statements: 0 };
        if let Some(assuming) = assuming {
            if assuming.parts().iter().any(|part| part.space().len() > 0) {
                return Err(Error::invalid("`assuming` takes a set of parameters, such as `[n] -> { : n > 0 }`"));
            }
            if !flat.assume(assuming, 0)? {
                return Ok(flat);
            }
        }
        match input {
            Input::Map { schedule, using } => flat.add_map(schedule, using)?,
            Input::Set(set) => flat.add_statements(&timeless(set))?,
            Input::Tree(tree) | Input::WholeIterations(tree) => flat.add_node(&tree.root, timeless(&tree.domain), 0)?,
        }
        Ok(flat)
    }

    /// Times whose tuples have different names are not comparable, and get separate loop nests.
    fn add_map(&mut self, schedule: &Union, using: Option<&Union>) -> Result<()> {
        let using = using.map(|using| using.with_params(&self.params).into_owned()).unwrap_or_default();
        let name = |part: &Relation| part.space().output().and_then(Tuple::name).cloned();
        let mut parts = schedule.parts().to_vec();
        parts.order_by_key(name);
        let start = self.path.len();
        for (position, nest) in parts.chunk_by(|a, b| name(a) == name(b)).enumerate() {
            let length = nest.iter().map(|part| part.outputs().len()).max().unwrap_or(0);
            for part in nest {
                let Some(tuple) = part.space().output() else { continue };
                self.path.truncate(start);
                self.path.push(PathNode::Position(position));
                for depth in 0..length {
                    self.path.push(PathNode::Coordinate(options_of_map(&using, tuple, depth)?));
                }
                self.add_statements(&padded_to(&schedule.with_parts([part.clone()]), length))?;
            }
        }
        Ok(())
    }

    /// `times` maps the instances that reach `node` to the `depth` members of the outer bands.
    fn add_node(&mut self, node: &Node, times: Union, depth: usize) -> Result<()> {
        budget::check()?;
        let start = self.path.len();
        match node {
            Node::Leaf => self.add_statements(&times)?,
            Node::Band(band, child) => {
                let options = band.options.with_params(&self.params);
                for member in 0..band.members.len() {
                    self.path.push(PathNode::Coordinate(options_of_band(&options, depth, band.members.len(), member)?));
                }
                check_covered(band, &times.domain())?;
                self.add_node(child, band.appended_to(times)?, depth + band.members.len())?;
            }
            Node::Sequence(branches) | Node::Set(branches) => {
                for (position, branch) in branches.iter().enumerate() {
                    self.path.push(PathNode::Position(position));
                    self.add_node(&branch.child, times.intersect_domain(&branch.filter)?, depth)?;
                    self.path.pop();
                }
            }
            Node::Filter(filter, child) => self.add_node(child, times.intersect_domain(filter)?, depth)?,
            Node::Context(context, child) => {
                if self.assume(context, depth)? {
                    self.add_node(child, times, depth)?;
                }
            }
            Node::Guard(guard, child) => self.add_node(child, times.intersect_range(&outer(guard, depth)?)?, depth)?,
            Node::Mark(name, child) => {
                self.path.push(PathNode::Mark(name.clone()));
                self.add_node(child, times, depth)?;
            }
            Node::Extension(extension, child) => {
                if extension.parts().iter().any(|part| part.inputs().len() != depth) {
                    return Err(Error::invalid(format!("an extension here has to start from {depth} band members")));
                }
                let mut extra = padded_to(&extension.inverse(), depth);
                if depth > 0 {
                    extra = extra.intersect_range(&times.range())?;
                }
                self.add_node(child, times.union(&extra), depth)?;
            }
            Node::Expansion { expansion, child, .. } => {
                self.add_node(child, expansion.inverse().then(&times)?, depth)?
            }
        }
        self.path.truncate(start);
        Ok(())
    }

    /// Adds a context node with the constraints that hold on all of `known`. Returns `false` if `known`
    /// is empty.
    fn assume(&mut self, known: &Union, depth: usize) -> Result<bool> {
        let known = outer(&known.with_params(&self.params), depth)?;
        let cases = without_existentials(&coalesce(known.disjuncts_in(&Space::set(time(depth))))?)?;
        let Some(mut hull) = cases.first().cloned() else { return Ok(false) };
        if cases.len() > 1 {
            hull = Conjunct::universe(hull.dims());
            for (case, row) in cases.iter().flat_map(|case| case.system().half_spaces().map(move |row| (case, row))) {
                let candidate = case.with_system(System::of_inequalities(vec![row]));
                if is_subset(&cases, std::slice::from_ref(&candidate))? {
                    hull = hull.intersect(&candidate);
                }
            }
        }
        self.path.push(PathNode::Assume(hull));
        Ok(true)
    }

    /// Adds the convex domains of each statement in `times`, at the current path.
    fn add_statements(&mut self, times: &Union) -> Result<()> {
        let params = self.params.len();
        for part in times.with_params(&self.params).parts() {
            let Some(tuple) = part.space().input() else { continue };
            let own = std::iter::repeat_n(PathNode::Coordinate(Arc::default()), tuple.len());
            let path: Arc<[PathNode]> =
                self.path.iter().cloned().chain([PathNode::Statement(self.statements)]).chain(own).collect();
            self.statements += 1;
            let time_first = part.placement(params + part.outputs().len(), params);
            let sets = part.disjuncts().iter().filter_map(|set| set.embedded(part.dims(), time_first).simplified());
            let mut sets = without_existentials(&sets.collect::<Vec<_>>())?;
            if sets.len() > 1 {
                sets = disjoint(&coalesce(&sets)?)?;
            }
            for set in sets {
                let Some((condition, levels)) = project(set, params, tuple.len())? else { continue };
                let (name, arguments) = (tuple.name().cloned(), tuple.len());
                self.domains.push(ScheduledDomain {
                    name,
                    arguments,
                    keeps_iterations_whole: self.keeps_iterations_whole,
                    path: path.clone(),
                    condition,
                    levels,
                });
            }
        }
        Ok(())
    }
}

/// A context or guard, which is a set over the parameters or over `depth` band members, as a set of
/// time vectors of that length.
fn outer(set: &Union, depth: usize) -> Result<Union> {
    if set.parts().iter().any(|part| part.space().len() != 0 && part.space().len() != depth) {
        return Err(Error::invalid(format!("a context or a guard here has to be a set of {depth} band members")));
    }
    Ok(set.filter_map(|part| {
        Some(part.map_disjuncts(Space::set(time(depth)), |set| set.embedded(part.params().len() + depth, |dim| dim)))
    }))
}

/// Refuses a band that gives no time to one of the instances, which would silently drop it.
fn check_covered(band: &Band, instances: &Union) -> Result<()> {
    for member in &band.members {
        let dropped = instances.subtract(&member.schedule.domain())?;
        for part in dropped.parts() {
            if !dropped.with_parts([part.clone()]).is_empty()? {
                let name = part.space().output().and_then(Tuple::name).map_or("", |name| name);
                return Err(Error::invalid(format!("a band gives no time to some instances of `{name}[...]`")));
            }
        }
    }
    Ok(())
}
