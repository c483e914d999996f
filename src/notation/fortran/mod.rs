//! Reads an array assignment as Fortran writes it, with any declarations before it.
//!
//! `parser` makes a tree of the text, `bounds` turns integer expressions into rows, and
//! `assignment` finds the sections. `report` writes the verdict.

mod assignment;
mod bounds;
mod parser;
pub mod report;
#[cfg(test)]
mod tests;

pub use assignment::read_assignment;
