//! The vertices of a parametric polyhedron, and the chambers in which they stay the same.
//!
//! A vertex is a *basis* of `d` independent rows, solved for the `d` variables. It is *active* for
//! the parameters at which it meets the other rows. The search picks parameters that no chamber
//! holds yet, pivots to an active vertex, and walks along the edges to all others. So its work
//! follows the number of vertices that there are, not the number of bases.
//!
//! Ties are settled as if the parameters had moved an infinitesimal step towards the interior, and
//! row `k` had then been relaxed by a far smaller `ε^k`. That adds no integer point and makes the
//! polyhedron simple: each vertex has a simplicial cone, so nothing needs to be triangulated, and
//! parameters on a wall belong to exactly one of the chambers of full dimension.
//!
//! V. Loechner, D. Wilde, "Parameterized polyhedra and their vertices", IJPP 25(6), 1997.

use std::cmp::Ordering;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cone::Cone;
use crate::budget;
use crate::error::Result;
use crate::num::{Int, Ratio, Row};
use crate::set::Conjunct;
use crate::solve::{Context, System, Tableau};
use crate::sorting::Sorting;

/// The solutions of some inequalities in some of their columns. The other columns are parameters.
pub struct ParametricPolyhedron {
    /// The variables' part of each row, with variable `i` in column `i`.
    normals: Vec<Row>,
    /// The rest of each row.
    rests: Vec<Row>,
    variables: usize,
    /// What is known of the parameters.
    context: Conjunct,
    /// A point of the interior, if there is one, over the denominator in its offset.
    centre: Option<Row>,
}

pub struct Vertex {
    /// The row of each normal of the cone.
    basis: Vec<usize>,
    /// The directions that lead into the polyhedron.
    pub cone: Cone,
    /// Forms in the parameters, over the index of the cone.
    pub coordinates: Vec<Row>,
    /// One for each row that is not in the basis, in their order.
    pub slacks: Vec<Slack>,
}

/// The value of a row at a vertex, times the index of the cone.
pub struct Slack {
    row: usize,
    pub value: Row,
    /// How much it grows along each ray.
    rates: Row,
    /// Whether the vertex is inactive where the value is 0.
    is_strict: bool,
}

/// Values of the parameters that have the same active vertices.
pub struct Chamber {
    /// The inequalities that cut it out of the context.
    pub walls: Vec<Row>,
    pub vertices: Vec<usize>,
}

/// The chambers that have an integer point. They do not overlap.
#[derive(Default)]
pub struct Chambers {
    pub chambers: Vec<Chamber>,
    /// Several may have the same coordinates, and some may be active nowhere.
    pub vertices: Vec<Vertex>,
    /// Whether the polyhedron was seen to hold a ray or a line.
    pub is_unbounded: bool,
}

impl Chambers {
    /// The vertices of all chambers, in the order of their bases.
    pub fn into_active_vertices(self) -> Vec<Vertex> {
        let active: FxHashSet<usize> = self.chambers.into_iter().flat_map(|chamber| chamber.vertices).collect();
        let vertices = self.vertices.into_iter().enumerate().filter(|(index, _)| active.contains(index));
        let mut vertices: Vec<Vertex> = vertices.map(|(_, vertex)| vertex).collect();
        vertices.order_by_cached_key(|vertex| sorted(&vertex.basis));
        vertices
    }
}

impl Slack {
    /// The inequality that holds at the integer parameters where the row is met.
    fn activity(&self) -> Row {
        &self.value - i64::from(self.is_strict)
    }
}

impl Vertex {
    /// `direction · vertex`, over the index of the cone.
    pub fn height(&self, direction: &Row) -> Row {
        let mut height = Row::zero();
        direction.terms().for_each(|(axis, factor)| height.add_scaled(&factor, &self.coordinates[axis]));
        height
    }
}

impl ParametricPolyhedron {
    /// `context` has no floors, and uses no variable.
    pub fn new(rows: Vec<Row>, variables: &[usize], context: Conjunct) -> Result<ParametricPolyhedron> {
        let axis = |column| variables.iter().position(|&variable| variable == column);
        let normals = rows.iter().map(|row| row.linear().filter_remap(axis)).collect();
        let rests: Vec<Row> =
            rows.iter().map(|row| row.filter_remap(|column| axis(column).is_none().then_some(column))).collect();
        let mut joint = context.system().clone();
        joint.inequalities.extend(rows);
        let centre = if rests.iter().all(Row::is_constant) { None } else { interior_point(&joint)? };
        Ok(ParametricPolyhedron { normals, rests, variables: variables.len(), context, centre })
    }

