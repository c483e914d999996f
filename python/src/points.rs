//! Elements as tuples and as arrays.

use pyo3::exceptions::PyValueError;
use pyo3::inspect::PyStaticExpr;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyByteArray, PyList, PyTuple, PyType};
use pyo3::{intern, type_hint_identifier as hint, type_hint_union};

use crate::call::compute;
use crate::classes::{Map, Set};
use crate::convert::{Each, INDEX, Int, Wraps, coordinates, integer, into_python};
use crate::errors::{InputError, exception};
use crate::memory::{copying, push, reserve};
use crate::turns::Turns;

/// Roughly what a point takes as a Python object.
const POINT_BYTES: usize = 256;

/// A `zpoly.Point`, or as an argument any integers, or one.
pub struct Point(pub zpoly::Point);

impl Wraps<zpoly::Point> for Point {
    fn wrap(point: zpoly::Point) -> Point {
        Point(point)
    }
}

impl Point {
    pub fn new(name: Option<&str>, coordinates: impl IntoIterator<Item = impl Into<zpoly::Integer>>) -> Point {
        Point(match name {
            Some(name) => zpoly::Point::named(name, coordinates),
            None => zpoly::Point::new(coordinates),
        })
    }
}

impl FromPyObject<'_, '_> for Point {
    type Error = PyErr;
    const INPUT_TYPE: PyStaticExpr = type_hint_union!(Each::<Int>::INPUT_TYPE, INDEX);

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Point> {
        static POINT: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        let py = object.py();
        let is_point = object.is_instance(POINT.import(py, "zpoly._point", "Point")?)?;
        let name: Option<String> = if is_point { object.getattr(intern!(py, "name"))?.extract()? } else { None };
        let coordinates = if object.try_iter().is_ok() { coordinates(&object)? } else { vec![object.extract()?] };
        Ok(Point::new(name.as_deref(), coordinates.into_iter().map(|coordinate| coordinate.0)))
    }
}

into_python!(Point, hint!("zpoly._point", "Point"), |point, py| {
    static CLASS_OF: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    static NEW_TUPLE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let class = CLASS_OF.import(py, "zpoly._point", "class_of")?.call1((point.0.name(),))?;
    let new = NEW_TUPLE.get_or_try_init(py, || py.get_type::<PyTuple>().getattr("__new__").map(Bound::unbind))?;
    new.bind(py).call1((class, PyTuple::new(py, point.0.coordinates().iter().cloned().map(Int))?))
});

/// The next item. Only the search for a new batch is worth giving up the interpreter lock.
fn advance<T: Send>(
    py: Python<'_>,
    items: &mut (impl Iterator<Item = Result<T, zpoly::Error>> + Send),
) -> PyResult<Option<T>> {
    // A `list` of the items must not fill the memory that the search for the next ones needs.
    reserve(py, POINT_BYTES)?;
    if items.size_hint().0 > 0 {
        return items.next().transpose().map_err(|error| exception(py, &error));
    }
    // `list` does not look for signals, and a batch may be too short to.
    py.check_signals()?;
    compute(py, || items.next().transpose())
}

/// The points of a set, which are found as they are needed.
#[pyclass(frozen, module = "zpoly")]
pub struct PointIterator(Turns<zpoly::Points>);

#[pymethods]
impl PointIterator {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&self, py: Python<'_>) -> PyResult<Option<Point>> {
        self.0.with(py, |items| advance(py, items)).map(Wraps::wrap)
    }
}

/// The pairs of a map, which are found as they are needed.
#[pyclass(frozen, module = "zpoly")]
pub struct PairIterator(Turns<zpoly::Pairs>);

#[pymethods]
impl PairIterator {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&self, py: Python<'_>) -> PyResult<Option<(Point, Point)>> {
        self.0.with(py, |items| advance(py, items)).map(Wraps::wrap)
    }
}

methods! { Set:
    /// One element, for some values of the parameters; `None` if there is none.
    fn sample_point() -> Option<Point>;
    fn __contains__(point: Point) -> bool = |it| it.contains(&point.0);
}

methods! { Map:
    fn __contains__(pair: (Point, Point)) -> bool = |it| it.contains(&pair.0.0, &pair.1.0);
}

