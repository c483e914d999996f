//! Sets and maps of three dimensions as an SVG file, seen from above and from the right.
//!
//! The first coordinate runs to the right and the second upwards, as in a flat plot, and the third
//! runs into the page. Far points are paler, and the edges of a set's constraints show its shape.

use std::collections::{BTreeMap, BTreeSet};

use svg::Node;
use svg::node::element::Group;
use zpoly_sets::budget;
use zpoly_sets::error::Result;
use zpoly_sets::num::Int;
use zpoly_sets::set::Tuple;
use zpoly_sets::sorting::Sorting;

use super::axis::Axis;
use super::boundary::{HalfSpace, Vector, edge};
use super::gather::{Contents, Part, Role};
use super::palette::{Colour, mark_colour};
use super::scene::{axis_of, point_text};
use super::shapes::{self, LETTER, Legend, Position, label, path, polyline, text_width, titled};

const MOST_PLACES: usize = 200;
const WIDEST_PITCH: f64 = 64.0;
/// One step into the page, as a share of a step across and up. Few small multiples of it come near a
/// whole step, so few points hide others.
const DEPTH: Position = (0.43, 0.29);

/// A place on each axis.
type Spot = [usize; 3];

/// A point of a space, and the tile that it lies in.
struct Dot<'a> {
    tuple: Option<&'a Tuple>,
    layer: usize,
    tile: Option<(usize, String)>,
}

struct Page {
    axes: [Axis; 3],
    pitch: f64,
    /// Where the first place of all three axes stands.
    origin: Position,
}

pub fn draw(contents: &Contents) -> Result<String> {
    let page = Page::new(contents)?;
    let (right, _) = page.at([0, 1, 2].map(|dim| page.last(dim)));
    let mut legend = Legend::at((page.origin.0, page.origin.1 + 56.0));
    let is_small = contents.parts.iter().map(|part| part.points.len()).sum::<usize>() <= shapes::MOST_TITLED;
    let with_role = |role: Role| contents.parts.iter().filter(move |part| part.role == role);

    let mut picture = page.walls();
    let mut dots = BTreeMap::new();
    for (layer, part) in with_role(Role::Points).enumerate() {
        picture.append(page.edges(part)?.set("stroke", mark_colour(layer)));
        let dot = |point: &Vec<Int>| {
            ((page.spot(point), part.space.output()), Dot { tuple: part.space.output(), layer, tile: None })
        };
        dots.extend(part.points.iter().map(dot));
        let sample = shapes::mark(layer, legend.next, 4.0);
        legend.add(Group::new().set("fill", mark_colour(layer)).add(sample), &part.label);
    }
    // The points that only maps have.
    let layer = with_role(Role::Points).count();
    for (index, part) in with_role(Role::Arrows).enumerate() {
        for point in &part.points {
            for (tuple, end) in [(part.space.input(), &point[..3]), (part.space.output(), &point[3..])] {
                dots.entry((page.spot(end), tuple)).or_insert(Dot { tuple, layer, tile: None });
            }
        }
        picture.append(page.arrows(part, index, is_small));
        legend.add(shapes::arrow_style(index).add(path(legend.dash(12.0))), &part.label);
    }
    for part in with_role(Role::Tiles) {
        let tiles: Vec<&[Int]> = BTreeSet::from_iter(part.points.iter().map(|point| &point[3..])).into_iter().collect();
        for (member, tile) in part.points.iter().map(|point| point.split_at(3)) {
            let tuple = part.space.input();
            let dot = dots.entry((page.spot(member), tuple)).or_insert(Dot { tuple, layer, tile: None });
            dot.tile = Some((tiles.partition_point(|other| *other < tile), point_text(part.space.output(), tile)));
        }
        legend.add(Group::new(), &format!("{}: one colour for each tile", part.label));
    }
    contents.caption().into_iter().for_each(|caption| legend.add(Group::new(), &caption));
    let mut dots: Vec<(Spot, Dot)> = dots.into_iter().map(|((spot, _), dot)| (spot, dot)).collect();
    dots.order_by_key(|(spot, _)| std::cmp::Reverse(spot[2]));
    picture.append(page.dots(&dots, is_small));

    let labels = LETTER * page.axes[2].label_width() as f64 + text_width(&page.axes[2].name);
    let document = shapes::blank_page((right + labels + 60.0).max(legend.right), legend.next.1);
    Ok(document.add(shapes::arrowheads(with_role(Role::Arrows).count())).add(picture).add(legend.group).to_string())
}

