//! Pickles and copies. A pickle holds plain text and integers, so it serves any machine and any later version.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use pyo3::PyTypeInfo;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::calculator::Calculator;
use crate::call::compute;
use crate::classes::{
    Affine, Constraint, Explanation, Fold, Function, Map, Plot, Polynomial, Quotient, Schedule, Scop, Set, Space,
    Table, Value,
};
use crate::convert::{Each, Int, strs};
use crate::limit::Limit;

/// What `__reduce__` gives: a function, and the arguments from which it makes the object again.
type Recipe<'py> = PyResult<(Bound<'py, PyAny>, Bound<'py, PyTuple>)>;

/// The recipe that calls `_from_saved` of a class. Pickles hold that name, so it has to stay.
fn from_saved<'py, Class: PyTypeInfo>(
    py: Python<'py>,
    arguments: impl IntoPyObject<'py, Output = Bound<'py, PyTuple>>,
) -> Recipe<'py> {
    Ok((py.get_type::<Class>().getattr("_from_saved")?, arguments.into_pyobject(py).map_err(Into::into)?))
}

/// The classes whose constructor reads the saved text.
macro_rules! literals {
    ($($Class:ident),*) => {$(
        #[pymethods]
        impl $Class {
            #[pyo3(signature = () -> "tuple[Any, ...]")]
            fn __reduce__<'py>(&self, py: Python<'py>) -> Recipe<'py> {
                Ok((py.get_type::<$Class>().into_any(), (compute(py, || self.0.to_saved())?,).into_pyobject(py)?))
            }
        }
    )*};
}

literals!(Set, Map, Polynomial, Fold, Quotient, Function, Schedule);

#[pymethods]
impl Affine {
    #[pyo3(signature = () -> "tuple[Any, ...]")]
    fn __reduce__<'py>(&self, py: Python<'py>) -> Recipe<'py> {
        Ok((py.get_type::<Affine>().into_any(), (compute(py, || Ok(self.0.to_string()))?,).into_pyobject(py)?))
    }
}

/// The classes around any value of the calculator.
macro_rules! values {
    ($($Class:ident: |$py:ident, $value:ident| $wrap:expr),*) => {$(
        #[pymethods]
        impl $Class {
            #[staticmethod]
            fn _from_saved($py: Python<'_>, text: &str) -> PyResult<$Class> {
                let $value = compute($py, || zpoly::Value::from_saved(text))?;
                $wrap
            }

            #[pyo3(signature = () -> "tuple[Any, ...]")]
            fn __reduce__<'py>(&self, py: Python<'py>) -> Recipe<'py> {
                from_saved::<$Class>(py, (compute(py, || self.0.to_saved())?,))
            }
        }
    )*};
}

values!(Value: |py, value| Ok(Value(value)), Table: |py, view| Ok(Table(view)), Plot: |py, view| Plot::of(py, view));

#[pymethods]
impl Space {
    #[staticmethod]
    fn _from_saved(py: Python<'_>, text: &str) -> PyResult<Space> {
        compute(py, || text.parse()).map(Space)
    }

    #[pyo3(signature = () -> "tuple[Any, ...]")]
    fn __reduce__<'py>(&self, py: Python<'py>) -> Recipe<'py> {
        from_saved::<Space>(py, (compute(py, || Ok(self.0.to_string()))?,))
    }
}

#[pymethods]
impl Constraint {
    #[staticmethod]
    fn _from_saved(py: Python<'_>, columns: Each<String>, row: Each<Int>, is_equality: bool) -> PyResult<Constraint> {
        let row = row.0.into_iter().map(|entry| entry.0);
        compute(py, || zpoly::Constraint::new(&strs(&columns.0), row, is_equality)).map(Constraint)
    }

    #[pyo3(signature = () -> "tuple[Any, ...]")]
    fn __reduce__<'py>(&self, py: Python<'py>) -> Recipe<'py> {
        let row: Vec<Int> = self.0.coefficients().into_iter().chain([self.0.constant()]).map(Int).collect();
        from_saved::<Constraint>(py, (self.0.columns(), row, self.0.is_equality()))
    }
}

#[pymethods]
impl Calculator {
    #[staticmethod]
    fn _from_saved(py: Python<'_>, files: bool, variables: Each<(String, String)>) -> PyResult<Calculator> {
        let calculator = Calculator::new(files);
        calculator.turns.with(py, |it| {
            let define =
                |(name, text): &(String, String)| zpoly::Value::from_saved(text).map(|value| it.define(name, value));
            compute(py, || variables.0.iter().try_for_each(define))
        })?;
        Ok(calculator)
    }

    #[pyo3(signature = () -> "tuple[Any, ...]")]
    fn __reduce__<'py>(&self, py: Python<'py>) -> Recipe<'py> {
        let variables: Vec<(String, String)> = self.turns.with(py, |it| {
            let saved = |name: &str| Some(it.get(name)?.to_saved().map(|text| (name.to_owned(), text)));
            compute(py, || it.variables().into_iter().filter_map(saved).collect())
        })?;
        from_saved::<Calculator>(py, (self.has_files, variables))
    }
}

/// The time of day, in seconds. It is the only clock that machines share.
fn time_of_day() -> f64 {
    SystemTime::now().duration_since(UNIX_EPOCH).as_ref().map_or(0.0, Duration::as_secs_f64)
}

#[pymethods]
impl Limit {
    #[staticmethod]
    fn _from_saved(deadline: Option<f64>, is_cancelled: bool) -> PyResult<Limit> {
        let limit = Limit::new(deadline.map(|deadline| deadline - time_of_day()))?;
        if is_cancelled {
            limit.0.cancel();
        }
        Ok(limit)
    }

    #[pyo3(signature = () -> "tuple[Any, ...]")]
    fn __reduce__<'py>(&self, py: Python<'py>) -> Recipe<'py> {
        let deadline = self.0.time_left().map(|left| time_of_day() + left.as_secs_f64());
        from_saved::<Limit>(py, (deadline, self.0.reached() == Some(zpoly::Stop::Interrupt)))
    }
}

/// A value never changes, so it is its own copy.
macro_rules! unchanging {
    ($($Class:ident),*) => {$(
        #[pymethods]
        impl $Class {
            fn __copy__(this: Py<Self>) -> Py<Self> {
                this
            }

            #[pyo3(signature = (_memo: "object", /))]
            fn __deepcopy__(this: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
                this
            }
        }
    )*};
}

unchanging!(Set, Map, Polynomial, Fold, Function, Schedule, Scop, Value, Space, Constraint, Plot, Table);
unchanging!(Quotient, Affine, Explanation);
