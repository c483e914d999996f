//! The spaces, disjuncts and constraints of a value, and values from rows of coefficients.

use pyo3::inspect::PyStaticExpr;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyMapping};
use pyo3::{type_hint_identifier as hint, type_hint_subscript, type_hint_union};
use zpoly::{Disjunct, Integer, Tuple};

use crate::call::compute;
use crate::classes::{Constraint, Map, Set, Space};
use crate::convert::{Each, INDEX, Int, expected, items, only, strings, strs};
use crate::equality::hash_of;
use crate::errors::InputError;
use crate::memory::{copying, reserve};

methods! { Space:
    fn __str__() -> String = |it| Ok(it.to_string());
    fn __repr__() -> String = |it| Ok(format!("<Space {it}>"));
    fn __eq__(other: &Space) -> bool = |it| Ok(*it == other.0);
    fn __hash__() -> u64 = |it| Ok(hash_of(it));
}

#[pymethods]
impl Space {
    /// The name of a set's tuple, or of the tuple in which a map ends.
    #[getter]
    fn name(&self) -> Option<String> {
        self.0.output()?.name().map(String::from)
    }

    /// The names of the variables. For a map, those of the domain come first.
    #[getter]
    fn variables(&self) -> Vec<String> {
        strings(self.0.variables())
    }

    /// The space in which a map, or a nested pair, starts.
    fn domain(&self) -> PyResult<Space> {
        self.ends().map(|(first, _)| Space(zpoly::Space::of_set(first)))
    }

    /// The space in which a map, or a nested pair, ends.
    fn range(&self) -> PyResult<Space> {
        self.ends().map(|(_, second)| Space(zpoly::Space::of_set(second)))
    }
}

impl Space {
    fn ends(&self) -> PyResult<(Tuple, Tuple)> {
        let ends = self.0.input().zip(self.0.output()).or_else(|| self.0.output()?.halves());
        ends.ok_or_else(|| InputError::new_err("the space is not that of a map or of a nested pair"))
    }
}

methods! { Constraint:
    fn __str__() -> String = |it| Ok(it.to_string());
    fn __repr__() -> String = |it| Ok(format!("<Constraint {it}>"));
}

#[pymethods]
impl Constraint {
    /// Whether it says `= 0`, and not `>= 0`.
    fn is_equality(&self) -> bool {
        self.0.is_equality()
    }

    /// The names of the parameters, the variables and the existentials.
    #[getter]
    fn columns(&self) -> Vec<String> {
        self.0.columns().into()
    }

    /// A coefficient for each column, and then the constant.
    #[getter]
    fn row(&self) -> Vec<Int> {
        self.0.coefficients().into_iter().chain([self.0.constant()]).map(Int).collect()
    }

    /// The term without a column.
    fn get_constant_val(&self) -> Int {
        Int(self.0.constant())
    }

    /// The coefficients that are not 0, by the names of their columns. The constant has the key `1`.
    #[pyo3(signature = () -> "dict[str | int, int]")]
    fn get_coefficients_by_name<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let terms = PyDict::new(py);
        for (name, coefficient) in self.0.columns().iter().zip(self.0.coefficients()).filter(|(_, it)| *it != 0) {
            terms.set_item(name, Int(coefficient))?;
        }
        if self.0.constant() != 0 {
            terms.set_item(1, Int(self.0.constant()))?;
        }
        Ok(terms)
    }
}

/// An affine form as islpy writes one: coefficients by name, and the constant under the key `1`.
pub struct Terms(Vec<(String, Integer)>, Integer);

const TERMS: PyStaticExpr = type_hint_subscript!(hint!("collections.abc", "Mapping"), hint!("typing", "Any"), INDEX);

