//! Values as text, as mathematics, as pictures and as tables.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyString;
use zpoly::{ErrorKind, Format};

use crate::call::{compute, write_file};
use crate::classes::{Explanation, Fold, Function, Map, Plot, Polynomial, Quotient, Schedule, Scop, Set, Table, Value};
use crate::convert::FormatName;
use crate::errors::InputError;
use crate::values::Any;

/// A notebook takes seconds to typeset a longer formula, and nobody reads it.
const LONGEST_FORMULA: usize = 5000;

#[pymethods]
impl Plot {
    /// The SVG document.
    #[getter]
    fn svg(&self) -> &str {
        &self.1
    }

    /// Writes the SVG to a file. If that fails, the old file stays.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        if path.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("svg")) {
            return Err(InputError::new_err("a plot is SVG, so the name of its file ends in `.svg`"));
        }
        write_file(py, &path, self.1.as_bytes())
    }

    fn _repr_svg_(&self) -> &str {
        &self.1
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let text = compute(py, || unless_refused(self.0.to_text(Format::Isl)))?;
        Ok(text.unwrap_or_else(|| "<a plot that only SVG can show>".into()))
    }
}

methods! { Table:
    /// The table as HTML.
    #[getter]
    fn html() -> String = |it| it.to_html();
    fn _repr_html_() -> String = |it| it.to_html();
    fn __repr__() -> String = |it| it.to_text(Format::Isl);
}

/// Draws a set, a map or a function, or several of them in one picture.
#[pyfunction]
#[pyo3(signature = (value, /, *others: "object"))]
pub fn plot(py: Python<'_>, value: Any, others: Vec<Any>) -> PyResult<Plot> {
    let view = compute(py, || {
        let is_alone = others.is_empty();
        let all = [value.0.clone()].into_iter().chain(others.into_iter().map(|other| other.0));
        zpoly::Value::operate("plot", [if is_alone { value.0 } else { zpoly::Value::list(all)? }])
    })?;
    Plot::of(py, view)
}

/// Shows the points of a small set or map, the pieces of a function, or the rows of a list.
#[pyfunction]
#[pyo3(signature = (value, /))]
pub fn table(py: Python<'_>, value: Any) -> PyResult<Table> {
    compute(py, || zpoly::Value::operate("table", [value.0])).map(Table)
}

/// `None` if the value has no such form. Being stopped is still an error.
fn unless_refused(text: Result<String, zpoly::Error>) -> Result<Option<String>, zpoly::Error> {
    match text {
        Err(error) if !matches!(error.kind(), ErrorKind::Stopped(_)) => Ok(None),
        text => text.map(Some),
    }
}

fn formula(value: zpoly::Value) -> Result<Option<String>, zpoly::Error> {
    // A report is the same in every format.
    let latex = if value.type_name() == "report" { None } else { unless_refused(value.to_text(Format::Latex))? };
    Ok(latex.filter(|latex| latex.len() <= LONGEST_FORMULA).map(|latex| format!("$\\displaystyle {latex}$")))
}

macro_rules! shown {
    ($($Class:ident),*) => {$(
        methods! { $Class:
            fn __str__() -> String = |it| it.to_text(Format::Isl);
            /// The text in a format: "isl", "readable", "table", "json", "csv", "latex", "omega", "polylib",
            /// "ext-polylib", "c", "mlir" or "smtlib".
            fn format(name: FormatName) -> String = |it| it.to_text(name.0);
        }

        #[pymethods]
        impl $Class {
            /// Its points, pieces or parts as a table.
            fn table(&self, py: Python<'_>) -> PyResult<Table> {
                table(py, Any(self.0.clone().into()))
            }
        }
    )*};
}

shown!(Set, Map, Polynomial, Fold, Quotient, Explanation, Function, Schedule, Scop, Value);

macro_rules! mathematics {
    ($($Class:ident),*) => {$(
        methods! { $Class:
            fn _repr_latex_() -> Option<String> = |it| formula(it.clone().into());
        }

        #[pymethods]
        impl $Class {
            /// Its picture. Each parameter that it depends on needs one value, unless it is the axis of a chart.
            fn plot(&self, py: Python<'_>) -> PyResult<Plot> {
                plot(py, Any(self.0.clone().into()), Vec::new())
            }
        }
    )*};
}

mathematics!(Set, Map, Polynomial, Fold, Quotient, Explanation, Function, Value);

/// The classes whose text reads back.
macro_rules! literals {
    ($($Class:ident),*) => {$(
        #[pymethods]
        impl $Class {
            #[new]
            fn new(py: Python<'_>, text: &str) -> PyResult<$Class> {
                compute(py, || text.parse()).map($Class)
            }

            fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
                Ok(format!("{}({})", stringify!($Class), PyString::new(py, &compute(py, || self.0.to_saved())?).repr()?))
            }
        }
    )*};
}

literals!(Set, Map, Polynomial, Fold, Quotient, Function, Schedule);

methods! { Scop:
    fn __repr__() -> String = |it| it.to_text(Format::Isl);
}

methods! { Value:
    fn __repr__() -> String = |it| it.to_text(Format::Isl);
}
