//! Runs a script as it arrives: each statement as soon as its text is complete.

use std::io::{self, Read};
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use super::failure::{At, Failure};
use super::files::decoded;
use super::message::{Severity, Window};
use super::{Evaluator, Frontend};
use crate::budget;
use crate::notation::syntax::Problem;
use crate::notation::{Scanner, StatementText};

/// A statement shows no more warnings than this.
const MOST_WARNINGS: usize = 10;

/// The most bytes that may arrive without a statement's end, since all of them are kept until then.
const LONGEST_STATEMENT: usize = 1 << 26;

/// Where statements come from.
#[derive(Clone, Copy)]
pub struct Script<'a> {
    /// The name in messages.
    pub name: &'a str,
    /// Where `read` and `source` look after the working folder.
    pub folder: Option<&'a Path>,
    /// Whether results become `$0`, `$1`, ... and `_`.
    pub numbers_results: bool,
}

impl<'a> Script<'a> {
    pub fn named(name: &'a str) -> Script<'a> {
        Script { name, folder: None, numbers_results: false }
    }

    pub fn in_file(name: &'a str, path: &'a Path) -> Script<'a> {
        Script { folder: path.parent(), ..Script::named(name) }
    }
}

impl Evaluator {
    /// Runs statements until the input ends, or until the front end says to stop.
    pub fn run(
        &mut self,
        script: Script,
        input: &mut dyn Read,
        frontend: &mut dyn Frontend,
    ) -> io::Result<ControlFlow<()>> {
        let mut input = decoded(input);
        let mut scanner = Scanner::new();
        let mut window = Window::new(script.name);
        let mut buffer = vec![0; 1 << 14];
        let mut pending = 0;
        while frontend.input_is_needed().is_continue() {
            let length = input.read(&mut buffer)?;
            let text = String::from_utf8_lossy(&buffer[..length]);
            if text.contains('\0') {
                return Err(io::Error::other("it holds a zero byte, so it is binary, or lacks its byte-order mark"));
            }
            pending += length;
            if pending > LONGEST_STATEMENT {
                return Err(io::Error::other(format!("a statement is longer than {} MiB", LONGEST_STATEMENT >> 20)));
            }
            window.push(&text);
            if length == 0 {
                scanner.finish()
            } else {
                scanner.push(&text)
            }
            while let Some(statement) = scanner.next_statement() {
                pending = 0;
                window.advance(statement.span().start);
                if self.run_statement(script, &statement, &window, frontend).is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            if length == 0 {
                return Ok(ControlFlow::Continue(()));
            }
        }
        Ok(ControlFlow::Break(()))
    }

    fn run_statement(
        &mut self,
        script: Script,
        statement: &StatementText,
        window: &Window,
        frontend: &mut dyn Frontend,
    ) -> ControlFlow<()> {
        frontend.statement_starts();
        let mut warn = |frontend: &mut dyn Frontend, warnings: Vec<Problem>| {
            for warning in warnings.into_iter().take(MOST_WARNINGS) {
                frontend.report(window.message(Severity::Warning, warning));
            }
        };
        let execute = || self.execute(script, statement, frontend, &mut warn);
        // Variables change only after their value is complete, so a bug costs one statement.
        let outcome = catch_unwind(AssertUnwindSafe(|| budget::catch(execute).at(statement.span())?))
            .unwrap_or_else(|_| Err(Problem::new(statement.span(), "internal error: this is a bug in zpoly").into()));
        if let Err(failure) = outcome {
            if let Some(name) = statement.target() {
                self.variables.fail(name);
            }
            if let Failure::Problem(problem) = failure {
                frontend.report(window.message(Severity::Error, problem));
            }
        }
        frontend.statement_ends()
    }
}
