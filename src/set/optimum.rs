//! The lexicographic minimum and maximum of a union.
//!
//! Each disjunct gives candidates: affine values on disjoint domains. A candidate then loses
//! the part of its domain where a candidate of another disjunct is better, or is equal and
//! comes first. One that loses everything is no longer a rival: whatever it beats, the
//! candidates that beat it beat too.

use std::ops::Range;

use super::{Conjunct, Union, lex_positive, subtract};
use crate::budget;
use crate::error::Result;
use crate::num::Row;
use crate::solve::Solution;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extreme {
    Least,
    Greatest,
}

impl Union {
    /// The least element of each space, for each input and each value of the parameters.
    pub fn lexmin(&self) -> Result<Union> {
        self.rewrite(|part| lex_optimum(part.disjuncts(), part.outputs(), Extreme::Least))
    }

    pub fn lexmax(&self) -> Result<Union> {
        self.rewrite(|part| lex_optimum(part.disjuncts(), part.outputs(), Extreme::Greatest))
    }
}

/// The points whose `outputs`, the last dimensions, are extreme for their other dimensions.
/// The results are not empty, do not overlap and have no existentials.
fn lex_optimum(disjuncts: &[Conjunct], outputs: Range<usize>, extreme: Extreme) -> Result<Vec<Conjunct>> {
    let mut candidates = Vec::new();
    let mut groups = Vec::new();
    for set in disjuncts {
        groups.append(&mut match extreme {
            Extreme::Least => set.lexmin_of_slices(outputs.len())?,
            Extreme::Greatest => set.reflected(outputs.clone()).lexmin_of_slices(outputs.len())?,
        });
    }
    for (origin, solutions) in groups.into_iter().enumerate() {
        candidates.extend(solutions.into_iter().map(|solution| Some((origin, solution))));
    }
    let mut results = Vec::new();
    for index in 0..candidates.len() {
        let Some((origin, candidate)) = &candidates[index] else { continue };
        let mut defeats = Vec::new();
        for (other, rival) in candidates.iter().flatten().filter(|(other, _)| other != origin) {
            budget::check()?;
            defeats.append(&mut where_better(rival, candidate, other < origin));
        }
        // Plain regions go first: they may leave nothing for those with floors to split.
        defeats.sort_by_key(|region| (region.floors().len(), region.equalities().len()));
        let wins = subtract(std::slice::from_ref(&candidate.domain), &defeats)?;
        if wins.is_empty() {
            candidates[index] = None;
            continue;
        }
        results.extend(wins.iter().filter_map(|domain| graph(domain, candidate, outputs.clone(), extreme)));
    }
    Ok(results)
}

/// Where `rival` is defined and less than `candidate`, or with `wins_ties` also equal.
fn where_better(rival: &Solution, candidate: &Solution, wins_ties: bool) -> Vec<Conjunct> {
    let inputs = rival.domain.dims();
    let first_difference =
        candidate.values.iter().zip(&rival.values).find(|(mine, theirs)| mine != theirs || mine.width() > inputs);
    let is_never_better = first_difference.map_or(!wins_ties, |(mine, theirs)| {
        mine.width() <= inputs && mine.is_parallel(theirs) && mine.offset() < theirs.offset()
    });
    if is_never_better || rival.domain.obviously_misses(&candidate.domain) {
        return Vec::new();
    }
    let mut region = rival.domain.clone();
    let columns = region.import_floors(&candidate.domain, |dim| dim);
    let gaps: Vec<Row> = candidate
        .values
        .iter()
        .zip(&rival.values)
        .map(|(mine, theirs)| mine.remap(|column| columns[column]) - theirs)
        .collect();
    lex_positive(region, &gaps, wins_ties).into_iter().filter_map(Conjunct::simplified).collect()
}

/// The points of `domain`, extended by the values of `solution`.
fn graph(domain: &Conjunct, solution: &Solution, outputs: Range<usize>, extreme: Extreme) -> Option<Conjunct> {
    let mut graph = domain.embedded(outputs.end, |dim| dim);
    let columns = graph.import_floors(&solution.domain, |dim| dim);
    let inputs = domain.witness().map(|point| solution.domain.with_floor_values(point));
    let mut witness = domain.witness().cloned();
    for (output, value) in outputs.zip(&solution.values) {
        let value = if extreme == Extreme::Least { value.clone() } else { -value };
        if let Some((witness, inputs)) = witness.as_mut().zip(inputs.as_ref()) {
            witness.set(output, value.at(inputs));
        }
        graph.add_equality(value.remap(|column| columns[column]) - Row::var(output));
    }
    graph.with_witness(witness).simplified()
}
