//! Runs statements from a file, from standard input or as they were typed.
//!
//! Each function breaks if there is no point in running anything after it.

use std::fs::File;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::Path;

use clap::CommandFactory;
use zpoly_notation::closest;

use super::arguments::Arguments;
use super::console::Console;
use crate::eval::{Evaluator, Script};

/// The name of standard input in messages.
pub const STDIN: &str = "<stdin>";

/// Runs what the command line names: a file, or standard input for `-`.
pub fn run_argument(evaluator: &mut Evaluator, path: &Path, console: &mut Console) -> ControlFlow<()> {
    let name = path.to_string_lossy();
    if name == "-" {
        return run(evaluator, Script::named(STDIN), &mut io::stdin().lock(), console);
    }
    if path.extension() == Some("jscop".as_ref()) {
        let help = format!("`zpoly scop {name}` reports on it, and `read \"{name}\"` reads it in a script");
        console.error(&format!("`{name}` is a JSCoP file, and no script"), Some(&help));
        return ControlFlow::Continue(());
    }
    match File::open(path) {
        Ok(mut file) => run(evaluator, Script::in_file(&name, path), &mut file, console),
        Err(error) => {
            console.cannot_read(&name, &error, what_was_meant(&name).as_deref());
            ControlFlow::Continue(())
        }
    }
}

/// Advice for an argument that is no file.
fn what_was_meant(argument: &str) -> Option<String> {
    if argument.contains(['{', '[', ';']) {
        return Some("`-e` runs statements from the command line".into());
    }
    let program = Arguments::command();
    let word = closest(argument, program.get_subcommands().map(|it| it.get_name()).chain(["help", "version"]))?;
    Some(format!("did you mean `zpoly {}{word}`?", if program.find_subcommand(word).is_some() { "" } else { "--" }))
}

/// Runs the assignments of `--set`. If one fails, the scripts would run with the wrong values.
pub fn define(evaluator: &mut Evaluator, assignments: &[String], console: &mut Console) -> ControlFlow<()> {
    assignments.iter().try_for_each(|text| run(evaluator, Script::named("--set"), &mut text.as_bytes(), console))?;
    if console.errors > 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

/// Runs the text of `-e`, or an input of a session.
pub fn run_typed(
    evaluator: &mut Evaluator,
    text: &str,
    numbers_results: bool,
    console: &mut Console,
) -> ControlFlow<()> {
    run(evaluator, Script { numbers_results, ..Script::named("<input>") }, &mut text.as_bytes(), console)
}

pub fn run(evaluator: &mut Evaluator, script: Script, input: &mut dyn Read, console: &mut Console) -> ControlFlow<()> {
    evaluator.run(script, input, console).unwrap_or_else(|error| {
        console.cannot_read(script.name, &error, None);
        ControlFlow::Continue(())
    })
}
