//! The calculator: values, variables, the operator table and statements.
//!
//! An [`Evaluator`] runs scripts, and hands each result and each message to a [`Frontend`]. It
//! knows nothing of the terminal.

mod conflict;
mod explain;
mod expression;
mod failure;
pub mod files;
pub mod foreign;
mod literals;
mod message;
pub mod operators;
mod scop_files;
mod script;
mod statement;
mod suggest;
#[cfg(test)]
mod tests;
mod traps;
mod value;
mod variables;

use std::ops::ControlFlow;
use std::path::PathBuf;

pub use literals::parse_literal;
#[cfg(feature = "cli")]
pub use literals::{located, problem};
pub use message::{Message, Severity};
pub use scop_files::scops_in;
pub use script::Script;
pub use suggest::operator_words;
pub use value::{Kind, Shape, Value};
pub use variables::Variables;

use crate::error::Result;

/// Where results and messages go.
pub trait Frontend {
    /// Shows a statement's result, after `label := ` if it has a label.
    fn show(&mut self, value: &Value, label: Option<&str>) -> Result<()>;

    /// The contents of the file for `write`, without the last newline.
    fn file_contents(&self, value: &Value) -> Result<String>;

    fn report(&mut self, message: Message);

    fn statement_starts(&mut self) {}

    /// Whether to go on to the next statement.
    fn statement_ends(&mut self) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Whether to read more of the script, which may block.
    fn input_is_needed(&mut self) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

/// The state that statements share.
#[derive(Default)]
pub struct Evaluator {
    pub variables: Variables,
    /// Makes `read`, `write` and `source` errors.
    forbids_files: bool,
    /// How `read` and `parse_file` read C.
    pub c_options: crate::scop::c::Options,
    /// The scripts that `source` is running, outermost first.
    sourced: Vec<PathBuf>,
}

impl Evaluator {
    pub fn new(forbids_files: bool) -> Evaluator {
        Evaluator { forbids_files, ..Evaluator::default() }
    }
}
