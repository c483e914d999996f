//! Integers, booleans, strings and lists.

use std::sync::Arc;

use zpoly_notation::syntax::Span;
use zpoly_notation::{MAX_POWER_BITS, power};
use zpoly_sets::budget;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Int;

use super::signature::{Area, Equality};
use crate::eval::value::Value;

/// Stops a run of doublings before it takes all memory.
const LONGEST_STRING: usize = 1 << 26;

#[rustfmt::skip]
pub static AREA: Area = Area {
    title: "Integers, booleans and strings",
    conversions: &[],
    rows: &[
        row!(["+"], (a: Integer, b: Integer) -> Integer, a + b, "The sum.", "40 + 2"),
        row!(["+"], (a: Boolean, b: Boolean) -> Boolean, *a || *b, "Whether either is true.", "True + False"),
        row!(["+"], (a: String, b: Any) -> String, joined(a, &as_text(b)?)?,
             "The string, then the value's text.", "\"n = \" + 12"),
        row!(["+"], (a: Any, b: String) -> String, joined(&as_text(a)?, b)?,
             "The value's text, then the string.", "12 + \"th\""),
        row!(["-"], (a: Integer, b: Integer) -> Integer, a - b, "The difference.", "3 - 10"),
        row!(["-"], (a: Integer) -> Integer, -a, "The negative.", "-(3 + 4)"),
        row!(["*"], (a: Integer, b: Integer) -> Integer, product(a, b)?, "The product.", "6 * 7"),
        row!(["*"], (a: Boolean, b: Boolean) -> Boolean, *a && *b, "Whether both are true.", "True * False"),
        row!(["^"], (a: Integer, b: Integer) -> Integer,
             power(a, b, Span::default()).map_err(|problem| Error::invalid(problem.message))?, "The power.", "2^70"),
        row!(["=", "=="], (a: Integer, b: Integer) -> Boolean, a == b, "Whether they are equal.", "6 * 7 = 42")
            .explains(both_sides),
        row!(["=", "=="], (a: Boolean, b: Boolean) -> Boolean, a == b, "Whether they are equal.", "True = False"),
        row!(["=", "=="], (a: String, b: Any) -> Boolean, *a == as_text(b)?,
             "Whether the string is the value's text.", "\"12\" = 12").explains(both_sides),
        row!(["=", "=="], (a: Any, b: String) -> Boolean, as_text(a)? == *b,
             "Whether the value's text is the string.", "12 = \"13\"").explains(both_sides),
        row!(["=", "=="], (a: List, b: List; equal) -> Boolean, equal_lists(a, b, equal)?,
             "Whether their items are equal, one by one. The flags of two results such as `(closure, True)` do not count.",
             "(1, { [0:1] }) = (1, { [0]; [1] })").explains(both_sides),
        row!(["!="], (a: Any, b: Any; equal) -> Boolean, !comparable(equal(a, b)?, a, b)?,
             "The opposite of `=`.", "1 != 2").explains(both_sides),
        row!(["<"], (a: Integer, b: Integer) -> Boolean, a < b, "Whether the left is less.", "1 < 2")
            .explains(both_sides),
        row!(["<="], (a: Integer, b: Integer) -> Boolean, a <= b, "Whether the left is at most the right.", "2 <= 2")
            .explains(both_sides),
        row!([">"], (a: Integer, b: Integer) -> Boolean, a > b, "Whether the left is greater.", "1 > 2")
            .explains(both_sides),
        row!([">="], (a: Integer, b: Integer) -> Boolean, a >= b, "Whether the left is at least the right.", "2 >= 2")
            .explains(both_sides),
    ],
};

/// Explains a comparison of small values by showing them.
pub fn both_sides(operands: &[Value], _verdict: bool) -> Result<Option<String>> {
    Ok(Some(format!("the left side is {} and the right side is {}", operands[0].text()?, operands[1].text()?)))
}

fn as_text(value: &Value) -> Result<Arc<str>> {
    match value.flagged().unwrap_or(value) {
        Value::String(text) => Ok(text.clone()),
        other => Ok(other.text()?.into()),
    }
}

fn joined(left: &str, right: &str) -> Result<Arc<str>> {
    if left.len() + right.len() > LONGEST_STRING {
        return Err(Error::too_large(format!("the string would be longer than {LONGEST_STRING} bytes")));
    }
    budget::reserve(2 * (left.len() + right.len()))?;
    Ok([left, right].concat().into())
}

fn product(a: &Int, b: &Int) -> Result<Int> {
    if a.bits() + b.bits() > MAX_POWER_BITS {
        return Err(Error::invalid(format!("this product is too large: the limit is 2^{MAX_POWER_BITS}")));
    }
    Ok(a * b)
}

fn comparable(verdict: Option<bool>, a: &Value, b: &Value) -> Result<bool> {
    verdict
        .ok_or_else(|| Error::invalid(format!("cannot compare {} with {}", a.kind().described(), b.kind().described())))
}

fn equal_lists(a: &[Value], b: &[Value], equal: Equality) -> Result<bool> {
    if let ([a, Value::Boolean(_)], [b, Value::Boolean(_)]) = (a, b)
        && !matches!(a, Value::Integer(_) | Value::Boolean(_) | Value::String(_) | Value::List(_))
    {
        return Ok(equal(a, b)? == Some(true));
    }
    for (a, b) in a.iter().zip(b) {
        budget::check()?;
        if equal(a, b)? != Some(true) {
            return Ok(false);
        }
    }
    Ok(a.len() == b.len())
}
