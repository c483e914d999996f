//! Colours for statements and results.

use std::fmt::Write;

use colored::Colorize;
use zpoly_notation::tokens::{Class, Token, bracket_pair, tokens};

use crate::eval::operators;

pub fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_'$".contains(character)
}

/// The text in colour. A bracket at the cursor and its partner stand out.
pub fn highlight(text: &str, cursor: Option<usize>) -> String {
    let pair = cursor.and_then(|cursor| bracket_pair(text, cursor));
    let mut out = String::new();
    for Token { class, start, text, in_literal } in tokens(text) {
        let painted = match class {
            _ if pair.is_some_and(|pair| pair.contains(&start)) => text.bold().underline(),
            Class::Comment => text.dimmed(),
            Class::String => text.green(),
            Class::Number => text.yellow(),
            Class::TupleName => text.cyan(),
            Class::Keyword => text.magenta(),
            Class::Word if !in_literal && !operators::rows(text).is_empty() => text.magenta(),
            _ => text.normal(),
        };
        let _ = write!(out, "{painted}");
    }
    out
}
