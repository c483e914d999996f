//! Tests on sets and maps, and the evidence for their verdicts.
//!
//! A test holds only if it holds for all values of the parameters.

use zpoly_sets::error::Result;
use zpoly_sets::set::Union;

use super::Area;
use crate::eval::value::Value;

#[rustfmt::skip]
pub static AREA: Area = Area {
    title: "Comparing sets and maps",
    conversions: &[],
    rows: &[
        row!(["=", "=="], (a: Set, b: Set) -> Boolean, a.is_equal(b)?,
             "Whether they have the same elements, for all values of the parameters.",
             "{ [i] : 0 < 2i < 5 } = { [1]; [2] }").explains(difference),
        row!(["=", "=="], (a: Map, b: Map) -> Boolean, a.is_equal(b)?,
             "Whether they have the same pairs.", "{ [i] -> [i + 1] }^2 = { [i] -> [i + 2] }").explains(difference),
        row!(["!="], (a: Set, b: Set) -> Boolean, !a.is_equal(b)?,
             "Whether they differ.", "{ A[1] } != { B[1] }").explains(difference),
        row!(["!="], (a: Map, b: Map) -> Boolean, !a.is_equal(b)?,
             "Whether they differ.", "{ [i] -> [i] } != { [i] -> [-i] }").explains(difference),
        row!(["<="], (a: Set, b: Set) -> Boolean, a.is_subset(b)?,
             "Whether the left is a subset.", "[n] -> { [0:n] } <= { [0:1000] }").explains(left_inside),
        row!(["<="], (a: Map, b: Map) -> Boolean, a.is_subset(b)?,
             "Whether the left is a subset.", "{ [i] -> [i + 1] } <= { [i] -> [j] : i < j }").explains(left_inside),
        row!(["<"], (a: Set, b: Set) -> Boolean, a.is_subset(b)? && !b.is_subset(a)?,
             "Whether the left is a proper subset.", "{ [0:5] } < { [0:5] }").explains(difference),
        row!(["<"], (a: Map, b: Map) -> Boolean, a.is_subset(b)? && !b.is_subset(a)?,
             "Whether the left is a proper subset.", "{ [i] -> [i] } < { [i] -> [j] }").explains(difference),
        row!([">="], (a: Set, b: Set) -> Boolean, b.is_subset(a)?,
             "Whether the right is a subset.", "{ [0:5] } >= { [3] }").explains(right_inside),
        row!([">="], (a: Map, b: Map) -> Boolean, b.is_subset(a)?,
             "Whether the right is a subset.", "{ [i] -> [j] } >= { [i] -> [0] }").explains(right_inside),
        row!([">"], (a: Set, b: Set) -> Boolean, b.is_subset(a)? && !a.is_subset(b)?,
             "Whether the right is a proper subset.",
             "{ [i] : i mod 2 = 0 } > { [i] : i mod 6 = 0 }").explains(difference),
        row!([">"], (a: Map, b: Map) -> Boolean, b.is_subset(a)? && !a.is_subset(b)?,
             "Whether the right is a proper subset.", "{ [i] -> [j] } > { [i] -> [0] }").explains(difference),
        row!(["empty"], (a: Set) -> Boolean, a.is_empty()?,
             "Whether it has no element, for any values of the parameters.",
             "empty { [i] : 0 < 3i < 3 }").explains(element),
        row!(["empty"], (a: Map) -> Boolean, a.is_empty()?,
             "Whether it has no pair.", "empty { [i] -> [j] : i < j < i + 2 }").explains(element),
    ],
};

/// The text of one element of `union`, with its parameter values.
pub fn witness(union: &Union) -> Result<Option<String>> {
    if union.is_empty()? { Ok(None) } else { Value::Set(union.sample()?).text().map(Some) }
}

/// Names an element that the operand on this side (0 for the left) has and the other lacks.
fn only_on(side: usize, operands: &[Value]) -> Result<Option<String>> {
    let (Some(this), Some(other)) = (operands[side].as_union(), operands[1 - side].as_union()) else {
        return Ok(None);
    };
    let name = ["left", "right"][side];
    Ok(witness(&this.subtract(other)?)?.map(|element| format!("only the {name} side holds {element}")))
}

fn difference(operands: &[Value], _verdict: bool) -> Result<Option<String>> {
    let found: Vec<_> = only_on(0, operands)?.into_iter().chain(only_on(1, operands)?).collect();
    Ok(Some(if found.is_empty() { "both sides hold the same elements".into() } else { found.join("\n") }))
}

fn left_inside(operands: &[Value], verdict: bool) -> Result<Option<String>> {
    if verdict { Ok(Some("every element of the left side is in the right side".into())) } else { only_on(0, operands) }
}

fn right_inside(operands: &[Value], verdict: bool) -> Result<Option<String>> {
    if verdict { Ok(Some("every element of the right side is in the left side".into())) } else { only_on(1, operands) }
}

fn element(operands: &[Value], _verdict: bool) -> Result<Option<String>> {
    let element = operands[0].as_union().map(witness).transpose()?.flatten();
    Ok(element.map(|element| format!("it holds {element}")))
}
