//! Reads an array assignment as Fortran writes it, with any declarations before it.
//!
//! `parser` makes a `syntax` tree of what `grammar.pest` matches, `declarations` collects the
//! variables, `bounds` turns integer expressions into rows over `unknowns`, and `assignment` finds
//! the sections. `report` writes the verdict.

mod assignment;
mod bounds;
mod declarations;
mod intrinsics;
mod parser;
pub mod report;
mod syntax;
#[cfg(test)]
mod tests;
mod unknowns;

pub use assignment::read_assignment;
