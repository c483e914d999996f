//! `rat:` sets and maps.

use zpoly_sets::count::card;
use zpoly_sets::error::Result;
use zpoly_sets::geometry::rational::{Rational, Side};
use zpoly_sets::set::{Extreme, Union};

use super::Area;

#[rustfmt::skip]
pub static AREA: Area = Area {
    title: "Rational sets and maps",
    conversions: &[],
    rows: &[
        row!(["integers"], (a: RationalSet) -> Set, a.integer_points(),
             "The integer points.", "integers { rat: [x] : 1 <= 2x <= 7 }"),
        row!(["integers"], (a: RationalMap) -> Map, a.integer_points(),
             "The pairs of integer points.", "integers { rat: [x] -> [x/4] }"),
        row!(["+", "union"], (a: RationalSet, b: RationalSet) -> RationalSet, a.union(b),
             "The points of either.", "{ rat: [1/2] } + { rat: [7:8] }"),
        row!(["+", "union"], (a: RationalSet, b: Set) -> RationalSet, a.union(&Rational::with_points_of(b)?),
             "The points of either. The integer set has to be small and finite.", "{ rat: [1/2] } + { [7:8] }"),
        row!(["+", "union"], (a: Set, b: RationalSet) -> RationalSet, Rational::with_points_of(a)?.union(b),
             "The points of either. The integer set has to be small and finite.", "{ [7] } + { rat: [1/2] }"),
        row!(["+", "union"], (a: RationalMap, b: RationalMap) -> RationalMap, a.union(b),
             "The pairs of either.", "{ rat: [x] -> [x/2] } + { rat: [x] -> [x/3] }"),
        row!(["+", "union"], (a: RationalMap, b: Map) -> RationalMap, a.union(&Rational::with_points_of(b)?),
             "The pairs of either. The integer map has to be small and finite.", "{ rat: [x] -> [x/2] } + { [1] -> [1] }"),
        row!(["+", "union"], (a: Map, b: RationalMap) -> RationalMap, Rational::with_points_of(a)?.union(b),
             "The pairs of either. The integer map has to be small and finite.", "{ [1] -> [1] } + { rat: [x] -> [x/2] }"),
        row!(["*", "intersect"], (a: RationalSet, b: RationalSet) -> RationalSet, a.intersect(b)?,
             "The points of both.", "{ rat: [x] : 2x >= 1 } * { rat: [x] : 3x <= 2 }"),
        row!(["*", "intersect"], (a: RationalSet, b: Set) -> RationalSet, a.intersect(&constraints(b)?)?,
             "The rational points that meet the constraints of both.", "{ rat: [x] : 2x >= 1 } * { [x] : x <= 2 }"),
        row!(["*", "intersect"], (a: Set, b: RationalSet) -> RationalSet, constraints(a)?.intersect(b)?,
             "The rational points that meet the constraints of both.", "{ [x] : x <= 2 } * { rat: [x] : 2x >= 1 }"),
        row!(["*", "intersect"], (a: RationalMap, b: RationalMap) -> RationalMap, a.intersect(b)?,
             "The pairs of both.", "{ rat: [x] -> [3x] } * { rat: [x] -> [1 - x] }"),
        row!(["*", "intersect"], (a: RationalMap, b: Map) -> RationalMap, a.intersect(&constraints(b)?)?,
             "The rational pairs that meet the constraints of both.", "{ rat: [x] -> [3x] } * { [x] -> [1 - x] }"),
        row!(["*", "intersect"], (a: Map, b: RationalMap) -> RationalMap, constraints(a)?.intersect(b)?,
             "The rational pairs that meet the constraints of both.", "{ [x] -> [3x] } * { rat: [x] -> [1 - x] }"),
        row!(["*", "intersect"], (m: RationalMap, s: RationalSet) -> RationalMap, m.restrict(Side::Domain, s)?,
             "The pairs that start in the set.", "{ rat: [x] -> [3x] } * { rat: [1/2] }"),
        row!(["*", "intersect"], (m: RationalMap, s: Set) -> RationalMap, m.restrict(Side::Domain, &constraints(s)?)?,
             "The pairs whose start meets the set's constraints.", "{ rat: [x] -> [x/4] } * { [0:3] }"),
        row!(["->*"], (m: RationalMap, s: RationalSet) -> RationalMap, m.restrict(Side::Range, s)?,
             "The pairs that end in the set.", "{ rat: [x] -> [3x] } ->* { rat: [1/2] }"),
        row!(["->*"], (m: RationalMap, s: Set) -> RationalMap, m.restrict(Side::Range, &constraints(s)?)?,
             "The pairs whose end meets the set's constraints.", "{ rat: [x] -> [3x] } ->* { [0:1] }"),
        row!(["-", "subtract"], (a: Set, b: RationalSet) -> Set, a.subtract(&b.integer_points())?,
             "The integer points that are not in the rational set.", "{ [0:5] } - { rat: [x] : 1 <= 2x <= 7 }"),
        row!(["()", "apply"], (m: RationalMap, s: RationalSet) -> RationalSet, s.then(m)?,
             "The image of the set.", "{ rat: [x] -> [x/4] }({ rat: [x] : 1 <= x <= 3 })"),
        row!(["()", "apply"], (m: Map, s: RationalSet) -> Set, m.apply(&s.integer_points())?,
             "The image of the set's integer points.", "{ [i] -> [2i] }({ rat: [x] : 1 <= 2x <= 7 })"),
        row!([".", "before"], (a: RationalMap, b: RationalMap) -> RationalMap, a.then(b)?,
             "Composition: the left first, then the right.", "{ rat: [x] -> [x/4] } . { rat: [x] -> [x + 1] }"),
        row!(["after", "()"], (a: RationalMap, b: RationalMap) -> RationalMap, b.then(a)?,
             "Composition: the right first, then the left.", "{ rat: [x] -> [x/4] } after { rat: [x] -> [x + 1] }"),
        row!(["^"], (m: RationalMap, k: Integer) -> RationalMap, m.power(k)?,
             "The map composed with itself so many times. `^-1` is the inverse.", "{ rat: [x] -> [x/4] }^-2"),
        row!(["->"], (a: RationalSet, b: RationalSet) -> RationalMap, a.pairs(b)?,
             "Every pair of a point of the left and one of the right.", "{ rat: A[1/2] } -> { rat: B[1/3] }"),
        row!(["cross"], (a: RationalSet, b: RationalSet) -> RationalSet, a.cross(b)?,
             "Every `[a -> b]`.", "{ rat: A[1/2] } cross { rat: B[1/3] }"),
        row!(["cross"], (a: RationalMap, b: RationalMap) -> RationalMap, a.cross(b)?,
             "`[a -> c] -> [b -> d]` from `a -> b` and `c -> d`.", "{ rat: A[x] -> B[x/2] } cross { rat: C[y] -> D[y/3] }"),
        row!(["cross_range"], (a: RationalMap, b: RationalMap) -> RationalMap, a.cross_range(b)?,
             "`a -> [b -> c]` from `a -> b` and `a -> c`.", "{ rat: [x] -> A[x/2] } cross_range { rat: [x] -> B[x/3] }"),
        row!(["zip"], (m: RationalMap) -> RationalMap, m.zip(),
             "`[a -> c] -> [b -> d]` from `[a -> b] -> [c -> d]`.", "zip { rat: [A[x] -> B[]] -> [C[x/2] -> D[]] }"),
        row!(["identity"], (s: RationalSet) -> RationalMap, s.identity()?, "`a -> a` for each point.", "identity { rat: [1/2] }"),
        row!(["domain_map"], (m: RationalMap) -> RationalMap, m.domain_map()?,
             "`[a -> b] -> a` for each pair.", "domain_map { rat: [x] -> [x/4] }"),
        row!(["range_map"], (m: RationalMap) -> RationalMap, m.range_map()?,
             "`[a -> b] -> b` for each pair.", "range_map { rat: [x] -> [x/4] }"),
        row!(["deltas_map"], (m: RationalMap) -> RationalMap, m.deltas_map()?,
             "`[a -> b] -> b - a` for the pairs that stay within one space.", "deltas_map { rat: [x] -> [x/4] }"),
        row!(["single_valued"], (m: RationalMap) -> Boolean, m.is_single_valued()?,
             "Whether no point has two images.", "single_valued { rat: [x] -> [y] : 0 <= 2y <= 1 }"),
        row!(["injective"], (m: RationalMap) -> Boolean, m.inverse()?.is_single_valued()?,
             "Whether no two points have the same image.", "injective { rat: [x] -> [x/4] }"),
        row!(["bijective"], (m: RationalMap) -> Boolean, m.is_single_valued()? && m.inverse()?.is_single_valued()?,
             "Whether it is single-valued and injective.", "bijective { rat: [x, y] -> [2x + y] : 0 <= y <= 1 }"),
        row!(["dom", "domain"], (m: RationalMap) -> RationalSet, m.domain()?,
             "The points that have an image.", "dom { rat: [x] -> [y] : 0 <= 2x <= y <= 1 }"),
        row!(["ran", "range"], (m: RationalMap) -> RationalSet, m.range()?,
             "The points that are an image.", "ran { rat: [x] -> [x/4] : 1 <= x <= 3 }"),
        row!(["deltas"], (m: RationalMap) -> RationalSet, m.deltas()?,
             "The distances `b - a` of the pairs that stay within one space.", "deltas { rat: [x] -> [x + 1/2] }"),
        row!(["wrap"], (m: RationalMap) -> RationalSet, m.wrap()?,
             "The set of the pairs `[a -> b]`.", "wrap { rat: [x] -> [x/4] }"),
        row!(["unwrap"], (s: RationalSet) -> RationalMap, s.unwrap()?,
             "The map of the points that are pairs.", "unwrap coefficients { [0:5] }"),
        row!(["lift"], (s: RationalSet) -> RationalSet, s.lift()?,
             "The set with an empty tuple of further coordinates.", "lift { rat: [1/2] }"),
        row!(["params"], (a: RationalSet) -> RationalSet, a.parameter_set()?,
             "The rational parameter values for which it is not empty.", "params [n] -> { rat: [x] : 1 <= 2x <= 3n }"),
        row!(["params"], (a: RationalMap) -> RationalSet, a.parameter_set()?,
             "The rational parameter values for which it is not empty.", "params [n] -> { rat: [x] -> [x] : 1 <= x <= 2n }"),
        row!(["aff"], (a: RationalSet) -> RationalSet, a.affine_hull()?,
             "The affine hull of each space's points.", "aff { rat: [0, 1/2]; rat: [1, 1] }"),
        row!(["aff"], (a: RationalMap) -> RationalMap, a.affine_hull()?,
             "The affine hull of each space's pairs.", "aff { rat: [x] -> [x/4] : x >= 0 }"),
        row!(["poly"], (a: RationalSet) -> RationalSet, a.convex_hull()?,
             "The closed convex hull of each space's points.", "poly { rat: [1/2]; rat: [7/3] }"),
        row!(["poly"], (a: RationalMap) -> RationalMap, a.convex_hull()?,
             "The closed convex hull of each space's pairs.", "poly { rat: [x] -> [x]; rat: [x] -> [x + 1/2] }"),
        row!(["coalesce", "simplify"], (a: RationalSet) -> RationalSet, a.coalesce()?,
             "The same set, with pieces merged where they can be.", "coalesce { rat: [x] : 0 <= 2x <= 1 or 1 <= 2x <= 3 }"),
        row!(["coalesce", "simplify"], (a: RationalMap) -> RationalMap, a.coalesce()?,
             "The same map, with pieces merged where they can be.", "coalesce { rat: [x] -> [y] : x <= y or x >= y }"),
        row!(["%"], (a: RationalSet, b: RationalSet) -> RationalSet, a.gist(b)?,
             "A simpler set that agrees with the left inside the right.",
             "{ rat: [x] : 1 <= 2x <= 7 } % { rat: [x] : x >= 1 }"),
        row!(["%"], (a: RationalSet, b: Set) -> RationalSet, a.gist(&constraints(b)?)?,
             "A simpler set that agrees with the left where the right's constraints hold.",
             "{ rat: [x] : 1 <= 2x <= 7 } % { [x] : x >= 1 }"),
        row!(["lexmin"], (a: RationalSet) -> RationalSet, a.lex_optimum(Extreme::Least)?,
             "The lexicographically first rational point.", "lexmin { rat: [x] : 1 <= 2x <= 7 }"),
        row!(["lexmin"], (a: RationalMap) -> RationalMap, a.lex_optimum(Extreme::Least)?,
             "The first rational image of each point.", "lexmin { rat: [x] -> [y] : 2y >= x and y >= 0 }"),
        row!(["lexmax"], (a: RationalSet) -> RationalSet, a.lex_optimum(Extreme::Greatest)?,
             "The lexicographically last rational point.", "lexmax { rat: [x] : 1 <= 2x <= 7 }"),
        row!(["lexmax"], (a: RationalMap) -> RationalMap, a.lex_optimum(Extreme::Greatest)?,
             "The last rational image of each point.", "lexmax { rat: [x] -> [y] : 2y <= x }"),
        row!(["sample"], (a: RationalSet) -> RationalSet, a.sample()?,
             "One point: an integer one, if there is any.", "sample { rat: [x] : 1 <= 3x <= 2 }"),
        row!(["sample"], (a: RationalMap) -> RationalMap, a.sample()?,
             "One pair: an integer one, if there is any.", "sample { rat: [x] -> [x/4] : 1 <= x <= 5 }"),
        row!(["scan"], (a: RationalSet) -> Set, a.integer_points().scan()?,
             "The integer points, one by one.", "scan { rat: [x] : 1 <= 2x <= 7 }"),
        row!(["scan"], (a: RationalMap) -> Map, a.integer_points().scan()?,
             "The pairs of integer points, one by one.", "scan { rat: [x] -> [x/4] : 0 <= x <= 5 }"),
        row!(["card"], (a: RationalSet) -> Polynomial, card(&a.integer_points())?,
             "The number of integer points.", "card { rat: [x] : 1 <= 2x <= 7 }"),
        row!(["card"], (a: RationalMap) -> Polynomial, card(&a.integer_points())?,
             "The number of integer images of each integer point.", "card { rat: [x] -> [y] : 0 <= 2y <= x }"),
        row!(["empty"], (a: RationalSet) -> Boolean, a.is_empty(),
             "Whether it has no rational point.", "empty { rat: [x] : 1 <= 3x <= 2 }"),
        row!(["empty"], (a: RationalMap) -> Boolean, a.is_empty(),
             "Whether it has no rational pair.", "empty { rat: [x] -> [x + 1/2] }"),
    ],
};

