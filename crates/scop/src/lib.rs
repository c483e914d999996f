//! Static control parts (SCoPs): loop nests with affine bounds and subscripts.
//!
//! Each module uses only those above it in this table.
//!
//! | Module | Subject |
//! |---|---|
//! | `machine` | The sizes and costs of the processor that code is tuned for |
//! | [`source`] | What a SCoP keeps of the C file that it came from |
//! | `model` | What a SCoP is: statements, accesses, one schedule tree, and assumptions |
//! | [`from_c`] | Reading C |
//! | [`polly`] | Reading and writing Polly's files, and Polly's Simplify pass |
//! | `dependences` | The dependence graph, and whether a schedule is legal |
//! | `transform` | New orders, each checked against the dependences, and private copies of temporaries |
//! | `analysis` | What a report tells: parallel loops, distances and counts |
//! | [`to_c`] | A SCoP from C as C again |
//! | [`optimize`] | Choosing a fast order |
//! | `cache` | Cache misses and reuse distances |
//! | `nests` | The work, the footprint and the misses of each loop nest |
//! | `saved` | A SCoP as one string, for saved sessions and pickles |
//!
//! It knows nothing of the evaluator, and opens no file itself.
//!
//! Programs should use the crate `zpoly`. This one may change in any release.

mod analysis;
mod cache;
mod dependences;
pub mod from_c;
mod machine;
mod model;
mod nests;
pub mod optimize;
pub mod polly;
mod saved;
pub mod source;
pub mod to_c;
mod transform;

pub use analysis::{Distances, Loop, Size, Sizes, summary};
pub use cache::{Cache, Method, Misses};
pub use dependences::Validity;
pub use model::{
    Access, Action, DependenceKind, Formula, Removal, ScheduleOrigin, Scop, Statement, name_of, tree_of_times,
};
pub use nests::Nest;
