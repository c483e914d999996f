//! Single elements: listing them, looking for one, and making a set of them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use zpoly_sets::budget;
use zpoly_sets::error as engine;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Batches, Conjunct, Dimension, Name, Relation, Space, Tuple, Union};

use super::{Error, Integer, Map, Set, computed};
use crate::operations::checked_name;

/// One element of a set, or one end of a pair. The coordinates of a nested tuple stand in a row.
///
/// A point that has no name is looked for in all tuples of its length.
///
/// ```
/// use zpoly::{Point, Set};
///
/// let squares: Set = "{ S[i, i] : 0 <= i < 3 }".parse()?;
/// assert!(squares.contains(&Point::new([2, 2]))? && !squares.contains(&Point::named("T", [2, 2]))?);
/// assert_eq!(Set::from_points((0..3).map(|i| Point::named("S", [i, i])))?, squares);
/// # Ok::<(), zpoly::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    name: Option<Name>,
    coordinates: Vec<Integer>,
}

impl Point {
    /// A point without a name.
    pub fn new(coordinates: impl IntoIterator<Item = impl Into<Integer>>) -> Point {
        Point { name: None, coordinates: coordinates.into_iter().map(Into::into).collect() }
    }

    /// A point such as `S[1, 2]`.
    pub fn named(name: &str, coordinates: impl IntoIterator<Item = impl Into<Integer>>) -> Point {
        Point { name: Some(name.into()), ..Point::new(coordinates) }
    }

    /// The name of its tuple.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Its integers.
    pub fn coordinates(&self) -> &[Integer] {
        &self.coordinates
    }

    pub(super) fn of(tuple: Option<&Tuple>, coordinates: impl IntoIterator<Item = Int>) -> Point {
        Point {
            name: tuple.and_then(Tuple::name).cloned(),
            coordinates: coordinates.into_iter().map(Integer).collect(),
        }
    }

    pub(super) fn fits(&self, tuple: Option<&Tuple>) -> bool {
        tuple.map_or(0, Tuple::len) == self.coordinates.len()
            && (self.name.is_none() || self.name.as_ref() == tuple.and_then(Tuple::name))
    }

    pub(super) fn integers(&self) -> impl Iterator<Item = Int> {
        self.coordinates.iter().map(|coordinate| coordinate.0.clone())
    }

    fn tuple(&self) -> engine::Result<Tuple> {
        Ok(Tuple::flat(self.name().map(checked_name).transpose()?, vec![None; self.coordinates.len()]))
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{}{:?}", self.name().unwrap_or_default(), self.coordinates))
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The elements of a finite set, space by space and in lexicographic order. They are found as they are needed.
///
/// An item is an error if a [`Limit`](crate::Limit) stops the search, and the next one goes on from there.
///
/// ```
/// let huge: zpoly::Set = "{ S[i, j] : 0 <= j < i < 10^12 }".parse()?;
/// let first = huge.points()?.take(3).collect::<Result<Vec<_>, _>>()?;
/// assert_eq!(format!("{first:?}"), "[S[1, 0], S[2, 0], S[2, 1]]");
/// # Ok::<(), zpoly::Error>(())
/// ```
#[derive(Clone)]
pub struct Points(Elements);

/// The pairs of a finite map, as [`Points`] gives the elements of a set.
///
/// ```
/// let double: zpoly::Map = "{ S[i] -> A[2i] : 1 <= i <= 2 }".parse()?;
/// let pairs = double.pairs()?.collect::<Result<Vec<_>, _>>()?;
/// assert_eq!(format!("{pairs:?}"), "[(S[1], A[2]), (S[2], A[4])]");
/// # Ok::<(), zpoly::Error>(())
/// ```
#[derive(Clone)]
pub struct Pairs(Elements);

#[derive(Clone)]
struct Elements {
    /// The spaces that are still to be listed, the last one first. `batch` is from that one.
    spaces: Vec<(Space, Batches)>,
    batch: std::vec::IntoIter<Vec<Int>>,
}

impl Elements {
    fn of(union: &Union) -> Result<Elements, Error> {
        computed(|| {
            let union = without_parameters(union)?;
            if union.endless_ray()?.is_some() {
                return Err(Batches::endless());
            }
            let listed = |part: &Relation| Ok((part.space().clone(), Batches::new(part.disjuncts())?));
            let spaces = union.parts().iter().rev().map(listed).collect::<engine::Result<_>>()?;
            Ok(Elements { spaces, batch: Default::default() })
        })
    }

    fn next(&mut self) -> Option<Result<(&Space, Vec<Int>), Error>> {
        loop {
            if let Some(coordinates) = self.batch.next() {
                return Some(Ok((&self.spaces.last()?.0, coordinates)));
            }
            let (_, batches) = self.spaces.last_mut()?;
            match computed(|| batches.next()) {
                Ok(Some(batch)) => self.batch = batch.into_iter(),
                Ok(None) => _ = self.spaces.pop(),
                Err(error) => return Some(Err(error)),
            }
        }
    }
}

impl Iterator for Points {
    type Item = Result<Point, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.0.next()?.map(|(space, coordinates)| Point::of(space.output(), coordinates)))
    }

    /// The lower bound is the number of points that have been found already.
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.batch.len(), None)
    }
}

