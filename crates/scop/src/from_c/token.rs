//! C's tokens, each with its place in the file that the user named.

use std::ops::Range;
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

/// Other spellings of punctuators, the longest first.
const DIGRAPHS: [(&str, &str); 6] = [("%:%:", "##"), ("%:", "#"), ("<:", "["), (":>", "]"), ("<%", "{"), ("%>", "}")];

/// Positions in the preprocessed file.
pub type Tokens = Range<usize>;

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

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.contains(&&*self.text)
    }

    pub fn is_word(&self) -> bool {
        self.kind == Kind::Word
    }

    /// 1 for a bracket that opens, -1 for one that closes, and else 0.
    pub fn nesting(&self) -> i32 {
        i32::from(self.is_any(&["(", "[", "{"])) - i32::from(self.is_any(&[")", "]", "}"]))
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

/// The position after the bracket that closes the one at `open`, or else the number of tokens.
pub fn after_bracket(tokens: &[Token], open: usize) -> usize {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += token.nesting();
        depth <= 0
    };
    tokens[open..].iter().position(closes).map_or(tokens.len(), |length| open + length + 1)
}

/// The keyword that `word` spells, as the grammar does.
pub fn keyword(word: &str) -> Option<&str> {
    Some(match word {
        "auto" | "break" | "case" | "char" | "const" | "continue" | "default" | "do" | "double" | "else" | "enum"
        | "extern" | "float" | "for" | "goto" | "if" | "inline" | "int" | "long" | "register" | "restrict"
        | "return" | "short" | "signed" | "sizeof" | "static" | "struct" | "switch" | "typedef" | "typeof"
        | "union" | "unsigned" | "void" | "volatile" | "while" | "asm" | "_Alignas" | "_Alignof" | "_Atomic"
        | "_Bool" | "_Complex" | "_Thread_local" | "__int128" | "__attribute__" => word,
        "__restrict" | "__restrict__" => "restrict",
        "__inline" | "__inline__" | "_Noreturn" | "__extension__" => "inline",
        "__const" | "__const__" => "const",
        "__volatile" | "__volatile__" => "volatile",
        "__thread" | "thread_local" => "_Thread_local",
        "__signed" | "__signed__" => "signed",
        "__typeof" | "__typeof__" => "typeof",
        "__alignof" | "__alignof__" => "_Alignof",
        "__asm" | "__asm__" => "asm",
        "__attribute" => "__attribute__",
        _ => return None,
    })
}

pub fn check_count(tokens: usize, place: &Place) -> Read<()> {
    if tokens > MOST_TOKENS {
        return Err(place.error(format!("with its headers and macros the file has more than {MOST_TOKENS} tokens")));
    }
    Ok(())
}

/// A text without the line ends that a `\` hides, which may stand even inside a token.
struct Joined {
    text: String,
    /// For each such line end: its offset in `text`, and how many bytes are gone up to and with it.
    splices: Vec<(usize, usize)>,
}

impl Joined {
    /// As gcc and clang do, it allows blanks after the `\`.
    fn of(original: &str) -> Joined {
        let mut joined = Joined { text: String::new(), splices: Vec::new() };
        let mut read = 0;
        for line in original.split_inclusive('\n') {
            let kept = line.strip_suffix('\n').and_then(|it| it.trim_end_matches([' ', '\t', '\r']).strip_suffix('\\'));
            joined.text += kept.unwrap_or(line);
            read += line.len();
            joined.splices.extend(kept.map(|_| (joined.text.len(), read - joined.text.len())));
        }
        joined
    }

    /// The offset that a byte had, and how many line ends are gone before it.
    fn original(&self, offset: usize) -> (usize, usize) {
        let count = self.splices.partition_point(|&(at, _)| at <= offset);
        (offset + self.splices[..count].last().map_or(0, |&(_, gone)| gone), count)
    }
}

/// The tokens of each line that has any. A comment or a `\` can join lines. `place` gets a token's span and line.
pub fn lines(text: &str, place: impl Fn(Span, usize) -> Place) -> Read<Vec<Vec<Token>>> {
    let joined = Joined::of(text);
    let (mut lines, mut line, mut count) = (Vec::new(), Vec::new(), 0);
    let (mut offset, mut line_number, mut follows_space) = (0, 1, true);
    while let Some(first) = joined.text[offset..].chars().next() {
        budget::check()?;
        let rest = &joined.text[offset..];
        let place = |length: usize| {
            let (start, hidden_lines) = joined.original(offset);
            place(Span::new(start, joined.original(offset + length - 1).0 + 1), line_number + hidden_lines)
        };
        let trigraph = || place(first.len_utf8()).error("here is a trigraph, whose meaning depends on `-std`");
        let length = if rest.starts_with("//") {
            let comment = rest.split('\n').next().unwrap_or(rest);
            if comment.trim_end().ends_with("??/") {
                return Err(trigraph());
            }
            comment.len()
        } else if let Some(comment) = rest.strip_prefix("/*") {
            follows_space = true;
            comment.find("*/").ok_or_else(|| place(2).error("this comment is never closed"))? + 4
        } else if first.is_whitespace() || matches!(first, '\u{feff}' | '\u{200b}' | '\u{1a}') {
            lines.extend((first == '\n' && !line.is_empty()).then(|| std::mem::take(&mut line)));
            follows_space = true;
            first.len_utf8()
        } else {
            let digraph = DIGRAPHS.iter().find(|(digraph, _)| rest.starts_with(digraph));
            let (kind, length) = digraph.map_or_else(|| token_at(rest, first), |it| (Kind::Punctuator, it.0.len()));
            let text = digraph.map_or(&rest[..length], |(_, meaning)| meaning);
            if rest.starts_with("??=") || rest.starts_with("??/") || text.contains("??/") {
                return Err(trigraph());
            }
            let place = place(length);
            count += 1;
            check_count(count, &place)?;
            line.push(Token { kind, text: text.into(), place, follows_space, is_final: false });
            follows_space = false;
            length
        };
        line_number += rest[..length].matches('\n').count();
        offset += length;
    }
    lines.extend((!line.is_empty()).then_some(line));
    Ok(lines)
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
