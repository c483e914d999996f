//! What Polly's files mean without saying it.

use std::sync::Arc;

use zpoly_sets::error::Result;
use zpoly_sets::num::Row;
use zpoly_sets::set::{Conjunct, Relation, Space, Union};
use zpoly_sets::sorting::Sorting;

use super::ir::{lines, makers};
use crate::model::polly_record::{Instruction, Record};
use crate::model::{Access, Action, Formula, Origin, Scop, Statement};

/// `scop`, as a reader has filled it in, in the order of the `times` of its statements, and with all that follows from Polly's conventions.
pub fn completed(mut scop: Scop, mut times: Vec<Option<Formula>>, record: Record) -> Result<Scop> {
    for (position, statement) in scop.statements.iter_mut().enumerate() {
        if is_copy(statement) {
            restrict_to_schedule(statement, &mut times[position])?;
        }
        for index in 0..statement.accesses.len() {
            let access = &statement.accesses[index];
            if access.action == Action::MustWrite && is_uncertain(statement, access, record.is_annotated)? {
                statement.accesses[index].action = Action::MayWrite;
            }
        }
        if record.is_annotated {
            statement.execution_order = Some(execution_order(statement, record.instructions(position)));
        }
    }
    Scop { origin: Origin::Polly(Arc::new(record)), ..scop }.with_written_times(times)
}

/// Whether a write that the file does not mark as a may-write has to be taken for one.
///
/// Plain JSCoP marks none. There, a write in a region may be under a condition, and one to many cells
/// at once may stand for a subscript that is not affine. A dump calls a `memset` a must-write even if
/// its length is unknown, and then gives it all the cells from its start on.
pub fn is_uncertain(statement: &Statement, write: &Access, is_annotated: bool) -> Result<bool> {
    if !is_annotated && statement.is_region {
        return Ok(true);
    }
    let cells = statement.within_domain(&write.relation)?;
    Ok(!cells.is_single_valued()? && (!is_annotated || is_endless(&cells)?))
}

/// Whether an access that touches a cell always touches the next one too.
fn is_endless(cells: &Union) -> Result<bool> {
    let Some(array) = cells.parts().first().and_then(|part| part.space().output()) else { return Ok(false) };
    let rank = array.len();
    let mut step = Conjunct::universe(2 * rank);
    for dim in 0..rank {
        let difference = Row::var(rank + dim) - Row::var(dim);
        step.add_equality(if dim + 1 == rank { &difference - 1 } else { difference });
    }
    let next = Relation::new(Space::map(array.clone(), array.clone()), 0, step.simplified().into_iter().collect());
    cells.then(&Union::new([].into(), vec![next]))?.is_subset(cells)
}

/// Whether Polly's optimiser of matrix products has added the statement, to pack an array.
fn is_copy(statement: &Statement) -> bool {
    statement.name.starts_with("CopyStmt")
}

/// A copy statement borrows the domain of the product, and only the instances that its schedule
/// gives a time run. If one of them runs several times, the model has no schedule for it.
fn restrict_to_schedule(statement: &mut Statement, schedule: &mut Option<Formula>) -> Result<()> {
    let Some((domain, listed)) = statement.domain.as_ref().zip(schedule.as_ref()) else { return Ok(()) };
    let times = statement.within_domain(listed)?;
    if !domain.value.is_subset(&times.domain())? {
        statement.domain = Some(Formula::of(&times.domain().coalesce()?)?);
    }
    if !times.is_single_valued()? {
        *schedule = None;
    }
    Ok(())
}

/// An instance runs its scalar reads, then its array accesses, then its scalar writes.
fn execution_order(statement: &Statement, instructions: Option<&[Instruction]>) -> Vec<usize> {
    let accesses = &statement.accesses;
    let mut order: Vec<_> = (0..accesses.len()).collect();
    order.order_by_key(|&index| match (accesses[index].is_scalar, accesses[index].is_write()) {
        (true, false) => 0,
        (false, _) => 1,
        (true, true) => 2,
    });
    // A copy statement and a `memcpy` list their write just before their read, but read first.
    let makers = instructions.and_then(|_| makers(statement, &lines(instructions)));
    let maker = |index: usize| makers.as_ref()?[index];
    let are_one_copy = |write, read| is_copy(statement) || maker(write).is_some() && maker(write) == maker(read);
    for next in 1..order.len() {
        let (first, second) = (order[next - 1], order[next]);
        if accesses[first].is_write() && !accesses[second].is_write() && are_one_copy(first, second) {
            order.swap(next - 1, next);
        }
    }
    order
}
