//! Loop generation: a program that runs each statement instance at its time.
//!
//! 1. `flatten` splits each statement into convex `scheduled_domain`s. Each is projected once, from
//!    its innermost coordinate outwards.
//! 2. `scan` then goes inwards, one coordinate at a time. It puts the statements in `order`, finds the
//!    `bounds` and the `stride` of one loop for those that interleave, unless `separation` splits that
//!    loop, and goes on inside it.
//! 3. On the way back, `guards` are hoisted out of as many loops as possible.
//!
//! Invariant: the loops pass through every instance in order, and maybe through other points. A
//! constraint that they do not enforce stays *pending*, and becomes the guard of the call. So a rough
//! projection or a loose bound can cost time, but cannot make the program wrong.
//!
//! F. Quilleré, S. Rajopadhye, D. Wilde, "Generation of efficient nested loops from polyhedra",
//! IJPP 28(5), 2000; T. Grosser, S. Verdoolaege, A. Cohen, "Polyhedral AST generation is more
//! than scanning polyhedra", TOPLAS 37(4), 2015.

mod bounds;
mod constraint;
mod expression;
mod flatten;
mod guards;
mod loop_domain;
mod options;
mod order;
pub mod program;
mod scan;
mod scheduled_domain;
mod scope;
mod separation;
mod statement_domain;
mod stride;

pub use flatten::Input;
pub use options::unknown_option;
use zpoly_sets::error::Result;
use zpoly_sets::set::Union;

use program::Program;

/// The loops for `input`, which need to be right only for parameters in the set `assuming`.
pub fn generate(input: Input, assuming: Option<&Union>) -> Result<Program> {
    let flat = flatten::Flattened::new(input, assuming)?;
    let body = scan::scan_all(flat.params.len(), &flat.domains)?;
    Ok(Program { params: flat.params, body })
}
