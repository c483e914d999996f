//! The calculator's language, and its operators by name.

use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::PyIterator;
use pyo3::{type_hint_identifier as hint, type_hint_subscript};
use zpoly::Format;

use crate::call::compute;
use crate::convert::{FormatName, STR, Wraps, into_python, strings};
use crate::errors::warn;
use crate::values::Any;

/// Applies an operator of the calculator by its name, as in `call("vertices", S)` or `call("layout", "(4,2):(2,1)")`.
#[pyfunction]
#[pyo3(signature = (operator, /, *operands: "object"))]
pub fn call(py: Python<'_>, operator: &str, operands: Vec<Any>) -> PyResult<Any> {
    compute(py, || zpoly::Value::operate(operator, operands.into_iter().map(|operand| operand.0))).map(Any)
}

/// Runs statements in the calculator's language, and keeps their variables, which are its items.
///
/// It stops at the first error, and issues a `ScriptWarning` for what is rarely meant. With `files=False`,
/// `read`, `write` and `source` are errors. One thread at a time may use it.
#[pyclass(mapping, module = "zpoly")]
pub struct Calculator(zpoly::Calculator);

#[pymethods]
impl Calculator {
    #[new]
    #[pyo3(signature = (*, files = true))]
    fn new(files: bool) -> Calculator {
        Calculator(if files { zpoly::Calculator::new() } else { zpoly::Calculator::without_files() })
    }

    /// Runs the statements, and gives what they print. The `format` is one of those of `Set.format`.
    #[pyo3(signature = (statements, *, format = None))]
    fn run(&mut self, py: Python<'_>, statements: &str, format: Option<FormatName>) -> PyResult<String> {
        self.0.set_format(format.map_or(Format::Isl, |name| name.0));
        let printed = compute(py, || self.0.run(statements));
        self.0.set_format(Format::Isl);
        self.issue_warnings(py).and(printed)
    }

    /// Runs the statements, and gives the last value that they show, or else `None`.
    fn evaluate(&mut self, py: Python<'_>, statements: &str) -> PyResult<Py<PyAny>> {
        let last = compute(py, || self.0.evaluate(statements));
        Ok(Option::<Any>::wrap(self.issue_warnings(py).and(last)?).into_pyobject(py)?.unbind())
    }

    /// Runs the statements, and then calls `show` with each value that they have shown, even if one has failed.
    #[pyo3(signature = (statements, show: "Any"))]
    fn for_each_result(&mut self, py: Python<'_>, statements: &str, show: &Bound<'_, PyAny>) -> PyResult<()> {
        let mut values = Vec::new();
        let ended = compute(py, || self.0.for_each_result(statements, |value| values.push(value)));
        self.issue_warnings(py)?;
        values.into_iter().try_for_each(|value| show.call1((Any(value),)).map(drop)).and(ended)
    }

    /// The manual on an operator, on a name from isl or islpy, or on some words to search for.
    #[pyo3(signature = (topic = ""))]
    fn help(&self, py: Python<'_>, topic: &str) -> PyResult<String> {
        compute(py, || self.0.help(topic))
    }

    /// The names of the variables, in order.
    fn keys(&self) -> Vec<String> {
        strings(self.0.variables())
    }

    /// The names of the variables that have been bound since the last run began.
    fn changed_keys(&self) -> Vec<String> {
        strings(self.0.changed_variables())
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Names<'py>> {
        self.keys().into_pyobject(py)?.try_iter().map(Names)
    }

    fn __contains__(&self, name: &str) -> bool {
        self.0.get(name).is_some()
    }

    fn __getitem__(&self, name: &str) -> PyResult<Any> {
        self.0.get(name).map(Any).ok_or_else(|| PyKeyError::new_err(name.to_owned()))
    }

    fn __setitem__(&mut self, name: &str, value: Any) {
        self.0.define(name, value.0);
    }
}

/// An iterator over strings.
pub struct Names<'py>(Bound<'py, PyIterator>);

into_python!(Names<'py>, type_hint_subscript!(hint!("collections.abc", "Iterator"), STR), |names, _py| Ok(names
    .0
    .into_any()));

impl Calculator {
    fn issue_warnings(&self, py: Python<'_>) -> PyResult<()> {
        self.0.warnings().iter().try_for_each(|warning| warn(py, warning))
    }
}
