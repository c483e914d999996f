//! A scene as an SVG file. Spaces differ in shape as well as in colour, so it survives grey print.
//!
//! The colours are those of M. Okabe and K. Ito, which colour-blind readers can tell apart.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use svg::node::element::{Circle, Definitions, Group, Marker, Path, Rectangle, Text};
use svg::{Document, Node};

use super::scene::{End, Room, Scene, Spot, Tiling};
use super::tiles::{colours, outlines};
use crate::budget;
use crate::error::Result;

pub const ROOM: Room = Room { columns: 1000, rows: 1000, medium: "a drawing" };

const COLOURS: [&str; 7] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];
const ARROW_COLOURS: [&str; 5] = ["#333333", "#d55e00", "#009e73", "#cc79a7", "#0072b2"];
const DASHES: [&str; 3] = ["none", "5 2", "1.5 2"];
/// The fill and the edge.
const TILE_COLOURS: [(&str, &str); 6] = [
    ("#e3eff8", "#8db8d8"),
    ("#fdeccd", "#e0b060"),
    ("#d9f1e8", "#72bfa5"),
    ("#f6e1ec", "#d59cbb"),
    ("#faf6c8", "#c9c060"),
    ("#e6e6e6", "#a0a0a0"),
];
/// From one lattice point to the next.
const PITCH: f64 = 36.0;
const RADIUS: f64 = 4.0;
const FONT_SIZE: f64 = 13.0;
/// A generous width of one character.
const LETTER: f64 = 7.6;
const LEGEND_LINE: f64 = 20.0;

type Position = (f64, f64);

/// Where things stand on the page.
struct Page<'a> {
    scene: &'a Scene<'a>,
    /// The corner of the axes.
    origin: Position,
    /// The layers that share spots with another, so that their marks have to step aside.
    crowded: Vec<usize>,
    /// The two spots of each arrow.
    joined: BTreeSet<[Spot; 2]>,
}

pub fn draw(scene: &Scene) -> Result<String> {
    let layers = || 0..scene.layers.len();
    let meet = |a: usize, b: usize| a != b && !scene.layers[a].spots.is_disjoint(&scene.layers[b].spots);
    let margin = scene.strips.iter().map(String::len).fold(scene.y.label_width(), usize::max);
    let page = Page {
        scene,
        origin: (16.0 + LETTER * margin as f64, 40.0 + PITCH * (scene.rows() as f64 + 0.25)),
        crowded: layers().filter(|&layer| layers().any(|other| meet(layer, other))).collect(),
        joined: scene.arrows.iter().flat_map(|arrows| &arrows.ends).map(|ends| ends.map(|end| end.spot)).collect(),
    };
    let (legend, legend_size) = page.legend();
    let width = (page.right() + 16.0 + LETTER * scene.x.name.len() as f64)
        .max(page.origin.0 + legend_size.0)
        .max(page.origin.0 + LETTER * scene.y.name.len() as f64)
        .ceil();
    let height = (page.origin.1 + 40.0 + legend_size.1).ceil();
    let mut document = blank_page(width, height).add(arrowheads(scene.arrows.len().clamp(1, ARROW_COLOURS.len())));
    for (index, tiling) in scene.tilings.iter().enumerate() {
        document.append(page.tiles(tiling, index)?);
    }
    document = document.add(page.lattice()).add(page.axes());
    for (index, arrows) in scene.arrows.iter().enumerate() {
        budget::check()?;
        let paths = arrows.ends.iter().map(|&[from, to]| path(page.arrow(from, to)));
        document.append(paths.fold(arrow_style(index), Group::add));
    }
    for (layer, points) in scene.layers.iter().enumerate() {
        budget::check()?;
        let marks = points.spots.iter().map(|&spot| mark(layer, page.end(End { layer, spot })));
        document.append(marks.fold(mark_style(layer), Group::add));
    }
    Ok(document.add(legend).to_string())
}

pub fn blank_page(width: f64, height: f64) -> Document {
    Document::new()
        .set("viewBox", (0, 0, width, height))
        .set("width", width)
        .set("height", height)
        .set("font-family", "Helvetica, Arial, sans-serif")
        .set("font-size", FONT_SIZE)
        .add(Rectangle::new().set("width", width).set("height", height).set("fill", "white"))
}

