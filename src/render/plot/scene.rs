//! Puts listed points on a lattice of columns and rows, which both kinds of picture draw.
//!
//! The first coordinate runs to the right and the second upwards. Each space of one dimension has
//! a row of its own, a *strip*, under the plane.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use zpoly_sets::budget;
use zpoly_sets::error::Result;
use zpoly_sets::num::Int;
use zpoly_sets::set::{Space, Tuple};
use zpoly_sets::sorting::Sorting;

use super::axis::{Axis, Room};
use super::gather::{Constraint, Contents, Part, Role, too_large};
use super::region::Extent;
use crate::render::listing::space_text;

/// A column, and a row counted from the bottom.
pub type Spot = (usize, usize);

/// Points that share a mark.
pub struct Layer<'a> {
    pub label: String,
    pub spots: BTreeSet<Spot>,
    pub boundaries: &'a [Vec<Constraint>],
    /// Those of a rational set.
    pub extents: &'a [Extent],
    /// Its row, if it has one dimension.
    pub strip: Option<usize>,
    /// The tuple of its points, unless they are the pairs of a map.
    tuple: Option<Tuple>,
    /// Whether its points are in no set, and are drawn only because an arrow or a tile needs them.
    is_implied: bool,
}

/// A point of a layer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct End {
    pub layer: usize,
    pub spot: Spot,
}

pub struct Arrows<'a> {
    pub part: &'a Part,
    /// The ends of each of the part's points.
    pub ends: Vec<[End; 2]>,
}

pub struct Tiling<'a> {
    pub label: &'a str,
    pub tuple: Option<&'a Tuple>,
    /// The coordinates of each tile, and its points.
    pub tiles: BTreeMap<&'a [Int], Vec<Spot>>,
}

pub struct Scene<'a> {
    pub x: Axis,
    pub y: Axis,
    /// The label of each strip, from the bottom.
    pub strips: Vec<String>,
    pub layers: Vec<Layer<'a>>,
    pub arrows: Vec<Arrows<'a>>,
    pub tilings: Vec<Tiling<'a>>,
    /// `n = 8`, if there are parameters.
    pub caption: Option<String>,
    strip_tuples: Vec<Tuple>,
}

impl Part {
    /// The coordinates of each thing that one of its points puts in the picture, with its tuple.
    fn ends(&self) -> Vec<(Option<&Tuple>, Range<usize>)> {
        let inputs = self.space.input().map_or(0, Tuple::len);
        match self.role {
            Role::Points => vec![(self.space.output().filter(|_| inputs == 0), 0..self.space.len())],
            Role::Tiles => vec![(self.space.input(), 0..inputs)],
            Role::Arrows => vec![(self.space.input(), 0..inputs), (self.space.output(), inputs..self.space.len())],
        }
    }
}

