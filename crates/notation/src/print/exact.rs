//! Literals that also say what the usual text leaves out: the spaces in which a value is empty, and that a function
//! is undefined outside its pieces. Files and pickles hold these.

use zpoly_sets::count::Piecewise;
use zpoly_sets::geometry::rational::Rational;
use zpoly_sets::set::{Name, Union};

use super::function::{Spelled, write_function};
use super::literal::Literal;
use super::phrase::Phrase;
use super::sink::{Group, Sink};
use super::{space_text, write_literal, write_union};

/// `union` has to be in normal form.
pub fn write_exact_union(out: &mut String, union: &Union) {
    write_union(out, &union.with_empty_parts());
}

pub fn write_exact_rational(out: &mut String, rational: &Rational) {
    let empty_spaces = rational.spaces().into_iter().filter(|space| rational.disjuncts_in(space).is_empty());
    let further = empty_spaces.map(|space| format!("rat: {} : false", space_text(rational.params(), &space))).collect();
    write_extended(out, rational.params(), &Phrase::of(|out| out.literal(Literal::Rational(rational))), further);
}

/// `zero` is a formula of the function's kind.
pub fn write_exact_function<T: Spelled>(out: &mut String, function: &Piecewise<T>, zero: &str) {
    let (spaces, mut further) = (function.spaces(), Vec::new());
    if spaces.is_empty() {
        further.push(format!("{zero} : false"));
    }
    for space in spaces.iter().filter(|space| function.part(space).is_none()) {
        let arrow = if space.is_params() { "" } else { " -> " };
        further.push(format!("{}{arrow}{zero} : false", space_text(function.params(), space)));
    }
    if function.is_partial() {
        further.push("undefined elsewhere".into());
    }
    write_extended(out, function.params(), &Phrase::of(|out| write_function(out, function)), further);
}

/// Writes `literal` with `further` pieces after its own.
fn write_extended(out: &mut String, params: &[Name], literal: &Phrase, further: Vec<String>) {
    let own = literal.whole().find(Group::Literal).map(|pieces| pieces.text()).filter(|pieces| !pieces.is_empty());
    write_literal(out, params, own.into_iter().chain(further.iter().map(String::as_str)), String::push_str);
}