    /// The inequalities of the directions in which it has no end.
    pub fn recession_cone(&self) -> System {
        System::of_inequalities(self.normals.clone())
    }

    /// There are none if it holds a line.
    pub fn chambers(&self) -> Result<Chambers> {
        let Some(context) = Context::new(&self.context)? else { return Ok(Chambers::default()) };
        let Some(first) = self.first_vertex() else {
            return Ok(Chambers { is_unbounded: true, ..Chambers::default() });
        };
        let bases = FxHashMap::from_iter([(sorted(&first.basis), 0)]);
        let mut walk = Walk { polyhedron: self, vertices: vec![first], bases, current: 0, is_unbounded: false };
        let (mut open, mut chambers, mut known) = (vec![context.clone()], Vec::<Chamber>::new(), FxHashMap::default());
        while let Some(mut piece) = open.pop() {
            let Some(point) = piece.point()?.cloned() else { continue };
            if let Some(cut) = walk.reach(&point)? {
                open.extend(piece.assume(cut)?.then_some(piece));
                continue;
            }
            let active = walk.active_vertices(&point)?;
            let index = *known.entry(active.clone()).or_insert(chambers.len());
            if index == chambers.len() {
                let slacks = active.iter().flat_map(|&vertex| &walk.vertices[vertex].slacks);
                let mut walls: Vec<Row> = slacks.map(Slack::activity).filter(|wall| !wall.is_constant()).collect();
                walls.iter_mut().for_each(Row::tighten);
                walls.put_in_order();
                walls.dedup_by(|weaker, stronger| weaker.is_parallel(stronger));
                context.clone().assume_essential(&mut walls)?;
                chambers.push(Chamber { walls, vertices: active });
            }
            for wall in &chambers[index].walls {
                if piece.may_admit(&wall.complement())? {
                    open.extend(piece.case(wall.complement())?);
                    piece.assume(wall.clone())?;
                }
            }
        }
        Ok(Chambers { chambers, vertices: walk.vertices, is_unbounded: walk.is_unbounded })
    }

    /// That of the first independent rows; `None` if there are too few.
    fn first_vertex(&self) -> Option<Vertex> {
        let (mut cone, mut basis) = (Cone::orthant(self.variables), Vec::new());
        for place in 0..self.variables {
            let row = self.normals.iter().position(|normal| !normal.dot(&cone.rays[place]).is_zero())?;
            cone = cone.exchanged(place, &self.normals[row]);
            basis.push(row);
        }
        Some(self.vertex(basis, cone))
    }

    fn vertex(&self, basis: Vec<usize>, cone: Cone) -> Vertex {
        let slack = |row: usize| {
            let rates = Row::from_coefficients(cone.rays.iter().map(|ray| self.normals[row].dot(ray)));
            let mut value = self.rests[row].scaled(&cone.index);
            rates.terms().for_each(|(place, rate)| value.add_scaled(&-rate, &self.rests[basis[place]]));
            let is_strict = self.drift(&value, &rates, &basis, (row, 1)) < 0;
            Slack { row, value, rates, is_strict }
        };
        let slacks = (0..self.rests.len()).filter(|row| !basis.contains(row)).map(slack).collect();
        let mut coordinates = vec![Row::zero(); self.variables];
        for (&tight, ray) in basis.iter().zip(&cone.rays) {
            ray.terms().for_each(|(axis, step)| coordinates[axis].add_scaled(&-step, &self.rests[tight]));
        }
        Vertex { basis, cone, coordinates, slacks }
    }

    /// The sign that the perturbation gives to a combination of slacks where its `value` is 0.
    /// `first` is the earliest of their own rows, with its sign in the combination.
    fn drift(&self, value: &Row, rates: &Row, basis: &[usize], first: (usize, i32)) -> i32 {
        if let Some((centre, last)) = self.centre.as_ref().zip(value.last()) {
            let at_centre = value.at_generator(centre);
            return if at_centre.is_zero() { value.sign(last) } else { at_centre.signum() };
        }
        rates.columns().map(|place| (basis[place], -rates.sign(place))).fold(first, Ord::min).1
    }
}

