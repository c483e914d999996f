//! Counts and bounds that are plain numbers, beside integers and each other.

use std::cmp::Ordering;

use zpoly_sets::count::Number;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Ratio;

use super::basics::both_sides;
use super::numbers::{how_to_fix, quotient, require_defined};
use super::signature::Area;
use crate::eval::value::Value;

/// The rows of one comparison, for each pair of kinds that can hold a number.
macro_rules! area {
    ($($names:expr, $test:ident, $meaning:literal, [$($left:ident $right:ident $example:literal),+];)+) => {
        Area {
            title: "Counts as numbers",
            conversions: &[],
            rows: &[
                row!(["+"], (q: Polynomial, k: Integer) -> Polynomial, q.plus_number(&k.clone().into())?,
                     "The count, raised for all values of the parameters.", "card { [0:9] } + 1"),
                row!(["+"], (k: Integer, q: Polynomial) -> Polynomial, q.plus_number(&k.clone().into())?,
                     "The count, raised for all values of the parameters.", "1 + card { [0:9] }"),
                row!(["-"], (q: Polynomial, k: Integer) -> Polynomial, q.plus_number(&(-k).into())?,
                     "The count, lowered for all values of the parameters.", "card { [0:9] } - 1"),
                row!(["-"], (k: Integer, q: Polynomial) -> Polynomial, q.scaled(&-Ratio::ONE)?.plus_number(&k.clone().into())?,
                     "What the count leaves of the integer.", "4096 - card { [0:31, 0:31] }"),
                row!(["+"], (q: Polynomial, k: Fraction) -> Polynomial, q.plus_number(k)?,
                     "The count, raised for all values of the parameters.", "card { [0:9] } + (1 / 2)"),
                row!(["+"], (k: Fraction, q: Polynomial) -> Polynomial, q.plus_number(k)?,
                     "The count, raised for all values of the parameters.", "1 / 2 + card { [0:9] }"),
                row!(["-"], (q: Polynomial, k: Fraction) -> Polynomial, q.plus_number(&-k)?,
                     "The count, lowered for all values of the parameters.", "card { [0:9] } - (1 / 2)"),
                row!(["-"], (k: Fraction, q: Polynomial) -> Polynomial, q.scaled(&-Ratio::ONE)?.plus_number(k)?,
                     "What the count leaves of the fraction.", "21 / 2 - card { [0:9] }"),
                row!(["*"], (q: Polynomial, k: Fraction) -> Polynomial, q.scaled(k)?,
                     "Each value times the fraction.", "{ [i] -> i } * (2 / 3)"),
                row!(["*"], (k: Fraction, q: Polynomial) -> Polynomial, q.scaled(k)?,
                     "Each value times the fraction.", "2 / 3 * { [i] -> i }"),
                row!(["/"], (q: Polynomial, k: Fraction) -> Polynomial, q.scaled(&quotient(&Ratio::ONE, k)?)?,
                     "Each value divided by the number.", "card [n] -> { [1:2n] } / 4"),
                $($(
                    row!($names, (a: $left, b: $right) -> Boolean,
                         compare(&Value::$left(a.clone()), &Value::$right(b.clone()))?.$test(), $meaning, $example)
                        .explains(both_sides),
                )+)+
            ],
        }
    };
}

#[rustfmt::skip]
pub static AREA: Area = area! {
    ["=", "=="], is_eq, "Whether the numbers are equal.",
        [Polynomial Integer "card { [0:9] } = 10", Integer Polynomial "0 = card { }", Fold Integer "ub { [i = 0:9] -> i } = 9"];
    ["<"], is_lt, "Whether the left number is less.",
        [Polynomial Integer "card { [0:9] } < 10", Integer Polynomial "9 < card { [0:9] }",
         Polynomial Polynomial "card { [0:9] } < card { [0:] }", Fold Integer "ub { [i = 0:9] -> i } < 10"];
    ["<="], is_le, "Whether the left number is at most the right.",
        [Polynomial Integer "card { [0:31, 0:31] } <= 4096", Integer Polynomial "9 <= card { [0:9] }",
         Polynomial Polynomial "card { [0:9] } <= card { [1:10] }", Fold Integer "ub { [i = 0:9] -> i^2 } <= 64"];
    [">"], is_gt, "Whether the left number is greater.",
        [Polynomial Integer "card { [0:9] } > 0", Integer Polynomial "9 > card { [0:9] }",
         Polynomial Polynomial "card { [0:9] } > card { [0:8] }", Fold Integer "lb { [i = 0:9] -> i } > 0"];
    [">="], is_ge, "Whether the left number is at least the right.",
        [Polynomial Integer "card { [0:9] } >= 10", Integer Polynomial "9 >= card { [0:9] }",
         Polynomial Polynomial "card { [0:9] } >= card { [1:10] }", Fold Integer "lb { [i = 0:9] -> i } >= 0"];
};

fn compare(left: &Value, right: &Value) -> Result<Ordering> {
    let number = |value: &Value| match value {
        Value::Integer(integer) => Some(Number::Finite(integer.clone().into())),
        Value::Polynomial(count) => count.only_value(),
        Value::Fold(bound) => bound.only_value(),
        _ => None,
    };
    let plain = |value| {
        require_defined(value)?;
        let message = "only a plain number can be compared, and this depends on parameters or variables";
        number(value).ok_or_else(|| Error::invalid(message).with_help(how_to_fix(value)))
    };
    let (left, right) = (plain(left)?, plain(right)?);
    left.partial_cmp(&right).ok_or_else(|| Error::invalid("NaN is neither less nor greater than a number"))
}
