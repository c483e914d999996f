//! Which loops of a SCoP are parallel.
//!
//! A temporary does not stand in the way, since each iteration can have its own. So all answers here are
//! about the [privatized](Scop::privatized) SCoP, which is also the one that is optimized and written as C.

use zpoly_loops::transform::{Loops, TreeLoop};
use zpoly_sets::error::Result;
use zpoly_sets::set::Tuple;

use crate::dependences::{Cause, DependenceGraph};
use crate::model::{Scop, Statement, name_of};
use crate::source::Scope;

/// A loop around some instance.
pub struct Loop {
    /// By which a script picks it, such as `S.i`.
    pub name: String,
    /// Its position in the times.
    pub level: usize,
    /// How many loops are around it.
    pub depth: usize,
    pub statements: Vec<Tuple>,
    /// The arrays through which it carries dependences.
    pub carriers: Vec<String>,
    /// Why it has to stay on one thread although it carries none, such as a thread-local variable.
    pub obstacle: Option<String>,
    /// Whether only reductions keep it from being parallel.
    pub is_reduction: bool,
    /// If it is parallel: the variables from outside it of which each iteration needs a copy for that.
    pub private: Vec<String>,
    /// Its position among the loops of the source, if the SCoP is from C and has the order as written.
    pub source: Option<usize>,
}

impl Loop {
    /// Whether its iterations may run at once.
    pub fn is_parallel(&self) -> bool {
        self.carriers.is_empty() && self.obstacle.is_none()
    }
}

impl Scop {
    /// Its loops, each before those inside it.
    pub fn loops(&self) -> Result<Vec<Loop>> {
        let private = self.privatized()?;
        let (graph, loops) = (private.dependence_graph()?, Loops::of(&private.present_tree()?)?);
        let has_copies = !private.private_variables().is_empty();
        let shared = has_copies.then(|| self.dependence_graph()).transpose()?;
        let mut found = Vec::new();
        for (number, place) in loops.all().iter().enumerate().filter(|(_, it)| it.statements().next().is_some()) {
            let causes = graph.all_carried_by(&place.times)?;
            let obstacle = self.obstacle_to_threads(place.statements()).filter(|_| causes.is_empty());
            let source = (self.source().is_some() && self.schedule_origin().is_as_written()).then_some(number);
            let inside = || self.live_statements().filter_map(Statement::tuple).filter(|it| place.surrounds(it));
            found.push(Loop {
                name: loops.name_of(place),
                level: self.position_in_times(number, place),
                depth: place.depth,
                statements: inside().cloned().collect(),
                carriers: private.variables_behind(&causes),
                obstacle: obstacle.map(String::from),
                is_reduction: !causes.is_empty() && causes.iter().all(|cause| matches!(cause, Cause::Conflict(_))),
                private: match &shared {
                    Some(shared) if causes.is_empty() && obstacle.is_none() => {
                        self.needed_copies(shared, place, source)?
                    }
                    _ => Vec::new(),
                },
                source,
            });
        }
        Ok(found)
    }

    /// The names of the loops whose iterations can run at once.
    pub fn parallel_loops(&self) -> Result<Vec<String>> {
        Ok(self.loops()?.into_iter().filter(Loop::is_parallel).map(|parallel| parallel.name).collect())
    }

    /// Why the loop of this name is not parallel, as the end of a sentence about it; `None` if it is.
    pub fn why_in_order(&self, name: &str) -> Result<Option<String>> {
        let private = self.privatized()?;
        let loops = Loops::of(&private.present_tree()?)?;
        let place = loops.find(name)?.place;
        Ok(match private.dependence_graph()?.carried_by(&place.times)? {
            Some(witness) => Some(format!("carries {}", witness.described(&private)?)),
            None => self.obstacle_to_threads(place.statements()).map(|why| format!("has to stay on one thread: {why}")),
        })
    }

    /// The variables whose dependences in `graph` a loop carries, but for those that are declared inside it.
    fn needed_copies(&self, graph: &DependenceGraph, place: &TreeLoop, written: Option<usize>) -> Result<Vec<String>> {
        let mut names = self.variables_behind(&graph.all_carried_by(&place.times)?);
        if let Some((source, own)) = self.source().zip(written) {
            let is_inside = |inner: usize| source.loops_outwards(inner).any(|around| around == own);
            for local in source.variables.iter().filter(|it| matches!(it.scope, Scope::Loop(at) if is_inside(at))) {
                names.retain(|name| *name != local.name);
            }
        }
        Ok(names)
    }

    /// The arrays of `causes`, each once and in the order of their first access. Copies count as their variable.
    fn variables_behind(&self, causes: &[Cause]) -> Vec<String> {
        let mut names: Vec<String> = Vec::new();
        for access in self.live_statements().flat_map(Statement::live_accesses) {
            let name = if self.source().is_some() { access.original_name() } else { name_of(access.array()) };
            if causes.iter().any(|it| it.array() == Some(access.array())) && names.iter().all(|known| known != name) {
                names.push(name.into());
            }
        }
        names
    }
}
