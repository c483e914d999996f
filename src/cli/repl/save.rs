//! `:save`: a script that restores the variables.

use std::path::Path;

use super::Session;
use crate::error::Result;
use crate::eval::files::{cause, replace};

impl Session<'_> {
    pub(super) fn save(&mut self, path: &Path) {
        self.console.watchdog.start();
        let script = self.restoring_script();
        self.console.watchdog.stop();
        let saved = script.map_err(|error| error.to_string()).and_then(|(script, left_out)| {
            replace(path, &script).map_err(|error| cause(&error))?;
            Ok((script.lines().count(), left_out))
        });
        match saved {
            Ok((count, left_out)) => {
                let plural = if count == 1 { "" } else { "s" };
                self.console.print(&format!("Saved {count} variable{plural} in {}.", path.display()));
                if !left_out.is_empty() {
                    self.console.error(
                        &format!("left out, as the language has no way to write them: {}", left_out.join(", ")),
                        None,
                    );
                }
            }
            Err(cause) => self.console.error(&format!("cannot write `{}`: {cause}", path.display()), None),
        }
    }

    /// One assignment a line, and the names of the variables that have none.
    fn restoring_script(&self) -> Result<(String, Vec<String>)> {
        let (mut script, mut left_out) = (String::new(), Vec::new());
        for (name, value) in self.evaluator.variables.sorted() {
            // Numbered results belong to the session that made them.
            if name != "_" && !name.starts_with('$') {
                match value.source()? {
                    Some(source) => script.extend([name, " := ", &source, ";\n"]),
                    None => left_out.push(format!("`{name}`")),
                }
            }
        }
        Ok((script, left_out))
    }
}
