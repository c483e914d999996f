//! What a SCoP is, wherever it came from.
//!
//! | Part | Where |
//! |---|---|
//! | Statements and accesses | `statement`, with `formula` for their sets and maps and `names` for their names |
//! | The order of the instances | `schedule` |
//! | The parameters for which the model holds | `assumptions` |
//! | The sizes of arrays, and values for parameters | `extents`, `substitution` |
//! | What simplification has removed | `removal` |
//! | What one of Polly's files says beyond the model | `polly_record` |
//!
//! Polly matches an imported file with its program by position, and a SCoP from C finds its text
//! by position, so nothing here is ever deleted or reordered: simplification only marks what it removes.

mod assumptions;
pub mod extents;
mod formula;
pub mod names;
pub mod polly_record;
mod removal;
mod schedule;
mod statement;
mod substitution;

pub use formula::{Formula, starting_in};
pub use removal::{Removal, Statistics};
pub use schedule::{ScheduleOrigin, tree_of_times};
pub use statement::{Access, Action, Statement};

use std::sync::{Arc, LazyLock, OnceLock};

use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Int;
use zpoly_sets::set::{Name, Relation, Space, Tuple, Union, joint_params};

use crate::source::Source;
use polly_record::Record;
use schedule::Schedule;

/// Invariant: all formulas have the same parameters, and no two statements share a tuple.
#[derive(Clone)]
pub struct Scop {
    /// The region, such as `%entry---%exit` or `kernel.c:12`.
    pub name: String,
    pub function: Option<String>,
    /// What is known of the parameters.
    pub context: Formula,
    /// The declared arrays. Scalars have no declaration, and in old files nothing has.
    pub arrays: Vec<Array>,
    pub statements: Vec<Statement>,
    /// Cells that are loaded once, before any statement runs, because no statement writes them.
    pub hoisted_loads: Vec<Formula>,
    pub(crate) schedule: Arc<Schedule>,
    /// What the last simplification removed.
    pub statistics: Option<Statistics>,
    pub origin: Origin,
    /// The values that have been substituted, each after the name of its parameter.
    pub(crate) fixed: Vec<(String, Int)>,
    pub(crate) dependences: OnceLock<Arc<[Dependence]>>,
}

/// Where a SCoP came from, with what is needed to write it back there.
#[derive(Clone)]
pub enum Origin {
    /// A schedule and accesses in a script.
    Maps,
    Polly(Arc<Record>),
    C(Arc<Source>),
}

#[derive(Clone)]
pub struct Array {
    pub name: String,
    /// The type of an element and the size of each dimension, in the words of the file. `*` is an unknown size.
    pub element: String,
    pub sizes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DependenceKind {
    ReadAfterWrite,
    WriteAfterRead,
    WriteAfterWrite,
    /// Between updates of one reduction, which may run in any order.
    Reduction,
}

/// All dependences of one kind through one array.
pub struct Dependence {
    pub kind: DependenceKind,
    pub array: Tuple,
    /// From sources to sinks.
    pub pairs: Union,
}

impl Scop {
    /// A SCoP without statements or constraints.
    pub(crate) fn empty() -> Scop {
        let universe = Union::new(Arc::default(), vec![Relation::universe(Space::params(), 0)]);
        Scop {
            name: String::new(),
            function: None,
            context: Formula { text: "{ : }".into(), value: universe },
            arrays: Vec::new(),
            statements: Vec::new(),
            hoisted_loads: Vec::new(),
            schedule: Arc::new(Schedule::empty()),
            statistics: None,
            origin: Origin::Maps,
            fixed: Vec::new(),
            dependences: OnceLock::new(),
        }
    }

    /// The SCoP whose instances are those that `schedule` gives a time. Each reads and then writes.
    pub fn of_maps(schedule: &Union, reads: &Union, writes: &Union) -> Result<Scop> {
        let (mut scop, mut times) = (Scop::empty(), Vec::new());
        let domains = schedule.domain();
        for domain in domains.parts() {
            let Some(tuple) = domain.space().output() else { continue };
            let mut accesses = Vec::new();
            for (action, map) in [(Action::Read, reads), (Action::MustWrite, writes)] {
                for part in map.parts_from(tuple) {
                    if part.space().output().and_then(Tuple::name).is_none() {
                        return Err(
                            Error::invalid("an array needs a name").with_help("write an access as `S[i] -> A[i]`")
                        );
                    }
                    // An access of no cell keeps its space, which names its array.
                    let relation = Union::new(map.params().clone(), vec![part.clone()]);
                    accesses.push(Access::new(action, Formula::of(&relation)?));
                }
            }
            times.push(Some(Formula::of(&schedule.maps_from(tuple))?));
            scop.statements.push(Statement {
                name: name_of(tuple).into(),
                domain: Some(Formula::of(&domains.with_parts([domain.clone()]))?),
                accesses,
                ..Statement::default()
            });
        }
        scop.with_written_times(times)
    }

    /// Gives every formula and the `times` of each statement all parameters, those of the context first.
    fn align(&mut self, times: &mut [Option<Formula>]) -> Result<()> {
        let mut formulas = vec![&mut self.context];
        formulas.extend(&mut self.hoisted_loads);
        for (statement, times) in self.statements.iter_mut().zip(times) {
            formulas.extend(statement.domain.iter_mut().chain(times));
            formulas.extend(statement.accesses.iter_mut().map(|access| &mut access.relation));
        }
        let params = joint_params(formulas.iter().map(|formula| formula.value.params()));
        formulas.into_iter().try_for_each(|formula| formula.align(&params))
    }

