//! Arguments from Python, and results for it. Each conversion also names its type for the stubs.

use pyo3::exceptions::PyTypeError;
use pyo3::inspect::PyStaticExpr;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{IntoPyDict, PyBytes, PyInt, PyMapping, PyString, PyType};
use pyo3::{IntoPyObjectExt, PyTypeInfo, intern, type_hint_identifier as hint, type_hint_subscript, type_hint_union};
use zpoly::{Dimension, Format, Integer};

use crate::call::compute;
use crate::classes::{Affine, Fold, Function, Map, Polynomial, Quotient, Schedule, Scop, Set, Space};
use crate::errors::{InputError, TooLargeError};
use crate::memory::{copying, push, reserve, text_bytes};

pub const INDEX: PyStaticExpr = hint!("typing", "SupportsIndex");
pub const STR: PyStaticExpr = hint!("builtins", "str");

/// An argument, as the library takes it.
pub trait Argument {
    type Taken<'a>
    where
        Self: 'a;

    fn get(&self) -> Self::Taken<'_>;
}

/// A result, made from the library's.
pub trait Wraps<T> {
    fn wrap(value: T) -> Self;
}

macro_rules! wraps {
    ($($Class:ident($inner:ty)),*) => {$(
        impl Wraps<$inner> for $Class {
            fn wrap(value: $inner) -> $Class {
                $Class(value)
            }
        }
    )*};
}

wraps!(Set(zpoly::Set), Map(zpoly::Map), Polynomial(zpoly::Polynomial), Fold(zpoly::Fold), Function(zpoly::Function));
wraps!(Schedule(zpoly::Schedule), Scop(zpoly::Scop), Space(zpoly::Space), Number(zpoly::Number), Int(Integer));
wraps!(Quotient(zpoly::Quotient), Affine(zpoly::Affine));

macro_rules! plain {
    ($($type:ty),*) => {$(
        impl Wraps<$type> for $type {
            fn wrap(value: $type) -> $type {
                value
            }
        }
    )*};
}

plain!(bool, i64, u64, String);

impl<T, W: Wraps<T>> Wraps<Vec<T>> for Vec<W> {
    fn wrap(items: Vec<T>) -> Vec<W> {
        items.into_iter().map(W::wrap).collect()
    }
}

impl<T, W: Wraps<T>> Wraps<Option<T>> for Option<W> {
    fn wrap(item: Option<T>) -> Option<W> {
        item.map(W::wrap)
    }
}

impl<A, B, V: Wraps<A>, W: Wraps<B>> Wraps<(A, B)> for (V, W) {
    fn wrap((first, second): (A, B)) -> (V, W) {
        (V::wrap(first), W::wrap(second))
    }
}

pub fn expected(what: &str, found: &Bound<'_, PyAny>) -> PyErr {
    found
        .get_type()
        .name()
        .map_or_else(|failure| failure, |name| PyTypeError::new_err(format!("expected {what}, not {name}")))
}

/// The items of any iterable, such as a NumPy array.
pub struct Each<T>(pub Vec<T>);

impl<'py, T: FromPyObjectOwned<'py>> FromPyObject<'_, 'py> for Each<T> {
    type Error = PyErr;
    const INPUT_TYPE: PyStaticExpr = type_hint_subscript!(hint!("collections.abc", "Iterable"), T::INPUT_TYPE);

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Each<T>> {
        Each::at_most(usize::MAX, &object).map(|items| items.expect("no memory holds more"))
    }
}

impl<'py, T: FromPyObjectOwned<'py>> Each<T> {
    /// `None` if there are more than so many items.
    fn at_most(most: usize, object: &Bound<'py, PyAny>) -> PyResult<Option<Each<T>>> {
        if object.is_instance_of::<PyString>() {
            return Err(expected("a list or another iterable", object));
        }
        let (py, iterator, known_length) = (object.py(), object.try_iter()?, object.len().unwrap_or(0));
        if known_length > most {
            return Ok(None);
        }
        copying(|| {
            reserve(py, known_length.saturating_mul(size_of::<T>()))?;
            let mut items = Vec::with_capacity(known_length);
            for item in iterator {
                if items.len() == most {
                    return Ok(None);
                }
                let item = item?;
                push(py, &mut items, item.extract().map_err(Into::into)?, text_bytes(&item))?;
            }
            Ok(Some(Each(items)))
        })
    }
}

