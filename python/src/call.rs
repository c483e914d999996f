//! One call of the library, without the interpreter lock.
//!
//! The work runs on the calling thread, so a small call costs no more than giving up the lock. Python
//! only notes a signal when it arrives, so a long call takes the lock back now and then to run the handlers.

use std::cell::Cell;
use std::io::{self, Read};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use zpoly::{Host, Limit, NativeHost, Stop};

use crate::{errors, limit};

/// How often a long call looks for signals and measures its memory.
pub const TICK: Duration = Duration::from_millis(40);
/// Reading the clock costs more than the usual work between two polls. On huge numbers that work takes milliseconds.
const POLLS_PER_READING: u8 = 8;
const STACK_BYTES: usize = 16 << 20;

static NATIVE: LazyLock<NativeHost> = LazyLock::new(NativeHost::default);

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// One of the library's own threads.
    Worker,
    Caller,
    /// A caller that is running a signal handler in the middle of a call.
    Handler,
}

thread_local! {
    static ROLE: Cell<Role> = const { Cell::new(Role::Worker) };
    static POLLS: Cell<u8> = const { Cell::new(0) };
    static LAST_TICK: Cell<Option<Instant>> = const { Cell::new(None) };
}

/// What `work` gives, under the limits of the running Python code.
pub fn compute<T: Send>(py: Python<'_>, work: impl FnOnce() -> Result<T, zpoly::Error> + Send) -> PyResult<T> {
    let mut work = Some(work);
    let mut outcome = None;
    run(py, &mut || outcome = work.take().map(|work| work()))?;
    outcome.expect("the work has run").map_err(|error| errors::exception(py, &error))
}

/// Raises what Ctrl-C or a limit has to, for a loop that makes no other call.
pub fn poll(py: Python<'_>) -> PyResult<()> {
    py.check_signals()?;
    match limit::in_force(py)?.iter().find_map(Limit::reached) {
        Some(stop) => Err(errors::exception(py, &stop.into())),
        None => Ok(()),
    }
}

/// Replaces the contents of a file. A failure leaves the old ones.
pub fn write_file(py: Python<'_>, path: &Path, contents: &[u8]) -> PyResult<()> {
    let written = compute(py, || Ok(NATIVE.write(path, contents)))?;
    written.map_err(|error| errors::FileError::new_err(format!("cannot write `{}`: {error}", path.display())))
}

/// The part of [`compute`] that is the same for all calls.
fn run(py: Python<'_>, work: &mut (dyn FnMut() + Send)) -> PyResult<()> {
    let (limits, call) = (limit::in_force(py)?, Arc::new(Call::default()));
    let mut hosted = || catch_unwind(AssertUnwindSafe(|| zpoly::with_host(call.clone(), || under(&limits, work))));
    let outcome = py.detach(|| {
        if ROLE.get() == Role::Handler {
            // This thread's state belongs to the call that the signal has interrupted.
            return thread::scope(|threads| threads.spawn(hosted).join().flatten());
        }
        ROLE.set(Role::Caller);
        hosted()
    });
    match call.ending.get() {
        Some(Ending::Signal(exception)) => Err(exception.clone_ref(py)),
        _ => outcome.map_err(|_| errors::InternalError::new_err("internal error: this is a bug in zpoly")),
    }
}

fn under(limits: &[Limit], work: &mut dyn FnMut()) {
    match limits {
        [] => work(),
        [outer, inner @ ..] => outer.run(|| under(inner, work)),
    }
}

/// The host of one call.
#[derive(Default)]
struct Call {
    ending: OnceLock<Ending>,
    /// Set by the first tick. A call that sees only one may be a small one, which must not pay for a measurement.
    has_ticked: OnceLock<()>,
    allowance: Allowance,
}

/// The most bytes that the process may use during a call. It is set when it is first needed.
#[derive(Default)]
pub struct Allowance(OnceLock<u64>);

impl Allowance {
    /// The `zpoly` program may use half of the memory. A call may take half of what Python has left of it.
    pub fn fits(&self, bytes: usize) -> bool {
        let Some((usage, half)) = zpoly::memory_usage() else { return true };
        usage.saturating_add(bytes as u64) <= *self.0.get_or_init(|| half.saturating_add(usage / 2))
    }
}

enum Ending {
    /// What a signal handler has raised.
    Signal(PyErr),
    Memory,
}

impl Call {
    #[cold]
    fn tick_if_due(&self) {
        if ROLE.get() != Role::Caller || LAST_TICK.get().is_some_and(|last| last.elapsed() < TICK) {
            return;
        }
        ROLE.set(Role::Handler);
        let signal = Python::try_attach(|py| py.check_signals().err()).flatten();
        ROLE.set(Role::Caller);
        if let Some(exception) = signal {
            _ = self.ending.set(Ending::Signal(exception));
        } else if self.has_ticked.set(()).is_err() && !self.allowance.fits(0) {
            _ = self.ending.set(Ending::Memory);
        }
        LAST_TICK.set(Some(Instant::now()));
    }
}

impl Host for Call {
    fn stop(&self) -> Option<Stop> {
        if POLLS.replace((POLLS.get() + 1) % POLLS_PER_READING) == 0 && self.ending.get().is_none() {
            self.tick_if_due();
        }
        self.ending.get().map(|ending| if matches!(ending, Ending::Memory) { Stop::Memory } else { Stop::Interrupt })
    }

    fn has_room_for(&self, bytes: usize) -> bool {
        bytes == 0 || self.allowance.fits(bytes)
    }

    /// The caller has to go on ticking, so another thread waits for the jobs.
    fn run_jobs(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        if ROLE.get() != Role::Caller {
            return thread_pool().run_jobs(count, job);
        }
        thread::scope(|threads| {
            let (running, ended) = mpsc::channel::<()>();
            let share = move || {
                let _running = running;
                thread_pool().run_jobs(count, job);
            };
            let Ok(sharer) = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(threads, share) else {
                return (0..count).for_each(job);
            };
            while ended.recv_timeout(TICK) == Err(mpsc::RecvTimeoutError::Timeout) && self.ending.get().is_none() {
                self.tick_if_due();
            }
            sharer.join().unwrap_or_else(|panic| resume_unwind(panic));
        });
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        NATIVE.open(path)
    }

    fn locate(&self, path: &Path) -> Option<PathBuf> {
        NATIVE.locate(path)
    }

    fn write(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        NATIVE.write(path, contents)
    }

    fn now(&self) -> Option<Duration> {
        NATIVE.now()
    }

    fn with_stack(&self, work: &mut dyn FnMut()) {
        NATIVE.with_stack(work);
    }

    fn stack_left(&self) -> Option<usize> {
        NATIVE.stack_left()
    }
}

/// The host whose threads run the jobs. A process made by `fork` has none of its parent's threads, so it starts its own.
fn thread_pool() -> &'static NativeHost {
    static POOL: Mutex<Option<(u32, &NativeHost)>> = Mutex::new(None);
    let mut pool = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    pool.take_if(|(owner, _)| *owner != std::process::id());
    pool.get_or_insert_with(|| (std::process::id(), Box::leak(Box::default()))).1
}
