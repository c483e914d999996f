//! The interactive session.

mod commands;
mod editor;
mod help;
mod save;

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use colored::Colorize;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{Cmd, ColorMode, CompletionType, Config, Editor, KeyCode, KeyEvent, Modifiers};

use super::console::Console;
use super::scripts;
use super::watchdog::Watchdog;
use crate::eval::Evaluator;
use editor::Assistant;

const HISTORY_LENGTH: usize = 10_000;

struct Session<'a> {
    evaluator: Evaluator,
    console: &'a mut Console,
    /// Whether each input is followed by the time that it took.
    shows_time: bool,
}

pub fn run(evaluator: Evaluator, console: &mut Console) {
    console.watchdog.forget_interrupt();
    let mut session = Session { evaluator, console, shows_time: false };
    match session.converse() {
        // Mistakes in a conversation are no failure of the program.
        Ok(()) => console.errors = 0,
        Err(error) => console.error(&format!("cannot use the terminal: {error}"), None),
    }
}

/// Ctrl-C ends the running statement. If that does not stop, a later one ends the program.
/// At the prompt it is a key, and no signal.
pub fn handle_ctrl_c(watchdog: Arc<Watchdog>) {
    let mut first_press = Instant::now();
    // Without the handler, Ctrl-C just ends the program.
    let _ = ctrlc::set_handler(move || {
        if !watchdog.is_interrupted() {
            first_press = Instant::now();
            watchdog.interrupt();
        } else if first_press.elapsed() > Duration::from_secs(1) {
            std::process::exit(130);
        }
    });
}

impl Session<'_> {
    fn converse(&mut self) -> rustyline::Result<()> {
        let mut editor = self.editor()?;
        let history = history_file();
        // History is a convenience: a session works without a place to keep it.
        let _ = history.as_ref().map(|path| editor.load_history(path));
        if self.console.style.width.is_some() {
            let greeting = format!("zpoly {}. Type :help for a tour, and :quit to leave.", env!("CARGO_PKG_VERSION"));
            self.console.print(&greeting.dimmed().to_string());
        }
        loop {
            self.console.flush();
            self.evaluator.variables.forget_failures();
            editor.set_helper(Some(Assistant::new(&self.evaluator.variables)));
            let input = match editor.readline(&("> ", "> ".bold().to_string())) {
                Ok(input) => input,
                Err(ReadlineError::Interrupted) => continue,
                Err(ReadlineError::Eof) => return Ok(()),
                Err(ReadlineError::Io(error)) if error.kind() == std::io::ErrorKind::InvalidData => {
                    self.console.error("the input is not UTF-8", None);
                    continue;
                }
                Err(error) => return Err(error),
            };
            // A terminal without line editing sends the signal at the prompt too.
            self.console.watchdog.forget_interrupt();
            if !input.trim().is_empty() && editor.add_history_entry(input.trim_end())? {
                let _ = history.as_ref().map(|path| editor.append_history(path));
            }
            self.console.measure();
            let flow = self.answer(&input);
            self.console.watchdog.forget_interrupt();
            if flow.is_break() || self.console.flow().is_break() {
                return Ok(());
            }
        }
    }

    fn editor(&self) -> rustyline::Result<Editor<Assistant, FileHistory>> {
        let config = Config::builder()
            .max_history_size(HISTORY_LENGTH)?
            .completion_type(CompletionType::List)
            .completion_show_all_if_ambiguous(true)
            .behavior(rustyline::Behavior::PreferTerm)
            .color_mode(if self.console.style.colour { ColorMode::Forced } else { ColorMode::Disabled });
        let mut editor = Editor::with_config(config.build())?;
        editor.bind_sequence(KeyEvent(KeyCode::Enter, Modifiers::ALT), Cmd::Newline);
        Ok(editor)
    }

    /// Runs one input: statements, or a command. Breaks if the session is to end.
    fn answer(&mut self, input: &str) -> ControlFlow<()> {
        match commands::recognise(input, &self.evaluator.variables) {
            Some((name, argument)) => self.command(name, argument),
            None => {
                self.statements(input, self.shows_time);
                ControlFlow::Continue(())
            }
        }
    }

    fn statements(&mut self, input: &str, shows_time: bool) {
        let started = Instant::now();
        let _ = scripts::run_typed(&mut self.evaluator, input, true, self.console);
        if shows_time && !input.trim().is_empty() {
            self.console.print(&format!("took {:.2?}", started.elapsed()).dimmed().to_string());
        }
    }
}

/// `ZPOLY_HISTORY`, or else `.zpoly_history` at home. An empty `ZPOLY_HISTORY` keeps none.
fn history_file() -> Option<PathBuf> {
    match std::env::var_os("ZPOLY_HISTORY") {
        Some(path) => (!path.is_empty()).then(|| path.into()),
        None => Some(std::env::home_dir()?.join(".zpoly_history")),
    }
}
