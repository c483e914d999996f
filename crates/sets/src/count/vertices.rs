//! The vertices of a set's convex hull, as functions of the parameters.

use rustc_hash::FxHashSet;

use super::chambers::{ParametricPolyhedron, Vertex, interior_point};
use super::piece::Formula;
use super::piecewise::{Batch, Part, Piecewise};
use super::{Polynomial, Quasi};
use crate::error::Result;
use crate::geometry::rational::Rational;
use crate::num::Row;
use crate::set::{Conjunct, Params, Relation, Space, Union};
use crate::solve::{Generators, System};

/// A rational point. Its part has the point's space, but it and its domain depend only on the parameters.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Coordinates(pub Vec<Quasi>);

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
pub fn polyhedron_vertices(params: &Params, space: &Space, system: &System) -> Result<Vec<Piecewise<Coordinates>>> {
    let dims = params.len() + space.len();
    let is_on_parameters = |row: &Row| row.width() <= params.len();
    let mut context = system.clone();
    context.equalities.retain(is_on_parameters);
    context.inequalities.retain(is_on_parameters);
    // Chambers without an integer point get dropped. Scaling the constants by one more parameter gives each one such a point.
    let dilated = |row: &Row| row.linear() + Row::from_terms([(dims, row.offset())]);
    let undilated = |row: &Row| row.truncated(dims) + &row.get(dims);
    let rows = system.inequalities.iter().filter(|row| !is_on_parameters(row)).map(dilated).collect();
    let definition = |dim: usize| system.equalities.iter().find(|row| row.last() == Some(dim));
    let free: Vec<usize> = (params.len()..dims).filter(|&dim| definition(dim).is_none()).collect();
    let mut dilations = Conjunct::new(dims + 1, context.map_rows(dilated));
    dilations.add_inequality(Row::var(dims) - 1);
    let polyhedron = ParametricPolyhedron::new(rows, &free, dilations)?;
    let (mut found, mut known) = (Vec::new(), FxHashSet::default());
    for Vertex { cone, coordinates, slacks, .. } in polyhedron.chambers()?.into_active_vertices() {
        let mut values: Vec<Polynomial> = (0..dims).map(Polynomial::var).collect();
        for (&dim, row) in free.iter().zip(&coordinates) {
            values[dim] = Polynomial::quotient(&undilated(row), &cone.index);
        }
        let coordinate = |dim: usize| match definition(dim) {
            Some(equality) => Polynomial::var(dim).eliminated(dim, equality)?.composed(&values),
            None => Ok(values[dim].clone()),
        };
        let point = (params.len()..dims).map(|dim| Ok(Quasi::plain(dims, coordinate(dim)?)));
        let point = Coordinates(point.collect::<Result<_>>()?);
        if space.is_params() || !known.insert(point.clone()) {
            continue;
        }
        let mut domain = context.clone();
        domain.inequalities.extend(slacks.iter().map(|slack| undilated(&slack.value)).filter(|row| !row.is_zero()));
        if interior_point(&domain)?.is_some() {
            let batch = Batch::uniform(space.clone(), &[Conjunct::new(dims, domain)], &point)?;
            found.push(Piecewise::of_disjoint(params.clone(), vec![batch])?);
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

/// The vertices of the convex hull of each space of a rational set.
pub fn rational_vertices(set: &Rational) -> Result<Vec<Piecewise<Coordinates>>> {
    let mut found = Vec::new();
    for part in set.convex_hull()?.parts() {
        for hull in part.polyhedra() {
            found.append(&mut polyhedron_vertices(set.params(), crate::set::Part::space(part), hull.system())?);
        }
    }
    Ok(found)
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