impl Page {
    fn new(contents: &Contents) -> Result<Page> {
        let axis = |dim: usize| {
            let columns = |part: &Part| if part.role == Role::Arrows { vec![dim, dim + 3] } else { vec![dim] };
            let sources = contents.parts.iter().flat_map(|part| columns(part).into_iter().map(move |it| (part, it)));
            let name = contents.parts[0].variables[dim].clone();
            axis_of(name, &sources.collect::<Vec<_>>(), MOST_PLACES, "places on an axis", "a view of three dimensions")
        };
        let axes = [axis(0)?, axis(1)?, axis(2)?];
        let [across, up, deep] = [0, 1, 2].map(|dim| axes[dim].count as f64 - 1.0);
        let (width, height) = (across + DEPTH.0 * deep, up + DEPTH.1 * deep);
        let pitch = (0.8 * shapes::LONGEST_SIDE / width.max(height).max(1.0)).min(WIDEST_PITCH);
        let left = 40.0 + LETTER * axes[1].label_width() as f64 + text_width(&axes[1].name);
        Ok(Page { axes, pitch, origin: (left, 30.0 + pitch * height) })
    }

    fn last(&self, dim: usize) -> f64 {
        self.axes[dim].count as f64 - 1.0
    }

    fn spot(&self, point: &[Int]) -> Spot {
        [0, 1, 2].map(|dim| self.axes[dim].place(&point[dim]))
    }

    fn at(&self, [across, up, deep]: Vector) -> Position {
        (self.origin.0 + self.pitch * (across + DEPTH.0 * deep), self.origin.1 - self.pitch * (up + DEPTH.1 * deep))
    }

    fn centre(&self, spot: Spot) -> Position {
        self.at(spot.map(|place| place as f64))
    }

    fn radius(&self) -> f64 {
        (0.09 * self.pitch + 0.6).min(5.0)
    }

    /// The floor, the left wall and the back wall with their lattice, and the labels along the front.
    fn walls(&self) -> Group {
        let [right, top, back] = [0, 1, 2].map(|dim| self.last(dim));
        let line = |corners: &[Vector]| polyline(&corners.iter().map(|&corner| self.at(corner)).collect::<Vec<_>>());
        let wall =
            |corners: &[Vector], fill: &str| path(line(corners) + "Z").set("fill", fill).set("stroke", "#b0b0b0");
        let mut walls = Group::new()
            .add(wall(&[[0.0, 0.0, 0.0], [right, 0.0, 0.0], [right, 0.0, back], [0.0, 0.0, back]], "#f0f0f0"))
            .add(wall(&[[0.0, 0.0, 0.0], [0.0, top, 0.0], [0.0, top, back], [0.0, 0.0, back]], "#f5f5f5"))
            .add(wall(&[[0.0, 0.0, back], [right, 0.0, back], [right, top, back], [0.0, top, back]], "#fbfbfb"));
        let [x, y, z] = &self.axes;
        let mut lattice = String::new();
        let mut tick = |axis: &Axis, place: usize, corners: [Vector; 3], (dx, dy): Position, anchor: &str| {
            let (x, y) = self.at(corners[0]);
            lattice += &line(&corners);
            walls.append(label(&axis.label(place), (x + dx, y + dy), anchor));
        };
        for place in x.spaced_ticks(self.pitch, LETTER * x.label_width() as f64 + 16.0) {
            let at = place as f64;
            tick(x, place, [[at, 0.0, 0.0], [at, 0.0, back], [at, top, back]], (-3.0, 17.0), "middle");
        }
        for place in y.spaced_ticks(self.pitch, 24.0) {
            let at = place as f64;
            tick(y, place, [[0.0, at, 0.0], [0.0, at, back], [right, at, back]], (-12.0, 0.0), "end");
        }
        for place in z.spaced_ticks(self.pitch * DEPTH.1, 13.0) {
            let at = place as f64;
            tick(z, place, [[right, 0.0, at], [0.0, 0.0, at], [0.0, top, at]], (14.0, 4.0), "start");
        }
        let (below, beside) = (self.at([right / 2.0, 0.0, 0.0]), self.at([right, 0.0, back / 2.0]));
        let past_labels = 30.0 + LETTER * z.label_width() as f64;
        walls
            .add(shapes::faint_lines(lattice))
            .add(shapes::axis_name(&x.name, (below.0 - 3.0, below.1 + 35.0), "middle"))
            .add(shapes::axis_name(&y.name, (10.0, self.at([0.0, top / 2.0, 0.0]).1), "start"))
            .add(shapes::axis_name(&z.name, (beside.0 + past_labels + 8.0, beside.1 + 12.0), "start"))
    }

