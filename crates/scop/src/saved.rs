//! A SCoP as a string of the language, which is how `:save` keeps it.
//!
//! The string is JSCoP on one line, with `'` for `"`. The key `order` adds what its flat times cannot say:
//! the tree, its origin, and the remarks on it. For a SCoP from C, the key `c` adds the file with its
//! headers, and the values that were substituted. That C is read again, so its code never rests on what an older reader has made of it.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value as Json, json};
use zpoly_loops::tree::Tree;
use zpoly_notation::ReadError;
use zpoly_notation::interpret::{Read, read_block_tree};
use zpoly_notation::print::tree::write_block;
use zpoly_notation::syntax::{Problem, Span};
use zpoly_sets::error::{Error, Result};

use crate::from_c::{self, Input, Options};
use crate::model::{Origin, ScheduleOrigin, Scop, Statement};
use crate::polly::read_jscop;
use crate::source::Source;

const ORIGINS: [(ScheduleOrigin, &str); 4] = [
    (ScheduleOrigin::Written, "written"),
    (ScheduleOrigin::Kept, "kept"),
    (ScheduleOrigin::Given, "given"),
    (ScheduleOrigin::Optimized, "optimized"),
];

/// What is saved of a schedule beyond its times.
struct Order {
    origin: ScheduleOrigin,
    /// Unless the times or the C imply it.
    tree: Option<Tree>,
    remarks: Vec<String>,
}

impl Scop {
    pub fn saved(&self) -> Result<String> {
        let (mut json, origin) = (self.json(), self.schedule_origin());
        if let Some(source) = self.source() {
            json["c"] = source_json(source);
            if !self.fixed.is_empty() {
                json["c"]["values"] = self.fixed.iter().map(|(name, value)| (name, value.to_string())).collect();
            }
        }
        if origin != ScheduleOrigin::Written || json.get("c").is_some() {
            let name = ORIGINS.iter().find(|(known, _)| *known == origin).map(|(_, name)| name);
            json["order"] = json!({ "origin": name, "remarks": self.remarks() });
        }
        if !origin.is_as_written() && !self.is_flat() {
            let mut text = String::new();
            write_block(&mut text, &self.present_tree()?)?;
            json["order"]["tree"] = json!(text);
        }
        Ok(json.to_string().replace('\'', "\\u0027").replace('"', "'"))
    }

    /// From the text that [`Scop::saved`] gives. If its C is now refused or means something else, the
    /// result has the saved model and no C.
    pub fn of_saved(text: &str) -> Result<Scop> {
        Scop::read_saved(text).map_err(|error| match error {
            ReadError::Problem(problem) => Error::invalid(problem.message).with_help("`read \"file\"` reads a file"),
            ReadError::Engine(error) => error,
        })
    }

    fn read_saved(text: &str) -> Read<Scop> {
        let mut saved = read_jscop(&text.replace('\'', "\""))?;
        let Origin::Polly(record) = &mut saved.origin else { return Ok(saved) };
        let keys = &mut Arc::make_mut(record).keys;
        let c = keys.get("c").filter(|c| c.get("text").is_some()).cloned();
        let order = Order::of_json(keys.remove("order"), c.as_ref())?;
        let scop = match c.map(|c| saved.with_c(&c, &order)) {
            Some(Ok(scop)) => scop,
            None | Some(Err(ReadError::Problem(_) | ReadError::Engine(Error::Invalid(_)))) => match &order.tree {
                Some(tree) => saved.rescheduled_by_tree(tree)?,
                None => saved,
            },
            Some(Err(error)) => return Err(error),
        };
        Ok(scop.with_origin(order.origin, order.remarks))
    }

    /// The region of the saved `c`, after the same changes as this saved model has had.
    fn with_c(&self, c: &Json, order: &Order) -> Read<Scop> {
        let mut scop = self.reread(c)?;
        for (name, value) in c["values"].as_object().into_iter().flatten() {
            let damaged = || Problem::new(Span::default(), format!("{value} is no value of a parameter"));
            scop = scop.substituted(name, &value.as_str().and_then(|it| it.parse().ok()).ok_or_else(damaged)?)?;
        }
        if self.statistics.is_some() {
            scop = Scop { statistics: self.statistics, ..scop.simplified()? };
        }
        if self.statements.iter().flat_map(|statement| &statement.accesses).any(|access| access.original.is_some()) {
            scop = scop.privatized()?;
        }
        Ok(match &order.tree {
            _ if order.origin.is_as_written() => scop,
            Some(tree) => scop.rescheduled_by_tree(tree)?,
            None => scop.rescheduled(&self.times()?)?,
        })
    }

    /// The region of the saved C that has the statements of this model.
    fn reread(&self, saved: &Json) -> Read<Scop> {
        let region = region(saved, self.statements.len())?;
        let [ours, theirs] = [&region, self].map(|scop| scop.statements.iter().map(Statement::tuple));
        if !ours.eq(theirs) {
            return Err(Problem::new(Span::default(), "the saved C has no region with these statements").into());
        }
        Ok(region)
    }
}

impl Order {
    fn of_json(order: Option<Json>, c: Option<&Json>) -> Read<Order> {
        // Without `order`, a SCoP from C has the key `tree`: empty as written, and absent for a flat schedule.
        let order = order.unwrap_or_else(|| match c.map(|c| &c["tree"]) {
            Some(tree) if tree != "" => json!({ "origin": "given", "tree": tree }),
            _ => json!({ "origin": "written" }),
        });
        let unknown = || Problem::new(Span::default(), format!("{} is no origin of a schedule", order["origin"]));
        let remarks = order["remarks"].as_array().into_iter().flatten().filter_map(Json::as_str);
        Ok(Order {
            origin: ORIGINS.iter().find(|(_, name)| order["origin"] == *name).ok_or_else(unknown)?.0,
            tree: order["tree"].as_str().and_then(read_block_tree).transpose()?,
            remarks: remarks.map(String::from).collect(),
        })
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

/// The region that [`source_json`] has described, which has so many statements.
fn region(saved: &Json, statements: usize) -> Read<Scop> {
    let list = |key: &str| saved[key].as_array().into_iter().flatten();
    let options = Options {
        include_folders: list("folders").filter_map(Json::as_str).map(PathBuf::from).collect(),
        defines: list("defines").filter_map(Json::as_str).map(String::from).collect(),
        functions: Vec::new(),
    };
    let read_file = |path: &Path| {
        let text = saved["headers"][&*path.to_string_lossy()].as_str();
        text.map(String::from).ok_or(io::Error::from(io::ErrorKind::NotFound))
    };
    let (path, text) = (saved["name"].as_str().unwrap_or_default(), saved["text"].as_str().unwrap_or_default());
    let bytes: Vec<u8> = list("bytes").filter_map(|byte| u8::try_from(byte.as_u64()?).ok()).collect();
    let bytes = if bytes.is_empty() { text.as_bytes() } else { &bytes };
    let start = saved["start"].as_u64().and_then(|start| usize::try_from(start).ok()).unwrap_or(usize::MAX);
    let input = Input { path: Path::new(path), bytes, text, options: &options, read_file: &read_file };
    from_c::read_at(&input, start, statements)
}
