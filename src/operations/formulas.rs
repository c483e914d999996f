//! Affine values for a parameter that a user names.

use zpoly_sets::count::{Formula, Number, Piecewise, Quasi};
use zpoly_sets::error::Result;
use zpoly_sets::num::Int;
use zpoly_sets::set::Union;

use super::Scope;

/// A count that is a plain integer stands for that, even if it has parameters that it fixes.
fn as_integer(value: &Piecewise<Quasi>) -> Option<Int> {
    value
        .only_value()
        .as_ref()
        .and_then(Number::finite)
        .filter(|number| number.is_integer())
        .map(|number| number.floor())
}

pub fn substitute_affine(union: &Union, parameter: &str, value: &Piecewise<Quasi>) -> Result<Union> {
    let parameter = Scope::of(union).parameter(parameter)?;
    match as_integer(value) {
        Some(integer) => union.substitute(parameter, &integer),
        None => union.substitute_affine(parameter, value),
    }
}

pub fn substitute_affine_in_function<T: Formula + From<Quasi>>(
    function: &Piecewise<T>,
    parameter: &str,
    value: &Piecewise<Quasi>,
) -> Result<Piecewise<T>> {
    let parameter = Scope::of_function(function).parameter(parameter)?;
    match as_integer(value) {
        Some(integer) => function.substitute(parameter, &integer),
        None => function.substitute_affine(parameter, value),
    }
}
