//! Operations that the operator table and the typed API share, and that are more than one call of the engine.
//!
//! Most of them need the notation as well, to look a name up or to quote a value in an error. They know nothing
//! of the calculator's values.

pub mod dataflow;
pub mod dimensions;
pub mod formulas;
mod questions;
mod scope;
#[cfg(test)]
mod tests;

pub use questions::{exact, function, reflexive_closure};
pub use scope::{Key, Scope, checked_name};
