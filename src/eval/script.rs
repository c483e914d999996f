//! Runs a script as it arrives: each statement as soon as its text is complete.

use std::io::{self, Read};
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};

use zpoly_notation::syntax::Problem;
use zpoly_notation::{Scanner, StatementText, parse_statement};
use zpoly_sets::budget;
use zpoly_sets::error::ErrorKind;

use super::evaluation::{Echo, Evaluation, Evaluator, Origin, Script};
use super::failure::{At, Failure, Outcome};
use super::files::script_text;
use super::frontend::Frontend;
use super::message::{Severity, Window};
use super::migration::Migrating;

/// The most bytes that may arrive without a statement's end, since all of them are kept until then.
const LONGEST_STATEMENT: usize = 1 << 26;

impl Evaluator {
    /// Runs statements until the input ends, or until the front end says to stop.
    pub fn run(
        &mut self,
        script: Script,
        input: &mut dyn Read,
        frontend: &mut dyn Frontend,
    ) -> io::Result<ControlFlow<()>> {
        let mut input = script_text(input);
        let mut scanner = Scanner::new();
        let mut window = Window::new(script.name);
        let mut input = Migrating::new(&mut input);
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
                self.run_statement(script, &statement, &window, frontend);
                if frontend.statement_ends().is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            if length == 0 {
                return Ok(ControlFlow::Continue(()));
            }
        }
        Ok(ControlFlow::Break(()))
    }

    /// Runs a statement whose text is in `window`, and tells whether it succeeded.
    pub fn run_statement(
        &mut self,
        script: Script,
        statement: &StatementText,
        window: &Window,
        frontend: &mut dyn Frontend,
    ) -> bool {
        frontend.statement_starts();
        self.warned.clear();
        // A script that a function runs with `source` does not see the function's variables.
        let outer = self.variables.enter_script();
        let execute = || self.parse_and_execute(script, statement, window, frontend);
        let bug =
            || Problem::new(statement.span(), "internal error: this is a bug in zpoly").of_kind(ErrorKind::Internal);
        // Variables change only after their value is complete, so a bug costs one statement.
        let outcome = catch_unwind(AssertUnwindSafe(|| budget::catch(execute).at(statement.span())?))
            .unwrap_or_else(|_| Err(bug().into()));
        self.variables.return_to(outer);
        let Err(failure) = outcome else { return true };
        if let Some(name) = statement.target() {
            self.variables.fail(name);
        }
        match failure {
            Failure::Problem(problem) => frontend.report(window.message(Severity::Error, problem)),
            Failure::Placed(message) => frontend.report(*message),
            Failure::AlreadyReported => {}
        }
        false
    }

    fn parse_and_execute(
        &mut self,
        script: Script,
        text: &StatementText,
        window: &Window,
        frontend: &mut dyn Frontend,
    ) -> Outcome<()> {
        // pest cannot poll the budget.
        budget::reserve(text.memory_to_parse()).at(text.span())?;
        let tree = parse_statement(text)?;
        let origin = Origin { source: &tree.source, window, folder: script.folder };
        let mut evaluation = Evaluation { warnings: tree.warnings, ..Evaluation::new(self, frontend, origin) };
        evaluation.execute(&tree.statement, if script.numbers_results { Echo::Number } else { Echo::Print }).map(drop)
    }
}
