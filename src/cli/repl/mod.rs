//! The interactive session.

mod commands;
mod edit;
mod editor;
mod help;
mod input;
mod names;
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
use super::watchdog::Watchdog;
use super::{external, scripts};
use crate::eval::Evaluator;
use crate::render::printable;
use editor::Assistant;
use input::Request;

const HISTORY_LENGTH: usize = 10_000;
const PROMPT: &str = "> ";
const CONTINUATION: &str = "... ";

struct Session<'a> {
    evaluator: Evaluator,
    console: &'a mut Console,
    editor: Editor<Assistant, FileHistory>,
    history_file: Option<PathBuf>,
    /// Whether each input is followed by the time that it took.
    shows_time: bool,
}

pub fn run(mut evaluator: Evaluator, console: &mut Console) {
    console.flush();
    console.watchdog.forget_interrupt();
    evaluator.variables.forget_failures();
    evaluator.variables.keep_steps();
    (console.is_in_session, console.may_page) = (true, true);
    let ended = editor(console).and_then(|editor| {
        Session { evaluator, console, editor, history_file: history_file(), shows_time: false }.converse()
    });
    match ended {
        // Mistakes in a conversation are no failure of the program.
        Ok(()) => console.errors = 0,
        Err(error) => console.error(&format!("cannot use the terminal: {error}"), None),
    }
}

/// Ctrl-C ends the running statement. If that does not stop, a later one ends the program.
/// At the prompt it is a key, and no signal.
pub fn handle_ctrl_c(watchdog: Arc<Watchdog>) {
    watchdog.output().is_stoppable = true;
    let mut first_press = Instant::now();
    // Without the handler, Ctrl-C just ends the program.
    let _ = ctrlc::set_handler(move || {
        if external::is_running() {
            return;
        }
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
        // History is a convenience: a session works without a place to keep it.
        let _ = self.history_file.as_ref().map(|path| self.editor.load_history(path));
        if self.console.style.width.is_some() {
            let greeting = format!("zpoly {}. Type :help for a tour, and :quit to leave.", env!("CARGO_PKG_VERSION"));
            self.console.print(&greeting.dimmed().to_string());
        }
        while let Some(input) = self.read_input()? {
            self.remember(&input)?;
            self.console.measure();
            let flow = self.answer(&input);
            // After Ctrl-C this does not wait for a blocked reader, so that the prompt comes back.
            self.console.flush();
            self.console.watchdog.forget_interrupt();
            self.evaluator.variables.forget_failures();
            // What `:undo` keeps must not stand in the way of freeing memory.
            if self.console.watchdog.is_short_of_memory() {
                self.evaluator.variables.keep_steps();
            }
            if flow.is_break() || self.console.flow().is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Reads lines until they are complete. `None` at the end of all input.
    fn read_input(&mut self) -> rustyline::Result<Option<String>> {
        let mut input = String::new();
        loop {
            self.editor.set_helper(Some(Assistant::new(&self.evaluator.variables, &input)));
            match self.read_line(if input.is_empty() { PROMPT } else { CONTINUATION }) {
                Ok(line) => input += &line,
                Err(ReadlineError::Eof) => return Ok((!input.is_empty()).then_some(input)),
                Err(ReadlineError::Interrupted) => {
                    // The history is the way to mend an earlier line.
                    self.remember(&input)?;
                    return Ok(Some(String::new()));
                }
                Err(ReadlineError::Io(error)) if error.kind() == std::io::ErrorKind::InvalidData => {
                    self.console.error("the input is not UTF-8", None);
                    return Ok(Some(String::new()));
                }
                Err(error) => return Err(error),
            }
            if !input::goes_on(&input, &self.evaluator.variables) {
                return Ok(Some(input));
            }
            input.push('\n');
        }
    }

    fn read_line(&mut self, prompt: &str) -> rustyline::Result<String> {
        let line = self.editor.readline(&(prompt, prompt.bold().to_string()));
        // It holds values, which the input may want to free.
        self.editor.set_helper(None);
        // A terminal without line editing sends the signal at the prompt too.
        self.console.watchdog.forget_interrupt();
        line
    }

    /// Whether the user says yes.
    fn confirms(&mut self, question: &str) -> bool {
        self.console.flush();
        let answer = self.read_line(&format!("{} [y/N] ", printable(question)));
        answer.is_ok_and(|answer| matches!(&*answer.trim().to_lowercase(), "y" | "yes"))
    }

    fn remember(&mut self, input: &str) -> rustyline::Result<()> {
        if !input.trim().is_empty() && self.editor.add_history_entry(input.trim_end())? {
            let _ = self.history_file.as_ref().map(|path| self.editor.append_history(path));
        }
        Ok(())
    }

    /// Runs one input: statements and commands. Breaks if the session is to end.
    fn answer(&mut self, input: &str) -> ControlFlow<()> {
        for request in input::requests(input, &self.evaluator.variables) {
            match request {
                _ if self.console.flow().is_break() => break,
                Request::Command { name, argument } => self.command(name, argument)?,
                Request::Statements(statements) => self.statements(statements, self.shows_time),
            }
        }
        ControlFlow::Continue(())
    }

    fn statements(&mut self, input: &str, shows_time: bool) {
        let started = Instant::now();
        let _ = scripts::run_typed(&mut self.evaluator, input, true, self.console);
        if shows_time && !input.trim().is_empty() {
            self.console.print(&format!("took {:.2?}", started.elapsed()).dimmed().to_string());
        }
    }
}

fn editor(console: &Console) -> rustyline::Result<Editor<Assistant, FileHistory>> {
    let config = Config::builder()
        .max_history_size(HISTORY_LENGTH)?
        .completion_type(CompletionType::List)
        .completion_show_all_if_ambiguous(true)
        .behavior(rustyline::Behavior::PreferTerm)
        .color_mode(if console.style.colour { ColorMode::Forced } else { ColorMode::Disabled });
    let mut editor = Editor::with_config(config.build())?;
    // The editor has no prompt for its own later lines, so they are indented as far as the first.
    editor.bind_sequence(KeyEvent(KeyCode::Enter, Modifiers::ALT), Cmd::Insert(1, "\n  ".into()));
    Ok(editor)
}

/// `ZPOLY_HISTORY`, or else `.zpoly_history` at home. An empty `ZPOLY_HISTORY` keeps none.
fn history_file() -> Option<PathBuf> {
    match std::env::var_os("ZPOLY_HISTORY") {
        Some(path) => (!path.is_empty()).then(|| path.into()),
        None => Some(std::env::home_dir()?.join(".zpoly_history")),
    }
}
