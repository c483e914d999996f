//! Statements, arrays and accesses.
//!
//! Polly matches an imported file with its program by position, and a SCoP from C finds its text
//! by position, so nothing here is ever deleted or reordered: simplification only marks what it removes.

use std::sync::{Arc, LazyLock, OnceLock};

use zpoly_loops::tree::Tree;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::set::{Name, Relation, Space, Tuple, Union, joint_params};

use super::formula::Formula;
use super::polly_record::Record;
use super::removal::{Removal, Statistics};
use super::source::Source;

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
    /// The present schedule, if it was given as a tree.
    pub tree: Option<Tree>,
    /// What the last simplification removed.
    pub statistics: Option<Statistics>,
    /// What `optimize` did to each nest, if it chose the present schedule.
    pub remarks: Option<Remarks>,
    pub origin: Origin,
    pub(super) dependences: OnceLock<Arc<[Dependence]>>,
}

#[derive(Clone)]
pub struct Remarks {
    /// One for each nest.
    pub lines: Vec<String>,
    /// Whether there was anything to gain.
    pub has_changed: bool,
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

#[derive(Clone, Default)]
pub struct Statement {
    pub name: String,
    /// A fragment of a file may lack these two.
    pub domain: Option<Formula>,
    pub schedule: Option<Formula>,
    /// As listed, which need not be the order of execution.
    pub accesses: Vec<Access>,
    /// The positions of the accesses in the order in which an instance runs them, if that is known.
    pub execution_order: Option<Vec<usize>>,
    /// Whether it hides control flow that depends on data.
    pub is_region: bool,
    /// Whether the file leaves out the relation of some further access.
    pub is_incomplete: bool,
    pub removal: Option<Removal>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Read,
    MustWrite,
    /// It may not happen, or touch only some of its cells.
    MayWrite,
}

#[derive(Clone)]
pub struct Access {
    pub action: Action,
    /// From instances to cells. It has one space, and need not be restricted to the domain.
    pub relation: Formula,
    /// Whether it passes a scalar between statements, even if it is now redirected to an array.
    pub is_scalar: bool,
    /// The array of the original relation, if another has replaced it.
    pub original: Option<String>,
    /// The operator, if it is the read or the write of a reduction.
    pub reduction: Option<String>,
    /// A name for the value that it loads or stores, if the file gives one.
    pub value: Option<String>,
    /// The names of the values that a stored value is made from, if the file gives them.
    pub uses: Option<Vec<String>>,
    pub removal: Option<Removal>,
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
    pub(super) fn empty() -> Scop {
        let universe = Union::new(Arc::default(), vec![Relation::universe(Space::params(), 0)]);
        Scop {
            name: String::new(),
            function: None,
            context: Formula { text: "{ : }".into(), value: universe },
            arrays: Vec::new(),
            statements: Vec::new(),
            hoisted_loads: Vec::new(),
            tree: None,
            statistics: None,
            remarks: None,
            origin: Origin::Maps,
            dependences: OnceLock::new(),
        }
    }

    /// The SCoP whose instances are those that `schedule` gives a time. Each reads and then writes.
    pub fn of_maps(schedule: &Union, reads: &Union, writes: &Union) -> Result<Scop> {
        let mut scop = Scop::empty();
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
            scop.statements.push(Statement {
                name: name_of(tuple).into(),
                domain: Some(Formula::of(&domains.with_parts([domain.clone()]))?),
                schedule: Some(Formula::of(&schedule.maps_from(tuple))?),
                accesses,
                ..Statement::default()
            });
        }
        scop.aligned()
    }

    /// Gives every formula all parameters, those of the context first.
    pub(super) fn aligned(mut self) -> Result<Scop> {
        let mut formulas = vec![&mut self.context];
        formulas.extend(&mut self.hoisted_loads);
        for statement in &mut self.statements {
            formulas.extend(statement.domain.iter_mut().chain(&mut statement.schedule));
            formulas.extend(statement.accesses.iter_mut().map(|access| &mut access.relation));
        }
        let params = joint_params(formulas.iter().map(|formula| formula.value.params()));
        formulas.into_iter().try_for_each(|formula| formula.align(&params))?;
        Ok(self)
    }

