//! The lexicographic minimum and maximum of some disjuncts, as a function.
//!
//! Each disjunct gives candidates: affine values on disjoint domains. A candidate then loses
//! the part of its domain where a candidate of another disjunct is better, or is equal and
//! comes first. One that loses everything is no longer a rival: whatever it beats, the
//! candidates that beat it beat too.

use std::ops::Range;

use super::optimal_lines::LineSearch;
use super::{Conjunct, Function, FunctionPiece, subtract, where_less};
use crate::budget;
use crate::error::Result;
use crate::num::Row;
use crate::sorting::Sorting;

/// The polls that integer programming gets before the search for lines has a turn. Lines are few
/// with one input, and multiply with each further one. For a single output, cuts seldom pile up.
const HEAD_START: [u64; 2] = [100, 100_000];
/// With one input, the first turn of the search for lines.
const POLLS_FOR_LINES: u64 = 10_000;
/// An optimum in one input with more floors than this may be shorter as a table of lines.
const FEW_FLOORS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extreme {
    Least,
    Greatest,
}

/// Pieces whose domains do not overlap.
type Candidates = Vec<FunctionPiece>;

impl Function {
    /// The extreme values of the `outputs`, the last dimensions, as a function of the other dimensions.
    pub fn optimum(disjuncts: &[Conjunct], outputs: Range<usize>, extreme: Extreme) -> Result<Function> {
        OptimumSearch::new(disjuncts, outputs, extreme).finish()
    }
}

/// The search for an optimum. If it is stopped, it goes on with the disjunct that it was at.
pub(super) struct OptimumSearch<'a> {
    rest: &'a [Conjunct],
    outputs: Range<usize>,
    extreme: Extreme,
    groups: Vec<Candidates>,
}

impl<'a> OptimumSearch<'a> {
    pub fn new(disjuncts: &'a [Conjunct], outputs: Range<usize>, extreme: Extreme) -> OptimumSearch<'a> {
        OptimumSearch { rest: disjuncts, outputs, extreme, groups: Vec::new() }
    }

    pub fn finish(&mut self) -> Result<Function> {
        while let [set, rest @ ..] = self.rest {
            self.groups.append(&mut match self.extreme {
                Extreme::Least => candidates(set, self.outputs.len())?,
                Extreme::Greatest => candidates(&set.reflected(self.outputs.clone()), self.outputs.len())?,
            });
            self.rest = rest;
        }
        let mut pieces = least_of(&mut self.groups)?;
        if self.extreme == Extreme::Greatest {
            pieces = pieces.into_iter().map(FunctionPiece::negated).collect();
        }
        Ok(Function { pieces })
    }
}

/// Candidates among which is the least point of `set` for each input.
fn candidates(set: &Conjunct, outputs: usize) -> Result<Vec<Candidates>> {
    let inputs = set.dims() - outputs;
    // The inverse of a memory layout can be read off its `floor` and `mod` terms, which integer programming would miss.
    if set.floors().iter().any(|floor| floor.numerator.uses_any(inputs..set.dims()))
        && let Some(FunctionPiece { domain, values }) = set.as_function(outputs)
    {
        return Ok(vec![Vec::from_iter(domain.if_nonempty()?.map(|domain| FunctionPiece { domain, values }))]);
    } else if inputs == 0 {
        return set.lexmin_of_slices(outputs);
    } else if let Some(pieces) = set.lexmin_by_shadows(outputs)? {
        return Ok(vec![pieces]);
    }
    let Some(problems) = set.independent_problems(outputs) else { return by_integer_programming(set, outputs) };
    // One problem may be unbounded where another has no solution.
    if set.is_empty()? {
        return Ok(Vec::new());
    }
    let mut sums = vec![FunctionPiece { domain: Conjunct::universe(inputs), values: vec![Row::zero(); outputs] }];
    for problem in problems.into_iter().filter_map(Conjunct::simplified) {
        sums = sums_of(&sums, &least_of(&mut by_integer_programming(&problem, outputs)?)?)?;
    }
    Ok(vec![sums])
}

/// The sum of two functions, where both are defined.
fn sums_of(first: &[FunctionPiece], second: &[FunctionPiece]) -> Result<Vec<FunctionPiece>> {
    let mut sums = Vec::new();
    for (a, b) in first.iter().flat_map(|a| second.iter().map(move |b| (a, b))) {
        // An intersection keeps the columns of its first operand.
        if let Some(both) = a.domain.intersect(&b.domain).if_nonempty()? {
            let mut sum = b.on(&both);
            sum.values.iter_mut().zip(&a.values).for_each(|(value, other)| *value = &*value + other);
            sums.push(sum);
        }
    }
    Ok(sums)
}

/// Gomory cuts can pile floors on floors where a [table of lines](super::optimal_lines) is short,
/// and such a table can be huge where a few cuts suffice. So the two race.
fn by_integer_programming(set: &Conjunct, outputs: usize) -> Result<Vec<Candidates>> {
    let inputs = set.dims() - outputs;
    if set.existentials() > 0 {
        return set.lexmin_of_slices(outputs);
    }
    let mut lines = LineSearch::new(set, outputs);
    let head_start = HEAD_START[usize::from(inputs > 1 || outputs == 1)];
    let turns = [head_start, if inputs > 1 { head_start } else { POLLS_FOR_LINES }];
    let mut by_cuts = || least_of(&mut set.lexmin_of_slices(outputs)?);
    let found = budget::race(turns, &mut by_cuts, vec![&mut || lines.finish().map(Some)])?;
    if inputs > 1 || found.iter().map(|piece| piece.domain.floors().len()).sum::<usize>() <= FEW_FLOORS {
        return Ok(vec![found]);
    }
    let table = budget::attempt(POLLS_FOR_LINES + 20 * length(&found) as u64, || lines.finish())?;
    Ok(vec![table.filter(|table| length(table) < length(&found)).unwrap_or(found)])
}

fn length(pieces: &[FunctionPiece]) -> usize {
    pieces.iter().filter_map(FunctionPiece::graph).map(|graph| graph.length()).sum()
}

/// At each input, the least of the candidates that are defined there.
fn least_of(groups: &mut [Candidates]) -> Result<Vec<FunctionPiece>> {
    if let [only] = groups {
        return Ok(std::mem::take(only));
    }
    let mut candidates = Vec::new();
    for (origin, pieces) in groups.iter().enumerate() {
        candidates.extend(pieces.iter().map(|piece| Some((origin, piece))));
    }
    let mut winners = Vec::new();
    for index in 0..candidates.len() {
        let Some((origin, candidate)) = &candidates[index] else { continue };
        let mut defeats = Vec::new();
        for (other, rival) in candidates.iter().flatten().filter(|(other, _)| other != origin) {
            budget::check()?;
            defeats.append(&mut where_less(rival, candidate, other < origin));
        }
        // Plain regions go first: they may leave nothing for those with floors to split.
        defeats.order_by_key(|region| (region.floors().len(), region.equalities().len()));
        let wins = subtract(std::slice::from_ref(&candidate.domain), &defeats)?;
        winners.extend(wins.iter().map(|domain| candidate.on(domain)));
        if wins.is_empty() {
            candidates[index] = None;
        }
    }
    Ok(winners)
}