/// The six comparisons, for each listed pair of kinds and with operands for their examples.
macro_rules! comparisons {
    ($($left:ident $right:ident $a:literal $b:literal;)*) => { &[$(
        row!(["=", "=="], (a: $left, b: $right) -> Boolean, a.is_inside(b)? && b.is_inside(a)?,
             "Whether they have the same points.", concat!($a, " = ", $b)),
        row!(["!="], (a: $left, b: $right) -> Boolean, !(a.is_inside(b)? && b.is_inside(a)?),
             "Whether they differ.", concat!($a, " != ", $b)),
        row!(["<="], (a: $left, b: $right) -> Boolean, a.is_inside(b)?,
             "Whether the left is a subset.", concat!($a, " <= ", $b)),
        row!(["<"], (a: $left, b: $right) -> Boolean, a.is_inside(b)? && !b.is_inside(a)?,
             "Whether the left is a proper subset.", concat!($a, " < ", $b)),
        row!([">="], (a: $left, b: $right) -> Boolean, b.is_inside(a)?,
             "Whether the right is a subset.", concat!($a, " >= ", $b)),
        row!([">"], (a: $left, b: $right) -> Boolean, b.is_inside(a)? && !a.is_inside(b)?,
             "Whether the right is a proper subset.", concat!($a, " > ", $b)),
    )*] };
}

