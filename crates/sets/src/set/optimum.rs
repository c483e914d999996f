//! The lexicographic minimum and maximum of some disjuncts, as a function.
//!
//! Each disjunct gives candidates: affine values on disjoint domains. A candidate then loses
//! the part of its domain where a candidate of another disjunct is better, or is equal and
//! comes first. One that loses everything is no longer a rival: whatever it beats, the
//! candidates that beat it beat too.

use std::ops::Range;

use super::optimal_lines::optimal_lines;
use super::{Conjunct, Function, FunctionPiece, subtract, where_less};
use crate::budget;
use crate::error::Result;
use crate::sorting::Sorting;

/// The polls that integer programming gets before the search for lines has a turn. Lines are few
/// with one input, and multiply with each further one. For a single output, cuts seldom pile up.
const HEAD_START: [u64; 2] = [100, 100_000];
/// With one input, the search for lines gets this many polls more than integer programming.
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
        let mut groups = Vec::new();
        for set in disjuncts {
            groups.append(&mut match extreme {
                Extreme::Least => candidates(set, outputs.len())?,
                Extreme::Greatest => candidates(&set.reflected(outputs.clone()), outputs.len())?,
            });
        }
        let least = least_of(groups)?.into_iter();
        let pieces =
            if extreme == Extreme::Least { least.collect() } else { least.map(FunctionPiece::negated).collect() };
        Ok(Function { pieces })
    }
}

/// Candidates among which is the least point of `set` for each input.
///
/// Gomory cuts can pile floors on floors where a [table of lines](super::optimal_lines) is short,
/// and such a table can be huge where a few cuts suffice. So the two take turns.
fn candidates(set: &Conjunct, outputs: usize) -> Result<Vec<Candidates>> {
    let inputs = set.dims() - outputs;
    // The inverse of a memory layout can be read off its `floor` and `mod` terms, which integer programming would miss.
    if set.floors().iter().any(|floor| floor.numerator.uses_any(inputs..set.dims()))
        && let Some(FunctionPiece { domain, values }) = set.as_function(outputs)
    {
        return Ok(vec![Vec::from_iter(domain.if_nonempty()?.map(|domain| FunctionPiece { domain, values }))]);
    }
    let unknowns = set.dependent_columns(inputs..set.dims()).into_iter().filter(|&is_unknown| is_unknown).count();
    if inputs == 0 || unknowns < 2 || set.existentials() > 0 {
        return set.lexmin_of_slices(outputs);
    }
    let by_lines = || optimal_lines(set, outputs);
    let mut polls = HEAD_START[usize::from(inputs > 1 || outputs == 1)];
    loop {
        if let Some(by_cuts) = budget::attempt(polls, || least_of(set.lexmin_of_slices(outputs)?))? {
            if inputs > 1 || by_cuts.iter().map(|piece| piece.domain.floors().len()).sum::<usize>() <= FEW_FLOORS {
                return Ok(vec![by_cuts]);
            }
            let by_lines = budget::attempt(POLLS_FOR_LINES + 20 * length(&by_cuts) as u64, by_lines)?;
            return Ok(vec![by_lines.filter(|lines| length(lines) < length(&by_cuts)).unwrap_or(by_cuts)]);
        } else if let Some(lines) = budget::attempt(polls + if inputs > 1 { 0 } else { POLLS_FOR_LINES }, by_lines)? {
            return Ok(vec![lines]);
        }
        polls *= 4;
    }
}

fn length(pieces: &[FunctionPiece]) -> usize {
    pieces.iter().filter_map(FunctionPiece::graph).map(|graph| graph.length()).sum()
}

/// At each input, the least of the candidates that are defined there.
fn least_of(mut groups: Vec<Candidates>) -> Result<Vec<FunctionPiece>> {
    if let [only] = &mut groups[..] {
        return Ok(std::mem::take(only));
    }
    let mut candidates = Vec::new();
    for (origin, pieces) in groups.into_iter().enumerate() {
        candidates.extend(pieces.into_iter().map(|piece| Some((origin, piece))));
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
