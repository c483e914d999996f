//! The polls by which Ctrl-C, a time limit or a memory limit can end a statement.
//!
//! An algorithm calls [`check`] in each long loop. These polls also measure work, the same on every
//! machine, so that a heuristic can be given only so much.
//!
//! Between two of them, one step on a huge operand may still take minutes or gigabytes. Such steps
//! are made of a few primitives that cannot fail: arithmetic on big integers and wide rows, copying
//! a conjunct, printing an item. Those call [`checkpoint`], which unwinds to the nearest [`catch`].

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

pub use crate::error::Stop;
use crate::error::{Error, Result};
use crate::host::{self, Obstacle};

/// More polls than any computation makes.
const UNLIMITED: u64 = u64::MAX;

thread_local! {
    static POLLS_LEFT: Cell<u64> = const { Cell::new(UNLIMITED) };
    /// Whether the thread is inside a [`catch`].
    static MAY_UNWIND: Cell<bool> = const { Cell::new(false) };
}

/// Fails if the host says to stop, the stack is nearly full, or the thread's [`attempt`] has run out.
#[inline]
pub fn check() -> Result<()> {
    let Some(left) = POLLS_LEFT.get().checked_sub(1) else { return Err(Error::Stopped(Stop::Timeout)) };
    POLLS_LEFT.set(left);
    host::obstacle().map_or(Ok(()), |obstacle| Err(as_error(obstacle)))
}

/// A poll for code that has no `Result` to return. It does not count as work.
#[inline]
pub fn checkpoint() {
    if let Some(obstacle) = host::obstacle() {
        abandon(as_error(obstacle));
    }
}

/// Fails if so many `bytes` more would pass the memory limit. It is for an allocation that may be
/// much larger than all before it, which a later poll would notice too late.
#[inline]
pub fn reserve(bytes: usize) -> Result<()> {
    const HARMLESS: usize = 4 << 20;
    if bytes <= HARMLESS || host::current().has_room_for(bytes) { Ok(()) } else { Err(Error::Stopped(Stop::Memory)) }
}

#[cold]
fn as_error(obstacle: Obstacle) -> Error {
    match obstacle {
        Obstacle::Stop(cause) => Error::Stopped(cause),
        Obstacle::EndOfStack => Error::too_large("the computation goes too deep for the stack"),
    }
}

/// Makes the nearest [`catch`] fail with `error`. If there is none, or the target cannot unwind, it
/// returns and the computation goes on to its next [`check`].
#[cold]
pub fn abandon(error: Error) {
    if cfg!(panic = "unwind") && MAY_UNWIND.get() && !std::thread::panicking() {
        // Unlike `panic!`, this prints nothing.
        resume_unwind(Box::new(error));
    }
}

/// What `work` gives, unless it is abandoned. It must leave nothing half-changed at a [`checkpoint`].
pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T> {
    let outer = MAY_UNWIND.replace(true);
    let outcome = catch_unwind(AssertUnwindSafe(work));
    MAY_UNWIND.set(outer);
    outcome.map_err(|payload| *payload.downcast().unwrap_or_else(|panic| resume_unwind(panic)))
}

