//! Text to values and back.
//!
//! | Step | Files |
//! |---|---|
//! | Input to statements | `scanner`, with `angles` and `lookahead` |
//! | A statement to a `syntax` tree | `grammar.pest`, `tokens`, `parser`, `expression`, `shape`, `formula`, `term` |
//! | A literal to a value | `literal` and `matrix`, by way of `reader`, `quantity` and `condition` |
//! | A value to text | `print`, with `names` and `constraint` |

mod angles;
mod expression;
mod formula;
mod lookahead;
mod parser;
mod scanner;
mod shape;
pub mod syntax;
mod term;
#[cfg(test)]
mod tests;
mod tokens;
mod words;

pub use parser::parse_statement;
pub use scanner::{Scanner, StatementText, is_unfinished};
pub use words::{INFIX_WORDS, KEYWORDS};
