//! How many instances each statement has, and how many cells of each array are touched.
//!
//! These only add to a report, which must not wait for them: a count that looks hard, or that is
//! not done in time, is left out.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::{Duration, Instant};

use super::formula::Formula;
use super::model::{Action, Scop};
use crate::budget::{self, Budget, Stop};
use crate::count::{Piecewise, Quasi, card};
use crate::error::Result;
use crate::set::{Space, Tuple, Union};

/// For all counts of one SCoP.
const PATIENCE: Duration = Duration::from_secs(10);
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
        let cells = self.accesses(&[Action::Read, Action::MustWrite, Action::MayWrite])?.range();
        let is_whole = self.live_statements().all(|statement| statement.domain.is_some() && !statement.is_incomplete);
        let instances = |domain: &Formula| self.size(&domain.value);
        let footprint = |array: &Tuple| self.size(&self.union(cells.part(&Space::set(array.clone())).cloned()));
        with_patience(|| Sizes {
            instances: self.live_statements().map(|statement| instances(statement.domain.as_ref()?)).collect(),
            footprints: self.accessed_arrays().into_iter().map(|array| is_whole.then(|| footprint(array))?).collect(),
        })
    }

    fn size(&self, set: &Union) -> Size {
        let set = set
            .coalesce()
            .ok()
            .filter(|set| set.parts().iter().all(|part| part.disjuncts().len() <= MOST_DISJUNCTS))?;
        card(&set).and_then(|count| count.gist(&self.context.value)).ok()
    }
}

/// Runs `work` under a budget of its own, which stops after a while or with the caller's.
fn with_patience<T>(work: impl FnOnce() -> T) -> Result<T> {
    let (outer, inner, start) = (budget::current(), Budget::new(), Instant::now());
    let result = thread::scope(|scope| {
        let (_working, done) = channel::<()>();
        let inner = &inner;
        scope.spawn(move || {
            while done.recv_timeout(Duration::from_millis(10)) == Err(RecvTimeoutError::Timeout) {
                if start.elapsed() > PATIENCE || outer.run(budget::check).is_err() {
                    inner.stop(Stop::Timeout);
                }
            }
        });
        inner.run(work)
    });
    budget::check().map(|()| result)
}
