//! What the reader of C takes from its caller.

use std::io;
use std::path::Path;

/// Gives the text of a header.
pub type ReadFile<'a> = &'a dyn Fn(&Path) -> io::Result<String>;

/// What to do about parameters for which the plain model would be wrong, such as `n = 0` where an
/// unsigned `n - 1` wraps around, or `m > n` for `A[i * n + j]` with `j < m`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Corners {
    /// Leave them out of the SCoP's context.
    Exclude,
    /// Make a model that is right for them too, even if it is longer or less exact.
    Cover,
}
