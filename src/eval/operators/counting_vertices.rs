//! The operators that stand on parametric vertices.

use zpoly_sets::count::{lattice_width, rational_lattice_width, rational_vertices, vertices};
use zpoly_sets::error::Result;

use super::{Area, Conversion};
use crate::eval::value::{Kind, Value};

#[rustfmt::skip]
pub static AREA: Area = Area {
    title: "Vertices and widths",
    conversions: &[Conversion { from: Kind::Vertex, to: Kind::Set, run: as_set }],
    rows: &[
        row!(["vertices"], (a: Set) -> List, vertices(a)?.into_iter().map(Value::Vertex).collect(),
             "The vertices of each space's convex hull. Elsewhere a vertex stands for the set of its integer points.",
             "vertices [n] -> { [i] : 0 <= 2i <= n }"),
        row!(["vertices"], (a: RationalSet) -> List, rational_vertices(a)?.into_iter().map(Value::Vertex).collect(),
             "The vertices of each space's convex hull.", "vertices { rat: [x] : 1 <= 2x <= 7 }"),
        row!(["+"], (a: Vertex, b: Vertex) -> Vertex, a.plus(b)?,
             "The sum, on the union of the domains.", "v := vertices { [1:2] }; v[0] + v[1]"),
        row!(["lattice_width"], (a: Set) -> Polynomial, lattice_width(a)?,
             "The least extent of its convex hull along an integer direction.", "lattice_width [n] -> { [0:n, 0:7] }"),
        row!(["lattice_width"], (a: RationalSet) -> Polynomial, rational_lattice_width(a)?,
             "The least extent of its convex hull along an integer direction.", "lattice_width { rat: [x] : 0 <= 2x <= 3 }"),
    ],
};

fn as_set(value: &Value) -> Result<Option<Value>> {
    Ok(if let Value::Vertex(vertex) = value { Some(Value::Set(vertex.as_set())) } else { None })
}
