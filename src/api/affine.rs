//! Quasi-affine expressions, whose coefficients can be read.

use std::fmt;
use std::str::FromStr;

use zpoly_notation::print::names::Names;
use zpoly_sets::count::{self, Batch, Floors, Piecewise, Quasi};
use zpoly_sets::error as engine;
use zpoly_sets::num::{Int, Ratio, Row};
use zpoly_sets::set::{self, Conjunct, Params, Relation, Space, Union, joint_params, param_placement};

use super::{Dimension, Error, Function, Integer, Number, Polynomial, Set, Value, computed, infallible};

/// A sum of parameters, variables and floors of such sums, with rational coefficients. It has a value everywhere.
///
/// The pieces of an optimum and of a [`Function`] hold these. As a [`Polynomial`] it can be evaluated, and compared
/// to give a set.
///
/// ```
/// use zpoly::Set;
///
/// let set: Set = "[n] -> { [i] : 0 <= 2i < n }".parse()?;
/// let (_, last) = &set.dim_max("i")?.affine_pieces()?[0];
/// assert!(!last.is_constant() && last.floors()?.len() == 1);
///
/// let gap = set.affine("n")?.minus(&set.affine("i")?.scale(2)?)?;
/// assert_eq!(gap.coefficient("i")?, -2);
/// assert_eq!(gap.to_polynomial()?.where_gt(0)?, "[n] -> { [i] : 2i < n }".parse()?);
/// # Ok::<(), zpoly::Error>(())
/// ```
#[derive(Clone)]
pub struct Affine {
    params: Params,
    /// That of a set, or of the parameters alone.
    space: Space,
    /// Its degree is at most 1.
    value: Quasi,
}

impl Affine {
    /// The expression that is this number, and has no parameter or variable.
    pub fn of_integer(value: impl Into<Integer>) -> Affine {
        Affine { params: Params::default(), space: Space::params(), value: Quasi::constant(0, value.into().0.into()) }
    }

    fn new(params: &Params, space: &Space, value: Quasi) -> engine::Result<Affine> {
        if value.infinity().is_some() {
            return Err(engine::Error::unbounded("a piece is infinite, and so is no affine expression"));
        } else if value.polynomial().degree() > 1 {
            return Err(engine::Error::invalid("a piece has a product of variables, and so is no affine expression"));
        }
        Ok(Affine { params: params.clone(), space: space.clone(), value })
    }

    fn with_value(&self, value: Quasi) -> Affine {
        Affine { value, params: self.params.clone(), space: self.space.clone() }
    }

    /// The names of the parameters, and then of the variables.
    pub fn names(&self) -> Vec<String> {
        let names = Names::new(&self.params, &self.space);
        (0..names.dims()).map(|column| names.get(column).into()).collect()
    }

    /// The coefficient of a parameter or a variable, outside the floors.
    pub fn coefficient(&self, name: &str) -> Result<Number, Error> {
        let unknown = || Error::invalid(format!("there is no variable or parameter `{}`", name.escape_debug()));
        Ok(self.share(self.row().get(self.names().iter().position(|known| known == name).ok_or_else(unknown)?)))
    }

    /// The term without a variable, outside the floors.
    pub fn constant(&self) -> Number {
        self.share(self.row().offset())
    }

    /// Each floor in the sum: its coefficient, and the expression that it rounds down.
    pub fn floors(&self) -> Result<Vec<(Number, Affine)>, Error> {
        let term = |(column, coefficient): (usize, Int)| {
            let floor = self.value.floors().get(column.checked_sub(self.value.dims())?)?;
            let inside = count::Polynomial::quotient(&floor.numerator, &floor.denominator);
            Some((self.share(coefficient), self.with_value(self.value.with_polynomial(inside))))
        };
        computed(|| Ok(self.row().terms().filter_map(term).collect()))
    }

    /// Whether it has no term but its constant.
    pub fn is_constant(&self) -> bool {
        self.value.as_constant().is_some()
    }

    /// The sum. Both have one tuple, or one of them has none.
    pub fn plus(&self, other: &Affine) -> Result<Affine, Error> {
        computed(|| {
            let space = match (&self.space, &other.space) {
                (own, theirs) if own == theirs || theirs.is_params() => own,
                (own, theirs) if own.is_params() => theirs,
                _ => return Err(engine::Error::invalid("the two expressions have different tuples")),
            };
            let params = joint_params([&self.params, &other.params]);
            let moved =
                |it: &Affine| it.value.embedded(params.len() + space.len(), param_placement(&it.params, &params));
            Affine::new(&params, space, moved(self)?.plus(&moved(other)?)?)
        })
    }

    /// The difference.
    pub fn minus(&self, other: &Affine) -> Result<Affine, Error> {
        self.plus(&other.scale(-1)?)
    }

    /// The expression times an integer.
    pub fn scale(&self, factor: impl Into<Integer>) -> Result<Affine, Error> {
        computed(|| Ok(self.with_value(self.value.scaled(&factor.into().0.into()))))
    }

