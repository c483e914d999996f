//! Tests of the crates that write their inputs in the notation, or ask the calculator.

mod closure;
mod codegen;
mod counting;
mod dataflow;
mod first_release_api;
mod layouts;
mod polly;
mod rational;
mod scheduling;
mod scops;
mod sections;
mod trees;
