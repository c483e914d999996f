//! A scene as an SVG file. Spaces differ in shape as well as in colour, so it survives grey print.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use svg::Node;
use svg::node::element::{Group, Path};
use zpoly_sets::budget;
use zpoly_sets::error::Result;

use super::axis::Room;
use super::frame::Frame;
use super::outlines::outlines;
use super::palette::mark_colour;
use super::scene::{Arrows, End, Scene, Spot};
use super::shapes::{self, LETTER, Legend, Position, label, pair, path, polyline, text_width, titled};
use super::tiles;

pub const ROOM: Room = Room { columns: 1000, rows: 1000, medium: "a drawing" };

/// Where things stand on the page.
struct Page<'a> {
    scene: &'a Scene<'a>,
    frame: Frame,
    /// Whether each point and arrow is an element with a title.
    is_small: bool,
    /// The layers that share spots with another, so that their marks have to step aside.
    crowded: Vec<usize>,
    /// The two spots of each arrow.
    joined: BTreeSet<[Spot; 2]>,
}

pub fn draw(scene: &Scene) -> Result<String> {
    let layers = || 0..scene.layers.len();
    let meet = |a: usize, b: usize| a != b && !scene.layers[a].spots.is_disjoint(&scene.layers[b].spots);
    let points: usize = scene.layers.iter().map(|layer| layer.spots.len()).sum();
    let page = Page {
        scene,
        frame: Frame::around(scene),
        is_small: points + scene.arrows.iter().map(|it| it.ends.len()).sum::<usize>() <= shapes::MOST_TITLED,
        crowded: layers().filter(|&layer| layers().any(|other| meet(layer, other))).collect(),
        joined: scene.arrows.iter().flat_map(|arrows| &arrows.ends).map(|ends| ends.map(|end| end.spot)).collect(),
    };
    let (frame, legend) = (&page.frame, page.legend());
    let width = (frame.right + 16.0 + text_width(&scene.x.name)).max(frame.left + text_width(&scene.y.name));
    let mut document = shapes::blank_page(width.max(legend.right), legend.next.1 - 2.0);
    document.append(shapes::arrowheads(scene.arrows.len()));
    let mut tile_labels = Group::new();
    for (index, tiling) in scene.tilings.iter().enumerate() {
        let (patches, labels) = tiles::draw(tiling, index, frame)?;
        document.append(patches);
        tile_labels.append(labels);
    }
    document = document.add(page.lattice()).add(page.axes()).add(outlines(scene, frame)?);
    for (index, arrows) in scene.arrows.iter().enumerate() {
        budget::check()?;
        document.append(page.arrows(arrows, index));
    }
    for layer in layers() {
        budget::check()?;
        document.append(page.marks(layer));
    }
    Ok(document.add(tile_labels).add(legend.group).to_string())
}

fn mark_style(layer: usize) -> Group {
    Group::new().set("fill", mark_colour(layer))
}

