//! zpoly's engine: exact sets of integer points, their algebra and their counts.
//!
//! | Module | Holds |
//! |---|---|
//! | [`error`], [`host`] | How a computation fails; the interface to files, the clock, threads and cancellation |
//! | [`budget`], [`parallel`] | The polls that stop a computation; the sharing of jobs |
//! | [`sorting`], [`digraph`], [`fallible`] | Sorting in little code; components of graphs; loops over tests that can fail |
//! | [`num`] | Exact integers, fractions and rows; lattice reduction |
//! | [`solve`] | One conjunction: the Omega test, simplex, integer search, parametric lexmin; digits, and bits over GF(2) |
//! | [`set`] | Spaces, relations and unions; their algebra and their normal form |
//! | [`geometry`] | Hulls, rational sets and Farkas's lemma |
//! | [`count`] | Quasi-polynomials, counts, sums and bounds |
//! | [`closure`] | Transitive closures |
//! | [`testing`] | Random sets and their points by brute force, for the tests of all crates |
//!
//! Each module uses only those above it. None knows of text, loops or a terminal, and only
//! `host::native` touches the operating system.
//!
//! Programs should use the crate `zpoly`. This one may change in any release.

pub mod budget;
pub mod closure;
pub mod count;
pub mod digraph;
pub mod error;
pub mod fallible;
pub mod geometry;
pub mod host;
pub mod num;
pub mod parallel;
pub mod set;
pub mod solve;
pub mod sorting;
pub mod testing;
