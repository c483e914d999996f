//! SCoPs from C.
//!
//! | Step | Where |
//! |---|---|
//! | Text to tokens, with headers and macros | `token`, `preprocess`, and `library` for the system's headers |
//! | Tokens to a `program`, with its `syntax` and `types` | `parse`, and `skim` for what is not parsed |
//! | Which statements make a SCoP | `regions`, and `nests` if the file does not say |
//! | Bounds, conditions and subscripts to sets | `affine` |
//! | A region to a SCoP | `model` |
//! | A lone subscript to a map | `index` |
//!
//! A wrong model is a wrong answer. So the model rests only on what has been understood in full, and on premises
//! that rewritten code tests. Anything else is given the worst meaning that it could have, or is an error with its
//! place and cause.
//!
//! S. Verdoolaege, T. Grosser, "Polyhedral extraction tool", IMPACT 2012.

mod affine;
mod index;
mod library;
mod model;
mod nests;
mod options;
mod parse;
mod preprocess;
mod program;
mod regions;
mod skim;
mod syntax;
#[cfg(test)]
mod tests;
mod token;
mod types;

use std::path::Path;
use std::sync::Arc;

pub use super::source::Options;
pub use index::index_map;
pub use nests::Skipped;
pub use options::{Corners, ReadFile};

use super::model::Scop;
use super::source::File;
use model::{ThreadState, Unit};
use program::Program;
use zpoly_notation::interpret::Read;
use zpoly_sets::sorting::Sorting;

/// Whether a file is C, by its name or else by its pragma.
pub fn is_recognised(file_name: &str, text: &str) -> bool {
    let is_pragma = |line: &str| line.split_whitespace().eq(["#pragma", "scop"]);
    let extension = Path::new(file_name).extension().unwrap_or_default().to_ascii_lowercase();
    ["c", "h", "i"].iter().any(|known| extension == *known) || text.lines().any(is_pragma)
}

/// A file to read, and how.
pub struct Input<'a> {
    pub path: &'a Path,
    /// As it is stored, and as text.
    pub bytes: &'a [u8],
    pub text: &'a str,
    pub options: &'a Options,
    pub read_file: ReadFile<'a>,
}

/// What a file holds.
#[derive(Default)]
pub struct Reading {
    /// At least one, in the order of the text.
    pub scops: Vec<Scop>,
    /// The loops that zpoly has looked at by itself, and cannot model.
    pub skipped: Vec<Skipped>,
    /// Whether pragmas mark the regions.
    pub is_marked: bool,
}

/// A problem's span is in the text of the file.
pub fn read(input: &Input, corners: Corners) -> Read<Reading> {
    regions::all(&unit(input, corners)?)
}

/// The region that has so many statements, of which the first starts at the byte `start` or after it.
pub fn read_at(input: &Input, start: usize, statements: usize) -> Read<Scop> {
    regions::at(&unit(input, Corners::Exclude)?, start, statements)
}

fn unit(input: &Input, corners: Corners) -> Read<Unit> {
    let text = preprocess::preprocess(input.path, input.text, input.options, input.read_file)?;
    let thread_state = ThreadState::of(&text);
    let marks = text.pragmas.iter().filter(|it| it.text == "scop" && !it.is_skipped).map(|it| it.token);
    let (tokens, system_headers, missing_headers) = (text.tokens, text.system_headers, text.missing_headers);
    let has_unread_headers = text.has_unread_headers;
    let unparsed = Program { has_unread_headers, tokens, system_headers, missing_headers, ..Program::default() };
    let program = parse::parse(unparsed, &marks.collect::<Vec<_>>())?;
    let mut definitions = Vec::new();
    for (name, function) in &program.functions {
        let end = function.body.as_ref().map(|body| body.tokens.end);
        definitions
            .extend(function.declarations.iter().find(|it| Some(it.end) == end).map(|it| (name.clone(), it.clone())));
    }
    definitions.order_by_key(|(_, tokens)| tokens.start);
    let file = Arc::new(File {
        name: input.path.to_string_lossy().into(),
        bytes: input.bytes.into(),
        text: input.text.into(),
        headers: text.headers,
        options: input.options.clone(),
        counts_lines: has_unread_headers
            || text.identifiers.iter().any(|it| it == "assert" || library::depends_on_place(it)),
        identifiers: text.identifiers,
    });
    Ok(Unit {
        program,
        directives: text.directives,
        pragmas: text.pragmas,
        doubts: text.doubts,
        renumberings: text.renumberings,
        thread_state,
        definitions,
        effects: Default::default(),
        file,
        line_starts: [0].into_iter().chain(input.text.match_indices('\n').map(|(end, _)| end + 1)).collect(),
        corners,
    })
}
