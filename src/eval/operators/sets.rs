//! The algebra of sets. Most of it applies to maps too, as sets of pairs.

use zpoly_sets::error::Result;
use zpoly_sets::set::{Params, Union};

use super::{Area, Conversion};
use crate::eval::traps::{domains_meet, same_spaces};
use crate::eval::value::{Kind, Value};

#[rustfmt::skip]
pub static AREA: Area = Area {
    title: "Set algebra",
    conversions: &[Conversion { from: Kind::Set, to: Kind::Map, run: |set| if_empty(set, |params| Value::Map(Union::new(params, Vec::new()))) }],
    rows: &[
        row!(["+", "union"], (a: Set, b: Set) -> Set, a.union(b),
             "The elements of either.", "{ A[0:2] } + { B[5] }"),
        row!(["+", "union"], (a: Map, b: Map) -> Map, a.union(b),
             "The pairs of either.", "{ [i] -> [i + 1] } union { [i] -> [i - 1] }"),
        row!(["*", "intersect"], (a: Set, b: Set) -> Set, a.intersect(b)?,
             "The elements of both. A parameter set on either side restricts the parameters.",
             "{ [i] : i mod 2 = 0 } * { [0:9] }").warns(same_spaces),
        row!(["*", "intersect"], (a: Map, b: Map) -> Map, a.intersect(b)?,
             "The pairs of both.", "{ [i] -> [j] : j > i } intersect { [0:2] -> [0:2] }").warns(same_spaces),
        row!(["-", "subtract"], (a: Set, b: Set) -> Set, a.subtract(b)?,
             "The elements of the left that are not in the right.", "{ [0:9] } - { [3:5] }").warns(same_spaces),
        row!(["-", "subtract"], (a: Map, b: Map) -> Map, a.subtract(b)?,
             "The pairs of the left that are not in the right.",
             "{ [i] -> [i:i + 2] } subtract { [i] -> [i] }").warns(same_spaces),
        row!(["complement"], (a: Set) -> Set, a.complement()?,
             "The other elements of its spaces. An empty result keeps the spaces that it came from.", "complement { [i] : i >= 0 }"),
        row!(["complement"], (a: Map) -> Map, a.complement()?,
             "The other pairs of its spaces.", "complement { [i] -> [j] : i < j }"),
        row!(["cross"], (a: Set, b: Set) -> Set, a.cross(b)?,
             "Every `[a -> b]`.", "{ A[0:1] } cross { B[5] }"),
        row!(["cross"], (a: Map, b: Map) -> Map, a.cross(b)?,
             "`[a -> c] -> [b -> d]` from `a -> b` and `c -> d`.", "{ A[i] -> B[i] } cross { C[j] -> D[2j] }"),
        row!(["params"], (a: Set) -> Set, a.parameter_set(),
             "The parameter values for which it is not empty.", "params [n] -> { [i] : 0 <= i < n }"),
        row!(["params"], (a: Map) -> Set, a.parameter_set(),
             "The parameter values for which it is not empty.", "params [n] -> { [i] -> [j] : 0 <= i < j < n }"),
        row!(["lexmin"], (a: Set) -> Set, a.lexmin()?,
             "The lexicographically first element of each space, for each value of the parameters.",
             "lexmin [n] -> { [i, j] : 0 <= i <= j < n }"),
        row!(["lexmin"], (a: Map) -> Map, a.lexmin()?,
             "The first image of each element, in each space.", "lexmin { [i] -> [j] : j > i and j >= 0 }"),
        row!(["lexmax"], (a: Set) -> Set, a.lexmax()?,
             "The lexicographically last element of each space, for each value of the parameters.",
             "lexmax [n] -> { [i, j] : 0 <= i <= j < n }"),
        row!(["lexmax"], (a: Map) -> Map, a.lexmax()?,
             "The last image of each element, in each space.", "lexmax { [i] -> [j] : 0 <= j < i }"),
        row!(["sample"], (a: Set) -> Set, a.sample()?,
             "One element, with values for the parameters.", "sample { [i] : 10 < 7i < 20 }"),
        row!(["sample"], (a: Map) -> Map, a.sample()?,
             "One pair, with values for the parameters.", "sample { [i] -> [3i] : 10 < 7i < 20 }"),
        row!(["scan"], (a: Set) -> Set, a.scan()?,
             "The same finite set, element by element.", "scan { [i, j] : 0 <= i < j < 3 }"),
        row!(["scan"], (a: Map) -> Map, a.scan()?,
             "The same finite map, pair by pair.", "scan { [i] -> [2i] : 0 <= i < 3 }"),
        row!(["coalesce"], (a: Set) -> Set, a.coalesce()?,
             "The same set, with disjuncts merged where they can be.", "coalesce { [0:4]; [5:9] }"),
        row!(["coalesce"], (a: Map) -> Map, a.coalesce()?,
             "The same map, with disjuncts merged where they can be.", "coalesce { [i] -> [i]; [i] -> [i + 1] }"),
        row!(["simplify"], (a: Set) -> Set, a.simplify()?,
             "The same set, in the shortest form that zpoly finds.", "simplify { [i] : i <= 3 or 2 <= i <= 7 }"),
        row!(["simplify"], (a: Map) -> Map, a.simplify()?,
             "The same map, in the shortest form that zpoly finds.", "simplify { [i] -> [j] : i < j or i = j }"),
        row!(["%"], (a: Set, b: Set) -> Set, a.gist(b)?,
             "The gist: a simpler set that agrees with the left inside the right.",
             "{ [i] : 0 <= i < 5 } % { [i] : i >= 0 }").warns(same_spaces),
        row!(["%"], (a: Map, b: Map) -> Map, a.gist(b)?,
             "The gist: a simpler map that agrees with the left inside the right.",
             "{ [i] -> [j] : 0 <= i < j } % { [i] -> [j] : i < j }").warns(same_spaces),
        row!(["%"], (a: Map, b: Set) -> Map, a.gist_domain(b)?,
             "A simpler map that agrees with the left on this domain, or for these parameters.",
             "{ [i] -> [2i] : 0 <= i < 5 } % { [i] : i >= 0 }").warns(domains_meet),
    ],
};

/// An empty set, such as `{ }`, is an empty map or function too. `empty` makes one with its parameters.
pub fn if_empty(set: &Value, empty: fn(Params) -> Value) -> Result<Option<Value>> {
    match set.as_union() {
        Some(union) if union.is_empty()? => Ok(Some(empty(union.params().clone()))),
        _ => Ok(None),
    }
}
