//! Whether two folds have the same values, though their candidates and pieces may differ.
//!
//! `max(n, 3)` is `max(n)` where `n >= 3` and `max(3)` elsewhere. Two maxima are equal if no
//! candidate of one is anywhere greater than all candidates of the other.

use super::counts::agree;
use super::{Fold, Formula, Piecewise, Quasi};
use crate::error::Result;
use crate::set::{Conjunct, Extreme};

impl Piecewise<Fold> {
    /// Never wrongly true. It is exact if the candidates differ by quasi-affine functions.
    pub fn is_provably_equal(&self, other: &Self) -> Result<bool> {
        let mut is_equal = self.extreme() == other.extreme() && self.domain().is_equal(&other.domain())?;
        self.for_each_overlap(other, |_, domain, a, b| {
            for (fold, rival) in [(a, b), (b, a)] {
                for candidate in fold.functions() {
                    for set in &domain {
                        is_equal = is_equal && !may_beat(candidate, rival, set)?;
                    }
                }
            }
            Ok(())
        })?;
        Ok(is_equal)
    }
}

/// Whether `set` may have a point where `candidate` is strictly better than every candidate of `fold`.
fn may_beat(candidate: &Quasi, fold: &Fold, set: &Conjunct) -> Result<bool> {
    let mut winning = set.clone();
    for rival in fold.functions() {
        if agree(candidate, rival, std::slice::from_ref(set))? {
            return Ok(false);
        }
        let lead =
            if fold.extreme() == Extreme::Greatest { candidate.minus(rival)? } else { rival.minus(candidate)? };
        if lead.infinity().is_none()
            && let Some(numerator) = lead.within(&mut winning).as_affine()
        {
            winning.add_inequality(numerator - 1);
        }
    }
    Ok(!winning.is_empty()?)
}
