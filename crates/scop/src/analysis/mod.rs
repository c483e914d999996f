//! What can be told of a SCoP as it stands.
//!
//! | Finding | Where |
//! |---|---|
//! | Which loops are parallel | `loops` |
//! | The distances of the dependences | `distances` |
//! | The numbers of instances and cells | `sizes` |
//! | One line on it all | `summary` |

mod distances;
mod loops;
mod sizes;
mod summary;

pub use distances::Distances;
pub use loops::Loop;
pub use sizes::{Counter, Size, Sizes};
pub use summary::summary;
