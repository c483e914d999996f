//! The vertices of a set's convex hull, as functions of the parameters.

use std::sync::Arc;

use super::chambers::{Polyhedron, Vertex};
use super::piecewise::{Batch, Formula, Part, Piecewise};
use super::{Polynomial, Quasi};
use crate::error::Result;
use crate::num::{Int, Row};
use crate::set::{Conjunct, Name, Relation, Space, Union};
use crate::solve::{Generators, System, Tableau};

/// A rational point. Its part has the point's space, but it and its domain depend only on the parameters.
#[derive(Clone, Debug, PartialEq)]
pub struct Coordinates(Vec<Quasi>);

impl Formula for Coordinates {
    fn functions(&self) -> &[Quasi] {
        &self.0
    }

    fn with_functions(&self, functions: Vec<Quasi>) -> Coordinates {
        Coordinates(functions)
    }
}

/// The vertices of the convex hull in each space of `set`.
pub fn vertices(set: &Union) -> Result<Vec<Piecewise<Coordinates>>> {
    let mut found = Vec::new();
    for part in set.parts() {
        if let Some(hull) = convex_hull(part)? {
            found.append(&mut polyhedron_vertices(set.params(), part.space(), hull.system())?);
        }
    }
    Ok(found)
}

/// The vertices of the rational solutions of `system`, whose equalities are solved, each on the
/// parameters for which it is one. A vertex that exists only on a wall between chambers is left
/// out, since it coincides with another there.
pub fn polyhedron_vertices(
    params: &Arc<[Name]>,
    space: &Space,
    system: &System,
) -> Result<Vec<Piecewise<Coordinates>>> {
    let (dims, mut context) = (params.len() + space.len(), system.clone());
    let is_on_parameters = |row: &Row| row.width() <= params.len();
    context.equalities.retain(is_on_parameters);
    context.inequalities.retain(is_on_parameters);
    let rows = system.half_spaces().filter(|row| !is_on_parameters(row)).collect();
    let polyhedron = Polyhedron::new(rows, &Vec::from_iter(params.len()..dims), Conjunct::new(dims, context.clone()));
    let (mut found, mut known) = (Vec::new(), Vec::new());
    for Vertex { cone, coordinates, slacks } in polyhedron.vertices()? {
        let coordinate = |row| Quasi::plain(dims, Polynomial::quotient(row, &cone.index));
        let point = Coordinates(coordinates.iter().map(coordinate).collect());
        let mut domain = context.clone();
        domain.inequalities.extend(slacks.into_iter().map(|(slack, _)| slack));
        if !space.is_params() && !known.contains(&point) && has_interior(&domain, params.len())? {
            let batch = Batch::uniform(space.clone(), &[Conjunct::new(dims, domain)], &point)?;
            found.push(Piecewise::of_disjoint(params.clone(), vec![batch])?);
            known.push(point);
        }
    }
    found.retain(|vertex| !vertex.parts().is_empty());
    Ok(found)
}

/// The hull of the rational points of the disjuncts that have an integer point, simplified; `None` if there are none.
pub(super) fn convex_hull(part: &Relation) -> Result<Option<Conjunct>> {
    let mut pooled = Generators::default();
    for set in part.disjuncts() {
        if !set.is_empty()? {
            pooled.append(set.generators()?);
        }
    }
    Ok(Conjunct::new(part.dims(), pooled.constraints(part.dims())?).simplified())
}

/// Whether a rational point meets every inequality strictly. Scaled by a further coordinate, it meets them by 1.
fn has_interior(system: &System, dims: usize) -> Result<bool> {
    let mut cone = system.map_rows(|row| row.linear() + Row::from_terms([(dims, row.offset())]));
    cone.inequalities.push(Row::var(dims));
    cone.inequalities.iter_mut().for_each(|row| row.set_offset(Int::MINUS_ONE));
    Ok(Tableau::of(&cone)?.is_some())
}

impl Piecewise<Coordinates> {
    /// The sum where both are defined in one space, and either elsewhere.
    pub fn plus(&self, other: &Self) -> Result<Self> {
        self.united(other, |a, b| a.0.iter().zip(&b.0).map(|(a, b)| a.plus(b)).collect::<Result<_>>().map(Coordinates))
    }

    /// The point, for the parameters at which it is an integer point.
    pub fn as_set(&self) -> Union {
        let params = self.params().len();
        let relation = |part: &Part<Coordinates>| {
            let sets = part.pieces.iter().flat_map(|piece| piece.domain.iter().map(|set| (set.clone(), &piece.value)));
            let pinned = sets.filter_map(|(mut set, point)| {
                for (axis, coordinate) in point.0.iter().enumerate() {
                    set.add_equality((Polynomial::var(params + axis) - coordinate.polynomial()).as_affine()?);
                }
                set.simplified()
            });
            Relation::new(part.space.clone(), params, pinned.collect())
        };
        Union::new(self.params().clone(), self.parts().iter().map(relation).collect())
    }
}
