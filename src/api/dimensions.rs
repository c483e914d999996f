//! Single parameters and variables of a set or a map.

use zpoly_sets::error as engine;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Least, Relation, Space, Tuple, Union, least};

use super::spaces::checked_name;
use super::{Error, Integer, Map, Number, Polynomial, Set, Value, computed};
use crate::eval::operators::columns;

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
    fn key(self) -> Value {
        match self {
            Dimension::Name(name) => name.into(),
            Dimension::Position(position) => Integer::from(position).into(),
        }
    }

    /// Its column in each part of `union`.
    fn columns(self, union: &Union) -> engine::Result<Vec<Option<usize>>> {
        columns(union, &self.key().0)
    }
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
                let keys = Value::list(dimensions.into_iter().map(|dimension| dimension.into().key()))?;
                operate!("project", self, keys)?.try_into()
            }

            /// The value without the variables that are not among these. The parameters stay.
            pub fn project_onto<'a, D: Into<Dimension<'a>>>(
                &self,
                variables: impl IntoIterator<Item = D>,
            ) -> Result<$name, Error> {
                let kept: Vec<Dimension> = variables.into_iter().map(Into::into).collect();
                computed(|| project_onto(&self.0, &kept)).map($name)
            }

            /// The value in which these dimensions stay, but are free.
            pub fn eliminate<'a, D: Into<Dimension<'a>>>(
                &self,
                dimensions: impl IntoIterator<Item = D>,
            ) -> Result<$name, Error> {
                let freed: Vec<Dimension> = dimensions.into_iter().map(Into::into).collect();
                computed(|| freed.iter().try_fold(self.0.clone(), |union, &it| eliminate(&union, it))).map($name)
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
                operate!("substitute", self, parameter, value.into())?.try_into()
            }

            /// The same with another name for a tuple, a variable or a parameter.
            pub fn rename(&self, old: &str, new: &str) -> Result<$name, Error> {
                operate!("rename", self, old, new)?.try_into()
            }

            /// The value in which a variable has become the last parameter.
            pub fn as_parameter<'a>(&self, variable: impl Into<Dimension<'a>>) -> Result<$name, Error> {
                operate!("as_parameter", self, variable.into().key())?.try_into()
            }

            /// The value in which a parameter has become the last variable.
            pub fn as_variable(&self, parameter: &str) -> Result<$name, Error> {
                operate!("as_variable", self, parameter)?.try_into()
            }

            /// The value with one more variable, which is free and comes last.
            pub fn with_variable(&self, name: &str) -> Result<$name, Error> {
                computed(|| with_variable(&self.0, name)).map($name)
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

    /// The least value of a variable, as a function of the parameters. Like every polynomial it is 0 outside its
    /// pieces, so also where the set is empty. It is infinite where the variable has no bound.
    pub fn dim_min<'a>(&self, variable: impl Into<Dimension<'a>>) -> Result<Polynomial, Error> {
        self.values_of(variable.into())?.min(&"{ [x] -> x }".parse()?)
    }

    /// Like [`dim_min`](Self::dim_min), for the greatest value.
    pub fn dim_max<'a>(&self, variable: impl Into<Dimension<'a>>) -> Result<Polynomial, Error> {
        self.values_of(variable.into())?.max(&"{ [x] -> x }".parse()?)
    }

    /// The least value of a dimension, for any values of the parameters. An empty set gives [`Number::Undefined`].
    pub fn dim_min_val<'a>(&self, dimension: impl Into<Dimension<'a>>) -> Result<Number, Error> {
        computed(|| extreme(&self.0, dimension.into(), &Int::ONE))
    }

    /// Like [`dim_min_val`](Self::dim_min_val), for the greatest value.
    pub fn dim_max_val<'a>(&self, dimension: impl Into<Dimension<'a>>) -> Result<Number, Error> {
        computed(|| extreme(&self.0, dimension.into(), &Int::MINUS_ONE))
    }

    /// `[x]` for each value that the dimension takes.
    fn values_of(&self, dimension: Dimension) -> Result<Set, Error> {
        let line = |(part, column): (&Relation, Option<usize>)| {
            let (params, column, dims) = (part.params().end, column?, part.dims());
            let with_copy = |set: &Conjunct| {
                let mut wider = set.embedded(dims + 1, |dim| dim);
                wider.add_equality(Row::var(dims) - Row::var(column));
                wider.project_out(params..dims)
            };
            Some(part.map_disjuncts(Space::set(Tuple::flat(None, vec![None])), with_copy))
        };
        computed(|| Ok(self.0.with_parts(self.0.parts().iter().zip(dimension.columns(&self.0)?).filter_map(line))))
            .map(Set)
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

fn project_onto(union: &Union, kept: &[Dimension]) -> engine::Result<Union> {
    let kept = kept.iter().map(|dimension| dimension.columns(union)).collect::<engine::Result<Vec<_>>>()?;
    let others = |part: &Relation| {
        let index = union.parts().partition_point(|earlier| earlier.space() < part.space());
        (part.params().end..part.dims()).filter(|&column| kept.iter().all(|it| it[index] != Some(column))).collect()
    };
    Ok(union.project(&[], others))
}

fn eliminate(union: &Union, dimension: Dimension) -> engine::Result<Union> {
    let freed = |(part, column): (&Relation, Option<usize>)| {
        let Some(column) = column else { return part.clone() };
        let reopened = |set: &Conjunct| {
            set.project_out(column..column + 1).embedded(part.dims(), |dim| dim + usize::from(dim >= column))
        };
        part.map_disjuncts(part.space().clone(), reopened)
    };
    Ok(union.with_parts(union.parts().iter().zip(dimension.columns(union)?).map(freed)))
}

fn constrained<'a>(
    union: &Union,
    terms: impl IntoIterator<Item = (impl Into<Dimension<'a>>, impl Into<Integer>)>,
    constant: Integer,
    add: fn(&mut Conjunct, Row),
) -> Result<Union, Error> {
    let terms: Vec<(Dimension, Integer)> = terms.into_iter().map(|(it, factor)| (it.into(), factor.into())).collect();
    computed(|| {
        let mut forms = vec![Some(Row::constant(constant.0)); union.parts().len()];
        for (dimension, factor) in terms {
            for (form, column) in forms.iter_mut().zip(dimension.columns(union)?) {
                *form = form.take().zip(column).map(|(form, column)| form + Row::var(column).scaled(&factor.0));
            }
        }
        if !forms.is_empty() && forms.iter().all(Option::is_none) {
            return Err(engine::Error::invalid("no space has all the dimensions of the constraint"));
        }
        let restricted = |(part, form): (&Relation, Option<Row>)| {
            let Some(form) = form else { return part.clone() };
            part.map_disjuncts(part.space().clone(), |set| {
                let mut set = set.clone();
                add(&mut set, form.clone());
                set
            })
        };
        Ok(union.with_parts(union.parts().iter().zip(forms).map(restricted)))
    })
}

fn with_variable(union: &Union, name: &str) -> engine::Result<Union> {
    let name = checked_name(name)?;
    if union.params().contains(&name) || Dimension::Name(&name).columns(union).is_ok_and(|found| !found.is_empty()) {
        return Err(engine::Error::invalid(format!("the name `{name}` is taken")));
    }
    let params = union.params().iter().cloned().chain([name]).collect();
    Ok(union.with_params(&params).with_parameter_as_variable(union.params().len()))
}

/// Names the tuple of a set, or the output of a map.
fn with_tuple_name(union: &Union, name: Option<&str>) -> engine::Result<Union> {
    let name = name.map(checked_name).transpose()?;
    let named = |tuple: &Tuple| match tuple.halves() {
        Some((first, second)) => Tuple::pair(name.clone(), first.clone(), second.clone()),
        None => Tuple::flat(name.clone(), tuple.variables().to_vec()),
    };
    let renamed = |space: &Space| space.output().map_or(Space::params(), |it| Space::towards(space.input(), named(it)));
    Ok(union.renamed(union.params().clone(), renamed))
}

/// The least value of a dimension if `sign` is 1, and the greatest if it is -1.
fn extreme(union: &Union, dimension: Dimension, sign: &Int) -> engine::Result<Number> {
    let mut lowest = Least::Empty;
    for (part, column) in union.parts().iter().zip(dimension.columns(union)?) {
        if let Some(column) = column {
            lowest = lowest.min(least(part.disjuncts(), &Row::var(column).scaled(sign))?);
        }
    }
    Ok(match lowest {
        Least::Value(value) => Number::Integer(Integer(&value * sign)),
        Least::Unbounded if sign.is_positive() => Number::NegativeInfinity,
        Least::Unbounded => Number::Infinity,
        Least::Empty => Number::Undefined,
    })
}
