//! New schedules, and tiles.

use zpoly_loops::schedule::schedule;
use zpoly_loops::transform::{TileSizes, tile};
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Int;
use zpoly_sets::set::Union;

use super::Area;
use crate::eval::value::Value;

#[rustfmt::skip]
pub static AREA: Area = Area {
    title: "Scheduling",
    conversions: &[],
    rows: &[
        row!(["schedule respecting minimizing"], (d: Set, validity: Map, proximity: Map) -> Tree,
             schedule(d, validity, proximity)?,
             "An order of the instances that runs each `respecting` pair in order and keeps the `minimizing` pairs \
              close, in permutable and parallel loops. Clauses may be repeated or left out.",
             "V := { S[i, j] -> S[i + 1, j - 1] }; map (schedule { S[0:9, 0:9] } respecting V minimizing V)"),
        row!(["schedule"], (d: Set) -> Tree, schedule(d, &Union::default(), &Union::default())?,
             "An order of instances that do not depend on each other.", "map (schedule { S[0:9, 0:9] })"),
        row!(["schedule"], (p: Scop) -> Tree, p.computed_schedule()?,
             "An order that respects and minimizes the SCoP's dependences.",
             "map (schedule scop({ S[i] -> [i] : 0 <= i < 9 }, { S[i] -> A[i - 1] }, { S[i] -> A[i] }))"),
        row!(["tile"], (t: Tree, size: Integer) -> Tree, tile(t, TileSizes::All(size))?,
             "The tree with its permutable bands cut into tiles of this size.",
             "map (tile(schedule { S[0:99] }, 32))"),
        row!(["tile"], (t: Tree, sizes: List) -> Tree, tile(t, TileSizes::Each(&integers(sizes)?))?,
             "The same with a size for each member of a band. Members beyond the list are not tiled.",
             "map (tile(schedule { S[0:99, 0:99] }, (8, 32)))"),
    ],
};

pub(super) fn integers(sizes: &[Value]) -> Result<Vec<Int>> {
    let integer = |(index, size): (usize, &Value)| match size {
        Value::Integer(size) => Ok(size.clone()),
        _ => Err(Error::invalid(format!("tile size {} is no integer", index + 1))
            .with_help("write the sizes as in `tile(T, (32, 8))`")),
    };
    sizes.iter().enumerate().map(integer).collect()
}
