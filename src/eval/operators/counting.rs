//! Counts, sums and bounds, and the polynomials and folds that they give.

use zpoly_sets::count::{Piecewise, card};
use zpoly_sets::num::Ratio;
use zpoly_sets::set::Extreme::{Greatest, Least};

use super::basics::both_sides;
use super::sets::if_empty;
use super::{Area, Conversion};
use crate::eval::traps::factors_meet;
use crate::eval::value::{Kind, Value};

#[rustfmt::skip]
pub static AREA: Area = Area {
    title: "Counting",
    conversions: &[
        Conversion { from: Kind::Set, to: Kind::Polynomial, run: |set| if_empty(set, |params| Value::Polynomial(Piecewise::empty(params))) },
        Conversion { from: Kind::Set, to: Kind::Fold, run: |set| if_empty(set, |params| Value::Fold(Piecewise::empty(params))) },
    ],
    rows: &[
        row!(["card"], (a: Set) -> Polynomial, card(a)?,
             "The number of elements, in all spaces together.", "card [n] -> { [i, j] : 0 <= i <= j < n }"),
        row!(["card"], (a: Map) -> Polynomial, card(a)?,
             "The number of images of each element.", "card { [i] -> [j] : 0 <= 2j <= i }"),
        row!(["sum"], (q: Polynomial) -> Polynomial, q.sum()?,
             "The sum over the domain, or over `b` if the domain is `[a -> b]`.", "sum [n] -> { [i] -> i^2 : 0 < i <= n }"),
        row!(["()"], (q: Polynomial, s: Set) -> Polynomial, q.sum_over(s)?,
             "The sum over the set.", "{ [i] -> i^2 }({ [1:3] })"),
        row!([".", "before"], (m: Map, q: Polynomial) -> Polynomial, q.sum_over(m)?,
             "At each element, the sum over its images.", "{ [i] -> [i:i + 2] } . { [j] -> j^2 }"),
        row!(["after", "()"], (q: Polynomial, m: Map) -> Polynomial, q.sum_over(m)?,
             "At each element, the sum over its images.", "{ A[k] -> k + 1 } after { S[i, j] -> A[i + j] }"),
        row!(["ub"], (q: Polynomial) -> (Fold, Boolean), q.bound(Greatest)?,
             "An upper bound over the variables of `sum`, and whether it is known to be attained.",
             "ub [n] -> { [i, j] -> i * j : 0 <= j <= i < n }"),
        row!(["lb"], (q: Polynomial) -> (Fold, Boolean), q.bound(Least)?,
             "A lower bound over the variables of `sum`, and whether it is known to be attained.",
             "lb { [i] -> i^2 - 5i : 0 <= i < 100 }"),
        row!(["()"], (f: Fold, s: Set) -> (Fold, Boolean), f.bound_over(s)?,
             "A bound over the set, and whether it is known to be attained.", "{ [i] -> max(i, 3) }({ [0:7] })"),
        row!([".", "before"], (m: Map, f: Fold) -> (Fold, Boolean), f.bound_over(m)?,
             "At each element, a bound over its images.", "{ [i] -> [0:i] } . { [j] -> max(j, 3) }"),
        row!(["after", "()"], (f: Fold, m: Map) -> (Fold, Boolean), f.bound_over(m)?,
             "At each element, a bound over its images.", "{ [j] -> min(j^2) } after { [i] -> [i:i + 3] : i >= 0 }"),
        row!(["poly"], (q: Polynomial) -> Polynomial, q.approximation(None)?,
             "A polynomial without floors that is close to it.", "poly { [i] -> i * floor(i/3) }"),
        row!(["lpoly"], (q: Polynomial) -> Polynomial, q.approximation(Some(Least))?,
             "A polynomial without floors that is nowhere greater.", "lpoly { [i] -> floor(i/3) }"),
        row!(["upoly"], (q: Polynomial) -> Polynomial, q.approximation(Some(Greatest))?,
             "A polynomial without floors that is nowhere less.", "upoly { [i] -> i * floor(i/3) }"),
    ],
};

