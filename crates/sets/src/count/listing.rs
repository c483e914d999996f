//! A sum without parameters, point by point.
//!
//! The cost of a formula grows fast with the floors and existentials of a set, and not with its
//! size. The cost of visiting the points grows only with their number, and is known beforehand.
//! So the formula gets as much time as the visit would take, and the whole is at most twice as slow as
//! the better of the two. Within that time, a plain count that is slow by formulas is also [tallied](Conjunct::tally).

use rustc_hash::FxHashSet;

use super::Quasi;
use super::fibration::Fibration;
use super::piecewise::{Batch, cells};
use crate::budget::{self, Rival};
use crate::error::Result;
use crate::num::{Int, Ratio};
use crate::set::Conjunct;
use crate::solve::Loops;

/// Plain loop nests have their formula after this many polls, before any loops are planned.
const HEAD_START: u64 = 200;
/// After this many, the tally joins in.
const POLLS_BEFORE_TALLY: u64 = 10_000;

/// The sum over a set without parameters: what `by_formulas` gives, unless visiting the points is quicker.
pub fn sum_unless_sooner(
    fibration: &Fibration<Quasi>,
    by_formulas: impl Fn() -> Result<Vec<Batch<Quasi>>>,
) -> Result<Vec<Batch<Quasi>>> {
    let Fibration { base, domain, value } = fibration;
    if let Some(batches) = budget::attempt(HEAD_START, &by_formulas)? {
        return Ok(batches);
    }
    let constant = value.as_constant();
    let result = |total| Ok(vec![Batch::uniform(base.clone(), &[Conjunct::universe(0)], &Quasi::constant(0, total))?]);
    let mut by_tally = |(): &mut ()| {
        let Some(weight) = constant.as_ref().filter(|_| domain.iter().all(|set| set.existentials() == 0)) else {
            return Ok(None);
        };
        let counts: Option<Vec<Int>> = cells(domain)?.iter().map(Conjunct::tally).collect::<Result<_>>()?;
        counts.map(|counts| result(weight * Ratio::from(counts.into_iter().sum::<Int>()))).transpose()
    };
    let rivals = vec![Rival { head_start: POLLS_BEFORE_TALLY, work: &mut by_tally }];
    let without_visits = || budget::race(&mut (), &|()| by_formulas(), rivals);
    let nests: Option<Vec<Loops>> = domain.iter().map(Loops::over).collect::<Result<_>>()?;
    let Some(nests) = nests.filter(|_| value.infinity().is_none()) else { return without_visits() };
    if let Some(batches) = budget::attempt(nests.iter().map(Loops::polls).sum(), without_visits)? {
        return Ok(batches);
    }
    let may_repeat = domain.len() > 1 || domain.iter().any(|set| set.existentials() > 0);
    let (mut seen, mut total) = (FxHashSet::default(), Ratio::ZERO);
    for loops in &nests {
        loops.for_each(|point| {
            let term = constant.clone().unwrap_or_else(|| value.at(&point));
            if !may_repeat || seen.insert(point) {
                total = &total + &term;
            }
            Ok(true)
        })?;
    }
    result(total)
}
