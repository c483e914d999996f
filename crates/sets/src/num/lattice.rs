//! Lattice basis reduction and the lattice points in a ball, in exact integer arithmetic.
//!
//! A reduced basis is short and nearly orthogonal. The Gram–Schmidt data are kept
//! as integers: `gram[i]` is the Gram determinant of the first `i` vectors, and
//! `lambda[i][j]` is the coefficient μ(i, j) times `gram[j + 1]`. Most bases are reduced sooner
//! [with floats](super::rough_lattice).
//!
//! A. K. Lenstra, H. W. Lenstra, L. Lovász, "Factoring polynomials with rational
//! coefficients", 1982; the integer form is B. de Weger's, 1987. U. Fincke, M. Pohst, "Improved methods
//! for calculating vectors of short length in a lattice", Mathematics of Computation 44(170), 1985.

use std::ops::ControlFlow;

use super::rough_lattice::reduce_roughly;
use super::{Int, Row};
use crate::budget;
use crate::error::Result;

/// LLL-reduces linearly independent `vectors` in place. Returns the unimodular change:
/// its row `i` holds the coordinates of the new vector `i` in the old basis.
pub fn reduce_basis(vectors: &mut [Row]) -> Result<Vec<Row>> {
    if let Some(change) = reduce_roughly(vectors)? {
        return Ok(change);
    }
    let mut basis = Basis::new(vectors);
    let mut k = 1;
    while k < basis.vectors.len() {
        budget::check()?;
        basis.shorten(k, k - 1);
        if let Some(gram) = basis.smaller_gram(k) {
            basis.swap(k, gram);
            k = (k - 1).max(1);
        } else {
            (0..k - 1).rev().for_each(|j| basis.shorten(k, j));
            k += 1;
        }
    }
    Ok(basis.change)
}

/// Calls `visit` with the coordinates of each lattice point in a ball, and of a few just outside it, until that
/// breaks. Those near the centre tend to come first. The `vectors` are linearly independent.
pub fn visit_ball<T>(
    mut vectors: Vec<Row>,
    (centre, squared_radius): (Row, Int),
    visit: &mut dyn FnMut(&Row) -> ControlFlow<T>,
) -> Result<ControlFlow<T>> {
    let rank = vectors.len();
    vectors.push(centre);
    let basis = Basis::new(&mut vectors);
    let room = squared_radius - basis.gram[rank + 1].div_floor(&basis.gram[rank]);
    basis.visit_layers(rank, &mut Row::zero(), &room, visit)
}

struct Basis<'a> {
    vectors: &'a mut [Row],
    change: Vec<Row>,
    gram: Vec<Int>,
    lambda: Vec<Vec<Int>>,
}

impl<'a> Basis<'a> {
    fn new(vectors: &'a mut [Row]) -> Self {
        let (mut gram, mut lambda) = (vec![Int::ONE], Vec::<Vec<Int>>::new());
        for (i, vector) in vectors.iter().enumerate() {
            let mut line = Vec::with_capacity(i + 1);
            for (j, earlier) in vectors[..=i].iter().enumerate() {
                let theirs = lambda.get(j).unwrap_or(&line);
                let entry = (0..j).fold(vector.dot(earlier), |u, l| {
                    Int::sum_of_products(&gram[l + 1], &u, &-&line[l], &theirs[l]).div_floor(&gram[l])
                });
                line.push(entry);
            }
            gram.extend(line.pop());
            lambda.push(line);
        }
        Basis { change: (0..vectors.len()).map(Row::var).collect(), vectors, gram, lambda }
    }

    /// Goes through the first `open` coordinates of `point`, from the last. Each takes its part of the `room`, the
    /// squared distance that the later ones leave. The last vector is the centre.
    fn visit_layers<T>(
        &self,
        open: usize,
        point: &mut Row,
        room: &Int,
        visit: &mut dyn FnMut(&Row) -> ControlFlow<T>,
    ) -> Result<ControlFlow<T>> {
        let Some(k) = open.checked_sub(1) else { return Ok(visit(point)) };
        let (unit, centre) = (&self.gram[k + 1], self.lambda.len() - 1);
        let shift: Int = (open..centre).map(|later| point.get(later) * &self.lambda[later][k]).sum();
        let (middle, scale) = (&self.lambda[centre][k] - shift, unit * &self.gram[k]);
        let mut value = middle.div_round(unit);
        let mut step = if &value * unit <= middle { Int::ONE } else { Int::MINUS_ONE };
        loop {
            budget::check()?;
            let distance = &value * unit - &middle;
            let left = room - (&distance * &distance).div_floor(&scale);
            if left.is_negative() {
                return Ok(ControlFlow::Continue(()));
            }
            point.set(k, value.clone());
            if let found @ ControlFlow::Break(_) = self.visit_layers(k, point, &left, visit)? {
                return Ok(found);
            }
            value += &step;
            step = -&step - i64::from(step.signum());
        }
    }

    /// Subtracts from vector `k` the multiple of vector `j` that makes |μ(k, j)| at most 1/2.
    fn shorten(&mut self, k: usize, j: usize) {
        if self.lambda[k][j].bits() + 2 <= self.gram[j + 1].bits() {
            return;
        }
        let factor = -self.lambda[k][j].div_round(&self.gram[j + 1]);
        if factor.is_zero() {
            return;
        }
        for rows in [&mut *self.vectors, &mut self.change] {
            let (earlier, later) = rows.split_at_mut(k);
            later[0].add_scaled(&factor, &earlier[j]);
        }
        self.lambda[k][j] += &factor * &self.gram[j + 1];
        for l in 0..j {
            let step = &factor * &self.lambda[j][l];
            self.lambda[k][l] += step;
        }
    }

    /// What `gram[k]` would be after a swap, if vectors `k - 1` and `k` break Lovász's condition with δ = 3/4.
    fn smaller_gram(&self, k: usize) -> Option<Int> {
        let lambda = &self.lambda[k][k - 1];
        let gram = Int::sum_of_products(&self.gram[k - 1], &self.gram[k + 1], lambda, lambda).div_floor(&self.gram[k]);
        (&gram * 4 < &self.gram[k] * 3).then_some(gram)
    }

    fn swap(&mut self, k: usize, gram: Int) {
        let lambda = self.lambda[k][k - 1].clone();
        self.vectors.swap(k - 1, k);
        self.change.swap(k - 1, k);
        let (earlier, later) = self.lambda.split_at_mut(k);
        earlier[k - 1].swap_with_slice(&mut later[0][..k - 1]);
        for line in &mut later[1..] {
            let old = line[k].clone();
            line[k] = Int::sum_of_products(&self.gram[k + 1], &line[k - 1], &-&lambda, &old).div_floor(&self.gram[k]);
            line[k - 1] = Int::sum_of_products(&gram, &old, &lambda, &line[k]).div_floor(&self.gram[k + 1]);
        }
        self.gram[k] = gram;
    }
}