/// The coordinates of one point.
pub fn coordinates(object: &Bound<'_, PyAny>) -> PyResult<Vec<Int>> {
    const MOST: usize = 1_000_000;
    let too_many = || TooLargeError::new_err(format!("a point has at most {MOST} coordinates"));
    Each::at_most(MOST, object)?.map(|items| items.0).ok_or_else(too_many)
}

impl<T> Each<T> {
    pub fn or_none(items: Option<Each<T>>) -> Vec<T> {
        items.map_or(Vec::new(), |items| items.0)
    }
}

/// An object of a class, or a text to read one from.
macro_rules! operand {
    ($($Operand:ident($Class:ident)),*) => {$(
        pub struct $Operand(Py<$Class>);

        impl FromPyObject<'_, '_> for $Operand {
            type Error = PyErr;
            const INPUT_TYPE: PyStaticExpr = type_hint_union!($Class::TYPE_HINT, STR);

            fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<$Operand> {
                if let Ok(value) = object.cast::<$Class>() {
                    return Ok($Operand(value.to_owned().unbind()));
                }
                let text = object.cast::<PyString>().map_err(|_| expected(concat!("a ", stringify!($Class), " or its text"), &object))?;
                let text = text.to_str()?;
                Py::new(object.py(), $Class(compute(object.py(), || text.parse())?)).map($Operand)
            }
        }

        impl Argument for $Operand {
            type Taken<'a> = &'a zpoly::$Class;

            fn get(&self) -> &zpoly::$Class {
                &self.0.get().0
            }
        }
    )*};
}

operand!(SetLike(Set), MapLike(Map), PolynomialLike(Polynomial));

impl Argument for &str {
    type Taken<'a>
        = &'a str
    where
        Self: 'a;

    fn get(&self) -> &str {
        self
    }
}

pub fn strs(names: &[String]) -> Vec<&str> {
    names.iter().map(String::as_str).collect()
}

pub fn strings(names: Vec<&str>) -> Vec<String> {
    names.into_iter().map(String::from).collect()
}

/// An integer of any size. A large one travels as bytes, since Python limits the digits of a conversion to text.
pub struct Int(pub Integer);

impl FromPyObject<'_, '_> for Int {
    type Error = PyErr;
    const INPUT_TYPE: PyStaticExpr = INDEX;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Int> {
        if let Ok(small) = object.extract::<i64>() {
            return Ok(Int(small.into()));
        }
        let py = object.py();
        let integer = py.import("operator")?.call_method1("index", (object,))?;
        let length = integer.call_method0("bit_length")?.extract::<usize>()? / 8 + 1;
        // The bytes, and the integer that is made of them.
        reserve(py, length.saturating_mul(2))?;
        let bytes = integer.call_method("to_bytes", (length, "little"), Some(&[("signed", true)].into_py_dict(py)?))?;
        Ok(Int(Integer::from_signed_bytes_le(bytes.cast::<PyBytes>()?.as_bytes())))
    }
}

pub fn integer<'py>(py: Python<'py>, value: &Integer) -> PyResult<Bound<'py, PyAny>> {
    if let Ok(small) = i64::try_from(value) {
        return small.into_bound_py_any(py);
    }
    let bytes = value.to_signed_bytes_le();
    reserve(py, 2 * bytes.len())?;
    let (bytes, signed) = (PyBytes::new(py, &bytes), [("signed", true)].into_py_dict(py)?);
    py.get_type::<PyInt>().call_method("from_bytes", (bytes, "little"), Some(&signed))
}

/// `IntoPyObject` for a type, with its name in the stubs.
macro_rules! into_python {
    ($type:ty, $hint:expr, |$value:ident, $py:ident| $body:expr) => {
        impl<'py> IntoPyObject<'py> for $type {
            type Target = PyAny;
            type Output = Bound<'py, PyAny>;
            type Error = PyErr;
            const OUTPUT_TYPE: pyo3::inspect::PyStaticExpr = $hint;

            fn into_pyobject(self, $py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
                let $value = self;
                $body
            }
        }
    };
}

pub(crate) use into_python;

into_python!(Int, hint!("builtins", "int"), |value, py| integer(py, &value.0));

impl Argument for Int {
    type Taken<'a> = &'a Integer;

