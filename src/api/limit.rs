//! Time limits and cancellation. A limit is a host that stands in front of the thread's own.

use std::cell::{Cell, RefCell};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use zpoly_sets::error::Stop;
use zpoly_sets::host::{self, Host};

/// Reading the clock costs more than the work between two polls. Nested limits share the count, and
/// with a prime each of them has its turn.
const POLLS_PER_READING: u8 = 7;

thread_local! {
    /// The limits that the thread is running under, the outermost first.
    static IN_FORCE: RefCell<Vec<Limit>> = const { RefCell::new(Vec::new()) };
}

/// Ends calls when their time is up, or when another thread says so. Its clones are the same limit.
///
/// A call that is ended fails with [`ErrorKind::Stopped`](crate::ErrorKind::Stopped), and its operands stay as they
/// were. Operators such as `==` and `Display` cannot fail, so they always run to their end.
///
/// ```
/// use std::time::Duration;
/// use zpoly::{Calculator, ErrorKind, Limit, Set, Stop};
///
/// let limit = Limit::after(Duration::from_millis(10));
/// let error = limit.run(|| Calculator::new().run("while True do end")).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Stopped(Stop::Timeout));
///
/// let (set, limit) = ("{ [0:9] }".parse::<Set>()?, Limit::new());
/// std::thread::scope(|threads| _ = threads.spawn(|| limit.cancel()));
/// assert_eq!(limit.run(|| set.card()).unwrap_err().kind(), ErrorKind::Stopped(Stop::Interrupt));
/// # Ok::<(), zpoly::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Limit(Arc<State>);

#[derive(Debug, Default)]
struct State {
    deadline: Option<Instant>,
    stop: OnceLock<Stop>,
}

impl Limit {
    /// A limit that only [`cancel`](Self::cancel) reaches.
    pub fn new() -> Limit {
        Limit::default()
    }

    /// A limit that is reached when so much time has passed from now. It needs the system's clock,
    /// which `wasm32-unknown-unknown` lacks.
    pub fn after(time: Duration) -> Limit {
        Limit(Arc::new(State { deadline: Instant::now().checked_add(time), stop: OnceLock::new() }))
    }

    /// Ends the calls that run under this limit, now or later.
    pub fn cancel(&self) {
        _ = self.0.stop.set(Stop::Interrupt);
    }

    /// The time until it is reached, if it has a time.
    pub fn time_left(&self) -> Option<Duration> {
        Some(self.0.deadline?.saturating_duration_since(Instant::now()))
    }

    /// Why the limit has been reached, if it has.
    pub fn reached(&self) -> Option<Stop> {
        if self.0.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            _ = self.0.stop.set(Stop::Timeout);
        }
        self.0.stop.get().copied()
    }

    /// Runs `work`, with this limit on every call that it makes on this thread. Limits nest.
    pub fn run<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Lift;
        impl Drop for Lift {
            fn drop(&mut self) {
                IN_FORCE.with_borrow_mut(Vec::pop);
            }
        }
        IN_FORCE.with_borrow_mut(|limits| limits.push(self.clone()));
        let _lift = Lift;
        host::run(&self.before(host::current()), work)
    }

    fn before(&self, host: Arc<dyn Host>) -> Arc<dyn Host> {
        // If the time is up already, the first poll says so.
        self.reached();
        Arc::new(Limited { limit: self.clone(), host })
    }
}

/// Runs `work`, whose calls on this thread get their files, their threads and the word to stop from `host`.
///
/// ```
/// use std::sync::Arc;
///
/// struct OneThreadAndNoFiles;
/// impl zpoly::Host for OneThreadAndNoFiles {}
///
/// let outcome = zpoly::with_host(Arc::new(OneThreadAndNoFiles), || zpoly::Scop::read("kernel.c"));
/// assert_eq!(outcome.unwrap_err().kind(), zpoly::ErrorKind::File);
/// ```
pub fn with_host<T>(host: Arc<dyn Host>, work: impl FnOnce() -> T) -> T {
    host::run(&limited(host), work)
}

/// `host`, behind the limits that the thread is running under.
pub(super) fn limited(host: Arc<dyn Host>) -> Arc<dyn Host> {
    IN_FORCE.with_borrow(|limits| limits.iter().fold(host, |host, limit| limit.before(host)))
}

struct Limited {
    limit: Limit,
    host: Arc<dyn Host>,
}

impl Host for Limited {
    fn stop(&self) -> Option<Stop> {
        thread_local!(static POLLS: Cell<u8> = const { Cell::new(0) });
        let polls = POLLS.replace((POLLS.get() + 1) % POLLS_PER_READING);
        let own = if polls == 0 { self.limit.reached() } else { self.limit.0.stop.get().copied() };
        own.or_else(|| self.host.stop())
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        self.host.open(path)
    }

    fn locate(&self, path: &Path) -> Option<PathBuf> {
        self.host.locate(path)
    }

    fn write(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        self.host.write(path, contents)
    }

    fn has_room_for(&self, bytes: usize) -> bool {
        self.host.has_room_for(bytes)
    }

    fn now(&self) -> Option<Duration> {
        self.host.now()
    }

    fn run_jobs(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        self.host.run_jobs(count, job);
    }

    fn with_stack(&self, work: &mut dyn FnMut()) {
        self.host.with_stack(work);
    }

    fn stack_left(&self) -> Option<usize> {
        self.host.stack_left()
    }
}
