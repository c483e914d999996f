//! The calculator's language, and its operators by name.

use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::PyIterator;
use pyo3::{type_hint_identifier as hint, type_hint_subscript};
use zpoly::Format;

use crate::call::compute;
use crate::convert::{FormatName, STR, Wraps, into_python, strings};
use crate::errors::warn;
use crate::turns::{Turns, Visit};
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
/// `read`, `write` and `source` are errors. Threads that share it take turns.
#[pyclass(frozen, mapping, module = "zpoly")]
pub struct Calculator {
    pub turns: Turns<zpoly::Calculator>,
    pub has_files: bool,
}

#[pymethods]
impl Calculator {
    #[new]
    #[pyo3(signature = (*, files = true))]
    pub fn new(files: bool) -> Calculator {
        let calculator = if files { zpoly::Calculator::new() } else { zpoly::Calculator::without_files() };
        Calculator { turns: Turns::new("calculator", calculator), has_files: files }
    }

    /// Runs the statements, and gives what they print. The `format` is one of those of `Set.format`.
    #[pyo3(signature = (statements, *, format = None))]
    fn run(&self, py: Python<'_>, statements: &str, format: Option<FormatName>) -> PyResult<String> {
        run_and_warn(py, &self.turns.enter()?, |calculator| {
            calculator.set_format(format.map_or(Format::Isl, |name| name.0));
            let printed = calculator.run(statements);
            calculator.set_format(Format::Isl);
            printed
        })?
    }

    /// Runs the statements, and gives the last value that they show, or else `None`.
    fn evaluate(&self, py: Python<'_>, statements: &str) -> PyResult<Py<PyAny>> {
        let last = run_and_warn(py, &self.turns.enter()?, |calculator| calculator.evaluate(statements))??;
        Ok(Option::<Any>::wrap(last).into_pyobject(py)?.unbind())
    }

    /// Runs the statements, and then calls `show` with each value that they have shown, even if one has failed.
    ///
    /// `show` cannot use the calculator, whose variables have moved on since that value.
    #[pyo3(signature = (statements, show: "Any"))]
    fn for_each_result(&self, py: Python<'_>, statements: &str, show: &Bound<'_, PyAny>) -> PyResult<()> {
        let (visit, mut values) = (self.turns.enter()?, Vec::new());
        let ended = run_and_warn(py, &visit, |it| it.for_each_result(statements, |value| values.push(value)))?;
        values.into_iter().try_for_each(|value| show.call1((Any(value),)).map(drop)).and(ended)
    }

    /// The manual on an operator, on a name from isl or islpy, or on some words to search for.
    #[pyo3(signature = (topic = ""))]
    fn help(&self, py: Python<'_>, topic: &str) -> PyResult<String> {
        self.turns.with(py, |calculator| compute(py, || calculator.help(topic)))
    }

    /// The names of the variables, in order.
    fn keys(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.turns.with(py, |calculator| Ok(strings(calculator.variables())))
    }

    /// The names of the variables that have been bound since the last run began.
    fn changed_keys(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.turns.with(py, |calculator| Ok(strings(calculator.changed_variables())))
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Names<'py>> {
        self.keys(py)?.into_pyobject(py)?.try_iter().map(Names)
    }

    fn __contains__(&self, py: Python<'_>, name: &str) -> PyResult<bool> {
        self.turns.with(py, |calculator| Ok(calculator.get(name).is_some()))
    }

    fn __getitem__(&self, py: Python<'_>, name: &str) -> PyResult<Any> {
        let value = self.turns.with(py, |calculator| Ok(calculator.get(name)))?;
        value.map(Any).ok_or_else(|| PyKeyError::new_err(name.to_owned()))
    }

    fn __setitem__(&self, py: Python<'_>, name: &str, value: Any) -> PyResult<()> {
        self.turns.with(py, |calculator| {
            calculator.define(name, value.0);
            Ok(())
        })
    }
}

/// The outcome of `run` in this thread's turn. Its warnings are issued after the turn, as they may run any Python
/// code. The outer error is for a turn that never came, or for a warning that Python raises.
fn run_and_warn<T: Send>(
    py: Python<'_>,
    visit: &Visit<zpoly::Calculator>,
    run: impl FnOnce(&mut zpoly::Calculator) -> Result<T, zpoly::Error> + Send,
) -> PyResult<PyResult<T>> {
    let (outcome, warnings) = visit.with(py, |it| Ok((compute(py, || run(it)), it.warnings().to_vec())))?;
    warnings.iter().try_for_each(|warning| warn(py, warning))?;
    Ok(outcome)
}

/// An iterator over strings.
pub struct Names<'py>(Bound<'py, PyIterator>);

into_python!(Names<'py>, type_hint_subscript!(hint!("collections.abc", "Iterator"), STR), |names, _py| Ok(names
    .0
    .into_any()));
