//! What reading a literal takes, and what it gives.

use zpoly_sets::count::{Fold, Piecewise, Quasi};
use zpoly_sets::error::Error;
use zpoly_sets::geometry::rational::Rational;
use zpoly_sets::num::Ratio;
use zpoly_sets::set::Union;

use crate::syntax::Problem;

#[derive(Clone, Debug)]
pub enum LiteralValue {
    /// `{ }`, which can stand for a value of any kind.
    Empty(Union),
    Set(Union),
    Map(Union),
    Polynomial(Piecewise<Quasi>),
    Fold(Piecewise<Fold>),
    RationalSet(Rational),
    RationalMap(Rational),
}

/// What a literal needs from the script around it.
pub struct Context<'c> {
    /// The value of a variable that holds a number.
    pub constant: &'c dyn Fn(&str) -> Option<Ratio>,
    pub warnings: &'c mut Vec<Problem>,
}

/// Runs `read` outside any script: there are no constants, and nobody sees the warnings.
pub fn without_script<T>(read: impl FnOnce(&mut Context) -> T) -> T {
    read(&mut Context { constant: &|_| None, warnings: &mut Vec::new() })
}

#[derive(Debug)]
pub enum ReadError {
    Problem(Problem),
    Engine(Error),
}

impl From<Problem> for ReadError {
    fn from(problem: Problem) -> ReadError {
        ReadError::Problem(problem)
    }
}

impl From<Error> for ReadError {
    fn from(error: Error) -> ReadError {
        ReadError::Engine(error)
    }
}

pub type Read<T> = Result<T, ReadError>;
