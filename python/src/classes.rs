//! The classes of values, each around one type of the library. Their methods stand in the files of their topics.

use pyo3::prelude::*;

use crate::call::compute;

/// A set of integer tuples, with parameters, over any number of spaces. It never changes.
///
/// It is read from isl's notation, as in `Set("[n] -> { S[i, j] : 0 <= j <= i < n }")`, and has `|`, `&`, `-`,
/// `~`, `==`, `<=`, `in` and iteration. A method that takes a set or a map also takes its text.
#[pyclass(frozen, module = "zpoly")]
pub struct Set(pub zpoly::Set);

/// A relation between integer tuples, with parameters, over any number of spaces. It never changes.
///
/// It is read from isl's notation, as in `Map("{ S[i] -> A[i + 1] }")`, and has the operators of a `Set`.
/// Its elements are pairs of points.
#[pyclass(frozen, module = "zpoly")]
pub struct Map(pub zpoly::Map);

/// The tuple of a set, or the two tuples of a map. The names of variables do not count in a comparison.
#[pyclass(frozen, module = "zpoly")]
pub struct Space(pub zpoly::Space);

/// An affine form that is 0, or at least 0. A floor or a remainder is an existential, such as `e0`.
#[pyclass(frozen, eq, hash, module = "zpoly")]
#[derive(PartialEq, Hash)]
pub struct Constraint(pub zpoly::Constraint);

/// A piecewise quasi-polynomial in parameters and variables, such as a count or an optimum.
///
/// A count is 0 outside its pieces. An optimum is partial, like islpy's `PwAff`, whose text it also reads: outside
/// its pieces it has no value.
///
/// Call it for its value: `count(n=10)`, or with NumPy arrays for an array of values. It has `+`, `-`, `*`, `/` and `==`,
/// with others and with numbers, and `sympy.sympify` takes it.
#[pyclass(frozen, module = "zpoly")]
pub struct Polynomial(pub zpoly::Polynomial);

/// The greatest or the least of several quasi-polynomials on each piece: a bound. Call it for its value.
#[pyclass(frozen, module = "zpoly")]
pub struct Fold(pub zpoly::Fold);

/// One count over another, in lowest terms. It has no value where the divisor is 0.
///
/// `work / data` makes one, unless the divisor cancels. It is called, and goes to SymPy, as a `Polynomial` does.
#[pyclass(frozen, module = "zpoly")]
pub struct Quotient(pub zpoly::Quotient);

/// A sum of parameters, variables and floors of such sums, like islpy's `Aff`. It has a value everywhere.
///
/// It has `+` and `-`, and `*`, `//` and `%` with integers. `<`, `<=`, `>` and `>=` give the `Set` on which they hold.
#[pyclass(frozen, module = "zpoly")]
pub struct Affine(pub zpoly::Affine);

/// The steps behind the verdict of a test, or those of a projection, as `explain` gives them.
#[pyclass(frozen, module = "zpoly")]
pub struct Explanation(pub zpoly::Explanation);

/// A single-valued map in which each output is an expression. Call it for the image of a point.
#[pyclass(frozen, module = "zpoly")]
pub struct Function(pub zpoly::Function);

/// An order of statement instances, as a tree of loop bands, sequences and filters. It never changes.
///
/// A loop is named as in `"S.i"`, `"i"`, `"S.0"` or `0`. A tree knows no dependences, so it checks no transformation.
#[pyclass(frozen, module = "zpoly")]
pub struct Schedule(pub zpoly::Schedule);

/// Statements in loops, with their accesses and their schedule. It never changes.
///
/// `Scop(schedule, reads, writes)` makes one of maps, and `Scop.read` and `Scop.parse` take C and Polly's files.
/// A loop is named as in `"S.i"`, `"i"`, `"S.0"` or `0`. A transformation that breaks a dependence is an error.
#[pyclass(frozen, module = "zpoly")]
pub struct Scop(pub zpoly::Scop);

/// A value of the calculator that has no class of its own, such as a rational set or a script's function.
///
/// It can be shown, and passed to `call` or to a `Calculator`.
#[pyclass(frozen, module = "zpoly")]
pub struct Value(pub zpoly::Value);

/// A picture. A notebook shows it as SVG, and a terminal in characters.
#[pyclass(frozen, module = "zpoly")]
pub struct Plot(pub zpoly::Value, pub String);

impl Plot {
    /// Draws at once, so that a value that has no picture is an error in the right place.
    pub fn of(py: Python<'_>, view: zpoly::Value) -> PyResult<Plot> {
        let svg = compute(py, || view.to_svg())?;
        Ok(Plot(view, svg))
    }
}

/// The points or the pieces of a value. A notebook shows them as HTML, and a terminal in characters.
#[pyclass(frozen, module = "zpoly")]
pub struct Table(pub zpoly::Value);
