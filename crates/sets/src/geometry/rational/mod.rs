//! `rat:` sets and maps: unions of closed polyhedra, whose coordinates and parameters are rational.
//!
//! Spaces and parameters are handled by [`UnionOf`], as for integer sets. The disjuncts are of another
//! type, because the integer engine tightens every row.

mod algebra;
mod dimensions;
mod shape;

pub use algebra::Side;

use crate::error::{Error, Result};
use crate::num::Row;
use crate::set::{Conjunct, Part, Points, Relation, Space, Tuple, Union, UnionOf, points};
use crate::solve::Polyhedron;
use crate::sorting::Sorting;

/// The most integer points that become one rational piece each.
const POINT_LIMIT: usize = 1000;

pub type Rational = UnionOf<RationalRelation>;

/// The part in one space. The columns are the parameters, the inputs and the outputs.
#[derive(Clone, Debug)]
pub struct RationalRelation {
    space: Space,
    /// Sorted and without repeats, so that the printed form does not depend on the order of operands.
    polyhedra: Vec<Polyhedron>,
}

impl RationalRelation {
    pub fn new(space: Space, mut polyhedra: Vec<Polyhedron>) -> RationalRelation {
        polyhedra.put_in_order();
        polyhedra.dedup();
        RationalRelation { space, polyhedra }
    }

    pub fn polyhedra(&self) -> &[Polyhedron] {
        &self.polyhedra
    }

    fn inputs(&self) -> usize {
        self.space.input().map_or(0, Tuple::len)
    }

    fn outputs(&self) -> usize {
        self.space.len() - self.inputs()
    }
}

impl Part for RationalRelation {
    type Disjunct = Polyhedron;

    fn without_points(space: Space, _params: usize) -> RationalRelation {
        RationalRelation::new(space, Vec::new())
    }

    fn space(&self) -> &Space {
        &self.space
    }

    fn disjuncts(&self) -> &[Polyhedron] {
        &self.polyhedra
    }

    fn with_disjuncts(&self, polyhedra: Vec<Polyhedron>) -> RationalRelation {
        RationalRelation::new(self.space.clone(), polyhedra)
    }

    fn with_more_params(&self, added: usize, place: &dyn Fn(usize) -> usize) -> RationalRelation {
        self.with_disjuncts(self.polyhedra.iter().map(|piece| piece.embedded(piece.dims() + added, place)).collect())
    }
}

impl Rational {
    pub fn is_empty(&self) -> bool {
        self.parts().iter().all(|part| part.polyhedra.is_empty())
    }

    /// The rational relaxation of each disjunct that has an integer point.
    pub fn around(union: &Union) -> Result<Rational> {
        Rational::from_disjuncts(union, |set| {
            Ok(if set.is_empty()? { Vec::new() } else { Polyhedron::around(set)?.into_iter().collect() })
        })
    }

    /// The constraints of an integer set or map, read over the rationals.
    pub fn with_constraints_of(union: &Union) -> Result<Rational> {
        Rational::from_disjuncts(union, |set| {
            if set.width() > set.dims() {
                return Err(Error::invalid("strides and floors have no meaning among rational points")
                    .with_help("take `integers` of the rational operand first"));
            }
            Ok(Polyhedron::around(set)?.into_iter().collect())
        })
    }

    /// Exactly the points of a small integer set or map.
    pub fn with_points_of(union: &Union) -> Result<Rational> {
        let params = union.params().len();
        Rational::from_disjuncts(union, |set| {
            let is_parametric = set.flattened().rows().any(|row| row.uses_any(0..params));
            let unused = if is_parametric { 0 } else { params };
            let Points::All(all) = points(&Vec::from_iter(set.project_out(0..unused).simplified()), POINT_LIMIT)?
            else {
                return Err(Error::too_large(format!(
                    "a rational set can take in at most {POINT_LIMIT} separate integer points"
                ))
                .with_help("write `rat:` before each piece, or take `integers` of the rational operand"));
            };
            let pieces = all.into_iter().map(|point| {
                let point = Conjunct::of_point(point.len(), &Row::from_coefficients(point));
                Polyhedron::around(&point.embedded(set.dims(), |dim| dim + unused))
            });
            pieces.filter_map(Result::transpose).collect()
        })
    }

    fn from_disjuncts(union: &Union, convert: impl Fn(&Conjunct) -> Result<Vec<Polyhedron>>) -> Result<Rational> {
        let mut parts = Vec::new();
        for part in union.parts() {
            let polyhedra = part.disjuncts().iter().map(&convert).collect::<Result<Vec<_>>>()?;
            parts.push(RationalRelation::new(part.space().clone(), polyhedra.concat()));
        }
        Ok(Rational::new(union.params().clone(), Vec::new()).with_parts(parts).remembering(union.remembered()))
    }

    /// The points whose coordinates and parameters are all integers.
    pub fn integer_points(&self) -> Union {
        let parts = self.parts().iter().map(|part| {
            let disjuncts = part.polyhedra.iter().filter_map(Polyhedron::integer_points).collect();
            Relation::new(part.space.clone(), self.params().len(), disjuncts)
        });
        Union::new(self.params().clone(), Vec::new()).with_parts(parts).remembering(self.remembered())
    }

    /// Whether `other` holds every point. An integer set has none between its integer points.
    pub fn is_subset_of_integers(&self, other: &Union) -> Result<bool> {
        Ok(self.is_integral() && self.integer_points().is_subset(other)?)
    }

    /// Whether it has only integer points, given integer values of the parameters that it does not use.
    fn is_integral(&self) -> bool {
        let is_integer_point = |part: &RationalRelation, piece: &Polyhedron| {
            let system = piece.system();
            let is_whole = |row: &Row| row.columns().count() == 1 && row.content().is_one();
            let coordinates = system.equalities.iter().filter(|row| row.width() > self.params().len());
            system.inequalities.is_empty()
                && system.equalities.iter().all(is_whole)
                && coordinates.count() == part.space.len()
        };
        self.parts().iter().all(|part| part.polyhedra.iter().all(|piece| is_integer_point(part, piece)))
    }
}
