//! Polly's Simplify pass: removes the statements, accesses and instructions that have no effect.
//!
//! The steps run once, in Polly's order and with its limits, so that the counts are Polly's.
//! A step that needs more than the file tells is left out; see [`Scop::simplification_limit`].

mod liveness;
mod values;
mod writes;

use std::sync::Arc;

use zpoly_sets::error::Result;
use zpoly_sets::set::Union;

use crate::model::{Access, Formula, Origin, Removal, Scop, Statement};
use liveness::{Item, Outlook, live_items};
use values::Values;
use writes::Writes;

impl Scop {
    pub fn simplified(&self) -> Result<Scop> {
        let mut scop = self.draft();
        let values = Values::of(self);
        scop.restore_possibly_live(&values)?;
        scop.remove_needless_writes(&values)?;
        scop.remove_dead_code(&values)?;
        scop.disable_removed_writes(&values)?;
        scop.statistics = Some(Removal::ALL.map(|removal| scop.count(removal).saturating_sub(self.count(removal))));
        scop.with_loops_recovered()
    }

    /// Brings back what an earlier simplification only took to be dead, since its reads may still matter.
    fn restore_possibly_live(&mut self, values: &Values) -> Result<()> {
        if self.count(Removal::DeadAccess) == 0 {
            return Ok(());
        }
        for (index, item) in live_items(self, values, Outlook::Safe)? {
            if let Item::Access(position) = item {
                self.statements[index].removal = None;
                self.statements[index].accesses[position].removal = None;
            }
        }
        Ok(())
    }

    /// The steps that look at one statement at a time.
    fn remove_needless_writes(&mut self, values: &Values) -> Result<()> {
        let context = &self.context.value;
        for (index, statement) in self.statements.iter_mut().enumerate().filter(|(_, s)| s.removal.is_none()) {
            if let Some(domain) = &statement.domain
                && domain.value.intersect_params(context)?.is_empty()?
            {
                statement.removal = Some(Removal::EmptyDomain);
                continue;
            }
            let is_ordered = statement.execution_order.is_some() && !statement.is_incomplete;
            let mut writes = Writes::new(statement, &values.of_statement(index).values, context)?;
            writes.remove_empty()?;
            if is_ordered {
                writes.remove_overwritten()?;
                writes.coalesce()?;
                writes.remove_redundant()?;
            }
        }
        Ok(())
    }

    /// Marks the accesses and instructions that are not live, and the statements that are left without a write.
    fn remove_dead_code(&mut self, values: &Values) -> Result<()> {
        let live = live_items(self, values, Outlook::Likely)?;
        for (index, statement) in self.statements.iter_mut().enumerate().filter(|(_, s)| s.removal.is_none()) {
            for (position, access) in statement.accesses.iter_mut().enumerate() {
                if access.removal.is_none() && !live.contains(&(index, Item::Access(position))) {
                    access.removal = Some(Removal::DeadAccess);
                }
            }
            if let Origin::Polly(record) = &mut self.origin {
                let instructions = Arc::make_mut(record).statements[index].instructions.iter_mut().flatten();
                for (position, instruction) in instructions.enumerate() {
                    instruction.is_dead |= !live.contains(&(index, Item::Instruction(position)));
                }
            }
            if !statement.is_incomplete && !statement.live_accesses().any(Access::is_write) {
                statement.removal = Some(Removal::NoWrite);
            }
        }
        Ok(())
    }

    /// Empties the relation of each removed write, which is how a file tells Polly to skip it.
    /// A write that is only likely to be dead keeps its relation.
    fn disable_removed_writes(&mut self, values: &Values) -> Result<()> {
        let possibly_live = live_items(self, values, Outlook::Safe)?;
        for (index, statement) in self.statements.iter_mut().enumerate() {
            for (position, access) in statement.accesses.iter_mut().enumerate() {
                let is_removed = access.removal.is_some() && !possibly_live.contains(&(index, Item::Access(position)));
                if access.is_write() && is_removed {
                    let relation = &access.relation.value;
                    let nothing = relation.parts().iter().map(|part| part.with_disjuncts(Vec::new()));
                    access.relation = Formula::of(&Union::new(relation.params().clone(), nothing.collect()))?;
                }
            }
        }
        Ok(())
    }

    /// The steps that simplification has to leave out, why, and what would make them possible.
    pub fn simplification_limit(&self) -> Option<(&'static str, &'static str)> {
        let record = self.polly_record();
        let lacks_values = |(index, statement): (usize, &Statement)| {
            statement.removal.is_some()
                || record.instructions(index).is_none()
                    && statement.accesses.iter().all(|access| access.value.is_none())
        };
        let help = "read the dump of `opt -polly-print-scops -polly-print-instructions` for all steps";
        if self.source().is_some() {
            let limit = "in C, `simplify` finds only the statements that never run or write nothing";
            return Some((limit, "its other steps need the values in one of Polly's dumps"));
        }
        let limit = if !record.is_annotated {
            "`simplify` leaves out overwritten, coalesced and redundant writes and most dead code, \
             since plain JSCoP tells neither values nor may-writes"
        } else if self.statements.iter().enumerate().all(lacks_values) && self.live_statements().next().is_some() {
            "`simplify` leaves out most coalesced and redundant writes and most dead code, since the values are unknown"
        } else {
            return None;
        };
        Some((limit, help))
    }

    /// How many statements, accesses or instructions have this mark.
    fn count(&self, removal: Removal) -> usize {
        if removal == Removal::DeadInstruction {
            let lists = self.polly_record().statements.iter().flat_map(|statement| &statement.instructions);
            return lists.flatten().filter(|instruction| instruction.is_dead).count();
        }
        let accesses = self.statements.iter().flat_map(|statement| &statement.accesses).map(|access| access.removal);
        let marks = accesses.chain(self.statements.iter().map(|statement| statement.removal));
        marks.filter(|mark| *mark == Some(removal)).count()
    }
}
