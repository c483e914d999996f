//! Why a statement ended without a result.

use zpoly_notation::ReadError;
use zpoly_notation::syntax::{Problem, Span};
use zpoly_sets::budget::Stop;
use zpoly_sets::error::Error;

use super::message::Message;

pub enum Failure {
    Problem(Problem),
    /// A problem in the body of a function, which may stand in another script.
    Placed(Box<Message>),
    /// It needs a variable whose assignment failed, and that mistake has had its message. Or nobody
    /// is left to tell.
    AlreadyReported,
}

pub type Outcome<T> = Result<T, Failure>;

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Failure {
        Failure::Problem(problem)
    }
}

/// Gives an error of the engine its place in the script.
pub trait At<T> {
    fn at(self, span: Span) -> Outcome<T>;
}

impl<T> At<T> for Result<T, Error> {
    fn at(self, span: Span) -> Outcome<T> {
        self.map_err(|error| placed(error, span).into())
    }
}

pub fn placed(error: Error, span: Span) -> Problem {
    let kind = error.kind();
    let problem = match error {
        Error::Stopped(Stop::Interrupt) => Problem::new(span, "interrupted"),
        Error::Stopped(Stop::Timeout) => {
            Problem::new(span, "the statement ran out of time").with_help("`--timeout` sets the limit")
        }
        Error::Stopped(Stop::Memory) => {
            Problem::new(span, "the statement ran out of memory").with_help("`--max-memory` sets the limit")
        }
        refusal => Problem { help: refusal.help().map(Into::into), ..Problem::new(span, refusal.to_string()) },
    };
    problem.of_kind(kind)
}

/// A mistake in a literal has its own place, and an error of the engine gets `span`.
pub fn problem(error: ReadError, span: Span) -> Problem {
    match error {
        ReadError::Problem(problem) => problem,
        ReadError::Engine(error) => placed(error, span),
    }
}