    /// A copy to change, whose dependences will be found anew.
    pub(crate) fn draft(&self) -> Scop {
        Scop { dependences: OnceLock::new(), ..self.clone() }
    }

    pub fn params(&self) -> &Arc<[Name]> {
        self.context.value.params()
    }

    /// The statements that simplification has not removed.
    pub fn live_statements(&self) -> impl Iterator<Item = &Statement> + Clone {
        self.statements.iter().filter(|statement| statement.removal.is_none())
    }

    /// The instances of all statements.
    pub fn domain(&self) -> Union {
        self.union_of(self.live_statements().flat_map(|statement| &statement.domain))
    }

    /// The cells that each instance touches through the accesses whose action is among these.
    pub fn accesses(&self, actions: &[Action]) -> Result<Union> {
        let mut parts = Vec::new();
        for statement in self.live_statements() {
            for access in statement.live_accesses().filter(|access| actions.contains(&access.action)) {
                parts.extend_from_slice(statement.within_domain(&access.relation)?.parts());
            }
        }
        Ok(self.union(parts))
    }

    /// The same without the accesses that only stand for what an unknown function might do.
    pub fn visible_accesses(&self, actions: &[Action]) -> Result<Union> {
        let mut visible = self.draft();
        for (statement, written) in
            visible.statements.iter_mut().zip(self.source().iter().flat_map(|it| &it.statements))
        {
            statement.accesses.truncate(written.visible_accesses);
        }
        visible.accesses(actions)
    }

    /// What it knows of its file, if it was read from C.
    pub fn source(&self) -> Option<&Source> {
        if let Origin::C(source) = &self.origin { Some(source) } else { None }
    }

    /// What its file says beyond the model. That is nothing unless the file is one of Polly's.
    pub fn polly_record(&self) -> &Record {
        static EMPTY: LazyLock<Record> = LazyLock::new(Record::default);
        if let Origin::Polly(record) = &self.origin { record } else { &EMPTY }
    }

    /// The union of relations over the parameters of this SCoP.
    pub fn union(&self, parts: impl IntoIterator<Item = Relation>) -> Union {
        self.context.value.with_parts(parts)
    }

    /// The union of some of its formulas.
    pub(crate) fn union_of<'a>(&self, formulas: impl IntoIterator<Item = &'a Formula>) -> Union {
        self.union(formulas.into_iter().flat_map(|formula| formula.value.parts()).cloned())
    }

    /// The position of the statement whose instances have this tuple.
    pub(crate) fn position_of(&self, tuple: &Tuple) -> Option<usize> {
        self.statements.iter().position(|statement| statement.tuple() == Some(tuple))
    }

    /// The line of the C file on which a statement starts.
    pub(crate) fn line_of(&self, statement: &Tuple) -> Option<usize> {
        Some(self.source()?.statements[self.position_of(statement)?].line)
    }

    /// Why a loop around these statements cannot get threads, whatever its dependences.
    pub(crate) fn obstacle_to_threads<'a>(&self, statements: impl Iterator<Item = &'a Tuple>) -> Option<&str> {
        self.source()?.obstacle_to_threads(statements.filter_map(|statement| self.position_of(statement)))
    }

    /// How the C file spells the variable or the label that the model calls `name`.
    pub(crate) fn written_name<'a>(&'a self, name: &'a str) -> &'a str {
        let Some(source) = self.source() else { return name };
        if let Some(variable) = source.variables.iter().find(|variable| variable.name == name) {
            // The members of a structure share its name in C, and the model's name tells them apart.
            return if variable.members.is_empty() { &variable.c_name } else { name };
        }
        let identifiers = &source.file.identifiers;
        let is_spelt_so = |label: &&String| {
            !names::is_plain(label) && names::readable(label, |other| identifiers.contains(other)) == name
        };
        identifiers.iter().find(is_spelt_so).map_or(name, |label| label)
    }

    pub fn declaration(&self, array: &Tuple) -> Option<&Array> {
        self.arrays.iter().find(|declared| declared.name == name_of(array))
    }

    /// The cells of all hoisted loads.
    pub fn hoisted_cells(&self) -> Union {
        self.union_of(&self.hoisted_loads)
    }

    /// The arrays and scalars in use, each once, in the order of their first access.
    pub fn accessed_arrays(&self) -> Vec<&Tuple> {
        let mut seen = rustc_hash::FxHashSet::default();
        let arrays = self.live_statements().flat_map(Statement::live_accesses).map(Access::array);
        let hoisted = self.hoisted_loads.iter().filter_map(|cells| cells.value.parts().first()?.space().output());
        hoisted.chain(arrays).filter(|array| seen.insert(*array)).collect()
    }
}

impl DependenceKind {
    /// Those that a valid schedule has to respect.
    pub const VALIDITY: [DependenceKind; 3] =
        [DependenceKind::ReadAfterWrite, DependenceKind::WriteAfterRead, DependenceKind::WriteAfterWrite];

    pub fn name(self) -> &'static str {
        match self {
            DependenceKind::ReadAfterWrite => "read-after-write",
            DependenceKind::WriteAfterRead => "write-after-read",
            DependenceKind::WriteAfterWrite => "write-after-write",
            DependenceKind::Reduction => "reduction",
        }
    }
}

/// The name of a statement or an array; empty if it has none.
pub fn name_of(tuple: &Tuple) -> &str {
    tuple.name().map_or("", |name| name)
}