impl Page<'_> {
    fn end(&self, end: End) -> Position {
        let (x, y) = self.frame.at(end.spot);
        let Ok(turn) = self.crowded.binary_search(&end.layer) else { return (x, y) };
        let angle = TAU * (turn as f64 / self.crowded.len() as f64 + 0.375);
        let aside = (1.5 * self.frame.radius()).min(0.25 * self.frame.pitch);
        (x + aside * angle.cos(), y - aside * angle.sin())
    }

    /// The columns and the rows of the plane that have a label.
    fn ticks(&self) -> [Vec<usize>; 2] {
        let (Scene { x, y, .. }, pitch) = (self.scene, self.frame.pitch);
        let air = if pitch < 20.0 { 20.0 } else { 0.0 };
        [x.spaced_ticks(pitch, LETTER * (x.label_width() + 1) as f64 + air), y.spaced_ticks(pitch, 16.0 + air)]
    }

    /// A fine lattice has lines only at its labels.
    fn lattice(&self) -> Path {
        let Frame { left, right, top, bottom, pitch, .. } = self.frame;
        let Scene { x, y, strips, .. } = self.scene;
        let [columns, rows] = if pitch < 10.0 { self.ticks() } else { [x, y].map(|axis| (0..axis.count).collect()) };
        let rows = (0..strips.len()).chain(rows.into_iter().map(|row| row + strips.len()));
        let columns = columns.into_iter().map(|column| self.frame.at((column, 0)).0).map(|x| [(x, bottom), (x, top)]);
        let rows = rows.map(|row| self.frame.at((0, row)).1).map(|y| [(left, y), (right - 9.0, y)]);
        shapes::faint_lines(columns.chain(rows).map(|ends| polyline(&ends)).collect())
    }

    fn axes(&self) -> Group {
        let Frame { left, right, top, bottom, .. } = self.frame;
        let (Scene { x, y, strips, .. }, [columns, rows]) = (self.scene, self.ticks());
        let mut rules = shapes::arrow_style(0).add(path(polyline(&[(left, bottom), (right, bottom)])));
        let mut labels = Group::new().add(shapes::axis_name(&x.name, (right + 6.0, bottom), "start"));
        for column in columns {
            labels.append(label(&x.label(column), (self.frame.at((column, 0)).0, bottom + 13.0), "middle"));
        }
        if y.count > 0 {
            let foot = if strips.is_empty() { bottom } else { self.frame.at((0, strips.len())).1 + 18.0 };
            rules.append(path(polyline(&[(left, foot), (left, top - 10.0)])));
            labels.append(shapes::axis_name(&y.name, (left - 3.0, top - 23.0), "start"));
        }
        let rows = rows.into_iter().map(|place| (strips.len() + place, y.label(place)));
        for (row, text) in strips.iter().cloned().enumerate().chain(rows) {
            labels.append(label(&text, (left - 7.0, self.frame.at((0, row)).1), "end"));
        }
        Group::new().add(rules).add(labels)
    }

    fn marks(&self, layer: usize) -> Group {
        let ends = self.scene.layers[layer].spots.iter().map(|&spot| End { layer, spot });
        let radius = self.frame.radius();
        if !self.is_small {
            return Group::new().add(shapes::discs(ends.map(|end| self.end(end)), radius, mark_colour(layer)));
        }
        let marks = ends.map(|end| titled(shapes::mark(layer, self.end(end), radius), &self.scene.name_of(end)));
        marks.fold(mark_style(layer), Group::add)
    }

    fn arrows(&self, arrows: &Arrows, index: usize) -> Group {
        let title = |from, to| format!("{} -> {}", self.scene.name_of(from), self.scene.name_of(to));
        let shafts =
            arrows.ends.iter().map(|&[from, to]| (self.arrow(from, to), self.is_small.then(|| title(from, to))));
        shapes::arrows(index, shafts, self.frame.scale())
    }

    /// A straight arrow, a bent one if it would run over a lattice point or its own reverse, or a loop.
    fn arrow(&self, from: End, to: End) -> String {
        let (start, end) = (self.end(from), self.end(to));
        if from.spot == to.spot {
            return shapes::loop_at(start, end, self.frame.scale());
        }
        let (across, up) = (from.spot.0.abs_diff(to.spot.0), from.spot.1.abs_diff(to.spot.1));
        let passes_a_point = (2..=across.max(up)).any(|parts| across % parts == 0 && up % parts == 0);
        let (dx, dy) = (end.0 - start.0, end.1 - start.1);
        let length = dx.hypot(dy);
        let bend = match (passes_a_point, self.joined.contains(&[to.spot, from.spot])) {
            (true, _) => (0.25 * length).min(1.1 * self.frame.pitch),
            (false, true) => 0.2 * self.frame.pitch,
            _ => 0.0,
        };
        let control = (start.0 + dx / 2.0 + bend * dy / length, start.1 + dy / 2.0 - bend * dx / length);
        let gap = self.frame.radius() + 2.0 * self.frame.scale();
        let [start, end] = [start, end].map(|position| shapes::towards(position, control, gap));
        if bend == 0.0 { polyline(&[start, end]) } else { format!("M{}Q{} {}", pair(start), pair(control), pair(end)) }
    }

    fn legend(&self) -> Legend {
        let scene = self.scene;
        let mut legend = Legend::at((self.frame.left, self.frame.bottom + 42.0));
        for (index, layer) in scene.layers.iter().enumerate() {
            let shape = if self.is_small { index } else { 0 };
            legend.add(mark_style(index).add(shapes::mark(shape, legend.next, 4.0)), &layer.label);
        }
        for (index, arrows) in scene.arrows.iter().enumerate() {
            legend.add(shapes::arrow_style(index).add(path(legend.dash(12.0))), &arrows.part.label);
        }
        for tiling in &scene.tilings {
            legend.add(tiles::patch(&legend.dash(6.0), 0, 11.0), tiling.label);
        }
        let notes = scene.layers.is_empty().then_some("no points").into_iter().chain(scene.caption.as_deref());
        notes.for_each(|note| legend.add(Group::new(), note));
        legend
    }
}
