//! Text to values and back.
//!
//! | Step | Where |
//! |---|---|
//! | Numbered listings and FileCheck lines, as people copy them | `pasted` |
//! | Input to statements | `scanner` |
//! | A statement to a `syntax` tree | `parser`, on top of `grammar.pest` |
//! | Which words are operators, and how tightly they bind | `resolve`, `precedence` |
//! | A literal to a value | `interpret` |
//! | A value to text | `print` in isl's style, `readable` for people, and `c` for C |
//! | Any text to `tokens`, for colours | `tokens` |
//! | MLIR's affine maps and sets, and the layouts of CuTe and Triton, all both ways | `mlir`, `cute`, `triton`, with `function_on_box` |
//!
//! It knows nothing of files, and while it parses, nothing of variables.
//!
//! Programs should use the crate `zpoly`. This one may change in any release.

pub mod c;
pub mod cute;
mod function_on_box;
mod grammar;
pub mod index_map;
pub mod interpret;
pub mod mistakes;
pub mod mlir;
mod parser;
pub mod pasted;
mod power;
pub mod precedence;
pub mod print;
pub mod prose;
pub mod readable;
mod resolve;
mod scanner;
mod source;
pub mod syntax;
#[cfg(test)]
mod tests;
pub mod tokens;
pub mod triton;
mod words;

pub use interpret::{LiteralValue, ReadError, read_text};
pub use parser::{parse_first_literal, parse_statement};
pub use power::{MAX_POWER_BITS, power};
pub use print::write_union;
pub use resolve::resolve;
pub use scanner::{Scanner, StatementText, is_unfinished};
pub use words::{INFIX_WORDS, KEYWORDS, NOTATION_KEYWORDS, PROGRAM_WORDS, closest, is_notation_keyword};