impl<'a> Scene<'a> {
    pub fn new(contents: &'a Contents, room: Room) -> Result<Scene<'a>> {
        let ends = contents.parts.iter().flat_map(|part| part.ends()).filter(|(_, columns)| columns.len() == 1);
        let mut strip_tuples: Vec<Tuple> = ends.filter_map(|(tuple, _)| tuple.cloned()).collect();
        strip_tuples.order_by(|a, b| b.cmp(a));
        strip_tuples.dedup();
        let mut scene = Scene {
            x: axis(contents, 0, room.columns, "columns", room.medium)?,
            y: axis(contents, 1, room.rows, "rows", room.medium)?,
            strips: strip_tuples.iter().map(tuple_text).collect(),
            layers: Vec::new(),
            arrows: Vec::new(),
            tilings: Vec::new(),
            caption: contents.caption(),
            strip_tuples,
        };
        for role in [Role::Points, Role::Arrows, Role::Tiles] {
            for part in contents.parts.iter().filter(|part| part.role == role) {
                budget::check()?;
                scene.add(part);
            }
        }
        Ok(scene)
    }

    pub fn rows(&self) -> usize {
        self.strips.len() + self.y.count
    }

    /// `S[3, 4]`, or `[3] -> [4]` for the pair of a map.
    pub fn name_of(&self, End { layer, spot: (column, row) }: End) -> String {
        let y = row.checked_sub(self.strips.len()).map(|place| self.y.value(place));
        match (&self.layers[layer].tuple, y) {
            (None, Some(y)) => format!("[{}] -> [{y}]", self.x.value(column)),
            (tuple, y) => point_text(tuple.as_ref(), &[self.x.value(column)].into_iter().chain(y).collect::<Vec<_>>()),
        }
    }

    fn add(&mut self, part: &'a Part) {
        let ends = part.ends();
        let (tuple, columns) = ends[0].clone();
        match part.role {
            Role::Points => {
                let spots = part.points.iter().map(|point| self.spot(tuple, point)).collect();
                let Part { label, boundaries, extents, .. } = part;
                let (label, strip, tuple) = (label.clone(), self.strip(tuple), tuple.cloned());
                self.layers.push(Layer { label, spots, boundaries, extents, strip, tuple, is_implied: false });
            }
            Role::Arrows => {
                let both = |point: &Vec<Int>| [0, 1].map(|end| self.end(ends[end].0, &point[ends[end].1.clone()]));
                let ends = part.points.iter().map(both).collect();
                self.arrows.push(Arrows { part, ends });
            }
            Role::Tiles => {
                let mut tiles = BTreeMap::<_, Vec<_>>::new();
                for (member, tile) in part.points.iter().map(|point| point.split_at(columns.end)) {
                    tiles.entry(tile).or_default().push(self.end(tuple, member).spot);
                }
                self.tilings.push(Tiling { label: &part.label, tuple: part.space.output(), tiles });
            }
        }
    }

    fn strip(&self, tuple: Option<&Tuple>) -> Option<usize> {
        self.strip_tuples.iter().position(|strip| Some(strip) == tuple)
    }

    /// Whether it has a rational set, whose shape needs room between the lattice points.
    pub fn has_regions(&self) -> bool {
        self.layers.iter().any(|layer| !layer.extents.is_empty())
    }

    fn spot(&self, tuple: Option<&Tuple>, point: &[Int]) -> Spot {
        let row = match point.get(1) {
            Some(y) => self.strips.len() + self.y.place(y),
            None => self.strip(tuple).expect("each space of one dimension has a strip"),
        };
        (self.x.place(&point[0]), row)
    }

    /// Finds a point of a map in the layers, and adds it to an implied layer if no set has it.
    fn end(&mut self, tuple: Option<&Tuple>, point: &[Int]) -> End {
        let spot = self.spot(tuple, point);
        let is_alike = |layer: &Layer| layer.tuple.as_ref() == tuple;
        let found =
            self.layers.iter().position(|layer| is_alike(layer) && (layer.is_implied || layer.spots.contains(&spot)));
        let layer = found.unwrap_or_else(|| {
            let other = if self.layers.iter().any(is_alike) { "other " } else { "" };
            let label = format!("{other}{}", tuple.map(tuple_text).unwrap_or_default());
            self.layers.push(Layer {
                label,
                spots: BTreeSet::new(),
                boundaries: &[],
                extents: &[],
                strip: self.strip(tuple),
                tuple: tuple.cloned(),
                is_implied: true,
            });
            self.layers.len() - 1
        });
        self.layers[layer].spots.insert(spot);
        End { layer, spot }
    }
}

/// `S[3, 4]`
pub fn point_text(tuple: Option<&Tuple>, coordinates: &[Int]) -> String {
    let coordinates: Vec<String> = coordinates.iter().map(Int::to_string).collect();
    format!("{}[{}]", tuple.and_then(Tuple::name).map_or("", |name| name), coordinates.join(", "))
}

fn tuple_text(tuple: &Tuple) -> String {
    space_text(&[], &Space::set(tuple.clone()))
}

/// The axis of the first (0) or the second (1) coordinates.
fn axis(contents: &Contents, coordinate: usize, room: usize, noun: &str, medium: &str) -> Result<Axis> {
    let mut sources = Vec::new();
    let mut names: Vec<&str> = Vec::new();
    for part in &contents.parts {
        let columns: Vec<_> = part.ends().into_iter().filter_map(|(_, mut columns)| columns.nth(coordinate)).collect();
        if let Some(name) = columns.first().map(|&column| &*part.variables[column])
            && (names.is_empty() || part.role == Role::Points && !names.contains(&name))
        {
            names.push(name);
        }
        sources.extend(columns.into_iter().map(|column| (part, column)));
    }
    axis_of(names.join(", "), &sources, room, noun, medium)
}

/// The axis through one coordinate of each of these parts. `noun` and `medium` word the refusal.
pub fn axis_of(name: String, sources: &[(&Part, usize)], room: usize, noun: &str, medium: &str) -> Result<Axis> {
    let values = sources
        .iter()
        .flat_map(|&(part, column)| part.points.iter().chain(&part.lattice_corners).map(move |point| &point[column]));
    Axis::through(name, values, room).map_err(|needed| {
        let cause = format!("the plot needs {needed} {noun}, and {medium} has room for {room}");
        too_large(&cause, &[], &sources[0].0.space)
    })
}
