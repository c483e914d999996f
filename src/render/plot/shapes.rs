//! What all drawings are made of: the page, lines, labels and marks.

use std::f64::consts::TAU;

use svg::node::element::{Circle, Definitions, Element, Group, Marker, Path, Rectangle, Text, Title};
use svg::{Document, Node};

use super::palette::ARROW_COLOURS;

pub type Position = (f64, f64);

pub const FONT_SIZE: f64 = 13.0;
pub const SMALL_FONT_SIZE: f64 = 11.0;
/// A generous width of one character.
pub const LETTER: f64 = 7.6;
/// The longer side of the plotted area. A larger plot gets a finer lattice.
pub const LONGEST_SIDE: f64 = 1000.0;
/// Up to this many points and arrows, each is an element of its own with a `<title>`. More share paths,
/// which keeps the file a size that viewers open.
pub const MOST_TITLED: usize = 4096;
const LEGEND_LINE: f64 = 20.0;
const DASHES: [&str; 3] = ["none", "5 2", "1.5 2"];

pub fn blank_page(width: f64, height: f64) -> Document {
    let (width, height) = (width.ceil(), height.ceil());
    Document::new()
        .set("viewBox", (0, 0, width, height))
        .set("width", width)
        .set("height", height)
        .set("font-family", "Helvetica, Arial, sans-serif")
        .set("font-size", FONT_SIZE)
        .add(Rectangle::new().set("width", width).set("height", height).set("fill", "white"))
}

pub fn text_width(text: &str) -> f64 {
    LETTER * text.chars().count() as f64
}

/// Tenths are fine enough, and keep the file the same on every machine. Adding 0 turns `-0` into `0`.
pub fn rounded(length: f64) -> f64 {
    (length * 10.0).round() / 10.0 + 0.0
}

pub fn pair((x, y): Position) -> String {
    format!("{},{}", rounded(x), rounded(y))
}

pub fn polyline(positions: &[Position]) -> String {
    format!("M{}", positions.iter().map(|&position| pair(position)).collect::<Vec<_>>().join("L"))
}

pub fn path(data: String) -> Path {
    Path::new().set("d", data)
}

pub fn rectangle((x, y): Position, (width, height): Position) -> Rectangle {
    let placed = Rectangle::new().set("x", rounded(x)).set("y", rounded(y));
    placed.set("width", rounded(width)).set("height", rounded(height))
}

/// Text whose middle is level with the position.
pub fn label(text: &str, (x, y): Position, anchor: &str) -> Text {
    Text::new(text).set("x", rounded(x)).set("y", rounded(y + 0.35 * FONT_SIZE)).set("text-anchor", anchor)
}

pub fn small_label(text: &str, (x, y): Position) -> Text {
    label(text, (x, y - 0.35 * (FONT_SIZE - SMALL_FONT_SIZE)), "middle").set("font-size", SMALL_FONT_SIZE)
}

pub fn axis_name(text: &str, position: Position, anchor: &str) -> Text {
    label(text, position, anchor).set("font-style", "italic")
}

/// The notation with the signs of mathematics.
pub fn typeset(text: &str) -> String {
    text.replace("->", "→").replace("<=", "≤").replace(">=", "≥").replace(" - ", " − ")
}

/// `element` with the text that a viewer shows under the pointer.
pub fn titled(element: impl Into<Element>, title: &str) -> Element {
    let mut element = element.into();
    element.append(Title::new(typeset(title)));
    element
}

pub fn faint_lines(data: String) -> Path {
    path(data).set("fill", "none").set("stroke", "black").set("stroke-opacity", 0.12).set("stroke-width", 0.75)
}

/// A disc, a square, a triangle, a diamond or a triangle on its tip.
pub fn mark(layer: usize, (x, y): Position, radius: f64) -> Element {
    let (corners, turn) = match layer % 5 {
        0 => return Circle::new().set("cx", rounded(x)).set("cy", rounded(y)).set("r", rounded(radius)).into(),
        1 => (4, 0.125),
        2 => (3, 0.0),
        3 => (4, 0.0),
        _ => (3, 0.5),
    };
    let angles = (0..corners).map(|corner| TAU * (turn + f64::from(corner) / f64::from(corners)));
    let positions: Vec<_> =
        angles.map(|angle| (x + 1.3 * radius * angle.sin(), y - 1.3 * radius * angle.cos())).collect();
    path(polyline(&positions) + "Z").into()
}