    /// A copy to change, whose dependences will be found anew.
    pub(super) fn draft(&self) -> Scop {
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

    /// The time of each instance.
    pub fn schedule(&self) -> Result<Union> {
        self.within_domains(|statement| statement.schedule.iter().collect())
    }

    /// The cells that each instance touches through the accesses whose action is among these.
    pub fn accesses(&self, actions: &[Action]) -> Result<Union> {
        self.within_domains(|statement| {
            let chosen = statement.live_accesses().filter(|access| actions.contains(&access.action));
            chosen.map(|access| &access.relation).collect()
        })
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

    fn within_domains(&self, maps: impl Fn(&Statement) -> Vec<&Formula>) -> Result<Union> {
        let mut parts = Vec::new();
        for statement in self.live_statements() {
            for map in maps(statement) {
                parts.extend_from_slice(statement.within_domain(map)?.parts());
            }
        }
        Ok(self.union(parts))
    }

    /// The union of relations over the parameters of this SCoP.
    pub fn union(&self, parts: impl IntoIterator<Item = Relation>) -> Union {
        self.context.value.with_parts(parts)
    }

    /// The union of some of its formulas.
    pub(super) fn union_of<'a>(&self, formulas: impl IntoIterator<Item = &'a Formula>) -> Union {
        self.union(formulas.into_iter().flat_map(|formula| formula.value.parts()).cloned())
    }

    /// The position of the statement whose instances have this tuple.
    pub(super) fn position_of(&self, tuple: &Tuple) -> Option<usize> {
        self.statements.iter().position(|statement| statement.tuple() == Some(tuple))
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

impl Statement {
    /// The space of its instances, unless nothing is known of them.
    pub fn tuple(&self) -> Option<&Tuple> {
        let relations = self.accesses.iter().map(|access| &access.relation);
        self.domain.iter().chain(&self.schedule).chain(relations).find_map(Formula::statement)
    }

    pub fn live_accesses(&self) -> impl Iterator<Item = &Access> + Clone {
        self.accesses.iter().filter(|access| access.removal.is_none())
    }

    /// The positions of the live accesses in the order of execution, or else as listed.
    pub fn live_order(&self) -> Vec<usize> {
        let mut order = self.execution_order.clone().unwrap_or_else(|| (0..self.accesses.len()).collect());
        order.retain(|&position| self.accesses[position].removal.is_none());
        order
    }

    /// `map`, for the instances that run.
    pub fn within_domain(&self, map: &Formula) -> Result<Union> {
        match &self.domain {
            Some(domain) => map.value.intersect_domain(&domain.value),
            None => Ok(map.value.clone()),
        }
    }
}

impl Action {
    pub const ALL: [Action; 3] = [Action::Read, Action::MustWrite, Action::MayWrite];
    pub const WRITES: &[Action] = &[Action::MustWrite, Action::MayWrite];

    pub fn name(self) -> &'static str {
        match self {
            Action::Read => "read",
            Action::MustWrite => "write",
            Action::MayWrite => "may-write",
        }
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

impl Access {
    /// An access that is taken for a scalar one if it has no subscripts.
    pub(super) fn new(action: Action, relation: Formula) -> Access {
        Access {
            action,
            is_scalar: relation.value.parts()[0].outputs().is_empty(),
            relation,
            original: None,
            reduction: None,
            value: None,
            uses: None,
            removal: None,
        }
    }

    pub fn is_write(&self) -> bool {
        self.action != Action::Read
    }

    pub fn array(&self) -> &Tuple {
        self.relation.value.parts()[0].space().output().expect("a relation has one space, that of a map")
    }

    /// The name of the array or scalar that the program itself accesses.
    pub fn original_name(&self) -> &str {
        self.original.as_deref().unwrap_or(name_of(self.array()))
    }
}

/// The name of a statement or an array; empty if it has none.
pub fn name_of(tuple: &Tuple) -> &str {
    tuple.name().map_or("", |name| name)
}
