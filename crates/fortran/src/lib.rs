//! Reads an array assignment as Fortran writes it, with any declarations before it.
//!
//! `parser` makes a `syntax` tree of what `grammar.pest` matches, `declarations` collects the
//! variables, `bounds` turns integer expressions into rows over `unknowns`, and `assignment` finds
//! the sections. [`sections`] judges them, and [`report`] writes the verdict. It knows nothing of the evaluator.
//!
//! Programs should use the crate `zpoly`. This one may change in any release.

mod assignment;
mod bounds;
mod declarations;
mod intrinsics;
mod parser;
pub mod report;
pub mod sections;
mod syntax;
#[cfg(test)]
mod tests;
mod unknowns;

pub use assignment::read_assignment;
