//! A function of two variables as a matrix of its values: the first variable runs down, the second across.
//!
//! Where a map has few values and they repeat, as banks do, each has a hue of its own. Otherwise the colour
//! darkens with the value.

use std::collections::BTreeMap;

use zpoly_sets::count::Number;
use zpoly_sets::error::Result;
use zpoly_sets::num::Ratio;
use zpoly_sets::sorting::Sorting;

use super::axis::{Axis, Room, share};
use super::gather::{Contents, Role};
use super::palette::Colour;
use super::scene::axis_of;
use crate::render::{Style, counted};

/// The most values that get hues.
const MOST_HUES: usize = 32;
/// The colours of the ramp. Cells of one colour share a path in a large drawing.
pub const SHADES: usize = 64;
/// The width of a grid that goes to no terminal.
const WIDEST_TEXT: usize = 240;

/// A row from the top, and a column.
pub type Spot = (usize, usize);

pub struct Grid {
    label: String,
    pub rows: Axis,
    pub columns: Axis,
    pub cells: BTreeMap<Spot, Number>,
    /// Whether the values may be labels rather than amounts, as the numbers of memory banks are.
    may_be_names: bool,
    pub caption: Option<String>,
}

impl Grid {
    pub const MOST_CELLS: usize = 40_000;

    pub fn new(label: String, columns: Axis, rows: Axis) -> Grid {
        Grid { label, rows, columns, cells: BTreeMap::new(), may_be_names: false, caption: None }
    }

    /// `None` unless there is just a single-valued map from two dimensions to one, and sets of its inputs.
    pub fn of_map(contents: &Contents, room: Room) -> Result<Option<Grid>> {
        let (sets, maps): (Vec<_>, Vec<_>) = contents.parts.iter().partition(|part| part.role == Role::Points);
        let [map] = maps[..] else { return Ok(None) };
        let is_grid = map.role == Role::Arrows
            && map.space.ends().is_some_and(|(input, output)| input.len() == 2 && output.len() == 1)
            && sets.iter().all(|set| set.space.output() == map.space.input())
            && map.points.windows(2).all(|pair| pair[0][..2] != pair[1][..2]);
        if !is_grid {
            return Ok(None);
        }
        let axis = |dim: usize, most: usize, noun: &str| {
            let sources: Vec<_> = contents.parts.iter().map(|part| (part, dim)).collect();
            axis_of(map.variables[dim].clone(), &sources, most, noun, room.medium)
        };
        let mut grid = Grid::new(map.label.clone(), axis(1, room.columns, "columns")?, axis(0, room.rows, "rows")?);
        for point in &map.points {
            let spot = (grid.rows.place(&point[0]), grid.columns.place(&point[1]));
            grid.cells.insert(spot, Number::Finite(point[2].clone().into()));
        }
        Ok(Some(Grid { may_be_names: true, caption: contents.caption(), ..grid }))
    }

    pub fn spots(&self) -> impl Iterator<Item = Spot> + use<> {
        let columns = self.columns.count;
        (0..self.rows.count).flat_map(move |row| (0..columns).map(move |column| (row, column)))
    }

    pub fn scale(&self) -> Scale {
        let mut values: Vec<Ratio> = self.cells.values().filter_map(Number::finite).cloned().collect();
        values.put_in_order();
        values.dedup();
        let has_hues = self.may_be_names && values.len() <= MOST_HUES && 2 * values.len() <= self.cells.len();
        Scale { values, has_hues }
    }

    pub fn widest_value(&self) -> usize {
        self.cells.values().map(|value| value.to_string().len()).max().unwrap_or(1)
    }

    pub fn summary(&self, scale: &Scale) -> String {
        let range = match &scale.values[..] {
            [least, .., most] => format!(", {} from {least} to {most}", counted(scale.values.len(), "value")),
            _ => String::new(),
        };
        format!("{}: {}{range}", self.label, counted(self.cells.len(), "point"))
    }

    pub fn as_text(&self, style: Style) -> String {
        let (rows, columns, scale) = (&self.rows, &self.columns, self.scale());
        let corner = format!("{} \\ {}", rows.name, columns.name);
        let (margin, width) =
            (corner.chars().count().max(rows.label_width()), self.widest_value().max(columns.label_width()));
        // A coloured cell has a blank on each side.
        let pad = if style.colour { " " } else { "" };
        let pitch = width + 1 + pad.len();
        let cell = |spot: Spot| match self.cells.get(&spot) {
            Some(value) if style.colour => scale.colour(value).behind(&format!(" {:>width$} ", value.to_string())),
            Some(value) => format!(" {:>width$}", value.to_string()),
            None => format!(" {:>width$}{pad}", "·"),
        };
        let band_width = (style.width.unwrap_or(WIDEST_TEXT).saturating_sub(margin + 6) / pitch).max(1);
        let more_rows = |side: usize| rows.goes_on[side].then(|| format!("{:>margin$} │", "⋮"));
        let mut lines = Vec::new();
        // What is too wide goes on in further bands below.
        for band in (0..columns.count).step_by(band_width).map(|first| first..columns.count.min(first + band_width)) {
            let before = if columns.goes_on[0] && band.start == 0 { " …" } else { "" };
            let after = if columns.goes_on[1] && band.end == columns.count { " …" } else { "" };
            let heading: String =
                band.clone().map(|column| format!(" {:>width$}{pad}", columns.label(column))).collect();
            let indent = " ".repeat(before.chars().count());
            lines.push(format!("{corner:>margin$} │{before}{heading}{after}").trim_end().into());
            lines.push(format!("{}┼{}", "─".repeat(margin + 1), "─".repeat(indent.len() + pitch * band.len())));
            lines.extend(more_rows(0));
            for row in 0..rows.count {
                let cells: String = band.clone().map(|column| cell((row, column))).collect();
                lines.push(format!("{:>margin$} │{indent}{cells}", rows.label(row)));
            }
            lines.extend(more_rows(1));
        }
        lines.push(self.summary(&scale));
        lines.extend(self.caption.iter().map(|caption| format!("with {caption}")));
        lines.join("\n")
    }
}

/// The finite values in a grid, rising, and how they are coloured.
pub struct Scale {
    pub values: Vec<Ratio>,
    pub has_hues: bool,
}

impl Scale {
    pub fn colour(&self, number: &Number) -> Colour {
        match (number, self.values.first().zip(self.values.last())) {
            (Number::Finite(value), _) if self.has_hues => {
                let index = self.values.partition_point(|other| other < value);
                Colour::nth(index, [0.84, 0.74, 0.9][index / 5 % 3])
            }
            (Number::Finite(value), Some((least, most))) => {
                Colour::on_ramp((share(value, least, most) * SHADES as f64).round() / SHADES as f64)
            }
            _ => Colour::nth(3, 0.8),
        }
    }
}
