//! Counting: quasi-polynomials, sums over sets, and bounds.
//!
//! | Job | Files |
//! |---|---|
//! | Values | `polynomial`, `quasi`, `fold` with `fold_values`, and `piecewise` for a function of any of them |
//! | Few and short pieces | `overlay`, `tidy`, `shorten`, `vanishing` |
//! | `card` and `sum` | `counts`, `listing`, `fibres`, `summation`, and `barvinok` with `chambers` and `cone` |
//! | `ub`, `lb` and `poly` | `bounds`, `bernstein`, `approximation` |
//! | `vertices` and `lattice_width` | `vertices`, `width` |

mod approximation;
mod barvinok;
mod bernoulli;
mod bernstein;
mod bounds;
mod chambers;
mod cone;
mod counts;
mod fibres;
mod fold;
#[cfg(feature = "cli")]
mod fold_values;
mod listing;
mod number;
mod overlay;
mod piecewise;
mod polynomial;
mod quasi;
mod shorten;
mod summation;
#[cfg(test)]
mod tests;
mod tidy;
mod todd;
mod vanishing;
mod vertices;
mod width;

pub use counts::card;
pub use fold::Fold;
pub use number::Number;
pub use piecewise::{Batch, Formula, Part, Piece, Piecewise};
pub use polynomial::{MAX_DEGREE, Monomial, Polynomial};
pub use quasi::{Floors, Infinity, Quasi};
pub use vertices::{Coordinates, polyhedron_vertices, vertices};
pub use width::lattice_width;
