//! Counts, bounds, quotients and maps as expressions, which can be called.

use std::cmp::Ordering;

use pyo3::inspect::PyStaticExpr;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt, PyString, PyTuple};
use pyo3::{IntoPyObjectExt, PyTypeInfo, type_hint_identifier as hint, type_hint_union};
use zpoly::{ErrorKind, Value};

use crate::call::compute;
use crate::classes::{Affine, Fold, Function, Map, Polynomial, Quotient, Set};
use crate::convert::{
    Argument, INDEX, Int, MapLike, Named, Number, PolynomialLike, STR, SetLike, Wraps, expected, fraction_class,
    into_python, named,
};
use crate::points::Point;
use crate::values::Any;

/// The arguments of `f(1, 2)` or of `f((1, 2))`.
struct Coordinates(Option<zpoly::Point>);

impl FromPyObject<'_, '_> for Coordinates {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Coordinates> {
        let arguments = object.cast::<PyTuple>()?;
        let Point(point) = match arguments.len() {
            0 => return Ok(Coordinates(None)),
            1 => arguments.get_item(0)?.extract()?,
            _ => object.extract()?,
        };
        Ok(Coordinates(Some(point)))
    }
}

/// A polynomial, a quotient, an affine expression or a number.
pub struct Term(pub Value);

impl FromPyObject<'_, '_> for Term {
    type Error = PyErr;
    const INPUT_TYPE: PyStaticExpr =
        type_hint_union!(Formula::HINT, Affine::TYPE_HINT, INDEX, hint!("fractions", "Fraction"));

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Term> {
        let is_formula = object.is_instance_of::<Polynomial>() || object.is_instance_of::<Quotient>();
        if is_formula || object.is_instance_of::<Affine>() || object.is_instance(fraction_class(object.py())?)? {
            return object.extract().map(|Any(value)| Term(value));
        }
        object
            .extract()
            .map(|Int(integer)| Term(integer.into()))
            .map_err(|_| expected("a polynomial or a number", &object))
    }
}

/// The other side of a comparison: a [`Term`], or the text of a polynomial.
pub struct Side(Term);

impl FromPyObject<'_, '_> for Side {
    type Error = PyErr;
    const INPUT_TYPE: PyStaticExpr = type_hint_union!(Term::INPUT_TYPE, STR);

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Side> {
        if object.is_instance_of::<PyString>() {
            return object.extract().map(|text: PolynomialLike| Side(Term(text.get().into())));
        }
        object.extract().map(Side)
    }
}

impl Argument for Side {
    type Taken<'a> = Value;

    fn get(&self) -> Value {
        self.0.0.clone()
    }
}

/// A `Quotient`, or a `Polynomial` if its divisor has cancelled.
struct Formula(Value);

impl Formula {
    const HINT: PyStaticExpr = type_hint_union!(Polynomial::TYPE_HINT, Quotient::TYPE_HINT);

    fn of(left: impl Into<Value>, operator: &str, right: impl Into<Value>) -> Result<Value, zpoly::Error> {
        Value::operate(operator, [left.into(), right.into()])
    }
}

impl Wraps<Value> for Formula {
    fn wrap(value: Value) -> Formula {
        Formula(value)
    }
}

into_python!(Formula, Formula::HINT, |formula, py| Any(formula.0).into_bound_py_any(py));

/// A polynomial or a number, whose sum with a polynomial is one too.
struct Summand(Value);

impl FromPyObject<'_, '_> for Summand {
    type Error = PyErr;
    const INPUT_TYPE: PyStaticExpr =
        type_hint_union!(Polynomial::TYPE_HINT, Affine::TYPE_HINT, INDEX, hint!("fractions", "Fraction"));

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Summand> {
        match object.is_instance_of::<Quotient>() {
            true => Err(expected("a polynomial or a number", &object)),
            false => object.extract().map(|Term(value)| Summand(value)),
        }
    }
}

/// What `function` gives for arguments among which is a NumPy array, if there is one. A lone array is a point.
fn on_arrays<'py>(
    function: &Bound<'py, PyAny>,
    point: &Bound<'py, PyTuple>,
    values: Option<&Bound<'py, PyDict>>,
) -> PyResult<Option<Bound<'py, PyAny>>> {
    let is_array = |it: Bound<'_, PyAny>| {
        !it.is_instance_of::<PyInt>() && it.getattr("ndim").and_then(|rank| rank.is_truthy()).unwrap_or(false)
    };
    let has_array =
        point.len() > 1 && point.iter().any(is_array) || values.is_some_and(|it| it.values().iter().any(is_array));
    let evaluate = || function.py().import("zpoly._arrays")?.call_method1("evaluate", (function, point, values));
    has_array.then(evaluate).transpose()
}

fn arithmetic(
    left: impl Into<Value>,
    operator: &str,
    right: impl Into<Value>,
) -> Result<zpoly::Polynomial, zpoly::Error> {
    Formula::of(left, operator, right)?.try_into()
}

