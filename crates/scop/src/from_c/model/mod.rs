//! A region of C to a SCoP.
//!
//! A walk over the region makes a `draft`, in which each statement has its iterations and its accesses.
//! The draft is then completed and assembled.
//!
//! | Step | Where |
//! |---|---|
//! | The walk | `control` for statements, `loops` for their iterations, `accesses` for expressions |
//! | What calls do | `calls` |
//! | Flattened subscripts | `rows` |
//! | Accesses as relations | `cells` |
//! | The SCoP and its source | `assemble`, with `schedule`, `variables`, `overlaps` and `text` |

mod accesses;
mod assemble;
mod calls;
mod cells;
mod control;
mod draft;
mod loops;
mod overlaps;
mod rows;
mod schedule;
mod text;
mod unit;
mod variables;

pub use unit::{Region, Unit};

use zpoly_notation::ReadError;
use zpoly_notation::interpret::Read;
use zpoly_sets::error::Error;

use crate::from_c::syntax::Stmt;
use crate::model::Scop;
use draft::Draft;

pub fn model(unit: &Unit, region: &Region) -> Read<Scop> {
    // Such a statement may change anything, and so would be blamed on the loops around it.
    if let Some(statement) = region.statements.iter().find_map(Stmt::first_unparsed) {
        return Err(unit.unparsed(statement));
    }
    let mut draft = Draft::new(unit, region);
    let scop = draft.walk(region).and_then(|items| draft.assemble(region, &items));
    scop.map_err(|error| match error {
        ReadError::Engine(error) if !matches!(error, Error::Stopped(_)) => {
            unit.program.error(&(draft.solver.token..draft.solver.token + 1), error.to_string())
        }
        error => error,
    })
}
