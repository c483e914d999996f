//! Errors and warnings as JSON, and lengths as a browser counts them.

use serde_json::{Value as Json, json};
use zpoly_sets::error::Error;

use crate::eval::{Message, Severity};

/// A message, with the `range` to underline if `source` is the text that it is about.
pub fn message(message: &Message, source: Option<&str>) -> Json {
    let range = source.map(|source| {
        let mut lines = source.split_inclusive('\n');
        let above: usize = lines.by_ref().take(message.line - 1).map(utf16_length).sum();
        let before = lines.next().unwrap_or_default().chars().take(message.column - 1);
        let from = above + before.map(char::len_utf16).sum::<usize>();
        [from, from + utf16_length(&message.excerpt[message.underline.clone()])]
    });
    json!({
        "severity": if message.severity == Severity::Error { "error" } else { "warning" },
        "text": message.text,
        "help": message.help,
        "place": format!("{}:{}:{}", message.file, message.line, message.column),
        "trace": message.trace(),
        "range": range,
    })
}

/// An error that has no place in a text.
pub fn refusal(error: &Error) -> Json {
    json!({ "text": error.to_string(), "help": error.help() })
}

pub fn utf16_length(text: &str) -> usize {
    text.chars().map(char::len_utf16).sum()
}
