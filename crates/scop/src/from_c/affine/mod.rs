//! Integer expressions of C as quasi-affine functions of the parameters and the loop counters.
//!
//! | Step | Where |
//! |---|---|
//! | An expression to a typed `value`, which holds a `term` | `translate` |
//! | A term or a condition to sets, one for each case | `cases` |
//! | `&`, `\|` and `^` | `bits` |

mod bits;
mod cases;
mod term;
mod translate;
mod value;

pub use cases::{Solver, Violation};
pub use term::{Condition, Term};
pub use translate::{Bindings, NotAffine, Translator, bytes_of, constant_value, exact};
pub use value::{Product, Value, as_stride};
