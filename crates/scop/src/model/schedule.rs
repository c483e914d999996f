//! The one schedule of a SCoP: a tree, and who chose it.
//!
//! Dataflow and JSCoP need the same order as flat times. They are set together with the tree and never
//! apart from it: from a tree by flattening, and from times by recovering their loops.

use std::sync::Arc;

use zpoly_loops::transform::TreeLoop;
use zpoly_loops::tree::{Node, Recovered, Tree};
use zpoly_sets::error::{Error, Result};
use zpoly_sets::set::{Relation, Space, Union};

use super::{Formula, Scop, Statement};

/// Who chose a schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScheduleOrigin {
    /// It is the order of the program or the file.
    Written,
    /// It is that order, and `optimize` has found no better one.
    Kept,
    /// The user gave it, through `reschedule` or a transformation.
    Given,
    /// `optimize` chose it.
    Optimized,
}

#[derive(Clone)]
pub struct Schedule {
    /// It neither adds nor renames instances.
    root: Arc<Node>,
    /// One for each statement, in the words of its file if it has not changed. A fragment may lack some.
    times: Vec<Option<Formula>>,
    /// If the tree was recovered from the times: the position in them of each of its loops.
    loop_positions: Option<Vec<usize>>,
    origin: ScheduleOrigin,
    remarks: Vec<String>,
}

impl ScheduleOrigin {
    pub fn is_as_written(self) -> bool {
        matches!(self, ScheduleOrigin::Written | ScheduleOrigin::Kept)
    }

    pub fn is_by_optimizer(self) -> bool {
        matches!(self, ScheduleOrigin::Kept | ScheduleOrigin::Optimized)
    }
}

impl Schedule {
    /// That of a SCoP without statements.
    pub(super) fn empty() -> Schedule {
        let (root, origin) = (Arc::new(Node::Leaf), ScheduleOrigin::Written);
        Schedule { root, times: Vec::new(), loop_positions: None, origin, remarks: Vec::new() }
    }

    /// The tree and the times, for a change that treats both alike.
    pub(super) fn parts_mut(&mut self) -> (&mut Node, impl Iterator<Item = &mut Formula>) {
        (Arc::make_mut(&mut self.root), self.times.iter_mut().flatten())
    }
}

/// The loops and sequences that run the instances of a flat schedule in its order.
pub fn tree_of_times(times: &Union) -> Result<Tree> {
    if !times.is_single_valued()? {
        return Err(Error::invalid("the map gives an instance several times, so it is no schedule"));
    }
    let domain = times.domain();
    let root = Recovered::of(&domain, times)?.root;
    Ok(Tree::new(domain, root))
}

impl Scop {
    /// The order of the instances.
    pub fn present_tree(&self) -> Result<Tree> {
        let is_unknown = |(at, statement): &(usize, &Statement)| {
            statement.removal.is_none() && (statement.domain.is_none() || self.times_of(*at).is_none())
        };
        match self.statements.iter().enumerate().find(is_unknown) {
            Some((_, unknown)) => Err(Error::invalid(format!("the SCoP does not say when `{}` runs", unknown.name))),
            None => Ok(Tree { domain: self.domain(), root: self.schedule.root.clone() }),
        }
    }

    /// The time of each instance.
    pub fn times(&self) -> Result<Union> {
        let mut parts = Vec::new();
        for (statement, times) in self.live_times() {
            parts.extend_from_slice(statement.within_domain(times)?.parts());
        }
        Ok(self.union(parts))
    }

    /// The times of the statement at this position. They need not be restricted to its domain.
    pub fn times_of(&self, statement: usize) -> Option<&Formula> {
        self.schedule.times.get(statement)?.as_ref()
    }

    /// The position in the [times](Scop::times) of a loop, which has this `number` among those of the tree.
    pub(crate) fn position_in_times(&self, number: usize, place: &TreeLoop) -> usize {
        self.schedule.loop_positions.as_ref().map_or(place.time_position, |positions| positions[number])
    }

    pub fn schedule_origin(&self) -> ScheduleOrigin {
        self.schedule.origin
    }

    /// Whether the times say all that the tree does, because it was recovered from them.
    pub(crate) fn is_flat(&self) -> bool {
        self.schedule.loop_positions.is_some()
    }

    /// What `optimize` has done to each nest, in words.
    pub fn remarks(&self) -> &[String] {
        &self.schedule.remarks
    }

    /// The SCoP with the same order, which is now said to have this origin.
    pub(crate) fn with_origin(mut self, origin: ScheduleOrigin, remarks: Vec<String>) -> Scop {
        let schedule = Arc::make_mut(&mut self.schedule);
        (schedule.origin, schedule.remarks) = (origin, remarks);
        self
    }

    /// Completes a SCoP whose program runs its statements as `root` says.
    pub(crate) fn with_written_tree(self, root: Node) -> Result<Scop> {
        let tuples = self.statements.iter().filter_map(Statement::tuple);
        let spaces = self.union(tuples.map(|tuple| Relation::universe(Space::set(tuple.clone()), self.params().len())));
        let tree = Tree::new(spaces, root);
        let all = tree.map()?;
        let times = |statement: &Statement| statement.tuple().map(|it| Formula::of(&all.maps_from(it))).transpose();
        let times = self.statements.iter().map(times).collect::<Result<_>>()?;
        Ok(self.with_tree(tree.root, times, ScheduleOrigin::Written))
    }

    /// Completes a SCoP whose file gives each statement these times.
    pub(crate) fn with_written_times(mut self, mut times: Vec<Option<Formula>>) -> Result<Scop> {
        self.align(&mut times)?;
        self.with_times(times, ScheduleOrigin::Written)
    }

    /// The SCoP in the order of `root`, which flattens to `times`. Nothing is checked.
    pub(crate) fn with_tree(self, root: Arc<Node>, times: Vec<Option<Formula>>, origin: ScheduleOrigin) -> Scop {
        let schedule = Schedule { root, times, origin, ..Schedule::empty() };
        Scop { schedule: Arc::new(schedule), ..self }
    }

    /// The SCoP in the order of `times`, which have its parameters. Nothing is checked.
    pub(crate) fn with_times(self, times: Vec<Option<Formula>>, origin: ScheduleOrigin) -> Result<Scop> {
        let schedule = Schedule { times, loop_positions: Some(Vec::new()), origin, ..Schedule::empty() };
        Scop { schedule: Arc::new(schedule), ..self }.with_loops_recovered()
    }

    /// If the schedule is flat, gives it the loops of the statements that are live now.
    pub(crate) fn with_loops_recovered(mut self) -> Result<Scop> {
        if self.is_flat() {
            let times = self.union_of(self.live_times().map(|(_, times)| times));
            let Recovered { root, positions } = Recovered::of(&self.domain(), &times)?;
            let schedule = Arc::make_mut(&mut self.schedule);
            (schedule.root, schedule.loop_positions) = (Arc::new(root), Some(positions));
        }
        Ok(self)
    }

    fn live_times(&self) -> impl Iterator<Item = (&Statement, &Formula)> {
        let live = self.statements.iter().zip(&self.schedule.times).filter(|(it, _)| it.removal.is_none());
        live.filter_map(|(statement, times)| Some((statement, times.as_ref()?)))
    }
}
