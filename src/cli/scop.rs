//! `zpoly scop`: a report on each SCoP in some files.

use std::io;
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};

use super::console::Console;
use super::scripts::STDIN;
use crate::eval::files::{StoredText, read_all, read_stored};
use crate::eval::{Frontend, Message, located, problem, scops_in};
use crate::notation::ReadError;
use crate::notation::syntax::{Problem, Span};
use crate::render::{Format, Style, printable, scop_report};
use crate::scop::c;

pub fn report_on(paths: &[PathBuf], options: &c::Options, console: &mut Console) {
    if !matches!(console.style.format, Format::Isl | Format::Table | Format::Json | Format::Csv) {
        return console
            .error("a report has no form in this format", Some("`--format` may be `table`, `json` or `csv`"));
    }
    let mut is_first = true;
    for (position, path) in paths.iter().enumerate() {
        let is_stdin = path.as_os_str() == "-";
        let name = if is_stdin { STDIN.into() } else { path.to_string_lossy() };
        // The program before it in a pipe may take any time.
        let piped = is_stdin.then(|| read_all(io::stdin().lock()));
        let reports = console.watchdog.timed(|| {
            if paths.len() > 1 {
                console.watchdog.show(progress(position, paths.len(), &name));
            }
            piped.unwrap_or_else(|| read_stored(path)).map(|file| reports(&name, &file, options, console.style))
        });
        let stopped = |error| Ok(Err(located(&name, "", problem(ReadError::Engine(error), Span::default()))));
        match reports.unwrap_or_else(stopped) {
            Err(error) => console.cannot_read(&name, &error, None),
            Ok(Err(message)) => console.report(*message),
            Ok(Ok(reports)) => {
                for report in reports {
                    let is_tight = std::mem::take(&mut is_first) || console.style.format == Format::Json;
                    console.print(&format!("{}{report}", if is_tight { "" } else { "\n" }));
                }
            }
        }
        if console.flow().is_break() {
            return;
        }
    }
}

fn reports(name: &str, file: &StoredText, options: &c::Options, style: Style) -> Result<Vec<String>, Box<Message>> {
    let text = &file.text;
    let unknown = || {
        let help = "a C file ends in `.c` or has a `#pragma scop`; Polly writes the others with `-polly-export-jscop` and `-polly-print-scops`";
        let cause =
            if text.trim().is_empty() { "the file is empty" } else { "this is no C file, JSCoP file or dump of SCoPs" };
        Err(Problem::new(Span::default(), cause).with_help(help).into())
    };
    let scops = scops_in(Path::new(name), file, options).unwrap_or_else(unknown);
    let reports = scops
        .and_then(|scops| scops.iter().map(|scop| scop_report(name, scop, style).map_err(ReadError::from)).collect());
    reports.map_err(|error| located(name, text, problem(error, Span::default())))
}

/// Draws on standard error, and only if that is a terminal.
fn progress(done: usize, files: usize, name: &str) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{bar:24} {pos}/{len} {prefix} {msg}").expect("the template is well formed");
    ProgressBar::new(files as u64).with_style(style).with_position(done as u64).with_prefix(printable(name))
}
