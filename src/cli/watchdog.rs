//! Watches the running statement from outside.
//!
//! A thread ticks beside the work. It raises the flag that the core polls at the time or memory
//! limit, sends out results that wait in the buffer behind a long statement, and shows a spinner.
//! A short statement costs the work two uncontended locks.

use std::io::{self, IsTerminal};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use console::Term;
use indicatif::ProgressBar;
use zpoly_sets::budget;
use zpoly_sets::error::{Result, Stop};

use super::memory::MemoryLimit;
use super::output::Output;

const TICK: Duration = Duration::from_millis(10);
const SPINNER_DELAY: Duration = Duration::from_secs(1);
const SPINNER: [char; 10] = ['⠋', '⠙', '⠹', '⠸', '⠼', '⠴', '⠦', '⠧', '⠇', '⠏'];

/// A statement may show this much on a terminal before the time for that counts.
const FREE_BYTES: usize = 1 << 15;

/// The polls that a statement gets when the memory is already used up: enough for `A := 0`, which frees some.
const LAST_POLLS: u32 = 200;
/// An allocation below this size is allowed without measuring, unless memory is short.
const HARMLESS_BYTES: u64 = 4 << 20;

pub struct Watchdog {
    /// Whether `state` holds a ruling.
    has_ruling: AtomicBool,
    state: Mutex<State>,
    wake: Condvar,
    output: Mutex<Output>,
    /// Outlives the statement, so that Ctrl-C ends a whole script.
    interrupted: AtomicBool,
}

#[derive(Default)]
struct State {
    /// The clocks of the statements under way. There are several inside `source`, and the last one runs.
    clocks: Vec<Clock>,
    ruling: Option<Ruling>,
    memory: MemoryLimit,
    /// Whether any statement began since the last tick. If none did, the ticking pauses.
    has_worked: bool,
    is_asleep: bool,
    /// Whether results or messages are being written, which the spinner must not disturb.
    is_printing: bool,
    /// Whether that does not count as the statement's time.
    is_excused: bool,
    /// The spinner's frame, while it is on the screen.
    spinner: Option<usize>,
    progress: Option<ProgressBar>,
}

/// What is to become of the running statement.
enum Ruling {
    Stop(Stop),
    /// The memory is used up, and the statement may make only so many more polls.
    Probation(u32),
}

#[derive(Clone, Copy)]
struct Clock {
    started: Instant,
    /// The time that went to waiting for a reader, and to statements with clocks of their own.
    excused: Duration,
    shown_bytes: usize,
}

impl State {
    #[cold]
    fn verdict(&mut self) -> Option<Stop> {
        match self.ruling.as_mut()? {
            Ruling::Stop(cause) => Some(*cause),
            Ruling::Probation(polls) => {
                *polls = polls.saturating_sub(1);
                (*polls == 0).then_some(Stop::Memory)
            }
        }
    }

    fn excuse_time_since(&mut self, moment: Instant) {
        if let Some(clock) = self.clocks.last_mut() {
            clock.excused += moment.elapsed();
        }
    }

    fn show_time(&mut self, elapsed: Duration) {
        let (frame, seconds) = ((elapsed.as_millis() / 100) as usize, format!("{:.1} s", elapsed.as_secs_f64()));
        if let Some(progress) = &self.progress {
            progress.set_message(seconds);
        } else if self.spinner.replace(frame) != Some(frame) {
            replace_line(&format!("{} working for {seconds}; Ctrl-C stops it ", SPINNER[frame % SPINNER.len()]));
        }
    }
}

