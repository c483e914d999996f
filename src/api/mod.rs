//! The public API: thin, typed wrappers around the engine and the evaluator.
//!
//! Every operation returns a `Result`, also where it cannot fail today, so that the engine is free
//! to change and any call can be stopped. A method calls the same operation as the row of the
//! operator table, so it means what the calculator means.
//!
//! | Job | Files |
//! |---|---|
//! | Sets and maps | `relations`, `maps`, `dimensions`, `points`, `constraints`, `spaces` |
//! | Other values | `numbers`, `functions`, `quotient`, `affine`, `explanation`, `schedule`, `scop`, and `value` for any of them |
//! | Storing | `saved`, `serde` |
//! | Running | `calculator`, `limit`, `error` |

/// A binary operator, on values and on references, that does what a method does.
macro_rules! operator {
    ($name:ident, $Op:ident $op:ident, $Assign:ident $assign:ident, $method:ident) => {
        impl<T: std::borrow::Borrow<$name>> $Op<T> for &$name {
            type Output = $name;

            fn $op(self, other: T) -> $name {
                $crate::api::infallible(|| self.$method(other.borrow()))
            }
        }

        impl<T: std::borrow::Borrow<$name>> $Op<T> for $name {
            type Output = $name;

            fn $op(self, other: T) -> $name {
                $Op::$op(&self, other)
            }
        }

        impl<T: std::borrow::Borrow<$name>> $Assign<T> for $name {
            fn $assign(&mut self, other: T) {
                *self = $Op::$op(&*self, other);
            }
        }
    };
}

mod affine;
mod calculator;
mod constraints;
mod dimensions;
mod error;
mod explanation;
mod functions;
mod limit;
mod maps;
mod numbers;
mod points;
mod quotient;
mod relations;
mod saved;
mod schedule;
mod scop;
#[cfg(feature = "serde")]
mod serde;
mod spaces;
#[cfg(test)]
mod tests;
mod value;

pub use affine::Affine;
pub use calculator::Calculator;
pub use constraints::{Constraint, Disjunct};
pub use dimensions::Dimension;
pub use error::{Error, Warning};
pub use explanation::{Explanation, Proof, ProofStep};
pub use functions::{Fold, Function, Polynomial};
pub use limit::{Limit, with_host};
pub use numbers::{Integer, Number};
pub use points::{Pairs, Point, Points};
pub use quotient::Quotient;
pub use relations::{Map, Set};
pub use schedule::{Order, Schedule};
pub use scop::{Dependences, Scop, ScopReader};
pub use spaces::{Space, Tuple};
pub use value::Value;

use zpoly_sets::budget;
use zpoly_sets::host;

/// Runs the engine under the thread's host.
fn computed<T>(work: impl FnOnce() -> zpoly_sets::error::Result<T>) -> Result<T, Error> {
    let work = || budget::check().and_then(|()| work());
    host::run(&host::current(), || budget::catch(work)?).map_err(Error::unplaced)
}

/// For the standard traits, which have no way to say that they were stopped.
fn unlimited<T>(work: impl FnOnce() -> T) -> T {
    host::run(host::default(), work)
}

/// The answer of an operator such as `==`, which has no way to fail.
fn infallible<T>(work: impl FnOnce() -> Result<T, Error>) -> T {
    unlimited(work).unwrap_or_else(|error| panic!("{error}"))
}
