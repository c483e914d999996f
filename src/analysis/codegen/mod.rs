//! Loop generation: a program that runs each instance at its time.
//!
//! Each statement is cut into convex `piece`s, and each piece is projected once, from its
//! innermost coordinate outwards. The `scan` then goes inwards. At each coordinate it puts the
//! pieces in `order`, finds the `range` of one loop for those that interleave, and goes on
//! inside that loop. On the way back, `guards` move out as far as they can.
//!
//! Invariant: the loops pass through every instance in order, and maybe through other points.
//! Whatever they do not enforce stays *pending*, and becomes the guard of the call. So a rough
//! projection or a loose bound can cost time, but cannot make the program wrong.
//!
//! F. Quilleré, S. Rajopadhye, D. Wilde, "Generation of efficient nested loops from polyhedra",
//! IJPP 28(5), 2000; T. Grosser, S. Verdoolaege, A. Cohen, "Polyhedral AST generation is more
//! than scanning polyhedra", TOPLAS 37(4), 2015.

mod cut;
mod expression;
mod guards;
mod lattice;
mod options;
mod order;
mod piece;
mod plan;
pub mod program;
mod range;
mod scan;
mod scope;
mod span;
#[cfg(test)]
mod tests;

pub use options::unknown_option;
pub use plan::Input;
use program::Program;

use crate::error::Result;
use crate::set::Union;

/// The loops for `input`, which need to be right only for parameters in the set `assuming`.
pub fn generate(input: Input, assuming: Option<&Union>) -> Result<Program> {
    let plan = plan::Plan::new(input, assuming)?;
    let body = scan::scan_all(plan.params.len(), &plan.pieces)?;
    Ok(Program { params: plan.params, body })
}
