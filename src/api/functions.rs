//! Counts, bounds and maps as expressions, which all have a value at a point.

use std::cmp::Ordering;
use std::ops::{Add, AddAssign, Mul, MulAssign, Neg, Sub, SubAssign};
use std::str::FromStr;

use zpoly_notation::print::names::Names;
use zpoly_sets::count::{self, Formula, Part, Piecewise, Quasi};
use zpoly_sets::error as engine;
use zpoly_sets::num::{Int, Ratio, Row};
use zpoly_sets::set::{Extreme, FunctionMap, Params, Space};

use super::points::lacks_a_value;
use super::{Error, Integer, Map, Number, Point, Quotient, Set, Value, computed, infallible};
use crate::eval;
use crate::operations::dimensions::{rename_in_function, substitute_in_function};
use crate::operations::formulas::substitute_affine_in_function;
use crate::operations::{Key, Scope, exact};

/// A piecewise quasi-polynomial in parameters and variables, such as a count or an optimum.
///
/// A count is 0 outside its pieces. An optimum [is partial](Self::is_partial), and so is a polynomial that is read
/// from isl's text for an affine function, such as `[n] -> { [(n - 1)] : n > 0 }`.
///
/// It has `+`, `-`, `*` and `==`, which panic where their methods would fail.
///
/// ```
/// use zpoly::{Map, Point, Set};
///
/// let triangle: Set = "[n] -> { S[i, j] : 0 <= j <= i < n }".parse()?;
/// assert_eq!(triangle.card()?.evaluate(&[("n", 10.into())])?, 55);
///
/// let row: Map = "{ [i] -> [j] : 0 <= 2j <= i }".parse()?;
/// assert_eq!(row.card()?.evaluate_at(&Point::new([9]), &[])?, 5);
/// # Ok::<(), zpoly::Error>(())
/// ```
#[derive(Clone)]
pub struct Polynomial(pub(super) Piecewise<Quasi>);

/// The greatest or the least of several quasi-polynomials on each piece: a bound.
///
/// ```
/// let cost: zpoly::Polynomial = "[n] -> { [i] -> i * n : 0 <= i <= n }".parse()?;
/// let (bound, is_attained) = cost.upper_bound()?;
/// assert!(bound.evaluate(&[("n", 9.into())])? == 81 && is_attained);
/// # Ok::<(), zpoly::Error>(())
/// ```
#[derive(Clone)]
pub struct Fold(pub(super) Piecewise<count::Fold>);

/// A single-valued map in which each output is an expression.
///
/// ```
/// use zpoly::{Map, Point};
///
/// let offset: Map = "{ [i, j] -> [32i + j] : 0 <= i, j < 32 }".parse()?;
/// let index = offset.inverse()?.to_function()?;
/// assert_eq!(index.evaluate_at(&Point::new([70]), &[])?, Some(Point::new([2, 6])));
/// assert_eq!(index.evaluate_at(&Point::new([-1]), &[])?, None);
/// # Ok::<(), zpoly::Error>(())
/// ```
#[derive(Clone)]
pub struct Function(pub(super) FunctionMap);

