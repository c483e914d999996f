//! A scene as a grid of characters.
//!
//! An arrow is one character between its source and the neighbour that it heads for. A single
//! shaft ends there, a double shaft goes further, and the legend says where to.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use zpoly_sets::num::Int;
use zpoly_sets::set::Tuple;

use super::axis::Room;
use super::boundary::HalfSpace;
use super::scene::{Arrows, Scene, Spot, point_text};
use crate::render::{Style, counted};

const MARKS: &str = "●■▲◆★▼○□△◇☆▽ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789#$%&@?=+<>~^";
const TILE_MARKS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
const SHARED: Glyph = Glyph('◉', None);
const LATTICE: Glyph = Glyph('·', Some(2));
const SHADE: char = '░';
/// The columns and the lines from one spot to the next where a polygon lies between them, if there is room.
const PITCHES_FOR_REGIONS: [(usize, usize); 3] = [(16, 6), (10, 4), (5, 2)];
/// There is room up to so many lines.
const TALLEST_REGION: usize = 30;
/// Blue, red, green, magenta, yellow and cyan.
const COLOURS: [u8; 6] = [94, 31, 32, 35, 33, 36];
/// By the sign of the step up, from the top, and of the step to the right.
const NEAR: [[char; 3]; 3] = [['↖', '↑', '↗'], ['←', '↺', '→'], ['↙', '↓', '↘']];
const FAR: [[char; 3]; 3] = [['⇖', '⇑', '⇗'], ['⇐', '↺', '⇒'], ['⇙', '⇓', '⇘']];
/// The most distances, or else pairs, that the legend lists for one map.
const MOST_LISTED: usize = 12;
/// The width of a picture that goes to no terminal.
const WIDEST: usize = 240;

pub const ROOM: Room = Room { columns: 200, rows: 120, medium: "a plot in text" };

/// A character and its ANSI attribute.
#[derive(Clone, Copy, PartialEq)]
struct Glyph(char, Option<u8>);

impl Glyph {
    fn nth(marks: &str, index: usize) -> Glyph {
        Glyph(marks.chars().cycle().nth(index % marks.chars().count()).unwrap_or('?'), colour(index))
    }

    fn text(self, style: Style) -> String {
        match self {
            Glyph(character, Some(code)) if style.colour => format!("\x1b[{code}m{character}\x1b[0m"),
            Glyph(character, _) => character.into(),
        }
    }
}

fn colour(index: usize) -> Option<u8> {
    Some(COLOURS[index % COLOURS.len()])
}

/// Characters by line, from the bottom, and by column.
struct Canvas {
    glyphs: BTreeMap<(usize, usize), Glyph>,
    /// The columns and the lines from one spot to the next.
    pitch: (usize, usize),
}

pub fn draw(scene: &Scene, style: Style) -> String {
    if scene.x.count == 0 {
        return "There are no points to plot.".into();
    }
    let row_labels: Vec<String> =
        scene.strips.iter().cloned().chain((0..scene.y.count).map(|y| scene.y.label(y))).collect();
    let margin = row_labels.iter().map(String::len).max().unwrap_or(0);
    let width = style.width.unwrap_or(WIDEST);
    let room = width.saturating_sub(margin + 4 + scene.x.label_width());
    let pitches: &[usize] = if scene.arrows.is_empty() { &[3, 2] } else { &[4, 2] };
    let pitch = pitches.iter().copied().find(|pitch| pitch * (scene.x.count - 1) <= room).unwrap_or(2);
    let fits = |(across, up): &(usize, usize)| {
        scene.has_regions() && across * (scene.x.count - 1) <= room && up * (scene.rows() - 1) <= TALLEST_REGION
    };
    let (pitch, lines) =
        PITCHES_FOR_REGIONS.into_iter().find(fits).unwrap_or((pitch, 1 + usize::from(!scene.arrows.is_empty())));
    let mut canvas = Canvas { glyphs: BTreeMap::new(), pitch: (pitch, lines) };
    canvas.put_regions(scene);
    canvas.put_points(scene);
    canvas.put_arrows(scene);

    let mut lines = Vec::new();
    let band_width = room / pitch + 1;
    // What is too wide goes on in further bands below.
    for band in (0..scene.x.count).step_by(band_width).map(|first| first..scene.x.count.min(first + band_width)) {
        lines.extend((scene.y.count > 0).then(|| format!("{:margin$} {}", "", scene.y.name)));
        for line in (0..=(scene.rows() - 1) * canvas.pitch.1).rev() {
            let label = Some(&*row_labels[line / canvas.pitch.1]).filter(|_| line % canvas.pitch.1 == 0);
            let rule = if label.is_some() { '┤' } else { '│' };
            lines.push(format!("{:>margin$} {rule}{}", label.unwrap_or(""), canvas.line(line, &band, style)));
        }
        let axis = x_axis(scene, &band, pitch, width.saturating_sub(margin + 1));
        lines.extend(axis.into_iter().map(|line| format!("{:margin$} {line}", "")));
    }
    lines.extend(legend(scene, &canvas, style));
    lines.join("\n")
}

