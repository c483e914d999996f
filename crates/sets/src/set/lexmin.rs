//! `lexmin` and `lexmax`: the optimum as a set or a map.
//!
//! It is the graph of a [function](super::optimum). With floors, the formulas of that function can be far
//! longer than the definition: the elements that no other beats. So there both get a turn.

use super::{Conjunct, Extreme, Function, Relation, Union, lex_positive, open_ends, subtract};
use crate::budget;
use crate::error::Result;
use crate::num::Row;

/// The polls that each method may try with. After that the formulas get all they need, since subtracting the beaten
/// elements either ends this soon or hardly ever does.
const TURN: u64 = 15_000;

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
    let by_formulas = || Ok(Function::optimum(part.disjuncts(), part.outputs(), extreme)?.graph());
    if part.outputs().start == 0 || part.disjuncts().iter().all(|set| set.width() == set.dims()) {
        return by_formulas();
    }
    if let Some(graph) = budget::attempt(TURN, by_formulas)? {
        return Ok(graph);
    }
    budget::attempt(TURN, || unbeaten(part, extreme))?.flatten().map_or_else(by_formulas, Ok)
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
