//! The least of several functions.
//!
//! A *candidate* is one piece of a function. It loses the part of its domain where a candidate of another function is
//! better, or is equal and comes first. One that loses everything is no longer a rival: whatever it beats, the
//! candidates that beat it beat too.

use super::{FunctionPiece, subtract, where_less};
use crate::budget;
use crate::error::Result;
use crate::sorting::Sorting;

/// Pieces whose domains do not overlap.
pub(super) type Candidates = Vec<FunctionPiece>;

/// At each input, the least of the candidates that are defined there.
pub(super) fn least_of(groups: &mut [Candidates]) -> Result<Vec<FunctionPiece>> {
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
