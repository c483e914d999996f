//! Sums over a parametric polytope by Barvinok's algorithm.
//!
//! By Brion's theorem, `Σ w(x) exp(s λ·x)` over a polytope is the sum of the same series over the
//! cones at its vertices, and those split into unimodular cones. In the coordinates of such a cone
//! the points are all `y` with `y[i] >= t[i]`, where `t[i]` is a floor in the parameters, so the
//! series is a product of geometric series and their derivatives. Each has a pole at `s = 0`; the
//! poles cancel, and the constant terms add up to the sum that is wanted.
//!
//! S. Verdoolaege, R. Seghir, K. Beyls, V. Loechner, M. Bruynooghe, "Counting integer points in
//! parametric polytopes using Barvinok's rational functions", Algorithmica 48(1), 2007.

use std::collections::BTreeMap;

use super::bernoulli::{Bernoulli, factorial, fraction};
use super::chambers::{Polyhedron, Vertex};
use super::cone::Cone;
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

impl ConeSum<'_> {
    /// The walls of each chamber, and the sum there.
    pub fn over(&mut self, polytope: &Polyhedron) -> Result<Vec<(Vec<Row>, Polynomial)>> {
        let vertices = polytope.vertices()?;
        let chambers = polytope.chambers(&vertices)?;
        let mut cones = vec![Vec::new(); vertices.len()];
        for &vertex in chambers.iter().flat_map(|chamber| &chamber.vertices) {
            if cones[vertex].is_empty() {
                cones[vertex] = vertices[vertex].cone.unimodular_cones()?;
            }
        }
        let rays: Vec<&Row> = cones.iter().flatten().flat_map(|(_, cone)| &cone.rays).collect();
        let direction = generic_direction(self.variables.len(), &rays)?;
        let mut shares = Vec::with_capacity(vertices.len());
        for (vertex, cones) in vertices.iter().zip(&cones) {
            let signed = cones.iter().map(|(is_negative, cone)| {
                self.share(vertex, cone, &direction).map(|share| if *is_negative { -share } else { share })
            });
            shares.push(signed.sum::<Result<Polynomial>>()?);
        }
        let sums = chambers.into_iter().map(|chamber| {
            budget::check()?;
            Ok((chamber.walls, chamber.vertices.iter().map(|&vertex| shares[vertex].clone()).sum()))
        });
        sums.collect()
    }

    /// The constant term of the series of a unimodular cone at `vertex`.
    fn share(&mut self, vertex: &Vertex, cone: &Cone, direction: &Row) -> Result<Polynomial> {
        budget::check()?;
        let start = |normal| -self.floors.floor_of(-vertex.height(normal), vertex.cone.index.clone());
        let starts: Vec<Row> = cone.normals.iter().map(start).collect();
        let rates: Vec<Int> = cone.rays.iter().map(|ray| direction.dot(ray)).collect();
        if self.weight.columns().any(|column| self.variables.contains(&column)) {
            self.weighted_share(cone, &starts, &rates)
        } else {
            self.plain_share(&starts, &rates)?.times(self.weight)
        }
    }

    /// The constant term of `exp(s Σ rate * start) / Π (1 - exp(s rate))`, by way of Todd's series.
    fn plain_share(&mut self, starts: &[Row], rates: &[Int]) -> Result<Polynomial> {
        let dims = rates.len();
        let mut series = Vec::with_capacity(dims + 1);
        for n in 0..=dims {
            series.push(&self.bernoulli.coefficients(n)?[0] / factorial(n));
        }
        let (mut todd, mut exponent) = (vec![Ratio::ZERO; dims + 1], Row::zero());
        todd[0] = Ratio::ONE;
        for (start, rate) in starts.iter().zip(rates) {
            exponent.add_scaled(rate, start);
            let factor: Vec<Ratio> =
                series.iter().enumerate().map(|(n, term)| term * Ratio::from(rate.pow(n))).collect();
            for n in (1..=dims).rev() {
                todd[n] = (0..=n)
                    .filter(|&k| !factor[k].is_zero())
                    .fold(Ratio::ZERO, |sum, k| sum + &factor[k] * &todd[n - k]);
            }
        }
        let poles = Ratio::from(rates.iter().map(|rate| -rate).product::<Int>());
        let coefficient = |power| Polynomial::constant(&todd[dims - power] / (factorial(power) * &poles));
        Polynomial::from(&exponent).plugged_into(&(0..=dims).map(coefficient).collect::<Vec<_>>())
    }

    /// Writes the weight in the cone's coordinates, and sums over one coordinate after the other.
    fn weighted_share(&mut self, cone: &Cone, starts: &[Row], rates: &[Int]) -> Result<Polynomial> {
        let variables = self.variables;
        let weight =
            self.weight.composed(&|column| match variables.iter().position(|&variable| variable == column) {
                Some(axis) => {
                    (&Row::from_terms(variables.iter().zip(&cone.rays).map(|(&y, ray)| (y, ray.get(axis))))).into()
                }
                None => Polynomial::var(column),
            })?;
        let highest = variables.len() + weight.degree_in(|column| variables.contains(&column));
        // The coefficient of each power of s.
        let mut series = BTreeMap::from([(0, weight)]);
        for (axis, &variable) in variables.iter().enumerate() {
            let (later, start) = (&variables[axis + 1..], Polynomial::from(&starts[axis]));
            let values: Vec<Polynomial> = (0..=highest).map(|n| self.bernoulli.at(n, &start)).collect::<Result<_>>()?;
            let mut next = BTreeMap::<isize, Vec<Polynomial>>::new();
            for (order, coefficient) in series {
                for (power, factor) in
                    coefficient.coefficients(variable).iter().enumerate().filter(|(_, c)| !c.is_zero())
                {
                    // The later coordinates can lower the power of s by this much.
                    let reach = (later.len() + factor.degree_in(|column| later.contains(&column))) as isize;
                    for step in [-1 - power as isize].into_iter().chain(0..=reach - order) {
                        if order + step == 0 || !later.is_empty() && order + step <= reach {
                            let term = tail_coefficient(power, step, &rates[axis], &values);
                            next.entry(order + step).or_default().push(factor.times(&term)?);
                        }
                    }
                }
            }
            series = next.into_iter().map(|(order, terms)| (order, terms.into_iter().sum())).collect();
        }
        Ok(series.remove(&0).unwrap_or_default())
    }
}

/// The coefficient of `s^order` in `Σ y^power exp(s rate y)` over `y >= t`, given each `B(n)(t)`.
/// The only negative order with a coefficient is `-1 - power`.
fn tail_coefficient(power: usize, order: isize, rate: &Int, bernoulli: &[Polynomial]) -> Polynomial {
    match usize::try_from(order) {
        Err(_) => Polynomial::constant(factorial(power) / Ratio::from((-rate).pow(power + 1))),
        Ok(order) => {
            let n = order + power + 1;
            bernoulli[n].scaled(&(-Ratio::from(rate.pow(order)) * fraction(1, n) / factorial(order)))
        }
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