impl Page<'_> {
    fn at(&self, (column, row): Spot) -> Position {
        (self.origin.0 + PITCH * (column as f64 + 0.75), self.origin.1 - PITCH * (row as f64 + 0.75))
    }

    fn end(&self, end: End) -> Position {
        let (x, y) = self.at(end.spot);
        let Ok(turn) = self.crowded.binary_search(&end.layer) else { return (x, y) };
        let angle = TAU * (turn as f64 / self.crowded.len() as f64 + 0.375);
        (x + 1.5 * RADIUS * angle.cos(), y - 1.5 * RADIUS * angle.sin())
    }

    fn right(&self) -> f64 {
        self.origin.0 + PITCH * (self.scene.x.count as f64 + 0.5)
    }

    fn lattice(&self) -> Path {
        let (left, bottom) = self.origin;
        let (right, top) = (self.right() - PITCH / 4.0, bottom - PITCH * (self.scene.rows() as f64 + 0.25));
        let columns = (0..self.scene.x.count).map(|column| self.at((column, 0)).0).map(|x| [(x, bottom), (x, top)]);
        let rows = (0..self.scene.rows()).map(|row| self.at((0, row)).1).map(|y| [(left, y), (right, y)]);
        let lines: String = columns.chain(rows).map(|ends| polyline(&ends)).collect();
        path(lines).set("stroke", "black").set("stroke-opacity", 0.12).set("stroke-width", 0.75)
    }

    fn axes(&self) -> Group {
        let Scene { x, y, strips, .. } = self.scene;
        let (left, bottom) = self.origin;
        let mut rules = arrow_style(0).add(path(polyline(&[self.origin, (self.right(), bottom)])));
        let mut labels =
            Group::new().add(label(&x.name, (self.right() + 6.0, bottom), "start").set("font-style", "italic"));
        for tick in x.ticks(0..x.count, ((x.label_width() + 1) as f64 * LETTER / PITCH).ceil() as usize) {
            labels.append(label(&x.label(tick), (self.at((tick, 0)).0, bottom + 13.0), "middle"));
        }
        if y.count > 0 {
            let foot = if strips.is_empty() { bottom } else { self.at((0, strips.len())).1 + PITCH / 2.0 };
            rules.append(path(polyline(&[(left, foot), (left, 30.0)])));
            labels.append(label(&y.name, (left - 3.0, 17.0), "start").set("font-style", "italic"));
        }
        for (row, text) in strips.iter().cloned().chain((0..y.count).map(|place| y.label(place))).enumerate() {
            labels.append(label(&text, (left - 7.0, self.at((0, row)).1), "end"));
        }
        Group::new().add(rules).add(labels)
    }

    /// Each tile as its hull with a rounded margin, or else each point in the colour of its tile.
    fn tiles(&self, tiling: &Tiling, index: usize) -> Result<Group> {
        let shape = |corners: &[Spot]| polyline(&corners.iter().map(|&spot| self.at(spot)).collect::<Vec<_>>()) + "Z";
        let width = PITCH * 0.52 / (1.0 + 0.3 * index as f64);
        let tiles: Vec<Group> = match outlines(&tiling.tiles)? {
            Some(outlines) => {
                let coloured = outlines.iter().zip(colours(&tiling.tiles));
                coloured.map(|(corners, colour)| patch(&shape(corners), colour, width)).collect()
            }
            None => {
                let dots = |tile: &Vec<Spot>| tile.iter().map(|&spot| shape(&[spot, spot])).collect::<String>();
                tiling.tiles.iter().enumerate().map(|(colour, tile)| patch(&dots(tile), colour, width)).collect()
            }
        };
        Ok(tiles.into_iter().fold(Group::new(), Group::add))
    }

    /// A straight arrow, a bent one if it would run over a lattice point or its own reverse, or a loop.
    fn arrow(&self, from: End, to: End) -> String {
        let (start, end) = (self.end(from), self.end(to));
        if from.spot == to.spot {
            let [a, b] = [(start.0 - 3.0, start.1 - 4.0), (end.0 + 3.0, end.1 - 5.0)];
            let [c, d] = [(a.0 - 11.0, a.1 - 17.0), (b.0 + 11.0, b.1 - 17.0)];
            return format!("M{}C{} {} {}", pair(a), pair(c), pair(d), pair(b));
        }
        let (across, up) = (from.spot.0.abs_diff(to.spot.0), from.spot.1.abs_diff(to.spot.1));
        let passes_a_point = (2..=across.max(up)).any(|parts| across % parts == 0 && up % parts == 0);
        let (dx, dy) = (end.0 - start.0, end.1 - start.1);
        let length = dx.hypot(dy);
        let bend = match (passes_a_point, self.joined.contains(&[to.spot, from.spot])) {
            (true, _) => (0.25 * length).min(1.1 * PITCH),
            (false, true) => 0.2 * PITCH,
            _ => 0.0,
        };
        let control = (start.0 + dx / 2.0 + bend * dy / length, start.1 + dy / 2.0 - bend * dx / length);
        let [start, end] = [start, end].map(|(x, y)| {
            let share = (RADIUS + 2.0) / (control.0 - x).hypot(control.1 - y);
            (x + share * (control.0 - x), y + share * (control.1 - y))
        });
        if bend == 0.0 { polyline(&[start, end]) } else { format!("M{}Q{} {}", pair(start), pair(control), pair(end)) }
    }

    /// The legend under the picture, and its size.
    fn legend(&self) -> (Group, Position) {
        let scene = self.scene;
        let mut entries: Vec<(Group, &str)> = Vec::new();
        let next = |count: usize| (self.origin.0 + 12.0, self.origin.1 + 42.0 + LEGEND_LINE * count as f64);
        for (index, layer) in scene.layers.iter().enumerate() {
            entries.push((mark_style(index).add(mark(index, next(entries.len()))), &layer.label));
        }
        let dash = |(x, y): Position, half: f64| polyline(&[(x - half, y), (x + half, y)]);
        for (index, arrows) in scene.arrows.iter().enumerate() {
            entries.push((arrow_style(index).add(path(dash(next(entries.len()), 12.0))), &arrows.part.label));
        }
        for tiling in &scene.tilings {
            entries.push((patch(&dash(next(entries.len()), 6.0), 0, 11.0), tiling.label));
        }
        entries.extend(scene.layers.is_empty().then(|| (Group::new(), "no points")));
        entries.extend(scene.caption.as_deref().map(|caption| (Group::new(), caption)));
        let longest = entries.iter().map(|(_, text)| text.len()).max().unwrap_or(0);
        let size = (40.0 + 0.85 * LETTER * longest as f64, LEGEND_LINE * entries.len() as f64);
        let mut legend = Group::new();
        for (line, (sample, text)) in entries.into_iter().enumerate() {
            let (x, y) = next(line);
            legend = legend.add(sample).add(label(&text.replace("->", "→"), (x + 20.0, y), "start"));
        }
        (legend, size)
    }
}