impl Iterator for Pairs {
    type Item = Result<(Point, Point), Error>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.0.next()?.map(|(space, mut coordinates)| {
            let outputs = coordinates.split_off(space.input().map_or(0, Tuple::len));
            (Point::of(space.input(), coordinates), Point::of(space.output(), outputs))
        }))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.batch.len(), None)
    }
}

impl fmt::Debug for Points {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Points").finish_non_exhaustive()
    }
}

impl fmt::Debug for Pairs {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Pairs").finish_non_exhaustive()
    }
}

impl Set {
    /// The set of these points.
    pub fn from_points(points: impl IntoIterator<Item = Point>) -> Result<Set, Error> {
        let element = |point: Point| Ok((Space::set(point.tuple()?), point.integers().collect()));
        computed(|| union_of(points.into_iter().map(element))).map(Set)
    }

    /// Its elements. It has to be finite, and each parameter that it depends on has to have one value.
    pub fn points(&self) -> Result<Points, Error> {
        Elements::of(&self.0).map(Points)
    }

    /// One element, for some values of the parameters.
    pub fn sample_point(&self) -> Result<Option<Point>, Error> {
        self.sample()?.points()?.next().transpose()
    }

    /// Whether `point` is an element. Each parameter that the set depends on has to have one value.
    pub fn contains(&self, point: &Point) -> Result<bool, Error> {
        computed(|| holds(&self.0, |space| point.fits(space.output()), point.integers()))
    }
}

impl Map {
    /// The map of these pairs.
    pub fn from_pairs(pairs: impl IntoIterator<Item = (Point, Point)>) -> Result<Map, Error> {
        let element = |(from, to): (Point, Point)| {
            Ok((Space::map(from.tuple()?, to.tuple()?), from.integers().chain(to.integers()).collect()))
        };
        computed(|| union_of(pairs.into_iter().map(element))).map(Map)
    }

    /// Its pairs. It has to be finite, and each parameter that it depends on has to have one value.
    pub fn pairs(&self) -> Result<Pairs, Error> {
        Elements::of(&self.0).map(Pairs)
    }

    /// Whether `to` is an image of `from`. Each parameter that the map depends on has to have one value.
    pub fn contains(&self, from: &Point, to: &Point) -> Result<bool, Error> {
        let fits = |space: &Space| from.fits(space.input()) && to.fits(space.output());
        computed(|| holds(&self.0, fits, from.integers().chain(to.integers())))
    }
}

pub(super) fn lacks_a_value(parameter: &str) -> engine::Error {
    engine::Error::invalid(format!("the answer depends on `{parameter}`, which has no value"))
}

/// The elements, if each parameter either has one value or does not matter.
fn without_parameters(union: &Union) -> engine::Result<Union> {
    if union.params().is_empty() {
        return Ok(union.clone());
    }
    let (all, values) = (0..union.params().len(), union.parameter_set());
    for (param, name) in union.params().iter().enumerate() {
        if union.parts().iter().flat_map(Relation::disjuncts).any(|set| set.mentions(param..param + 1)) {
            let others: Vec<_> = all.clone().filter(|&other| other != param).map(Dimension::Parameter).collect();
            let own = values.project_out(&others)?;
            if !own.is_empty()? && !own.is_subset(&own.sample()?)? {
                return Err(lacks_a_value(name).with_help("give it one with `substitute`"));
            }
        }
    }
    union.project_out(&Vec::from_iter(all.map(Dimension::Parameter)))
}

fn holds(union: &Union, fits: impl Fn(&Space) -> bool, coordinates: impl Iterator<Item = Int>) -> engine::Result<bool> {
    let (union, point) = (without_parameters(union)?, Row::from_coefficients(coordinates));
    for set in union.parts().iter().filter(|part| fits(part.space())).flat_map(Relation::disjuncts) {
        budget::check()?;
        let is_held = match set.existentials() {
            0 => set.obviously_holds(&point),
            _ => !set.intersect(&Conjunct::of_point(set.dims(), &point)).is_empty()?,
        };
        if is_held {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Neighbours along the last variable share a disjunct, which keeps later operations quick.
fn union_of(elements: impl Iterator<Item = engine::Result<(Space, Vec<Int>)>>) -> engine::Result<Union> {
    let mut spaces = BTreeMap::<Space, BTreeSet<Vec<Int>>>::new();
    for element in elements {
        let (space, coordinates) = budget::check().and(element)?;
        spaces.entry(space).or_default().insert(coordinates);
    }
    let part = |(space, points): (Space, BTreeSet<Vec<Int>>)| {
        let Some(last) = space.len().checked_sub(1) else { return Relation::universe(space, 0) };
        let points = Vec::from_iter(points);
        let runs = points.chunk_by(|a, b| a[..last] == b[..last] && &a[last] + 1 == b[last]).filter_map(|run| {
            let start = Row::from_coefficients(run[0].iter().cloned());
            let mut line = Conjunct::of_point(last, &start).embedded(last + 1, |dim| dim);
            line.add_inequality(Row::var(last) - &run[0][last]);
            line.add_inequality(-Row::var(last) + &run[run.len() - 1][last]);
            line.simplified()
        });
        Relation::new(space, 0, runs.collect())
    };
    Ok(Union::new([].into(), spaces.into_iter().map(part).collect()))
}
