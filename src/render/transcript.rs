//! A front end that collects what a script prints, up to its first error.

use std::ops::ControlFlow;

use zpoly_sets::error::Result;

use super::{Style, file_contents, render};
use crate::eval::{Frontend, Message, Severity, Value};

pub struct Transcript {
    style: Style,
    /// Each result, and a newline after it.
    pub printed: String,
    pub error: Option<Message>,
}

impl Transcript {
    pub fn new(style: Style) -> Transcript {
        Transcript { style, printed: String::new(), error: None }
    }
}

impl Frontend for Transcript {
    fn show(&mut self, value: &Value, _label: Option<&str>) -> Result<()> {
        self.printed += &(render(value, self.style)? + "\n");
        Ok(())
    }

    fn file_contents(&self, value: &Value) -> Result<String> {
        file_contents(value, self.style)
    }

    fn report(&mut self, message: Message) {
        if message.severity == Severity::Error {
            self.error.get_or_insert(message);
        }
    }

    fn statement_ends(&mut self) -> ControlFlow<()> {
        if self.error.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
