//! The elements of sets. A map is the set of its pairs.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::rc::Rc;

use smallvec::SmallVec;

use super::Fraction;

pub type Coordinates = SmallVec<[i64; 4]>;
pub type Points = BTreeSet<Element>;
pub type Values = BTreeMap<Element, Fraction>;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Element {
    /// The one element that a set of parameter values has where it holds.
    Parameters,
    /// The first letter of its name, or a space, and its coordinates.
    Tuple(char, Coordinates),
    Pair(Rc<(Element, Element)>),
}

impl Element {
    pub fn tuple(name: char, coordinates: &[i64]) -> Element {
        Element::Tuple(name, coordinates.into())
    }

    pub fn to(&self, other: &Element) -> Element {
        Element::Pair(Rc::new((self.clone(), other.clone())))
    }

    pub fn as_pair(&self) -> Option<(&Element, &Element)> {
        if let Element::Pair(pair) = self { Some((&pair.0, &pair.1)) } else { None }
    }

    /// The two ends of an element of a map.
    pub fn ends(&self) -> (&Element, &Element) {
        self.as_pair().expect("a map holds pairs")
    }

    pub fn coordinates(&self) -> Coordinates {
        match self {
            Element::Parameters => Coordinates::new(),
            Element::Tuple(_, coordinates) => coordinates.clone(),
            Element::Pair(pair) => pair.0.coordinates().into_iter().chain(pair.1.coordinates()).collect(),
        }
    }

    /// The element of the same space that has the next of these coordinates.
    pub fn with(&self, coordinates: &mut dyn Iterator<Item = i64>) -> Element {
        match self {
            Element::Parameters => Element::Parameters,
            Element::Tuple(name, old) => Element::Tuple(*name, coordinates.take(old.len()).collect()),
            Element::Pair(pair) => Element::Pair(Rc::new((pair.0.with(coordinates), pair.1.with(coordinates)))),
        }
    }

    /// The origin of its space. Within a space, elements compare lexicographically.
    pub fn space(&self) -> Element {
        self.with(&mut std::iter::repeat(0))
    }

    pub fn shares_space_with(&self, other: &Element) -> bool {
        match (self, other) {
            (Element::Tuple(a, x), Element::Tuple(b, y)) => a == b && x.len() == y.len(),
            (Element::Pair(a), Element::Pair(b)) => a.0.shares_space_with(&b.0) && a.1.shares_space_with(&b.1),
            _ => self == other,
        }
    }
}

/// As in the notation.
impl fmt::Debug for Element {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Element::Parameters => write!(f, "the parameters"),
            Element::Tuple(name, coordinates) => write!(f, "{name}{coordinates:?}"),
            Element::Pair(pair) => write!(f, "[{:?} -> {:?}]", pair.0, pair.1),
        }
    }
}
