//! Polly's Simplify pass: removes the statements, accesses and instructions that have no effect.
//!
//! The steps run once, in Polly's order and with its limits, so that the counts are Polly's.
//! A step that needs more than the file tells is left out; see [`Scop::simplification_limit`].

mod ir;
mod liveness;
mod values;
mod writes;

use super::formula::Formula;
use super::model::{Access, Scop, Statement};
use crate::error::Result;
use crate::set::Union;
use values::Values;
use writes::Writes;

/// Why something was removed, in the order of Polly's statistics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Removal {
    EmptyDomain,
    Overwritten,
    Coalesced,
    Redundant,
    EmptyWrite,
    DeadAccess,
    DeadInstruction,
    NoWrite,
}

/// One count for each [`Removal`].
pub type Statistics = [usize; 8];

impl Removal {
    pub const ALL: [Removal; 8] = {
        use Removal::*;
        [EmptyDomain, Overwritten, Coalesced, Redundant, EmptyWrite, DeadAccess, DeadInstruction, NoWrite]
    };

    /// Polly's name for the count.
    pub fn statistic(self) -> &'static str {
        self.words().0
    }

    pub fn reason(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Removal::EmptyDomain => ("empty domains removed", "never runs"),
            Removal::Overwritten => ("overwrites removed", "overwritten before any read"),
            Removal::Coalesced => ("partial writes coalesced", "merged into a later write"),
            Removal::Redundant => ("redundant writes removed", "stores what the cell holds"),
            Removal::EmptyWrite => ("accesses with empty domains removed", "writes no cell"),
            Removal::DeadAccess => ("dead accesses removed", "value is never used"),
            Removal::DeadInstruction => ("dead instructions removed", "has no effect"),
            Removal::NoWrite => ("stmts removed", "writes nothing"),
        }
    }
}

impl Scop {
    pub fn simplified(&self) -> Result<Scop> {
        let mut scop = self.draft();
        let values = Values::of(self);
        for (index, statement) in scop.statements.iter_mut().enumerate().filter(|(_, s)| s.removal.is_none()) {
            let domain = statement.domain.as_ref().map(|domain| domain.value.intersect_params(&self.context.value));
            if domain.transpose()?.map_or(Ok(false), |domain| domain.is_empty())? {
                statement.removal = Some(Removal::EmptyDomain);
                continue;
            }
            let is_ordered = self.is_annotated && !statement.is_incomplete;
            let mut writes = Writes::new(statement, &values.of_statement(index).values, &self.context.value)?;
            writes.remove_empty()?;
            if is_ordered {
                writes.remove_overwritten()?;
                writes.coalesce()?;
                writes.remove_redundant()?;
            }
        }
        liveness::sweep(&mut scop, self, &values)?;
        for statement in scop.statements.iter_mut().filter(|statement| statement.removal.is_none()) {
            if !statement.is_incomplete && !statement.live_accesses().any(Access::is_write) {
                statement.removal = Some(Removal::NoWrite);
            }
            statement.accesses.iter_mut().try_for_each(disable)?;
        }
        scop.statistics = Some(Removal::ALL.map(|removal| scop.count(removal) - self.count(removal)));
        Ok(scop)
    }

    /// The steps that simplification has to leave out, why, and what would make them possible.
    pub fn simplification_limit(&self) -> Option<(&'static str, &'static str)> {
        let lacks_values = |statement: &Statement| {
            statement.instructions.is_none() && statement.accesses.iter().all(|access| access.value.is_none())
        };
        let help = "read the dump of `opt -polly-print-scops -polly-print-instructions` for all steps";
        let limit = if !self.is_annotated {
            "`simplify` leaves out overwritten, coalesced and redundant writes and most dead code, \
             since plain JSCoP tells neither values nor may-writes"
        } else if self.live_statements().all(lacks_values) && !self.statements.is_empty() {
            "`simplify` leaves out most coalesced and redundant writes and most dead code, since the values are unknown"
        } else {
            return None;
        };
        Some((limit, help))
    }

    fn count(&self, removal: Removal) -> usize {
        let in_statement = |statement: &Statement| {
            let accesses = statement.accesses.iter().map(|access| access.removal);
            let instructions = statement.instructions.iter().flatten().filter(|instruction| instruction.is_dead);
            let marks = accesses.chain(instructions.map(|_| Some(Removal::DeadInstruction))).chain([statement.removal]);
            marks.filter(|mark| *mark == Some(removal)).count()
        };
        self.statements.iter().map(in_statement).sum()
    }
}

/// Empties the relation of a removed write, which is how a file tells Polly to skip it.
/// A value that only dead code reads keeps its write, since the code after the SCoP may read it too.
fn disable(access: &mut Access) -> Result<()> {
    let may_be_live_out = access.removal == Some(Removal::DeadAccess) && !values::is_phi(access);
    if access.is_write() && access.removal.is_some() && !may_be_live_out {
        let relation = &access.relation.value;
        let nothing = relation.parts().iter().map(|part| part.with_disjuncts(Vec::new()));
        access.relation = Formula::of(&Union::new(relation.params().clone(), nothing.collect()))?;
    }
    Ok(())
}

impl Statement {
    /// The positions of the live accesses: scalar reads, then array accesses, then scalar writes.
    pub(super) fn execution_order(&self) -> Vec<usize> {
        let mut order: Vec<_> =
            (0..self.accesses.len()).filter(|&index| self.accesses[index].removal.is_none()).collect();
        order.sort_by_key(|&index| match (self.accesses[index].is_scalar, self.accesses[index].is_write()) {
            (true, false) => 0,
            (false, _) => 1,
            (true, true) => 2,
        });
        // A copy lists its write just before its read, but reads first.
        let makers = values::pair(self, &values::lines(self).collect::<Vec<_>>());
        let maker = |index: usize| makers.as_ref()?[index];
        let is_copy =
            |write, read| self.name.starts_with("CopyStmt") || maker(write).is_some() && maker(write) == maker(read);
        for next in 1..order.len() {
            let (first, second) = (order[next - 1], order[next]);
            if self.accesses[first].is_write() && !self.accesses[second].is_write() && is_copy(first, second) {
                order.swap(next - 1, next);
            }
        }
        order
    }
}
