//! Literals that also say what the usual text leaves out: the spaces in which a value is empty, and that a function
//! is undefined outside its pieces. Files and pickles hold these.

use zpoly_sets::count::Piecewise;
use zpoly_sets::geometry::rational::Rational;
use zpoly_sets::set::Union;

use super::function::{Spelled, write_function};
use super::rational::write_rational;
use super::{space_text, write_union};

/// `union` has to be in normal form.
pub fn write_exact_union(out: &mut String, union: &Union) {
    write_union(out, &union.with_empty_parts());
}

pub fn write_exact_rational(out: &mut String, rational: &Rational) {
    write_rational(out, rational);
    for space in rational.spaces().iter().filter(|space| rational.disjuncts_in(space).is_empty()) {
        add_piece(out, &format!("rat: {} : false", space_text(rational.params(), space)));
    }
}

/// `zero` is a formula of the function's kind.
pub fn write_exact_function<T: Spelled>(out: &mut String, function: &Piecewise<T>, zero: &str) {
    write_function(out, function);
    let spaces = function.spaces();
    if spaces.is_empty() {
        add_piece(out, &format!("{zero} : false"));
    }
    for space in spaces.iter().filter(|space| function.part(space).is_none()) {
        let arrow = if space.is_params() { "" } else { " -> " };
        add_piece(out, &format!("{}{arrow}{zero} : false", space_text(function.params(), space)));
    }
    if function.is_partial() {
        add_piece(out, "undefined elsewhere");
    }
}

/// Adds a last piece to the literal that `out` ends in.
fn add_piece(out: &mut String, piece: &str) {
    let separator = if out.ends_with("{  }") { "" } else { "; " };
    out.truncate(out.len() - " }".len());
    out.extend([separator, piece, " }"]);
}
