//! Ways to look at a value.

use super::Area;
use crate::eval::value::Shape;

#[rustfmt::skip]
pub static AREA: Area = Area {
    title: "Looking at a value",
    conversions: &[],
    rows: &[
        row!(["typeof"], (a: Any) -> String, a.type_name().into(), "The name of its type.", "typeof { [i] -> [2i] }"),
        row!(["table"], (a: Any) -> View, a.view(Shape::Table),
             "Shows the points of a small set or map, and otherwise one row a disjunct.",
             "table { S[i, j] : 0 <= i < j < 3 }"),
        row!(["plot"], (a: Any) -> View, a.view(Shape::Plot),
             "Draws a set, a map, a function or a sweep in the terminal. `plot \"file.svg\" X` draws it in a file.",
             "plot { [i, j] : 0 <= j <= i < 4 }"),
    ],
};
