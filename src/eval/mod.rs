//! The calculator: values, variables, the operator table and statements.
//!
//! An [`Evaluator`] runs scripts, and hands each result and each message to a [`Frontend`]. It
//! knows nothing of the terminal. An `evaluation` is one statement at work, and has its rules in `statement`,
//! `expression`, `chain`, `calls`, `program`, `threshold` and `literals`, and those of `why` in `why` and `conflict`, and those of `explain` in `explain`.
//! `stored` gives the text of a `value` that reads back without loss.

#[cfg(feature = "cli")]
mod as_expression;
mod calls;
mod chain;
mod conflict;
mod evaluation;
mod explain;
mod expression;
mod failure;
pub mod files;
pub mod foreign;
mod frontend;
mod literals;
mod message;
mod migration;
pub mod operators;
mod printing;
mod procedure;
mod program;
mod scop_files;
mod script;
mod statement;
mod stored;
mod suggest;
#[cfg(test)]
mod tests;
mod threshold;
mod traps;
mod value;
mod variables;
mod why;

pub use evaluation::{Evaluator, Script};
pub use failure::problem;
pub use frontend::Frontend;
pub use literals::{parse_literal, parse_polynomial};
#[cfg(feature = "worksheet")]
pub use message::Window;
pub use message::{Message, Severity, located};
pub use printing::Manner;
#[cfg(feature = "cli")]
pub use scop_files::reading_of;
pub use scop_files::scops_in;
pub use suggest::{operator_words, unknown_operator, wrong_operands};
pub use value::{Kind, Shape, Value};
#[cfg(feature = "worksheet")]
pub use variables::Journal;
#[cfg(feature = "cli")]
pub use variables::Variables;
