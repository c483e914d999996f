//! The bounds of a loop that several spans share.
//!
//! A bound of one span that all others obey is *shared*. A span *owns* a side of the loop if all
//! its bounds on that side are shared; then the loop starts or ends with that span. A side without
//! an owner takes the `min` or the `max` of the spans' own bounds.

use super::expression::{bound, extreme};
use super::lattice::Stride;
use super::program::{Comparison, Condition, Sum, Term};
use super::scope::{Scope, try_all};
use super::span::{LOWER, Span, UPPER, all_obey};
use crate::error::{Error, Result};
use crate::num::{Int, Row};

/// The most copies of a body that unrolling one loop may make.
const COPIES: usize = 10_000;

pub struct Range {
    column: usize,
    pub shared: Vec<Row>,
    /// The bounds of each span that are not shared.
    pub own: Vec<Vec<Row>>,
}

impl Range {
    pub fn new(column: usize, spans: &mut [Span]) -> Result<Range> {
        let mut candidates: Vec<Row> = spans.iter().flat_map(|span| &span.bounds).cloned().collect();
        candidates.sort_unstable();
        candidates.dedup();
        let mut shared = Vec::new();
        for row in candidates {
            if all_obey(spans, &row)? {
                shared.push(row);
            }
        }
        let own = |span: &Span| span.bounds.iter().filter(|row| !shared.contains(row)).cloned().collect();
        Ok(Range { column, own: spans.iter().map(own).collect(), shared })
    }

    pub fn own(&self, span: usize, side: i32) -> impl Iterator<Item = &Row> {
        self.own[span].iter().filter(move |row| row.sign(self.column) == side)
    }

    pub fn owner(&self, side: i32) -> Option<usize> {
        (0..self.own.len()).find(|&span| self.own(span, side).next().is_none())
    }

    /// The value of a loop that runs at most once.
    pub fn only_value(&self, scope: &mut Scope, spans: &mut [Span], stride: &Stride) -> Result<Option<Row>> {
        let mut bounds: Vec<&Row> = self.shared.iter().collect();
        bounds.sort_by_key(|row| (row.get(self.column).abs(), row.columns().count(), row.sign(self.column)));
        for row in bounds {
            let reach = row.get(self.column).abs() * &stride.step;
            if all_obey(spans, &(row.complement() + &reach))? {
                return stride.nearest(scope, self.column, row).map(Some);
            }
        }
        Ok(None)
    }

    /// For a side without an owner: lists of bounds, such that each point obeys one list.
    pub fn alternatives(&self, spans: &mut [Span], side: i32) -> Result<Vec<Vec<Row>>> {
        let mut kept: Vec<usize> = Vec::new();
        if self.owner(side).is_none() {
            for index in 0..spans.len() {
                let mut covers = |by: usize, span: usize| try_all(self.own(by, side), |row| spans[span].obeys(row));
                if try_all(&kept, |&other| Ok(!covers(other, index)?))? {
                    let is_same = |other: &usize| self.own(index, side).all(|row| self.own[*other].contains(row));
                    kept.retain(|other| !is_same(other));
                    kept.push(index);
                }
            }
        }
        Ok(kept.into_iter().map(|span| self.own(span, side).cloned().collect()).collect())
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

    pub fn first(&self, scope: &mut Scope, stride: &Stride, iterator: usize) -> Result<Sum> {
        self.end(scope, stride, LOWER)?.ok_or_else(|| {
            Error::unbounded(format!("the loop over `c{iterator}` has no lower bound"))
                .with_help("intersect the schedule with its domain: `codegen (S * D)`")
        })
    }

    pub fn condition(&self, scope: &mut Scope, stride: &Stride, iterator: usize) -> Result<Option<Condition>> {
        Ok(self.end(scope, stride, UPPER)?.map(|mut last| {
            let comparison = if is_short(&last) { Comparison::Less } else { Comparison::AtMost };
            if comparison == Comparison::Less {
                increment(&mut last);
            }
            Condition::Compare(Term::Iterator(iterator).into(), comparison, last)
        }))
    }
}

/// Whether every operand has a negative constant, so that `<` reads better than `<=`.
fn is_short(last: &Sum) -> bool {
    match &last.terms[..] {
        [(_, Term::Min(operands) | Term::Max(operands))] => operands.iter().all(is_short),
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
pub fn unrolling(scope: &mut Scope, spans: &mut [Span], stride: &Stride, iterator: usize) -> Result<(Row, usize)> {
    let column = scope.column();
    let mut axes: Vec<Row> = spans.iter().flat_map(|span| &span.bounds).map(Row::linear).collect();
    axes.iter_mut().filter(|axis| axis.sign(column) == UPPER).for_each(Row::negate);
    axes.push(Row::var(column));
    axes.sort_unstable();
    axes.dedup();
    let mut best: Option<(Int, Row)> = None;
    for axis in axes {
        let (Some(least), Some(depth)) = (minimum(spans, &axis)?, minimum(spans, &-&axis)?) else { continue };
        let count = (-depth - &least).div_floor(&(axis.get(column) * &stride.step)) + 1;
        if best.as_ref().is_none_or(|(fewest, _)| count < *fewest) {
            best = Some((count, axis - &least));
        }
    }
    let cannot = |cause: String| Error::invalid(format!("cannot unroll the loop over `c{iterator}`: {cause}"));
    let (count, start) = best.ok_or_else(|| cannot("no constant limits the number of its iterations".into()))?;
    let copies = count.to_usize().filter(|&copies| copies <= COPIES);
    let copies = copies.ok_or_else(|| cannot(format!("it has {count} iterations, and the limit is {COPIES}")))?;
    Ok((stride.nearest(scope, column, &start)?, copies))
}

fn minimum(spans: &mut [Span], form: &Row) -> Result<Option<Int>> {
    let minima = spans.iter_mut().map(|span| span.context.minimum(form)).collect::<Result<Vec<_>>>()?;
    Ok(minima.into_iter().min().flatten())
}
