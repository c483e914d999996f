//! Limits as context managers.

use std::time::Duration;

use pyo3::exceptions::PyValueError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

/// A context variable with the list of the limits in force. Until a program enters one, calls need not look.
static IN_FORCE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();

/// A limit on the calls inside `with Limit(...)`. Limits nest, and belong to the thread or the asyncio task.
///
/// A call raises `TimeLimitError` once `seconds` have passed since the limit was made. A pickled copy has the
/// same deadline, by the clock of the machine that loads it, and is cancelled apart from the original.
#[pyclass(frozen, module = "zpoly")]
pub struct Limit(pub zpoly::Limit);

#[pymethods]
impl Limit {
    #[new]
    #[pyo3(signature = (seconds = None))]
    pub fn new(seconds: Option<f64>) -> PyResult<Limit> {
        match seconds {
            Some(seconds) if seconds.is_nan() => Err(PyValueError::new_err("the seconds are not a number")),
            Some(seconds) => {
                Ok(Limit(zpoly::Limit::after(Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX))))
            }
            None => Ok(Limit(zpoly::Limit::new())),
        }
    }

    /// Makes the calls under this limit raise `CancelledError`, now or later. Any thread may do so.
    fn cancel(&self) {
        self.0.cancel();
    }

    fn __enter__(this: Bound<'_, Limit>) -> PyResult<Bound<'_, Limit>> {
        change(this.py(), |limits| limits.push(this.clone().unbind()))?;
        Ok(this)
    }

    #[pyo3(signature = (*_exception: "object"))]
    fn __exit__(this: Bound<'_, Limit>, _exception: &Bound<'_, PyAny>) -> PyResult<()> {
        change(this.py(), |limits| _ = limits.iter().rposition(|limit| limit.is(&this)).map(|at| limits.remove(at)))
    }
}

fn entered(variable: &Bound<'_, PyAny>) -> PyResult<Vec<Py<Limit>>> {
    let py = variable.py();
    Ok(variable.call_method1(intern!(py, "get"), (py.None(),))?.extract::<Option<_>>()?.unwrap_or_default())
}

fn change(py: Python<'_>, change: impl FnOnce(&mut Vec<Py<Limit>>)) -> PyResult<()> {
    let create = || Ok::<_, PyErr>(py.import("contextvars")?.call_method1("ContextVar", ("zpoly.limits",))?.unbind());
    let variable = IN_FORCE.get_or_try_init(py, create)?.bind(py);
    let mut limits = entered(variable)?;
    change(&mut limits);
    variable.call_method1("set", (limits,)).map(drop)
}

/// The limits on the running Python code, the outermost first.
pub fn in_force(py: Python<'_>) -> PyResult<Vec<zpoly::Limit>> {
    let Some(variable) = IN_FORCE.get(py) else { return Ok(Vec::new()) };
    Ok(entered(variable.bind(py))?.iter().map(|limit| limit.get().0.clone()).collect())
}
