//! Single parameters and variables of a set or a map.

use zpoly_sets::count::Piecewise;
use zpoly_sets::error as engine;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{self, Conjunct, Least, Union};

use super::{Error, Integer, Map, Number, Polynomial, Set, computed};
use crate::operations::formulas::substitute_affine;
use crate::operations::{Key, Scope, checked_name, dimensions};

/// A parameter or a variable by the name that it is printed with, or a variable of a set by its
/// position, counted from 0. In a union it stands for the variable of each space that has one.
///
/// ```
/// let triangle: zpoly::Set = "[n] -> { S[i, j] : 0 <= j < i < n }".parse()?;
/// assert_eq!(triangle.project_out(["j"])?, triangle.project_out([1])?);
/// assert_eq!(triangle.fix("i", 2)?.substitute("n", 9)?, "{ S[2, 0:1] }".parse()?);
/// # Ok::<(), zpoly::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dimension<'a> {
    /// As in `"i"`.
    Name(&'a str),
    /// As in `0`.
    Position(usize),
}

impl<'a> From<&'a str> for Dimension<'a> {
    fn from(name: &'a str) -> Dimension<'a> {
        Dimension::Name(name)
    }
}

impl<'a> From<&'a String> for Dimension<'a> {
    fn from(name: &'a String) -> Dimension<'a> {
        Dimension::Name(name)
    }
}

impl From<usize> for Dimension<'_> {
    fn from(position: usize) -> Self {
        Dimension::Position(position)
    }
}

impl Dimension<'_> {
    fn key(self) -> Key {
        match self {
            Dimension::Name(name) => Key::Name(name.into()),
            Dimension::Position(position) => Key::Position(position.into()),
        }
    }

    pub(super) fn find_in(self, union: &Union) -> engine::Result<set::Dimension> {
        Scope::of(union).dimension(&self.key())
    }
}

fn keys<'a>(dimensions: impl IntoIterator<Item = impl Into<Dimension<'a>>>) -> Vec<Key> {
    dimensions.into_iter().map(|dimension| dimension.into().key()).collect()
}

macro_rules! dimensions {
    ($name:ident) => {
        impl $name {
            /// The names of the parameters.
            pub fn parameters(&self) -> Vec<&str> {
                self.0.params().iter().map(|name| &**name).collect()
            }

            /// The value without these dimensions: what holds for some value of them.
            pub fn project_out<'a, D: Into<Dimension<'a>>>(
                &self,
                dimensions: impl IntoIterator<Item = D>,
            ) -> Result<$name, Error> {
                let dropped = keys(dimensions);
                computed(|| dimensions::project_out(&self.0, &dropped)).map($name)
            }

            /// The value without the variables that are not among these. The parameters stay.
            pub fn project_onto<'a, D: Into<Dimension<'a>>>(
                &self,
                variables: impl IntoIterator<Item = D>,
            ) -> Result<$name, Error> {
                let kept: Vec<Key> = keys(variables);
                computed(|| self.0.project_onto(&Scope::of(&self.0).dimensions(&kept)?)).map($name)
            }

            /// The value in which these dimensions stay, but are free.
            pub fn eliminate<'a, D: Into<Dimension<'a>>>(
                &self,
                dimensions: impl IntoIterator<Item = D>,
            ) -> Result<$name, Error> {
                let freed: Vec<Dimension> = dimensions.into_iter().map(Into::into).collect();
                let free = |union: Union, dimension: &Dimension| Ok(union.eliminate(&dimension.find_in(&union)?));
                computed(|| freed.iter().try_fold(self.0.clone(), free)).map($name)
            }

            /// The elements in which the dimension has this value. Spaces that lack it stay as they are.
            pub fn fix<'a>(
                &self,
                dimension: impl Into<Dimension<'a>>,
                value: impl Into<Integer>,
            ) -> Result<$name, Error> {
                self.with_equality([(dimension, -1)], value)
            }

            /// The elements in which the sum of the `terms` and the `constant` is 0. Spaces that lack one of
            /// the dimensions stay as they are.
            pub fn with_equality<'a>(
                &self,
                terms: impl IntoIterator<Item = (impl Into<Dimension<'a>>, impl Into<Integer>)>,
                constant: impl Into<Integer>,
            ) -> Result<$name, Error> {
                constrained(&self.0, terms, constant.into(), Conjunct::add_equality).map($name)
            }

            /// Like [`with_equality`](Self::with_equality), for a sum that is at least 0.
            pub fn with_inequality<'a>(
                &self,
                terms: impl IntoIterator<Item = (impl Into<Dimension<'a>>, impl Into<Integer>)>,
                constant: impl Into<Integer>,
            ) -> Result<$name, Error> {
                constrained(&self.0, terms, constant.into(), Conjunct::add_inequality).map($name)
            }

            /// The elements for this value of a parameter, which is dropped.
            pub fn substitute(&self, parameter: &str, value: impl Into<Integer>) -> Result<$name, Error> {
                computed(|| dimensions::substitute(&self.0, parameter, &value.into().0)).map($name)
            }

            /// The elements for an affine value of a parameter, whose place the parameters of that value take.
            pub fn substitute_affine(&self, parameter: &str, value: &Polynomial) -> Result<$name, Error> {
                computed(|| substitute_affine(&self.0, parameter, &value.0)).map($name)
            }

            /// The same with another name for a tuple, a variable or a parameter.
            pub fn rename(&self, old: &str, new: &str) -> Result<$name, Error> {
                computed(|| dimensions::rename(&self.0, &old.into(), &new.into())).map($name)
            }

            /// The value in which a variable has become the last parameter.
            pub fn as_parameter<'a>(&self, variable: impl Into<Dimension<'a>>) -> Result<$name, Error> {
                computed(|| dimensions::as_parameter(&self.0, &variable.into().key())).map($name)
            }

            /// The value in which a parameter has become the last variable.
            pub fn as_variable(&self, parameter: &str) -> Result<$name, Error> {
                computed(|| dimensions::as_variable(&self.0, parameter)).map($name)
            }

            /// The value with one more variable, which is free and comes last.
            pub fn with_variable(&self, name: &str) -> Result<$name, Error> {
                computed(|| dimensions::with_variable(&self.0, name)).map($name)
            }

            /// Each nested pair as one plain tuple.
            pub fn flatten(&self) -> Result<$name, Error> {
                computed(|| Ok(self.0.flatten())).map($name)
            }
        }
    };
}

