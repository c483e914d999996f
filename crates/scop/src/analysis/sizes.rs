//! How many instances each statement has, and how many cells of each array are touched.
//!
//! These only add to a report, which must not wait for them: a count that looks hard, or that
//! takes more than so many polls of the budget, is left out.

use zpoly_sets::budget;
use zpoly_sets::count::{Piecewise, Quasi, card};
use zpoly_sets::error::{Error, Result};
use zpoly_sets::set::{Space, Union};

use crate::model::{Action, Scop};

/// The work that one count may take.
const POLLS_PER_COUNT: u64 = 1_000_000;
/// After so many counts of one SCoP have run out of polls, the others are not tried.
const MOST_FAILURES: usize = 4;
/// The pieces of a count can double with each disjunct.
const MOST_DISJUNCTS: usize = 12;

/// A function of the parameters, valid in the context.
pub type Size = Option<Piecewise<Quasi>>;

pub struct Sizes {
    /// For each of [`Scop::live_statements`].
    pub instances: Vec<Size>,
    /// For each of [`Scop::accessed_arrays`].
    pub footprints: Vec<Size>,
}

impl Scop {
    pub fn sizes(&self) -> Result<Sizes> {
        let cells = self.accesses(&Action::ALL)?.range().union(&self.hoisted_cells());
        let is_whole = self.live_statements().all(|statement| statement.domain.is_some() && !statement.is_incomplete);
        let mut counter = Counter::new(self);
        let mut sizes = Sizes { instances: Vec::new(), footprints: Vec::new() };
        for statement in self.live_statements() {
            sizes.instances.push(counter.size(statement.domain.as_ref().map(|domain| &domain.value))?);
        }
        for array in self.accessed_arrays() {
            let footprint = self.union(cells.part(&Space::set(array.clone())).cloned());
            sizes.footprints.push(counter.size(is_whole.then_some(&footprint))?);
        }
        Ok(sizes)
    }
}

/// Counts sets of one SCoP, and gives up on the hard ones.
pub struct Counter<'a> {
    context: &'a Union,
    failures: usize,
}

impl Counter<'_> {
    pub fn new(scop: &Scop) -> Counter<'_> {
        Counter { context: &scop.context.value, failures: 0 }
    }

    /// The size of `set`, if that is known and can be counted soon.
    pub fn size(&mut self, set: Option<&Union>) -> Result<Size> {
        let Some(set) = set.filter(|_| self.failures < MOST_FAILURES) else { return Ok(None) };
        let count = || {
            let set = set.coalesce()?;
            let is_simple = set.parts().iter().all(|part| part.disjuncts().len() <= MOST_DISJUNCTS);
            is_simple.then(|| card(&set)?.gist(self.context)).transpose()
        };
        match budget::attempt(POLLS_PER_COUNT, count) {
            Ok(Some(size)) => return Ok(size),
            Ok(None) => self.failures += 1,
            Err(stop @ Error::Stopped(_)) => return Err(stop),
            // The set is infinite, or past a limit of counting.
            Err(_) => {}
        }
        Ok(None)
    }
}
