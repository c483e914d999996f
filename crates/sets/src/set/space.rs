//! Tuples and spaces: the names, lengths and nesting that say which points are comparable.
//!
//! The names of variables travel with a tuple, but only for printing: comparisons ignore them.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::budget;

pub type Name = Arc<str>;

/// `name[a, b]`, or a wrapped pair `name[first -> second]`. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Tuple(Arc<TupleData>);

#[derive(Debug)]
struct TupleData {
    name: Option<Name>,
    variables: Vec<Option<Name>>,
    halves: Option<(Tuple, Tuple)>,
}

#[allow(clippy::len_without_is_empty, reason = "`[]` has no coordinate, but it has a point")]
impl Tuple {
    pub fn flat(name: Option<Name>, variables: Vec<Option<Name>>) -> Tuple {
        Tuple(Arc::new(TupleData { name, variables, halves: None }))
    }

    pub fn pair(name: Option<Name>, first: Tuple, second: Tuple) -> Tuple {
        let bytes = size_of_val(first.variables()) + size_of_val(second.variables());
        budget::reserve(bytes).unwrap_or_else(budget::abandon);
        let variables = [first.variables(), second.variables()].concat();
        Tuple(Arc::new(TupleData { name, variables, halves: Some((first, second)) }))
    }

    pub fn name(&self) -> Option<&Name> {
        self.0.name.as_ref()
    }

    /// The number of coordinates, at all depths.
    pub fn len(&self) -> usize {
        self.0.variables.len()
    }

    /// The name of each coordinate, if it has one.
    pub fn variables(&self) -> &[Option<Name>] {
        &self.0.variables
    }

    pub fn halves(&self) -> Option<(&Tuple, &Tuple)> {
        // Halves are shared, so a walk through them may take exponential time.
        self.0.halves.as_ref().inspect(|_| budget::checkpoint()).map(|(first, second)| (first, second))
    }

    fn shape(&self) -> (Option<&Name>, usize, Option<(&Tuple, &Tuple)>) {
        (self.name(), self.len(), self.halves())
    }
}

impl Ord for Tuple {
    fn cmp(&self, other: &Tuple) -> Ordering {
        if Arc::ptr_eq(&self.0, &other.0) { Ordering::Equal } else { self.shape().cmp(&other.shape()) }
    }
}

impl PartialOrd for Tuple {
    fn partial_cmp(&self, other: &Tuple) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Tuple {
    fn eq(&self, other: &Tuple) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Tuple {}

impl Hash for Tuple {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.shape().hash(state);
    }
}

/// A map has an input and an output, a set only an output, and a parameter set neither.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Space {
    input: Option<Tuple>,
    output: Option<Tuple>,
}

#[allow(clippy::len_without_is_empty, reason = "a space without coordinates has a point")]
impl Space {
    pub fn params() -> Space {
        Space { input: None, output: None }
    }

    pub fn set(tuple: Tuple) -> Space {
        Space { input: None, output: Some(tuple) }
    }

    pub fn map(input: Tuple, output: Tuple) -> Space {
        Space { input: Some(input), output: Some(output) }
    }

    /// A map if there is an input, and otherwise a set.
    pub fn towards(input: Option<&Tuple>, output: Tuple) -> Space {
        Space { input: input.cloned(), output: Some(output) }
    }

    pub fn input(&self) -> Option<&Tuple> {
        self.input.as_ref()
    }

    pub fn output(&self) -> Option<&Tuple> {
        self.output.as_ref()
    }

    /// The input and the output of a map.
    pub fn ends(&self) -> Option<(&Tuple, &Tuple)> {
        self.input().zip(self.output())
    }

    pub fn is_params(&self) -> bool {
        self.output.is_none()
    }

    /// The number of coordinates, without parameters.
    pub fn len(&self) -> usize {
        self.input.iter().chain(&self.output).map(Tuple::len).sum()
    }
}
