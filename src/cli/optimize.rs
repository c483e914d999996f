//! `zpoly optimize`: a C file with faster loops, or a SCoP from Polly with a faster schedule.

use std::io::{self, Write};
use std::path::Path;

use super::arguments::OptimizeRequest;
use super::console::Console;
use super::scripts::STDIN;
use crate::error::Error;
use crate::eval::files::{StoredText, cause, read_all, read_stored};
use crate::eval::{Frontend, Message, located, problem, scops_in};
use crate::host;
use crate::notation::ReadError;
use crate::notation::syntax::{Problem, Span};
use crate::render::printable;
use crate::scop::{Scop, c, optimize, rewrite};

/// The new file, and the lines that say what was done.
struct Outcome {
    contents: Vec<u8>,
    remarks: Vec<String>,
}

pub fn run(request: &OptimizeRequest, c_options: &c::Options, console: &mut Console) {
    let is_stdin = request.file.as_os_str() == "-";
    let name = if is_stdin { STDIN.into() } else { request.file.to_string_lossy() };
    // The program before it in a pipe may take any time.
    let piped = is_stdin.then(|| read_all(io::stdin().lock()));
    let outcome = console.watchdog.timed(|| {
        piped.unwrap_or_else(|| read_stored(&request.file)).map(|file| optimized(&name, &file, request, c_options))
    });
    let stopped = |error| Ok(Err(located(&name, "", problem(ReadError::Engine(error), Span::default()))));
    let Outcome { contents, remarks } = match outcome.unwrap_or_else(stopped) {
        Err(error) => return console.cannot_read(&name, &error, None),
        Ok(Err(message)) => return console.report(*message),
        Ok(Ok(outcome)) => outcome,
    };
    match request.output.as_ref().filter(|path| path.as_os_str() != "-") {
        None => {
            console.print_generated(|out| out.write_all(&contents));
            console.note(&remarks.join("\n"));
        }
        Some(path) => match host::current().write(path, &contents) {
            Ok(()) => remarks.iter().for_each(|remark| console.print(&printable(remark))),
            Err(error) => console.error(&format!("cannot write `{}`: {}", path.display(), cause(&error)), None),
        },
    }
}

fn optimized(
    name: &str,
    file: &StoredText,
    request: &OptimizeRequest,
    c_options: &c::Options,
) -> Result<Outcome, Box<Message>> {
    let unknown = || {
        let problem = Problem::new(Span::default(), "this is no C file, JSCoP file or dump of SCoPs");
        Err(problem.with_help("a C file ends in `.c` or has a `#pragma scop`").into())
    };
    let scops = scops_in(Path::new(name), file, c_options).unwrap_or_else(unknown);
    let outcome = scops.and_then(|scops| Ok(rewritten(&scops, request)?));
    outcome.map_err(|error| located(name, &file.text, problem(error, Span::default())))
}

fn rewritten(scops: &[Scop], request: &OptimizeRequest) -> Result<Outcome, Error> {
    let uses_threads = !request.no_openmp;
    let options = optimize::Options { tile_size: request.tile.map(|size| i64::from(size.get()).into()), uses_threads };
    let scops = scops.iter().map(|scop| scop.optimized(&options)).collect::<Result<Vec<_>, _>>()?;
    let contents = match &scops[..] {
        all if all.iter().all(|scop| scop.source().is_some()) => {
            rewrite::rewritten_file(&all.iter().collect::<Vec<_>>(), rewrite::Options { uses_openmp: uses_threads })?
        }
        [only] => (only.jscop() + "\n").into_bytes(),
        all => {
            return Err(Error::invalid(format!("the dump has {} SCoPs, and a JSCoP file holds one", all.len()))
                .with_help("pick one in a script: `write \"fast.jscop\" optimize (read \"file\")[0]`"));
        }
    };
    let mut remarks = Vec::new();
    for scop in &scops {
        remarks.push(format!(
            "{}{}:",
            scop.name,
            scop.function.as_ref().map(|it| format!(" in {it}")).unwrap_or_default()
        ));
        remarks.extend(scop.remarks.iter().flat_map(|remarks| &remarks.lines).map(|line| format!("  {line}")));
    }
    Ok(Outcome { contents, remarks })
}
