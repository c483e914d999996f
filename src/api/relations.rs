//! Sets and maps as Rust values.
//!
//! Every operation returns a `Result`, also where it cannot fail today, so that the engine is free
//! to change.

use std::fmt;
use std::str::FromStr;

use super::Error;
use crate::budget;
use crate::eval::operators::convert;
use crate::eval::{Kind, Value, parse_literal};
use crate::host;
use crate::set::Union;

/// A set of integer tuples, with parameters, over any number of spaces. Cheap to clone.
///
/// It is read from and displayed in isl's notation, in zpoly's normal form.
///
/// ```
/// use zpoly::Set;
///
/// let range: Set = "[n] -> { [i] : 0 <= i < n }".parse()?;
/// let even: Set = "{ [i] : i mod 2 = 0 }".parse()?;
/// let first_odd = range.subtract(&even)?.lexmin()?;
/// assert!(first_odd.is_equal(&"[n] -> { [1] : n >= 2 }".parse()?)?);
/// # Ok::<(), zpoly::Error>(())
/// ```
#[derive(Clone)]
pub struct Set(pub(super) Union);

/// A relation between integer tuples, with parameters, over any number of spaces. Cheap to clone.
///
/// ```
/// use zpoly::Map;
///
/// let writes: Map = "{ S[i] -> A[i] : 0 <= i < 10 }".parse()?;
/// let reads: Map = "{ S[i] -> A[i - 3] : 0 <= i < 10 }".parse()?;
/// let distances = writes.then(&reads.inverse()?)?.deltas()?;
/// assert!(distances.is_equal(&"{ S[3] }".parse()?)?);
/// # Ok::<(), zpoly::Error>(())
/// ```
#[derive(Clone)]
pub struct Map(pub(super) Union);

/// What sets and maps have in common.
macro_rules! algebra {
    ($name:ident) => {
        impl $name {
            /// The elements of either.
            pub fn union(&self, other: &$name) -> Result<$name, Error> {
                Ok($name(self.0.union(&other.0)))
            }

            /// The elements of both.
            pub fn intersect(&self, other: &$name) -> Result<$name, Error> {
                computed(|| self.0.intersect(&other.0)).map($name)
            }

            /// The elements that are not in `other`.
            pub fn subtract(&self, other: &$name) -> Result<$name, Error> {
                computed(|| self.0.subtract(&other.0)).map($name)
            }

            /// Whether it has no element, for any values of the parameters.
            pub fn is_empty(&self) -> Result<bool, Error> {
                computed(|| self.0.is_empty())
            }

            /// Whether `other` holds each element, for all values of the parameters.
            pub fn is_subset(&self, other: &$name) -> Result<bool, Error> {
                computed(|| self.0.is_subset(&other.0))
            }

            /// Whether both have the same elements, for all values of the parameters.
            pub fn is_equal(&self, other: &$name) -> Result<bool, Error> {
                computed(|| self.0.is_equal(&other.0))
            }

            /// The lexicographically first element of each space; for a map, the first image of
            /// each element. It is an error if that is unbounded.
            pub fn lexmin(&self) -> Result<$name, Error> {
                computed(|| self.0.lexmin()).map($name)
            }

            /// Like [`lexmin`](Self::lexmin), for the last element.
            pub fn lexmax(&self) -> Result<$name, Error> {
                computed(|| self.0.lexmax()).map($name)
            }

            /// The same elements, in the shortest form that zpoly finds.
            pub fn simplify(&self) -> Result<$name, Error> {
                computed(|| self.0.simplify()).map($name)
            }
        }

        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<$name, Error> {
                parse(text, Kind::$name).map($name)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                // Only a stopped budget keeps a value from printing, and a library call has none.
                f.pad(&computed(|| Value::$name(self.0.clone()).text()).map_err(|_| fmt::Error)?)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                write!(f, "{}({self})", stringify!($name))
            }
        }
    };
}

algebra!(Set);
algebra!(Map);

impl Map {
    /// The image of `set`.
    pub fn apply(&self, set: &Set) -> Result<Set, Error> {
        computed(|| self.0.apply(&set.0)).map(Set)
    }

    /// The composition: this map first, then `next`.
    pub fn then(&self, next: &Map) -> Result<Map, Error> {
        computed(|| self.0.then(&next.0)).map(Map)
    }

    /// Each pair turned around.
    pub fn inverse(&self) -> Result<Map, Error> {
        Ok(Map(self.0.inverse()))
    }

    /// The elements that have an image.
    pub fn domain(&self) -> Result<Set, Error> {
        Ok(Set(self.0.domain()))
    }

    /// The elements that are an image.
    pub fn range(&self) -> Result<Set, Error> {
        Ok(Set(self.0.range()))
    }

    /// The pairs that start in `set`.
    pub fn intersect_domain(&self, set: &Set) -> Result<Map, Error> {
        computed(|| self.0.intersect_domain(&set.0)).map(Map)
    }

    /// The distances `b - a` of the pairs `a -> b` that stay within one space.
    pub fn deltas(&self) -> Result<Set, Error> {
        Ok(Set(self.0.deltas()))
    }
}

fn computed<T>(work: impl FnOnce() -> crate::error::Result<T>) -> Result<T, Error> {
    host::run(&host::current(), || budget::catch(work)?).map_err(Error::unplaced)
}

fn parse(text: &str, kind: Kind) -> Result<Union, Error> {
    let value = computed(|| Ok(parse_literal("<input>", text)))?.map_err(|message| Error::placed(*message))?;
    let converted = convert(&value, kind).map_err(Error::unplaced)?;
    let union = converted.as_ref().and_then(Value::as_union).cloned();
    union.ok_or_else(|| {
        Error::unplaced(crate::error::Error::invalid(format!(
            "expected {}, not {}",
            kind.described(),
            value.kind().described()
        )))
    })
}
