//! Single points of a set: one sample, or all of them.

use super::{Conjunct, Union};
use crate::budget;
use crate::error::{Error, Result};
use crate::num::{Int, Row};
use crate::solve::{Points, points};

/// The most points that `scan` lists in one space.
const SCAN_LIMIT: usize = 200_000;

impl Union {
    /// One element, with a value for each parameter, if there is any.
    pub fn sample(&self) -> Result<Union> {
        for part in self.parts() {
            for set in part.disjuncts() {
                if let Some(point) = set.find_point()? {
                    return Ok(self.with_parts([part.with_disjuncts(vec![Conjunct::of_point(part.dims(), &point)])]));
                }
            }
        }
        Ok(self.with_parts([]).or_spaces_of(self))
    }

    /// The same elements, one disjunct each.
    pub fn scan(&self) -> Result<Union> {
        self.rewrite(|part| match points(part.disjuncts(), SCAN_LIMIT)? {
            Points::All(points) => as_disjuncts(points),
            Points::TooMany => {
                Err(Error::too_large(format!("there are more than {SCAN_LIMIT} points, too many to list")))
            }
            Points::Unbounded => {
                Err(Error::unbounded("there are infinitely many points; bound every variable and fix every parameter"))
            }
        })
    }
}

fn as_disjuncts(points: Vec<Vec<Int>>) -> Result<Vec<Conjunct>> {
    let disjunct = |point: Vec<Int>| Conjunct::of_point(point.len(), &Row::from_coefficients(point));
    points.into_iter().map(|point| budget::check().map(|()| disjunct(point))).collect()
}
