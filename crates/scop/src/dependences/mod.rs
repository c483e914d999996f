//! Which instances have to keep their order, and whether a schedule keeps it.
//!
//! | Job | Where |
//! |---|---|
//! | From accesses to dependences | `dataflow` |
//! | The graph, which answers all questions on their directions | `graph`, with `timed_pairs` |
//! | What a tree says of its loops | `claims` |
//! | A pair that refutes a claim or an order | `witness`, with `example` |
//! | Whether a schedule is legal | `legality` |

mod claims;
mod dataflow;
mod example;
mod graph;
mod legality;
mod timed_pairs;
mod witness;

pub use claims::Flattened;
pub use graph::{Cause, DependenceGraph, Direction};
pub use legality::Validity;
pub use timed_pairs::TimedPairs;
