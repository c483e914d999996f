//! Whether two folds have the same values, though their candidates and pieces may differ.
//!
//! `max(n, 3)` is `max(n)` where `n >= 3` and `max(3)` elsewhere. Two maxima are equal if no
//! candidate of one is anywhere greater than all candidates of the other.

use std::cmp::Ordering;

use super::counts::agree;
use super::threshold::{SignTest, passing};
use super::vanishing::probes;
use super::{Fold, Formula, Piecewise, Quasi};
use crate::error::{Error, Result};
use crate::num::Row;
use crate::set::{Conjunct, Extreme};

impl Piecewise<Fold> {
    /// Whether both are of one kind, and have the same domain and values. It is an error if that turns on a
    /// comparison that [`where_sign`](Piecewise::where_sign) cannot decide.
    pub fn is_provably_equal(&self, other: &Self) -> Result<bool> {
        let mut is_equal = self.extreme() == other.extreme() && self.domain().is_equal(&other.domain())?;
        let mut is_decided = true;
        self.for_each_overlap(other, |_, domain, a, b| {
            for (fold, rival) in [(a, b), (b, a)] {
                for candidate in fold.functions() {
                    for set in &domain {
                        if is_equal {
                            let verdict = beats(candidate, rival, set)?;
                            is_decided &= verdict.is_some();
                            is_equal = verdict != Some(true);
                        }
                    }
                }
            }
            Ok(())
        })?;
        if is_equal && !is_decided {
            return Err(Error::unbounded("the folds differ in form, and their values cannot be compared exactly")
                .with_help("bound their variables and fix their parameters, as in `F * S`"));
        }
        Ok(is_equal)
    }
}

/// Whether `set` has a point where `candidate` is strictly better than every candidate of `fold`, if that can be told.
fn beats(candidate: &Quasi, fold: &Fold, set: &Conjunct) -> Result<Option<bool>> {
    let (winning, is_exact) = where_ahead(candidate, fold, set)?;
    let wins_at = |point: &Row| candidate.number_at(point).partial_cmp(&fold.number_at(point)).is_none_or(better(fold));
    if winning.iter().any(|set| is_exact || probes(set).iter().any(wins_at)) {
        return Ok(Some(true));
    }
    Ok(winning.is_empty().then_some(false))
}

/// Those points, in conjuncts that have a witness, and whether they are exact. Otherwise they are a superset.
pub(super) fn where_ahead(candidate: &Quasi, fold: &Fold, set: &Conjunct) -> Result<(Vec<Conjunct>, bool)> {
    for rival in fold.functions() {
        if agree(candidate, rival, std::slice::from_ref(set))? {
            return Ok((Vec::new(), true));
        }
    }
    let (mut winning, mut is_exact) = (vec![set.clone()], true);
    for rival in fold.functions() {
        let lead = candidate.minus(rival)?;
        for set in std::mem::take(&mut winning) {
            let ahead = passing(&lead, &set, better(fold))?;
            is_exact &= ahead.is_some();
            winning.extend(ahead.unwrap_or(vec![set]));
        }
    }
    Ok((winning.into_iter().filter_map(|set| set.if_nonempty().transpose()).collect::<Result<_>>()?, is_exact))
}

fn better(fold: &Fold) -> SignTest {
    if fold.extreme() == Extreme::Greatest { Ordering::is_gt } else { Ordering::is_lt }
}
