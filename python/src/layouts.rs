//! The layouts of CuTe and Triton, and subscripts in C, as maps and back.

use pyo3::prelude::*;

use crate::call::compute;
use crate::classes::Map;
use crate::convert::{Argument, Int, SetLike};

methods! { Map:
    /// The text `shape:stride` of CuTe's layout for this map, with a swizzle before it if it needs one.
    fn to_cute() -> String;
    /// CuTe's complement: the increasing layout that, added to this one, covers `0..size - 1` once.
    fn layout_complement(size: Int) -> Map;
    /// CuTe's right inverse: the longest layout `R` with `self(R(k)) = k`.
    fn right_inverse() -> Map;
    /// The text of Triton's linear layout for this map.
    fn to_triton() -> String;
}

#[pymethods]
impl Map {
    /// The map from an index to its offset under a layout of CuTe, such as `"(4,2):(2,1)"`.
    #[staticmethod]
    fn from_cute(py: Python<'_>, layout: &str) -> PyResult<Map> {
        compute(py, || zpoly::Map::from_cute(layout)).map(Map)
    }

    /// The same with one coordinate for each top-level mode.
    #[staticmethod]
    fn from_cute_modes(py: Python<'_>, layout: &str) -> PyResult<Map> {
        compute(py, || zpoly::Map::from_cute_modes(layout)).map(Map)
    }

    /// The map of a linear or blocked layout of Triton.
    #[staticmethod]
    fn from_triton(py: Python<'_>, layout: &str) -> PyResult<Map> {
        compute(py, || zpoly::Map::from_triton(layout)).map(Map)
    }

    /// The map from each point of `domain` to the value of an expression in C, such as `"row * 64 + (col ^ row)"`.
    #[staticmethod]
    fn from_index(py: Python<'_>, domain: SetLike, expression: &str) -> PyResult<Map> {
        compute(py, || zpoly::Map::from_index(domain.get(), expression)).map(Map)
    }
}
