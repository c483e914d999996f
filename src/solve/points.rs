//! Lists the points of bounded conjuncts, in time that depends on the points and not on the gaps between them.

use std::collections::BTreeSet;

use super::{Conjunct, Context};
use crate::budget;
use crate::error::Result;
use crate::num::{Int, Row};

/// The outcome of listing points.
pub enum Points {
    /// The coordinates of each point, parameters first, in lexicographic order.
    All(Vec<Vec<Int>>),
    TooMany,
    Unbounded,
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

impl Conjunct {
    /// The set as runs of points along its last dimension, unless its bounding box has
    /// more than `most_in_box` points or the set more than `limit`.
    pub fn as_runs(&self, most_in_box: usize, limit: usize) -> Result<Option<Vec<Conjunct>>> {
        let (Some(mut tableau), mut volume) = (self.tableau()?, Int::ONE) else {
            return Ok(Some(Vec::new()));
        };
        for dim in 0..self.dims {
            let (Some(least), Some(most)) = tableau.integer_range(&Row::var(dim))? else { return Ok(None) };
            volume *= most - least + 1;
        }
        let Some(last) = self.dims.checked_sub(1) else {
            return Ok(Some((!self.is_empty()?).then(|| Conjunct::universe(0)).into_iter().collect()));
        };
        if volume > Int::from(most_in_box) {
            return Ok(None);
        }
        let Points::All(points) = points(std::slice::from_ref(self), limit)? else { return Ok(None) };
        let runs = points.chunk_by(|a, b| a[..last] == b[..last] && &a[last] + 1 == b[last]).filter_map(|run| {
            let mut line =
                Conjunct::of_point(last, &Row::from_coefficients(run[0].clone())).embedded(self.dims, |dim| dim);
            line.add_inequality(Row::var(last) - &run[0][last]);
            line.add_inequality(-Row::var(last) + &run[run.len() - 1][last]);
            line.simplified()
        });
        Ok(Some(runs.collect()))
    }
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
