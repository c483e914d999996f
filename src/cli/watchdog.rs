//! Watches the running statement from outside.
//!
//! The work runs on a thread with a large stack, and the main thread ticks beside it. It stops
//! the budget at the time or memory limit, sends out results that wait in the buffer behind a
//! long statement, and shows a spinner. A short statement costs the worker two uncontended locks.

use std::io::{self, BufWriter, Stdout, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use console::Term;
use indicatif::ProgressBar;

use super::memory::MemoryLimit;
use crate::budget::{Budget, Stop};

const TICK: Duration = Duration::from_millis(10);
const SPINNER_DELAY: Duration = Duration::from_secs(1);
const SPINNER: [char; 10] = ['⠋', '⠙', '⠹', '⠸', '⠼', '⠴', '⠦', '⠧', '⠇', '⠏'];
const STACK_BYTES: usize = 128 << 20;

pub struct Watchdog {
    budget: Budget,
    state: Mutex<State>,
    wake: Condvar,
    stdout: Mutex<BufWriter<Stdout>>,
    /// Outlives the statement, so that Ctrl-C ends a whole script.
    interrupted: AtomicBool,
}

#[derive(Default)]
struct State {
    /// When the running statement began.
    started: Option<Instant>,
    /// Whether any statement began since the last tick. If none did, the ticking pauses.
    has_worked: bool,
    is_asleep: bool,
    is_finished: bool,
    /// The spinner's frame, while it is on the screen.
    spinner: Option<usize>,
    progress: Option<ProgressBar>,
}

impl State {
    fn show_time(&mut self, elapsed: Duration) {
        let (frame, seconds) = ((elapsed.as_millis() / 100) as usize, format!("{:.1} s", elapsed.as_secs_f64()));
        if let Some(progress) = &self.progress {
            progress.set_message(seconds);
        } else if self.spinner.replace(frame) != Some(frame) {
            replace_line(&format!("{} working for {seconds}; Ctrl-C stops it ", SPINNER[frame % SPINNER.len()]));
        }
    }
}

/// Ends the ticking even if the worker panics.
struct Finish<'a>(&'a Watchdog);

impl Drop for Finish<'_> {
    fn drop(&mut self) {
        self.0.state().is_finished = true;
        self.0.wake.notify_one();
    }
}

impl Watchdog {
    /// Runs `work` under a watchdog with these limits for each statement.
    pub fn supervise<T: Send>(
        timeout: Option<Duration>,
        max_memory: Option<u64>,
        work: impl FnOnce(Arc<Watchdog>) -> T + Send,
    ) -> io::Result<T> {
        let watchdog = Arc::new(Watchdog {
            budget: Budget::new(),
            state: Mutex::default(),
            wake: Condvar::new(),
            stdout: Mutex::new(BufWriter::with_capacity(1 << 15, io::stdout())),
            interrupted: AtomicBool::new(false),
        });
        thread::scope(|scope| {
            let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
                let _finish = Finish(&watchdog);
                watchdog.budget.run(|| work(watchdog.clone()))
            })?;
            watchdog.watch(timeout, MemoryLimit::new(max_memory));
            Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn stdout(&self) -> MutexGuard<'_, BufWriter<Stdout>> {
        self.stdout.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts the clock for one statement.
    pub fn start(&self) {
        let mut state = self.state();
        self.budget.reset();
        if self.is_interrupted() {
            self.budget.stop(Stop::Interrupt);
        }
        state.started = Some(Instant::now());
        state.has_worked = true;
        if std::mem::take(&mut state.is_asleep) {
            self.wake.notify_one();
        }
    }

    /// Runs `work` under the limits of one statement.
    pub fn timed<T>(&self, work: impl FnOnce() -> T) -> T {
        self.start();
        let result = work();
        self.stop();
        result
    }

    /// Shows `progress` in place of the spinner, until the clock stops.
    pub fn show(&self, progress: ProgressBar) {
        self.state().progress.insert(progress).tick();
    }

    /// Stops the clock, and takes the spinner off the screen.
    pub fn stop(&self) {
        let mut state = self.state();
        state.started = None;
        self.clear_spinner(&mut state);
    }

    /// Runs `print` with the spinner out of its way.
    pub fn without_spinner<T>(&self, print: impl FnOnce() -> T) -> T {
        let mut state = self.state();
        self.clear_spinner(&mut state);
        print()
    }

    /// Also wipes the `^C` that the terminal echoed.
    fn clear_spinner(&self, state: &mut State) {
        if let Some(progress) = state.progress.take() {
            progress.finish_and_clear();
        }
        if state.spinner.take().is_some() || self.is_interrupted() {
            replace_line("");
        }
    }

    /// Ends the running statement and the rest of its input.
    pub fn interrupt(&self) {
        let _state = self.state();
        self.interrupted.store(true, Ordering::Relaxed);
        self.budget.stop(Stop::Interrupt);
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    pub fn forget_interrupt(&self) {
        self.interrupted.store(false, Ordering::Relaxed);
    }

    fn watch(&self, timeout: Option<Duration>, mut memory: MemoryLimit) {
        let mut state = self.state();
        while !state.is_finished {
            state = self.wake.wait_timeout(state, TICK).unwrap_or_else(PoisonError::into_inner).0;
            let has_worked = std::mem::take(&mut state.has_worked);
            let Some(started) = state.started else {
                state.is_asleep = !has_worked;
                state = self
                    .wake
                    .wait_while(state, |state| state.is_asleep && !state.is_finished)
                    .unwrap_or_else(PoisonError::into_inner);
                continue;
            };
            let elapsed = started.elapsed();
            if timeout.is_some_and(|timeout| elapsed >= timeout) {
                self.budget.stop(Stop::Timeout);
            } else if memory.is_exceeded(started) {
                self.budget.stop(Stop::Memory);
            }
            if elapsed >= SPINNER_DELAY {
                state.show_time(elapsed);
            }
            if elapsed >= TICK {
                drop(state);
                // If this fails, so does the worker's next write, which reports it.
                let _ = self.stdout().flush();
                state = self.state();
            }
        }
    }
}

/// Rewrites the cursor's line, if standard error is a terminal that can.
fn replace_line(text: &str) {
    let terminal = Term::stderr();
    if terminal.is_term() && std::env::var_os("TERM").is_none_or(|name| name != "dumb") {
        let _ = terminal.clear_line().and_then(|()| terminal.write_str(text));
    }
}