impl FromPyObject<'_, '_> for Terms {
    type Error = PyErr;
    const INPUT_TYPE: PyStaticExpr = TERMS;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Terms> {
        let mut terms = Terms(Vec::new(), Integer::default());
        for (key, Int(value)) in items::<Bound<'_, PyAny>>(&object)? {
            match key.extract::<String>() {
                Ok(name) => terms.0.push((name, value)),
                Err(_) if key.eq(1)? => terms.1 = value,
                Err(_) => return Err(expected("a name, or 1 for the constant", &key)),
            }
        }
        Ok(terms)
    }
}

impl Terms {
    fn each(&self) -> impl Iterator<Item = (&String, &Integer)> {
        self.0.iter().map(|(name, factor)| (name, factor))
    }
}

/// A row of coefficients that ends with the constant, or [`Terms`].
pub enum Form {
    Row(Vec<Int>),
    Terms(Terms),
}

impl FromPyObject<'_, '_> for Form {
    type Error = PyErr;
    const INPUT_TYPE: PyStaticExpr = type_hint_union!(Each::<Int>::INPUT_TYPE, TERMS);

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Form> {
        match object.cast::<PyMapping>() {
            Ok(_) => object.extract().map(Form::Terms),
            Err(_) => object.extract().map(|Each(row)| Form::Row(row)),
        }
    }
}

impl Form {
    fn row(self, columns: &[String]) -> PyResult<Vec<Integer>> {
        let Terms(terms, constant) = match self {
            Form::Row(row) => return Ok(row.into_iter().map(|entry| entry.0).collect()),
            Form::Terms(terms) => terms,
        };
        let mut row = vec![Integer::default(); columns.len()];
        for (name, factor) in terms {
            let unknown = || InputError::new_err(format!("{name:?} is none of the columns {columns:?}"));
            row[columns.iter().position(|column| *column == name).ok_or_else(unknown)?] = factor;
        }
        Ok(row.into_iter().chain([constant]).collect())
    }
}

fn disjunct(
    py: Python<'_>,
    space: impl FnOnce() -> Result<zpoly::Space, zpoly::Error> + Send,
    parameters: Option<Each<String>>,
    existentials: usize,
    forms: [Option<Each<Form>>; 2],
) -> PyResult<Disjunct> {
    let mut disjunct = compute(py, || Disjunct::new(&strs(&Each::or_none(parameters)), &space()?, existentials))?;
    // A short dict becomes a row with an entry for every column.
    let row = |form: Form| {
        reserve(py, disjunct.columns().len() * size_of::<Integer>()).and_then(|()| form.row(disjunct.columns()))
    };
    let rows = |forms: Option<Each<Form>>| Each::or_none(forms).into_iter().map(row).collect();
    let [equalities, inequalities]: [PyResult<Vec<_>>; 2] = copying(|| forms.map(rows));
    let (equalities, inequalities) = (equalities?, inequalities?);
    compute(py, || {
        equalities.into_iter().try_for_each(|row| disjunct.add_equality(row))?;
        inequalities.into_iter().try_for_each(|row| disjunct.add_inequality(row))?;
        Ok(disjunct)
    })
}

#[pymethods]
impl Set {
    /// The points at which each of the `equalities` is 0 and each of the `inequalities` at least 0.
    ///
    /// A row has a coefficient for each parameter, variable and existential, and then the constant. It may also
    /// be a dict such as `{"n": 1, "i": -1, 1: -1}`, in which the existentials are `e0`, `e1` and so on.
    #[staticmethod]
    #[pyo3(signature = (variables, *, equalities = None, inequalities = None, parameters = None, existentials = 0, name = None))]
    fn from_constraints(
        py: Python<'_>,
        variables: Each<String>,
        equalities: Option<Each<Form>>,
        inequalities: Option<Each<Form>>,
        parameters: Option<Each<String>>,
        existentials: usize,
        name: Option<&str>,
    ) -> PyResult<Set> {
        let space = || Tuple::new(name, &strs(&variables.0)).map(zpoly::Space::of_set);
        let disjunct = disjunct(py, space, parameters, existentials, [equalities, inequalities])?;
        compute(py, || disjunct.to_set()).map(Set)
    }

