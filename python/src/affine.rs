//! Quasi-affine expressions.

use pyo3::inspect::PyStaticExpr;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use pyo3::{PyTypeInfo, type_hint_union};

use crate::call::compute;
use crate::classes::{Affine, Polynomial, Set};
use crate::convert::{INDEX, Int, Key, Number};
use crate::errors::InputError;
use crate::functions::as_sympy;

/// An affine expression or an integer.
struct Operand(zpoly::Affine);

impl FromPyObject<'_, '_> for Operand {
    type Error = PyErr;
    const INPUT_TYPE: PyStaticExpr = type_hint_union!(Affine::TYPE_HINT, INDEX);

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Operand> {
        match object.cast::<Affine>() {
            Ok(affine) => Ok(Operand(affine.get().0.clone())),
            Err(_) => object.extract().map(|Int(integer)| Operand(zpoly::Affine::of_integer(integer))),
        }
    }
}

/// By how much `left` exceeds `right`.
fn excess(left: &zpoly::Affine, Operand(right): &Operand) -> Result<zpoly::Polynomial, zpoly::Error> {
    left.minus(right)?.to_polynomial()
}

methods! { Affine:
    /// The coefficient of a parameter or a variable, outside the floors.
    fn get_coefficient_val(name: &str) -> Number = |it| it.coefficient(name);
    /// The term without a variable, outside the floors.
    fn get_constant_val() -> Number = |it| Ok(it.constant());
    /// Each floor in the sum: its coefficient, and the expression that it rounds down.
    fn get_floors() -> Vec<(Number, Affine)> = |it| it.floors();
    /// Whether it has no term but its constant.
    fn is_constant() -> bool = |it| Ok(it.is_constant());
    /// The same values as a polynomial, which can be called.
    fn as_polynomial() -> Polynomial = |it| it.to_polynomial();

    /// The points at which it is equal to `other`.
    fn eq_set(other: Operand) -> Set = |it| excess(it, &other)?.where_eq(0);
    /// The points at which it differs from `other`.
    fn ne_set(other: Operand) -> Set = |it| excess(it, &other)?.where_ne(0);
    /// The points at which it is less than `other`, as `<` gives them.
    fn lt_set(other: Operand) -> Set = |it| excess(it, &other)?.where_lt(0);
    /// The points at which it is at most `other`.
    fn le_set(other: Operand) -> Set = |it| excess(it, &other)?.where_le(0);
    /// The points at which it is greater than `other`.
    fn gt_set(other: Operand) -> Set = |it| excess(it, &other)?.where_gt(0);
    /// The points at which it is at least `other`.
    fn ge_set(other: Operand) -> Set = |it| excess(it, &other)?.where_ge(0);
    fn __lt__(other: Operand) -> Set = |it| excess(it, &other)?.where_lt(0);
    fn __le__(other: Operand) -> Set = |it| excess(it, &other)?.where_le(0);
    fn __gt__(other: Operand) -> Set = |it| excess(it, &other)?.where_gt(0);
    fn __ge__(other: Operand) -> Set = |it| excess(it, &other)?.where_ge(0);
    fn __eq__(other: Operand) -> bool = |it| excess(it, &other)?.where_ne(0)?.is_empty();

    fn __add__(other: Operand) -> Affine = |it| it.plus(&other.0);
    fn __radd__(other: Operand) -> Affine = |it| it.plus(&other.0);
    fn __sub__(other: Operand) -> Affine = |it| it.minus(&other.0);
    fn __rsub__(other: Operand) -> Affine = |it| other.0.minus(it);
    fn __mul__(factor: Int) -> Affine = |it| it.scale(factor.0);
    fn __rmul__(factor: Int) -> Affine = |it| it.scale(factor.0);
    fn __floordiv__(divisor: Int) -> Affine = |it| it.floor_div(divisor.0);
    fn __mod__(divisor: Int) -> Affine = |it| it.modulo(divisor.0);
    fn __neg__() -> Affine = |it| it.scale(-1);
    fn __str__() -> String = |it| Ok(it.to_string());
}

#[pymethods]
impl Affine {
    #[new]
    fn new(py: Python<'_>, text: &str) -> PyResult<Affine> {
        compute(py, || text.parse()).map(Affine)
    }

    /// The coefficients that are not 0, by name. The constant has the key `1`. It is an error if there is a floor.
    #[pyo3(signature = () -> "dict[Any, Any]")]
    fn get_coefficients_by_name<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        if !self.get_floors(py)?.is_empty() {
            let cause = "the expression has a floor; `get_coefficient_val` and `get_floors` give all its terms";
            return Err(InputError::new_err(cause));
        }
        let terms = PyDict::new(py);
        for name in self.0.names() {
            let coefficient = self.get_coefficient_val(py, &name)?;
            if coefficient.0 != 0 {
                terms.set_item(name, coefficient)?;
            }
        }
        if self.0.constant() != 0 {
            terms.set_item(1, Number(self.0.constant()))?;
        }
        Ok(terms)
    }

    /// The same expression in SymPy. `sympy.sympify` calls this.
    #[pyo3(signature = () -> "Any")]
    fn _sympy_<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        as_sympy(py, self.as_polynomial(py)?.0.into())
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("Affine({})", PyString::new(py, &self.__str__(py)?).repr()?))
    }
}

methods! { Set:
    /// The expression that is one of its parameters or variables.
    fn affine(dimension: Key) -> Affine;
}