#[pymethods]
impl Set {
    /// The set of these points, such as the rows of an array. With `name` they are in tuples of that name.
    #[staticmethod]
    #[pyo3(signature = (points, name = None))]
    fn from_points(py: Python<'_>, points: Each<Point>, name: Option<&str>) -> PyResult<Set> {
        let named = |Point(point)| if name.is_some() { Point::new(name, point.coordinates()).0 } else { point };
        compute(py, || zpoly::Set::from_points(points.0.into_iter().map(named))).map(Set)
    }

    fn __iter__(&self, py: Python<'_>) -> PyResult<PointIterator> {
        compute(py, || self.0.points()).map(|points| PointIterator(Turns::new("iterator", points)))
    }

    /// For `numpy.array(set)`: one row a point.
    #[pyo3(signature = (dtype: "Any" = None, copy = None) -> "Any")]
    fn __array__<'py>(
        &self,
        py: Python<'py>,
        dtype: Option<Bound<'py, PyAny>>,
        copy: Option<bool>,
    ) -> PyResult<Bound<'py, PyAny>> {
        array(py, &self.0, dtype, copy)
    }
}

#[pymethods]
impl Map {
    /// The map of these pairs of points.
    #[staticmethod]
    fn from_pairs(py: Python<'_>, pairs: Each<Each<Point>>) -> PyResult<Map> {
        let ends = |Each(ends)| match <[Point; 2]>::try_from(ends) {
            Ok([from, to]) => Ok((from.0, to.0)),
            Err(ends) => Err(InputError::new_err(format!("a pair has 2 points, not {}", Vec::len(&ends)))),
        };
        let pairs = pairs.0.into_iter().map(ends).collect::<PyResult<Vec<_>>>()?;
        compute(py, || zpoly::Map::from_pairs(pairs)).map(Map)
    }

    fn __iter__(&self, py: Python<'_>) -> PyResult<PairIterator> {
        compute(py, || self.0.pairs()).map(|pairs| PairIterator(Turns::new("iterator", pairs)))
    }

    /// For `numpy.array(map)`: one row a pair, with the inputs first.
    #[pyo3(signature = (dtype: "Any" = None, copy = None) -> "Any")]
    fn __array__<'py>(
        &self,
        py: Python<'py>,
        dtype: Option<Bound<'py, PyAny>>,
        copy: Option<bool>,
    ) -> PyResult<Bound<'py, PyAny>> {
        array(py, &compute(py, || self.0.wrap())?, dtype, copy)
    }
}

/// An array of 64-bit integers, or of Python's if one does not fit.
fn array<'py>(
    py: Python<'py>,
    set: &zpoly::Set,
    dtype: Option<Bound<'py, PyAny>>,
    copy: Option<bool>,
) -> PyResult<Bound<'py, PyAny>> {
    if copy == Some(false) {
        return Err(PyValueError::new_err("the points are not stored, so there is no array without a copy"));
    }
    let (mut spaces, filled) = compute(py, || Ok((set.spaces()?, set.split_by_space()?)))?;
    if let Some(first) = filled.first() {
        spaces = compute(py, || first.spaces())?;
    }
    if filled.len() > 1 {
        return Err(InputError::new_err(format!("an array holds one space, and there are {}", filled.len())));
    }
    let (mut points, mut rows, mut entries) = (compute(py, || set.points())?, 0_usize, Vec::new());
    let numpy = py.import("numpy")?;
    let flat = copying(|| {
        while let Some(point) = advance(py, &mut points)? {
            for coordinate in point.coordinates() {
                let digits = if i64::try_from(coordinate).is_ok() { 0 } else { coordinate.to_signed_bytes_le().len() };
                push(py, &mut entries, coordinate.clone(), digits)?;
            }
            rows += 1;
        }
        if entries.iter().all(|entry| i64::try_from(entry).is_ok()) {
            let words = PyByteArray::new_with(py, entries.len() * size_of::<i64>(), |bytes| {
                let words = entries.iter().filter_map(|entry| i64::try_from(entry).ok());
                bytes.as_chunks_mut().0.iter_mut().zip(words).for_each(|(place, word)| *place = word.to_ne_bytes());
                Ok(())
            })?;
            return numpy.call_method1("frombuffer", (words, "int64"));
        }
        let integers = PyList::empty(py);
        entries.iter().try_for_each(|entry| integers.append(integer(py, entry)?))?;
        numpy.call_method1("array", (integers, "object"))
    })?;
    let width = spaces.first().map_or(0, |space| space.variables().len());
    numpy.call_method1("asarray", (flat.call_method1("reshape", (rows, width))?, dtype))
}
