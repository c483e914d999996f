//! Reads the file that `zpoly scop` or `zpoly optimize` works on.

use std::borrow::Cow;
use std::io;
use std::path::Path;

use indicatif::ProgressBar;
use zpoly_notation::interpret::Read;
use zpoly_notation::syntax::Span;
use zpoly_scop::Scop;
use zpoly_scop::from_c::{Reading, Skipped};
use zpoly_sets::error::{Error, Result};

use super::console::Console;
use super::scripts::STDIN;
use crate::eval::files::{StoredText, read_all, read_stored};
use crate::eval::{Frontend, located, problem};
use crate::render::printable;

/// What messages call the file. `-` is standard input.
pub fn name_of(path: &Path) -> Cow<'_, str> {
    if path.as_os_str() == "-" { STDIN.into() } else { path.to_string_lossy() }
}

/// What `work` makes of each SCoP, and a line on each loop that is left out. Where zpoly has chosen the regions,
/// one on which the work fails is left out too, unless all are.
pub fn each_region<T>(
    name: &str,
    reading: &Reading,
    work: impl Fn(&Scop) -> Result<T>,
) -> Result<(Vec<T>, Vec<String>)> {
    let (mut results, mut first_error) = (Vec::new(), None);
    let mut lines: Vec<String> = reading.skipped.iter().map(|skipped| skipped_line(name, skipped)).collect();
    for scop in &reading.scops {
        match work(scop) {
            Err(error) if scop.source().is_some() && !reading.is_marked && !matches!(error, Error::Stopped(_)) => {
                lines.push(printable(&format!("{}: left out: {error}", place_of(scop))).to_string());
                first_error.get_or_insert(error);
            }
            outcome => results.push(outcome?),
        }
    }
    first_error.filter(|_| results.is_empty()).map_or(Ok((results, lines)), Err)
}

/// Such as `k.c:7 in solve`.
pub fn place_of(scop: &Scop) -> String {
    scop.function.as_ref().map_or_else(|| scop.name.clone(), |function| format!("{} in {function}", scop.name))
}

/// Such as "k.c:7 in solve: not modelled: line 9: a SCoP cannot hold a `goto`".
fn skipped_line(name: &str, skipped: &Skipped) -> String {
    let Skipped { function, line, cause, cause_line } = skipped;
    let file = Path::new(name).file_name().unwrap_or_default().to_string_lossy();
    let function = function.as_ref().map(|it| format!(" in {it}")).unwrap_or_default();
    let place = if cause_line == line { String::new() } else { format!("line {cause_line}: ") };
    let help = cause.help.as_ref().map(|help| format!(" ({help})")).unwrap_or_default();
    printable(&format!("{file}:{line}{function}: not modelled: {place}{}{help}", cause.message)).to_string()
}

/// What `work` makes of the file, under the limits of one statement. `None` after reporting a failure.
pub fn with_file<T>(
    path: &Path,
    progress: Option<ProgressBar>,
    console: &mut Console,
    work: impl FnOnce(&StoredText) -> Read<T>,
) -> Option<T> {
    let name = name_of(path);
    let message = |text: &str, error| located(&name, text, problem(error, Span::default()));
    // Standard input is read before the clock starts, since the program that writes it may take any time.
    let piped = (path.as_os_str() == "-").then(|| read_all(io::stdin().lock()));
    let outcome = console.watchdog.timed(|| {
        if let Some(progress) = progress {
            console.watchdog.show(progress);
        }
        piped.unwrap_or_else(|| read_stored(path)).map(|file| work(&file).map_err(|error| message(&file.text, error)))
    });
    match outcome.unwrap_or_else(|stop| Ok(Err(message("", stop.into())))) {
        Ok(Ok(result)) => return Some(result),
        Ok(Err(message)) => console.report(*message),
        Err(error) => console.cannot_read(&name, &error, None),
    }
    None
}
