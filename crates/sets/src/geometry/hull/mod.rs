//! The smallest affine space and the smallest polyhedron around a set, space by space.

mod affine;
mod convex;
#[cfg(test)]
mod tests;

pub use affine::affine_hull;
pub use convex::{convex_hull, hull_of_polyhedra};
