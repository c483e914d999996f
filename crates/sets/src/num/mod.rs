//! Exact numbers, and rows of them. Nothing here knows what a constraint is.

mod huge;
mod int;
mod lattice;
mod narrow;
mod packed;
mod ratio;
mod rough_lattice;
mod row;
#[cfg(test)]
mod tests;
mod wide_row;

pub use int::Int;
pub use lattice::{reduce_basis, visit_ball};
#[cfg(test)]
pub use narrow::with_wide_rows;
pub use ratio::Ratio;
pub use row::Row;
