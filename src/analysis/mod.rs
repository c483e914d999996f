//! Analyses of loop nests: dataflow, hulls, closure, scheduling and loop generation.

pub mod closure;
pub mod codegen;
pub mod digraph;
mod fallible;
pub mod farkas;
pub mod flow;
pub mod forms;
pub mod hull;
pub mod lift;
pub mod rational;
pub mod schedule;
pub mod sections;
pub mod tile;
pub mod transform;
pub mod tree;
