//! Turns the syntax of a literal into a value.
//!
//! The reader in `scope` gives the names of a literal their columns, and turns each piece into a space and a
//! `condition`, whose disjunctive normal form is the piece's conjuncts. `meaning` does the same for
//! the terms inside, by way of `quantity`. Each kind of literal has a file: `literal` for sets and
//! maps, `function`, `rational`, `matrix`, and `tree` with `block_yaml`.

mod block_yaml;
mod condition;
mod context;
mod function;
mod gaps;
mod literal;
mod matrix;
mod meaning;
mod pw_aff;
mod quantity;
mod rational;
mod scope;
mod tree;
pub mod written;

pub use block_yaml::read_block_tree;
pub use context::{Context, LiteralValue, Read, ReadError, without_script};
pub use literal::{read_literal, read_text};
pub use matrix::{read_first_matrix, read_matrix};
pub use pw_aff::as_partial_function;
pub use tree::read_tree;
