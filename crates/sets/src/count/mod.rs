//! Counting: quasi-polynomials, sums over sets, and bounds.
//!
//! | Job | Files |
//! |---|---|
//! | Values | `number`, `polynomial`, `quasi`, and `fold` with `fold_values` |
//! | Quotients, `degree` and `leading` | `quotient`, `quotients`, `growth` |
//! | The algebra of polynomials | `divisibility`, `factors`, `roots` |
//! | Piecewise functions | `piece`, `piecewise`, `partial`, `restriction`, `dimensions`, `substitution` |
//! | Few and short pieces | `overlay`, `tidy`, `shorten` with `steps`, `vanishing` |
//! | What sums and bounds run over | `fibration`, `fibres`, `chambers` |
//! | `card` and `sum` | `counts`, `listing`, `summation` with `bernoulli` and `periods`, and `barvinok` with `cone` and `todd` |
//! | `ub`, `lb` and `poly` | `bounds`, `bernstein`, `approximation` |
//! | `where`, `max` and `argmax` | `threshold` with `level_set` and `staircase`, `optimum`, and for both `cells` |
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
mod divisibility;
mod factors;
mod fibration;
mod fibres;
mod fold;
mod fold_values;
mod growth;
mod level_set;
mod listing;
mod number;
mod optimum;
mod overlay;
mod partial;
mod periods;
mod piece;
mod piecewise;
mod polynomial;
mod quasi;
mod quotient;
mod quotients;
mod restriction;
mod roots;
mod shorten;
mod staircase;
mod steps;
mod substitution;
mod summation;
mod threshold;
mod tidy;
mod todd;
mod vanishing;
mod vertices;
mod width;

pub use counts::{card, card_by};
pub use factors::{Factors, factors};
pub use fold::Fold;
pub use number::Number;
pub use piece::{Formula, Piece};
pub use piecewise::{Batch, Part, Piecewise};
pub use polynomial::{MAX_DEGREE, Monomial, Polynomial};
pub use quasi::{Floors, Infinity, Quasi};
pub use quotient::Quotient;
pub use summation::Route;
pub use threshold::Decided;
pub use vertices::{Coordinates, polyhedron_vertices, rational_vertices, vertices};
pub use width::{lattice_width, rational_lattice_width};
