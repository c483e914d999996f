//! Sets and maps as they are written, and an algebra on them that simplifies nothing.
//!
//! A claim about sets says that some set is empty: `A <= B` says so of `A - B`. The engine would drop each part of that
//! set as soon as it saw a contradiction. Here every part stays, with its constraints and their sources, since each
//! needs a proof.

mod conjunction;
mod order;
mod piece;
mod view;

pub use conjunction::{Conjunction, Constraint, Variable};
pub use order::Order;
pub use piece::{Piece, Pieces, Side};
pub(crate) use view::View;
