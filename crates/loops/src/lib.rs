//! The order in which statement instances run, and loops that run them in it.
//!
//! | Module | Holds |
//! |---|---|
//! | [`tree`], [`forms`] | Schedule trees, the way from a tree to flat times and back, and the affine forms of bands |
//! | [`flow`] | Exact array dataflow |
//! | [`schedule`] | Affine scheduling |
//! | [`transform`] | Tiling and the other loop transformations |
//! | [`codegen`] | Loop generation |
//!
//! It works on sets and maps alone, and knows nothing of text or of the program that they came from.
//!
//! Programs should use the crate `zpoly`. This one may change in any release.

pub mod codegen;
pub mod flow;
pub mod forms;
pub mod schedule;
pub mod transform;
pub mod tree;
