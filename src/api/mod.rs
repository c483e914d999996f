//! The public API: thin, typed wrappers around the engine and the evaluator.

mod calculator;
mod relations;

pub use calculator::Calculator;
pub use relations::{Map, Set};

use crate::eval::Message;

/// Why there is no answer: a mistake in the text, or a question that has none.
///
/// It displays as one line, which starts with `FILE:LINE:COLUMN` if the cause has a place.
///
/// ```
/// let error = "{ [i] : i < n }".parse::<zpoly::Set>().unwrap_err();
/// assert_eq!(error.position(), Some((1, 13)));
/// assert!(error.to_string().contains("`n` is not declared"));
/// ```
#[derive(Clone, Debug, thiserror::Error)]
#[error("{text}")]
pub struct Error {
    text: String,
    help: Option<String>,
    position: Option<(usize, usize)>,
}

impl Error {
    /// The line and the column of the mistake, both counted from 1.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.position
    }

    /// The likely fix, or a counterexample to a failed `assert`.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    fn placed(message: Message) -> Error {
        Error { text: message.to_string(), position: Some((message.line, message.column)), help: message.help }
    }

    fn unplaced(cause: impl ToString) -> Error {
        Error { text: cause.to_string(), help: None, position: None }
    }
}
