//! LLVM Polly's files, and its Simplify pass.
//!
//! | Job | Where |
//! |---|---|
//! | JSCoP to a SCoP | `jscop`, with `json_node` |
//! | A dump to SCoPs | `dump`, with `filecheck` |
//! | A list of dependences to maps | `dependences` |
//! | What the readers share | `formulas`, `conventions`, and `ir` for LLVM's instructions |
//! | A SCoP to JSCoP | `export` |
//! | The Simplify pass | `simplify` |

mod conventions;
mod dependences;
mod dump;
mod export;
mod filecheck;
mod formulas;
mod ir;
mod jscop;
mod json_node;
mod simplify;

pub use dependences::read as read_dependences;
pub use jscop::read as read_jscop;

use zpoly_notation::interpret::Read;
use zpoly_notation::syntax::{Problem, Span};

use super::model::Scop;

/// The SCoPs in a JSCoP file or a dump, at least one; `None` if the file is neither.
pub fn read(file_name: &str, text: &str) -> Option<Read<Vec<Scop>>> {
    let as_jscop = || jscop::read(text).map(|scop| vec![scop]);
    if jscop::is_recognised(text) {
        return Some(as_jscop());
    }
    if dependences::is_recognised(text) {
        let problem = Problem::new(Span::default(), "this file lists dependences, and holds no SCoP");
        return Some(Err(problem
            .with_help("`read` gives its maps, and `opt -polly-print-scops` prints the SCoPs")
            .into()));
    }
    dump::read(text).or_else(|| file_name.contains(".jscop").then(as_jscop))
}
