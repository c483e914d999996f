//! The one flag that every long loop polls, so that Ctrl-C, a time limit or a
//! memory limit can end a statement.
//!
//! The budget belongs to the running thread, which keeps it out of every signature.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

pub use crate::error::Stop;
use crate::error::{Error, Result};

/// A handle that can stop the computations running under it. Clones share the flag.
#[derive(Clone, Debug, Default)]
pub struct Budget(Arc<AtomicU8>);

thread_local! {
    static CURRENT: RefCell<Option<Budget>> = const { RefCell::new(None) };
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

/// Fails if the thread's budget has been stopped.
#[inline]
pub fn check() -> Result<()> {
    #[cfg(test)]
    countdown::poll()?;
    match CURRENT.with_borrow(|budget| budget.as_ref()?.stopped()) {
        None => Ok(()),
        Some(cause) => Err(Error::Stopped(cause)),
    }
}

/// The thread's budget, to hand to another thread.
pub fn current() -> Budget {
    CURRENT.with_borrow(Clone::clone).unwrap_or_default()
}

/// Lets a test stop a computation at a chosen poll, the same on every machine.
#[cfg(test)]
pub mod countdown {
    use std::cell::Cell;

    use super::{Error, Result, Stop};

    thread_local! {
        static POLLS: Cell<usize> = const { Cell::new(0) };
        static ALLOWED: Cell<Option<usize>> = const { Cell::new(None) };
    }

    /// Runs `work` on this thread alone, interrupts it after `allowed` polls, and counts them all.
    pub fn run<T>(allowed: usize, work: impl FnOnce() -> T) -> (T, usize) {
        POLLS.set(0);
        ALLOWED.set(Some(allowed));
        let result = work();
        ALLOWED.set(None);
        (result, POLLS.get())
    }

    pub fn is_running() -> bool {
        ALLOWED.get().is_some()
    }

    pub(super) fn poll() -> Result<()> {
        if POLLS.replace(POLLS.get() + 1) < ALLOWED.get().unwrap_or(usize::MAX) {
            Ok(())
        } else {
            Err(Error::Stopped(Stop::Interrupt))
        }
    }
}
