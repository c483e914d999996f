//! Draws the constraints that bound each set of two dimensions, and writes each along its edge.
//! A rational set of one dimension gets bars.

use svg::Node;
use svg::node::element::Group;
use zpoly_sets::budget;
use zpoly_sets::error::Result;

use super::boundary::{HalfSpace, Vector, edge, polygon};
use super::frame::{Frame, MARGIN};
use super::palette::mark_colour;
use super::scene::Scene;
use super::shapes::{self, Position, path, polyline, rounded, text_width, titled, typeset};

/// From an edge to the middle of its text.
const TEXT_DISTANCE: f64 = 17.0;
/// Texts whose letters come closer than this would run into each other.
const CLEARANCE: f64 = 12.0;

pub fn outlines(scene: &Scene, frame: &Frame) -> Result<Group> {
    let axes = [&scene.x, &scene.y];
    let window = HalfSpace::around(&axes, 0.6 * MARGIN / frame.pitch);
    let line = |corners: &[Vector]| polyline(&corners.iter().map(|&it| frame.in_plane(it)).collect::<Vec<_>>());
    let (mut all, mut written) = (Group::new(), Vec::new());
    for (index, layer) in scene.layers.iter().enumerate() {
        let colour = mark_colour(index);
        let mut lines = Group::new().set("stroke", colour).set("stroke-opacity", 0.6).set("stroke-linecap", "round");
        let opacity = if layer.extents.is_empty() { 0.08 } else { 0.16 };
        let mut texts = Group::new().set("fill", colour);
        // An interval is a bar along its strip, and a single point a bar without length.
        for extent in
            layer.extents.iter().filter(|it| layer.strip.is_some() || it.iter().all(|ends| ends[0] == ends[1]))
        {
            let end = |side: usize| {
                let place = |dim: usize| extent.get(dim).map_or(0.0, |ends| axes[dim].fractional_place(&ends[side]));
                let (x, y) = frame.in_plane([place(0), place(1), 0.0]);
                (x, layer.strip.map_or(y, |row| frame.at((0, row)).1))
            };
            lines.append(path(polyline(&[end(0), end(1)])).set("stroke-width", 5).set("stroke-opacity", 0.35));
        }
        for constraints in layer.boundaries.iter().filter(|_| layer.strip.is_none()) {
            budget::check()?;
            let own: Vec<HalfSpace> = constraints.iter().map(|it| HalfSpace::of(it, &axes)).collect();
            let sides = [&own[..], &window].concat();
            let corners = polygon(&sides);
            if !corners.is_empty() && scene.tilings.is_empty() {
                all.append(path(line(&corners) + "Z").set("fill", colour).set("fill-opacity", opacity));
            }
            for (constraint, side) in constraints.iter().zip(&own) {
                let (Some(text), Some(ends)) = (&constraint.text, edge(side, &HalfSpace::PAGE, &sides)) else {
                    continue;
                };
                lines.append(titled(path(line(&ends)), text));
                let ends = ends.map(|end| frame.in_plane(end));
                if let Some(label) = along(&typeset(text), ends, side.normal, &mut written) {
                    texts.append(label);
                }
            }
        }
        all = all.add(lines).add(texts);
    }
    Ok(all)
}

/// `text` on the outer side of an edge, where it keeps clear of the letters `written` so far.
fn along(text: &str, [a, b]: [Position; 2], inward: Vector, written: &mut Vec<Position>) -> Option<impl Node> {
    let (a, b) = if (rounded(a.0), -a.1) <= (rounded(b.0), -b.1) { (a, b) } else { (b, a) };
    let (length, width) = ((b.0 - a.0).hypot(b.1 - a.1), 0.8 * text_width(text));
    let outward = TEXT_DISTANCE / inward[0].hypot(inward[1]);
    let at = |distance: f64| {
        let share = distance / length;
        (a.0 + share * (b.0 - a.0) - outward * inward[0], a.1 + share * (b.1 - a.1) + outward * inward[1])
    };
    let letters = |middle: f64| (0..=8).map(move |step| at(middle + width * (f64::from(step) / 8.0 - 0.5)));
    let is_clear = |&middle: &f64| {
        letters(middle).all(|(x, y)| written.iter().all(|other| (x - other.0).hypot(y - other.1) > CLEARANCE))
    };
    let middle =
        [0.5, 0.25, 0.75].map(|share| share * length).into_iter().find(is_clear).filter(|_| length > 0.6 * width)?;
    written.extend(letters(middle));
    let ((x, y), angle) = (at(middle), (b.1 - a.1).atan2(b.0 - a.0).to_degrees());
    Some(
        shapes::small_label(text, (x, y))
            .set("transform", format!("rotate({} {})", rounded(angle), shapes::pair((x, y)))),
    )
}
