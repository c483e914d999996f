//! `rat:` sets and maps: unions of closed polyhedra, whose coordinates and parameters are rational.
//!
//! They stand beside the integer engine, which tightens every row. Invariant: the regions are in
//! different spaces and in order, and each has at least one piece, in order and without repeats.

mod algebra;
mod shape;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use algebra::Side;

use crate::error::{Error, Result};
use crate::num::Row;
use crate::set::{Conjunct, Params, Points, Relation, Space, Tuple, Union, points};
use crate::solve::Polyhedron;

/// The most integer points that become one rational piece each.
const POINT_LIMIT: usize = 1000;

#[derive(Clone, Debug)]
pub struct Rational {
    params: Params,
    regions: Arc<[Region]>,
}

/// The part in one space. The columns are the parameters, the inputs and the outputs.
#[derive(Clone, Debug)]
pub struct Region {
    pub space: Space,
    pub pieces: Vec<Polyhedron>,
}

impl Region {
    fn inputs(&self) -> usize {
        self.space.input().map_or(0, Tuple::len)
    }
}

impl Rational {
    /// The union of `regions`, in any order.
    pub fn new(params: Params, mut regions: Vec<Region>) -> Rational {
        regions.retain(|region| !region.pieces.is_empty());
        regions.sort_by(|a, b| a.space.cmp(&b.space));
        let merged = regions.chunk_by(|a, b| a.space == b.space).map(|same| {
            let mut pieces: Vec<Polyhedron> = same.iter().flat_map(|region| region.pieces.iter().cloned()).collect();
            pieces.sort_unstable();
            pieces.dedup();
            Region { space: same[0].space.clone(), pieces }
        });
        Rational { params, regions: merged.collect() }
    }

    pub fn params(&self) -> &Params {
        &self.params
    }

    pub fn regions(&self) -> &[Region] {
        &self.regions
    }

    pub fn is_empty(&self) -> bool {
        self.regions.is_empty()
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
        let mut regions = Vec::new();
        for part in union.parts() {
            for set in part.disjuncts() {
                regions.push(Region { space: part.space().clone(), pieces: convert(set)? });
            }
        }
        Ok(Rational::new(union.params().clone(), regions))
    }

    /// The points whose coordinates and parameters are all integers.
    pub fn integer_points(&self) -> Union {
        let parts = self.regions.iter().map(|region| {
            let disjuncts = region.pieces.iter().filter_map(Polyhedron::integer_points).collect();
            Relation::new(region.space.clone(), self.params.len(), disjuncts)
        });
        Union::new(self.params.clone(), Vec::new()).with_parts(parts)
    }

    /// Whether it has only integer points, given integer values of the parameters that it does not use.
    pub fn is_integral(&self) -> bool {
        let is_integer_point = |region: &Region, piece: &Polyhedron| {
            let system = piece.system();
            let is_whole = |row: &Row| row.columns().count() == 1 && row.content().is_one();
            let coordinates = system.equalities.iter().filter(|row| row.width() > self.params.len());
            system.inequalities.is_empty()
                && system.equalities.iter().all(is_whole)
                && coordinates.count() == region.space.len()
        };
        self.regions.iter().all(|region| region.pieces.iter().all(|piece| is_integer_point(region, piece)))
    }

    /// The union of what `change` makes of each region.
    fn filter_map(&self, change: impl Fn(&Region) -> Result<Option<Region>>) -> Result<Rational> {
        let regions = self.regions.iter().map(change).filter_map(Result::transpose).collect::<Result<_>>()?;
        Ok(Rational::new(self.params.clone(), regions))
    }

    /// Replaces the pieces of each region.
    fn rewrite(&self, change: impl Fn(&Region) -> Result<Vec<Polyhedron>>) -> Result<Rational> {
        self.filter_map(|region| Ok(Some(Region { space: region.space.clone(), pieces: change(region)? })))
    }
}
