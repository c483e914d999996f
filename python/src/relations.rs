//! The algebra of `Set` and `Map`.

use pyo3::prelude::*;

use crate::call::compute;
use crate::classes::{Function, Map, Polynomial, Set};
use crate::convert::{Argument, Int, MapLike, Number, PolynomialLike, SetLike};

macro_rules! algebra {
    ($Class:ident, $Other:ident) => {
        methods! { $Class:
            /// The elements of either.
            fn union(other: $Other) -> $Class;
            /// The elements of both.
            fn intersect(other: $Other) -> $Class;
            /// The elements that are not in `other`.
            fn subtract(other: $Other) -> $Class;
            /// The other elements of its spaces. It is an error if no space is known, as for `{ }`.
            fn complement() -> $Class;
            /// All elements of its spaces.
            fn universe() -> $Class;
            /// For sets, each `[a -> b]`. For maps, `[a -> c] -> [b -> d]` from `a -> b` and `c -> d`.
            fn product(other: $Other) -> $Class;
            /// The values of the parameters for which it is not empty, as in `[n] -> { : n > 0 }`.
            fn params() -> Set;
            /// The elements for those values of the parameters that `values` holds.
            fn intersect_params(values: SetLike) -> $Class;

            /// Whether `other` holds each element, for all values of the parameters.
            fn is_subset(other: $Other) -> bool;
            /// Whether it is a subset of `other`, and differs from it.
            fn is_strict_subset(other: $Other) -> bool;
            /// Whether both have the same elements, for all values of the parameters.
            fn is_equal(other: $Other) -> bool;
            /// Whether no element is in both, for any values of the parameters.
            fn is_disjoint(other: $Other) -> bool;

            /// The lexicographically first element of each space; for a map, the first image of each element.
            fn lexmin() -> $Class;
            /// The lexicographically last element of each space; for a map, the last image of each element.
            fn lexmax() -> $Class;
            /// One element, with values for the parameters, or none if it is empty.
            fn sample() -> $Class;
            /// The number of elements as a function of the parameters; for a map, the number of images of each element.
            fn card() -> Polynomial;

            /// The same elements, with disjuncts merged where they can be.
            fn coalesce() -> $Class;
            /// The same elements, in the shortest form that zpoly finds.
            fn simplify() -> $Class;
            /// A simpler value that agrees with this one inside `context`.
            fn gist(context: $Other) -> $Class;
            /// A simpler value that agrees with this one for the parameters in `context`.
            fn gist_params(context: SetLike) -> $Class;
            /// The affine hull of each space's elements, with the strides that are written as such.
            fn affine_hull() -> $Class;
            /// A convex polyhedron around each space's elements.
            fn convex_hull() -> $Class;
            /// The same as `convex_hull`.
            fn polyhedral_hull() -> $Class = |it| it.convex_hull();

            fn __or__(other: &$Class) -> $Class = |it| it.union(&other.0);
            fn __and__(other: &$Class) -> $Class = |it| it.intersect(&other.0);
            fn __sub__(other: &$Class) -> $Class = |it| it.subtract(&other.0);
            fn __invert__() -> $Class = |it| it.complement();
            fn __le__(other: &$Class) -> bool = |it| it.is_subset(&other.0);
            fn __lt__(other: &$Class) -> bool = |it| it.is_strict_subset(&other.0);
            fn __ge__(other: &$Class) -> bool = |it| other.0.is_subset(it);
            fn __gt__(other: &$Class) -> bool = |it| other.0.is_strict_subset(it);
            fn __eq__(other: &$Class) -> bool = |it| if std::ptr::eq(it, &other.0) { Ok(true) } else { it.is_equal(&other.0) };
            fn __hash__() -> u64 = |it| it.fingerprint();
        }

        #[pymethods]
        impl $Class {
            /// Whether it has no element, for any values of the parameters.
            fn is_empty(&self, py: Python<'_>) -> PyResult<bool> {
                self.0.known_emptiness().map_or_else(|| compute(py, || self.0.is_empty()), Ok)
            }

            fn __bool__(&self, py: Python<'_>) -> PyResult<bool> {
                Ok(!self.is_empty(py)?)
            }
        }
    };
}

algebra!(Set, SetLike);
algebra!(Map, MapLike);

