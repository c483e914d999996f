//! Where results and messages go.

use std::ops::ControlFlow;

use zpoly_sets::error::Result;

use super::message::Message;
use super::value::Value;

pub trait Frontend {
    /// Shows a statement's result, after `label := ` if it has a label.
    fn show(&mut self, value: &Value, label: Option<&str>) -> Result<()>;

    /// The contents of the file for `write`, without the last newline.
    fn file_contents(&self, value: &Value) -> Result<String>;

    fn report(&mut self, message: Message);

    /// Whether nobody reads the results any more, so that a loop need not go on showing them.
    fn is_closed(&self) -> bool {
        false
    }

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
