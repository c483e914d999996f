//! `:edit` and `:undo`, which mend an input and its effect.

use std::ops::ControlFlow;

use zpoly_sets::sorting::Sorting;

use super::Session;
use super::input::{Request, requests};
use super::save::definition;
use crate::cli::external::{self, Edited};
use crate::cli::highlight::highlight;
use crate::eval::files::cause;
use crate::render::printable;

impl Session<'_> {
    /// Opens an input in the user's editor, and runs what they save. Breaks if that ends the session.
    pub(super) fn edit(&mut self, wanted: &str) -> ControlFlow<()> {
        match self.changed_input(wanted) {
            Ok(Some(input)) => {
                self.console.print(&highlight(&printable(&input), None));
                return self.answer(&input);
            }
            Ok(None) => self.console.print("Nothing new was saved, so nothing runs."),
            Err(cause) => self.console.error(&cause, None),
        }
        ControlFlow::Continue(())
    }

    fn changed_input(&mut self, wanted: &str) -> Result<Option<String>, String> {
        let before = self.input_to_edit(wanted)?;
        self.console.flush();
        let Edited { text, has_succeeded } =
            external::edit(&before).map_err(|error| format!("cannot edit the input: {}", cause(&error)))?;
        let is_new = !text.is_empty() && text != before.trim_end();
        if is_new {
            // Even if it does not run, the history keeps what was typed.
            let _ = self.remember(&text);
        }
        if !has_succeeded {
            return Err(format!("the editor `{}` failed, so nothing runs; `EDITOR` names another", external::editor()));
        }
        Ok(is_new.then_some(text))
    }

    /// The last input that has statements, the one with a number of `:history`, or the definition of a variable.
    fn input_to_edit(&self, wanted: &str) -> Result<String, String> {
        let (variables, mut history) = (&self.evaluator.variables, self.editor.history().iter());
        if wanted.is_empty() {
            let has_statements = |input: &&String| {
                let is_statements =
                    |request| matches!(request, Request::Statements(_) | Request::Command { name: "time", .. });
                requests(input, variables).into_iter().any(is_statements)
            };
            return Ok(history.rfind(has_statements).cloned().unwrap_or_default());
        }
        if let Ok(number) = wanted.parse::<usize>() {
            let input = number.checked_sub(1).and_then(|position| history.nth(position));
            return input.cloned().ok_or(format!("`:history` has no input {number}"));
        }
        let value = variables.get(wanted).filter(|_| !wanted.starts_with('$'));
        let value = value.ok_or(format!("`{wanted}` is no named variable, and no number of an input"))?;
        let written = self.console.watchdog.timed(|| definition(wanted, value)).flatten();
        written.map_err(|error| error.to_string())?.ok_or(format!("the language has no way to write `{wanted}`"))
    }

    pub(super) fn undo(&mut self) {
        let variables = &mut self.evaluator.variables;
        let Some(mut names) = variables.undo_step() else {
            return self.console.print("There is no assignment to take back.");
        };
        names.put_in_order();
        let (restored, forgotten): (Vec<_>, Vec<_>) = names.into_iter().partition(|name| variables.get(name).is_some());
        for (verb, names) in [("Restored", restored), ("Forgot", forgotten)] {
            if !names.is_empty() {
                self.console.print(&format!("{verb} `{}`.", names.join("`, `")));
            }
        }
    }
}
