//! Sets and maps, and their algebra.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};

use rustc_hash::FxBuildHasher;
use zpoly_loops::forms::whole_spaces;
use zpoly_sets::count::card;
use zpoly_sets::error as engine;
use zpoly_sets::geometry::hull::{affine_hull, convex_hull};
use zpoly_sets::num::Row;
use zpoly_sets::set::{Extreme, LexOrder, Relation, Union, least};

use super::{Error, Number, Polynomial, computed, infallible};
use crate::operations::exact;

/// A set of integer tuples, with parameters, over any number of spaces. Cheap to clone.
///
/// It is read from and displayed in isl's notation, in zpoly's normal form. Operations work space by
/// space. `|`, `&` and `-` are union, intersection and difference, `==` and `<=` compare the elements,
/// and these panic where their methods would fail, which only a value past zpoly's limits makes them do.
///
/// ```
/// use zpoly::Set;
///
/// let range: Set = "[n] -> { [i] : 0 <= i < n }".parse()?;
/// let even: Set = "{ [i] : i mod 2 = 0 }".parse()?;
/// let first_odd = range.subtract(&even)?.lexmin()?;
/// assert!(first_odd.is_equal(&"[n] -> { [1] : n >= 2 }".parse()?)?);
/// assert!(first_odd < range && (&range & &even) | first_odd <= range);
/// # Ok::<(), zpoly::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Set(pub(super) Union);

/// A relation between integer tuples, with parameters, over any number of spaces. Cheap to clone.
///
/// It has the operators of a [`Set`].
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
#[derive(Clone, Default)]
pub struct Map(pub(super) Union);