    fn edges(&self, part: &Part) -> Result<svg::node::element::Path> {
        let axes = self.axes.each_ref();
        let mut data = BTreeSet::new();
        for constraints in &part.boundaries {
            let own: Vec<HalfSpace> = constraints.iter().map(|it| HalfSpace::of(it, &axes)).collect();
            let all = [own, HalfSpace::around(&axes, 0.0)].concat();
            for (index, a) in all.iter().enumerate() {
                budget::check()?;
                let edges = all[..index].iter().filter_map(|b| edge(a, b, &all));
                data.extend(edges.map(|mut ends| {
                    ends.order_by(|a, b| {
                        (a[0] + 0.1 * a[1] + 0.01 * a[2]).total_cmp(&(b[0] + 0.1 * b[1] + 0.01 * b[2]))
                    });
                    polyline(&ends.map(|end| self.at(end)))
                }));
            }
        }
        Ok(path(data.into_iter().collect()).set("fill", "none").set("stroke-opacity", 0.55).set("stroke-width", 1.3))
    }

    fn arrows(&self, part: &Part, index: usize, is_small: bool) -> Group {
        let shaft = |point: &[Int]| {
            let (from, to) = (self.centre(self.spot(&point[..3])), self.centre(self.spot(&point[3..])));
            if point[..3] == point[3..] {
                return shapes::loop_at(from, to, self.pitch / WIDEST_PITCH);
            }
            polyline(&[shapes::towards(from, to, self.radius() + 2.0), shapes::towards(to, from, self.radius() + 2.0)])
        };
        let title = |point: &[Int]| {
            format!(
                "{} -> {}",
                point_text(part.space.input(), &point[..3]),
                point_text(part.space.output(), &point[3..])
            )
        };
        let arrows = part.points.iter().map(|point| (shaft(point), is_small.then(|| title(point))));
        shapes::arrows(index, arrows, self.pitch / WIDEST_PITCH).set("opacity", 0.75)
    }

    /// The points have to be sorted from the back to the front, so that near ones cover far ones.
    fn dots(&self, dots: &[(Spot, Dot)], is_small: bool) -> Group {
        let colour = |dot: &Dot| match &dot.tile {
            Some((tile, _)) => Colour::nth(*tile, 0.45).hex(),
            None => mark_colour(dot.layer).into(),
        };
        let mut all = Group::new();
        for plane in dots.chunk_by(|a, b| a.0[2] == b.0[2]) {
            let distance = plane[0].0[2] as f64 / self.last(2).max(1.0);
            let radius = self.radius() * (1.0 - 0.25 * distance);
            let mut group = Group::new().set("opacity", shapes::rounded(100.0 - 55.0 * distance).round() / 100.0);
            if is_small {
                group.assign("stroke", "white");
                group.assign("stroke-width", 0.75);
                for (spot, dot) in plane {
                    let name = point_text(dot.tuple, &[0, 1, 2].map(|dim| self.axes[dim].value(spot[dim])));
                    let title = dot.tile.iter().fold(name, |name, (_, tile)| format!("{name} in {tile}"));
                    let mut mark = titled(shapes::mark(dot.layer, self.centre(*spot), radius), &title);
                    mark.assign("fill", colour(dot));
                    group.append(mark);
                }
            } else {
                let mut by_colour = BTreeMap::<String, Vec<Position>>::new();
                plane.iter().for_each(|(spot, dot)| by_colour.entry(colour(dot)).or_default().push(self.centre(*spot)));
                by_colour
                    .into_iter()
                    .for_each(|(colour, it)| group.append(shapes::discs(it.into_iter(), radius, &colour)));
            }
            all.append(group);
        }
        all
    }
}