/// What `work` gives, or `None` if it needs more than so many `polls`. A poll is about one pivot.
pub fn attempt<T>(polls: u64, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    let Some(spare) = POLLS_LEFT.get().checked_sub(polls).filter(|&spare| spare > 0) else {
        // An outer attempt runs out first.
        return work().map(Some);
    };
    POLLS_LEFT.set(polls);
    let _refund = Refund(spare);
    match work() {
        Err(Error::Stopped(_)) if POLLS_LEFT.get() == 0 => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// A method in a [`race`]. It may find that it does not apply, and then gives `None`.
pub struct Rival<'a, P, T> {
    /// It joins once the main method has had a turn of this many polls.
    pub head_start: u64,
    pub work: &'a mut dyn FnMut(&mut P) -> Result<Option<T>>,
}

/// The first result of some methods that each have bad cases. Whenever a turn of `main` runs out, the turns become
/// four times as long, and each rival gets one before `main` has the next. Once no rival is left, `main` gets all it needs.
///
/// A method is called again for each turn. What it leaves in `progress` lets it resume, and may serve the others
/// too. One that starts afresh wastes a third of its last turn at most.
pub fn race<P, T>(progress: &mut P, main: &dyn Fn(&mut P) -> Result<T>, mut rivals: Vec<Rival<P, T>>) -> Result<T> {
    let mut turn: u64 = 0;
    while let Some(first_start) = rivals.iter().map(|rival| rival.head_start).min() {
        let main_turn = turn.max(first_start);
        if let Some(result) = attempt(main_turn, || main(progress))? {
            return Ok(result);
        }
        turn = main_turn.saturating_mul(4);
        for rival in std::mem::take(&mut rivals) {
            match if rival.head_start <= main_turn { attempt(turn, || (rival.work)(progress))? } else { None } {
                Some(Some(result)) => return Ok(result),
                Some(None) => {}
                None => rivals.push(rival),
            }
        }
    }
    main(progress)
}

/// Gives back the polls that an [`attempt`] held in reserve, however it ends.
struct Refund(u64);

impl Drop for Refund {
    fn drop(&mut self) {
        POLLS_LEFT.set(POLLS_LEFT.get() + self.0);
    }
}

/// Whether the thread is inside an [`attempt`], whose work it has to do alone to count it.
pub fn is_counted() -> bool {
    POLLS_LEFT.get() < UNLIMITED / 2
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::host::Host;

    fn poll(times: u64) -> Result<()> {
        (0..times).try_for_each(|_| check())
    }

    fn interrupted<T>(work: impl FnOnce() -> T) -> T {
        struct Interrupted;
        impl Host for Interrupted {
            fn stop(&self) -> Option<Stop> {
                Some(Stop::Interrupt)
            }
        }
        host::run(&(Arc::new(Interrupted) as Arc<dyn Host>), work)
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
    fn rivals_join_a_race_in_turn_and_may_leave_it() {
        let run = |calls: &mut String, name: char, polls: u64| {
            calls.push(name);
            poll(polls).map(|()| name)
        };
        let mut calls = String::new();
        let (mut late, mut useless) =
            (|calls: &mut _| run(calls, 'l', 200).map(Some), |calls: &mut _| run(calls, 'u', 9).map(|_| None));
        let rivals = vec![Rival { head_start: 20, work: &mut late }, Rival { head_start: 2, work: &mut useless }];
        assert_eq!(race(&mut calls, &|calls| run(calls, 'm', 1000), rivals), Ok('l'));
        // The turns of the main method have 2, 8, 32 and 128 polls.
        assert_eq!(calls, "mumumlml");
    }

    #[test]
    fn an_attempt_does_not_hide_a_stop() {
        assert_eq!(interrupted(|| attempt(9, || poll(5))), Err(Error::Stopped(Stop::Interrupt)));
    }

    #[test]
    fn a_checkpoint_unwinds_only_to_a_catch_and_ends_the_attempts_on_its_way() {
        interrupted(checkpoint);
        let counted = || attempt(9, || Ok([(); 3].map(|()| checkpoint())));
        assert_eq!(interrupted(|| catch(counted)), Err(Error::Stopped(Stop::Interrupt)));
        assert!(!is_counted());
    }

    #[test]
    fn a_recursion_ends_before_the_stack_does() {
        fn depth(so_far: u64) -> Result<u64> {
            check()?;
            if so_far == u64::MAX { Ok(0) } else { Ok(std::hint::black_box(depth(so_far + 1)?) + 1) }
        }
        assert!(matches!(host::run(&host::current(), || depth(0)), Err(Error::TooLarge(_))));
    }
}
