//! Text to values and back.
//!
//! | Step | Where |
//! |---|---|
//! | Input to statements | `scanner` |
//! | A statement to a `syntax` tree | `parser`, on top of `grammar.pest` |
//! | A literal to a value | `reader` |
//! | A value to text | `print` in isl's style, `readable` for people, and `c_code` for loops |
//! | Fortran's array assignments, both ways | `fortran` |
//! | MLIR's affine maps and sets, both ways; CuTe's layouts | `mlir`, `cute` |

pub mod c_code;
pub mod c_names;
pub mod cute;
pub mod fortran;
pub mod index_map;
mod mistakes;
pub mod mlir;
mod parser;
pub mod print;
pub mod prose;
pub mod readable;
pub mod reader;
mod scanner;
pub mod syntax;
#[cfg(test)]
mod tests;
mod words;

pub use parser::{MAX_POWER_BITS, parse_first_literal, parse_statement, power};
pub use print::write_union;
pub use reader::{LiteralValue, ReadError, read_text};
pub use scanner::{Scanner, StatementText, is_unfinished};
pub use words::{INFIX_WORDS, KEYWORDS, closest};