macro_rules! piecewise {
    ($($Class:ident),*) => {$(
        methods! { $Class:
            /// The value for these values of the parameters and variables.
            fn eval_with_dict(values: Named) -> Number = |it| it.evaluate(&named(Some(&values)));
            /// The union of its pieces.
            fn domain() -> Set;
            /// The domain of each piece, and the function on that piece alone.
            fn get_pieces() -> Vec<(Set, $Class)> = |it| it.pieces();
            /// Its values on this domain, or for these values of the parameters.
            fn intersect_domain(set: SetLike) -> $Class;
            /// Its values for these values of the parameters.
            fn intersect_params(values: SetLike) -> $Class = |it| it.intersect_domain(values.get());
            /// A simpler function that agrees with this one on this domain, or for these values of the parameters.
            fn gist(context: SetLike) -> $Class;
            /// The same function, with pieces merged where they can be.
            fn coalesce() -> $Class;
            /// The highest total degree of any piece, where `floor(n/4)` has degree 1 and a remainder degree 0.
            /// `None` if it is 0 wherever it has a value.
            fn degree() -> Option<i64>;
        }

        #[pymethods]
        impl $Class {
            /// The value at a point, with the parameters by name. Variables may be given by name too, and without
            /// variables the parameters in their order. NumPy arrays among the arguments give an array of values.
            #[pyo3(signature = (*point: "Any", **values: "Any") -> "Any")]
            fn __call__<'py>(
                this: &Bound<'py, Self>,
                point: &Bound<'py, PyTuple>,
                values: Option<&Bound<'py, PyDict>>,
            ) -> PyResult<Bound<'py, PyAny>> {
                if let Some(array) = on_arrays(this.as_any(), point, values)? {
                    return Ok(array);
                }
                let (function, Coordinates(point)) = (&this.get().0, point.extract()?);
                let values: Option<Named> = values.map(|values| values.extract()).transpose()?;
                let values = named(values.as_ref());
                let is_in_order = values.is_empty() && !function.has_variables() && !function.parameters().is_empty();
                let evaluate = || match point {
                    Some(point) if is_in_order => function.evaluate_in_order(point.coordinates()),
                    Some(point) => function.evaluate_at(&point, &values),
                    None => function.evaluate(&values),
                };
                Number(compute(this.py(), evaluate)?).into_pyobject(this.py())
            }

            /// The same function as an expression of SymPy. `sympy.sympify` calls this.
            #[pyo3(signature = () -> "Any")]
            fn _sympy_<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
                as_sympy(py, (&self.0).into())
            }

            fn __float__(&self, py: Python<'_>) -> PyResult<f64> {
                Number(compute(py, || self.0.evaluate(&[]))?).into_pyobject(py)?.extract()
            }

            fn __int__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyInt>> {
                let number = Number(compute(py, || self.0.evaluate(&[]))?);
                Ok(py.get_type::<PyInt>().call1((number,))?.cast_into()?)
            }
        }
    )*};
}

piecewise!(Polynomial, Fold, Quotient);

