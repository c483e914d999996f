//! A SCoP as a string of the language, which is how `:save` keeps it.
//!
//! The string is JSCoP on one line, with `'` for `"`. That holds the model. For a SCoP from C, the key `c`
//! adds the file with its headers, so that the source is read again even if the files have changed or gone.

use std::io;
use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};
use zpoly_notation::interpret::{Read, read_block_tree};
use zpoly_notation::print::tree::write_block;
use zpoly_notation::syntax::{Problem, Span};
use zpoly_sets::error::Result;

use super::from_c::{self, Corners, Input, Options};
use super::model::{Scop, Statement};
use super::polly::read_jscop;
use super::source::Source;

impl Scop {
    pub fn saved(&self) -> Result<String> {
        let mut json = self.json();
        if let Some(source) = self.source() {
            json["c"] = source_json(source);
            if let Some(tree) = &self.tree {
                // No text stands for the original tree.
                let mut text = String::new();
                if !std::sync::Arc::ptr_eq(&tree.root, &source.tree.root) {
                    write_block(&mut text, tree)?;
                }
                json["c"]["tree"] = json!(text);
            }
        }
        Ok(json.to_string().replace('\'', "\\u0027").replace('"', "'"))
    }

    /// From the text that [`Scop::saved`] gives.
    pub fn of_saved(text: &str) -> Read<Scop> {
        let scop = read_jscop(&text.replace('\'', "\""))?;
        let Some(saved) = scop.polly_record().keys.get("c").filter(|saved| saved.get("text").is_some()) else {
            return Ok(scop);
        };
        let is_same = |region: &Scop| {
            let [ours, theirs] = [region, &scop].map(|scop| scop.statements.iter().map(Statement::tuple));
            region.source().is_some_and(|source| saved["start"] == source.range.start) && ours.eq(theirs)
        };
        let mismatch = || Problem::new(Span::default(), "the saved C has no region with these statements");
        let original = regions(saved)?.into_iter().find(is_same).ok_or_else(mismatch)?;
        let tree = match saved["tree"].as_str() {
            Some("") => original.tree,
            text => text.and_then(read_block_tree).transpose()?,
        };
        // The order within a statement of C is not known, whatever JSCoP's conventions say.
        let unordered = |statement: &Statement| Statement { execution_order: None, ..statement.clone() };
        let statements = scop.statements.iter().map(unordered).collect();
        Ok(Scop { statements, tree, origin: original.origin, ..scop })
    }
}

fn source_json(source: &Source) -> Json {
    let file = &source.file;
    let path = |path: &PathBuf| path.to_string_lossy().into_owned();
    json!({
        "name": file.name,
        "text": file.text,
        "bytes": (file.bytes != file.text.as_bytes()).then_some(&file.bytes),
        "headers": file.headers.iter().map(|(name, text)| (path(name), text.as_str())).collect::<Json>(),
        "folders": file.options.include_folders.iter().map(path).collect::<Json>(),
        "defines": file.options.defines,
        "start": source.range.start,
    })
}

/// The regions of the file that [`source_json`] has described.
fn regions(saved: &Json) -> Read<Vec<Scop>> {
    let list = |key: &str| saved[key].as_array().into_iter().flatten();
    let options = Options {
        include_folders: list("folders").filter_map(Json::as_str).map(PathBuf::from).collect(),
        defines: list("defines").filter_map(Json::as_str).map(String::from).collect(),
    };
    let read_file = |path: &Path| {
        let text = saved["headers"][&*path.to_string_lossy()].as_str();
        text.map(String::from).ok_or(io::Error::from(io::ErrorKind::NotFound))
    };
    let (path, text) = (saved["name"].as_str().unwrap_or_default(), saved["text"].as_str().unwrap_or_default());
    let bytes: Vec<u8> = list("bytes").filter_map(|byte| u8::try_from(byte.as_u64()?).ok()).collect();
    let bytes = if bytes.is_empty() { text.as_bytes() } else { &bytes };
    from_c::read(
        &Input { path: Path::new(path), bytes, text, options: &options, read_file: &read_file },
        Corners::Exclude,
    )
}
