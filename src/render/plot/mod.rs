//! Pictures, in characters and in SVG. A picture is exact or refused: no point is left out.
//!
//! | Value | Its data | Its picture |
//! |---|---|---|
//! | Sets and maps of one or two dimensions | `gather` with `region`, then `scene` | `text`; `drawing` with `frame`, `outlines` and `tiles` |
//! | Those of three | `gather` | `solid` |
//! | A function of one variable, a sweep | `function`, `sweep` | `chart` |
//! | A function of two | `gather`, `function`, `sweep` | `grid`, `grid_drawing` |
//!
//! All of them share `axis`, `boundary`, `palette` and `shapes`.

mod axis;
mod boundary;
mod chart;
mod drawing;
pub(super) mod example;
mod frame;
mod function;
mod gather;
mod grid;
mod grid_drawing;
mod outlines;
mod palette;
mod region;
mod scene;
mod shapes;
mod solid;
mod sweep;
mod text;
mod tiles;

use zpoly_sets::error::Result;

use super::Style;
use crate::eval::Value;
use axis::Room;
use function::Sampled;
use gather::{Depth, gather};
use grid::Grid;
use scene::Scene;

pub fn as_text(value: &Value, style: Style) -> Result<String> {
    match sampled(value, text::ROOM.rows, text::ROOM)? {
        Some(Sampled::Chart(chart)) => Ok(chart.as_text(style.width)),
        Some(Sampled::Grid(grid)) => Ok(grid.as_text(style)),
        None => {
            let contents = gather(value, Depth::Flat)?;
            match Grid::of_map(&contents, text::ROOM)? {
                Some(grid) => Ok(grid.as_text(style)),
                None => Ok(text::draw(&Scene::new(&contents, text::ROOM)?, style)),
            }
        }
    }
}

pub fn as_svg(value: &Value) -> Result<String> {
    match sampled(value, drawing::ROOM.columns, drawing::ROOM)? {
        Some(Sampled::Chart(chart)) => Ok(chart.as_svg()),
        Some(Sampled::Grid(grid)) => Ok(grid_drawing::draw(&grid)),
        None => {
            let contents = gather(value, Depth::MayBeSolid)?;
            match Grid::of_map(&contents, drawing::ROOM)? {
                Some(grid) => Ok(grid_drawing::draw(&grid)),
                None if contents.is_solid => solid::draw(&contents),
                None => drawing::draw(&Scene::new(&contents, drawing::ROOM)?),
            }
        }
    }
}

/// The numbers of a polynomial, a fold, a quotient or a sweep; `None` for another value.
fn sampled(value: &Value, most_bars: usize, room: Room) -> Result<Option<Sampled>> {
    match value.flagged().unwrap_or(value) {
        Value::Polynomial(function) => function::sampled(function, most_bars, room).map(Some),
        Value::Fold(function) => function::sampled(function, most_bars, room).map(Some),
        Value::Quotient(function) => function::sampled(function, most_bars, room).map(Some),
        Value::List(items) => sweep::sampled(items, most_bars, room),
        _ => Ok(None),
    }
}
