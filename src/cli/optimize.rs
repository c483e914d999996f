//! `zpoly optimize`: a C file with faster loops, or a SCoP from Polly with a faster schedule.

use std::io::Write;
use std::path::Path;

use zpoly_notation::interpret::Read;
use zpoly_notation::syntax::{Problem, Span};
use zpoly_scop::{from_c, optimize, to_c};
use zpoly_sets::error::Error;
use zpoly_sets::host;

use super::arguments::OptimizeRequest;
use super::console::Console;
use super::scop_file::{each_region, name_of, place_of, with_file};
use crate::eval::files::{StoredText, cause};
use crate::eval::reading_of;
use crate::render::printable;

/// The new file, and the lines that say what was done.
struct Outcome {
    contents: Vec<u8>,
    remarks: Vec<String>,
}

pub fn run(request: &OptimizeRequest, c_options: &from_c::Options, console: &mut Console) {
    let outcome = with_file(&request.file, None, console, |file| optimized(file, request, c_options));
    let Some(Outcome { contents, remarks }) = outcome else { return };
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

fn optimized(file: &StoredText, request: &OptimizeRequest, c_options: &from_c::Options) -> Read<Outcome> {
    let unknown = || {
        let problem = Problem::new(Span::default(), "this is no C file, JSCoP file or dump of SCoPs");
        Err(problem.with_help("a C file ends in `.c` or has a `#pragma scop`").into())
    };
    let name = name_of(&request.file);
    let reading = reading_of(Path::new(&*name), file, c_options).unwrap_or_else(unknown)?;
    Ok(rewritten(&name, &reading, request)?)
}

fn rewritten(name: &str, reading: &from_c::Reading, request: &OptimizeRequest) -> Result<Outcome, Error> {
    let uses_threads = !request.no_openmp;
    let options = optimize::Options { tile_size: request.tile.map(|size| i64::from(size.get()).into()), uses_threads };
    let (scops, left_out) = each_region(name, reading, |scop| scop.optimized(&options))?;
    let contents = match &scops[..] {
        all if all.iter().all(|scop| scop.source().is_some()) => {
            to_c::rewritten_file(&all.iter().collect::<Vec<_>>(), to_c::Options { uses_openmp: uses_threads })?
        }
        [only] => (only.jscop() + "\n").into_bytes(),
        all => {
            return Err(Error::invalid(format!("the dump has {} SCoPs, and a JSCoP file holds one", all.len()))
                .with_help("pick one in a script: `write \"fast.jscop\" optimize (read \"file\")[0]`"));
        }
    };
    let mut remarks = Vec::new();
    for scop in &scops {
        remarks.push(format!("{}:", place_of(scop)));
        remarks.extend(scop.remarks().iter().map(|line| format!("  {line}")));
    }
    remarks.extend(left_out);
    Ok(Outcome { contents, remarks })
}
