//! Pictures of sets and maps in one or two dimensions.
//!
//! `gather` lists the points of a value, `scene` puts them on a lattice, and `text` and `drawing`
//! show that lattice in characters and in SVG. A picture is exact or refused: nothing is sampled
//! or left out.

mod drawing;
mod gather;
mod scene;
mod text;
mod tiles;

use super::Style;
use crate::error::Result;
use crate::eval::Value;
use scene::Scene;

pub fn as_text(value: &Value, style: Style) -> Result<String> {
    Ok(text::draw(&Scene::new(&gather::gather(value)?, text::ROOM)?, style))
}

pub fn as_svg(value: &Value) -> Result<String> {
    drawing::draw(&Scene::new(&gather::gather(value)?, drawing::ROOM)?)
}
