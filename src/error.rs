//! How a computation fails. The evaluator adds the place in the script.

/// Why a computation was ended from outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    #[error("interrupted")]
    Interrupt = 1,
    #[error("the time limit was reached")]
    Timeout,
    #[error("the memory limit was reached")]
    Memory,
}

/// Why the engine has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The budget ended the computation.
    #[error("{0}")]
    Stopped(Stop),
    /// The question has no answer, or is past a stated limit.
    #[error("{0}")]
    Invalid(String),
}

impl Error {
    pub fn invalid(cause: impl Into<String>) -> Self {
        Error::Invalid(cause.into())
    }
}

pub type Result<T, E = Error> = std::result::Result<T, E>;
