//! Proofs that a set has no integer point, and explanations for people that are made of them.
//!
//! Each module uses only those above it in this table.
//!
//! | Module | Holds |
//! |---|---|
//! | `proof` | What a proof is, and the checker, which needs nothing but arithmetic |
//! | `search` | A short proof for a system of inequalities |
//! | [`claim`] | Sets as they are written, and the conjunctions that have to be empty for a claim about them to hold |
//! | `explanation` | Proofs, witnesses and the shadows of a projection as numbered lines |
//!
//! The engine never calls it, so no fast path pays for a proof. It knows nothing of the evaluator or of SCoPs.
//!
//! Programs should use the crate `zpoly`. This one may change in any release.

pub mod claim;
mod explanation;
mod proof;
mod search;

pub use explanation::{Explanation, Line, Obligation, Subject, is_small_polygon};
pub use proof::{Flaw, Proof, Step};
