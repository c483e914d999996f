//! The module `zpoly._native`: the Rust library with Python's habits and islpy's names.
//!
//! Each file uses only those before it in this table.
//!
//! | Job | Files |
//! |---|---|
//! | Running a call: errors, limits, Ctrl-C and the interpreter lock | `errors`, `limit`, `call` |
//! | Memory for arguments and results; objects that change | `memory`, `turns` |
//! | The classes of values | `classes` |
//! | Arguments and results | `convert`, `points`, `values` |
//! | The methods, by topic | `equality`, `relations`, `dimensions`, `constraints`, `functions`, `affine`, `explanations`, `loops`, `display`, `calculator`, `pickles` |
//!
//! The doc comments of the classes are their docstrings, and `zpoly/_native.pyi` is made from them.

/// Methods that run one call of the library. `fn name(arguments) -> Result;` calls the method of the same
/// name, and with `= |it| call` before the `;` it makes that call.
macro_rules! methods {
    ($Class:ident: $($(#[$($attribute:tt)*])* fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty
        $(= |$it:ident| $call:expr)?;)*) => {
        #[pymethods]
        impl $Class {$(
            $(#[$($attribute)*])*
            fn $name(&self, py: Python<'_>, $($argument: $type),*) -> PyResult<$result> {
                let outcome = $crate::call::compute(py, || library_call!(&self.0, $name($($argument),*) $(|$it| $call)?));
                outcome.map($crate::convert::Wraps::wrap)
            }
        )*}
    };
}

macro_rules! library_call {
    ($value:expr, $name:ident($($argument:ident),*)) => {
        $value.$name($($crate::convert::Argument::get(&$argument)),*)
    };
    ($value:expr, $name:ident($($argument:ident),*) |$it:ident| $call:expr) => {{
        let $it = $value;
        $call
    }};
}

mod affine;
mod calculator;
mod call;
mod classes;
mod constraints;
mod convert;
mod dimensions;
mod display;
mod equality;
mod errors;
mod explanations;
mod functions;
mod limit;
mod loops;
mod memory;
mod pickles;
mod points;
mod relations;
mod turns;
mod values;

use pyo3::prelude::*;

/// As in the program.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    #[pymodule_export]
    use super::calculator::{Calculator, call};
    #[pymodule_export]
    use super::classes::{
        Affine, Constraint, Explanation, Fold, Function, Map, Plot, Polynomial, Quotient, Schedule, Scop, Set, Space,
        Table, Value,
    };
    #[pymodule_export]
    use super::display::{plot, table};
    #[pymodule_export]
    use super::explanations::explain;
    #[pymodule_export]
    use super::limit::Limit;
    #[pymodule_export]
    use super::points::{PairIterator, PointIterator};
    use super::*;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `zpoly` program with a command line, and gives its exit status.
    #[pyfunction]
    fn run_program(py: Python<'_>, words: Vec<OsString>) -> u8 {
        py.detach(|| zpoly::run_program(words.into_iter()))
    }
}
