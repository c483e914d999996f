//! Analyses of loop nests: dataflow, hulls, closure, scheduling and loop generation.

pub mod codegen;
pub mod flow;
pub mod schedule;
pub mod tile;
pub mod tree;
