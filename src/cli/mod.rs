//! The `zpoly` program.
//!
//! | Job | Files |
//! |---|---|
//! | The command line | `arguments`, `iscc` |
//! | What it can ask for | `scripts`, `repl`, `snapshots` with `spelling`, `scop` and `optimize` with `scop_file` |
//! | Results and messages | `console`, with `diagnostics`, `advice`, `highlight`, `wrap` and `output` |
//! | The user's pager and editor | `external` |
//! | The core's host, and the limits on a statement | `process`, `watchdog`, `memory` |

mod advice;
mod arguments;
mod console;
mod diagnostics;
mod external;
mod highlight;
mod iscc;
mod memory;
mod optimize;
mod output;
mod process;
mod repl;
mod scop;
mod scop_file;
mod scripts;
mod snapshots;
mod spelling;
mod watchdog;
mod wrap;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use clap::CommandFactory;
use zpoly_sets::host::{self, Host};

use crate::eval::files::cause;
use arguments::{Arguments, Command};
use console::Console;
pub use memory::memory_usage;
use process::Process;
use snapshots::Mode;
use watchdog::Watchdog;

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    run_program(std::env::args_os()).into()
}

/// Runs the program with a command line that starts with its name, and gives its exit status.
pub fn run_program(words: impl Iterator<Item = OsString>) -> u8 {
    let (arguments, tuning_flags) = Arguments::from_words(words);
    let options = &arguments.options;
    survive_file_size_limit();
    let watchdog = match Watchdog::spawn(options.timeout, options.max_memory) {
        Ok(watchdog) => watchdog,
        Err(error) => {
            eprintln!("error: cannot start: {}", cause(&error));
            return 1;
        }
    };
    let process: Arc<dyn Host> = Arc::new(Process::new(options.threads, watchdog.clone()));
    host::run(&process, || {
        let mut console = Console::new(options, watchdog);
        if !tuning_flags.is_empty() {
            console.note(&format!("iscc's tuning flags do nothing in zpoly: {}", tuning_flags.join(" ")));
        }
        match &arguments.command {
            None => calculate(&arguments, &mut console),
            Some(Command::Test { paths, bless, exact }) => {
                let mode = match (bless, exact) {
                    (true, _) => Mode::Bless,
                    (_, true) => Mode::Exact,
                    _ => Mode::Values,
                };
                snapshots::test(paths, mode, options, &mut console)
            }
            Some(Command::Scop(request)) => scop::report_on(request, &options.c_options(), &mut console),
            Some(Command::Optimize(request)) => optimize::run(request, &options.c_options(), &mut console),
            Some(Command::Completions { shell }) => console.print_generated(|out| {
                clap_complete::generate(*shell, &mut Arguments::command(), "zpoly", out);
                Ok(())
            }),
            Some(Command::Manual) => {
                console.print_generated(|out| clap_mangen::Man::new(Arguments::command()).render(out))
            }
        }
        console.finish()
    })
}

/// Runs the files, then the `-e` statements, and then a session if one is wanted.
fn calculate(arguments: &Arguments, console: &mut Console) {
    let mut evaluator = arguments.options.evaluator();
    let reads_on = arguments.interactive || arguments.files.is_empty() && arguments.evaluate.is_empty();
    let has_session = reads_on && io::stdin().is_terminal();
    if has_session {
        repl::handle_ctrl_c(console.watchdog.clone());
    }
    if scripts::define(&mut evaluator, &arguments.set, console).is_break() {
        return;
    }
    let mut flow = arguments.files.iter().try_for_each(|path| scripts::run_argument(&mut evaluator, path, console));
    if flow.is_continue() {
        flow = arguments.evaluate.iter().try_for_each(|text| scripts::run_typed(&mut evaluator, text, false, console));
    }
    if has_session {
        repl::run(evaluator, console);
    } else if reads_on && flow.is_continue() {
        let _ = scripts::run_argument(&mut evaluator, Path::new("-"), console);
    }
}

/// Makes a write past `ulimit -f` an error like any other, where a signal would end the process.
fn survive_file_size_limit() {
    #[cfg(unix)]
    let _ = nix::sys::signal::SigSet::from(nix::sys::signal::SIGXFSZ).thread_block();
}
