//! SCoPs from C.
//!
//! | Step | Where |
//! |---|---|
//! | Text to tokens, with headers and macros | `token`, `preprocess`, and `library` for the system's headers |
//! | Tokens to a `syntax` tree | `parse` |
//! | Which statements make a SCoP | `regions` |
//! | Bounds, conditions and subscripts to sets | `affine`, with `types` |
//! | A region to a SCoP | `model` |
//!
//! A wrong model is a wrong answer, so whatever is not understood is an error with its place and cause.
//!
//! S. Verdoolaege, T. Grosser, "Polyhedral extraction tool", IMPACT 2012.

mod affine;
mod library;
mod model;
mod options;
mod parse;
mod preprocess;
mod regions;
mod syntax;
#[cfg(test)]
mod tests;
mod token;
mod types;

use std::path::Path;
use std::sync::Arc;

pub use super::source::Options;
pub use options::{Corners, ReadFile};

use super::model::Scop;
use super::source::File;
use zpoly_notation::interpret::Read;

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

/// The SCoP of each region, at least one. A problem's span is in the text of the file.
pub fn read(input: &Input, corners: Corners) -> Read<Vec<Scop>> {
    let preprocessed = preprocess::preprocess(input.path, input.text, input.options, input.read_file)?;
    let program =
        syntax::Program { missing_headers: preprocessed.missing_headers, ..parse::parse(preprocessed.tokens)? };
    let file = Arc::new(File {
        name: input.path.to_string_lossy().into(),
        bytes: input.bytes.into(),
        text: input.text.into(),
        headers: preprocessed.headers,
        options: input.options.clone(),
        counts_lines: preprocessed.identifiers.contains("__LINE__"),
        identifiers: preprocessed.identifiers,
    });
    let line_starts = [0].into_iter().chain(input.text.match_indices('\n').map(|(end, _)| end + 1)).collect();
    let unit = model::Unit { program, directives: preprocessed.directives, file, line_starts, corners };
    regions::scops(&unit)
}