    /// The name of its tuple. It has to have one space.
    fn get_tuple_name(&self, py: Python<'_>) -> PyResult<Option<String>> {
        Ok(self.get_space(py)?.name())
    }
}

#[pymethods]
impl Map {
    /// Like `Set.from_constraints`, with the columns of the inputs before those of the outputs.
    #[staticmethod]
    #[pyo3(signature = (inputs, outputs, *, equalities = None, inequalities = None, parameters = None, existentials = 0))]
    fn from_constraints(
        py: Python<'_>,
        inputs: Each<String>,
        outputs: Each<String>,
        equalities: Option<Each<Form>>,
        inequalities: Option<Each<Form>>,
        parameters: Option<Each<String>>,
        existentials: usize,
    ) -> PyResult<Map> {
        let space =
            || Ok(zpoly::Space::of_map(Tuple::new(None, &strs(&inputs.0))?, Tuple::new(None, &strs(&outputs.0))?));
        let disjunct = disjunct(py, space, parameters, existentials, [equalities, inequalities])?;
        compute(py, || disjunct.to_map()).map(Map)
    }
}

/// `1 = 0` in this space.
fn contradiction(parameters: &[&str], space: &zpoly::Space) -> Result<Disjunct, zpoly::Error> {
    let mut nothing = Disjunct::new(parameters, space, 0)?;
    nothing.add_equality(std::iter::repeat_n(0, nothing.columns().len()).chain([1]))?;
    Ok(nothing)
}

macro_rules! parts {
    ($Class:ident, $by_space:ident, $by_disjunct:ident) => {
        methods! { $Class:
            /// Its spaces, also those in which it has no element.
            fn get_spaces() -> Vec<Space> = |it| it.spaces();
            /// One value for each space that has an element.
            fn $by_space() -> Vec<$Class> = |it| it.split_by_space();
            /// One value for each disjunct of the normal form. None is empty, and they may overlap.
            fn $by_disjunct() -> Vec<$Class> = |it| it.split_by_disjunct();
            /// The elements at which a form is 0. `{"i": 1, "j": -1, 1: 2}` is `i - j + 2`.
            fn add_equality(form: Terms) -> $Class = |it| it.with_equality(form.each(), &form.1);
            /// The elements at which a form is at least 0. `{"i": 1, "j": -1, 1: 2}` is `i - j + 2`.
            fn add_inequality(form: Terms) -> $Class = |it| it.with_inequality(form.each(), &form.1);
        }

        #[pymethods]
        impl $Class {
            /// Its space. It has to have one, or only one that has an element.
            fn get_space(&self, py: Python<'_>) -> PyResult<Space> {
                let mut spaces = self.get_spaces(py)?;
                if spaces.len() > 1
                    && let [filled] = &self.$by_space(py)?[..]
                {
                    spaces = filled.get_spaces(py)?;
                }
                only(spaces, "spaces", "get_spaces")
            }

            /// The names of its variables. It has to have one space.
            fn get_var_names(&self, py: Python<'_>) -> PyResult<Vec<String>> {
                Ok(self.get_space(py)?.variables())
            }

            /// Its constraints in normal form. It has to have at most one disjunct, and with none it has `1 = 0`.
            fn get_constraints(&self, py: Python<'_>) -> PyResult<Vec<Constraint>> {
                let mut disjuncts = compute(py, || self.0.disjuncts())?;
                if disjuncts.is_empty() {
                    let space = self.get_space(py)?;
                    disjuncts.push(compute(py, || contradiction(&self.0.parameters(), &space.0))?);
                }
                let disjunct = only(disjuncts, "disjuncts", stringify!($by_disjunct))?;
                Ok(disjunct.constraints().iter().cloned().map(Constraint).collect())
            }
        }
    };
}

parts!(Set, get_set_list, get_basic_sets);
parts!(Map, get_map_list, get_basic_maps);
