//! `lexmin` and `lexmax`: the optimum as a set or a map.
//!
//! It is the graph of a [function](super::optimum). With floors, the formulas of that function can be far
//! longer than the definition: the elements that no other beats, or in one conjunct that
//! [no move improves](MoveSearch). So there the formulas and the definition race.

use super::optimum::OptimumSearch;
use super::{Conjunct, Extreme, Relation, Union, coalesce, lex_positive, open_ends, subtract};
use crate::budget::{self, Rival};
use crate::error::Result;
use crate::num::Row;
use crate::solve::MoveSearch;
use crate::solve::digits::linear;

/// The polls of each method's first turn.
const TURN: u64 = 15_000;
/// Moves that end at all mostly end soon, so they and the formulas have a short turn before that.
const SHORT_TURN: u64 = 1500;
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
    let mut formulas = OptimumSearch::new(part.disjuncts(), part.outputs(), extreme);
    let mut by_formulas = || Ok(formulas.finish()?.graph());
    if part.outputs().start == 0 || part.disjuncts().iter().all(|set| set.width() == set.dims()) {
        return by_formulas();
    }
    // A difference of sets with floors that does not end in one turn seldom ends at all, so it gets no second.
    let mut definition = Some(|| unbeaten(part, extreme));
    let mut by_definition = || definition.take().map_or(Ok(None), |definition| definition());
    let [only] = part.disjuncts() else { return budget::race([TURN; 2], &mut by_formulas, vec![&mut by_definition]) };
    let mirrored = |set: &Conjunct| if extreme == Extreme::Least { set.clone() } else { set.reflected(part.outputs()) };
    let upright = mirrored(only);
    let mut moves = None;
    let mut by_moves = || {
        let optimal = moves.get_or_insert_with(|| MoveSearch::new(&upright, part.outputs().len())).finish()?;
        Ok(optimal.map(|sets| sets.iter().filter_map(|set| mirrored(set).simplified()).collect()))
    };
    let found: Vec<Conjunct> = if let Some(found) = budget::attempt(SHORT_TURN, &mut by_formulas)? {
        found
    } else if let Some(found) = budget::attempt(SHORT_TURN, &mut by_moves)?.flatten() {
        return Ok(found);
    } else {
        budget::race([TURN; 2], &mut by_formulas, vec![&mut by_moves, &mut by_definition])?
    };
    shortened(found, only, &mut by_moves)
}

/// The optimum that was `found` for `set`, or another spelling of it if that one is long.
fn shortened(found: Vec<Conjunct>, set: &Conjunct, by_moves: Rival<Vec<Conjunct>>) -> Result<Vec<Conjunct>> {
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

/// The elements that no other beats; `None` if there may be no end of better ones, which has to be an error.
pub(super) fn unbeaten(part: &Relation, extreme: Extreme) -> Result<Option<Vec<Conjunct>>> {
    let (dims, outputs) = (part.dims(), part.outputs());
    let lead = |output: usize| {
        let excess = Row::var(output) - Row::var(output + outputs.len());
        if extreme == Extreme::Least { excess } else { -excess }
    };
    let (leads, mut beaten) = (Vec::from_iter(outputs.clone().map(lead)), Vec::new());
    for set in part.disjuncts() {
        if open_ends(set, outputs.start)?.iter().any(|(_, towards)| *towards == extreme) {
            return Ok(None);
        }
        let rivals = set.embedded(dims + outputs.len(), part.placement(part.inputs().start, dims));
        let levels = lex_positive(rivals, &leads, false).into_iter();
        beaten.extend(levels.filter_map(|level| level.project_onto(dims).simplified()));
    }
    subtract(part.disjuncts(), &beaten).map(Some)
}