/// What sets and maps have in common.
macro_rules! algebra {
    ($name:ident) => {
        impl $name {
            /// The elements of either.
            pub fn union(&self, other: &$name) -> Result<$name, Error> {
                computed(|| Ok(self.0.union(&other.0))).map($name)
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

            /// The answer of [`is_empty`](Self::is_empty), if it is at hand without any search.
            pub fn known_emptiness(&self) -> Option<bool> {
                let mut disjuncts = self.0.parts().iter().flat_map(Relation::disjuncts);
                disjuncts.next().map_or(Some(true), |first| first.witness().map(|_| false))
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

            /// The same elements, with disjuncts merged where they can be.
            pub fn coalesce(&self) -> Result<$name, Error> {
                computed(|| self.0.coalesce()).map($name)
            }

            /// A simpler value that agrees with this one inside `context`.
            pub fn gist(&self, context: &$name) -> Result<$name, Error> {
                computed(|| self.0.gist(&context.0)).map($name)
            }

            /// A simpler value that agrees with this one for the parameters in `context`.
            pub fn gist_params(&self, context: &Set) -> Result<$name, Error> {
                computed(|| self.0.gist(parameter_set(context)?)).map($name)
            }

            /// The other elements of its spaces. It is an error if no space is known, as for `{ }`.
            pub fn complement(&self) -> Result<$name, Error> {
                computed(|| self.0.complement()).map($name)
            }

            /// All elements of its spaces.
            pub fn universe(&self) -> Result<$name, Error> {
                computed(|| Ok(whole_spaces(&self.0.with_empty_parts()))).map($name)
            }

            /// For sets, each `[a -> b]`. For maps, `[a -> c] -> [b -> d]` from `a -> b` and `c -> d`.
            pub fn product(&self, other: &$name) -> Result<$name, Error> {
                computed(|| self.0.cross(&other.0)).map($name)
            }

            /// The values of the parameters for which it is not empty, as in `[n] -> { : n > 0 }`.
            pub fn params(&self) -> Result<Set, Error> {
                computed(|| Ok(self.0.parameter_set())).map(Set)
            }

            /// The elements for those values of the parameters that `values` holds.
            pub fn intersect_params(&self, values: &Set) -> Result<$name, Error> {
                computed(|| self.0.intersect_params(parameter_set(values)?)).map($name)
            }

            /// One element, with values for the parameters, or none if it is empty.
            pub fn sample(&self) -> Result<$name, Error> {
                let sample = || Ok(if self.0.is_empty()? { self.0.with_parts([]).or_spaces_of(&self.0) } else { self.0.sample()? });
                computed(sample).map($name)
            }

            /// Whether it is a subset of `other`, and differs from it.
            pub fn is_strict_subset(&self, other: &$name) -> Result<bool, Error> {
                computed(|| Ok(self.0.is_subset(&other.0)? && !other.0.is_subset(&self.0)?))
            }

            /// Whether no element is in both, for any values of the parameters.
            pub fn is_disjoint(&self, other: &$name) -> Result<bool, Error> {
                computed(|| self.0.intersect(&other.0)?.is_empty())
            }

            /// The affine hull of each space's elements, with the strides that are written as such.
            pub fn affine_hull(&self) -> Result<$name, Error> {
                computed(|| affine_hull(&self.0)).map($name)
            }

            /// A convex polyhedron around each space's elements.
            pub fn convex_hull(&self) -> Result<$name, Error> {
                computed(|| convex_hull(&self.0)).map($name)
            }

            /// The number of elements as a function of the parameters; for a map, the number of images of each element.
            pub fn card(&self) -> Result<Polynomial, Error> {
                computed(|| card(&self.0)).map(Polynomial)
            }

            /// The pairs in which the element from here is lexicographically less than the one from `other`.
            /// Maps give the pairs of elements whose images are: under two schedules, those that run earlier.
            pub fn lex_lt(&self, other: &$name) -> Result<Map, Error> {
                computed(|| self.0.lex_order(&other.0, LexOrder::Less)).map(Map)
            }

            /// Like [`lex_lt`](Self::lex_lt), for less or equal.
            pub fn lex_le(&self, other: &$name) -> Result<Map, Error> {
                computed(|| self.0.lex_order(&other.0, LexOrder::LessOrEqual)).map(Map)
            }

            /// Like [`lex_lt`](Self::lex_lt), for greater.
            pub fn lex_gt(&self, other: &$name) -> Result<Map, Error> {
                computed(|| self.0.lex_order(&other.0, LexOrder::Greater)).map(Map)
            }

            /// Like [`lex_lt`](Self::lex_lt), for greater or equal.
            pub fn lex_ge(&self, other: &$name) -> Result<Map, Error> {
                computed(|| self.0.lex_order(&other.0, LexOrder::GreaterOrEqual)).map(Map)
            }

            /// A hash that equal values share, however they are written. It may differ between versions of zpoly.
            pub fn fingerprint(&self) -> Result<u64, Error> {
                computed(|| fingerprint(&self.0))
            }
        }

        impl PartialEq for $name {
            fn eq(&self, other: &$name) -> bool {
                infallible(|| self.is_equal(other))
            }
        }

        impl Eq for $name {}

        impl Hash for $name {
            fn hash<H: Hasher>(&self, state: &mut H) {
                infallible(|| self.fingerprint()).hash(state);
            }
        }

        /// The order of inclusion.
        impl PartialOrd for $name {
            fn partial_cmp(&self, other: &$name) -> Option<Ordering> {
                match (self <= other, other <= self) {
                    (true, true) => Some(Ordering::Equal),
                    (true, false) => Some(Ordering::Less),
                    (false, true) => Some(Ordering::Greater),
                    (false, false) => None,
                }
            }

            fn le(&self, other: &$name) -> bool {
                infallible(|| self.is_subset(other))
            }

            fn ge(&self, other: &$name) -> bool {
                other <= self
            }
        }

        operator!($name, BitOr bitor, BitOrAssign bitor_assign, union);
        operator!($name, BitAnd bitand, BitAndAssign bitand_assign, intersect);
        operator!($name, Sub sub, SubAssign sub_assign, subtract);
    };
}

algebra!(Set);
algebra!(Map);

impl Set {
    /// The image under `map`.
    pub fn apply(&self, map: &Map) -> Result<Set, Error> {
        map.apply(self)
    }

    /// `a -> a` for each element.
    pub fn identity(&self) -> Result<Map, Error> {
        computed(|| Ok(self.0.identity())).map(Map)
    }

    /// The map of the elements that are pairs `[a -> b]`.
    pub fn unwrap(&self) -> Result<Map, Error> {
        computed(|| Ok(self.0.unwrap())).map(Map)
    }

    /// Whether it is finite for each value of the parameters.
    pub fn is_bounded(&self) -> Result<bool, Error> {
        computed(|| Ok(self.0.endless_ray()?.is_none()))
    }

    /// The least box around each space's elements, for each value of the parameters.
    pub fn bounding_box(&self) -> Result<Set, Error> {
        computed(|| self.0.bounding_box()).map(Set)
    }

    /// The number of elements, which must not depend on a parameter.
    pub fn count(&self) -> Result<Number, Error> {
        self.card()?.evaluate(&[])
    }

    /// The greatest value of `objective` on the set, as a partial function: for the parameters at which it has elements.
    pub fn max(&self, objective: &Polynomial) -> Result<Polynomial, Error> {
        computed(|| exact(objective.0.optimum_over(&self.0, Extreme::Greatest)?)).map(Polynomial)
    }

    /// The least value of `objective` on the set, as a partial function: for the parameters at which it has elements.
    pub fn min(&self, objective: &Polynomial) -> Result<Polynomial, Error> {
        computed(|| exact(objective.0.optimum_over(&self.0, Extreme::Least)?)).map(Polynomial)
    }

    /// The elements at which `objective` is greatest.
    pub fn argmax(&self, objective: &Polynomial) -> Result<Set, Error> {
        computed(|| exact(objective.0.optimal_points(&self.0, Extreme::Greatest)?)).map(Set)
    }

    /// The elements at which `objective` is least.
    pub fn argmin(&self, objective: &Polynomial) -> Result<Set, Error> {
        computed(|| exact(objective.0.optimal_points(&self.0, Extreme::Least)?)).map(Set)
    }
}

fn parameter_set(set: &Set) -> engine::Result<&Union> {
    if set.0.parts().iter().any(|part| !part.space().is_params()) {
        let help = "write one such as `[n] -> { : n > 0 }`, or take the `params` of this set";
        return Err(engine::Error::invalid("expected a set of parameter values, which has no tuple").with_help(help));
    }
    Ok(&set.0)
}

/// Hashes the spaces that have an element, and the extent of each variable.
fn fingerprint(union: &Union) -> engine::Result<u64> {
    let mut hasher = FxBuildHasher.build_hasher();
    for part in union.parts() {
        if !union.with_parts([part.clone()]).is_empty()? {
            part.space().hash(&mut hasher);
            for variable in (part.params().end..part.dims()).map(Row::var) {
                (least(part.disjuncts(), &variable)?, least(part.disjuncts(), &-variable)?).hash(&mut hasher);
            }
        }
    }
    Ok(hasher.finish())
}
