//! Any value of the calculator as a Python object, and back.

use pyo3::inspect::PyStaticExpr;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyList, PyRange, PyString, PyTuple};
use pyo3::{IntoPyObjectExt, type_hint_identifier as hint};

use crate::call::compute;
use crate::classes::{
    Affine, Explanation, Fold, Function, Map, Plot, Polynomial, Quotient, Schedule, Scop, Set, Table, Value,
};
use crate::convert::{Int, Number, Wraps, expected, fraction_class, into_python};
use crate::errors::{InputError, TooLargeError, exception};
use crate::memory::{copying, push, reserve};

/// The calculator's limits, which also end the walk through a list that holds itself or has no end in sight.
const DEEPEST_LIST: usize = 200;
const LARGEST_LIST: usize = 1_000_000;

#[pymethods]
impl Value {
    /// What the manual calls this kind of value.
    #[getter]
    fn type_name(&self) -> &'static str {
        self.0.type_name()
    }
}

/// An object of any of the classes, a number, a truth value, a string, or a list of them.
pub struct Any(pub zpoly::Value);

impl Wraps<zpoly::Value> for Any {
    fn wrap(value: zpoly::Value) -> Any {
        Any(value)
    }
}

impl FromPyObject<'_, '_> for Any {
    type Error = PyErr;
    const INPUT_TYPE: PyStaticExpr = hint!("builtins", "object");

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Any> {
        copying(|| value_of(&object, DEEPEST_LIST, &mut { LARGEST_LIST })).map(Any)
    }
}

/// `room` is the number of items that its lists may still have, all together.
fn value_of(object: &Bound<'_, PyAny>, depth: usize, room: &mut usize) -> PyResult<zpoly::Value> {
    macro_rules! classes {
        ($($Class:ident),*) => {$(
            if let Ok(instance) = object.cast::<$Class>() {
                return Ok(instance.get().0.clone().into());
            }
        )*};
    }
    classes!(Set, Map, Polynomial, Fold, Quotient, Affine, Explanation, Function, Schedule, Scop, Value, Plot, Table);
    let py = object.py();
    if let Ok(truth) = object.cast::<PyBool>() {
        Ok(truth.is_true().into())
    } else if let Ok(text) = object.cast::<PyString>() {
        let text = text.to_str()?;
        reserve(py, text.len()).map(|()| text.into())
    } else if object.is_instance_of::<PyTuple>()
        || object.is_instance_of::<PyList>()
        || object.is_instance_of::<PyRange>()
    {
        let depth = depth.checked_sub(1).ok_or_else(|| InputError::new_err("the list is nested too deeply"))?;
        let too_large =
            || TooLargeError::new_err(format!("the list is too large: it may hold {LARGEST_LIST} items in all"));
        let mut items = Vec::new();
        for item in object.try_iter()? {
            *room = room.checked_sub(1).ok_or_else(too_large)?;
            push(py, &mut items, value_of(&item?, depth, room)?, 0)?;
        }
        zpoly::Value::list(items).map_err(|error| exception(py, &error))
    } else if object.is_instance(fraction_class(py)?)? {
        let part = |name| Ok::<_, PyErr>(object.getattr(name)?.extract::<Int>()?.0.into());
        let parts = [part("numerator")?, part("denominator")?];
        compute(py, || zpoly::Value::operate("/", parts))
    } else {
        let refusal = |_| expected("a value of zpoly, an integer, a fraction, a string or a list", object);
        Ok(object.extract::<Int>().map_err(refusal)?.0.into())
    }
}

into_python!(Any, hint!("typing", "Any"), |any, py| copying(|| object_of(py, any.0)));

fn object_of(py: Python<'_>, value: zpoly::Value) -> PyResult<Bound<'_, PyAny>> {
    fn typed<T: TryFrom<zpoly::Value, Error = zpoly::Error>>(py: Python<'_>, value: zpoly::Value) -> PyResult<T> {
        value.try_into().map_err(|error| exception(py, &error))
    }
    match value.type_name() {
        "integer" | "fraction" => Number(typed(py, value)?).into_bound_py_any(py),
        "boolean" => typed::<bool>(py, value)?.into_bound_py_any(py),
        "string" => {
            // The items of a list may share one text, of which Python gets a copy each.
            let text = typed::<String>(py, value)?;
            reserve(py, text.len()).and_then(|()| text.into_bound_py_any(py))
        }
        "list" => Ok(PyTuple::new(py, value.items().unwrap_or_default().into_iter().map(Any))?.into_any()),
        "set" => Set(typed(py, value)?).into_bound_py_any(py),
        "map" => Map(typed(py, value)?).into_bound_py_any(py),
        "map of expressions" => Function(typed(py, value)?).into_bound_py_any(py),
        "polynomial" => Polynomial(typed(py, value)?).into_bound_py_any(py),
        "fold" => Fold(typed(py, value)?).into_bound_py_any(py),
        "quotient" => Quotient(typed(py, value)?).into_bound_py_any(py),
        "explanation" => Explanation(typed(py, value)?).into_bound_py_any(py),
        "tree" => Schedule(typed(py, value)?).into_bound_py_any(py),
        "SCoP" => Scop(typed(py, value)?).into_bound_py_any(py),
        "view" if value.is_plot() => Plot::of(py, value)?.into_bound_py_any(py),
        "view" => Table(value).into_bound_py_any(py),
        _ => Value(value).into_bound_py_any(py),
    }
}
