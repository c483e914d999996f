//! Simplicial cones, and their signed decomposition into unimodular ones.
//!
//! A cone is `{ x : normal[i] · x >= 0 }`. Invariant: `normal[i] · ray[j]` is the *index* if
//! `i = j` and otherwise 0, where the index is the magnitude of the normals' determinant.
//!
//! The decomposition works on the normals. It replaces each in turn by one short lattice vector,
//! which at least halves the index. The identity that results holds up to cones that contain a
//! line, and those have the generating function 0.
//!
//! A. Barvinok, "A polynomial time algorithm for counting integral points in polyhedra when the
//! dimension is fixed", Mathematics of Operations Research 19(4), 1994.

use crate::budget;
use crate::error::Result;
use crate::num::{Int, Row, reduce_basis};

#[derive(Clone)]
pub struct Cone {
    pub normals: Vec<Row>,
    pub rays: Vec<Row>,
    pub index: Int,
}

impl Cone {
    /// The cone of the points with no negative coordinate.
    pub fn orthant(dims: usize) -> Cone {
        let axes: Vec<Row> = (0..dims).map(Row::var).collect();
        Cone { normals: axes.clone(), rays: axes, index: Int::ONE }
    }

    /// The cone with `normal` in the place of normal `place`, whose ray it is not orthogonal to.
    pub fn exchanged(&self, place: usize, normal: &Row) -> Cone {
        let pivot = normal.dot(&self.rays[place]);
        let mut cone = Cone { index: pivot.abs(), ..self.clone() };
        cone.normals[place] = normal.clone();
        let kept = self.rays[place].scaled(&pivot.signum().into());
        for ray in &mut cone.rays {
            ray.combine(&cone.index, &-normal.dot(ray), &kept);
            ray.divide(&self.index);
        }
        cone.rays[place] = kept;
        cone
    }

    /// Cones of index 1, each with whether it is subtracted.
    pub fn unimodular_cones(&self) -> Result<Vec<(bool, Cone)>> {
        let (mut open, mut done) = (vec![(false, self.with_primitive_normals())], Vec::new());
        while let Some((is_negative, cone)) = open.pop() {
            budget::check()?;
            let Some((short, weights)) = cone.short_vector()? else {
                done.push((is_negative, cone));
                continue;
            };
            for (place, weight) in weights.terms() {
                open.push((is_negative != weight.is_negative(), cone.exchanged(place, &short)));
            }
        }
        Ok(done)
    }

    fn with_primitive_normals(&self) -> Cone {
        self.normals.iter().enumerate().fold(self.clone(), |cone, (place, normal)| {
            let mut primitive = normal.clone();
            primitive.tighten();
            if primitive == *normal { cone } else { cone.exchanged(place, &primitive) }
        })
    }

    /// The primitive vector along `Σ weights[i] * normals[i]`, for small weights of which one is
    /// positive; and those weights. `None` if the index is 1.
    fn short_vector(&self) -> Result<Option<(Row, Row)>> {
        if self.index.is_one() {
            return Ok(None);
        }
        let centred = |weights: &Row| {
            let wraps = Row::from_terms(weights.terms().map(|(place, weight)| (place, weight.div_round(&self.index))));
            weights - wraps.scaled(&self.index)
        };
        // These are the unit vectors, written as weights of the normals. Every lattice vector is a whole combination of them.
        let weights_of_axis = |axis| Row::from_coefficients(self.rays.iter().map(|ray| ray.get(axis)));
        let mut basis: Vec<Row> = (0..self.rays.len()).map(weights_of_axis).collect();
        reduce_basis(&mut basis)?;
        let pairs = (0..basis.len()).flat_map(|i| (0..i).map(move |j| (i, j)));
        let sums = pairs.flat_map(|(i, j)| [&basis[i] + &basis[j], &basis[i] - &basis[j]]);
        let wrapped = |weights: Row| if weights.magnitude() * 2 > self.index { centred(&weights) } else { weights };
        let candidates = basis.iter().cloned().chain(sums).map(wrapped);
        // The weights are the indices of the new cones.
        let cost = |weights: &Row| weights.terms().map(|(_, weight)| weight.abs()).sum::<Int>();
        Ok(candidates.filter(|weights| !weights.is_zero()).min_by_key(cost).map(|mut weights| {
            if weights.columns().all(|place| weights.sign(place) < 0) {
                weights.negate();
            }
            let mut short = Row::zero();
            weights.terms().for_each(|(place, weight)| short.add_scaled(&weight, &self.normals[place]));
            short.tighten();
            (short, weights)
        }))
    }
}
