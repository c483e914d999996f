//! Exact integer sets and relations, in the notation of isl and the language of iscc.
//!
//! [`Set`] and [`Map`] are the values, and a [`Calculator`] runs whole statements. Turn off the
//! default `cli` feature to build the library without the `zpoly` program.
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

mod analysis;
mod api;
mod budget;
#[cfg(feature = "cli")]
mod cli;
mod count;
mod error;
mod eval;
mod help;
mod host;
mod notation;
mod num;
mod parallel;
mod render;
mod scop;
mod set;
mod solve;
#[cfg(feature = "worksheet")]
#[doc(hidden)]
pub mod worksheet;

pub use api::{Calculator, Error, Map, Set};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
pub use error::Stop;
pub use host::Host;
#[cfg(not(target_family = "wasm"))]
pub use host::NativeHost;
pub use render::Format;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;
