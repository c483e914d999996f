//! Counting: quasi-polynomials, sums over sets, and bounds.
//!
//! | Job | Files |
//! |---|---|
//! | Values | `polynomial`, `quasi`, `fold` with `fold_values`, and `piece` and `piecewise` for a function of any of them |
//! | Few and short pieces | `overlay`, `tidy`, `shorten`, `vanishing` |
//! | `card` and `sum` | `counts`, `listing`, `fibres`, `summation`, and `barvinok` with `chambers` and `cone` |
//! | `ub`, `lb` and `poly` | `bounds`, `bernstein`, `approximation` |
//! | `where`, `max` and `argmax` | `threshold`, `optimum`, with `cells` and `roots` |
//! | `vertices` and `lattice_width` | `vertices`, `width` |

mod approximation;
mod barvinok;
mod bernoulli;
mod bernstein;
mod bounds;
mod cells;
mod chambers;
mod cone;
mod counts;
mod dimensions;
mod fibres;
mod fold;
#[cfg(feature = "cli")]
mod fold_values;
mod listing;
mod number;
mod optimum;
mod overlay;
mod piece;
mod piecewise;
mod polynomial;
mod quasi;
mod roots;
mod shorten;
mod summation;
#[cfg(test)]
mod tests;
mod threshold;
mod tidy;
mod todd;
mod vanishing;
mod vertices;
mod width;

pub use counts::card;
pub use fold::Fold;
pub use number::Number;
pub use piece::{Formula, Piece};
pub use piecewise::{Batch, Part, Piecewise};
pub use polynomial::{MAX_DEGREE, Monomial, Polynomial};
pub use quasi::{Floors, Infinity, Quasi};
pub use threshold::Decided;
pub use vertices::{Coordinates, polyhedron_vertices, vertices};
pub use width::lattice_width;
