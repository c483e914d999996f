//! Counts as formulas: their values, their growth, and their quotients.

use std::cmp::Ordering;

use zpoly_notation::prose::decimal;
use zpoly_sets::count::{Formula, Number, Piecewise, Quasi, Quotient};
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Ratio};
use zpoly_sets::set::Union;

use super::basics::both_sides;
use super::{Area, Conversion};
use crate::eval::value::{Kind, Value};
use crate::operations::dimensions::{rename_in_function, substitute_in_function};
use crate::operations::exact;
use crate::operations::formulas::{substitute_affine, substitute_affine_in_function};

#[rustfmt::skip]
pub static AREA: Area = Area {
    title: "Counts as formulas",
    conversions: &[],
    rows: &[
        row!(["()"], (q: Polynomial, k: Integer) -> Any, call(q, std::slice::from_ref(k))?,
             "The value for this value of its one parameter, or of its one variable.", "Q := card [n] -> { [1:n, 1:n] }; Q(10)"),
        row!(["()"], (f: Fold, k: Integer) -> Any, call(f, std::slice::from_ref(k))?,
             "The same for a fold.", "F := [n] -> { max(n, 8) }; F(3)"),
        row!(["()"], (f: Quotient, k: Integer) -> Any, call(f, std::slice::from_ref(k))?,
             "The same for a quotient.", "F := [n] -> { n } / [n] -> { n + 1 }; F(3)"),
        row!(["evaluate"], (q: Polynomial, values: List) -> Any, call(q, &integers(values)?)?,
             "The value for these values of its parameters in their order, and then of its variables. \
              `Q(10, 4)` is short for `evaluate(Q, (10, 4))`.", "Q := card [n, m] -> { [1:n, 1:m, 1:m] }; Q(10, 4)"),
        row!(["evaluate"], (f: Fold, values: List) -> Any, call(f, &integers(values)?)?,
             "The same for a fold.", "evaluate([n, m] -> { max(n, m) }, (3, 5))"),
        row!(["evaluate"], (f: Quotient, values: List) -> Any, call(f, &integers(values)?)?,
             "The same for a quotient.", "F := [n] -> { n } / [m] -> { m }; F(3, 5)"),
        row!(["substitute"], (s: Set, name: String, value: Polynomial) -> Set, substitute_affine(s, name, value)?,
             "The set for an affine value of a parameter, whose place the parameters of that value take.",
             r#"substitute([n] -> { [0:n] }, "n", [m] -> { 2m })"#),
        row!(["substitute"], (m: Map, name: String, value: Polynomial) -> Map, substitute_affine(m, name, value)?,
             "The same for a map.", r#"substitute([n] -> { [i] -> [i + n] }, "n", [n] -> { n + 1 })"#),
        row!(["substitute"], (q: Polynomial, name: String, value: Polynomial) -> Polynomial, substitute_affine_in_function(q, name, value)?,
             "The same for a polynomial.", r#"substitute([n] -> { n^2 }, "n", [m] -> { 2m + 1 })"#),
        row!(["substitute"], (f: Fold, name: String, value: Polynomial) -> Fold, substitute_affine_in_function(f, name, value)?,
             "The same for a fold.", r#"substitute([n] -> { max(n, 8) }, "n", [m] -> { floor(m/2) })"#),
        row!(["substitute"], (f: Quotient, name: String, value: Polynomial) -> Any, simplest(substitute_affine_in_function(f, name, value)?)?,
             "The same for a quotient.", r#"substitute([n] -> { n } / [t] -> { t }, "n", [t] -> { 4t })"#),
        row!(["substitute"], (f: Quotient, name: String, value: Integer) -> Any, simplest(substitute_in_function(f, name, value)?)?,
             "The quotient for this value of a parameter.", r#"substitute([n] -> { n } / [t] -> { t }, "t", 4)"#),
        row!(["degree"], (q: Polynomial) -> Integer, degree(q.degree()?)?,
             "The highest total degree of any piece. `floor(n/4)` has degree 1, and a remainder has degree 0.",
             "degree (card [n, m] -> { [1:n, 1:m, 1:m] })"),
        row!(["degree"], (f: Fold) -> Integer, degree(f.degree()?)?,
             "The same for a fold. A candidate that wins only at small sizes does not count.", "degree [n] -> { max(n^2, 5n) }"),
        row!(["degree"], (f: Quotient) -> Integer, degree(f.degree()?)?,
             "That of the numerator, less that of the denominator.", "degree ([n] -> { n } / [n] -> { n^3 + 1 })"),
        row!(["leading"], (q: Polynomial) -> Polynomial, q.leading()?,
             "The terms of highest degree of each piece. `floor(n/4)` counts as `n/4`, and a periodic coefficient stays periodic.",
             "leading (card [n] -> { [i, j] : 0 <= 3j <= 2i < n })"),
        row!(["leading"], (f: Fold) -> Fold, f.leading()?, "The same for a fold.", "leading [n, m] -> { max(n^2 + 1, m^2 + m) }"),
        row!(["leading"], (f: Quotient) -> Any, simplest(f.leading()?)?,
             "Those of the numerator, over those of the denominator.", "leading ([n] -> { n^3 : n > 0 } / [n] -> { 3n^2 + n })"),
        row!(["decimal"], (x: Fraction, places: Integer) -> String, decimal(x, places)?.into(),
             "The text of the number, rounded to so many places. Halves go away from zero.", "decimal(2 / 3, 3)"),
    ],
};

/// The table, with a row of `where` for each comparison.
macro_rules! quotients {
    ([$($row:expr,)+] $($sign:literal $test:ident,)+) => {
        Area {
            title: "Quotients",
            conversions: &[
                Conversion { from: Kind::Polynomial, to: Kind::Quotient, run: as_quotient },
                Conversion { from: Kind::Fraction, to: Kind::Quotient, run: as_quotient },
                Conversion { from: Kind::Integer, to: Kind::Quotient, run: as_quotient },
            ],
            rows: &[
                $($row,)+
                $(row!([concat!("where ", $sign)], (a: Quotient, b: Quotient) -> Set, threshold(a, b, Ordering::$test)?,
                       "The points at which both have a value, and the comparison holds.",
                       concat!("where [n] -> { n^2 : n > 0 } / [n] -> { n + 2 } ", $sign, " 8/3")),)+
            ],
        }
    };
}

/// These rows come after those for counts and numbers, which would all convert.
#[rustfmt::skip]
pub static QUOTIENTS: Area = quotients! {
    [
        row!(["/"], (a: Quotient, b: Quotient) -> Any, simplest(a.over(b)?)?,
             "The quotient in lowest terms, which may be a polynomial. It has no value where the divisor is 0. \
              Here and below, a count or a number stands for a quotient.", "[n] -> { n^2 - 1 } / [n] -> { n^2 + n }"),
        row!(["+"], (a: Quotient, b: Quotient) -> Any, simplest(a.plus(b)?)?, "The sum.", "1 / [n] -> { n } + 1"),
        row!(["-"], (a: Quotient, b: Quotient) -> Any, simplest(a.minus(b)?)?, "The difference.", "1 - 1 / [n] -> { n }"),
        row!(["-"], (a: Quotient) -> Quotient, a.scaled(&-Ratio::ONE)?, "The negative.", "-(1 / [n] -> { n })"),
        row!(["*"], (a: Quotient, b: Quotient) -> Any, simplest(a.times(b)?)?, "The product.", "1 / [n] -> { n } * [n] -> { n^2 }"),
        row!(["*", "intersect"], (a: Quotient, s: Set) -> Any, simplest(a.restricted(s)?)?,
             "Its values on this domain, or for these parameters.", "(1 / [n] -> { n }) * [n] -> { : n > 3 }"),
        row!(["@"], (a: Quotient, s: Set) -> Polynomial, a.at(s)?,
             "Its value at each point of a finite set.", "([n] -> { n } / [t] -> { t }) @ [t, n] -> { : n = 6 and t = 4 }"),
        row!(["^"], (a: Quotient, k: Integer) -> Any, simplest(a.power(k)?)?, "The power.", "[n] -> { n + 1 }^-2"),
        row!(["=", "=="], (a: Quotient, b: Quotient) -> Boolean, a.is_equal(b)?,
             "Whether they have the same values, and lack one at the same points.", "2 / [n] -> { 2n } = 1 / [n] -> { n }")
            .explains(both_sides),
        row!(["numerator"], (a: Quotient) -> Polynomial, a.numerator()?,
             "The count above the line.", "numerator ([n] -> { n^2 } / [n] -> { n + 1 })"),
        row!(["denominator"], (a: Quotient) -> Polynomial, a.denominator()?,
             "The count below the line. It is 0 where the quotient has no value.", "denominator ([n] -> { n^2 } / [n] -> { n + 1 })"),
        row!(["numerator"], (q: Polynomial) -> Any, fraction_part(q, Ratio::numerator, Piecewise::numerator)?,
             "The same for a count. It is an integer if the count is a number without parameters.", "numerator [n] -> { 1/2 }"),
        row!(["denominator"], (q: Polynomial) -> Any, fraction_part(q, Ratio::denominator, Piecewise::denominator)?,
             "The same for a count. Where the count is 0, as it is outside its pieces, this is 1.", "denominator [n] -> { n/2 }"),
        row!(["rename"], (a: Quotient, old: String, new: String) -> Quotient, rename_in_function(a, old, new)?,
             "The quotient with another name for a tuple, a variable or a parameter.", r#"rename(1 / [n] -> { n }, "n", "T")"#),
    ]
    ">=" is_ge, ">" is_gt, "<=" is_le, "<" is_lt, "=" is_eq, "!=" is_ne,
};

fn as_quotient(value: &Value) -> Result<Option<Value>> {
    let count = match (value, value.as_number()) {
        (Value::Polynomial(count), _) => count.clone(),
        (_, Some(number)) => Piecewise::constant(number)?,
        _ => return Ok(None),
    };
    Ok(Some(Value::Quotient(count.as_quotient()?)))
}

/// A quotient whose divisor has cancelled is a polynomial.
pub fn simplest(quotient: Piecewise<Quotient>) -> Result<Value> {
    Ok(quotient.as_polynomial()?.map_or(Value::Quotient(quotient), Value::Polynomial))
}

/// The numerator or the denominator of a count. It is an integer only if the count has no parameters. Otherwise it
/// stays a count, even a constant one, so that a script can call it with their values.
fn fraction_part(
    count: &Piecewise<Quasi>,
    of_number: fn(&Ratio) -> &Int,
    of_quotient: fn(&Piecewise<Quotient>) -> Result<Piecewise<Quasi>>,
) -> Result<Value> {
    Ok(match Value::Polynomial(count.clone()).as_number().filter(|_| count.params().is_empty()) {
        Some(number) => Value::Integer(of_number(&number).clone()),
        None => Value::Polynomial(of_quotient(&count.as_quotient()?)?),
    })
}

fn threshold(a: &Piecewise<Quotient>, b: &Piecewise<Quotient>, test: fn(Ordering) -> bool) -> Result<Union> {
    exact(a.minus(b)?.where_sign(test)?)
}

fn degree(found: Option<i64>) -> Result<Int> {
    found.map(Int::from).ok_or_else(|| Error::invalid("this has no degree, since it is 0 wherever it has a value"))
}

fn integers(values: &[Value]) -> Result<Vec<Int>> {
    let integer = |value: &Value| {
        let refusal = || Error::invalid(format!("a parameter is an integer, not {}", value.kind().described()));
        value.as_number().filter(Ratio::is_integer).map(|number| number.floor()).ok_or_else(refusal)
    };
    values.iter().map(integer).collect()
}

/// A number, or the count `{ infty }`.
fn call<T: Formula>(function: &Piecewise<T>, arguments: &[Int]) -> Result<Value> {
    match function.value_for(arguments)? {
        Some(Number::Finite(number)) => Ok(number.into()),
        Some(Number::Infinite(infinity)) => {
            Piecewise::constant(Ratio::ONE)?.map(|_| Ok(Quasi::infinite(0, infinity))).map(Value::Polynomial)
        }
        None => {
            let place: Vec<String> = arguments.iter().map(Int::to_string).collect();
            let help = "a quotient has none where its divisor is 0, and an optimum where its set is empty";
            Err(Error::invalid(format!("there is no value at ({})", place.join(", "))).with_help(help))
        }
    }
}