fn pair((x, y): Position) -> String {
    format!("{},{}", rounded(x), rounded(y))
}

/// Tenths are fine enough, and keep the file the same on every machine.
fn rounded(length: f64) -> f64 {
    (length * 10.0).round() / 10.0
}

fn polyline(positions: &[Position]) -> String {
    format!("M{}", positions.iter().map(|&position| pair(position)).collect::<Vec<_>>().join("L"))
}

fn path(data: String) -> Path {
    Path::new().set("d", data)
}

/// Text whose middle is level with the position.
fn label(text: &str, (x, y): Position, anchor: &str) -> Text {
    Text::new(text).set("x", rounded(x)).set("y", rounded(y + 0.35 * FONT_SIZE)).set("text-anchor", anchor)
}

/// A shape, grown by half of `width` on every side, with an edge.
fn patch(shape: &str, colour: usize, width: f64) -> Group {
    let (fill, edge) = TILE_COLOURS[colour % TILE_COLOURS.len()];
    let grown = |colour: &str, width: f64| path(shape.into()).set("stroke", colour).set("stroke-width", rounded(width));
    let group = Group::new().set("fill", fill).set("stroke-linejoin", "round").set("stroke-linecap", "round");
    group.add(grown(edge, width + 2.0)).add(grown(fill, width))
}

fn mark_style(layer: usize) -> Group {
    Group::new().set("fill", COLOURS[layer % COLOURS.len()])
}

/// A disc, a square, a triangle, a diamond or a triangle on its tip.
fn mark(layer: usize, (x, y): Position) -> Box<dyn Node> {
    let (corners, turn) = match layer % 5 {
        0 => return Circle::new().set("cx", rounded(x)).set("cy", rounded(y)).set("r", RADIUS).into(),
        1 => (4, 0.125),
        2 => (3, 0.0),
        3 => (4, 0.0),
        _ => (3, 0.5),
    };
    let angles = (0..corners).map(|corner| TAU * (turn + f64::from(corner) / f64::from(corners)));
    let positions: Vec<_> =
        angles.map(|angle| (x + 1.3 * RADIUS * angle.sin(), y - 1.3 * RADIUS * angle.cos())).collect();
    path(polyline(&positions) + "Z").into()
}

fn arrow_style(index: usize) -> Group {
    let colour = index % ARROW_COLOURS.len();
    Group::new()
        .set("fill", "none")
        .set("stroke", ARROW_COLOURS[colour])
        .set("stroke-width", 1.1)
        .set("stroke-dasharray", DASHES[index % DASHES.len()])
        .set("marker-end", format!("url(#head{colour})"))
}

fn arrowheads(count: usize) -> Definitions {
    let head = |(index, colour): (usize, &&str)| {
        let marker = Marker::new().set("id", format!("head{index}")).set("orient", "auto");
        let marker = marker.set("markerWidth", 7).set("markerHeight", 5).set("refX", 5.5).set("refY", 2.5);
        marker.add(path("M0,0L7,2.5L0,5L1.5,2.5Z".into()).set("fill", *colour))
    };
    ARROW_COLOURS[..count].iter().enumerate().map(head).fold(Definitions::new(), Definitions::add)
}
