//! Single parameters and variables of a set or a map.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::call::compute;
use crate::classes::{Affine, Fold, Map, Polynomial, Quotient, Set};
use crate::convert::{Argument, Int, Key, Number, PolynomialLike, strings};

/// The new value of a parameter.
enum Replacement {
    Integer(zpoly::Integer),
    Affine(zpoly::Polynomial),
}

impl FromPyObject<'_, '_> for Replacement {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Replacement> {
        if let Ok(affine) = object.cast::<Affine>() {
            let affine = &affine.get().0;
            compute(object.py(), || affine.to_polynomial()).map(Replacement::Affine)
        } else if object.is_instance_of::<Polynomial>() || object.is_instance_of::<PyString>() {
            object.extract().map(|polynomial: PolynomialLike| Replacement::Affine(polynomial.get().clone()))
        } else {
            object.extract().map(|Int(integer)| Replacement::Integer(integer))
        }
    }
}

/// What all values with parameters have.
macro_rules! parameters {
    ($($Class:ident),*) => {$(
        methods! { $Class:
            /// The same with another name for a tuple, a variable or a parameter.
            fn rename(old: &str, new: &str) -> $Class;
        }

        #[pymethods]
        impl $Class {
            /// The value for these values of parameters, one after another: `substitute(n=10)`. A value may also be an
            /// affine expression in other parameters, or its text: `substitute(n="[m] -> { 2m + 1 }")`.
            #[pyo3(signature = (**values: "SupportsIndex | Affine | Polynomial | str"))]
            fn substitute(&self, py: Python<'_>, values: Option<&Bound<'_, PyDict>>) -> PyResult<$Class> {
                let values: Vec<(String, Replacement)> = values.map_or(Ok(Vec::new()), |it| it.items().extract())?;
                let step = |it: zpoly::$Class, (name, value): &(String, Replacement)| match value {
                    Replacement::Integer(integer) => it.substitute(name, integer),
                    Replacement::Affine(affine) => it.substitute_affine(name, affine),
                };
                compute(py, || values.iter().try_fold(self.0.clone(), step)).map($Class)
            }

            /// The names of the parameters.
            #[getter]
            fn parameters(&self) -> Vec<String> {
                strings(self.0.parameters())
            }
        }
    )*};
}

parameters!(Set, Map, Polynomial, Fold, Quotient);

macro_rules! dimensions {
    ($($Class:ident),*) => {$(
        methods! { $Class:
            /// The value without these variables and parameters: what holds for some value of them.
            ///
            /// Here as elsewhere, a dimension is a name, or for a set a position counted from 0.
            #[pyo3(signature = (*dimensions: "str | int"))]
            fn project_out(dimensions: Vec<Key>) -> $Class;
            /// The value without the variables that are not among these. The parameters stay.
            #[pyo3(signature = (*variables: "str | int"))]
            fn project_out_except(variables: Vec<Key>) -> $Class = |it| it.project_onto(Argument::get(&variables));
            /// The value in which these dimensions stay, but are free.
            #[pyo3(signature = (*dimensions: "str | int"))]
            fn eliminate(dimensions: Vec<Key>) -> $Class;
            /// The elements in which the dimension has this value. Spaces that lack it stay as they are.
            fn fix_val(dimension: Key, value: Int) -> $Class = |it| it.fix(dimension.get(), value.get());
            /// The value in which a variable has become the last parameter.
            fn as_parameter(variable: Key) -> $Class;
            /// The value in which a parameter has become the last variable.
            fn as_variable(parameter: &str) -> $Class;
            /// The value with one more variable, which is free and comes last.
            fn add_variable(name: &str) -> $Class = |it| it.with_variable(name);
            /// Each nested pair as one plain tuple.
            fn flatten() -> $Class;
        }
    )*};
}

dimensions!(Set, Map);

methods! { Set:
    /// The same elements in tuples of this name, or of none.
    fn set_tuple_name(name: Option<&str>) -> Set = |it| it.with_tuple_name(name);
    /// The least value of a variable, as a partial function: for the parameters at which the set is not empty.
    fn dim_min(variable: Key) -> Polynomial;
    /// The greatest value of a variable, as a partial function: for the parameters at which the set is not empty.
    fn dim_max(variable: Key) -> Polynomial;
    /// The least value of a dimension for any values of the parameters; `-math.inf`, or `math.nan` if it is empty.
    fn dim_min_val(dimension: Key) -> Number;
    /// The greatest value of a dimension for any values of the parameters; `math.inf`, or `math.nan` if it is empty.
    fn dim_max_val(dimension: Key) -> Number;
}

methods! { Map:
    /// The same pairs, starting in tuples of this name, or of none.
    fn set_domain_name(name: Option<&str>) -> Map = |it| it.with_domain_name(name);
    /// The same pairs, ending in tuples of this name, or of none.
    fn set_range_name(name: Option<&str>) -> Map = |it| it.with_range_name(name);
}
