//! Colours for statements and results.

use std::fmt::Write;

use colored::{ColoredString, Colorize};
use zpoly_notation::print::phrase::Phrase;
use zpoly_notation::print::sink::Role;
use zpoly_notation::tokens::{Class, Token, bracket_pair, tokens};
use zpoly_sets::budget;

use crate::eval::operators;

pub fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_'$".contains(character)
}

/// Statements in colour. A bracket at the cursor and its partner stand out.
pub fn highlight(text: &str, cursor: Option<usize>) -> String {
    let pair = cursor.and_then(|cursor| bracket_pair(text, cursor));
    let mut out = String::new();
    for Token { class, start, text, in_literal } in tokens(text) {
        let painted = match class {
            _ if pair.is_some_and(|pair| pair.contains(&start)) => text.bold().underline(),
            Class::Word if !in_literal && !operators::rows(text).is_empty() => in_colour(Class::Keyword, text),
            _ => in_colour(class, text),
        };
        let _ = write!(out, "{painted}");
    }
    out
}

/// A result in colour.
pub fn paint(result: &Phrase) -> String {
    let mut out = String::new();
    for (role, text) in result.whole().pieces() {
        budget::checkpoint();
        let _ = match role {
            Role::Integer => write!(out, "{}", in_colour(Class::Number, text)),
            Role::TupleName => write!(out, "{}", in_colour(Class::TupleName, text)),
            Role::Keyword => write!(out, "{}", in_colour(Class::Keyword, text)),
            Role::String => write!(out, "{}", in_colour(Class::String, text)),
            Role::Source => out.write_str(&highlight(text, None)),
            _ => out.write_str(text),
        };
    }
    out
}

fn in_colour(class: Class, text: &str) -> ColoredString {
    match class {
        Class::Comment => text.dimmed(),
        Class::String => text.green(),
        Class::Number => text.yellow(),
        Class::TupleName => text.cyan(),
        Class::Keyword => text.magenta(),
        _ => text.normal(),
    }
}
