//! Single points of a set: one sample, or all of them.

use std::collections::BTreeSet;

use super::{Conjunct, Relation, Space, Union};
use crate::budget;
use crate::error::{Error, Result};
use crate::num::{Int, Row};
use crate::solve::Context;

/// The most points that `scan` lists in one space.
const SCAN_LIMIT: usize = 200_000;

/// The outcome of listing points.
pub enum Points {
    /// The coordinates of each point, parameters first, in lexicographic order.
    All(Vec<Vec<Int>>),
    TooMany,
    Unbounded,
}

impl Union {
    /// One element, with a value for each parameter; the empty parameter set if there is none.
    pub fn sample(&self) -> Result<Union> {
        for part in self.parts() {
            for set in part.disjuncts() {
                if let Some(point) = set.find_point()? {
                    return Ok(self.with_parts([part.with_disjuncts(vec![Conjunct::of_point(part.dims(), &point)])]));
                }
            }
        }
        Ok(self.with_parts([Relation::new(Space::params(), self.params().len(), Vec::new())]))
    }

    /// The same elements, one disjunct each.
    pub fn scan(&self) -> Result<Union> {
        self.rewrite(|part| match points(part.disjuncts(), SCAN_LIMIT)? {
            Points::All(points) => Ok(as_disjuncts(points)),
            Points::TooMany => {
                Err(Error::invalid(format!("there are more than {SCAN_LIMIT} points, too many to list")))
            }
            Points::Unbounded => {
                Err(Error::invalid("there are infinitely many points; bound every variable and fix every parameter"))
            }
        })
    }
}

pub(super) fn as_disjuncts(points: Vec<Vec<Int>>) -> Vec<Conjunct> {
    points.into_iter().map(|point| Conjunct::of_point(point.len(), &Row::from_coefficients(point))).collect()
}

/// The points of `disjuncts`, unless there are more than `limit`.
pub fn points(disjuncts: &[Conjunct], limit: usize) -> Result<Points> {
    let mut found = BTreeSet::new();
    for set in disjuncts {
        let Some(mut context) = Context::new(set)? else { continue };
        if context.is_empty()? {
            continue;
        }
        for dim in 0..set.dims() {
            if !matches!(context.relaxation().integer_range(&Row::var(dim))?, (Some(_), Some(_))) {
                return Ok(Points::Unbounded);
            }
        }
        let mut walk = Walk {
            dims: set.dims(),
            is_convex: set.width() == set.dims(),
            limit,
            prefix: Vec::new(),
            found: &mut found,
        };
        if !walk.visit(context)? {
            return Ok(Points::TooMany);
        }
    }
    Ok(Points::All(found.into_iter().collect()))
}

struct Walk<'a> {
    dims: usize,
    /// Whether every value between two of the last coordinate belongs to the set.
    is_convex: bool,
    limit: usize,
    prefix: Vec<Int>,
    found: &'a mut BTreeSet<Vec<Int>>,
}

impl Walk<'_> {
    /// Lists the points of `slice`, which fixes the prefix and is not empty; `false` past the limit.
    /// It jumps from one value in use to the next, so gaps cost nothing.
    fn visit(&mut self, mut slice: Context) -> Result<bool> {
        if self.prefix.len() == self.dims {
            self.found.insert(self.prefix.clone());
            return Ok(self.found.len() <= self.limit);
        }
        let variable = Row::var(self.prefix.len());
        if self.is_convex
            && self.prefix.len() + 1 == self.dims
            && let (Some(least), Some(most)) = slice.relaxation().integer_range(&variable)?
        {
            budget::check()?;
            let Some(count) = (most + 1 - &least).to_usize().filter(|&count| count <= self.limit) else {
                return Ok(false);
            };
            self.found.extend((0..count).map(|step| [&self.prefix[..], &[&least + Int::from(step)]].concat()));
            return Ok(self.found.len() <= self.limit);
        }
        let mut rest = Some(slice.clone());
        while let Some(mut remaining) = rest
            && let Some(value) = remaining.minimum(&variable)?
        {
            rest = slice.case(&variable - &value - 1)?;
            remaining.assume_zero(&variable - &value)?;
            self.prefix.push(value);
            let is_within_limit = self.visit(remaining)?;
            self.prefix.pop();
            if !is_within_limit {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
