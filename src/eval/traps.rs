//! Warnings for operands that iscc accepts in silence, though they are rarely what was meant.
//!
//! Operators work space by space and skip the spaces that do not fit, so a misspelt tuple gives an
//! empty result and no error. These checks look only at spaces and names, in linear time.

use rustc_hash::{FxHashMap, FxHashSet};
use zpoly_sets::count::{Piecewise, Quasi};
use zpoly_sets::set::{Name, Relation, Space, Tuple, Union};

use super::value::Value;

/// A warning that has no place yet.
pub struct Trap {
    pub message: String,
    pub help: &'static str,
}

/// The part of a space that an operator matches against the other operand.
#[derive(Clone, Copy)]
enum Side {
    Whole,
    /// A map's input tuple, or a set's only tuple.
    Domain,
    Range,
}

/// One tuple, or the two of a map.
type Key<'a> = (Option<&'a Tuple>, &'a Tuple);

pub fn same_spaces(operands: &[Value]) -> Option<Trap> {
    mismatch(operands, Side::Whole, Side::Whole)
}

pub fn domains_meet(operands: &[Value]) -> Option<Trap> {
    mismatch(operands, Side::Domain, Side::Domain)
}

pub fn ranges_meet(operands: &[Value]) -> Option<Trap> {
    mismatch(operands, Side::Range, Side::Range)
}

pub fn range_meets_domain(operands: &[Value]) -> Option<Trap> {
    mismatch(operands, Side::Range, Side::Domain)
}

pub fn domain_meets_range(operands: &[Value]) -> Option<Trap> {
    mismatch(operands, Side::Domain, Side::Range)
}

/// Time vectors of different lengths lie in different spaces, so `<<` orders none of their pairs.
pub fn times_compare(operands: &[Value]) -> Option<Trap> {
    let mut first_of_name = FxHashMap::default();
    let parts = operands.iter().filter_map(Value::as_union).flat_map(Union::parts);
    for time in parts.filter_map(|part| part.space().output()) {
        let first: &Tuple = first_of_name.entry(time.name()).or_insert(time);
        if first.len() != time.len() {
            return Some(Trap {
                message: format!("time vectors of lengths {} and {} are never compared", first.len(), time.len()),
                help: "pad the shorter ones with zeros",
            });
        }
    }
    ranges_meet(operands)
}

/// As in iscc, the product of two counts lies in the spaces that both have, and a count without a tuple has its own.
pub fn factors_meet(operands: &[Value]) -> Option<Trap> {
    let [Value::Polynomial(left), Value::Polynomial(right)] = operands else { return None };
    let is_count = |function: &Piecewise<Quasi>| !function.is_partial() && !function.parts().is_empty();
    let are_apart = || left.parts().iter().all(|part| right.part(&part.space).is_none());
    (is_count(left) && is_count(right) && are_apart()).then(|| Trap {
        message: "the factors have no space in common, so their product is 0".into(),
        help: "give both the same tuple, or make one a number with `number`",
    })
}

/// A parameter of one operand that the other has only in another letter case.
pub fn parameter_case(left: &Union, right: &Union) -> Option<Trap> {
    let (left, right): (&[Name], &[Name]) = (left.params(), right.params());
    if left == right || left.is_empty() || right.is_empty() {
        return None;
    }
    let (in_left, in_right): (FxHashSet<_>, FxHashSet<_>) = (left.iter().collect(), right.iter().collect());
    let right_only = right.iter().rev().filter(|name| !in_left.contains(name));
    let twins: FxHashMap<_, _> = right_only.map(|name| (name.to_ascii_lowercase(), name)).collect();
    let mut left_only = left.iter().filter(|name| !twins.is_empty() && !in_right.contains(name));
    let (ours, theirs) = left_only.find_map(|ours| Some((ours, twins.get(&ours.to_ascii_lowercase())?)))?;
    Some(Trap {
        message: format!("`{ours}` and `{theirs}` are two different parameters"),
        help: "letter case matters: spell them alike if they are meant to be one",
    })
}

fn key(space: &Space, side: Side) -> Option<Key<'_>> {
    let output = space.output()?;
    Some(match side {
        Side::Whole => (space.input(), output),
        Side::Domain => (None, space.input().unwrap_or(output)),
        Side::Range => (None, output),
    })
}

fn mismatch(operands: &[Value], left_side: Side, right_side: Side) -> Option<Trap> {
    let (left, right) = (operands[0].as_union()?, operands[1].as_union()?);
    let trap = mismatch_of_parts(left.parts(), right.parts(), left_side, right_side)?;
    // A space that has become empty is no misspelling.
    mismatch_of_parts(left.with_empty_parts().parts(), right.with_empty_parts().parts(), left_side, right_side)
        .and(Some(trap))
}

fn mismatch_of_parts(left: &[Relation], right: &[Relation], left_side: Side, right_side: Side) -> Option<Trap> {
    let left = left.iter().filter_map(|part| key(part.space(), left_side));
    let right = right.iter().filter_map(|part| key(part.space(), right_side));
    if left.clone().eq(right.clone()) {
        return None;
    }
    let (in_left, in_right): (FxHashSet<_>, FxHashSet<_>) = (left.clone().collect(), right.clone().collect());
    let left_only: Vec<_> = left.filter(|key| !in_right.contains(key)).collect();
    if left_only.is_empty() {
        return None;
    }
    let right_only: Vec<_> = right.filter(|key| !in_left.contains(key)).collect();
    let (&ours, &theirs) = (left_only.first()?, right_only.first()?);
    near_miss(&left_only, &right_only).or_else(|| {
        in_left.is_disjoint(&in_right).then(|| Trap {
            message: format!(
                "the tuples match nowhere: the left has `{}`, the right has `{}`",
                show(ours),
                show(theirs)
            ),
            help: "only tuples with the same name, length and nesting meet",
        })
    })
}

/// Two unmatched spaces that would match but for a letter's case or a tuple's length.
fn near_miss(left: &[Key], right: &[Key]) -> Option<Trap> {
    let folded = |tuple: &Tuple| tuple.name().map(|name| name.to_ascii_lowercase());
    let names = |(input, output): Key| (input.map(folded), folded(output));
    let is_flat = |(input, output): &&Key| input.iter().chain([output]).all(|tuple| tuple.halves().is_none());
    let by_names: FxHashMap<_, _> = right.iter().filter(is_flat).map(|&key| (names(key), key)).collect();
    let (ours, theirs) = left.iter().filter(is_flat).find_map(|&key| Some((key, *by_names.get(&names(key))?)))?;
    let lengths = |(input, output): Key| (input.map(Tuple::len), output.len());
    let difference = if lengths(ours) == lengths(theirs) { "letter case" } else { "length" };
    Some(Trap {
        message: format!("`{}` does not match `{}`: they differ in {difference}", show(ours), show(theirs)),
        help: "only tuples with the same name, length and nesting meet",
    })
}

fn show((input, output): Key) -> String {
    match input {
        Some(input) => format!("{} -> {}", show_tuple(input), show_tuple(output)),
        None => show_tuple(output),
    }
}

fn show_tuple(tuple: &Tuple) -> String {
    let inside = match tuple.halves() {
        Some((first, second)) => show((Some(first), second)),
        None => tuple.variables().iter().map(|name| name.as_deref().unwrap_or("*")).collect::<Vec<_>>().join(", "),
    };
    format!("{}[{inside}]", tuple.name().map_or("", |name| name))
}