impl Canvas {
    fn place(&self, (column, row): Spot) -> (usize, usize) {
        (row * self.pitch.1, column * self.pitch.0)
    }

    /// Shades the characters whose middles lie in a polyhedron, or if it is too thin for that, those that it crosses.
    fn put_regions(&mut self, scene: &Scene) {
        let (axes, (across, up)) = ([&scene.x, &scene.y], self.pitch);
        let size = [1.0 / across as f64, 1.0 / up as f64, 0.0];
        for (index, layer) in scene.layers.iter().enumerate().filter(|(_, layer)| !layer.extents.is_empty()) {
            let (first, last) = layer.strip.map_or((scene.strips.len(), scene.rows() - 1), |row| (row, row));
            let columns = || 0..=(scene.x.count - 1) * across;
            let places: Vec<_> =
                (first * up..=last * up).flat_map(|line| columns().map(move |it| (line, it))).collect();
            for constraints in layer.boundaries {
                let sides: Vec<HalfSpace> = constraints.iter().map(|it| HalfSpace::of(it, &axes)).collect();
                let within = |share: f64| {
                    let is_inside = |&&(line, column): &&(usize, usize)| {
                        let middle = [column as f64 * size[0], (line - first * up) as f64 * size[1], 0.0];
                        sides.iter().all(|side| side.holds_near(middle, size.map(|length| share * length)))
                    };
                    places
                        .iter()
                        .filter(is_inside)
                        .map(|&place| (place, Glyph(SHADE, colour(index))))
                        .collect::<Vec<_>>()
                };
                let (inside, crossed) = (within(0.0), within(0.49));
                self.glyphs.extend(if 3 * inside.len() < crossed.len() { crossed } else { inside });
            }
        }
    }

    fn put_points(&mut self, scene: &Scene) {
        let lattice = (0..scene.rows()).flat_map(|row| (0..scene.x.count).map(move |column| (column, row)));
        self.put_over(lattice.map(|spot| (spot, LATTICE)));
        let layers = scene.layers.iter().enumerate();
        self.put_over(
            layers.flat_map(|(index, layer)| layer.spots.iter().map(move |&spot| (spot, Glyph::nth(MARKS, index)))),
        );
        let tiles = scene.tilings.iter().flat_map(|tiling| tiling.tiles.values().enumerate());
        self.put_over(
            tiles.flat_map(|(index, tile)| tile.iter().map(move |&spot| (spot, Glyph::nth(TILE_MARKS, index)))),
        );
    }

    /// Draws over what is there. Where two of the new glyphs differ at one spot, that gets a glyph for both.
    fn put_over(&mut self, glyphs: impl Iterator<Item = (Spot, Glyph)>) {
        let mut new = BTreeMap::new();
        for (spot, glyph) in glyphs {
            let known = new.entry(self.place(spot)).or_insert(glyph);
            *known = if *known == glyph { glyph } else { SHARED };
        }
        self.glyphs.extend(new);
    }

    fn put_arrows(&mut self, scene: &Scene) {
        for (index, arrows) in scene.arrows.iter().enumerate() {
            for [from, to] in arrows.ends.iter().map(|ends| ends.map(|end| end.spot)) {
                let (right, up) = (to.0.cmp(&from.0) as isize, to.1.cmp(&from.1) as isize);
                let shafts = if is_far(from, to) { FAR } else { NEAR };
                let glyph = Glyph(shafts[(1 - up) as usize][(1 + right) as usize], colour(index + scene.layers.len()));
                let (line, column) = self.place(from);
                let across = if from == to { 1 } else { right * (self.pitch.0 / 2) as isize };
                let place = (line.saturating_add_signed(up), column.saturating_add_signed(across));
                self.glyphs.entry(place).and_modify(|known| *known = crossing(*known, glyph)).or_insert(glyph);
            }
        }
    }

    fn line(&self, line: usize, band: &Range<usize>, style: Style) -> String {
        let (mut text, mut end) = (String::new(), band.start * self.pitch.0);
        for (&(_, column), glyph) in self.glyphs.range((line, end)..(line, band.end * self.pitch.0)) {
            text += &" ".repeat(column + 1 - end);
            text += &glyph.text(style);
            end = column + 2;
        }
        text
    }
}

fn is_far(from: Spot, to: Spot) -> bool {
    from.0.abs_diff(to.0).max(from.1.abs_diff(to.1)) > 1
}

