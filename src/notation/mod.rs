//! Text to values and back.
//!
//! | Step | Where |
//! |---|---|
//! | Input to statements | `scanner` |
//! | A statement to a `syntax` tree | `parser`, on top of `grammar.pest` |
//! | Which words are operators | `resolve` |
//! | A literal to a value | `reader` |
//! | A value to text | `print` in isl's style, `readable` for people, and `c_code` for loops |
//! | Any text to `tokens`, for colours | `tokens` |
//! | Fortran's array assignments, both ways | `fortran` |
//! | MLIR's affine maps and sets, both ways; CuTe's layouts | `mlir`, `cute` |

pub mod c_code;
pub mod c_expression;
pub mod c_names;
pub mod cute;
pub mod fortran;
mod grammar;
pub mod index_map;
mod mistakes;
pub mod mlir;
mod parser;
mod power;
pub mod print;
pub mod prose;
pub mod readable;
pub mod reader;
mod resolve;
mod scanner;
mod source;
pub mod syntax;
#[cfg(test)]
mod tests;
pub mod tokens;
mod words;

pub use parser::{parse_first_literal, parse_statement};
pub use power::{MAX_POWER_BITS, power};
pub use print::write_union;
pub use reader::{LiteralValue, ReadError, read_text};
pub use resolve::resolve;
pub use scanner::{Scanner, StatementText, is_unfinished};
pub use words::{INFIX_WORDS, KEYWORDS, PROGRAM_WORDS, closest};
#[cfg(feature = "worksheet")]
pub use words::{NOTATION_KEYWORDS, is_notation_keyword};
