//! The bounds of a loop in which several statements run.
//!
//! A bound of one domain that holds for all others is *shared*. If all the lower bounds of a domain are
//! shared, it is the *outermost* on that side, and the loop starts where it does; likewise for upper
//! bounds. A side without an outermost domain takes the `min` or the `max` of the domains' own bounds.

use zpoly_sets::error::{Error, Result};
use zpoly_sets::fallible::try_all;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::sorting::Sorting;

use super::expression::{bound, extreme};
use super::loop_domain::{LOWER, LoopDomain, UPPER, all_imply};
use super::program::{Comparison, Condition, Sum, Term};
use super::scope::Scope;
use super::stride::Stride;

/// The most copies of a body that unrolling one loop may make.
const MAX_COPIES: usize = 10_000;

pub struct LoopBounds {
    column: usize,
    pub shared: Vec<Row>,
    /// The bounds of each domain that are not shared.
    pub own: Vec<Vec<Row>>,
}

impl LoopBounds {
    pub fn new(column: usize, domains: &mut [LoopDomain]) -> Result<LoopBounds> {
        let mut candidates: Vec<Row> = domains.iter().flat_map(|domain| &domain.bounds).cloned().collect();
        candidates.put_in_order();
        candidates.dedup();
        let mut shared = Vec::new();
        for row in candidates {
            if all_imply(domains, &row)? {
                shared.push(row);
            }
        }
        let own = |domain: &LoopDomain| domain.bounds.iter().filter(|row| !shared.contains(row)).cloned().collect();
        Ok(LoopBounds { column, own: domains.iter().map(own).collect(), shared })
    }

    pub fn own(&self, domain: usize, side: i32) -> impl Iterator<Item = &Row> {
        self.own[domain].iter().filter(move |row| row.sign(self.column) == side)
    }

    /// A domain that reaches as far on this side as all others.
    pub fn outermost(&self, side: i32) -> Option<usize> {
        (0..self.own.len()).find(|&domain| self.own(domain, side).next().is_none())
    }

    /// The iterator's value, if the loop runs at most once.
    pub fn only_value(&self, scope: &mut Scope, domains: &mut [LoopDomain], stride: &Stride) -> Result<Option<Row>> {
        let mut bounds: Vec<&Row> = self.shared.iter().collect();
        bounds.order_by_key(|row| (row.get(self.column).abs(), row.columns().count(), row.sign(self.column)));
        for row in bounds {
            let reach = row.get(self.column).abs() * &stride.step;
            if all_imply(domains, &(row.complement() + &reach))? {
                return stride.nearest(scope, self.column, row).map(Some);
            }
        }
        Ok(None)
    }

    /// For a side without an outermost domain: lists of bounds, such that each point satisfies all of
    /// one list.
    pub fn alternatives(&self, domains: &mut [LoopDomain], side: i32) -> Result<Vec<Vec<Row>>> {
        let mut kept: Vec<usize> = Vec::new();
        if self.outermost(side).is_none() {
            for index in 0..domains.len() {
                let mut covers =
                    |by: usize, domain: usize| try_all(self.own(by, side), |row| domains[domain].implies(row));
                if try_all(&kept, |&other| Ok(!covers(other, index)?))? {
                    let is_same = |other: &usize| self.own(index, side).all(|row| self.own[*other].contains(row));
                    kept.retain(|other| !is_same(other));
                    kept.push(index);
                }
            }
        }
        Ok(kept.into_iter().map(|domain| self.own(domain, side).cloned().collect()).collect())
    }
}

/// The limits on one side of a loop: all of `rows`, and all of one of the `alternatives`.
pub struct Side<'a> {
    pub rows: &'a [Row],
    pub alternatives: Vec<Vec<Row>>,
}

