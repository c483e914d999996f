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
use crate::solve::{Context, Problem, hull_equalities};
use crate::sorting::Sorting;

/// The polls that integer programming gets before the search for lines has a turn. Lines are few
/// with one input, and multiply with each further one. For a single output, cuts seldom pile up.
const HEAD_START: [u64; 2] = [100, 100_000];
/// The least first turn of the search for lines, and the least work that goes into a shorter form.
const POLLS_FOR_LINES: u64 = 1200;
/// For an optimum with more floors than this, a shorter form is sought.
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
    }
    let Some(problem) = Problem::of(set, outputs)? else { return Ok(Vec::new()) };
    if !problem.is_hard() {
        return Ok(vec![problem.solve()?]);
    } else if inputs == 0 {
        return problem.solve_in_slices();
    } else if set.is_empty()? {
        // Each step below relaxes the set, and may then find that it is unbounded.
        return Ok(Vec::new());
    } else if let Some((relaxed, ceiling)) = without_ceiling(set, inputs) {
        return Ok(vec![under(&ceiling, least_of(&mut candidates(&relaxed, outputs)?)?)?]);
    }
    let Some(parts) = set.independent_problems(outputs) else { return Ok(vec![by_integer_programming(&problem)?]) };
    let mut sums = vec![FunctionPiece { domain: Conjunct::universe(inputs), values: vec![Row::zero(); outputs] }];
    for part in parts.into_iter().filter_map(Conjunct::simplified) {
        let Some(problem) = Problem::of(&part, outputs)? else { return Ok(Vec::new()) };
        sums = sums_of(&sums, &by_integer_programming(&problem)?)?;
    }
    Ok(vec![sums])
}

/// The set without a *ceiling*, and that ceiling: an upper bound on the first output, as `i < n`, in an input that no
/// other bound has. It only tells whether the least point is in the set, but would split the search into cases of `n`.
fn without_ceiling(set: &Conjunct, first: usize) -> Option<(Conjunct, Row)> {
    let all = set.flattened();
    let has_one_bound = |input: usize| all.rows().filter(|row| row.uses(input) && row.width() > first).count() == 1;
    let is_ceiling = |row: &Row| {
        row.last() == Some(first) && row.sign(first) < 0 && row.truncated(first).columns().any(has_one_bound)
    };
    let index =
        set.inequalities().iter().position(is_ceiling).filter(|_| set.existentials() == 0 && first < set.dims())?;
    let mut rest = set.system().clone();
    let ceiling = rest.inequalities.remove(index);
    Some((set.with_system(rest), ceiling))
}

/// The `pieces` where their first value meets the `ceiling`.
fn under(ceiling: &Row, pieces: Candidates) -> Result<Candidates> {
    let mut lower = Vec::new();
    for FunctionPiece { mut domain, values } in pieces {
        let mut room = ceiling.clone();
        let factor = room.take(domain.dims());
        domain.add_inequality(room + values[0].scaled(&factor));
        lower.extend(domain.if_nonempty()?.map(|domain| FunctionPiece { domain, values }));
    }
    Ok(lower)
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
fn by_integer_programming(problem: &Problem) -> Result<Candidates> {
    let (set, outputs) = (problem.set, problem.outputs());
    let inputs = set.dims() - outputs;
    let mut lines = LineSearch::new(set, outputs);
    let head_start = HEAD_START[usize::from(inputs > 1 || outputs == 1)];
    let by_cuts = || least_of(&mut problem.solve_in_slices()?);
    let found = if set.existentials() > 0 {
        by_cuts()?
    } else if let Some(found) = budget::attempt(head_start, by_cuts)? {
        found
    } else {
        let turn = head_start.max(POLLS_FOR_LINES);
        budget::race([turn, turn.max(4 * head_start)], &mut || lines.finish(), vec![&mut || by_cuts().map(Some)])?
    };
    if inputs == 1 && lines.is_finished()
        || found.iter().map(|piece| piece.domain.floors().len()).sum::<usize>() <= FEW_FLOORS
    {
        return Ok(found);
    }
    let shorten = || match (set.existentials(), inputs) {
        (0, 1) => lines.finish().map(Some),
        (0, _) => within_own_hull(problem, &found),
        _ => with_floors_for_existentials(problem),
    };
    let found_length = length(&found);
    let other = budget::attempt(POLLS_FOR_LINES + 30 * found_length as u64, shorten)?.flatten();
    Ok(other.filter(|other| length(other) < found_length).unwrap_or(found))
}

/// The optimum once more, if all existentials can go. Neither spelling of a set always gives the shorter one.
fn with_floors_for_existentials(problem: &Problem) -> Result<Option<Candidates>> {
    let plain = problem.set.clone().with_fewest_existentials()?.filter(|set| set.existentials() == 0);
    plain.map(|set| least_of(&mut candidates(&set, problem.outputs())?)).transpose()
}

/// The `optimum` once more, if its equalities make the problem easy. They hold at each least point, so adding them to
/// the set changes none. Under a tiled schedule, cuts may spell out in many floors that a source is just `t - 1`.
fn within_own_hull(problem: &Problem, optimum: &[FunctionPiece]) -> Result<Option<Candidates>> {
    let (mut graphs, mut slice) = (Vec::new(), problem.set.clone());
    for graph in optimum.iter().filter_map(FunctionPiece::graph) {
        graphs.extend(Context::new(&graph)?);
    }
    let Some((_, equalities)) = hull_equalities(&mut graphs, slice.dims())? else { return Ok(None) };
    equalities.into_iter().for_each(|row| slice.add_equality(row));
    let Some(slice) = slice.simplified().filter(|slice| slice != problem.set) else { return Ok(None) };
    Problem::of(&slice, problem.outputs())?.filter(|problem| !problem.is_hard()).map(Problem::solve).transpose()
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
