//! Analyses of loop nests: dataflow, hulls, closure, scheduling and loop generation.

pub mod closure;
pub mod codegen;
mod digraph;
mod fallible;
pub mod farkas;
pub mod flow;
pub mod hull;
pub mod lift;
pub mod rational;
pub mod schedule;
pub mod sections;
pub mod tile;
pub mod tree;
