//! The report on a file of C or from Polly, and the same file with faster loops.

use std::path::Path;

use serde_json::{Value as Json, json};
use zpoly_notation::syntax::Span;
use zpoly_scop::{Scop, optimize, summary, to_c};
use zpoly_sets::error::{Error, Result};

use super::files::{byte_string, c_options};
use super::messages::message;
use crate::eval::files::{cause, read_stored};
use crate::eval::{located, problem, scops_in};
use crate::render::page;

/// What `work` says of the SCoPs in a file. A mistake in the file gives its message, and another kind of file `null`.
pub fn with_scops(name: &str, work: impl FnOnce(&[Scop]) -> Result<Json>) -> Result<Json> {
    let path = Path::new(name);
    let file = read_stored(path).map_err(|error| Error::invalid(format!("cannot read `{name}`: {}", cause(&error))))?;
    match scops_in(path, &file, &c_options()) {
        None => Ok(Json::Null),
        Some(Ok(scops)) => work(&scops),
        Some(Err(error)) => {
            let mistake = located(name, &file.text, problem(error, Span::default()));
            Ok(json!({ "mistake": message(&mistake, Some(&file.text)) }))
        }
    }
}

pub fn report(scops: &[Scop]) -> Result<Json> {
    let report = |scop: &Scop| {
        Ok(json!({ "summary": summary(scop), "context": scop.context.text, "tables": page::report_tables(scop)? }))
    };
    Ok(json!({ "scops": scops.iter().map(report).collect::<Result<Json>>()? }))
}

/// One file for C, and one JSCoP file for each SCoP from Polly.
pub fn optimized(scops: &[Scop], uses_threads: bool) -> Result<Json> {
    let options = optimize::Options { uses_threads, ..optimize::Options::default() };
    let scops = scops.iter().map(|scop| scop.optimized(&options)).collect::<Result<Vec<_>>>()?;
    let is_c = scops.iter().all(|scop| scop.source().is_some());
    let files = if is_c {
        let options = to_c::Options { uses_openmp: uses_threads };
        vec![byte_string(&to_c::rewritten_file(&Vec::from_iter(&scops), options)?)]
    } else {
        scops.iter().map(|scop| byte_string((scop.jscop() + "\n").as_bytes())).collect()
    };
    let remarks: Vec<_> = scops.iter().flat_map(Scop::remarks).collect();
    Ok(json!({ "isC": is_c, "files": files, "remarks": remarks }))
}
