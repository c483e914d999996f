//! Lists the points of bounded conjuncts, in time that depends on the points and not on the gaps between them.

use std::collections::BTreeSet;

use super::{Conjunct, Context, Loops};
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
        if set.is_empty()? {
            continue;
        } else if !set.is_bounded()? {
            return Ok(Points::Unbounded);
        }
        if !add_points(set, limit, &mut found)? {
            return Ok(Points::TooMany);
        }
    }
    Ok(Points::All(found.into_iter().collect()))
}

/// Adds the points of a bounded set; `false` if that makes more than `limit`.
/// Searching for one point after another costs time for each point, and plain loops also for each gap between them.
/// So the search goes first, with as much work as the loops would need.
fn add_points(set: &Conjunct, limit: usize, found: &mut BTreeSet<Vec<Int>>) -> Result<bool> {
    let mut walk = || Ok(Walk { limit, prefix: Vec::new(), found }.visit(set.clone())? != Visit::PastLimit);
    let loops = if set.equalities().len() < set.width() { Loops::over(set)? } else { None };
    let Some(loops) = loops else { return walk() };
    if let Some(is_whole) = budget::attempt(loops.polls(), walk)? {
        return Ok(is_whole);
    }
    loops.for_each(|point| {
        found.insert((0..set.dims).map(|dim| point.get(dim)).collect());
        Ok(found.len() <= limit)
    })
}

impl Conjunct {
    /// Whether the rational relaxation bounds each dimension.
    pub(super) fn is_bounded(&self) -> Result<bool> {
        let Some(mut tableau) = self.tableau()? else { return Ok(true) };
        for dim in 0..self.dims {
            if !matches!(tableau.integer_range(&Row::var(dim))?, (Some(_), Some(_))) {
                return Ok(false);
            }
        }
        Ok(true)
    }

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
    limit: usize,
    prefix: Vec<Int>,
    found: &'a mut BTreeSet<Vec<Int>>,
}

#[derive(PartialEq, Eq)]
enum Visit {
    Empty,
    Listed,
    PastLimit,
}

impl Walk<'_> {
    /// Lists the points of a bounded `slice`, which fixes the prefix.
    fn visit(&mut self, slice: Conjunct) -> Result<Visit> {
        budget::check()?;
        // Fixing the prefix evaluates the floors that depend on it alone.
        let Some(slice) = slice.simplified() else { return Ok(Visit::Empty) };
        if self.prefix.len() == slice.dims {
            return Ok(if slice.is_empty()? { Visit::Empty } else { self.record([self.prefix.clone()])? });
        }
        let variable = Row::var(self.prefix.len());
        let Some(mut context) = Context::new(&slice)? else { return Ok(Visit::Empty) };
        let (Some(mut value), Some(most)) = context.relaxation().integer_range(&variable)? else {
            unreachable!("a slice of a bounded set is bounded");
        };
        if self.prefix.len() + 1 == slice.width() && value <= most {
            let Some(count) = (most + 1 - &value).to_usize().filter(|&count| count <= self.limit) else {
                return Ok(Visit::PastLimit);
            };
            let prefix = self.prefix.clone();
            return self.record((0..count).map(|step| [&prefix[..], &[&value + Int::from(step)]].concat()));
        }
        let mut outcome = Visit::Empty;
        while value <= most {
            let mut thinner = slice.clone();
            thinner.add_equality(&variable - &value);
            self.prefix.push(value.clone());
            let visit = self.visit(thinner)?;
            self.prefix.pop();
            value += 1;
            match visit {
                Visit::PastLimit => return Ok(visit),
                Visit::Listed => outcome = visit,
                Visit::Empty => match context.case(&variable - &value)? {
                    Some(mut rest) => value = rest.minimum(&variable)?.unwrap_or(value),
                    None => break,
                },
            }
        }
        Ok(outcome)
    }

    fn record(&mut self, points: impl IntoIterator<Item = Vec<Int>>) -> Result<Visit> {
        for point in points {
            budget::check()?;
            self.found.insert(point);
        }
        Ok(if self.found.len() > self.limit { Visit::PastLimit } else { Visit::Listed })
    }
}