impl Watchdog {
    /// Starts to watch, with these limits for each statement. The thread ends with the process.
    pub fn spawn(timeout: Option<Duration>, max_memory: Option<u64>) -> io::Result<Arc<Watchdog>> {
        let watchdog = Arc::new(Watchdog {
            has_ruling: AtomicBool::new(false),
            state: Mutex::new(State { memory: MemoryLimit::new(max_memory), ..State::default() }),
            wake: Condvar::new(),
            output: Mutex::default(),
            interrupted: AtomicBool::new(false),
        });
        watchdog.output().is_stoppable = timeout.is_some() && io::stdout().is_terminal();
        let watcher = watchdog.clone();
        thread::Builder::new().spawn(move || watcher.watch(timeout))?;
        Ok(watchdog)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn output(&self) -> MutexGuard<'_, Output> {
        self.output.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Sends the results that wait in the buffer, unless the reader is blocked and the statement has to end.
    pub fn flush(&self) -> io::Result<()> {
        self.output().flush(&|| self.cause_to_stop().is_some())
    }

    /// Why printing has to end, if it has to. Unlike a [`verdict`](Self::verdict), Ctrl-C holds between statements too.
    pub fn cause_to_stop(&self) -> Option<Stop> {
        if self.is_interrupted() { Some(Stop::Interrupt) } else { self.verdict() }
    }

    /// Why the running statement has to end, if it has to.
    #[inline]
    pub fn verdict(&self) -> Option<Stop> {
        if self.has_ruling.load(Relaxed) { self.state().verdict() } else { None }
    }

    pub fn has_room_for(&self, bytes: u64) -> bool {
        // Measuring takes longer than a short statement.
        bytes < HARMLESS_BYTES && !self.has_ruling.load(Relaxed) || self.state().memory.has_room_for(bytes)
    }

    /// Whether more than half of the allowed memory is in use.
    pub fn is_short_of_memory(&self) -> bool {
        self.state().memory.measure_unless_small().is_some_and(|(usage, limit)| usage > limit / 2)
    }

    fn rule(&self, state: &mut State, ruling: Option<Ruling>) {
        self.has_ruling.store(ruling.is_some(), Relaxed);
        state.ruling = ruling;
    }

    /// Starts the clock for one statement.
    pub fn start(&self) {
        let mut state = self.state();
        let probation = state.memory.is_exhausted().then_some(Ruling::Probation(LAST_POLLS));
        self.rule(&mut state, self.is_interrupted().then_some(Ruling::Stop(Stop::Interrupt)).or(probation));
        state.clocks.push(Clock { started: Instant::now(), excused: Duration::ZERO, shown_bytes: 0 });
        state.has_worked = true;
        if std::mem::take(&mut state.is_asleep) {
            self.wake.notify_one();
        }
    }

    /// Stops the clock, and takes the spinner off the screen.
    pub fn stop(&self) {
        let mut state = self.state();
        if let Some(clock) = state.clocks.pop() {
            state.excuse_time_since(clock.started);
        }
        self.rule(&mut state, None);
        self.clear_spinner(&mut state);
    }

    /// Runs `work` under the limits of one statement.
    pub fn timed<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        self.start();
        let result = budget::catch(work);
        self.stop();
        result
    }

    /// Shows `progress` in place of the spinner, until the clock stops.
    pub fn show(&self, progress: ProgressBar) {
        self.state().progress.insert(progress).tick();
    }

    /// Runs `print`, which shows so many `bytes` on a terminal, with the spinner out of its way.
    ///
    /// The clock is held, since a reader that takes its time must not lose results. It runs only for a statement
    /// that floods a terminal.
    pub fn while_printing<T>(&self, bytes: usize, print: impl FnOnce() -> T) -> T {
        let mut state = self.state();
        self.clear_spinner(&mut state);
        let shown_bytes = state.clocks.last_mut().map_or(0, |clock| {
            clock.shown_bytes += bytes;
            clock.shown_bytes
        });
        (state.is_printing, state.is_excused) = (true, shown_bytes <= FREE_BYTES);
        drop(state);
        let started = Instant::now();
        let printed = print();
        let mut state = self.state();
        state.is_printing = false;
        if std::mem::take(&mut state.is_excused) {
            state.excuse_time_since(started);
        }
        printed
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
        self.interrupted.store(true, Relaxed);
        self.rule(&mut self.state(), Some(Ruling::Stop(Stop::Interrupt)));
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Relaxed)
    }

    pub fn forget_interrupt(&self) {
        self.interrupted.store(false, Relaxed);
        self.rule(&mut self.state(), None);
    }

    fn watch(&self, timeout: Option<Duration>) {
        let mut state = self.state();
        loop {
            state = self.wake.wait_timeout(state, TICK).unwrap_or_else(PoisonError::into_inner).0;
            let has_worked = std::mem::take(&mut state.has_worked);
            match state.clocks.last().copied() {
                Some(_) if state.is_excused => {}
                Some(clock) => {
                    if self.inspect(&mut state, clock, timeout) >= TICK {
                        drop(state);
                        // If this fails, so does the next write of the work, which reports it.
                        let _ = self.output.try_lock().map(|mut output| output.offer());
                        state = self.state();
                    }
                }
                None if has_worked => _ = state.memory.measure_unless_small(),
                None => {
                    state.is_asleep = true;
                    state =
                        self.wake.wait_while(state, |state| state.is_asleep).unwrap_or_else(PoisonError::into_inner);
                }
            }
        }
    }

    /// Holds the running statement against its limits. Gives the time that it has taken.
    fn inspect(&self, state: &mut State, clock: Clock, timeout: Option<Duration>) -> Duration {
        let elapsed = clock.started.elapsed().saturating_sub(clock.excused);
        if !matches!(state.ruling, Some(Ruling::Stop(_))) {
            if timeout.is_some_and(|timeout| elapsed >= timeout) {
                self.rule(state, Some(Ruling::Stop(Stop::Timeout)));
            } else if state.memory.is_exceeded(clock.started) {
                self.rule(state, Some(Ruling::Stop(Stop::Memory)));
            }
        }
        if elapsed >= SPINNER_DELAY && !state.is_printing {
            state.show_time(elapsed);
        }
        elapsed
    }
}

/// Rewrites the cursor's line, if standard error is a terminal that can.
fn replace_line(text: &str) {
    let terminal = Term::stderr();
    if terminal.is_term() && std::env::var_os("TERM").is_none_or(|name| name != "dumb") {
        let _ = terminal.clear_line().and_then(|()| terminal.write_str(text));
    }
}
