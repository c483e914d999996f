//! Walks a JSON file, and says where it is and what it wanted when something is amiss.

use std::rc::Rc;

use serde_json::{Deserializer, Value as Json};
use zpoly_notation::interpret::Read;
use zpoly_notation::syntax::{Problem, Span};
use zpoly_notation::{ReadError, closest};
use zpoly_sets::budget;

use crate::model::polly_record::Keys;

pub fn parse(text: &str) -> Read<Json> {
    serde_json::from_str(text).map_err(|error| syntax_problem(text, &error).into())
}

fn syntax_problem(text: &str, error: &serde_json::Error) -> Problem {
    let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let offset = text.floor_char_boundary(line_start + error.column().saturating_sub(1));
    let message = error.to_string();
    let cause =
        if error.is_eof() { "it ends too early" } else { message.split(" at line ").next().unwrap_or_default() };
    Problem::new(Span::new(offset, offset), format!("a JSCoP file is JSON, and this is not: {cause}"))
}

/// A JSON value that knows its place in the file and what to call itself in a message.
#[derive(Clone)]
pub struct Node<'a> {
    file: &'a str,
    pub json: &'a Json,
    parent: Option<(&'a Node<'a>, Step)>,
    /// The statement, access or array that it is or belongs to.
    pub subject: Rc<str>,
}

#[derive(Clone, Copy)]
enum Step {
    Key(&'static str),
    Item(usize),
}

impl<'a> Node<'a> {
    /// `json` is what [`parse`] made of `file`.
    pub fn root(file: &'a str, json: &'a Json) -> Node<'a> {
        Node { file, json, parent: None, subject: "the SCoP".into() }
    }

    /// The same node as a subject of its own.
    pub fn called(&self, subject: String) -> Node<'a> {
        Node { subject: subject.into(), ..self.clone() }
    }

    fn child<'b>(&'b self, json: &'b Json, step: Step) -> Node<'b> {
        Node { file: self.file, json, parent: Some((self, step)), subject: self.subject.clone() }
    }

    /// The same node, known by its name or else by its position.
    pub fn about(&self, noun: &str, position: usize) -> Node<'a> {
        let name = self.json["name"].as_str().map_or((position + 1).to_string(), |name| format!("`{name}`"));
        self.called(format!("{noun} {name}"))
    }

    fn object(&self) -> Read<&'a Keys> {
        self.json.as_object().ok_or_else(|| self.expected("an object"))
    }

    /// Its keys in their order, without the contents of the `bulky` ones.
    pub fn keys(&self, bulky: &[&str]) -> Read<Keys> {
        let kept = |key: &String, value: &Json| if bulky.contains(&key.as_str()) { Json::Null } else { value.clone() };
        Ok(self.object()?.iter().map(|(key, value)| (key.clone(), kept(key, value))).collect())
    }

    pub fn required(&self, key: &'static str) -> Read<Node<'_>> {
        let object = self.object()?;
        object.get(key).map(|json| self.child(json, Step::Key(key))).ok_or_else(|| {
            let help = closest(key, object.keys().map(String::as_str)).map(|near| format!("is \"{near}\" misspelt?"));
            Problem { help, ..Problem::new(self.span(), format!("{} has no \"{key}\"", self.subject)) }.into()
        })
    }

    pub fn optional<'b, T>(&'b self, key: &'static str, read: impl FnOnce(&Node<'b>) -> Read<T>) -> Read<Option<T>> {
        let json = self.object()?.get(key).filter(|json| !json.is_null());
        json.map(|json| read(&self.child(json, Step::Key(key)))).transpose()
    }

    pub fn each<T>(&self, mut read: impl FnMut(&Node, usize) -> Read<T>) -> Read<Vec<T>> {
        let items = self.json.as_array().ok_or_else(|| self.expected("a list"))?.iter().enumerate();
        let item = |(position, json)| {
            budget::check()?;
            read(&self.child(json, Step::Item(position)), position)
        };
        items.map(item).collect()
    }

    pub fn text(&self) -> Read<String> {
        self.json.as_str().map(String::from).ok_or_else(|| self.expected("a string"))
    }

    pub fn flag(&self) -> Read<bool> {
        self.json.as_bool().ok_or_else(|| self.expected("`true` or `false`"))
    }

    pub fn expected(&self, what: &str) -> ReadError {
        let place = match self.parent {
            Some((_, Step::Key(key))) => format!("\"{key}\" of {}", self.subject),
            Some((Node { parent: Some((_, Step::Key(key))), .. }, Step::Item(_))) => format!("each item of \"{key}\""),
            _ => "a JSCoP file".into(),
        };
        self.problem(format!("{place} has to be {what}"))
    }

    pub fn problem(&self, message: String) -> ReadError {
        Problem::new(self.span(), message).into()
    }

    pub fn span(&self) -> Span {
        let start = self.file.len() - self.rest().map_or(self.file.len(), str::len);
        Span::new(start, start)
    }

    /// The file from this value on. The JSON library keeps no positions, but it can skip a value.
    fn rest(&self) -> Option<&'a str> {
        let Some((parent, step)) = self.parent else { return Some(self.file.trim_start()) };
        let mut rest = parent.rest()?.get(1..)?;
        let mut take = || {
            let mut values = Deserializer::from_str(rest).into_iter::<Json>();
            let value = values.next()?.ok()?;
            rest = rest[values.byte_offset()..].trim_start().get(1..)?;
            Some(value)
        };
        match step {
            Step::Item(position) => (0..position).try_for_each(|_| take().map(drop))?,
            Step::Key(key) => {
                while take()? != key {
                    take()?;
                }
            }
        }
        Some(rest.trim_start())
    }
}
