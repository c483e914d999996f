//! Text to values and back.
//!
//! | Step | Files |
//! |---|---|
//! | Input to statements | `scanner`, with `angles` and `lookahead` |
//! | A statement to a `syntax` tree | `grammar.pest`, `tokens`, `parser`, `expression`, `shape`, `formula`, `term` |
//! | A literal to a value | `literal` and `matrix`, by way of `reader`, `quantity` and `condition` |
//! | A value to text | `print`, with `names` and `constraint` |
//! | Schedule trees and loops | `tree`, `block_yaml`, `tree_print`, `c_code` |

mod angles;
mod block_yaml;
pub mod c_code;
pub mod condition;
pub mod constraint;
mod expression;
mod formula;
pub mod fortran;
mod function_literal;
mod literal;
mod lookahead;
mod matrix;
mod meaning;
pub mod names;
mod parser;
pub mod print;
pub mod print_function;
pub mod prose;
pub mod quantity;
mod rational;
pub mod reader;
mod scanner;
mod shape;
pub mod syntax;
mod term;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;
pub mod tree_print;
mod words;

pub use block_yaml::read_block_tree;
pub use literal::{LiteralValue, read_literal, read_text};
pub use matrix::read_matrix;
pub use parser::{MAX_POWER_BITS, parse_statement, power};
pub use print::write_union;
pub use rational::write_rational;
pub use reader::{Context, ReadError};
pub use scanner::{Scanner, StatementText, is_unfinished};
pub use tree::read_tree;
pub use words::{INFIX_WORDS, KEYWORDS, closest};
