//! Exact fractions, and functions of numbers.
//!
//! A row that takes a fraction also takes an integer, or a count that is a plain number. A fraction that comes out
//! whole is an integer again.

use zpoly_notation::syntax::Span;
use zpoly_notation::{MAX_POWER_BITS, power};
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Ratio};

use super::basics::both_sides;
use super::signature::{Area, Conversion};
use crate::eval::value::{Kind, Value};

#[rustfmt::skip]
pub static AREA: Area = Area {
    title: "Numbers",
    conversions: &[
        Conversion { from: Kind::Integer, to: Kind::Fraction, run: as_fraction },
        Conversion { from: Kind::Polynomial, to: Kind::Fraction, run: as_fraction },
        Conversion { from: Kind::Fold, to: Kind::Fraction, run: as_fraction },
        Conversion { from: Kind::Polynomial, to: Kind::Integer, run: as_integer },
        Conversion { from: Kind::Fold, to: Kind::Integer, run: as_integer },
    ],
    rows: &[
        row!(["+"], (a: Fraction, b: Fraction) -> Fraction, within_limit(a, b).map(|()| a + b)?, "The sum.", "1 / 3 + 1 / 6"),
        row!(["-"], (a: Fraction, b: Fraction) -> Fraction, within_limit(a, b).map(|()| a - b)?, "The difference.", "1 - 1 / 3"),
        row!(["-"], (a: Fraction) -> Fraction, -a, "The negative.", "-(1 / 3)"),
        row!(["*"], (a: Fraction, b: Fraction) -> Fraction, within_limit(a, b).map(|()| a * b)?, "The product.", "(2 / 3) * 6"),
        row!(["/"], (a: Fraction, b: Fraction) -> Fraction, quotient(a, b)?, "The exact quotient.", "14 / 4"),
        row!(["//"], (a: Integer, b: Integer) -> Integer, a.div_floor(divisor(b)?), "The quotient, rounded down.", "-7 // 2"),
        row!(["//"], (a: Fraction, b: Fraction) -> Integer, quotient(a, b)?.floor(),
             "The quotient, rounded down.", "(7 / 2) // (1 / 3)"),
        row!(["mod", "%"], (a: Integer, b: Integer) -> Integer, a.mod_floor(divisor(b)?),
             "The remainder of `//`. It has the sign of the divisor.", "-7 mod 2"),
        row!(["^"], (a: Fraction, k: Integer) -> Fraction, raised(a, k)?, "The power.", "(2 / 3)^-2"),
        row!(["floor"], (a: Fraction) -> Integer, a.floor(), "The number, rounded down.", "floor(7 / 2)"),
        row!(["ceil"], (a: Fraction) -> Integer, a.ceil(), "The number, rounded up.", "ceil(7 / 2)"),
        row!(["abs"], (a: Fraction) -> Fraction, a.clone().max(-a), "The absolute value.", "abs(-5)"),
        row!(["gcd"], (a: Integer, b: Integer) -> Integer, a.gcd(b), "The greatest common divisor.", "gcd(12, 18)"),
        row!(["lcm"], (a: Integer, b: Integer) -> Integer, common_multiple(a, b)?, "The least common multiple.", "lcm(4, 6)"),
        row!(["min"], (a: Fraction, b: Fraction) -> Fraction, a.min(b).clone(), "The lesser number.", "min(3, 7 / 2)"),
        row!(["max"], (a: Fraction, b: Fraction) -> Fraction, a.max(b).clone(), "The greater number.", "max(3, 7 / 2)"),
        row!(["number"], (a: Any) -> Fraction, number(a)?,
             "The value of a count or a bound that has no parameters, or fixes them all.", "number (card { [0:9] })"),
        row!(["=", "=="], (a: Fraction, b: Fraction) -> Boolean, a == b, "Whether they are equal.", "2 / 4 = 1 / 2")
            .explains(both_sides),
        row!(["<"], (a: Fraction, b: Fraction) -> Boolean, a < b, "Whether the left is less.", "1 / 3 < 1")
            .explains(both_sides),
        row!(["<="], (a: Fraction, b: Fraction) -> Boolean, a <= b, "Whether the left is at most the right.", "1 / 3 <= 0")
            .explains(both_sides),
        row!([">"], (a: Fraction, b: Fraction) -> Boolean, a > b, "Whether the left is greater.", "7 / 2 > 3")
            .explains(both_sides),
        row!([">="], (a: Fraction, b: Fraction) -> Boolean, a >= b, "Whether the left is at least the right.", "7 / 2 >= 4")
            .explains(both_sides),
    ],
};

