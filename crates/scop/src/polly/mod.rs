//! LLVM Polly's files, and its Simplify pass.
//!
//! | Job | Where |
//! |---|---|
//! | JSCoP to a SCoP | `jscop`, with `json_node` |
//! | A dump to SCoPs | `dump`, with `filecheck` |
//! | What both readers share | `formulas`, `conventions`, and `ir` for LLVM's instructions |
//! | A SCoP to JSCoP | `export` |
//! | The Simplify pass | `simplify` |

mod conventions;
mod dump;
mod export;
mod filecheck;
mod formulas;
mod ir;
mod jscop;
mod json_node;
mod simplify;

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
    if let Some(problem) = line_numbers(text) {
        return Some(Err(problem.into()));
    }
    dump::read(text).or_else(|| file_name.contains(".jscop").then(as_jscop))
}

/// The message for a listing of one of Polly's files with a number before each line, as from `cat -n` or `grep -n`.
fn line_numbers(text: &str) -> Option<Problem> {
    let mut bare = String::new();
    for line in text.lines().map(str::trim_start).filter(|line| !line.is_empty()) {
        let rest = line.strip_prefix(|c: char| c.is_ascii_digit())?.trim_start_matches(|c: char| c.is_ascii_digit());
        bare.extend([rest.trim_start().trim_start_matches([':', '|', '.', '-', '│', '→']), "\n"]);
    }
    (jscop::is_recognised(&bare) || dump::is_recognised(&bare)).then(|| {
        Problem::new(Span::default(), "each line of this listing starts with a line number")
            .with_help("remove the line numbers, or use the file that Polly wrote")
    })
}
