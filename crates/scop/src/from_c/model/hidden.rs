//! Control flow that depends on data, hidden inside one statement.
//!
//! Inside a loop of the model, a loop with bounds from data, a `while` or a `switch` becomes one statement. Each
//! access in it may happen or not, and its counter is a scalar like any other. The loops around it can still be
//! parallel.

use zpoly_notation::interpret::Read;

use super::draft::{Draft, Item, Reach};
use super::loops::start_of;
use crate::from_c::syntax::{Stmt, StmtKind};

impl Draft<'_> {
    /// Where zpoly chooses the region, it rather takes a nest inside `statement` than hides it.
    pub fn may_hide(&self, statement: &Stmt) -> bool {
        let holds_nest = statement.parts().into_iter().flatten().any(|inner| inner.loop_depth() >= 2);
        self.is_in_statement || !self.open_loops.is_empty() && (self.place.mark.is_some() || !holds_nest)
    }

    /// Makes one statement of a loop or a `switch`.
    pub fn hide(&mut self, statement: &Stmt, reach: &Reach, items: &mut Vec<Item>) -> Read<()> {
        self.in_statement(&statement.unlabelled(), reach, items, |draft| {
            draft.present().is_region = true;
            let (perhaps, known) = (reach.uncertain(), draft.assigned.len());
            let (expressions, body) = match &statement.kind {
                StmtKind::For(header) => {
                    draft.statement(&header.start, reach.clone(), &mut Vec::new())?;
                    draft.assigned.extend(start_of(header).map(|(counter, _)| counter));
                    ([header.condition.as_ref(), header.step.as_ref()], &header.body)
                }
                StmtKind::While(_, condition, body) | StmtKind::Switch(condition, body) => {
                    ([Some(condition), None], &**body)
                }
                _ => ([None, None], statement),
            };
            for expression in expressions.into_iter().flatten() {
                draft.evaluate(expression, &perhaps)?;
            }
            let jumps = [statement.is_loop() || draft.keeps_continue, true];
            let statements = match (&statement.kind, &body.kind) {
                (StmtKind::Switch(..), StmtKind::Block(statements)) => {
                    statements.iter().filter(|it| !matches!(it.kind, StmtKind::Case)).collect()
                }
                _ => vec![body],
            };
            for inner in statements {
                draft
                    .with_jumps(jumps, |draft| draft.statement(inner, perhaps.clone(), &mut Vec::new()).map(|_| ()))?;
            }
            draft.assigned.truncate(known);
            Ok(())
        })
    }

    /// Walks the body of a loop. If it has a `continue` that depends on data, all of it becomes one statement.
    pub fn body(&mut self, body: &Stmt, reach: Reach, items: &mut Vec<Item>) -> Read<()> {
        let before = (self.statements.len(), self.loops.len(), self.open_loops.len(), self.open_counters.len());
        let (exclusions, obstacle) = (self.solver.exclusions.len(), self.obstacle.clone());
        let outcome = self.statement(body, reach.clone(), items);
        if !std::mem::take(&mut self.has_met_data_continue) {
            return outcome.map(|_| ());
        }
        // Take back what the walk has found in the body.
        self.statements.truncate(before.0);
        self.loops.truncate(before.1);
        self.open_loops.truncate(before.2);
        self.open_counters.truncate(before.3);
        self.solver.exclusions.truncate(exclusions);
        self.locals.retain(|&local, _| !body.tokens.contains(&self.program.variables[local].token));
        (self.obstacle, self.is_in_statement) = (obstacle, false);
        items.clear();
        self.in_statement(&body.tokens, &reach, items, |draft| {
            (draft.present().is_region, draft.present().continues) = (true, true);
            draft.with_jumps([true, false], |draft| {
                draft.statement(body, reach.uncertain(), &mut Vec::new()).map(|_| ())
            })
        })
    }

    /// Runs `walk` where `continue`, and where `break`, stays inside the present statement or not.
    pub fn with_jumps(&mut self, jumps: [bool; 2], walk: impl FnOnce(&mut Self) -> Read<()>) -> Read<()> {
        let outer = [self.keeps_continue, self.keeps_break];
        [self.keeps_continue, self.keeps_break] = jumps;
        walk(self)?;
        [self.keeps_continue, self.keeps_break] = outer;
        Ok(())
    }
}