/// What stands for two arrows in one place.
fn crossing(a: Glyph, b: Glyph) -> Glyph {
    let alike = ["→⇒", "←⇐", "↑⇑", "↓⇓", "↗⇗", "↖⇖", "↘⇘", "↙⇙", "→⇒←⇐↔", "↑⇑↓⇓↕", "↗⇗↙⇙⤢", "↖⇖↘⇘⤡"];
    let both = alike.iter().find(|group| group.contains(a.0) && group.contains(b.0));
    let character = if a.0 == b.0 { a.0 } else { both.and_then(|group| group.chars().last()).unwrap_or('╳') };
    Glyph(character, a.1.filter(|_| a.1 == b.1))
}

/// The rule and the labels under it. The name has a line of its own if the rule leaves it no room.
fn x_axis(scene: &Scene, band: &Range<usize>, pitch: usize, width: usize) -> Vec<String> {
    let mut rule = vec!['─'; (band.len() - 1) * pitch + 4];
    rule[0] = '└';
    let mut labels = String::new();
    for tick in scene.x.ticks(band.clone(), (scene.x.label_width() + 1).div_ceil(pitch)) {
        let column = (tick - band.start) * pitch + 2;
        rule[column] = '┬';
        labels = format!("{labels:column$}{}", scene.x.label(tick));
    }
    let (name, length, rule) = (&scene.x.name, rule.len(), String::from_iter(rule));
    if length + name.len() < width {
        vec![format!("{rule} {name}"), labels]
    } else {
        vec![rule, labels, format!("  {name}")]
    }
}

fn legend(scene: &Scene, canvas: &Canvas, style: Style) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, layer) in scene.layers.iter().enumerate() {
        let is_covered = !scene.tilings.is_empty() && !canvas.glyphs.values().any(|&it| it == Glyph::nth(MARKS, index));
        let mark = if is_covered { " ".into() } else { Glyph::nth(MARKS, index).text(style) };
        lines.push(format!("{mark} {}: {}", layer.label, counted(layer.spots.len(), "point")));
    }
    lines.extend(scene.has_regions().then(|| format!("{SHADE} the rational points")));
    for tiling in &scene.tilings {
        let mark = Glyph::nth(TILE_MARKS, 0).text(style);
        lines.push(format!("{mark} {}: {}, one letter each", tiling.label, counted(tiling.tiles.len(), "tile")));
        if tiling.tiles.len() > TILE_MARKS.len() {
            lines.push(format!(
                "  the letters repeat after {}; `plot \"file.svg\" X` labels each tile",
                TILE_MARKS.len()
            ));
        }
    }
    if canvas.glyphs.values().any(|&glyph| glyph == SHARED) {
        lines.push(format!("{} in more than one", SHARED.0));
    }
    for (index, arrows) in scene.arrows.iter().enumerate() {
        let mark = Glyph('→', colour(index + scene.layers.len())).text(style);
        lines.push(format!("{mark} {}: {}", arrows.part.label, counted(arrows.ends.len(), "arrow")));
        lines.extend(destinations(arrows).into_iter().map(|line| format!("  {line}")));
    }
    lines.extend(scene.caption.iter().map(|caption| format!("  with {caption}")));
    lines
}

/// Where arrows go: their distances if those are few, and otherwise the pairs that go far.
fn destinations(arrows: &Arrows) -> Vec<String> {
    let vector = |values: &[Int]| point_text(None, values);
    let inputs = arrows.part.space.input().map_or(0, Tuple::len);
    let pairs = arrows.part.points.iter().map(|point| point.split_at(inputs));
    let far: Vec<_> = pairs.clone().zip(&arrows.ends).filter(|(_, [from, to])| is_far(from.spot, to.spot)).collect();
    let distances: BTreeSet<Vec<Int>> =
        pairs.map(|(from, to)| from.iter().zip(to).map(|(a, b)| b - a).collect()).collect();
    let mut lines = Vec::new();
    if 2 * inputs == arrows.part.space.len() && distances.len() <= 4 {
        lines.push(format!("by {}", distances.iter().map(|distance| vector(distance)).collect::<Vec<_>>().join(", ")));
        lines.extend((!far.is_empty()).then(|| "⇒ goes further than the next point".into()));
    } else {
        let listed = far.iter().take(MOST_LISTED);
        lines.extend(listed.map(|((from, to), _)| format!("{} ⇒ {}", vector(from), vector(to))));
        if let Some(rest @ 1..) = far.len().checked_sub(MOST_LISTED) {
            lines.push(format!("... and {rest} more that go far; `plot \"file.svg\" X` draws them all"));
        }
    }
    lines
}
