//! `zpoly scop`: a report on each SCoP in some files.

use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};
use zpoly_notation::interpret::Read;
use zpoly_notation::syntax::{Problem, Span};
use zpoly_scop::{Cache, from_c};

use super::arguments::ScopRequest;
use super::console::Console;
use super::scop_file::{each_region, name_of, with_file};
use crate::eval::files::StoredText;
use crate::eval::reading_of;
use crate::render::{CacheModel, Extras, Format, Style, printable, scop_report_with};

pub fn report_on(request: &ScopRequest, options: &from_c::Options, console: &mut Console) {
    if !matches!(console.style.format, Format::Isl | Format::Table | Format::Json | Format::Csv) {
        return console
            .error("a report has no form in this format", Some("`--format` may be `table`, `json` or `csv`"));
    }
    let model = |bytes: u64| {
        Cache::new(&request.line.into(), &bytes.into()).map(|cache| CacheModel { cache, sizes: request.sizes.clone() })
    };
    let cache = match request.cache.map(model).transpose() {
        Ok(cache) => cache,
        Err(error) => return console.error(&error.to_string(), error.help()),
    };
    let (paths, mut is_first) = (&request.files, true);
    for (position, path) in paths.iter().enumerate() {
        let (name, style) = (name_of(path), console.style);
        let progress = (paths.len() > 1).then(|| progress(position, paths.len(), &name));
        let outcome = with_file(path, progress, console, |file| reports(&name, file, options, cache.as_ref(), style));
        let (reports, skipped) = outcome.unwrap_or_default();
        for report in reports {
            let is_tight = std::mem::take(&mut is_first) || style.format == Format::Json;
            console.print(&format!("{}{report}", if is_tight { "" } else { "\n" }));
        }
        // A program that reads the reports expects nothing else among them.
        match style.format {
            _ if skipped.is_empty() => {}
            Format::Json | Format::Csv => skipped.iter().for_each(|line| console.note(line)),
            _ => console.print(&format!("\n{}", skipped.join("\n"))),
        }
        if console.flow().is_break() {
            return;
        }
    }
}

/// The report on each SCoP, and a line on each loop that is in none.
fn reports(
    name: &str,
    file: &StoredText,
    options: &from_c::Options,
    cache: Option<&CacheModel>,
    style: Style,
) -> Read<(Vec<String>, Vec<String>)> {
    let unknown = || {
        let help = "a C file ends in `.c` or has a `#pragma scop`; Polly writes the others with `-polly-export-jscop` and `-polly-print-scops`";
        let cause = if file.text.trim().is_empty() {
            "the file is empty"
        } else {
            "this is no C file, JSCoP file or dump of SCoPs"
        };
        Err(Problem::new(Span::default(), cause).with_help(help).into())
    };
    let reading = reading_of(Path::new(name), file, options).unwrap_or_else(unknown)?;
    // The first report of a file lists the loops that are left out.
    let unlisted = std::cell::Cell::new(&reading.skipped[..]);
    let report = |scop: &_| {
        scop_report_with(name, scop, Extras { skipped: unlisted.get(), cache }, style).inspect(|_| unlisted.set(&[]))
    };
    Ok(each_region(name, &reading, report)?)
}

/// Draws on standard error, and only if that is a terminal.
fn progress(done: usize, files: usize, name: &str) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{bar:24} {pos}/{len} {prefix} {msg}").expect("the template is well formed");
    ProgressBar::new(files as u64).with_style(style).with_position(done as u64).with_prefix(printable(name))
}