pub fn as_sympy(py: Python<'_>, function: Value) -> PyResult<Bound<'_, PyAny>> {
    let json = compute(py, || function.to_text(zpoly::Format::Json))?;
    py.import("zpoly._sympy")?.call_method1("expression", (json,))
}

methods! { Fold:
    /// The terms of highest degree of the candidates that decide it.
    fn leading() -> Fold;
}

methods! { Quotient:
    /// The leading terms of its numerator, over those of its denominator.
    fn leading() -> Formula = |it| Value::operate("leading", [it.into()]);
    /// The count above the line.
    fn numerator() -> Polynomial;
    /// The count below the line. It is 0 where the quotient has no value.
    fn denominator() -> Polynomial;
    /// The points at which it is at least `other`.
    fn ge_set(other: Side) -> Set = |it| it.where_compared(other.get(), Ordering::is_ge);
    /// The points at which it is at most `other`.
    fn le_set(other: Side) -> Set = |it| it.where_compared(other.get(), Ordering::is_le);

    fn __add__(other: Term) -> Formula = |it| Formula::of(it, "+", other.0);
    fn __radd__(other: Term) -> Formula = |it| Formula::of(other.0, "+", it);
    fn __sub__(other: Term) -> Formula = |it| Formula::of(it, "-", other.0);
    fn __rsub__(other: Term) -> Formula = |it| Formula::of(other.0, "-", it);
    fn __mul__(other: Term) -> Formula = |it| Formula::of(it, "*", other.0);
    fn __rmul__(other: Term) -> Formula = |it| Formula::of(other.0, "*", it);
    fn __truediv__(other: Term) -> Formula = |it| Formula::of(it, "/", other.0);
    fn __rtruediv__(other: Term) -> Formula = |it| Formula::of(other.0, "/", it);
    fn __neg__() -> Formula = |it| Value::operate("-", [it.into()]);
    fn __eq__(other: Term) -> bool = |it| it.is_equal(&other.0.try_into()?);
}

methods! { Polynomial:
    /// The sum over the domain, or over `b` if the domain is `[a -> b]`.
    fn sum() -> Polynomial;
    /// The sum over `set`.
    fn sum_over(set: SetLike) -> Polynomial;
    /// At each element, the sum over its images under `map`.
    fn sum_over_images(map: MapLike) -> Polynomial;
    /// An upper bound over the variables of `sum`, and whether it is known to be attained.
    fn upper_bound() -> (Fold, bool);
    /// A lower bound over the variables of `sum`, and whether it is known to be attained.
    fn lower_bound() -> (Fold, bool);
    /// A polynomial without floors that is nowhere less, close to it, or nowhere greater, as `sign` is 1, 0 or -1.
    fn to_polynomial(sign: i64) -> Polynomial = |it| it.without_floors(sign.cmp(&0));
    /// Whether both have the same values.
    fn is_equal(other: PolynomialLike) -> bool;
    /// The points at which it is at least `other`.
    fn ge_set(other: Side) -> Set = |it| it.where_ge(other.get());
    /// The points at which it is at most `other`.
    fn le_set(other: Side) -> Set = |it| it.where_le(other.get());
    /// The points at which it is equal to `other`.
    fn eq_set(other: Side) -> Set = |it| it.where_eq(other.get());
    /// The points at which it is greater than `other`.
    fn gt_set(other: Side) -> Set = |it| it.where_gt(other.get());
    /// The points at which it is less than `other`.
    fn lt_set(other: Side) -> Set = |it| it.where_lt(other.get());
    /// The points at which it differs from `other`.
    fn ne_set(other: Side) -> Set = |it| it.where_ne(other.get());
    /// Whether it has no value outside its pieces, like an optimum. Calling it there gives `math.nan`.
    fn is_partial() -> bool = |it| Ok(it.is_partial());
    /// The terms of highest degree of each piece. `floor(n/4)` counts as `n/4`.
    fn leading() -> Polynomial;
    /// The greater of the two where both have a value, and elsewhere the one that has.
    fn union_max(other: PolynomialLike) -> Polynomial;
    /// The lesser of the two where both have a value, and elsewhere the one that has.
    fn union_min(other: PolynomialLike) -> Polynomial;
    /// The domain of each piece, and its expression, as for islpy's `PwAff.get_pieces`. Each has to be affine.
    fn get_affine_pieces() -> Vec<(Set, Affine)> = |it| it.affine_pieces();

    fn __add__(other: Summand) -> Polynomial = |it| arithmetic(it, "+", other.0);
    fn __radd__(other: Summand) -> Polynomial = |it| arithmetic(other.0, "+", it);
    fn __sub__(other: Summand) -> Polynomial = |it| arithmetic(it, "-", other.0);
    fn __rsub__(other: Summand) -> Polynomial = |it| arithmetic(other.0, "-", it);
    fn __mul__(other: Summand) -> Polynomial = |it| arithmetic(it, "*", other.0);
    fn __rmul__(other: Summand) -> Polynomial = |it| arithmetic(other.0, "*", it);
    fn __truediv__(other: Term) -> Formula = |it| Formula::of(it, "/", other.0);
    fn __rtruediv__(other: Term) -> Formula = |it| Formula::of(other.0, "/", it);
    fn __neg__() -> Polynomial = |it| it.scale(-1);
    fn __bool__() -> bool = |it| it.is_equal(&it.scale(0)?).map(|is_zero| !is_zero);
    fn __eq__(other: Summand) -> bool = |it| is_equal(it, other.0);
}

/// A polynomial is equal to a number if that is its only value.
fn is_equal(polynomial: &zpoly::Polynomial, other: Value) -> Result<bool, zpoly::Error> {
    if other.type_name() == "polynomial" {
        return polynomial.is_equal(&other.try_into()?);
    }
    match polynomial.evaluate(&[]) {
        Err(error) if error.kind() == ErrorKind::Invalid => Ok(false),
        number => Ok(number? == zpoly::Number::try_from(other)?),
    }
}

#[pymethods]
impl Function {
    /// The image of a point, with the parameters by name; `None` if it has none.
    #[pyo3(signature = (*point: "SupportsIndex | Iterable[SupportsIndex]", **parameters: "SupportsIndex"))]
    fn __call__(&self, py: Python<'_>, point: Coordinates, parameters: Option<Named>) -> PyResult<Option<Point>> {
        let point = point.0.unwrap_or_else(|| zpoly::Point::new([0; 0]));
        compute(py, || self.0.evaluate_at(&point, &named(parameters.as_ref()))).map(|image| image.map(Point))
    }
}

methods! { Function:
    /// The same pairs as a map.
    fn as_map() -> Map = |it| Ok(it.to_map());
    /// The inputs of each case, and an expression for each output.
    fn get_pieces() -> Vec<(Set, Vec<Affine>)> = |it| it.pieces();
    fn __eq__(other: &Function) -> bool = |it| it.to_map().is_equal(&other.0.to_map());
    fn __hash__() -> u64 = |it| it.to_map().fingerprint();
}
