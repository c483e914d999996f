//! Pictures of sets and maps in one or two dimensions.
//!
//! `gather` lists the points of a value, `scene` puts them on a lattice, and `text` and `drawing`
//! show that lattice in characters and in SVG. A picture is exact or refused: nothing is sampled
//! or left out. `bars` draws polynomials and folds.

mod bars;
mod drawing;
mod gather;
mod scene;
mod text;
mod tiles;

use super::Style;
use crate::error::Result;
use crate::eval::Value;
use bars::Bars;
use scene::Scene;

pub fn as_text(value: &Value, style: Style) -> Result<String> {
    if let Some(bars) = Bars::of(value, text::ROOM.rows)? {
        return Ok(bars.as_text(style.width));
    }
    Ok(text::draw(&Scene::new(&gather::gather(value)?, text::ROOM)?, style))
}

pub fn as_svg(value: &Value) -> Result<String> {
    if let Some(bars) = Bars::of(value, drawing::ROOM.columns)? {
        return Ok(bars.as_svg());
    }
    drawing::draw(&Scene::new(&gather::gather(value)?, drawing::ROOM)?)
}
