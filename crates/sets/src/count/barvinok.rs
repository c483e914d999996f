//! Sums over a parametric polytope by Barvinok's algorithm.
//!
//! By Brion's theorem, `Σ w(x) exp(s λ·x)` over a polytope is the sum of the same series over the
//! cones at its vertices, and those split into unimodular cones. In the coordinates of such a cone
//! the points are all `y` with `y[i] >= t[i]`, where `t[i]` is a floor in the parameters. Each series
//! has a pole at `s = 0`. The poles cancel, and the [constant terms](super::todd) add up to the sum.
//!
//! S. Verdoolaege, R. Seghir, K. Beyls, V. Loechner, M. Bruynooghe, "Counting integer points in
//! parametric polytopes using Barvinok's rational functions", Algorithmica 48(1), 2007.

use super::bernoulli::Bernoulli;
use super::chambers::Chambers;
use super::cone::Cone;
use super::todd::Todd;
use super::{Floors, Polynomial};
use crate::budget;
use crate::error::Result;
use crate::num::{Int, Ratio, Row};

/// The sum of `weight` over the `variables` of a polytope.
pub struct ConeSum<'a> {
    pub weight: &'a Polynomial,
    pub variables: &'a [usize],
    pub floors: &'a mut Floors,
    pub bernoulli: &'a mut Bernoulli,
}

/// Unimodular cones, each with whether it is subtracted.
type SignedCones = Vec<(bool, Cone)>;

/// What the cone at each vertex splits into. A vertex of no chamber has none.
pub fn unimodular_cones(polytope: &Chambers) -> Result<Vec<SignedCones>> {
    let mut cones = vec![Vec::new(); polytope.vertices.len()];
    for &vertex in polytope.chambers.iter().flat_map(|chamber| &chamber.vertices) {
        if cones[vertex].is_empty() {
            cones[vertex] = polytope.vertices[vertex].cone.unimodular_cones()?;
        }
    }
    Ok(cones)
}

impl ConeSum<'_> {
    /// The walls of each chamber, and the sum there.
    pub fn over(&mut self, polytope: Chambers, cones: &[SignedCones]) -> Result<Vec<(Vec<Row>, Polynomial)>> {
        let Chambers { chambers, vertices, .. } = polytope;
        let rays: Vec<&Row> = cones.iter().flatten().flat_map(|(_, cone)| &cone.rays).collect();
        let direction = generic_direction(self.variables.len(), &rays)?;
        // A weight without variables is one factor of the whole sum.
        let (is_plain, one) =
            (!self.variables.iter().any(|&column| self.weight.uses(column)), Polynomial::constant(Ratio::ONE));
        let todd = Todd::new(if is_plain { &one } else { self.weight }, self.variables, self.bernoulli)?;
        let mut shares = Vec::with_capacity(vertices.len());
        for (vertex, cones) in vertices.iter().zip(cones) {
            let signed = cones.iter().map(|(is_negative, cone)| {
                let start = |normal| -self.floors.floor_of(-vertex.height(normal), vertex.cone.index.clone());
                let starts: Vec<Row> = cone.normals.iter().map(start).collect();
                let rates: Vec<Int> = cone.rays.iter().map(|ray| direction.dot(ray)).collect();
                let share = todd.share(&cone.rays, &starts, &rates)?;
                Ok(if *is_negative { -share } else { share })
            });
            shares.push(signed.sum::<Result<Polynomial>>()?);
        }
        let sums = chambers.into_iter().map(|chamber| {
            budget::check()?;
            let sum: Polynomial = chamber.vertices.iter().map(|&vertex| shares[vertex].clone()).sum();
            Ok((chamber.walls, if is_plain { sum.times(self.weight)? } else { sum }))
        });
        sums.collect()
    }
}

/// A short vector that is orthogonal to none of `rays`. Each coordinate in turn takes the least
/// value that suits the rays that end in it.
fn generic_direction(dims: usize, rays: &[&Row]) -> Result<Row> {
    let mut direction = Row::zero();
    for axis in 0..dims {
        let ending: Vec<&&Row> = rays.iter().filter(|ray| ray.last() == Some(axis)).collect();
        while ending.iter().any(|ray| ray.dot(&direction).is_zero()) {
            budget::check()?;
            let value = direction.get(axis);
            direction.set(axis, if value.is_positive() { -value } else { -value + 1 });
        }
    }
    Ok(direction)
}