/// What polynomials, folds and quotients have in common.
macro_rules! piecewise {
    ($name:ident) => {
        impl $name {
            /// The value for these values of the parameters and variables. Each that it depends on needs one.
            pub fn evaluate(&self, values: &[(&str, Integer)]) -> Result<Number, Error> {
                computed(|| evaluate(&self.0, None, values)).map(|value| value.map_or(Number::Undefined, Number::of))
            }

            /// The value at a point, for these values of the parameters.
            pub fn evaluate_at(&self, point: &Point, parameters: &[(&str, Integer)]) -> Result<Number, Error> {
                computed(|| evaluate(&self.0, Some(point), parameters))
                    .map(|value| value.map_or(Number::Undefined, Number::of))
            }

            /// The value for these values of the parameters in their order, and then of the variables.
            pub fn evaluate_in_order(
                &self,
                values: impl IntoIterator<Item = impl Into<Integer>>,
            ) -> Result<Number, Error> {
                let values: Vec<Int> = values.into_iter().map(|value| value.into().0).collect();
                computed(|| self.0.value_for(&values)).map(|value| value.map_or(Number::Undefined, Number::of))
            }

            /// The highest total degree of any piece, where `floor(n/4)` has degree 1 and a remainder degree 0.
            /// `None` if it is 0 wherever it has a value.
            pub fn degree(&self) -> Result<Option<i64>, Error> {
                computed(|| self.0.degree())
            }

            /// The terms of highest degree of each piece. `floor(n/4)` counts as `n/4`.
            pub fn leading(&self) -> Result<$name, Error> {
                computed(|| self.0.leading()).map($name)
            }

            /// Whether it has a tuple, and so depends on more than its parameters.
            pub fn has_variables(&self) -> bool {
                self.0.spaces().iter().any(|space| !space.is_params())
            }

            /// The names of the parameters.
            pub fn parameters(&self) -> Vec<&str> {
                self.0.params().iter().map(|name| &**name).collect()
            }

            /// The union of its pieces.
            pub fn domain(&self) -> Result<Set, Error> {
                computed(|| Ok(self.0.domain())).map(Set)
            }

            /// The domain of each piece, and the function on that piece alone.
            pub fn pieces(&self) -> Result<Vec<(Set, $name)>, Error> {
                computed(|| pieces(&self.0, $name))
            }

            /// Its values on this domain, or for these values of the parameters.
            pub fn intersect_domain(&self, set: &Set) -> Result<$name, Error> {
                computed(|| self.0.restricted(&set.0)).map($name)
            }

            /// A simpler function that agrees with this one on this domain, or for these values of the parameters.
            pub fn gist(&self, context: &Set) -> Result<$name, Error> {
                computed(|| self.0.gist(&context.0)).map($name)
            }

            /// The same function, with pieces merged where they can be.
            pub fn coalesce(&self) -> Result<$name, Error> {
                computed(|| self.0.coalesce()).map($name)
            }

            /// The function for this value of a parameter, which is dropped.
            pub fn substitute(&self, parameter: &str, value: impl Into<Integer>) -> Result<$name, Error> {
                computed(|| substitute_in_function(&self.0, parameter, &value.into().0)).map($name)
            }

            /// The function for an affine value of a parameter, whose place the parameters of that value take.
            pub fn substitute_affine(&self, parameter: &str, value: &Polynomial) -> Result<$name, Error> {
                computed(|| substitute_affine_in_function(&self.0, parameter, &value.0)).map($name)
            }

            /// The same with another name for a tuple, a variable or a parameter.
            pub fn rename(&self, old: &str, new: &str) -> Result<$name, Error> {
                computed(|| rename_in_function(&self.0, &old.into(), &new.into())).map($name)
            }
        }
    };
}

piecewise!(Polynomial);
piecewise!(Fold);
piecewise!(Quotient);

/// What only polynomials and folds have.
macro_rules! sums {
    ($name:ident) => {
        impl $name {
            /// The sum with a polynomial. It has a value where both have one, as a count has everywhere.
            pub fn plus(&self, other: &Polynomial) -> Result<$name, Error> {
                computed(|| self.0.plus(&other.0)).map($name)
            }

            /// Each value times an integer.
            pub fn scale(&self, factor: impl Into<Integer>) -> Result<$name, Error> {
                computed(|| self.0.scaled(&factor.into().0.into())).map($name)
            }
        }
    };
}

sums!(Polynomial);
sums!(Fold);

impl Polynomial {
    /// The difference, where both have a value.
    pub fn minus(&self, other: &Polynomial) -> Result<Polynomial, Error> {
        computed(|| self.0.minus(&other.0)).map(Polynomial)
    }

    /// The product, in the spaces that both have.
    pub fn times(&self, other: &Polynomial) -> Result<Polynomial, Error> {
        computed(|| self.0.times(&other.0)).map(Polynomial)
    }

    /// Whether both have the same values.
    pub fn is_equal(&self, other: &Polynomial) -> Result<bool, Error> {
        computed(|| self.0.is_equal(&other.0))
    }

    /// The sum over the domain, or over `b` if the domain is `[a -> b]`.
    pub fn sum(&self) -> Result<Polynomial, Error> {
        computed(|| self.0.sum()).map(Polynomial)
    }

    /// The sum over `set`.
    pub fn sum_over(&self, set: &Set) -> Result<Polynomial, Error> {
        computed(|| self.0.sum_over(&set.0)).map(Polynomial)
    }

    /// At each element, the sum over its images under `map`.
    pub fn sum_over_images(&self, map: &Map) -> Result<Polynomial, Error> {
        computed(|| self.0.sum_over(&map.0)).map(Polynomial)
    }

    /// An upper bound over the variables of [`sum`](Self::sum), and whether it is known to be attained.
    pub fn upper_bound(&self) -> Result<(Fold, bool), Error> {
        computed(|| self.0.bound(Extreme::Greatest)).map(|(bound, is_attained)| (Fold(bound), is_attained))
    }

    /// A lower bound over the variables of [`sum`](Self::sum), and whether it is known to be attained.
    pub fn lower_bound(&self) -> Result<(Fold, bool), Error> {
        computed(|| self.0.bound(Extreme::Least)).map(|(bound, is_attained)| (Fold(bound), is_attained))
    }