methods! { Set:
    /// The image under `map`.
    fn apply(map: MapLike) -> Set;
    /// `a -> a` for each element.
    fn identity() -> Map;
    /// The map of the elements that are pairs `[a -> b]`.
    fn unwrap() -> Map;
    /// Whether it is finite for each value of the parameters.
    fn is_bounded() -> bool;
    /// The least box around each space's elements, for each value of the parameters.
    fn bounding_box() -> Set;
    /// The number of elements, which must not depend on a parameter. It is `math.inf` if they have no end.
    fn count_val() -> Number = |it| it.count();

    /// The greatest value of `objective` on the set, for the parameters at which that is not empty.
    fn max(objective: PolynomialLike) -> Polynomial;
    /// The least value of `objective` on the set, for the parameters at which that is not empty.
    fn min(objective: PolynomialLike) -> Polynomial;
    /// The elements at which `objective` is greatest.
    fn argmax(objective: PolynomialLike) -> Set;
    /// The elements at which `objective` is least.
    fn argmin(objective: PolynomialLike) -> Set;

    /// The pairs in which the element from here is lexicographically less than the one from `other`.
    fn lex_lt_set(other: SetLike) -> Map = |it| it.lex_lt(other.get());
    /// Like `lex_lt_set`, for less or equal.
    fn lex_le_set(other: SetLike) -> Map = |it| it.lex_le(other.get());
    /// Like `lex_lt_set`, for greater.
    fn lex_gt_set(other: SetLike) -> Map = |it| it.lex_gt(other.get());
    /// Like `lex_lt_set`, for greater or equal.
    fn lex_ge_set(other: SetLike) -> Map = |it| it.lex_ge(other.get());
}

methods! { Map:
    /// The image of a set.
    fn __call__(set: SetLike) -> Set = |it| it.apply(set.get());
    /// The composition: this map first, then `other`.
    fn apply_range(other: MapLike) -> Map = |it| it.then(other.get());
    /// `c -> b` from each `a -> b` here and `a -> c` in `other`.
    fn apply_domain(other: MapLike) -> Map;
    /// Each pair turned around.
    fn reverse() -> Map = |it| it.inverse();
    /// The elements that have an image.
    fn domain() -> Set;
    /// The elements that are an image.
    fn range() -> Set;
    /// The pairs that start in `set`.
    fn intersect_domain(set: SetLike) -> Map;
    /// The pairs that end in `set`.
    fn intersect_range(set: SetLike) -> Map;
    /// The pairs that do not start in `set`.
    fn subtract_domain(set: SetLike) -> Map;
    /// The pairs that do not end in `set`.
    fn subtract_range(set: SetLike) -> Map;
    /// A simpler map that agrees with this one on the domain `context`.
    fn gist_domain(context: SetLike) -> Map;
    /// A simpler map that agrees with this one on the range `context`.
    fn gist_range(context: SetLike) -> Map;

    /// The distances `b - a` of the pairs `a -> b` that stay within one space.
    fn deltas() -> Set;
    /// `[a -> b] -> b - a` for the pairs that stay within one space.
    fn deltas_map() -> Map;
    /// `[a -> b] -> a` for each pair.
    fn domain_map() -> Map;
    /// `[a -> b] -> b` for each pair.
    fn range_map() -> Map;
    /// The set of the pairs `[a -> b]`.
    fn wrap() -> Set;
    /// `[a -> c] -> [b -> d]` from `[a -> b] -> [c -> d]`.
    fn zip() -> Map;
    /// `a -> [b -> c]` from `[a -> b] -> c`.
    fn curry() -> Map;
    /// `[a -> b] -> c` from `a -> [b -> c]`.
    fn uncurry() -> Map;
    /// `a -> [b -> c]` from `a -> b` here and `a -> c` in `other`.
    fn range_product(other: MapLike) -> Map;
    /// `[a -> b] -> c` from `a -> c` here and `b -> c` in `other`.
    fn domain_product(other: MapLike) -> Map;

    /// Whether no element has two images.
    fn is_single_valued() -> bool;
    /// Whether no two elements have the same image.
    fn is_injective() -> bool;
    /// Whether it is single-valued and injective.
    fn is_bijective() -> bool;
    /// The same map with each output as an expression, which can be called. It has to be single-valued.
    fn as_function() -> Function = |it| it.to_function();

    /// The map composed with itself so many times. A negative exponent takes the inverse.
    fn fixed_power_val(exponent: Int) -> Map = |it| it.fixed_power(exponent.get());
    /// `[k] -> [a -> b]` for the paths of `k >= 1` steps or a superset, and whether it is known to be exact.
    fn power() -> (Map, bool);
    /// The transitive closure or a superset of it, and whether it is known to be exact.
    fn transitive_closure() -> (Map, bool);
    /// The same with the identity on the domain and the range.
    fn reflexive_transitive_closure() -> (Map, bool);

    /// The pairs of elements in which the image here is lexicographically less than the image under `other`.
    fn lex_lt_map(other: MapLike) -> Map = |it| it.lex_lt(other.get());
    /// Like `lex_lt_map`, for less or equal.
    fn lex_le_map(other: MapLike) -> Map = |it| it.lex_le(other.get());
    /// Like `lex_lt_map`, for greater.
    fn lex_gt_map(other: MapLike) -> Map = |it| it.lex_gt(other.get());
    /// Like `lex_lt_map`, for greater or equal.
    fn lex_ge_map(other: MapLike) -> Map = |it| it.lex_ge(other.get());
}

#[pymethods]
impl Map {
    /// Every pair of an element of `domain` and one of `range`.
    #[staticmethod]
    fn from_domain_and_range(py: Python<'_>, domain: SetLike, range: SetLike) -> PyResult<Map> {
        compute(py, || zpoly::Map::from_domain_and_range(domain.get(), range.get())).map(Map)
    }
}
