//! Writes JSCoP.
//!
//! Every statement and access keeps its position, and every key of the file that it came from,
//! so Polly imports the result. What Polly's own keys cannot say goes into further ones, which
//! Polly ignores, so reading the result back gives the same SCoP.

use serde_json::{Value as Json, json};
use zpoly_notation::write_union;

use super::conventions::is_uncertain;
use super::jscop::{ABSENT, ASSUMED, INVALID};
use crate::model::polly_record::{Instruction, Keys, StatementRecord};
use crate::model::{Access, Action, Array, Formula, Origin, Scop, Statement};
use crate::source::Assumption;

impl Scop {
    /// The contents of a JSCoP file, without the last newline.
    pub fn jscop(&self) -> String {
        format!("{:#}", self.json())
    }

    pub fn json(&self) -> Json {
        let record = self.polly_record();
        let has_arrays = !self.arrays.is_empty() || record.keys.contains_key("arrays");
        let arrays =
            self.arrays.iter().enumerate().map(|(index, array)| array_json(array, record.array_keys.get(index)));
        let is_annotated = self.needs_annotations();
        let statements = (self.statements.iter().enumerate()).map(|(index, statement)| {
            statement_json(statement, self.times_of(index), record.statements.get(index), is_annotated)
        });
        let hoisted = self.hoisted_loads.iter().map(|cells| json!({ "cells": cells.text }));
        object(
            Some(&record.keys),
            [
                ("arrays", has_arrays.then(|| arrays.collect())),
                ("context", Some(json!(self.context.text))),
                ("function", self.function.as_ref().map(|name| json!(name))),
                ("name", Some(json!(self.name))),
                ("statements", Some(statements.collect())),
                ("hoisted", (!self.hoisted_loads.is_empty()).then(|| hoisted.collect())),
                ("statistics", self.statistics.map(|counts| json!(counts))),
                (ASSUMED, self.assumed_json()),
                (INVALID, record.invalid_context.as_ref().map(|set| json!(set.text))),
            ],
        )
    }

    /// A dump's assumed context, or the list of conditions that the model of C rests on.
    fn assumed_json(&self) -> Option<Json> {
        let Some(source) = self.source() else {
            return Some(json!(self.polly_record().assumed_context.as_ref()?.text));
        };
        let text = |assumption: &Assumption| {
            let mut text = String::new();
            write_union(&mut text, &assumption.condition);
            text
        };
        (!source.assumptions.is_empty()).then(|| source.assumptions.iter().map(text).collect())
    }

    /// Whether to mark may-writes, scalars and regions. Without the marks, a reader has to guess at them.
    fn needs_annotations(&self) -> bool {
        // The writes of a SCoP from maps are all certain.
        let is_guessed_wrong = |statement: &Statement| {
            let mut writes = statement.accesses.iter().filter(|access| access.is_write());
            statement.name.contains("__TO__") || writes.any(|write| is_uncertain(statement, write, false) != Ok(false))
        };
        match &self.origin {
            Origin::Polly(record) => record.is_annotated,
            Origin::Maps => self.statements.iter().any(is_guessed_wrong),
            Origin::C(_) => true,
        }
    }
}

fn statement_json(
    statement: &Statement,
    times: Option<&Formula>,
    record: Option<&StatementRecord>,
    is_annotated: bool,
) -> Json {
    let text = |formula: Option<&Formula>| Some(json!(formula.map_or(ABSENT, |formula| &formula.text)));
    let keys = |index: usize| record?.access_keys.get(index);
    let accesses = statement.accesses.iter().enumerate();
    let instructions = record.and_then(|record| record.instructions.as_ref());
    object(
        record.map(|record| &record.keys),
        [
            (
                "accesses",
                Some(accesses.map(|(index, access)| access_json(access, keys(index), is_annotated)).collect()),
            ),
            ("domain", text(statement.domain.as_ref())),
            ("name", Some(json!(statement.name))),
            ("schedule", text(times)),
            ("region", (is_annotated && statement.is_region).then_some(json!(true))),
            ("incomplete", statement.is_incomplete.then_some(json!(true))),
            ("instructions", instructions.map(|all| all.iter().map(instruction_json).collect())),
            ("removed", statement.removal.map(|removal| json!(removal.reason()))),
        ],
    )
}

/// `keys` are there if the access was read from JSCoP, and then already tell whether it is a scalar.
fn access_json(access: &Access, keys: Option<&Keys>, is_annotated: bool) -> Json {
    object(
        keys,
        [
            ("kind", Some(json!(if access.is_write() { "write" } else { "read" }))),
            ("relation", Some(json!(access.relation.text))),
            ("may", (is_annotated && access.action == Action::MayWrite).then_some(json!(true))),
            ("scalar", (is_annotated && keys.is_none()).then_some(json!(access.is_scalar))),
            ("original", access.original.as_ref().map(|name| json!(name))),
            ("reduction", access.reduction.as_ref().map(|operator| json!(operator))),
            ("removed", access.removal.map(|removal| json!(removal.reason()))),
        ],
    )
}

fn array_json(array: &Array, keys: Option<&Keys>) -> Json {
    let entries = [("name", json!(array.name)), ("sizes", json!(array.sizes)), ("type", json!(array.element))];
    object(keys, entries.map(|(key, value)| (key, Some(value))))
}

fn instruction_json(instruction: &Instruction) -> Json {
    if instruction.is_dead { json!({ "removed": instruction.text }) } else { json!(instruction.text) }
}

/// `keys`, with those entries set that have a value.
fn object(keys: Option<&Keys>, entries: impl IntoIterator<Item = (&'static str, Option<Json>)>) -> Json {
    let mut object = keys.cloned().unwrap_or_default();
    object.extend(entries.into_iter().filter_map(|(key, value)| Some((key.into(), value?))));
    object.into()
}
