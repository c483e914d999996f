//! Schedule trees as values.

use zpoly_sets::error::Result;

use super::{Area, Conversion};
use crate::eval::value::{Kind, Value};

#[rustfmt::skip]
pub static AREA: Area = Area {
    title: "Schedule trees",
    conversions: &[Conversion { from: Kind::Tree, to: Kind::Map, run: flattened }],
    rows: &[
        row!(["map"], (t: Tree) -> Map, t.map()?,
             "The time of each instance. The tree's filters restrict it, but its domain does not. \
              A tree stands for this map wherever a map is needed.",
             r#"map { "domain": "{ A[0:9] }", child: { schedule: "[{ A[i] -> [(-i)] }]" } }"#),
        row!(["dom", "domain"], (t: Tree) -> Set, t.domain.clone(),
             "The instances that the tree orders.", r#"domain { "domain": "{ A[0:9] }" }"#),
    ],
};

fn flattened(value: &Value) -> Result<Option<Value>> {
    let Value::Tree(tree) = value else { return Ok(None) };
    Ok(Some(Value::Map(tree.map()?)))
}
