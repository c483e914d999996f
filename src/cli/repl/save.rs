//! `:save`: a script that restores the variables.
//!
//! A function is its definition, and any other value an expression that gives it.

use std::hash::BuildHasher;
use std::path::Path;

use rustc_hash::FxBuildHasher;
use zpoly_notation::Scanner;
use zpoly_sets::error::Result;
use zpoly_sets::host;
use zpoly_sets::sorting::Sorting;

use super::Session;
use crate::eval::files::{cause, read_text};
use crate::eval::{Value, Variables, operator_words};
use crate::render::{counted, printable};

const SIGNATURE: &str = "# Written by `:save` in zpoly";

impl Session<'_> {
    pub(super) fn save(&mut self, path: &Path) {
        if holds_other_work(path) && !self.confirms(&format!("`:save` did not write `{}`. Replace it?", path.display()))
        {
            return self.console.print("Nothing was saved.");
        }
        let script = self.console.watchdog.timed(|| restoring_script(&self.evaluator.variables)).flatten();
        let saved = script.map_err(|error| error.to_string()).and_then(|(script, left_out)| {
            host::current().write(path, (heading(&script) + &script).as_bytes()).map_err(|error| cause(&error))?;
            Ok((statement_count(&script), left_out))
        });
        match saved {
            Ok((count, left_out)) => {
                let report = format!("Saved {} in {}.", counted(count, "variable"), path.display());
                self.console.print(&printable(&report));
                if !left_out.is_empty() {
                    let names = left_out.join("`, `");
                    self.console.error(&format!("left out, as the language has no way to write them: `{names}`"), None);
                }
            }
            Err(cause) => self.console.error(&format!("cannot write `{}`: {cause}", path.display()), None),
        }
    }
}

/// The first line of a saved script. Without a format it would be migrated when it runs.
fn heading(script: &str) -> String {
    format!("{SIGNATURE} (format 2), {}\n", checksum(script))
}

/// Tells whether the script under a heading has been edited since.
fn checksum(script: &str) -> String {
    format!("with the checksum {:016x}", FxBuildHasher.hash_one(script))
}

/// Whether replacing the file would lose something that `:save` did not write.
fn holds_other_work(path: &Path) -> bool {
    let is_intact = |(first, script): (&str, &str)| first.starts_with(SIGNATURE) && first.ends_with(&checksum(script));
    let is_ours = |text: String| text.split_once('\n').is_some_and(is_intact);
    path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) && !read_text(path).is_ok_and(is_ours)
}

/// A function may take several lines.
fn statement_count(script: &str) -> usize {
    let mut scanner = Scanner::over(script);
    std::iter::from_fn(|| scanner.next_statement()).count()
}

/// An assignment for each variable, and the names of the variables that have none.
fn restoring_script(variables: &Variables) -> Result<(String, Vec<&str>)> {
    let mut named = variables.sorted();
    // Numbered results belong to the session that made them.
    named.retain(|(name, _)| *name != "_" && !name.starts_with('$'));
    // A number is a constant in the literals after it, and any variable may hide an operator.
    // A function that is 0 counts as a number too, but its literal may declare variables.
    named.order_by_cached_key(|&(name, value)| {
        let is_number = value.as_number().is_some();
        (is_number, is_number && !has_variables(value), operator_words().any(|word| word == name))
    });
    let (mut script, mut left_out) = (String::new(), Vec::new());
    for (name, value) in named {
        match definition(name, value)? {
            Some(statement) => script.extend([&statement, "\n"]),
            None => left_out.push(name),
        }
    }
    Ok((script, left_out))
}

/// The statement that gives the variable its value, if the language has one.
pub fn definition(name: &str, value: &Value) -> Result<Option<String>> {
    Ok(match value {
        Value::Procedure(procedure) => Some(procedure.definition(name) + ";"),
        _ => value.as_expression()?.map(|expression| format!("{name} := {expression};")),
    })
}

fn has_variables(value: &Value) -> bool {
    let spaces = match value {
        Value::Polynomial(function) => function.spaces(),
        Value::Fold(function) => function.spaces(),
        _ => Vec::new(),
    };
    spaces.iter().any(|space| !space.is_params())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::{Evaluator, Frontend, Message, Script};

    struct Silent;

    impl Frontend for Silent {
        fn show(&mut self, _: &Value, _: Option<&str>) -> Result<()> {
            unreachable!("the scripts only assign")
        }

        fn file_contents(&self, _: &Value) -> Result<String> {
            unreachable!("the scripts only assign")
        }

        fn report(&mut self, message: Message) {
            panic!("{message}\n{}", message.excerpt);
        }
    }

    fn variables(script: &str) -> Variables {
        let mut evaluator = Evaluator::new(true);
        let _ = evaluator.run(Script::named("test"), &mut script.as_bytes(), &mut Silent).unwrap();
        evaluator.variables
    }

    #[test]
    fn every_kind_of_value_comes_back_as_it_was() {
        let before = variables(
            r#"M := [n] -> { S[i] -> [2i, floor(i/3)] : i < n }; no_map := M - M; no_set := dom no_map;
            count := card [n] -> { [j] : 0 <= 3j < n }; zero := card no_set;
            fold := [n] -> { max(n, 4) }; no_fold := { max(1) : false };
            tree := schedule { S[i] : 0 <= i < 9 } respecting { S[i] -> S[i + 1] } minimizing { };
            R := { rat: [x] : 0 <= 2x <= 1 }; no_R := { rat: [x] : false }; no_RM := [n] -> { rat: [x] -> [y] : false };
            V := vertices [n, m] -> { A[i] : 0 <= 2i <= n and 3i <= m }; v := V[0] + V[1];
            apex := vertices { [i] : i > 0 }; none := ();
            x := scop({ S[i] -> [i] : 0 <= i < 9 }, { S[i] -> A[i - 1] }, { S[i] -> A[i] });
            y := section "a(2:n) = a(1:n-1)"; view := table (R, (x, True, "{  } \ '"));
            least := min([n] -> { [0:n] }, { [i] -> i }); no_least := min(no_set, { S[i] -> i }); bound := lb least;
            half_empty := { A[0]; B[0] } - { B[0] }; no_count := card no_map; formulas := function M; one := (1,);
            spaceless := ({ rat: [1] -> A[1] }^2, dom { rat: [1] -> A[1] }^2, { }^-1, { });
            section := "hides an operator"; table := R; i := -3; half := -1 / 2;
            f(a, b) := do # A comment
                if a < b then < [0:a] > else f(b, a) end;
            end;"#,
        );
        let (script, left_out) = restoring_script(&before).unwrap();
        assert!(left_out.is_empty(), "{left_out:?}");
        let described = |variables: &Variables| -> Vec<String> {
            let line = |(name, value): (_, &Value)| format!("{name} {:?} {}", value.kind(), value.file_text().unwrap());
            variables.sorted().into_iter().map(line).collect()
        };
        assert_eq!(described(&variables(&script)), described(&before));
    }

    #[test]
    fn what_has_no_expression_is_named() {
        let before = variables(r#"a := 1; b := why 1 = 2; c := "" + ("quoted", 1);"#);
        assert_eq!(restoring_script(&before).unwrap(), ("a := 1;\n".into(), vec!["b", "c"]));
    }
}
