//! Hulls, closures and the duality between sets and the forms that bound them.

use zpoly_sets::closure::{Closure, powers, transitive_closure};
use zpoly_sets::geometry::farkas::{coefficients, solutions};
use zpoly_sets::geometry::hull::{affine_hull, convex_hull};
use zpoly_sets::geometry::lift::lift;
use zpoly_sets::geometry::rational::Rational;
use zpoly_sets::set::Union;

use super::Area;

#[rustfmt::skip]
pub static AREA: Area = Area {
    title: "Hulls and closures",
    conversions: &[],
    rows: &[
        row!(["aff"], (s: Set) -> Set, affine_hull(s)?,
             "The affine hull of each space's points, with the strides that are written as such.",
             "aff { [1, 3]; [2, 5] }"),
        row!(["aff"], (m: Map) -> Map, affine_hull(m)?,
             "The affine hull of each space's pairs.", "aff { [i] -> [i + 2] : 0 <= i < 5 }"),
        row!(["poly"], (s: Set) -> Set, convex_hull(s)?,
             "A convex polyhedron around each space's points.", "poly { [0, 0]; [4, 0]; [0, 4] }"),
        row!(["poly"], (m: Map) -> Map, convex_hull(m)?,
             "A convex polyhedron around each space's pairs.", "poly { [i] -> [i + 1]; [i] -> [i + 5] }"),
        row!(["^+"], (m: Map) -> (Map, Boolean), flagged(transitive_closure(m)?),
             "The transitive closure or a superset of it, and whether it is known to be exact.",
             "[n] -> { [i] -> [i + 1] : 0 <= i < n }^+"),
        row!(["pow"], (m: Map) -> (Map, Boolean), flagged(powers(m)?),
             "`[k] -> [a -> b]` for the paths of `k >= 1` steps, or a superset, and whether it is known to be exact.",
             "pow { [i] -> [i + 2] : 0 <= i < 10 }"),
        row!(["lift"], (s: Set) -> Set, lift(s),
             "The set with its floors and existentials as further coordinates.", "lift { [i] : i mod 3 = 1 }"),
        row!(["coefficients"], (s: Set) -> RationalSet, coefficients(&Rational::around(s)?)?,
             "The affine forms that are not negative on the set's rational relaxation.",
             "coefficients [n] -> { [i] : 0 <= i <= n }"),
        row!(["coefficients"], (s: RationalSet) -> RationalSet, coefficients(s)?,
             "The affine forms that are not negative on the set.", "coefficients { rat: [x] : 1 <= 2x <= 7 }"),
        row!(["solutions"], (forms: RationalSet) -> RationalSet, solutions(forms)?,
             "The rational points at which none of these forms is negative.",
             "solutions coefficients [n] -> { [i] : 0 <= i <= n }"),
        row!(["solutions"], (forms: Set) -> RationalSet, solutions(&Rational::around(forms)?)?,
             "The same for the rational relaxation of a set of forms.", "solutions { [[0] -> [1]]; [[7] -> [-2]] }"),
    ],
};

pub(super) fn flagged(closure: Closure) -> (Union, bool) {
    (closure.map, closure.is_exact)
}
