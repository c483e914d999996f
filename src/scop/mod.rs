//! Static control parts, as LLVM Polly describes them: loop nests with affine bounds and subscripts.
//!
//! | Job | Files |
//! |---|---|
//! | What a SCoP is | `model`, `formula`, `summary` |
//! | Files to SCoPs | `jscop` with `json_node`, and `dump` with `filecheck` |
//! | SCoPs to files | `export` |
//! | Questions | `dependences`, `legality`, `loops`, `sizes`, `scheduling` |
//! | Polly's Simplify pass | `simplify` |

mod dependences;
mod dump;
mod export;
mod filecheck;
mod formula;
mod jscop;
mod json_node;
mod legality;
mod loops;
mod model;
mod scheduling;
mod simplify;
mod sizes;
mod summary;
#[cfg(test)]
mod tests;

pub use dependences::Hazard;
pub use formula::Formula;
pub use loops::{Edge, Loop, Nest};
pub use model::{Access, Action, Scop, Statement, name_of};
pub use simplify::Removal;
pub use sizes::{Size, Sizes};
pub use summary::summary;

use crate::notation::reader::Read;

/// The SCoPs in a JSCoP file or a dump, at least one; `None` if the file is neither.
pub fn read(file_name: &str, text: &str) -> Option<Read<Vec<Scop>>> {
    let as_jscop = || jscop::read(text).map(|scop| vec![scop]);
    if jscop::is_recognised(text) {
        return Some(as_jscop());
    }
    dump::read(text).or_else(|| file_name.contains(".jscop").then(as_jscop))
}