dimensions!(Set);
dimensions!(Map);

impl Set {
    /// The same elements in tuples of this name, or of none.
    pub fn with_tuple_name(&self, name: Option<&str>) -> Result<Set, Error> {
        computed(|| with_tuple_name(&self.0, name)).map(Set)
    }

    /// The least value of a variable, as a partial function of the parameters: it has no value where the set is
    /// empty. It is infinite where the variable has no bound.
    pub fn dim_min<'a>(&self, variable: impl Into<Dimension<'a>>) -> Result<Polynomial, Error> {
        let (values, coordinate) = self.values_of(variable.into())?;
        values.min(&coordinate)
    }

    /// Like [`dim_min`](Self::dim_min), for the greatest value.
    pub fn dim_max<'a>(&self, variable: impl Into<Dimension<'a>>) -> Result<Polynomial, Error> {
        let (values, coordinate) = self.values_of(variable.into())?;
        values.max(&coordinate)
    }

    /// The least value of a dimension, for any values of the parameters. An empty set gives [`Number::Undefined`].
    pub fn dim_min_val<'a>(&self, dimension: impl Into<Dimension<'a>>) -> Result<Number, Error> {
        computed(|| extreme(&self.0, dimension.into(), &Int::ONE))
    }

    /// Like [`dim_min_val`](Self::dim_min_val), for the greatest value.
    pub fn dim_max_val<'a>(&self, dimension: impl Into<Dimension<'a>>) -> Result<Number, Error> {
        computed(|| extreme(&self.0, dimension.into(), &Int::MINUS_ONE))
    }

    /// `[x]` for each value of the dimension, and the function `[x] -> x`.
    fn values_of(&self, dimension: Dimension) -> Result<(Set, Polynomial), Error> {
        computed(|| Ok((Set(self.0.values_of(&dimension.find_in(&self.0)?)), Polynomial(Piecewise::coordinate()?))))
    }
}

impl Map {
    /// The same pairs, starting in tuples of this name, or of none.
    pub fn with_domain_name(&self, name: Option<&str>) -> Result<Map, Error> {
        computed(|| Ok(with_tuple_name(&self.0.inverse(), name)?.inverse())).map(Map)
    }

    /// The same pairs, ending in tuples of this name, or of none.
    pub fn with_range_name(&self, name: Option<&str>) -> Result<Map, Error> {
        computed(|| with_tuple_name(&self.0, name)).map(Map)
    }
}

fn constrained<'a>(
    union: &Union,
    terms: impl IntoIterator<Item = (impl Into<Dimension<'a>>, impl Into<Integer>)>,
    constant: Integer,
    add: fn(&mut Conjunct, Row),
) -> Result<Union, Error> {
    let terms: Vec<(Dimension, Integer)> = terms.into_iter().map(|(it, factor)| (it.into(), factor.into())).collect();
    computed(|| {
        let found = terms.into_iter().map(|(dimension, factor)| Ok((dimension.find_in(union)?, factor.0)));
        union.constrained(&found.collect::<engine::Result<Vec<_>>>()?, &constant.0, add)
    })
}

fn with_tuple_name(union: &Union, name: Option<&str>) -> engine::Result<Union> {
    Ok(union.with_tuple_name(name.map(checked_name).transpose()?.as_ref()))
}

/// The least value of a dimension if `sign` is 1, and the greatest if it is -1.
fn extreme(union: &Union, dimension: Dimension, sign: &Int) -> engine::Result<Number> {
    Ok(match union.least_multiple(&dimension.find_in(union)?, sign)? {
        Least::Value(value) => Number::Integer(Integer(&value * sign)),
        Least::Unbounded if sign.is_positive() => Number::NegativeInfinity,
        Least::Unbounded => Number::Infinity,
        Least::Empty => Number::Undefined,
    })
}
