//! C's tokens, each with its place in the file that the user named.

use std::rc::Rc;

use zpoly_notation::ReadError;
use zpoly_notation::interpret::Read;
use zpoly_notation::syntax::{Problem, Span};
use zpoly_sets::budget;

/// The most tokens that a file, its headers and all expansions of macros may have together.
const MOST_TOKENS: usize = 2_000_000;

/// Those of more than one character, the longest first.
const PUNCTUATORS: [&str; 23] = [
    "<<=", ">>=", "...", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=", "/=",
    "%=", "&=", "|=", "^=", "##",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// An identifier or a keyword.
    Word,
    Number,
    Character,
    String,
    /// Any other character, or one of the [`PUNCTUATORS`].
    Punctuator,
}

#[derive(Clone)]
pub struct Token {
    pub kind: Kind,
    pub text: Rc<str>,
    pub place: Place,
    pub follows_space: bool,
    /// Whether it was met inside the expansion of the macro that it names. It is then never expanded.
    pub is_final: bool,
}

#[derive(Clone, Default)]
pub struct Place {
    /// In the main file. For a token from a macro it is the whole use of that macro, and for one from a
    /// header the `#include`.
    pub span: Span,
    /// The name of the header, and the line in it.
    pub header: Option<(Rc<str>, usize)>,
}

impl Place {
    pub fn problem(&self, message: impl Into<String>) -> Problem {
        match &self.header {
            None => Problem::new(self.span, message),
            Some((name, line)) => Problem::new(self.span, format!("in `{name}`, line {line}: {}", message.into())),
        }
    }

    pub fn error(&self, message: impl Into<String>) -> ReadError {
        self.problem(message).into()
    }
}

impl Token {
    pub fn is(&self, text: &str) -> bool {
        &*self.text == text
    }

    /// Another token at the same place.
    pub fn replaced(&self, kind: Kind, text: &str) -> Token {
        Token { kind, text: text.into(), is_final: false, ..self.clone() }
    }
}

/// The tokens as text, with blanks where the source has them.
pub fn spelling(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        text.extend([if token.follows_space && !text.is_empty() { " " } else { "" }, &token.text]);
    }
    text
}

pub fn check_count(tokens: usize, place: &Place) -> Read<()> {
    if tokens > MOST_TOKENS {
        return Err(place.error(format!("with its headers and macros the file has more than {MOST_TOKENS} tokens")));
    }
    Ok(())
}

/// The tokens of each line that has any. A comment or a `\` can join lines. `place` gets a token's span and line.
pub fn lines(text: &str, place: impl Fn(Span, usize) -> Place) -> Read<Vec<Vec<Token>>> {
    let (mut lines, mut line, mut count) = (Vec::new(), Vec::new(), 0);
    let (mut offset, mut line_number, mut follows_space) = (0, 1, true);
    while let Some(first) = text[offset..].chars().next() {
        budget::check()?;
        let rest = &text[offset..];
        let length = if first == '\n' {
            lines.extend((!line.is_empty()).then(|| std::mem::take(&mut line)));
            follows_space = true;
            1
        } else if let Some(comment) = rest.strip_prefix("/*") {
            follows_space = true;
            let unclosed = || place(Span::new(offset, offset + 2), line_number).error("this comment is never closed");
            comment.find("*/").ok_or_else(unclosed)? + 4
        } else if let Some(length) = blank_length(rest, first) {
            follows_space = true;
            length
        } else {
            let (kind, length) = token_at(rest, first);
            let place = place(Span::new(offset, offset + length), line_number);
            count += 1;
            check_count(count, &place)?;
            line.push(Token { kind, text: rest[..length].into(), place, follows_space, is_final: false });
            follows_space = false;
            length
        };
        line_number += rest[..length].matches('\n').count();
        offset += length;
    }
    lines.extend((!line.is_empty()).then_some(line));
    Ok(lines)
}

/// The length of the blank, the `//` comment or the joined line end that `text` starts with.
fn blank_length(text: &str, first: char) -> Option<usize> {
    if first.is_whitespace() || matches!(first, '\u{feff}' | '\u{200b}' | '\u{1a}') {
        return Some(first.len_utf8());
    }
    if text.starts_with("//") {
        let mut ends = text.match_indices('\n').map(|(end, _)| end);
        return Some(ends.find(|&end| !text[..end].trim_end_matches('\r').ends_with('\\')).unwrap_or(text.len()));
    }
    let next_line = text.strip_prefix('\\')?.trim_start_matches([' ', '\t', '\r']).strip_prefix('\n')?;
    Some(text.len() - next_line.len())
}

/// The kind and the length of the token that `text` starts with.
fn token_at(text: &str, first: char) -> (Kind, usize) {
    let is_in_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$');
    if first.is_ascii_digit() || first == '.' && text[1..].starts_with(|c: char| c.is_ascii_digit()) {
        let mut previous = first;
        let is_past_end = |c: char| {
            let is_sign_of_exponent = matches!(c, '+' | '-') && matches!(previous, 'e' | 'E' | 'p' | 'P');
            previous = c;
            !(is_in_word(c) || c == '.' || is_sign_of_exponent)
        };
        return (Kind::Number, text.find(is_past_end).unwrap_or(text.len()));
    }
    let word = text.find(|c| !is_in_word(c)).unwrap_or(text.len());
    if matches!(&text[..word], "" | "L" | "u" | "U" | "u8")
        && let Some((kind, length)) = quotation(&text[word..])
    {
        return (kind, word + length);
    }
    if word > 0 {
        return (Kind::Word, word);
    }
    let punctuator = PUNCTUATORS.iter().find(|punctuator| text.starts_with(**punctuator));
    (Kind::Punctuator, punctuator.map_or(first.len_utf8(), |punctuator| punctuator.len()))
}

/// The string or character that `text` starts with. A quote that its line does not close is only a punctuator.
fn quotation(text: &str) -> Option<(Kind, usize)> {
    let mut letters = text.char_indices().filter(|(_, letter)| *letter != '\r');
    let quote = letters.next().map(|(_, quote)| quote).filter(|quote| matches!(quote, '"' | '\''))?;
    loop {
        match letters.next()? {
            (_, '\n') => return None,
            (_, '\\') => _ = letters.next(),
            (end, letter) if letter == quote => {
                return Some((if quote == '"' { Kind::String } else { Kind::Character }, end + 1));
            }
            _ => {}
        }
    }
}
