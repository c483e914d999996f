//! Writes JSCoP.
//!
//! Every statement and access keeps its position, and every key of the file that it came from,
//! so Polly imports the result. What Polly's own keys cannot say goes into further ones, which
//! Polly ignores, so reading the result back gives the same SCoP.

use serde_json::{Value as Json, json};

use super::formula::Formula;
use super::jscop::ABSENT;
use super::model::{Access, Action, Array, Instruction, Keys, Scop, Statement};

impl Scop {
    /// The contents of a JSCoP file, without the last newline.
    pub fn jscop(&self) -> String {
        format!("{:#}", self.json())
    }

    /// JSCoP on one line, with `'` for `"`, to stand in a string of the language.
    pub fn quoted_jscop(&self) -> String {
        self.json().to_string().replace('\'', "\\u0027").replace('"', "'")
    }

    pub fn json(&self) -> Json {
        let has_arrays = !self.arrays.is_empty() || self.keys.contains_key("arrays");
        let statements = self.statements.iter().map(|statement| self.statement_json(statement));
        object(
            &self.keys,
            [
                ("arrays", has_arrays.then(|| self.arrays.iter().map(array_json).collect())),
                ("context", Some(json!(self.context.text))),
                ("function", self.function.as_ref().map(|name| json!(name))),
                ("name", Some(json!(self.name))),
                ("statements", Some(statements.collect())),
                ("statistics", self.statistics.map(|counts| json!(counts))),
            ],
        )
    }

    fn statement_json(&self, statement: &Statement) -> Json {
        let text = |formula: &Option<Formula>| Some(json!(formula.as_ref().map_or(ABSENT, |formula| &formula.text)));
        object(
            &statement.keys,
            [
                ("accesses", Some(statement.accesses.iter().map(|access| self.access_json(access)).collect())),
                ("domain", text(&statement.domain)),
                ("name", Some(json!(statement.name))),
                ("schedule", text(&statement.schedule)),
                ("region", (self.is_annotated && statement.is_region).then_some(json!(true))),
                ("incomplete", statement.is_incomplete.then_some(json!(true))),
                ("instructions", statement.instructions.as_ref().map(|all| all.iter().map(instruction_json).collect())),
                ("removed", statement.removal.map(|removal| json!(removal.reason()))),
            ],
        )
    }

    fn access_json(&self, access: &Access) -> Json {
        // What a file has said is still there among its keys.
        let is_new = access.keys.is_empty();
        object(
            &access.keys,
            [
                ("kind", Some(json!(if access.is_write() { "write" } else { "read" }))),
                ("relation", Some(json!(access.relation.text))),
                ("may", (access.action == Action::MayWrite).then_some(json!(true))),
                ("scalar", (self.is_annotated && is_new).then_some(json!(access.is_scalar))),
                ("original", access.original.as_ref().map(|name| json!(name))),
                ("reduction", access.reduction.as_ref().map(|operator| json!(operator))),
                ("removed", access.removal.map(|removal| json!(removal.reason()))),
            ],
        )
    }
}

fn array_json(array: &Array) -> Json {
    let entries = [("name", json!(array.name)), ("sizes", json!(array.sizes)), ("type", json!(array.element))];
    object(&array.keys, entries.map(|(key, value)| (key, Some(value))))
}

fn instruction_json(instruction: &Instruction) -> Json {
    if instruction.is_dead { json!({ "removed": instruction.text }) } else { json!(instruction.text) }
}

/// `keys`, with those entries set that have a value.
fn object(keys: &Keys, entries: impl IntoIterator<Item = (&'static str, Option<Json>)>) -> Json {
    let mut object = keys.clone();
    object.extend(entries.into_iter().filter_map(|(key, value)| Some((key.into(), value?))));
    object.into()
}
