//! Colours for statements and results. The scanner accepts any text, since a line that is being
//! typed is usually unfinished.

use std::fmt::Write;

use colored::Colorize;

use crate::eval::operators;
use crate::notation::KEYWORDS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Comment,
    String,
    Number,
    Word,
    Other,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub class: Class,
    pub start: usize,
    pub text: &'a str,
}

pub fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_'$".contains(character)
}

/// Tokens that together cover the text.
pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = &text[start..];
        let run = |belongs: fn(char) -> bool| rest.find(|c| !belongs(c)).unwrap_or(rest.len());
        let (class, length) = match rest.chars().next()? {
            '#' => (Class::Comment, run(|c| c != '\n')),
            '"' => (Class::String, rest[1..].find(['"', '\n']).map_or(rest.len(), |end| end + 2)),
            '0'..='9' => (Class::Number, run(|c| c.is_ascii_digit())),
            first if is_in_name(first) => (Class::Word, run(is_in_name)),
            other => (Class::Other, other.len_utf8()),
        };
        let token = Token { class, start, text: &rest[..length] };
        start += length;
        Some(token)
    })
}

/// The text in colour. A bracket at the cursor and its partner stand out.
pub fn highlight(text: &str, cursor: Option<usize>) -> String {
    let pair = cursor.and_then(|cursor| bracket_pair(text, cursor));
    let mut out = String::new();
    let mut braces = 0;
    for Token { class, start, text: word } in tokens(text) {
        braces += i32::from(word == "{") - i32::from(word == "}");
        let painted = match class {
            _ if pair.is_some_and(|pair| pair.contains(&start)) => word.bold().underline(),
            Class::Comment => word.dimmed(),
            Class::String => word.green(),
            Class::Number => word.yellow(),
            Class::Word if braces > 0 && text[start + word.len()..].starts_with('[') => word.cyan(),
            Class::Word if is_keyword(word) || braces == 0 && !operators::rows(word).is_empty() => word.magenta(),
            Class::Word | Class::Other => word.normal(),
        };
        let _ = write!(out, "{painted}");
    }
    out
}

fn is_keyword(word: &str) -> bool {
    KEYWORDS.contains(&word) || matches!(word, "True" | "False" | "why")
}

/// The positions of the bracket under the cursor, or else just before it, and of its partner.
fn bracket_pair(text: &str, cursor: usize) -> Option<[usize; 2]> {
    let mut open = Vec::new();
    let mut pairs = Vec::new();
    for token in tokens(text) {
        match token.text {
            "(" | "[" | "{" => open.push(token),
            ")" | "]" | "}" => {
                let opener =
                    open.pop().filter(|opener| ["()", "[]", "{}"].contains(&&*[opener.text, token.text].concat()));
                pairs.extend(opener.map(|opener| [opener.start, token.start]));
            }
            _ => {}
        }
    }
    let at = |position: usize| pairs.iter().copied().find(|pair| pair.contains(&position));
    at(cursor).or_else(|| at(cursor.checked_sub(1)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_in_strings_and_comments_have_no_partner() {
        let text = "(\")\" # )\n[≤])";
        assert_eq!(bracket_pair(text, 0), Some([0, text.len() - 1]));
        assert_eq!(bracket_pair(text, text.len()), Some([0, text.len() - 1]));
        assert_eq!(bracket_pair(text, 3), None);
        assert_eq!(bracket_pair("(]", 0), None);
    }
}
