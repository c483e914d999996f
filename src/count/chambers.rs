//! The vertices of a parametric polyhedron, and the chambers in which they stay the same.
//!
//! A vertex is a choice of `d` independent rows, solved for the `d` variables. It is *active* for
//! the parameters at which it meets the other rows. Row `k` is thought of as relaxed by `ε^k`,
//! for an infinitesimal `ε`. That adds no integer point, and makes the polyhedron simple: each
//! vertex has a simplicial cone, so nothing needs to be triangulated, and a parameter value on a
//! wall belongs to exactly one chamber.
//!
//! V. Loechner, D. Wilde, "Parameterized polyhedra and their vertices", IJPP 25(6), 1997.

use rustc_hash::FxHashMap;

use super::cone::Cone;
use crate::budget;
use crate::error::Result;
use crate::num::{Int, Row};
use crate::set::Conjunct;
use crate::solve::{Context, System, Tableau};

/// The solutions of some inequalities in some of their columns. The other columns are parameters.
pub struct Polyhedron {
    /// The variables' part of each row, with variable `i` in column `i`.
    normals: Vec<Row>,
    /// The rest of each row.
    rests: Vec<Row>,
    rows: Vec<Row>,
    variables: usize,
    /// What is known of the parameters.
    context: Conjunct,
}

pub struct Vertex {
    /// The directions that lead into the polyhedron.
    pub cone: Cone,
    /// Forms in the parameters, over the index of the cone.
    pub coordinates: Vec<Row>,
    /// The slack of each other row, and whether the vertex is inactive where that is 0.
    pub slacks: Vec<(Row, bool)>,
}

/// Values of the parameters that have the same active vertices.
pub struct Chamber {
    /// The inequalities that cut it out of the context.
    pub walls: Vec<Row>,
    pub vertices: Vec<usize>,
}

impl Vertex {
    /// Inequalities that hold at the integer parameters where it is active.
    fn activity(&self) -> impl Iterator<Item = Row> {
        self.slacks.iter().map(|(slack, is_strict)| slack - i64::from(*is_strict))
    }

    /// `direction · vertex`, over the index of the cone.
    pub fn height(&self, direction: &Row) -> Row {
        let mut height = Row::zero();
        direction.terms().for_each(|(axis, factor)| height.add_scaled(&factor, &self.coordinates[axis]));
        height
    }
}

impl Polyhedron {
    /// `context` has no floors, and uses no variable.
    pub fn new(rows: Vec<Row>, variables: &[usize], context: Conjunct) -> Polyhedron {
        let axis = |column| variables.iter().position(|&variable| variable == column);
        Polyhedron {
            normals: rows.iter().map(|row| row.linear().filter_remap(axis)).collect(),
            rests: rows.iter().map(|row| row.filter_remap(|column| axis(column).is_none().then_some(column))).collect(),
            rows,
            variables: variables.len(),
            context,
        }
    }

    /// The inequalities of the directions in which it has no end.
    pub fn recession_cone(&self) -> System {
        System::of_inequalities(self.normals.clone())
    }