/// A rational point that meets every inequality strictly, over the denominator in its offset.
/// Scaled by a further coordinate, it meets them by 1.
pub fn interior_point(system: &System) -> Result<Option<Row>> {
    let dims = system.width();
    let mut cone = system.map_rows(|row| row.linear() + Row::from_terms([(dims, row.offset())]));
    cone.inequalities.push(Row::var(dims));
    cone.inequalities.iter_mut().for_each(|row| row.set_offset(Int::MINUS_ONE));
    let Some(tableau) = Tableau::of(&cone)? else { return Ok(None) };
    let sample: Vec<Ratio> = (0..=dims).map(|column| tableau.sample(column)).collect();
    let scale = Ratio::from(sample.iter().fold(Int::ONE, |scale, coordinate| scale.lcm(coordinate.denominator())));
    let mut point = Row::from_coefficients(sample.iter().map(|coordinate| (coordinate * &scale).floor()));
    let denominator = point.take(dims);
    Ok(Some(point + &denominator))
}

fn sorted(basis: &[usize]) -> Vec<usize> {
    let mut rows = basis.to_vec();
    rows.put_in_order();
    rows
}

/// The vertices that have been met, by pivots from one to the next.
struct Walk<'a> {
    polyhedron: &'a ParametricPolyhedron,
    vertices: Vec<Vertex>,
    /// The vertex of each sorted basis.
    bases: FxHashMap<Vec<usize>, usize>,
    current: usize,
    is_unbounded: bool,
}

impl Walk<'_> {
    /// The vertex that has `row` in one place of the basis of `vertex`.
    fn pivot(&mut self, vertex: usize, place: usize, row: usize) -> usize {
        let mut basis = self.vertices[vertex].basis.clone();
        basis[place] = row;
        *self.bases.entry(sorted(&basis)).or_insert_with(|| {
            let cone = self.vertices[vertex].cone.exchanged(place, &self.polyhedron.normals[row]);
            self.vertices.push(self.polyhedron.vertex(basis, cone));
            self.vertices.len() - 1
        })
    }

    /// Moves to a vertex that is active at `point`, by Bland's rule. If the polyhedron is empty
    /// there, returns an inequality that fails at `point` and holds wherever it is not empty.
    fn reach(&mut self, point: &Row) -> Result<Option<Row>> {
        loop {
            budget::check()?;
            let Vertex { basis, slacks, .. } = &self.vertices[self.current];
            let Some(broken) = slacks.iter().find(|slack| slack.value.at(point) < i64::from(slack.is_strict)) else {
                return Ok(None);
            };
            let mending = broken.rates.columns().filter(|&place| broken.rates.sign(place) > 0);
            match mending.min_by_key(|&place| basis[place]) {
                Some(place) => self.current = self.pivot(self.current, place, broken.row),
                None => return Ok(Some(broken.activity())),
            }
        }
    }

    /// The vertices that edges link to the current one, which is active at `point`, in rising order.
    fn active_vertices(&mut self, point: &Row) -> Result<Vec<usize>> {
        let (mut open, mut seen) = (vec![self.current], FxHashSet::from_iter([self.current]));
        while let Some(vertex) = open.pop() {
            budget::check()?;
            let values: Vec<Int> = self.vertices[vertex].slacks.iter().map(|slack| slack.value.at(point)).collect();
            for place in 0..self.polyhedron.variables {
                let Some(row) = self.blocking_row(&self.vertices[vertex], place, &values) else {
                    self.is_unbounded = true;
                    continue;
                };
                let neighbour = self.pivot(vertex, place, row);
                open.extend(seen.insert(neighbour).then_some(neighbour));
            }
        }
        Ok(sorted(&Vec::from_iter(seen)))
    }

    /// The row that ends the edge along ray `place`, given the `values` of the slacks.
    fn blocking_row(&self, vertex: &Vertex, place: usize, values: &[Int]) -> Option<usize> {
        let falling = vertex.slacks.iter().zip(values).filter(|(slack, _)| slack.rates.sign(place) < 0);
        let by_distance = |&(a, x): &(&Slack, &Int), &(b, y): &(&Slack, &Int)| -> Ordering {
            let (of_a, of_b) = (-b.rates.get(place), a.rates.get(place));
            Int::sum_of_products(&of_a, x, &of_b, y).signum().cmp(&0).then_with(|| {
                let (mut value, mut rates) = (a.value.clone(), a.rates.clone());
                value.combine(&of_a, &of_b, &b.value);
                rates.combine(&of_a, &of_b, &b.rates);
                self.polyhedron.drift(&value, &rates, &vertex.basis, (a.row, 1).min((b.row, -1))).cmp(&0)
            })
        };
        falling.min_by(by_distance).map(|(slack, _)| slack.row)
    }
}
