//! Static control parts (SCoPs): loop nests with affine bounds and subscripts.
//!
//! | Job | Where |
//! |---|---|
//! | What a SCoP is, wherever it came from | `model`, with `formula`, `names`, `removal` and `summary` |
//! | Reading C | `from_c`, and `source` for what a SCoP keeps of its file |
//! | Polly's files, and its Simplify pass | `polly`, and `polly_record` for what a SCoP keeps of such a file |
//! | Dependences, and what follows from them | `dependences`, `loops`, `scheduling` |
//! | Whether a schedule is legal | `legality`, with `claims`, `timed_pairs` and `example` |
//! | A SCoP in a saved session | `saved` |
//! | Checked loop transformations | `transform` |
//! | Choosing a fast order | `optimize` |
//! | A SCoP from C as C again | `to_c` |
//! | Counts | `sizes` |
//!
//! It knows nothing of the evaluator, and opens no file itself.
//!
//! Programs should use the crate `zpoly`. This one may change in any release.

mod claims;
mod dependences;
mod example;
mod formula;
pub mod from_c;
mod legality;
mod loops;
mod model;
mod names;
pub mod optimize;
pub mod polly;
mod polly_record;
mod removal;
mod saved;
mod scheduling;
mod sizes;
pub mod source;
mod summary;
mod timed_pairs;
pub mod to_c;
mod transform;

pub use formula::Formula;
pub use legality::Validity;
pub use loops::{Edge, Loop, Nest};
pub use model::{Access, Action, DependenceKind, Scop, Statement, name_of};
pub use removal::Removal;
pub use sizes::{Size, Sizes};
pub use summary::summary;