    /// A polynomial without floors that is nowhere less than this one, close to it, or nowhere greater,
    /// as `side` is `Greater`, `Equal` or `Less`.
    pub fn without_floors(&self, side: Ordering) -> Result<Polynomial, Error> {
        let extreme = match side {
            Ordering::Less => Some(Extreme::Least),
            Ordering::Equal => None,
            Ordering::Greater => Some(Extreme::Greatest),
        };
        computed(|| self.0.approximation(extreme)).map(Polynomial)
    }

    /// The points at which it is at least `other`, which is a polynomial or a number.
    pub fn where_ge(&self, other: impl Into<Value>) -> Result<Set, Error> {
        self.where_compared(other.into(), Ordering::is_ge)
    }

    /// The points at which it is at most `other`, which is a polynomial or a number.
    pub fn where_le(&self, other: impl Into<Value>) -> Result<Set, Error> {
        self.where_compared(other.into(), Ordering::is_le)
    }

    /// The points at which it is equal to `other`, which is a polynomial or a number.
    pub fn where_eq(&self, other: impl Into<Value>) -> Result<Set, Error> {
        self.where_compared(other.into(), Ordering::is_eq)
    }

    /// The points at which it is greater than `other`, which is a polynomial or a number.
    pub fn where_gt(&self, other: impl Into<Value>) -> Result<Set, Error> {
        self.where_compared(other.into(), Ordering::is_gt)
    }

    /// The points at which it is less than `other`, which is a polynomial or a number.
    pub fn where_lt(&self, other: impl Into<Value>) -> Result<Set, Error> {
        self.where_compared(other.into(), Ordering::is_lt)
    }

    /// The points at which it differs from `other`, which is a polynomial or a number.
    pub fn where_ne(&self, other: impl Into<Value>) -> Result<Set, Error> {
        self.where_compared(other.into(), Ordering::is_ne)
    }

    /// The greater of the two where both have a value, and elsewhere the one that has.
    pub fn union_max(&self, other: &Polynomial) -> Result<Polynomial, Error> {
        self.preferring(other, [self.where_ge(other)?, self.where_lt(other)?])
    }

    /// The lesser of the two where both have a value, and elsewhere the one that has.
    pub fn union_min(&self, other: &Polynomial) -> Result<Polynomial, Error> {
        self.preferring(other, [self.where_le(other)?, self.where_gt(other)?])
    }

    /// Each of the two gives way on the set on which the other wins.
    fn preferring(&self, other: &Polynomial, [own_wins, other_wins]: [Set; 2]) -> Result<Polynomial, Error> {
        let rest = |function: &Piecewise<Quasi>, lost: &Set| function.restricted(&function.domain().subtract(&lost.0)?);
        computed(|| rest(&self.0, &other_wins)?.united(&rest(&other.0, &own_wins)?, |own, _| Ok(own.clone())))
            .map(Polynomial)
    }

    /// Whether it has no value outside its pieces, like an optimum. Evaluating it there gives [`Number::Undefined`].
    pub fn is_partial(&self) -> bool {
        self.0.is_partial()
    }

    fn where_compared(&self, other: Value, test: fn(Ordering) -> bool) -> Result<Set, Error> {
        let (other, level) = match other.0 {
            eval::Value::Integer(level) => (Piecewise::empty([].into()), level.into()),
            eval::Value::Fraction(level) => (Piecewise::empty([].into()), level),
            _ => (Polynomial::try_from(other)?.0, Ratio::ZERO),
        };
        computed(|| exact(self.0.where_sign(&other, &level, test)?)).map(Set)
    }
}

operator!(Polynomial, Add add, AddAssign add_assign, plus);
operator!(Polynomial, Sub sub, SubAssign sub_assign, minus);
operator!(Polynomial, Mul mul, MulAssign mul_assign, times);

impl Neg for &Polynomial {
    type Output = Polynomial;

    fn neg(self) -> Polynomial {
        infallible(|| self.scale(-1))
    }
}

impl Neg for Polynomial {
    type Output = Polynomial;

    fn neg(self) -> Polynomial {
        -&self
    }
}

impl PartialEq for Polynomial {
    fn eq(&self, other: &Polynomial) -> bool {
        infallible(|| self.is_equal(other))
    }
}

impl Function {
    /// The same pairs as a map.
    pub fn to_map(&self) -> Map {
        Map(self.0.map().clone())
    }