fn as_fraction(value: &Value) -> Result<Option<Value>> {
    Ok(value.as_number().map(Value::Fraction))
}

fn as_integer(value: &Value) -> Result<Option<Value>> {
    Ok(value.as_number().filter(Ratio::is_integer).map(Value::from))
}

pub fn require_defined(value: &Value) -> Result<()> {
    if value.is_undefined() {
        return Err(Error::invalid("this is undefined: an empty set has no optimum")
            .with_help("`dom` gives the values of the parameters for which there is one"));
    }
    Ok(())
}

pub fn number(value: &Value) -> Result<Ratio> {
    require_defined(value)?;
    value.as_number().ok_or_else(|| match value.flagged().unwrap_or(value) {
        Value::Polynomial(count) if count.only_value().is_none() => not_plain(value),
        Value::Fold(bound) if bound.only_value().is_none() => not_plain(value),
        Value::Quotient(_) => not_plain(value),
        Value::Polynomial(_) | Value::Fold(_) => Error::unbounded("this is not a finite number"),
        other => Error::invalid(format!("{} is not a number", other.kind().described())),
    })
}

fn not_plain(value: &Value) -> Error {
    Error::invalid("this is no plain number: it depends on parameters or variables").with_help(how_to_fix(value))
}

/// How to make a number of a function that is none, with a point at which it is defined.
pub fn how_to_fix(function: &Value) -> String {
    let point = || {
        let domain = match function.flagged().unwrap_or(function) {
            Value::Polynomial(count) => count.domain(),
            Value::Fold(bound) => bound.domain(),
            _ => return None,
        };
        let point = domain.sample().ok()?;
        let has_tuple = point.parts().iter().any(|part| !part.space().is_params());
        let point = Value::Set(point).text().ok()?;
        Some(if has_tuple { format!("`Q({point})`") } else { format!("`Q @ {point}`") })
    };
    point().map_or("fix them first".into(), |example| format!("fix them first, as in {example}"))
}

/// Refuses operands whose sum or product could pass the limit on the size of numbers.
fn within_limit(a: &Ratio, b: &Ratio) -> Result<()> {
    let bits = |number: &Ratio| number.numerator().bits().max(number.denominator().bits());
    if bits(a) + bits(b) > MAX_POWER_BITS {
        return Err(Error::too_large(format!("this number is too large: the limit is 2^{MAX_POWER_BITS}")));
    }
    Ok(())
}

fn divisor(integer: &Int) -> Result<&Int> {
    if integer.is_zero() { Err(Error::invalid("division by zero")) } else { Ok(integer) }
}

pub fn quotient(a: &Ratio, b: &Ratio) -> Result<Ratio> {
    divisor(b.numerator())?;
    within_limit(a, b).map(|()| a / b)
}

fn common_multiple(a: &Int, b: &Int) -> Result<Int> {
    within_limit(&a.clone().into(), &b.clone().into())?;
    Ok(if a.is_zero() || b.is_zero() { Int::ZERO } else { a.lcm(b).abs() })
}

fn raised(base: &Ratio, exponent: &Int) -> Result<Ratio> {
    let raise =
        |part| power(part, &exponent.abs(), Span::default()).map_err(|problem| Error::too_large(problem.message));
    let result = Ratio::new(raise(base.numerator())?, raise(base.denominator())?);
    if exponent.is_negative() { quotient(&Ratio::ONE, &result) } else { Ok(result) }
}
