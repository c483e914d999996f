//! How a computation fails. The evaluator adds the place in the script.

/// Why a computation was ended from outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Stop {
    /// The user asked for it.
    #[error("interrupted")]
    Interrupt,
    /// It took too long.
    #[error("the time limit was reached")]
    Timeout,
    /// It took too much memory.
    #[error("the memory limit was reached")]
    Memory,
}

/// The sort of an error, for a program that treats them differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A mistake in the text, or a question that makes no sense for its operands.
    Invalid,
    /// The question needs an optimum or finitely many points, and the set has no end.
    Unbounded,
    /// The input or the answer is past a stated limit.
    TooLarge,
    /// No affine schedule respects the dependences.
    NoSchedule,
    /// A file cannot be read or written.
    File,
    /// It was ended from outside.
    Stopped(Stop),
    /// A bug in zpoly.
    Internal,
}

/// Why the engine has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The budget ended the computation.
    #[error("{0}")]
    Stopped(Stop),
    /// The question makes no sense for these operands.
    #[error("{0}")]
    Invalid(Box<Cause>),
    /// The question needs an optimum or finitely many points, and the set has no end.
    #[error("{0}")]
    Unbounded(Box<Cause>),
    /// The input or the answer is past a stated limit.
    #[error("{0}")]
    TooLarge(Box<Cause>),
    /// No affine schedule respects the dependences.
    #[error("{0}")]
    NoSchedule(Box<Cause>),
}

/// What went wrong, in the user's terms, and the likely fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Cause {
    pub message: String,
    pub help: Option<String>,
}

impl Cause {
    fn new(message: impl Into<String>) -> Box<Cause> {
        Box::new(Cause { message: message.into(), help: None })
    }
}

impl Error {
    pub fn invalid(message: impl Into<String>) -> Self {
        Error::Invalid(Cause::new(message))
    }

    pub fn unbounded(message: impl Into<String>) -> Self {
        Error::Unbounded(Cause::new(message))
    }

    pub fn too_large(message: impl Into<String>) -> Self {
        Error::TooLarge(Cause::new(message))
    }

    pub fn no_schedule(message: impl Into<String>) -> Self {
        Error::NoSchedule(Cause::new(message))
    }

    pub fn kind(&self) -> ErrorKind {
        match self {
            Error::Stopped(cause) => ErrorKind::Stopped(*cause),
            Error::Invalid(_) => ErrorKind::Invalid,
            Error::Unbounded(_) => ErrorKind::Unbounded,
            Error::TooLarge(_) => ErrorKind::TooLarge,
            Error::NoSchedule(_) => ErrorKind::NoSchedule,
        }
    }

    /// Adds the likely fix.
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        match &mut self {
            Error::Stopped(_) => {}
            Error::Invalid(cause) | Error::Unbounded(cause) | Error::TooLarge(cause) | Error::NoSchedule(cause) => {
                cause.help = Some(help.into());
            }
        }
        self
    }

    /// The likely fix, if there is one.
    pub fn help(&self) -> Option<&str> {
        match self {
            Error::Stopped(_) => None,
            Error::Invalid(cause) | Error::Unbounded(cause) | Error::TooLarge(cause) | Error::NoSchedule(cause) => {
                cause.help.as_deref()
            }
        }
    }
}

pub type Result<T, E = Error> = std::result::Result<T, E>;
