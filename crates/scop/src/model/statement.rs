//! Statements and their accesses.

use zpoly_sets::error::Result;
use zpoly_sets::set::{Tuple, Union};

use super::{Formula, Removal, name_of};

#[derive(Clone, Default)]
pub struct Statement {
    pub name: String,
    /// A fragment of a file may lack it.
    pub domain: Option<Formula>,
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

impl Statement {
    /// The space of its instances, unless nothing is known of them.
    pub fn tuple(&self) -> Option<&Tuple> {
        let relations = self.accesses.iter().map(|access| &access.relation);
        self.domain.iter().chain(relations).find_map(Formula::statement)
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

impl Access {
    /// An access that is taken for a scalar one if it has no subscripts.
    pub(crate) fn new(action: Action, relation: Formula) -> Access {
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
