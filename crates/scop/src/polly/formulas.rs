//! Reads the sets and maps in Polly's files, which are isl text.
//!
//! Polly takes its names from the program, and prints them even if isl cannot read them back: a
//! parameter `max` or `n$x`. Such a name gets another spelling, the same throughout the file.
//! Polly matches the parameters of an imported file by position, so it accepts the new name.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;
use zpoly_notation::interpret::Read;
use zpoly_notation::syntax::{Problem, Span};
use zpoly_notation::{LiteralValue, ReadError, read_text};
use zpoly_sets::set::{Space, Union};

use crate::model::Formula;
use crate::model::names::{is_readable, readable};

/// What a formula describes, which decides its shape.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Context,
    Domain,
    Schedule,
    Access,
    /// The cells that a hoisted load reads.
    Hoisted,
}

/// Reads the formulas of one file.
pub struct Formulas<'a> {
    file: &'a str,
    /// The words of the file, which a new spelling must avoid.
    words: OnceCell<FxHashSet<&'a str>>,
}

impl<'a> Formulas<'a> {
    pub fn of(file: &'a str) -> Formulas<'a> {
        Formulas { file, words: OnceCell::new() }
    }

    /// The value of `text`, and the text in the spelling that could be read. A problem's span is in `text`.
    pub fn literal(&self, text: &str) -> Read<(String, LiteralValue)> {
        read_text(text).map(|literal| (text.to_owned(), literal)).or_else(|error| {
            let text = self.respelt(text);
            read_text(&text).map(|literal| (text, literal)).map_err(|_| error)
        })
    }

    /// A problem's span is in `text`.
    pub fn read(&self, text: &str, role: Role) -> Read<Formula> {
        let (text, literal) = self.literal(text)?;
        let value = match literal {
            LiteralValue::Empty(value) | LiteralValue::Set(value) | LiteralValue::Map(value) if role.admits(&value) => {
                value
            }
            _ => return Err(Problem::new(Span::default(), format!("expected {}", role.shape())).into()),
        };
        if role == Role::Context && !value.is_parameter_set() {
            return Ok(Formula::of(&value.parameter_set())?);
        }
        Ok(Formula { text, value })
    }

    /// What the formulas call the array, statement or parameter that the file calls `name`.
    pub fn spelling(&self, name: &str) -> String {
        let words = || self.words.get_or_init(|| self.file.split(|c| !is_in_name(c)).collect());
        if is_readable(name) { name.into() } else { readable(name, |candidate| words().contains(candidate)) }
    }

    /// `text` with each name in its [`spelling`](Self::spelling).
    fn respelt(&self, text: &str) -> String {
        let header = text.split_once('{').map_or("", |(header, _)| header);
        let is_parameter = |word: &str| header.split(|c| !is_in_name(c)).any(|parameter| parameter == word);
        let (mut respelt, mut rest) = (String::new(), text);
        // Digits before a name are its coefficient.
        while let Some(start) = rest.find(|c: char| is_in_name(c) && !c.is_ascii_digit()) {
            let end = rest[start..].find(|c| !is_in_name(c)).map_or(rest.len(), |length| start + length);
            let word = &rest[start..end];
            respelt.push_str(&rest[..start]);
            rest = &rest[end..];
            let has_strange_letter = !word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            if has_strange_letter || is_parameter(word) && !acts_as_keyword(&respelt, word, rest) {
                respelt.push_str(&self.spelling(word));
            } else {
                respelt.push_str(word);
            }
        }
        respelt + rest
    }
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$' | '\\')
}

/// Whether isl printed this use of `word` as a keyword, although a parameter has the same name.
fn acts_as_keyword(before: &str, word: &str, after: &str) -> bool {
    let previous = before.trim_end();
    match word {
        "and" | "or" | "mod" => {
            let follows_operator = [" and", " or", " mod"].iter().any(|operator| previous.ends_with(operator));
            before.ends_with(' ') && previous.ends_with(|c| is_in_name(c) || c == ')') && !follows_operator
        }
        "false" | "true" => previous.ends_with(':') && after.trim_start().starts_with(['}', ';']),
        _ => after.trim_start().starts_with('('),
    }
}

/// Turns an error of [`Formulas::read`] into one of the file, where the text starts at `offset` and is `what`.
pub fn in_file(error: ReadError, offset: usize, what: &str) -> ReadError {
    let ReadError::Problem(Problem { kind, span, message, help }) = error else { return error };
    let start = offset + span.start;
    Problem { kind, span: Span::new(start, start), message: format!("in {what}: {message}"), help }.into()
}

impl Role {
    /// Its name in messages, and its key in JSCoP.
    pub fn noun(self) -> &'static str {
        match self {
            Role::Context => "context",
            Role::Domain => "domain",
            Role::Schedule => "schedule",
            Role::Access => "relation",
            Role::Hoisted => "cells",
        }
    }

    fn shape(self) -> &'static str {
        match self {
            Role::Context => "a set of parameters only, such as `[n] -> { : n >= 0 }`",
            Role::Domain => "a set of one statement's instances, such as `{ S[i] : 0 <= i < 8 }`",
            Role::Schedule => "a map from one statement to times, such as `{ S[i] -> [i, 0] }`",
            Role::Access => "a map from one statement to one named array, such as `{ S[i] -> A[i] }`",
            Role::Hoisted => "a set of cells of one named array, such as `{ A[0] }`",
        }
    }

    fn admits(self, value: &Union) -> bool {
        let spaces: Vec<&Space> = value.parts().iter().map(|part| part.space()).collect();
        match (self, &spaces[..]) {
            // Old files write the context as `{ [] }`.
            (Role::Context, spaces) => spaces.iter().all(|space| space.len() == 0 && space.input().is_none()),
            (Role::Domain | Role::Schedule, []) => true,
            (Role::Domain, [space]) => space.input().is_none() && !space.is_params(),
            (Role::Schedule, [first, ..]) => {
                spaces.iter().all(|space| space.input().is_some() && space.input() == first.input())
            }
            (Role::Access, [space]) => space.ends().is_some_and(|(_, array)| array.name().is_some()),
            (Role::Hoisted, [space]) => {
                space.input().is_none() && space.output().is_some_and(|array| array.name().is_some())
            }
            _ => false,
        }
    }
}
