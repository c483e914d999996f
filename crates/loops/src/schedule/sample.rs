//! A few generators of an edge that stand for all of them.
//!
//! A box of `d` dimensions has `2^d` vertices, and only a handful ever bind a schedule. So the
//! scheduler sees a sample, and each loop that it finds is checked against the whole edge. Where a
//! distance leaves the range that it has on the sample, the sample grows and the search starts over.
//!
//! Invariant: a sample holds only integer pairs and directions of its edge, and spans the edge. So
//! it allows every legal loop, also one that the rational points between the pairs would forbid.
//!
//! Each new generator has as many zeros as it can. A ray along one axis rules out every loop that uses this
//! coordinate, where a corner of the box would rule out only some sums of them.
//!
//! J. Kelley, "The cutting-plane method for solving convex programs", Journal of the SIAM 8(4), 1960.

use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::Conjunct;
use zpoly_sets::solve::{Context, Tableau};

use super::null_space::NullSpace;

/// Finds the generators of a set one at a time.
pub struct Sampler {
    dims: usize,
    context: Context,
}

impl Sampler {
    pub fn new(pairs: &Conjunct) -> Result<Option<Sampler>> {
        Ok(Context::new(pairs)?.map(|context| Sampler { dims: pairs.dims(), context }))
    }

    /// Just enough generators to span the set.
    pub fn first_sample(&mut self) -> Result<Vec<Row>> {
        let Some(origin) = self.context.point()?.map(|point| vertex(point, self.dims)) else { return Ok(Vec::new()) };
        let (mut sample, mut normals, mut confirmed) = (vec![origin.clone()], NullSpace::full(self.dims), 0);
        while let Some(normal) = normals.basis().get(confirmed) {
            let known = sample.len();
            confirmed += usize::from(!self.refine(&mut sample, normal)?);
            sample[known..].iter().for_each(|found| normals.add_form(&(found - origin.scaled(&found.offset()))));
        }
        Ok(sample)
    }

    /// Gives `form` the same range on `sample` as on the set. Tells whether the sample has grown.
    pub fn refine(&mut self, sample: &mut Vec<Row>, form: &Row) -> Result<bool> {
        let known = sample.len();
        for side in [form.clone(), -form] {
            if let Some(least) = least_value(sample, &side) {
                sample.extend(self.lowest_negative(&(side - &least))?);
            }
        }
        Ok(sample.len() > known)
    }

    /// If `form` is negative somewhere: the point where it is least, or a ray along which it falls.
    fn lowest_negative(&mut self, form: &Row) -> Result<Option<Row>> {
        if self.context.implies(form)? {
            return Ok(None);
        }
        let Some(least) = self.context.minimum(form)? else { return self.falling_ray(&form.linear()) };
        let Some(mut lowest) = self.context.case(-form + &least)? else { return Ok(None) };
        for dim in (0..self.dims).rev() {
            let mut on_plane = lowest.clone();
            if on_plane.assume_zero(Row::var(dim))? && !on_plane.is_empty()? {
                lowest = on_plane;
            }
        }
        Ok(lowest.point()?.map(|point| vertex(point, self.dims)))
    }

    fn falling_ray(&self, form: &Row) -> Result<Option<Row>> {
        let mut cone = self.context.set().flattened().map_rows(Row::linear);
        cone.equalities.push(form + 1);
        let Some(mut rays) = Tableau::of(&cone)? else { return Ok(None) };
        for dim in (0..self.dims).rev() {
            let mut on_plane = rays.clone();
            if on_plane.add_equality(&Row::var(dim))? {
                rays = on_plane;
            }
        }
        Ok(Some(rays.scaled_sample(self.dims)))
    }
}

fn vertex(point: &Row, dims: usize) -> Row {
    point.truncated(dims).linear() + 1
}

/// `None` if `form` falls along a ray of the sample.
fn least_value(sample: &[Row], form: &Row) -> Option<Int> {
    let (rays, points): (Vec<_>, Vec<_>) = sample.iter().partition(|generator| generator.offset().is_zero());
    let is_bounded = rays.iter().all(|ray| !form.at_generator(ray).is_negative());
    points.iter().map(|point| form.at_generator(point)).min().filter(|_| is_bounded)
}
