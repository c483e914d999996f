//! The engine's operations on dimensions, for a user's names and positions.

use zpoly_sets::count::{Formula, Piecewise};
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Int;
use zpoly_sets::set::{Columns, Name, UnionOf};

use super::{Key, Scope, checked_name};

pub fn project_out<P: Columns>(union: &UnionOf<P>, keys: &[Key]) -> Result<UnionOf<P>> {
    union.project_out(&Scope::of(union).dimensions(keys)?)
}

pub fn substitute<P: Columns>(union: &UnionOf<P>, parameter: &str, value: &Int) -> Result<UnionOf<P>> {
    union.substitute(Scope::of(union).parameter(parameter)?, value)
}

pub fn substitute_in_function<T: Formula>(
    function: &Piecewise<T>,
    parameter: &str,
    value: &Int,
) -> Result<Piecewise<T>> {
    function.substitute(Scope::of_function(function).parameter(parameter)?, value)
}

pub fn rename<P: Columns>(union: &UnionOf<P>, old: &Name, new: &Name) -> Result<UnionOf<P>> {
    if union.spaces().is_empty() && !union.params().contains(old) {
        return Ok(union.clone());
    }
    let (params, space) = Scope::of(union).renaming(old, new)?;
    Ok(union.renamed(params, space))
}

pub fn rename_in_function<T: Formula>(function: &Piecewise<T>, old: &Name, new: &Name) -> Result<Piecewise<T>> {
    let scope = Scope::of_function(function);
    let (params, space) = scope.renaming(old, new)?;
    function.renamed(params, space).ok_or_else(|| scope.refusal(format!("the name `{new}` is taken")))
}

pub fn as_parameter<P: Columns>(union: &UnionOf<P>, variable: &Key) -> Result<UnionOf<P>> {
    let (variable, name) = Scope::of(union).variable(variable)?;
    union.with_variable_as_parameter(&variable, name)
}

pub fn as_variable<P: Columns>(union: &UnionOf<P>, parameter: &str) -> Result<UnionOf<P>> {
    union.with_parameter_as_variable(Scope::of(union).parameter(parameter)?)
}

pub fn with_variable<P: Columns>(union: &UnionOf<P>, name: &str) -> Result<UnionOf<P>> {
    let name = checked_name(name)?;
    if union.params().contains(&name) || Scope::of(union).has_variable(&name) {
        return Err(Error::invalid(format!("the name `{name}` is taken")));
    }
    union.with_variable(name)
}
