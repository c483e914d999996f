//! Proofs, step by step.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use zpoly::Format;

use crate::call::compute;
use crate::classes::Explanation;
use crate::convert::Int;
use crate::values::Any;

/// The steps behind a test or a projection, which is written in the calculator's language.
///
/// `explain("empty { [x] : 0 < 3x < 3 }")` quotes the constraints as they stand in the text. The keywords are its
/// variables, as in `explain("A <= B", A=first, B=second)`.
#[pyfunction]
#[pyo3(signature = (question, /, **variables: "object"))]
pub fn explain(py: Python<'_>, question: &str, variables: Option<&Bound<'_, PyDict>>) -> PyResult<Explanation> {
    let variables: Vec<(String, Any)> = variables.map_or(Ok(Vec::new()), |it| it.items().extract())?;
    let explained = || {
        let mut calculator = zpoly::Calculator::new();
        variables.into_iter().for_each(|(name, value)| calculator.define(&name, value.0));
        calculator.explain(question)
    };
    compute(py, explained).map(Explanation)
}

methods! { Explanation:
    fn __repr__() -> String = |it| it.to_text(Format::Isl);
}

#[pymethods]
impl Explanation {
    /// The value of the test. A projection has none.
    #[getter]
    fn verdict(&self) -> Option<bool> {
        self.0.verdict()
    }

    /// The value of each variable at a point that refutes the claim, if it shows one.
    #[pyo3(signature = () -> "dict[str, int] | None")]
    fn witness<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        let Some(values) = self.0.witness() else { return Ok(None) };
        let point = PyDict::new(py);
        values.into_iter().try_for_each(|(name, value)| point.set_item(name, Int(value))).map(|()| Some(point))
    }

    /// A proof for each conjunction that has to be empty: a dict with `variables`, `given` and `steps`, as in JSON.
    #[pyo3(signature = () -> "list[dict[str, Any]]")]
    fn cases<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let json = compute(py, || self.0.to_text(Format::Json))?;
        py.import("json")?.call_method1("loads", (json,))?.get_item("cases")
    }
}
