//! Any value in the readable style. A kind that has no such style keeps isl's.

use zpoly_fortran::report;
use zpoly_notation::readable::{self, Spelling};
use zpoly_sets::budget;
use zpoly_sets::count::Number;
use zpoly_sets::error::Result;

use crate::eval::Value;

/// The value of a number, or of a count or a bound without parameters.
pub fn number(value: &Value) -> Option<Number> {
    match value {
        Value::Integer(integer) => Some(Number::Finite(integer.clone().into())),
        Value::Fraction(fraction) => Some(Number::Finite(fraction.clone())),
        Value::Polynomial(count) => count.as_number(),
        Value::Fold(bound) => bound.as_number(),
        _ => None,
    }
}

/// The form that stands inside a list. With `bare_numbers`, the count `{ 10 }` is `10`.
pub fn text(value: &Value, bare_numbers: bool) -> Result<String> {
    budget::check()?;
    match value {
        _ if bare_numbers && let Some(number) = number(value) => Ok(number.to_string()),
        Value::Set(union) | Value::Map(union) => readable::union(union),
        Value::FunctionMap(function) => readable::function_map(function),
        Value::RationalSet(rational) | Value::RationalMap(rational) => readable::rational(rational),
        Value::Polynomial(function) => readable::function(function),
        Value::Fold(function) => readable::function(function),
        Value::Vertex(vertex) => readable::vertex(vertex),
        Value::List(items) => {
            let items = items.iter().map(|item| text(item, bare_numbers)).collect::<Result<Vec<_>>>()?;
            Ok(format!("({})", items.join(", ")))
        }
        _ => value.text(),
    }
}

/// The form of a statement's result.
pub fn result(value: &Value, bare_numbers: bool) -> Result<String> {
    match value {
        Value::Assignment(verdict) => {
            let mut out = String::new();
            report::write(&mut out, verdict, Spelling::Readable)?;
            Ok(out)
        }
        Value::Tree(_) | Value::Scop(_) => value.result_text(),
        _ => text(value, bare_numbers),
    }
}
