//! A grid of values as an SVG file. A large one shows only their colours.

use std::collections::BTreeMap;

use svg::Node;
use svg::node::element::Group;
use zpoly_sets::count::Number;

use super::grid::{Grid, SHADES, Scale, Spot};
use super::palette::Colour;
use super::shapes::{self, LETTER, Legend, label, pair, path, rectangle, rounded, text_width, titled};

/// A drawing may be this wide if that lets it show the values.
const WIDEST_WITH_VALUES: f64 = 1800.0;
const CELL_HEIGHT: f64 = 26.0;

pub fn draw(grid: &Grid) -> String {
    let (rows, columns, scale) = (&grid.rows, &grid.columns, grid.scale());
    let roomy = (0.85 * LETTER * grid.widest_value() as f64 + 10.0).max(CELL_HEIGHT).ceil();
    let longest_side = (roomy * columns.count as f64).max(CELL_HEIGHT * rows.count as f64);
    let has_values = longest_side <= WIDEST_WITH_VALUES && grid.cells.len() <= shapes::MOST_TITLED;
    // Whole pixels leave no seams between the cells.
    let small = (shapes::LONGEST_SIDE / rows.count.max(columns.count) as f64).floor().clamp(1.0, CELL_HEIGHT);
    let size = if has_values { (roomy, CELL_HEIGHT) } else { (small, small) };
    let left = (text_width(&rows.name) + 26.0 + LETTER * rows.label_width() as f64).ceil();
    let page = Page { grid, scale: &scale, corner: (left, 50.0), size };

    let (right, bottom) = page.at((rows.count, columns.count));
    let mut legend = Legend::at((left - 32.0, bottom + 30.0));
    if !(scale.has_hues && has_values) {
        add_key(&scale, &mut legend, left);
    }
    for line in [grid.summary(&scale)].iter().chain(&grid.caption) {
        legend.add(Group::new(), line);
    }
    let document = shapes::blank_page((right + 36.0).max(legend.right), legend.next.1);
    let cells = if grid.cells.len() <= shapes::MOST_TITLED { page.cells(has_values) } else { page.merged_cells() };
    document.add(page.axes()).add(cells).add(legend.group).to_string()
}

/// A strip of all the colours, with the least and the greatest value at its ends.
fn add_key(scale: &Scale, legend: &mut Legend, left: f64) {
    let [least, .., most] = &scale.values[..] else { return };
    let colours: Vec<Colour> = match scale.has_hues {
        true => scale.values.iter().map(|value| scale.colour(&Number::Finite(value.clone()))).collect(),
        false => (0..=SHADES).map(|shade| Colour::on_ramp(shade as f64 / SHADES as f64)).collect(),
    };
    let (start, y) = ((left + text_width(&least.to_string()) + 4.0).ceil(), legend.next.1);
    let width = (140 / colours.len()) as f64;
    let end = start + width * colours.len() as f64;
    let mut key = Group::new().add(label(&least.to_string(), (left, y), "start"));
    for (index, colour) in colours.iter().enumerate() {
        key.append(rectangle((start + width * index as f64, y - 6.0), (width, 12.0)).set("fill", colour.hex()));
    }
    legend.add(key.add(label(&most.to_string(), (end + 6.0, y), "start")), "");
    legend.right = end + 16.0 + text_width(&most.to_string());
}

struct Page<'a> {
    grid: &'a Grid,
    scale: &'a Scale,
    corner: shapes::Position,
    /// The size of one cell.
    size: (f64, f64),
}

impl Page<'_> {
    /// The upper left corner of a cell.
    fn at(&self, (row, column): Spot) -> shapes::Position {
        (self.corner.0 + self.size.0 * column as f64, self.corner.1 + self.size.1 * row as f64)
    }

    fn middle(&self, spot: Spot) -> shapes::Position {
        (self.at(spot).0 + self.size.0 / 2.0, self.at(spot).1 + self.size.1 / 2.0)
    }

    fn axes(&self) -> Group {
        let Grid { rows, columns, .. } = self.grid;
        let ((left, top), (right, bottom)) = (self.corner, self.at((rows.count, columns.count)));
        let mut axes = Group::new().set("fill", "#444444");
        axes.append(rectangle(self.corner, (right - left, bottom - top)).set("fill", "#f6f6f6"));
        for column in columns.spaced_ticks(
            self.size.0,
            LETTER * columns.label_width() as f64 + if self.size.0 < 20.0 { 20.0 } else { 2.0 },
        ) {
            axes.append(label(&columns.label(column), (self.middle((0, column)).0, top - 12.0), "middle"));
        }
        for row in rows.spaced_ticks(self.size.1, if self.size.1 < 20.0 { 36.0 } else { 16.0 }) {
            axes.append(label(&rows.label(row), (left - 7.0, self.middle((row, 0)).1), "end"));
        }
        let ends = [(left - 2.0, top - 12.0, "end"), (right + 4.0, top - 12.0, "start")];
        let row_ends = [(left - 7.0, top - 2.0, "end"), (left - 7.0, bottom + 6.0, "end")];
        let goes_on = columns.goes_on.into_iter().chain(rows.goes_on);
        for ((x, y, anchor), _) in ends.into_iter().chain(row_ends).zip(goes_on).filter(|(_, goes_on)| *goes_on) {
            axes.append(label("…", (x, y), anchor));
        }
        axes.add(shapes::axis_name(&columns.name, ((left + right) / 2.0, 16.0), "middle")).add(shapes::axis_name(
            &rows.name,
            (10.0, (top + bottom) / 2.0),
            "start",
        ))
    }

    fn cells(&self, has_values: bool) -> Group {
        let Grid { rows, columns, cells, .. } = self.grid;
        let mut boxes = Group::new().set("stroke", "white").set("stroke-width", if self.size.1 < 8.0 { 0 } else { 1 });
        let mut values = Group::new().set("pointer-events", "none");
        for (&spot, value) in cells {
            let colour = self.scale.colour(value);
            let title = format!("[{}, {}] -> {value}", rows.label(spot.0), columns.label(spot.1));
            boxes.append(titled(rectangle(self.at(spot), self.size).set("fill", colour.hex()), &title));
            if has_values {
                let text = shapes::small_label(&value.to_string(), self.middle(spot));
                values.append(if colour.is_dark() { text.set("fill", "white") } else { text });
            }
        }
        Group::new().add(boxes).add(values)
    }

    /// One path a colour.
    fn merged_cells(&self) -> Group {
        let (width, height) = (rounded(self.size.0), rounded(self.size.1));
        let mut paths = BTreeMap::<Colour, String>::new();
        for (&spot, value) in &self.grid.cells {
            let outline = format!("M{}h{width}v{height}h-{width}z", pair(self.at(spot)));
            paths.entry(self.scale.colour(value)).or_default().push_str(&outline);
        }
        paths.into_iter().fold(Group::new(), |group, (colour, data)| group.add(path(data).set("fill", colour.hex())))
    }
}
