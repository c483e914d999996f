//! Everything about one conjunction of affine constraints over the integers.
//! Variables are columns; nothing here knows a name or a space.

mod affine_hull;
mod back_substitution;
mod conjunct;
mod context;
mod dictionary;
pub mod digits;
mod existentials;
mod floor;
mod floor_algebra;
mod function_piece;
mod generators;
mod hide;
mod independent;
mod integer_search;
mod intervals;
mod leading_digits;
mod least_point;
mod lexmin;
mod loops;
mod obvious;
mod omega;
mod pip;
mod points;
mod polyhedron;
mod project;
mod redundancy;
mod relaxation;
mod residues;
mod shadow;
mod simplify;
mod slices;
mod system;
mod tableau;
mod tally;
mod test_set;
#[cfg(test)]
mod tests;
mod unknowns;

pub use affine_hull::hull_equalities;
pub(crate) use affine_hull::point_off;
pub use conjunct::Conjunct;
pub use context::Context;
pub use floor::Floor;
pub use function_piece::FunctionPiece;
pub use generators::Generators;
pub use least_point::{LeastPoint, Rounding};
pub(crate) use lexmin::Problem;
pub use loops::Loops;
pub use obvious::Bounds;
pub use points::{Points, points};
pub use polyhedron::Polyhedron;
pub use shadow::{Shadow, dark_shadow, is_tightest, real_shadow, splinters};
pub use system::{System, euclid_step};
pub use tableau::Tableau;
pub use test_set::MoveSearch;