    pub fn is_bounded(&self) -> Result<bool> {
        let Some(mut directions) = Tableau::of(&self.recession_cone())? else { return Ok(true) };
        for axis in 0..self.variables {
            if !matches!(directions.integer_range(&Row::var(axis))?, (Some(_), Some(_))) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The vertices that may be active somewhere. Several may have the same coordinates.
    pub fn vertices(&self) -> Result<Vec<Vertex>> {
        let mut vertices = Vec::new();
        if let Some(mut joint) = self.context.tableau()?
            && joint.add_system(&System::of_inequalities(self.rows.clone()))?
        {
            self.descend(&joint, &Cone::orthant(self.variables), &mut vec![None; self.variables], 0, &mut vertices)?;
        }
        Ok(vertices)
    }

    /// Finds the vertices of `face`, where the rows in `basis` are 0, that need only rows from `first` on.
    fn descend(
        &self,
        face: &Tableau,
        cone: &Cone,
        basis: &mut [Option<usize>],
        first: usize,
        found: &mut Vec<Vertex>,
    ) -> Result<()> {
        let missing = basis.iter().filter(|row| row.is_none()).count();
        if missing == 0 {
            found.extend(self.vertex(cone, &basis.iter().flatten().copied().collect::<Vec<_>>()));
            return Ok(());
        }
        for row in first..(self.rows.len() + 1).saturating_sub(missing) {
            budget::check()?;
            let is_open =
                |&place: &usize| basis[place].is_none() && !self.normals[row].dot(&cone.rays[place]).is_zero();
            let Some(place) = (0..self.variables).find(is_open) else { continue };
            let mut facet = face.clone();
            if facet.add_equality(&self.rows[row])? {
                basis[place] = Some(row);
                self.descend(&facet, &cone.exchanged(place, &self.normals[row]), basis, row + 1, found)?;
                basis[place] = None;
            }
        }
        Ok(())
    }

    /// `None` if it is plainly never active.
    fn vertex(&self, cone: &Cone, basis: &[usize]) -> Option<Vertex> {
        let mut slacks = Vec::new();
        for row in (0..self.rows.len()).filter(|row| !basis.contains(row)) {
            let mut slack = self.rests[row].scaled(&cone.index);
            // The earliest row that takes part has the greatest ε, which settles a tie.
            let (mut earliest, mut is_strict) = (row, false);
            for (&tight, ray) in basis.iter().zip(&cone.rays) {
                let rate = self.normals[row].dot(ray);
                slack.add_scaled(&-&rate, &self.rests[tight]);
                if tight < earliest && !rate.is_zero() {
                    (earliest, is_strict) = (tight, rate.is_positive());
                }
            }
            if !slack.is_constant() {
                slacks.push((slack, is_strict));
            } else if slack.offset() < i64::from(is_strict) {
                return None;
            }
        }
        let mut coordinates = vec![Row::zero(); self.variables];
        for (&tight, ray) in basis.iter().zip(&cone.rays) {
            ray.terms().for_each(|(axis, step)| coordinates[axis].add_scaled(&-step, &self.rests[tight]));
        }
        Some(Vertex { cone: cone.clone(), coordinates, slacks })
    }

    /// The chambers that have an integer point. They do not overlap.
    ///
    /// The search starts from the domains of the vertices that are lowest in one fixed direction,
    /// since wherever the polyhedron is not empty, exactly one of those is active.
    pub fn chambers(&self, vertices: &[Vertex]) -> Result<Vec<Chamber>> {
        let Some(context) = Context::new(&self.context)? else { return Ok(Vec::new()) };
        let domains: Vec<System> =
            vertices.iter().map(|vertex| System::of_inequalities(vertex.activity().collect())).collect();
        let mut open = Vec::new();
        for (_, domain) in vertices.iter().zip(&domains).filter(|(vertex, _)| self.is_lowest(vertex)) {
            let mut piece = context.clone();
            open.extend(piece.assume_all(domain)?.then_some(piece));
        }
        let (mut chambers, mut known) = (Vec::<Chamber>::new(), FxHashMap::default());
        while let Some(mut piece) = open.pop() {
            let Some(point) = piece.point()? else { continue };
            let active: Vec<usize> = (0..vertices.len()).filter(|&vertex| domains[vertex].holds_at(point)).collect();
            let index = *known.entry(active.clone()).or_insert(chambers.len());
            if index == chambers.len() {
                let mut walls: Vec<Row> =
                    active.iter().flat_map(|&vertex| &domains[vertex].inequalities).cloned().collect();
                walls.iter_mut().for_each(Row::tighten);
                walls.sort_unstable();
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
        Ok(chambers)
    }

    /// Whether each edge at `vertex` raises the sum of all rows, or keeps it and raises the last coordinate that it moves.
    fn is_lowest(&self, vertex: &Vertex) -> bool {
        vertex.cone.rays.iter().all(|ray| {
            match self.normals.iter().map(|normal| normal.dot(ray)).sum::<Int>().signum() {
                0 => ray.last().is_some_and(|last| ray.sign(last) > 0),
                sign => sign > 0,
            }
        })
    }
}