    /// The image of `point` for these values of the parameters, if it has one.
    pub fn evaluate_at(&self, point: &Point, parameters: &[(&str, Integer)]) -> Result<Option<Point>, Error> {
        computed(|| {
            let (params, mut image) = (self.0.map().params(), None);
            for (space, cases) in self.0.parts().iter().filter(|(space, _)| point.fits(space.input())) {
                let disjuncts = self.0.map().disjuncts_in(space);
                let matters = |dim| disjuncts.iter().any(|set| set.mentions(dim..dim + 1));
                let input = Space::towards(None, space.input().expect("a map has an input").clone());
                let place = coordinates(params, &input, Some(point), parameters, matters)?;
                let case = cases.iter().find(|case| case.domain.iter().any(|set| set.obviously_holds(&place)));
                if let Some(outputs) = case.map(|case| case.formulas.at(&place)) {
                    let length = space.len() - input.len();
                    if image.replace(Point::of(space.output(), (0..length).map(|it| outputs.get(it)))).is_some() {
                        return Err(ambiguous());
                    }
                }
            }
            Ok(image)
        })
    }
}

impl FromStr for Polynomial {
    type Err = Error;

    fn from_str(text: &str) -> Result<Polynomial, Error> {
        let value = computed(|| Ok(eval::parse_polynomial("<input>", text)))?;
        Value(value.map_err(|message| Error::placed(*message))?).try_into()
    }
}

impl FromStr for Function {
    type Err = Error;

    fn from_str(text: &str) -> Result<Function, Error> {
        text.parse::<Map>()?.to_function()
    }
}

fn ambiguous() -> engine::Error {
    engine::Error::invalid("the function has several spaces that the point may be in")
        .with_help("give a point with the name of its tuple")
}

/// `None` where a partial function has no value.
fn evaluate<T: Formula>(
    function: &Piecewise<T>,
    point: Option<&Point>,
    values: &[(&str, Integer)],
) -> engine::Result<Option<count::Number>> {
    if let Some(number) = function.only_value().filter(|_| point.is_none() && values.is_empty()) {
        return Ok(Some(number));
    }
    let mut parts = function.parts().iter().filter(|part| point.is_none_or(|point| point.fits(part.space.output())));
    let has_tuple = |point: &Point| function.spaces().iter().any(|space| point.fits(space.output()));
    let part = match (parts.next(), parts.next(), point) {
        (Some(part), None, _) => part,
        (Some(_), Some(_), _) => return Err(ambiguous()),
        (None, _, Some(point)) if point.name().is_none() && !function.parts().is_empty() && !has_tuple(point) => {
            return Err(engine::Error::invalid(format!("the function has no tuple that `{point}` fits")));
        }
        (None, ..) => return Ok(function.value_outside()),
    };
    let matters = |dim| {
        part.pieces.iter().any(|piece| {
            piece.domain.iter().any(|set| set.mentions(dim..dim + 1))
                || piece.value.functions().iter().any(|it| it.uses(dim))
        })
    };
    Ok(function.value_at(part, &coordinates(function.params(), &part.space, point, values, matters)?))
}

/// The parameters and variables of `space` that `point` and `values` give. One that `matters` must not be missing.
fn coordinates(
    params: &Params,
    space: &Space,
    point: Option<&Point>,
    values: &[(&str, Integer)],
    matters: impl Fn(usize) -> bool,
) -> engine::Result<Row> {
    let mut given: Vec<Option<Int>> = vec![None; params.len()];
    given.extend(point.iter().flat_map(|point| point.integers()).map(Some));
    given.resize(params.len() + space.len(), None);
    for (name, value) in values {
        let column = match params.iter().position(|param| &**param == *name) {
            Some(column) => column,
            None => {
                let variable = Scope::new(params, vec![space.clone()]).dimension(&Key::Name((*name).into()))?;
                variable.column(space).expect("the space has it")
            }
        };
        if given[column].replace(value.0.clone()).is_some() {
            return Err(engine::Error::invalid(format!("`{name}` has two values")));
        }
    }
    match (0..given.len()).find(|&column| given[column].is_none() && matters(column)) {
        Some(column) => Err(lacks_a_value(Names::new(params, space).get(column))),
        None => Ok(Row::from_coefficients(given.into_iter().map(Option::unwrap_or_default))),
    }
}

fn pieces<T: Formula, F>(function: &Piecewise<T>, wrap: fn(Piecewise<T>) -> F) -> engine::Result<Vec<(Set, F)>> {
    let mut pieces = Vec::new();
    for Part { space, pieces: own } in function.parts() {
        for piece in own {
            let part = Part { space: space.clone(), pieces: vec![piece.clone()] };
            let alone = function.with_parts(function.params().clone(), vec![part]);
            pieces.push((Set(alone.domain()), wrap(alone)));
        }
    }
    Ok(pieces)
}
