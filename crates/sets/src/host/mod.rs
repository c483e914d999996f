//! All that the core takes from the world around it: files, the clock, threads, the stack and the
//! word to stop. It runs in a terminal, in another language's process or in a browser, and knows
//! of none of them.
//!
//! The host belongs to the running thread, which keeps it out of every signature.

#[cfg(not(target_family = "wasm"))]
mod native;

use std::cell::RefCell;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

#[cfg(not(target_family = "wasm"))]
pub use native::NativeHost;

use crate::error::Stop;

/// What a `Calculator` may ask of the program that it runs in.
///
/// Every service is optional. A host that implements nothing has no files, one thread and no limits.
pub trait Host: Send + Sync {
    /// The bytes of a file, for `read` and `source`.
    fn open(&self, _path: &Path) -> io::Result<Box<dyn Read>> {
        Err(no_files())
    }

    /// If the file exists, a name that all paths to it share.
    fn locate(&self, path: &Path) -> Option<PathBuf> {
        self.open(path).is_ok().then(|| path.into())
    }

    /// Replaces the contents of a file. A failure should leave the old ones.
    fn write(&self, _path: &Path, _contents: &[u8]) -> io::Result<()> {
        Err(no_files())
    }

    /// Why the running statement has to end, if it has to. The statement then fails, and the
    /// variables stay. This is asked millions of times a second, so it should only read a flag.
    fn stop(&self) -> Option<Stop> {
        None
    }

    /// Whether the statement may take so many more bytes. This is asked before a large allocation,
    /// and with 0 before a new variable is made.
    fn has_room_for(&self, _bytes: usize) -> bool {
        true
    }

    /// The time since some fixed moment. It only decides when jobs are worth sharing, and without
    /// it they never are.
    fn now(&self) -> Option<Duration> {
        None
    }

    /// Calls `job` once with each number below `count`, in any order and on any threads.
    fn run_jobs(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(job);
    }

    /// Calls `work` once, with at least 6 MiB of stack, which the deepest nesting may need.
    fn with_stack(&self, work: &mut dyn FnMut()) {
        work();
    }

    /// How many bytes of stack the calling thread has left. If that is known, a recursion that
    /// goes too deep is an error and no crash.
    fn stack_left(&self) -> Option<usize> {
        None
    }
}

fn no_files() -> io::Error {
    io::Error::new(io::ErrorKind::Unsupported, "there are no files here")
}

/// WebAssembly has no services of its own.
#[cfg(target_family = "wasm")]
impl Host for () {}

static DEFAULT: LazyLock<Arc<dyn Host>> = LazyLock::new(|| {
    cfg_select! {
        target_family = "wasm" => Arc::new(()),
        _ => Arc::new(NativeHost::default()),
    }
});

thread_local! {
    static CURRENT: RefCell<Option<Visit>> = const { RefCell::new(None) };
}

/// A thread's stay with a host.
struct Visit {
    host: Arc<dyn Host>,
    /// The address at which the stack ends, as it grows downwards, or 0.
    stack_end: usize,
}

/// Gives the thread its former host back, even on a panic.
struct Leave(Option<Visit>);

impl Drop for Leave {
    fn drop(&mut self) {
        CURRENT.set(self.0.take());
    }
}

/// The host of the running thread.
pub fn current() -> Arc<dyn Host> {
    CURRENT.with_borrow(|visit| visit.as_ref().map(|visit| visit.host.clone())).unwrap_or_else(|| DEFAULT.clone())
}

/// The host of a thread that was given none. It stops nothing.
pub fn default() -> &'static Arc<dyn Host> {
    &DEFAULT
}

/// The host's clock. Threads read it often, and [`current`] would make them contend for a counter.
pub fn now() -> Option<Duration> {
    CURRENT.with_borrow(|visit| visit.as_ref().map_or(&*DEFAULT, |visit| &visit.host).now())
}

/// Runs `work` with `host` as the thread's host, on a stack that it provides.
pub fn run<T>(host: &Arc<dyn Host>, work: impl FnOnce() -> T) -> T {
    let (mut work, mut result) = (Some(work), None);
    host.with_stack(&mut || result = work.take().map(|work| run_on_this_stack(host, work)));
    result.expect("a host calls the work once")
}

/// Runs `work` with `host` as the thread's host.
pub fn run_on_this_stack<T>(host: &Arc<dyn Host>, work: impl FnOnce() -> T) -> T {
    let stack_end = host.stack_left().map_or(0, |left| stack_position().saturating_sub(left));
    let _leave = Leave(CURRENT.replace(Some(Visit { host: host.clone(), stack_end })));
    work()
}

/// Why a computation cannot go on.
pub enum Obstacle {
    Stop(Stop),
    EndOfStack,
}

/// The stack that the calls between two polls may take.
const STACK_RESERVE: usize = 1 << 19;

/// What keeps the running thread from going on, if anything does.
#[inline]
pub fn obstacle() -> Option<Obstacle> {
    CURRENT.with_borrow(|visit| {
        let Visit { host, stack_end } = visit.as_ref()?;
        if *stack_end != 0 && stack_position().wrapping_sub(*stack_end) < STACK_RESERVE {
            return Some(Obstacle::EndOfStack);
        }
        host.stop().map(Obstacle::Stop)
    })
}

#[inline]
fn stack_position() -> usize {
    let local = 0_u8;
    (&raw const local).addr()
}