#[rustfmt::skip]
pub static ARITHMETIC: Area = Area {
    title: "Polynomials and folds",
    conversions: &[],
    rows: &[
        row!(["+"], (a: Polynomial, b: Polynomial) -> Polynomial, a.plus(b)?,
             "The sum, on the union of the domains. With an optimum, only where that is defined.", "{ [i] -> i : i >= 0 } + { [i] -> i^2 : i <= 3 }"),
        row!(["+"], (f: Fold, q: Polynomial) -> Fold, f.plus(q)?,
             "The sum, on the union of the domains.", "{ [i] -> max(i, 3) } + { [i] -> i^2 }"),
        row!(["+"], (q: Polynomial, f: Fold) -> Fold, f.plus(q)?,
             "The sum, on the union of the domains.", "{ [i] -> 1 } + { [i] -> min(i, 0) }"),
        row!(["-"], (a: Polynomial, b: Polynomial) -> Polynomial, a.minus(b)?,
             "The difference.", "card [n] -> { [0:n, 0:n] } - card [n] -> { [0:n] }"),
        row!(["-"], (q: Polynomial) -> Polynomial, q.scaled(&-Ratio::ONE)?, "The negative.", "-{ [i] -> i - 1 }"),
        row!(["*"], (a: Polynomial, b: Polynomial) -> Polynomial, a.times(b)?,
             "The product, in the spaces that both have.", "{ [i] -> i + 1 } * { [i] -> i - 1 : i > 0 }").warns(factors_meet),
        row!(["*"], (k: Integer, q: Polynomial) -> Polynomial, q.scaled(&k.clone().into())?,
             "The multiple.", "8 * card [n] -> { A[0:n] }"),
        row!(["*"], (q: Polynomial, k: Integer) -> Polynomial, q.scaled(&k.clone().into())?,
             "The multiple.", "{ [i] -> i/2 } * 6"),
        row!(["*"], (k: Integer, f: Fold) -> Fold, f.scaled(&k.clone().into())?,
             "The multiple. A negative factor swaps `min` and `max`.", "2 * { [i] -> min(i, 4) }"),
        row!(["*"], (f: Fold, k: Integer) -> Fold, f.scaled(&k.clone().into())?,
             "The multiple. A negative factor swaps `min` and `max`.", "{ [i] -> min(i, 4) } * (-1)"),
        row!(["*", "intersect"], (q: Polynomial, s: Set) -> Polynomial, q.restricted(s)?,
             "Its values on this domain, or for these parameters.", "{ A[i] -> i^2; B[i] -> 1 } * { A[2:5] }"),
        row!(["*", "intersect"], (f: Fold, s: Set) -> Fold, f.restricted(s)?,
             "Its values on this domain, or for these parameters.", "{ [i] -> max(i, 5 - i) } * { [0:5] }"),
        row!(["."], (a: Fold, b: Fold) -> Fold, a.merged(b)?,
             "The greater of two maxima, or the lesser of two minima.", "{ [i] -> max(i) } . { [i] -> max(6 - i) }"),
        row!(["@"], (q: Polynomial, s: Set) -> Polynomial, q.at(s)?,
             "Its value at each point of a finite set.", "card [n] -> { [0:n, 0:n] } @ [n] -> { : n = 9 }"),
        row!(["@"], (f: Fold, s: Set) -> Polynomial, f.at(s)?,
             "Its value at each point of a finite set.", "{ [i] -> max(i^2, 5) } @ { [2:3] }"),
        row!(["%"], (q: Polynomial, s: Set) -> Polynomial, q.gist(s)?,
             "A simpler polynomial that agrees with it on this domain, or for these parameters.",
             "{ [i] -> floor(i/2) : i >= 0 } % { [i] : i >= 0 and i mod 2 = 0 }"),
        row!(["%"], (f: Fold, s: Set) -> Fold, f.gist(s)?,
             "A simpler fold that agrees with it on this domain, or for these parameters.",
             "[n] -> { max(n, 8) : n > 0 } % [n] -> { : n > 4 }"),
        row!(["dom", "domain"], (q: Polynomial) -> Set, q.domain(),
             "The union of its pieces. Elsewhere a count is 0, and an optimum is undefined.", "dom card [n] -> { [i] : 0 <= i < n }"),
        row!(["dom", "domain"], (f: Fold) -> Set, f.domain(),
             "The union of its pieces. It is 0 elsewhere.", "dom { [i] -> max(i, 1) : i > 2 }"),
        row!(["coalesce", "simplify"], (q: Polynomial) -> Polynomial, q.coalesce()?,
             "The same function, with pieces merged where they can be.", "coalesce ({ [i] -> i^2 } @ { [-1:1] })"),
        row!(["coalesce", "simplify"], (f: Fold) -> Fold, f.coalesce()?,
             "The same fold, with pieces merged where they can be.",
             "coalesce { [i] -> max(i, 1) : i > 0; [i] -> max(1, i) : i <= 0 }"),
        row!(["=", "=="], (a: Polynomial, b: Polynomial) -> Boolean, a.is_equal(b)?,
             "Whether they have the same values.", "{ [i] -> floor(i/2) + ceil(i/2) } = { [j] -> j }").explains(both_sides),
        row!(["=", "=="], (a: Fold, b: Fold) -> Boolean, a.is_provably_equal(b)?,
             "Whether they are of one kind, and have the same domain and values.", "{ [i] -> max(i, 0) } = { [j] -> max(0, j) }")
            .explains(both_sides),
    ],
};