/// Many discs as one element: a line of no length with round ends is a disc.
pub fn discs(positions: impl Iterator<Item = Position>, radius: f64, colour: &str) -> Path {
    let data: String = positions.map(|position| format!("M{}h0", pair(position))).collect();
    path(data).set("stroke", colour).set("stroke-width", rounded(2.0 * radius)).set("stroke-linecap", "round")
}

pub fn arrow_style(index: usize) -> Group {
    let colour = index % ARROW_COLOURS.len();
    Group::new()
        .set("fill", "none")
        .set("stroke", ARROW_COLOURS[colour])
        .set("stroke-width", 1.1)
        .set("stroke-dasharray", DASHES[index % DASHES.len()])
        .set("marker-end", format!("url(#head{colour})"))
}

/// Arrows in one style, each with its title if it has one. Those without share a path, and have no heads.
/// A `scale` below 1 makes them thinner.
pub fn arrows(index: usize, shafts: impl Iterator<Item = (String, Option<String>)>, scale: f64) -> Group {
    let mut group = arrow_style(index).set("stroke-width", rounded(1.1 * scale.sqrt()).max(0.3));
    let mut shared = String::new();
    for (shaft, title) in shafts {
        match title {
            Some(title) => group.append(titled(path(shaft), &title)),
            None => shared += &shaft,
        }
    }
    if shared.is_empty() { group } else { group.add(path(shared).set("marker-end", "none")) }
}

/// The position that lies `distance` from `start` on the way to `end`, and not at its end.
pub fn towards(start: Position, end: Position, distance: f64) -> Position {
    let share = (distance / (end.0 - start.0).hypot(end.1 - start.1)).min(0.6);
    (start.0 + share * (end.0 - start.0), start.1 + share * (end.1 - start.1))
}

/// An arrow that comes back to where it starts, or next to it.
pub fn loop_at(start: Position, end: Position, scale: f64) -> String {
    let moved = |(x, y): Position, across: f64, up: f64| pair((x + scale * across, y - scale * up));
    format!(
        "M{}C{} {} {}",
        moved(start, -3.0, 4.0),
        moved(start, -14.0, 21.0),
        moved(end, 14.0, 22.0),
        moved(end, 3.0, 5.0)
    )
}

/// The heads for so many arrow styles.
pub fn arrowheads(count: usize) -> Definitions {
    let head = |(index, colour): (usize, &&str)| {
        let marker = Marker::new().set("id", format!("head{index}")).set("orient", "auto");
        let marker = marker.set("markerWidth", 7).set("markerHeight", 5).set("refX", 5.5).set("refY", 2.5);
        marker.add(path("M0,0L7,2.5L0,5L1.5,2.5Z".into()).set("fill", *colour))
    };
    ARROW_COLOURS.iter().take(count.max(1)).enumerate().map(head).fold(Definitions::new(), Definitions::add)
}

/// Lines of a sample and a text, one under another.
pub struct Legend {
    pub group: Group,
    /// The middle of the next sample.
    pub next: Position,
    pub right: f64,
}

impl Legend {
    pub fn at((left, top): Position) -> Legend {
        Legend { group: Group::new(), next: (left + 12.0, top), right: left }
    }

    /// A level line through the place of the next sample.
    pub fn dash(&self, half: f64) -> String {
        polyline(&[(self.next.0 - half, self.next.1), (self.next.0 + half, self.next.1)])
    }

    pub fn add(&mut self, sample: Group, text: &str) {
        let start = (self.next.0 + 20.0, self.next.1);
        self.group.append(sample);
        self.group.append(label(&typeset(text), start, "start"));
        self.right = self.right.max(start.0 + 0.9 * text_width(text) + 8.0);
        self.next.1 += LEGEND_LINE;
    }
}