    /// The quotient by an integer, rounded down.
    pub fn floor_div(&self, divisor: impl Into<Integer>) -> Result<Affine, Error> {
        let divisor = divisor.into().0;
        computed(|| {
            if divisor.is_zero() {
                return Err(engine::Error::invalid("division by zero"));
            }
            let (mut floors, numerator) =
                (self.value.floor_table(), self.row().scaled(&i64::from(divisor.signum()).into()));
            let quotient = floors.floor_of(numerator, divisor.abs() * self.value.polynomial().denominator());
            Ok(self.with_value(Quasi::new(&floors, (&quotient).into())))
        })
    }

    /// The remainder of [`floor_div`](Self::floor_div). It has the sign of the divisor.
    pub fn modulo(&self, divisor: impl Into<Integer>) -> Result<Affine, Error> {
        let divisor = divisor.into();
        self.minus(&self.floor_div(&divisor)?.scale(&divisor)?)
    }

    /// The same values as a polynomial.
    pub fn to_polynomial(&self) -> Result<Polynomial, Error> {
        computed(|| {
            let everywhere = Batch::uniform(self.space.clone(), &[Conjunct::universe(self.value.dims())], &self.value)?;
            Piecewise::partial(self.params.clone(), vec![everywhere], |only, _| Ok(only.clone())).map(Polynomial)
        })
    }

    /// The sum times its common denominator.
    fn row(&self) -> Row {
        self.value.polynomial().as_affine().expect("the degree is at most 1")
    }

    fn share(&self, numerator: Int) -> Number {
        Number::of_ratio(&Ratio::new(numerator, self.value.polynomial().denominator().clone()))
    }
}

impl Polynomial {
    /// The domain of each piece, and its expression. It is an error if one is not affine.
    pub fn affine_pieces(&self) -> Result<Vec<(Set, Affine)>, Error> {
        let (params, mut pieces) = (self.0.params(), Vec::new());
        computed(|| {
            for part in self.0.parts() {
                for piece in &part.pieces {
                    let affine = Affine::new(params, &part.space, piece.value.clone())?;
                    pieces.push((set_of(params, &part.space, &piece.domain), affine));
                }
            }
            Ok(pieces)
        })
    }
}

impl Function {
    /// The inputs of each case, and an expression for each output.
    pub fn pieces(&self) -> Result<Vec<(Set, Vec<Affine>)>, Error> {
        let (params, mut pieces) = (self.0.map().params(), Vec::new());
        computed(|| {
            for (space, cases) in self.0.parts() {
                let inputs = Space::set(space.input().expect("a map has an input").clone());
                for case in cases {
                    let (floors, columns) = Floors::of(&case.formulas.domain);
                    let output =
                        |row: &Row| Affine::new(params, &inputs, Quasi::new(&floors, (&row.compose(&columns)).into()));
                    let outputs = case.formulas.values.iter().map(output).collect::<engine::Result<_>>()?;
                    pieces.push((set_of(params, &inputs, &case.domain), outputs));
                }
            }
            Ok(pieces)
        })
    }
}

impl Set {
    /// The expression that is one of its parameters or variables. For a variable, just one space may have it.
    pub fn affine<'a>(&self, dimension: impl Into<Dimension<'a>>) -> Result<Affine, Error> {
        let (dimension, spaces) = (dimension.into(), self.0.spaces());
        computed(|| {
            let (space, column) = match &dimension.find_in(&self.0)? {
                set::Dimension::Parameter(column) if let [only] = &spaces[..] => (only.clone(), *column),
                set::Dimension::Parameter(column) => (Space::params(), *column),
                set::Dimension::Variable(places) if let [only] = &places[..] => only.clone(),
                _ => return Err(engine::Error::invalid("just one space of the set may have the variable")),
            };
            let dims = self.0.params().len() + space.len();
            Affine::new(self.0.params(), &space, Quasi::plain(dims, count::Polynomial::var(column)))
        })
    }
}

fn set_of(params: &Params, space: &Space, disjuncts: &[Conjunct]) -> Set {
    Set(Union::new(params.clone(), vec![Relation::new(space.clone(), params.len(), disjuncts.to_vec())]))
}

impl From<Affine> for Value {
    fn from(affine: Affine) -> Value {
        infallible(|| affine.to_polynomial()).into()
    }
}

impl From<&Affine> for Value {
    fn from(affine: &Affine) -> Value {
        affine.clone().into()
    }
}

/// Reads a polynomial of one piece without a constraint, such as `[n] -> { [i] -> 2i + n }`, or isl's text of an `aff`.
impl FromStr for Affine {
    type Err = Error;

    fn from_str(text: &str) -> Result<Affine, Error> {
        let Polynomial(function) = text.parse()?;
        let (params, pieces) = (function.params(), Vec::from_iter(function.pieces()));
        computed(|| match (&function.spaces()[..], &pieces[..]) {
            ([space], [only]) if only.domain.iter().any(Conjunct::is_universe) => {
                Affine::new(params, space, only.value.clone())
            }
            ([space], []) if !function.is_partial() => {
                Affine::new(params, space, Quasi::constant(params.len() + space.len(), Ratio::ZERO))
            }
            _ => Err(engine::Error::invalid("an affine expression has one piece, and no constraint")
                .with_help("read it as a polynomial, and take its affine pieces")),
        })
    }
}

impl fmt::Display for Affine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Value::from(self).fmt(f)
    }
}

impl fmt::Debug for Affine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Affine({self})")
    }
}
