//! Exact integer sets and relations, in the notation of isl and the language of iscc.
//!
//! | To | Use |
//! |---|---|
//! | Calculate with sets and relations | [`Set`], [`Map`], and their [`Point`]s and [`Disjunct`]s |
//! | Count, and evaluate the counts | [`Polynomial`], [`Fold`], [`Quotient`], [`Function`], [`Affine`] |
//! | Get a proof, step by step | [`Calculator::explain`], [`Explanation`], [`Proof`] |
//! | Analyse and transform loop nests | [`Schedule`], [`Scop`] |
//! | Run statements, or any operator by its name | [`Calculator`], [`Value`] |
//! | Limit the time of a call, or cancel it | [`Limit`] |
//!
//! Turn off the default `cli` feature to build the library without the `zpoly` program. The feature
//! `serde` stores values as their text.
//!
//! ```
//! use zpoly::{Map, Set};
//!
//! let instances: Set = "[n] -> { S[i] : 0 <= i < n }".parse()?;
//! let accesses: Map = "{ S[i] -> A[i + 1] }".parse()?;
//! let array: Set = "[n] -> { A[k] : 0 <= k < n }".parse()?;
//! let outside = accesses.apply(&instances)?.subtract(&array)?;
//! assert!(outside.is_equal(&"[n] -> { A[n] : n > 0 }".parse()?)?);
//! # Ok::<(), zpoly::Error>(())
//! ```

mod api;
#[cfg(feature = "cli")]
mod cli;
mod eval;
mod help;
mod operations;
mod render;
#[cfg(feature = "worksheet")]
#[doc(hidden)]
pub mod worksheet;

pub use api::{
    Affine, Calculator, Constraint, Dependences, Dimension, Disjunct, Error, Explanation, Fold, Function, Integer,
    Limit, Map, Number, Order, Pairs, Point, Points, Polynomial, Proof, ProofStep, Quotient, Schedule, Scop,
    ScopReader, Set, Space, Tuple, Value, Warning, with_host,
};
// For the project's own programs, and no part of the API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::{main, memory_usage, run_program};
pub use render::Format;
pub use zpoly_sets::error::{ErrorKind, Stop};
pub use zpoly_sets::host::Host;
#[cfg(not(target_family = "wasm"))]
pub use zpoly_sets::host::NativeHost;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;
