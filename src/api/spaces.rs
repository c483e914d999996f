//! The names, lengths and nesting of tuples.

use std::fmt;
use std::str::FromStr;

use zpoly_notation::print::names::Names;
use zpoly_notation::print::space_text;
use zpoly_sets::error as engine;
use zpoly_sets::set::{self, Name};

use super::{Error, Map, Set, Value, computed, unlimited};
use crate::operations::checked_name;

/// The shape of an element: `S[i, j]`, or a nested pair such as `[S[i] -> A[k]]`.
///
/// Two tuples are equal if their names, lengths and nesting are. The names of variables do not count.
///
/// ```
/// let tuple = zpoly::Tuple::new(Some("S"), &["i", "j"])?;
/// assert_eq!((tuple.name(), tuple.variables()), (Some("S"), vec!["i", "j"]));
/// assert_eq!(tuple.to_string(), "S[i, j]");
/// # Ok::<(), zpoly::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Tuple(set::Tuple);

impl Tuple {
    /// A plain tuple. It is an error if the notation could not read one of the names.
    pub fn new(name: Option<&str>, variables: &[&str]) -> Result<Tuple, Error> {
        computed(|| {
            let variables = variables.iter().map(|name| checked_name(name).map(Some)).collect::<engine::Result<_>>()?;
            Ok(Tuple(set::Tuple::flat(name.map(checked_name).transpose()?, variables)))
        })
    }

    /// The nested pair `name[first -> second]`.
    pub fn pair(name: Option<&str>, first: Tuple, second: Tuple) -> Result<Tuple, Error> {
        computed(|| Ok(Tuple(set::Tuple::pair(name.map(checked_name).transpose()?, first.0, second.0))))
    }

    /// The `S` of `S[i, j]`.
    pub fn name(&self) -> Option<&str> {
        self.0.name().map(|name| &**name)
    }

    /// The names of its variables, at all depths.
    pub fn variables(&self) -> Vec<&str> {
        self.0.variables().iter().flatten().map(|name| &**name).collect()
    }

    /// The two tuples of a nested pair.
    pub fn halves(&self) -> Option<(Tuple, Tuple)> {
        self.0.halves().map(|(first, second)| (Tuple(first.clone()), Tuple(second.clone())))
    }
}

impl fmt::Display for Tuple {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Space::of_set(self.clone()).fmt(f)
    }
}

impl fmt::Debug for Tuple {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Tuple({self})")
    }
}

/// The tuple of a set, the two tuples of a map, or neither for a set of parameter values.
///
/// ```
/// let accesses: zpoly::Map = "{ S[i] -> A[i]; S[i] -> B[0, i] }".parse()?;
/// let spaces = accesses.spaces()?;
/// assert_eq!(spaces[1].to_string(), "S[i] -> B[o0, o1]");
/// assert_eq!(spaces[1].output().unwrap().name(), Some("B"));
/// # Ok::<(), zpoly::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Space(pub(super) set::Space);

impl Space {
    /// The space of a set such as `[n] -> { : n > 0 }`.
    pub fn of_parameters() -> Space {
        Space(set::Space::params())
    }

    /// The space of a set.
    pub fn of_set(tuple: Tuple) -> Space {
        Space(set::Space::set(tuple.0))
    }

    /// The space of a map.
    pub fn of_map(input: Tuple, output: Tuple) -> Space {
        Space(set::Space::map(input.0, output.0))
    }

    /// The tuple in which a map starts.
    pub fn input(&self) -> Option<Tuple> {
        self.0.input().cloned().map(Tuple)
    }

    /// The tuple in which a map ends, or the tuple of a set.
    pub fn output(&self) -> Option<Tuple> {
        self.0.output().cloned().map(Tuple)
    }

    /// The names of the variables: those of the input, then those of the output.
    pub fn variables(&self) -> Vec<&str> {
        let tuples = self.0.input().into_iter().chain(self.0.output());
        tuples.flat_map(|tuple| tuple.variables()).flatten().map(|name| &**name).collect()
    }

    /// The space in which every variable has the name that it is printed with beside `params`.
    pub(super) fn as_printed(params: &[Name], space: &set::Space) -> Space {
        let names = Names::new(params, space);
        let name = |position: usize| Some(names.get(params.len() + position).into());
        Space(space.map_variables(|first, variables| (first..first + variables.len()).map(name).collect()))
    }
}

impl fmt::Display for Space {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&unlimited(|| space_text(&[], &self.0)))
    }
}

/// Reads what it displays as.
impl FromStr for Space {
    type Err = Error;

    fn from_str(text: &str) -> Result<Space, Error> {
        if text.trim().is_empty() {
            return Ok(Space::of_parameters());
        }
        let all: Value = format!("{{ {text} }}").parse()?;
        match all.0.as_union().map(|union| (union.params(), union.parts())) {
            Some((params, [part])) => Ok(Space::as_printed(params, part.space())),
            _ => Err(Error::invalid("expected one space, such as `S[i, j]` or `S[i] -> A[k]`")),
        }
    }
}

impl fmt::Debug for Space {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Space({self})")
    }
}

macro_rules! spaces {
    ($name:ident) => {
        impl $name {
            /// Its spaces, also those in which it has no element.
            pub fn spaces(&self) -> Result<Vec<Space>, Error> {
                computed(|| Ok(self.0.spaces().iter().map(|space| Space::as_printed(self.0.params(), space)).collect()))
            }

            /// One value for each space that has an element.
            pub fn split_by_space(&self) -> Result<Vec<$name>, Error> {
                computed(|| Ok(self.0.split_by_space()?.into_iter().map($name).collect()))
            }
        }
    };
}

spaces!(Set);
spaces!(Map);
