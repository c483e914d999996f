//! `lexmin` and `lexmax`: the optimum as a set or a map.
//!
//! It is the graph of a [function](super::optimum). With floors, the formulas of that function can be far
//! longer than the definition: the elements that no other beats, or in one conjunct that
//! [no move improves](MoveSearch). So there the formulas and the definition race.

use super::disjunct_optimum::{Method, head_start_of_cuts};
use super::optimum::OptimumSearch;
use super::{Conjunct, Extreme, Function, Relation, Union, coalesce, lex_positive, open_ends, subtract};
use crate::budget::{self, Rival};
use crate::error::Result;
use crate::num::Row;
use crate::solve::MoveSearch;
use crate::solve::digits::linear;

/// Moves that end at all mostly end soon, so they join the race early.
const POLLS_BEFORE_MOVES: u64 = 1500;
const POLLS_BEFORE_DIFFERENCES: u64 = 6000;
/// An optimum with more disjuncts than this may have cases that make no difference.
const MANY_DISJUNCTS: usize = 32;
/// Formulas serve later steps better than a definition, so they may be this many times as long.
const ALLOWED_EXCESS: usize = 3;

impl Union {
    /// The least element of each space, for each input and each value of the parameters.
    pub fn lexmin(&self) -> Result<Union> {
        self.rewrite(|part| extreme_elements(part, Extreme::Least))
    }

    pub fn lexmax(&self) -> Result<Union> {
        self.rewrite(|part| extreme_elements(part, Extreme::Greatest))
    }
}

fn extreme_elements(part: &Relation, extreme: Extreme) -> Result<Vec<Conjunct>> {
    if let Some(sets) = linear::extreme(part.disjuncts(), part.outputs().start, extreme == Extreme::Greatest) {
        return Ok(sets);
    }
    let (disjuncts, outputs) = (part.disjuncts(), part.outputs());
    if outputs.start == 0 || disjuncts.iter().all(|set| set.width() == set.dims()) {
        return Ok(Function::optimum(disjuncts, outputs, extreme)?.graph());
    }
    let mut by_lines = |formulas: &mut OptimumSearch| match formulas.may_need_lines() {
        true => Ok(Some(formulas.finish_by(Method::Lines)?.graph())),
        false => Ok(None),
    };
    let mirrored =
        |set: &Conjunct| if extreme == Extreme::Least { set.clone() } else { set.reflected(outputs.clone()) };
    let mut moves = None;
    let mut by_moves = || {
        let [only] = disjuncts else { return Ok(None) };
        let optimal = moves.get_or_insert_with(|| MoveSearch::new(mirrored(only), outputs.len())).finish()?;
        Ok(optimal.map(|sets| sets.iter().filter_map(|set| mirrored(set).simplified()).collect()))
    };
    // A difference of sets with floors that does not end in one turn seldom ends at all, so it gets no second.
    let mut definition = Some(|| unbeaten(part, disjuncts, extreme));
    let found = budget::race(
        &mut OptimumSearch::new(disjuncts, outputs.clone(), extreme),
        &|formulas| Ok(formulas.finish_by(Method::Cuts)?.graph()),
        vec![
            Rival { head_start: head_start_of_cuts(outputs.start, outputs.len()), work: &mut by_lines },
            Rival { head_start: POLLS_BEFORE_MOVES, work: &mut |_| by_moves() },
            Rival { head_start: POLLS_BEFORE_DIFFERENCES, work: &mut |_| with_plain_disjuncts_first(part, extreme) },
            Rival {
                head_start: POLLS_BEFORE_DIFFERENCES,
                work: &mut |_| definition.take().map_or(Ok(None), |definition| definition()),
            },
        ],
    )?;
    if let [only] = disjuncts { shortened(found, only, by_moves) } else { Ok(found) }
}

/// The optimum that was `found` for `set`, or another spelling of it if that one is long.
fn shortened(
    found: Vec<Conjunct>,
    set: &Conjunct,
    by_moves: impl FnOnce() -> Result<Option<Vec<Conjunct>>>,
) -> Result<Vec<Conjunct>> {
    let length = |sets: &[Conjunct]| sets.iter().map(Conjunct::length).sum::<usize>();
    let is_nested = |set: &Conjunct| set.floors().iter().any(|floor| floor.numerator.width() > set.dims());
    let polls = 10 * length(&found) as u64;
    if length(&found) <= ALLOWED_EXCESS * set.length() {
        Ok(found)
    } else if found.iter().any(is_nested) {
        let short = budget::attempt(polls, by_moves)?.flatten();
        Ok(short.filter(|short| ALLOWED_EXCESS * length(short) < length(&found)).unwrap_or(found))
    } else if found.len() > MANY_DISJUNCTS && found.iter().all(|set| set.floors().len() <= 1) {
        Ok(budget::attempt(polls, || coalesce(&found))?.unwrap_or(found))
    } else {
        Ok(found)
    }
}

/// The formulas for what the disjuncts without floors and existentials leave unbeaten, which may be far easier than the
/// whole. `None` if there is no such disjunct.
fn with_plain_disjuncts_first(part: &Relation, extreme: Extreme) -> Result<Option<Vec<Conjunct>>> {
    let plain = Vec::from_iter(part.disjuncts().iter().filter(|set| set.width() == set.dims()).cloned());
    if plain.is_empty() {
        return Ok(None);
    }
    let Some(rest) = unbeaten(part, &plain, extreme)? else { return Ok(None) };
    Ok(Some(OptimumSearch::new(&rest, part.outputs(), extreme).finish_by(Method::Cuts)?.graph()))
}

/// The elements that none in `rivals` beats; `None` if there may be no end of better ones, which has to be an error.
pub(super) fn unbeaten(part: &Relation, rivals: &[Conjunct], extreme: Extreme) -> Result<Option<Vec<Conjunct>>> {
    let (dims, outputs) = (part.dims(), part.outputs());
    let lead = |output: usize| {
        let excess = Row::var(output) - Row::var(output + outputs.len());
        if extreme == Extreme::Least { excess } else { -excess }
    };
    let (leads, mut beaten) = (Vec::from_iter(outputs.clone().map(lead)), Vec::new());
    for set in rivals {
        if open_ends(set, outputs.start)?.iter().any(|(_, towards)| *towards == extreme) {
            return Ok(None);
        }
        let pairs = set.embedded(dims + outputs.len(), part.placement(part.inputs().start, dims));
        let levels = lex_positive(pairs, &leads, false).into_iter();
        beaten.extend(levels.filter_map(|level| level.project_onto(dims).simplified()));
    }
    subtract(part.disjuncts(), &beaten).map(Some)
}
