//! The `zpoly` program: arguments, the script and snapshot runners, and the interactive session.

mod arguments;
mod console;
mod diagnostics;
mod highlight;
mod iscc;
mod memory;
mod repl;
mod scop;
mod snapshots;
mod watchdog;
mod wrap;

use std::fs::File;
use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::path::Path;
use std::process::ExitCode;

use clap::CommandFactory;

use crate::eval::files::cause;
use crate::eval::{Evaluator, Script};
use arguments::{Arguments, Command};
use console::Console;
use watchdog::Watchdog;

/// The name in messages of text that was typed, or given with `-e`.
const TYPED: &str = "<input>";

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    let (arguments, tuning_flags) = Arguments::from_process();
    let options = &arguments.options;
    if let Some(threads) = options.threads {
        crate::parallel::limit_threads(threads.get());
    }
    let status = Watchdog::supervise(options.timeout, options.max_memory, |watchdog| {
        let mut console = Console::new(options, watchdog);
        if !tuning_flags.is_empty() {
            console.note(&format!("iscc's tuning flags do nothing in zpoly: {}", tuning_flags.join(" ")));
        }
        match &arguments.command {
            None => calculate(&arguments, &mut console),
            Some(Command::Test { paths, bless }) => snapshots::test(paths, *bless, options, &mut console),
            Some(Command::Scop { files }) => scop::report_on(files, &mut console),
            Some(Command::Completions { shell }) => console.print_generated(|out| {
                clap_complete::generate(*shell, &mut Arguments::command(), "zpoly", out);
                Ok(())
            }),
            Some(Command::Manual) => {
                console.print_generated(|out| clap_mangen::Man::new(Arguments::command()).render(out))
            }
        }
        console.finish()
    });
    status.unwrap_or_else(|error| {
        eprintln!("error: cannot start: {}", cause(&error));
        ExitCode::FAILURE
    })
}

/// Runs the files, then the `-e` statements, and then a session if one is wanted.
fn calculate(arguments: &Arguments, console: &mut Console) {
    let mut evaluator = arguments.options.evaluator();
    let has_script = !arguments.files.is_empty() || !arguments.evaluate.is_empty();
    let mut flow = arguments.files.iter().try_for_each(|path| run_file(&mut evaluator, path, console));
    if flow.is_continue() {
        let mut texts = arguments.evaluate.iter();
        flow = texts.try_for_each(|text| run(&mut evaluator, Script::named(TYPED), &mut text.as_bytes(), console));
    }
    if flow.is_break() || has_script && !arguments.interactive {
        return;
    }
    if io::stdin().is_terminal() {
        repl::run(evaluator, console);
    } else {
        let _ = run_file(&mut evaluator, Path::new("-"), console);
    }
}

/// Runs a file, or standard input for `-`.
fn run_file(evaluator: &mut Evaluator, path: &Path, console: &mut Console) -> ControlFlow<()> {
    if path == Path::new("-") {
        return run(evaluator, Script::named("<stdin>"), &mut io::stdin().lock(), console);
    }
    run_named_file(evaluator, &path.to_string_lossy(), path, console)
}

fn run_named_file(evaluator: &mut Evaluator, name: &str, path: &Path, console: &mut Console) -> ControlFlow<()> {
    match File::open(path) {
        Ok(mut file) => run(evaluator, Script::in_file(name, path), &mut file, console),
        Err(error) => cannot_read(name, &error, console),
    }
}

fn run(evaluator: &mut Evaluator, script: Script, input: &mut dyn io::Read, console: &mut Console) -> ControlFlow<()> {
    evaluator.run(script, input, console).unwrap_or_else(|error| cannot_read(script.name, &error, console))
}

fn cannot_read(name: &str, error: &io::Error, console: &mut Console) -> ControlFlow<()> {
    console.error(&format!("cannot read `{name}`: {}", cause(error)), None);
    ControlFlow::Continue(())
}
