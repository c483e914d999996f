//! What the playground asks of the core. It is no part of the public API.
//!
//! Answers are JSON, whose shapes `web/src/engine/protocol.ts` describes. Positions count UTF-16
//! units, as a browser does.
//!
//! | Job | Files |
//! |---|---|
//! | Statements, tokens, words and help, for the editor | `language` |
//! | Running a statement, and taking it back | this file, `outcome`, `files` |
//! | Sliders, and a value at their positions | `parameters`, `figure` |
//! | The report on a file of C or from Polly, and its faster form | `kernel` |
//! | Errors and warnings, for all of these | `messages` |

mod figure;
mod files;
mod kernel;
mod language;
mod messages;
mod outcome;
mod parameters;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use language::{statements, tokens, vocabulary};
pub use serde_json::Value as Json;
use serde_json::json;

use crate::eval::{Evaluator, Journal, Script, Window};
use files::{Contents, Files};
use messages::refusal;
use outcome::Outcome;
use zpoly_notation::{Scanner, StatementText};
use zpoly_sets::error::Result;
use zpoly_sets::host::{self, Host};

/// A session whose statements can be taken back, so that an edit need not run all of a script again.
///
/// The statements that have run form a stack. Messages name a statement by its depth in it.
pub struct Worksheet {
    evaluator: Evaluator,
    files: Arc<Files>,
    done: Vec<Step>,
}

/// How to take one statement back.
struct Step {
    journal: Journal,
    files_before: Contents,
    /// The text that its messages point into.
    source: String,
}

impl Worksheet {
    /// A worksheet without files. `limits` only decides when a statement has to stop.
    pub fn new(limits: Arc<dyn Host>) -> Worksheet {
        let mut evaluator = Evaluator::default();
        evaluator.c_options = files::c_options();
        Worksheet { evaluator, files: Arc::new(Files::new(limits)), done: Vec::new() }
    }

    /// Takes all statements back, and adds a file for `read`, `parse_file`, `source` and `#include`.
    pub fn add_file(&mut self, name: &str, bytes: &[u8]) {
        self.rewind(0);
        self.files.add(name.as_ref(), bytes);
    }

    /// Takes back all but `depth` statements, and runs the first statement of `source`.
    pub fn run(&mut self, depth: usize, source: &str) -> Json {
        let (host, name, mut outcome) = (self.host(), outcome::script_name(depth), Outcome::default());
        let mut window = Window::new(&name);
        window.push(source);
        self.step(depth, source, |evaluator, statement| {
            host::run(&host, || {
                outcome.has_failed = !evaluator.run_statement(Script::named(&name), statement, &window, &mut outcome);
                let target = statement.target().filter(|_| !outcome.has_failed);
                if let Some((name, value)) = target.and_then(|name| Some((name, evaluator.variables.get(name)?))) {
                    outcome.preview(name, value);
                }
            })
        });
        let step = self.done.last().expect("a step was just made");
        let written = self.files.written_since(&step.files_before);
        let changes_state = !step.journal.is_empty() || !written.is_empty();
        outcome.into_json(&|depth| Some(&self.done.get(depth)?.source), written, changes_state)
    }

    /// As [`Self::run`], but the statement fails at once. This is for one that had to be stopped.
    pub fn skip(&mut self, depth: usize, source: &str) {
        self.step(depth, source, |evaluator, statement| {
            statement.target().into_iter().for_each(|name| evaluator.variables.fail(name))
        });
    }

    fn step(&mut self, depth: usize, source: &str, work: impl FnOnce(&mut Evaluator, &StatementText)) {
        self.rewind(depth);
        let files_before = self.files.contents();
        self.evaluator.variables.start_journal();
        if let Some(statement) = Scanner::over(source).next_statement() {
            work(&mut self.evaluator, &statement);
        }
        self.done.push(Step { journal: self.evaluator.variables.end_journal(), files_before, source: source.into() });
    }

    fn rewind(&mut self, depth: usize) {
        for step in self.done.drain(depth.min(self.done.len())..).rev() {
            self.evaluator.variables.undo(step.journal);
            self.files.restore(step.files_before);
        }
    }

    /// The counts of the value `literal`, and its `"picture"` or `"table"`, where each parameter has
    /// the value that the JSON object `positions` gives it.
    pub fn figure(&self, literal: &str, positions: &str, shape: &str) -> Json {
        self.answer(|| figure::at(literal, positions, shape))
    }

    /// What `zpoly scop` says about a file.
    pub fn report(&self, file: &str) -> Json {
        self.answer(|| kernel::with_scops(file, kernel::report))
    }

    /// What `zpoly optimize` makes of a file.
    pub fn optimized(&self, file: &str, uses_threads: bool) -> Json {
        self.answer(|| kernel::with_scops(file, |scops| kernel::optimized(scops, uses_threads)))
    }

    /// What `:help` says.
    pub fn help(&self, topic: &str) -> Json {
        self.answer(|| language::help(topic))
    }

    fn answer(&self, work: impl FnOnce() -> Result<Json>) -> Json {
        host::run(&self.host(), work).unwrap_or_else(|error| json!({ "refusal": refusal(&error) }))
    }

    fn host(&self) -> Arc<dyn Host> {
        self.files.clone()
    }
}