impl Side<'_> {
    /// `None` if nothing limits the side.
    fn end(&self, scope: &mut Scope, stride: &Stride, side: i32) -> Result<Option<Sum>> {
        let column = scope.column();
        let mut ends = |rows: &[Row]| -> Result<Vec<Sum>> {
            let end = |row: &Row| match side {
                LOWER if stride.step > 1 => {
                    let first = stride.nearest(scope, column, row)?;
                    bound(scope, &(Row::var(column) - first))
                }
                _ => bound(scope, row),
            };
            rows.iter().filter(|row| row.sign(column) == side).map(end).collect()
        };
        let mut required = ends(self.rows)?;
        let mut choices = Vec::new();
        for rows in &self.alternatives {
            choices.extend(extreme(ends(rows)?, side == LOWER));
        }
        required.extend(extreme(choices, side == UPPER));
        Ok(extreme(required, side == LOWER))
    }

    /// The iterator's first value.
    pub fn first(&self, scope: &mut Scope, stride: &Stride, iterator: usize) -> Result<Sum> {
        self.end(scope, stride, LOWER)?.ok_or_else(|| {
            Error::unbounded(format!("the loop over `c{iterator}` has no lower bound"))
                .with_help("intersect the schedule with its domain: `codegen (S * D)`")
        })
    }

    /// The loop's test; `None` if it has no upper bound.
    pub fn condition(&self, scope: &mut Scope, stride: &Stride, iterator: usize) -> Result<Option<Condition>> {
        Ok(self.end(scope, stride, UPPER)?.map(|mut last| {
            let comparison = if prefers_strict(&last) { Comparison::Less } else { Comparison::AtMost };
            if comparison == Comparison::Less {
                increment(&mut last);
            }
            Condition::Compare(Term::Iterator(iterator).into(), comparison, last)
        }))
    }
}

/// Whether every operand has a negative constant, so that `<` reads better than `<=`.
fn prefers_strict(last: &Sum) -> bool {
    match &last.terms[..] {
        [(_, Term::Min(operands) | Term::Max(operands))] => operands.iter().all(prefers_strict),
        _ => last.constant.is_negative(),
    }
}

fn increment(last: &mut Sum) {
    match &mut last.terms[..] {
        [(_, Term::Min(operands) | Term::Max(operands))] => operands.iter_mut().for_each(increment),
        _ => last.constant += 1,
    }
}

/// The first value of an unrolled loop, and the number of its copies: the fewest that any bound allows.
pub fn unrolling(
    scope: &mut Scope,
    domains: &mut [LoopDomain],
    stride: &Stride,
    iterator: usize,
) -> Result<(Row, usize)> {
    let column = scope.column();
    let mut axes: Vec<Row> = domains.iter().flat_map(|domain| &domain.bounds).map(Row::linear).collect();
    axes.iter_mut().filter(|axis| axis.sign(column) == UPPER).for_each(Row::negate);
    axes.push(Row::var(column));
    axes.put_in_order();
    axes.dedup();
    let mut best: Option<(Int, Row)> = None;
    for axis in axes {
        let (Some(least), Some(depth)) = (minimum(domains, &axis)?, minimum(domains, &-&axis)?) else { continue };
        let count = (-depth - &least).div_floor(&(axis.get(column) * &stride.step)) + 1;
        if best.as_ref().is_none_or(|(fewest, _)| count < *fewest) {
            best = Some((count, axis - &least));
        }
    }
    let cannot = |cause: &str| format!("cannot unroll the loop over `c{iterator}`: {cause}");
    let (count, start) =
        best.ok_or_else(|| Error::unbounded(cannot("no constant limits the number of its iterations")))?;
    let copies = count.to_usize().filter(|&copies| copies <= MAX_COPIES);
    let copies = copies.ok_or_else(|| {
        Error::too_large(cannot(&format!("it has {count} iterations, and the limit is {MAX_COPIES}")))
    })?;
    Ok((stride.nearest(scope, column, &start)?, copies))
}

fn minimum(domains: &mut [LoopDomain], form: &Row) -> Result<Option<Int>> {
    let minima = domains.iter_mut().map(|domain| domain.context.minimum(form)).collect::<Result<Vec<_>>>()?;
    Ok(minima.into_iter().min().flatten())
}