    fn get(&self) -> &Integer {
        &self.0
    }
}

/// An `int`, a `Fraction`, or a `float` for the infinities.
pub struct Number(pub zpoly::Number);

pub fn fraction_class(py: Python<'_>) -> PyResult<&Bound<'_, PyType>> {
    static FRACTION: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    FRACTION.import(py, "fractions", "Fraction")
}

const NUMBER: PyStaticExpr =
    type_hint_union!(hint!("builtins", "int"), hint!("fractions", "Fraction"), hint!("builtins", "float"));

into_python!(Number, NUMBER, |number, py| match number.0 {
    zpoly::Number::Integer(value) => integer(py, &value),
    zpoly::Number::Fraction(numerator, denominator) => fraction_class(py)?.call1((Int(numerator), Int(denominator))),
    zpoly::Number::Infinity => f64::INFINITY.into_bound_py_any(py),
    zpoly::Number::NegativeInfinity => f64::NEG_INFINITY.into_bound_py_any(py),
    zpoly::Number::Undefined => f64::NAN.into_bound_py_any(py),
});

/// A parameter or a variable, or a loop.
pub enum Key {
    Name(String),
    Position(usize),
}

impl FromPyObject<'_, '_> for Key {
    type Error = PyErr;
    const INPUT_TYPE: PyStaticExpr = type_hint_union!(STR, hint!("builtins", "int"));

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Key> {
        if let Ok(name) = object.cast::<PyString>() {
            return Ok(Key::Name(name.to_str()?.into()));
        }
        // islpy's `dim_type.set` converts to an integer, and must not pass for a position.
        let is_enumerated = object.hasattr("name")?;
        let position = object.extract().ok().filter(|_| !is_enumerated);
        position.map(Key::Position).ok_or_else(|| expected("a name, or a position from 0 on", &object))
    }
}

impl Argument for Key {
    type Taken<'a> = Dimension<'a>;

    fn get(&self) -> Dimension<'_> {
        match self {
            Key::Name(name) => Dimension::Name(name),
            Key::Position(position) => Dimension::Position(*position),
        }
    }
}

impl Argument for Vec<Key> {
    type Taken<'a> = Vec<Dimension<'a>>;

    fn get(&self) -> Vec<Dimension<'_>> {
        self.iter().map(Key::get).collect()
    }
}

/// Integers by name, as keyword arguments give them.
pub struct Named(Vec<(String, Int)>);

impl FromPyObject<'_, '_> for Named {
    type Error = PyErr;
    const INPUT_TYPE: PyStaticExpr = type_hint_subscript!(hint!("collections.abc", "Mapping"), STR, INDEX);

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Named> {
        items(&object).map(Named)
    }
}

/// The keys and the integers of a mapping.
pub fn items<'py, K: FromPyObjectOwned<'py>>(mapping: &Bound<'py, PyAny>) -> PyResult<Vec<(K, Int)>> {
    let view = mapping.cast::<PyMapping>()?.call_method0(intern!(mapping.py(), "items"))?;
    view.extract().map(|Each(items)| items)
}

pub fn named(values: Option<&Named>) -> Vec<(&str, Integer)> {
    values.iter().flat_map(|values| &values.0).map(|(name, value)| (name.as_str(), value.0.clone())).collect()
}

/// The name that `--format` takes.
pub struct FormatName(pub Format);

impl FromPyObject<'_, '_> for FormatName {
    type Error = PyErr;
    const INPUT_TYPE: PyStaticExpr = STR;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<FormatName> {
        use Format::*;
        let all = [Isl, Readable, Table, Json, Csv, Latex, Omega, Polylib, ExtPolylib, C, Mlir, Smtlib];
        let name: String = object.extract()?;
        let found = all.into_iter().find(|format| format.name().eq_ignore_ascii_case(&name));
        let known = || all.map(Format::name).join(", ");
        found.map(FormatName).ok_or_else(|| InputError::new_err(format!("{name:?} is none of the formats {}", known())))
    }
}

/// The one item, or an error that names the `method` that gives them all.
pub fn only<T>(mut items: Vec<T>, what: &str, method: &str) -> PyResult<T> {
    let count = items.len();
    let refusal =
        || InputError::new_err(format!("there are {count} {what} where one is needed; `{method}` lists them"));
    items.pop().filter(|_| count == 1).ok_or_else(refusal)
}
