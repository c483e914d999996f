//! Errors and warnings.

use std::fmt;
use std::ops::Range;

use zpoly_notation::syntax::Problem;
use zpoly_sets::error::{self as engine, ErrorKind, Stop};

use crate::eval::Message;

/// Why there is no answer: a mistake in the text, or a question that has none.
///
/// It displays as one line, which starts with `FILE:LINE:COLUMN` if the cause has a place.
///
/// ```
/// use zpoly::{ErrorKind, Set};
///
/// let error = "{ [i] : i < n }".parse::<Set>().unwrap_err();
/// assert_eq!(error.position(), Some((1, 13)));
/// assert_eq!(error.excerpt(), Some(("{ [i] : i < n }", 12..13)));
/// assert!(error.to_string().contains("`n` is not declared"));
///
/// let error = "{ [i] : i < 0 }".parse::<Set>()?.lexmin().unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Unbounded);
/// # Ok::<(), zpoly::Error>(())
/// ```
#[derive(Clone, Debug, thiserror::Error)]
#[error("{text}")]
pub struct Error {
    kind: ErrorKind,
    text: String,
    help: Option<String>,
    place: Option<Box<Message>>,
}

impl Error {
    /// What sort of failure it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The line and the column of the mistake, both counted from 1.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.place.as_ref().map(|place| (place.line, place.column))
    }

    /// The line of the mistake, or the part of a long one around it, and the bytes of it to underline.
    pub fn excerpt(&self) -> Option<(&str, Range<usize>)> {
        self.place.as_ref().map(|place| (place.excerpt.as_str(), place.underline.clone()))
    }

    /// The calls of the script's functions that led to the mistake, one a line.
    pub fn trace(&self) -> Vec<String> {
        self.place.as_ref().map_or(Vec::new(), |place| place.trace())
    }

    /// The likely fix, or a counterexample to a failed `assert`.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    pub(super) fn placed(message: Message) -> Error {
        // The help for a stop names the flags of the program.
        let help = message.help.clone().filter(|_| !matches!(message.kind, ErrorKind::Stopped(_)));
        Error { kind: message.kind, text: message.to_string(), help, place: Some(message.into()) }
    }

    pub(super) fn unplaced(error: engine::Error) -> Error {
        Error { kind: error.kind(), text: error.to_string(), help: error.help().map(Into::into), place: None }
    }

    /// For a problem that is not about any text.
    pub(super) fn of_problem(Problem { kind, message, help, .. }: Problem) -> Error {
        Error { kind, text: message, help: help.filter(|_| !matches!(kind, ErrorKind::Stopped(_))), place: None }
    }

    pub(super) fn invalid(cause: impl Into<String>) -> Error {
        Error::unplaced(engine::Error::invalid(cause))
    }
}

/// The error of a call that was stopped for this reason.
impl From<Stop> for Error {
    fn from(stop: Stop) -> Error {
        Error::unplaced(engine::Error::Stopped(stop))
    }
}

/// Something in a statement that is allowed, but rarely meant. It displays like an [`Error`].
///
/// ```
/// let mut calculator = zpoly::Calculator::new();
/// calculator.run("{ A[0:9] } * { a[3] }")?;
/// assert!(calculator.warnings()[0].to_string().contains("they differ in letter case"));
/// # Ok::<(), zpoly::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Warning(pub(super) Message);

impl Warning {
    /// The line and the column, both counted from 1.
    pub fn position(&self) -> (usize, usize) {
        (self.0.line, self.0.column)
    }

    /// The line, or the part of a long one around the place, and the bytes of it to underline.
    pub fn excerpt(&self) -> (&str, Range<usize>) {
        (&self.0.excerpt, self.0.underline.clone())
    }

    /// The likely fix.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