pub static COMPARISONS: Area = Area {
    title: "Comparing rational sets and maps",
    conversions: &[],
    rows: comparisons! {
        RationalSet RationalSet "{ rat: [0:3] }" "{ rat: [0:1]; rat: [2:3] }";
        RationalSet Set "{ rat: [0:3] }" "{ [0:3] }";
        Set RationalSet "{ [0:3] }" "{ rat: [0:3] }";
        RationalMap RationalMap "{ rat: [x] -> [x/2] }" "{ rat: [x] -> [y] : 2y = x }";
        RationalMap Map "{ rat: [x] -> [x] }" "{ [x] -> [x] }";
        Map RationalMap "{ [x] -> [x] }" "{ rat: [x] -> [x] }";
    },
};

/// Inclusion by meaning: an integer set has no point between its integer points.
trait Inside<Other> {
    fn is_inside(&self, other: &Other) -> Result<bool>;
}

impl Inside<Rational> for Rational {
    fn is_inside(&self, other: &Rational) -> Result<bool> {
        self.is_subset(other)
    }
}

impl Inside<Union> for Rational {
    fn is_inside(&self, other: &Union) -> Result<bool> {
        self.is_subset_of_integers(other)
    }
}

impl Inside<Rational> for Union {
    fn is_inside(&self, other: &Rational) -> Result<bool> {
        self.is_subset(&other.integer_points())
    }
}

fn constraints(union: &Union) -> Result<Rational> {
    Rational::with_constraints_of(union)
}
