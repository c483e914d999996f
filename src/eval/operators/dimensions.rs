//! Single dimensions, which a script names by a string or by a position, and the parts of a union.

use std::sync::Arc;

use zpoly_sets::error::{Error, Result};

use super::Area;
use crate::eval::value::Value;
use crate::operations::Key;
use crate::operations::dimensions::{
    as_parameter, as_variable, project_out, rename, rename_in_function, substitute, substitute_in_function,
};

#[rustfmt::skip]
pub static AREA: Area = Area {
    title: "Dimensions",
    conversions: &[],
    rows: &[
        row!(["project"], (s: Set, names: Any) -> Set, project_out(s, &keys(names)?)?,
             "The set without these variables and parameters: what holds for some value of them. \
              Any number of names or positions may follow the set.",
             "project([n] -> { S[i, j] : 0 <= j < i < n }, \"j\")").repeats(),
        row!(["project"], (m: Map, names: Any) -> Map, project_out(m, &keys(names)?)?,
             "The map without these variables and parameters.",
             "project([n] -> { [i, j] -> [i + j] : 0 <= j < n <= 3 }, \"j\", \"n\")").repeats(),
        row!(["substitute"], (s: Set, name: String, value: Integer) -> Set, substitute(s, name, value)?,
             "The set for this value of a parameter, which is dropped.", "substitute([n] -> { [0:n] }, \"n\", 8)"),
        row!(["substitute"], (m: Map, name: String, value: Integer) -> Map, substitute(m, name, value)?,
             "The map for this value of a parameter.", "substitute([n] -> { [i] -> [i + n] }, \"n\", 8)"),
        row!(["substitute"], (q: Polynomial, name: String, value: Integer) -> Polynomial, substitute_in_function(q, name, value)?,
             "The polynomial for this value of a parameter.", "substitute(card [n] -> { [1:n, 1:n] }, \"n\", 8)"),
        row!(["substitute"], (f: Fold, name: String, value: Integer) -> Fold, substitute_in_function(f, name, value)?,
             "The fold for this value of a parameter.", "substitute([n] -> { [i] -> max(i, n) }, \"n\", 8)"),
        row!(["rename"], (s: Set, old: String, new: String) -> Set, rename(s, old, new)?,
             "The set with another name for a tuple, a variable or a parameter.", "rename({ S[i] : i > 0 }, \"S\", \"T\")"),
        row!(["rename"], (m: Map, old: String, new: String) -> Map, rename(m, old, new)?,
             "The map with another name for one of those.", "rename([n] -> { [i] -> [i + n] }, \"n\", \"shift\")"),
        row!(["rename"], (q: Polynomial, old: String, new: String) -> Polynomial, rename_in_function(q, old, new)?,
             "The polynomial with another name for one of those.", "rename([n] -> { n^2 }, \"n\", \"T\")"),
        row!(["rename"], (f: Fold, old: String, new: String) -> Fold, rename_in_function(f, old, new)?,
             "The fold with another name for one of those.", "rename({ [i] -> max(i, 0) }, \"i\", \"k\")"),
        row!(["as_parameter"], (s: Set, name: Any) -> Set, as_parameter(s, &key(name)?)?,
             "The set in which a variable has become a parameter.", "as_parameter({ S[i, j] : 0 <= j < i }, \"i\")"),
        row!(["as_parameter"], (m: Map, name: Any) -> Map, as_parameter(m, &key(name)?)?,
             "The map in which a variable has become a parameter.", "as_parameter({ [t, i] -> [t + i] }, \"t\")"),
        row!(["as_variable"], (s: Set, name: String) -> Set, as_variable(s, name)?,
             "The set in which a parameter has become the last variable.", "as_variable([n] -> { S[0:n] }, \"n\")"),
        row!(["as_variable"], (m: Map, name: String) -> Map, as_variable(m, name)?,
             "The map in which a parameter has become the last output.", "as_variable([n] -> { [i] -> [] : i < n }, \"n\")"),
        row!(["flatten"], (s: Set) -> Set, s.flatten(),
             "The set with each nested pair as one plain tuple.", "flatten { [A[i] -> B[j]] : i < j }"),
        row!(["flatten"], (m: Map) -> Map, m.flatten(),
             "The map with each nested pair as one plain tuple.", "flatten { S[i] -> [A[i] -> B[2i]] }"),
        row!(["curry"], (m: Map) -> Map, m.curry(),
             "`a -> [b -> c]` from `[a -> b] -> c`.", "curry { [A[i] -> B[j]] -> C[i + j] }"),
        row!(["uncurry"], (m: Map) -> Map, m.uncurry(),
             "`[a -> b] -> c` from `a -> [b -> c]`.", "uncurry { A[i] -> [B[j] -> C[i + j]] }"),
        row!(["spaces"], (s: Set) -> List, list(s.split_by_space()?, Value::Set),
             "One set for each space that has an element.", "spaces { A[0:3]; B[1]; B[5:6] }"),
        row!(["spaces"], (m: Map) -> List, list(m.split_by_space()?, Value::Map),
             "One map for each space that has a pair.", "spaces { S[i] -> A[i]; S[i] -> B[0] }"),
        row!(["disjuncts"], (s: Set) -> List, list(s.split_by_disjunct()?, Value::Set),
             "One set for each disjunct of the normal form.", "disjuncts { [i] : i != 0 }"),
        row!(["disjuncts"], (m: Map) -> List, list(m.split_by_disjunct()?, Value::Map),
             "One map for each disjunct of the normal form.", "disjuncts { [i] -> [max(i, 0)] }"),
        row!(["project"], (s: RationalSet, names: Any) -> RationalSet, project_out(s, &keys(names)?)?,
             "The real shadow: what holds for some rational value of them.",
             "project({ rat: [x, y] : 1 <= 3y <= 2 and x = 2y }, \"y\")").repeats(),
        row!(["project"], (m: RationalMap, names: Any) -> RationalMap, project_out(m, &keys(names)?)?,
             "The real shadow of a map.", "project({ rat: [x, y] -> [x + y] : 0 <= 2y <= 1 }, \"y\")").repeats(),
        row!(["substitute"], (s: RationalSet, name: String, value: Integer) -> RationalSet, substitute(s, name, value)?,
             "The rational set for this value of a parameter.", "substitute([n] -> { rat: [x] : 0 <= 2x <= n }, \"n\", 1)"),
        row!(["substitute"], (m: RationalMap, name: String, value: Integer) -> RationalMap, substitute(m, name, value)?,
             "The rational map for this value of a parameter.", "substitute([n] -> { rat: [x] -> [x + n/2] }, \"n\", 1)"),
        row!(["rename"], (s: RationalSet, old: String, new: String) -> RationalSet, rename(s, old, new)?,
             "The rational set with another name.", "rename({ rat: S[1/2] }, \"S\", \"T\")"),
        row!(["rename"], (m: RationalMap, old: String, new: String) -> RationalMap, rename(m, old, new)?,
             "The rational map with another name.", "rename({ rat: [x] -> [x/2] }, \"x\", \"t\")"),
        row!(["as_parameter"], (s: RationalSet, name: Any) -> RationalSet, as_parameter(s, &key(name)?)?,
             "The same for a rational set.", "as_parameter({ rat: [x, y] : 0 <= 2y <= x }, \"x\")"),
        row!(["as_parameter"], (m: RationalMap, name: Any) -> RationalMap, as_parameter(m, &key(name)?)?,
             "The same for a rational map.", "as_parameter({ rat: [t, x] -> [t + x/2] }, \"t\")"),
        row!(["as_variable"], (s: RationalSet, name: String) -> RationalSet, as_variable(s, name)?,
             "The same for a rational set.", "as_variable([n] -> { rat: [x] : 0 <= 2x <= n }, \"n\")"),
        row!(["as_variable"], (m: RationalMap, name: String) -> RationalMap, as_variable(m, name)?,
             "The same for a rational map.", "as_variable([n] -> { rat: [x] -> [] : 2n = x }, \"n\")"),
        row!(["flatten"], (s: RationalSet) -> RationalSet, s.flatten(),
             "The same for a rational set.", "flatten { rat: [A[x] -> B[x/2]] }"),
        row!(["flatten"], (m: RationalMap) -> RationalMap, m.flatten(),
             "The same for a rational map.", "flatten { rat: S[x] -> [A[x] -> B[x/2]] }"),
        row!(["curry"], (m: RationalMap) -> RationalMap, m.curry(),
             "The same for a rational map.", "curry { rat: [A[x] -> B[y]] -> C[x/2] }"),
        row!(["uncurry"], (m: RationalMap) -> RationalMap, m.uncurry(),
             "The same for a rational map.", "uncurry { rat: A[x] -> [B[y] -> C[x/2]] }"),
        row!(["spaces"], (s: RationalSet) -> List, list(s.each_space(), Value::RationalSet),
             "One rational set for each space that has a point.", "spaces { rat: A[1/2]; rat: B[1/3] }"),
        row!(["spaces"], (m: RationalMap) -> List, list(m.each_space(), Value::RationalMap),
             "One rational map for each space that has a pair.", "spaces { rat: [x] -> A[x/2]; rat: [x] -> B[x/3] }"),
        row!(["disjuncts"], (s: RationalSet) -> List, list(s.each_disjunct(), Value::RationalSet),
             "One rational set for each polyhedron.", "disjuncts { rat: [1/2]; rat: [2:3] }"),
        row!(["disjuncts"], (m: RationalMap) -> List, list(m.each_disjunct(), Value::RationalMap),
             "One rational map for each polyhedron.", "disjuncts { rat: [x] -> [x/2]; rat: [x] -> [x/3] }"),
    ],
};

pub fn key(value: &Value) -> Result<Key> {
    match value {
        Value::String(name) => Ok(Key::Name(name.clone())),
        Value::Integer(position) => Ok(Key::Position(position.clone())),
        other => {
            let kind = other.kind().described();
            Err(Error::invalid(format!("a dimension is a name in quotes or a position, not {kind}")))
        }
    }
}

/// The items of a list, or else the one value.
fn keys(value: &Value) -> Result<Vec<Key>> {
    let values = if let Value::List(items) = value { &items[..] } else { std::slice::from_ref(value) };
    values.iter().map(key).collect()
}

fn list<T>(payloads: Vec<T>, value: fn(T) -> Value) -> Arc<[Value]> {
    payloads.into_iter().map(value).collect()
}
