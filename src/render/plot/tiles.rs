//! Tiles in a drawing. Each has a hue of its own and is labelled with its coordinates.
//!
//! A. M. Andrew, "Another efficient algorithm for convex hulls in two dimensions", 1979.

use std::collections::BTreeSet;

use svg::Node;
use svg::node::element::Group;
use zpoly_sets::budget;
use zpoly_sets::error::Result;
use zpoly_sets::num::Int;

use super::frame::Frame;
use super::palette::Colour;
use super::scene::{Spot, Tiling, point_text};
use super::shapes::{self, Position, path, polyline, rectangle, rounded, text_width, titled};

const LABEL_HEIGHT: f64 = 14.0;

/// The tiles, and their labels, which go on top of the rest. A tile is its hull with a rounded margin, or
/// else a patch and a label on each of its points. A later tiling lies inside an earlier one.
pub fn draw(tiling: &Tiling, index: usize, frame: &Frame) -> Result<(Group, Group)> {
    let members: Vec<Vec<Spot>> = tiling.tiles.values().cloned().collect();
    let hulls = outlines(&members)?;
    let shape = |corners: &[Spot]| polyline(&corners.iter().map(|&spot| frame.at(spot)).collect::<Vec<_>>()) + "Z";
    let width = frame.pitch * 0.52 / (1.0 + 0.3 * index as f64);
    let (mut patches, mut labels) = (Group::new(), Group::new().set("pointer-events", "none"));
    for (number, (coordinates, spots)) in tiling.tiles.iter().enumerate() {
        budget::check()?;
        let (outline, places) = match &hulls {
            Some(hulls) if spots.len() > 1 => (shape(&hulls[number]), vec![middle(spots, frame)]),
            _ => (
                spots.iter().map(|&spot| shape(&[spot, spot])).collect(),
                spots.iter().map(|&spot| frame.at(spot)).collect(),
            ),
        };
        let patch = patch(&outline, number, width);
        if members.len() <= shapes::MOST_TITLED {
            patches.append(titled(patch, &point_text(tiling.tuple, coordinates)));
        } else {
            patches.append(patch);
        }
        let text = coordinates.iter().map(Int::to_string).collect::<Vec<_>>().join(",");
        let room = frame.pitch * ((spots.len() / places.len()) as f64).sqrt();
        if room >= (0.8 * text_width(&text) + 8.0).max(2.0 * LABEL_HEIGHT) {
            let lowered = |(x, y): Position| (x, y + (LABEL_HEIGHT + 2.0) * index as f64);
            places.into_iter().for_each(|place| labels.append(badge(&text, lowered(place), number)));
        }
    }
    Ok((patches, labels))
}

/// A shape, grown by half of `width` on every side, with an edge.
pub fn patch(shape: &str, number: usize, width: f64) -> Group {
    let (fill, edge) = (Colour::nth(number, 0.9).hex(), Colour::nth(number, 0.68).hex());
    let grown = |colour: &str, width: f64| path(shape.into()).set("stroke", colour).set("stroke-width", rounded(width));
    let group = Group::new().set("fill", &*fill).set("stroke-linejoin", "round").set("stroke-linecap", "round");
    group.add(grown(&edge, width + (0.2 * width).min(2.0))).add(grown(&fill, width))
}

/// Near the centre of `spots`, and between four lattice points, so that a label there hides none.
fn middle(spots: &[Spot], frame: &Frame) -> Position {
    let mean = |part: fn(&Spot) -> usize| spots.iter().map(part).sum::<usize>() / spots.len();
    let ((x, y), half) = (frame.at((mean(|spot| spot.0), mean(|spot| spot.1))), frame.pitch / 2.0);
    let extends = |part: fn(&Spot) -> usize| spots.iter().any(|spot| part(spot) != part(&spots[0]));
    (if extends(|spot| spot.0) { x + half } else { x }, if extends(|spot| spot.1) { y - half } else { y })
}

fn badge(text: &str, (x, y): Position, number: usize) -> Group {
    let width = (0.75 * text_width(text) + 6.0).max(LABEL_HEIGHT);
    let plate = rectangle((x - width / 2.0, y - LABEL_HEIGHT / 2.0), (width, LABEL_HEIGHT)).set("rx", 7);
    Group::new()
        .add(plate.set("fill", "white").set("stroke", Colour::nth(number, 0.6).hex()))
        .add(shapes::small_label(text, (x, y)).set("fill", Colour::nth(number, 0.22).hex()))
}

/// The corners of each tile's convex hull; `None` if a hull would take in a point that belongs
/// only to other tiles, as with a cyclic distribution.
fn outlines(tiles: &[Vec<Spot>]) -> Result<Option<Vec<Vec<Spot>>>> {
    let all: BTreeSet<Spot> = tiles.iter().flatten().copied().collect();
    let mut outlines = Vec::new();
    for tile in tiles {
        budget::check()?;
        let members: BTreeSet<Spot> = tile.iter().copied().collect();
        let corners = hull(&members);
        let edges = || corners.iter().zip(corners.iter().cycle().skip(1));
        let is_inside = |&spot: &Spot| edges().all(|(&from, &to)| turn(from, to, spot) >= 0);
        let (Some(first), Some(last)) = (members.first(), members.last()) else { continue };
        if all.range(first..=last).any(|spot| !members.contains(spot) && is_inside(spot)) {
            return Ok(None);
        }
        outlines.push(corners);
    }
    Ok(Some(outlines))
}

/// The corners, anticlockwise.
fn hull(spots: &BTreeSet<Spot>) -> Vec<Spot> {
    if spots.len() < 3 {
        return spots.iter().copied().collect();
    }
    [chain(spots.iter()), chain(spots.iter().rev())].concat()
}

/// One side of the hull, without its last corner.
fn chain<'a>(spots: impl Iterator<Item = &'a Spot>) -> Vec<Spot> {
    let mut chain: Vec<Spot> = Vec::new();
    for &spot in spots {
        while matches!(chain[..], [.., a, b] if turn(a, b, spot) <= 0) {
            chain.pop();
        }
        chain.push(spot);
    }
    chain.pop();
    chain
}

/// Positive if the path through `a`, `b` and `c` turns left.
fn turn(a: Spot, b: Spot, c: Spot) -> i64 {
    let [a, b, c] = [a, b, c].map(|(x, y)| (x as i64, y as i64));
    (b.0 - a.0) * (c.1 - a.1) - (b.1 - a.1) * (c.0 - a.0)
}

#[cfg(test)]
mod tests {
    use super::outlines;

    #[test]
    fn a_hull_that_would_hide_another_tile_is_not_drawn() {
        let square: Vec<_> = (0..3).flat_map(|x| (0..3).map(move |y| (x, y))).collect();
        let corners = vec![(0, 0), (2, 0), (2, 2), (0, 2)];
        assert_eq!(outlines(&[square, vec![(3, 1)]]), Ok(Some(vec![corners.clone(), vec![(3, 1)]])));
        assert_eq!(outlines(&[corners, vec![(1, 1)]]), Ok(None));
    }
}
