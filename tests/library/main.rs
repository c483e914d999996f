//! Tests of the crates that write their inputs in the notation, or ask the calculator.

mod closure;
mod codegen;
mod counting;
mod dataflow;
mod first_release_api;
mod formulas;
mod layouts;
mod polly;
mod proofs;
mod rational;
mod scheduling;
mod scops;
mod sections;
mod trees;
