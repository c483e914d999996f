//! A region of C to a SCoP.
//!
//! A walk over the region makes a `draft`, in which each statement has its iterations and its accesses.
//! The draft is then completed and assembled.
//!
//! | Step | Where |
//! |---|---|
//! | The file and the function around the region | `unit`, `surroundings` |
//! | The walk | `control` for statements, `loops` and `hidden` for loops, `accesses` for expressions |
//! | What a function does, and so a call | `effects`, `calls` |
//! | Accesses as relations | `cells`, with `members` of structures and flattened `rows` |
//! | The SCoP and its source | `assemble`, with `schedule`, `variables`, `overlaps` and `text` |
//! | What the model rests on | `premises` |
//! | What rules out new loops, or threads | `obstacles`, `threads` |

mod accesses;
mod assemble;
mod calls;
mod cells;
mod control;
mod draft;
mod effects;
mod hidden;
mod loops;
mod members;
mod obstacles;
mod overlaps;
mod premises;
mod rows;
mod schedule;
mod surroundings;
mod text;
mod threads;
mod unit;
mod variables;

pub use surroundings::Surroundings;
pub use threads::ThreadState;
pub use unit::{Region, Unit};

use zpoly_notation::ReadError;
use zpoly_notation::interpret::Read;
use zpoly_sets::error::Error;

use crate::from_c::syntax::Stmt;
use crate::model::Scop;
use draft::Draft;

pub fn model(unit: &Unit, region: Region) -> Read<Scop> {
    // Such a statement may change anything, and so would be blamed on the loops around it.
    if let Some(statement) = region.statements.iter().find_map(Stmt::first_unparsed) {
        return Err(unit.unparsed(statement));
    }
    let mut draft = Draft::new(unit, region);
    let scop = draft.walk().and_then(|items| draft.assemble(&items));
    scop.map_err(|error| match error {
        ReadError::Engine(error) if !matches!(error, Error::Stopped(_)) => {
            unit.program.error(&(draft.solver.token..draft.solver.token + 1), error.to_string())
        }
        error => error,
    })
}
