//! The one flag that every long loop polls, so that Ctrl-C, a time limit or a
//! memory limit can end a statement. The polls also measure work, the same on every
//! machine, so that a heuristic can be given only so much.
//!
//! The budget belongs to the running thread, which keeps it out of every signature.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

pub use crate::error::Stop;
use crate::error::{Error, Result};

/// A handle that can stop the computations running under it. Clones share the flag.
#[derive(Clone, Debug, Default)]
pub struct Budget(Arc<AtomicU8>);

/// More polls than any computation makes.
const UNLIMITED: u64 = u64::MAX;

thread_local! {
    static CURRENT: RefCell<Option<Budget>> = const { RefCell::new(None) };
    static POLLS_LEFT: Cell<u64> = const { Cell::new(UNLIMITED) };
}

impl Budget {
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes every later [`check`] under this budget fail, until [`Budget::reset`].
    pub fn stop(&self, cause: Stop) {
        self.0.store(cause as u8, Ordering::Relaxed);
    }

    pub fn reset(&self) {
        self.0.store(0, Ordering::Relaxed);
    }

    /// Runs `work` with this as the thread's budget.
    pub fn run<T>(&self, work: impl FnOnce() -> T) -> T {
        let outer = CURRENT.replace(Some(self.clone()));
        let result = work();
        CURRENT.set(outer);
        result
    }

    #[inline]
    fn stopped(&self) -> Option<Stop> {
        match self.0.load(Ordering::Relaxed) {
            0 => None,
            1 => Some(Stop::Interrupt),
            2 => Some(Stop::Timeout),
            _ => Some(Stop::Memory),
        }
    }
}

/// Fails if the thread's budget has been stopped, or its [`attempt`] has run out.
#[inline]
pub fn check() -> Result<()> {
    POLLS_LEFT.set(POLLS_LEFT.get().checked_sub(1).ok_or(Error::Stopped(Stop::Timeout))?);
    match CURRENT.with_borrow(|budget| budget.as_ref()?.stopped()) {
        None => Ok(()),
        Some(cause) => Err(Error::Stopped(cause)),
    }
}

/// The thread's budget, to hand to another thread.
pub fn current() -> Budget {
    CURRENT.with_borrow(Clone::clone).unwrap_or_default()
}

/// What `work` gives, or `None` if it needs more than so many `polls`. A poll is about one pivot.
pub fn attempt<T>(polls: u64, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    let Some(spare) = POLLS_LEFT.get().checked_sub(polls).filter(|&spare| spare > 0) else {
        // An outer attempt runs out first.
        return work().map(Some);
    };
    POLLS_LEFT.set(polls);
    let outcome = work();
    let unused = POLLS_LEFT.get();
    POLLS_LEFT.set(spare + unused);
    match outcome {
        Err(Error::Stopped(_)) if unused == 0 => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// Whether the thread is inside an [`attempt`], whose work it has to do alone to count it.
pub fn is_counted() -> bool {
    POLLS_LEFT.get() < UNLIMITED / 2
}

#[cfg(test)]
mod tests {
    use super::*;

    fn poll(times: u64) -> Result<()> {
        (0..times).try_for_each(|_| check())
    }

    #[test]
    fn an_attempt_counts_the_polls_of_those_inside_it() {
        let nested = |outer, inner| attempt(outer, || Ok((attempt(inner, || poll(5))?, poll(3)?)));
        assert_eq!(nested(8, 5), Ok(Some((Some(()), ()))));
        assert_eq!(nested(7, 4), Ok(Some((None, ()))));
        assert_eq!(nested(7, 5), Ok(None));
        assert_eq!(nested(4, 9), Ok(None));
        assert!(!is_counted());
    }

    #[test]
    fn an_attempt_does_not_hide_a_stop() {
        let budget = Budget::new();
        budget.stop(Stop::Interrupt);
        assert_eq!(budget.run(|| attempt(9, || poll(5))), Err(Error::Stopped(Stop::Interrupt)));
    }
}
