//! Any text as the grammar's tokens. It may be unfinished, as a line that is being typed usually is.

use pest::Parser as _;

use super::grammar::{Grammar, Rule};
use super::words::{PROGRAM_WORDS, is_keyword};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Space,
    Comment,
    String,
    Number,
    /// A word that shapes the calculator's syntax.
    Keyword,
    /// The `S` of `{ S[i] }`.
    TupleName,
    /// Any other word: a variable, or an operator.
    Word,
    /// An operator, a bracket or a separator.
    Sign,
    /// A character that is no part of the language.
    Stray,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub class: Class,
    pub start: usize,
    pub text: &'a str,
    /// Whether it stands between braces.
    pub in_literal: bool,
}

impl Token<'_> {
    pub fn is_word(&self) -> bool {
        matches!(self.class, Class::Keyword | Class::TupleName | Class::Word)
    }

    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

/// Tokens that together cover the text.
pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    // The rule accepts any text.
    let pairs = Grammar::parse(Rule::tokens, text).into_iter().flatten().flat_map(|all| all.into_inner());
    pairs.scan(0_usize, move |braces, pair| {
        let (span, word) = (pair.as_span(), pair.as_str());
        *braces = (*braces + usize::from(word == "{")).saturating_sub(usize::from(word == "}"));
        let in_literal = *braces > 0;
        let class = match pair.as_rule() {
            Rule::space => Class::Space,
            Rule::comment => Class::Comment,
            Rule::string | Rule::open_string => Class::String,
            Rule::integer => Class::Number,
            Rule::sign => Class::Sign,
            Rule::name if in_literal && text[span.end()..].starts_with('[') => Class::TupleName,
            Rule::name if is_keyword(word) || matches!(word, "True" | "False" | "explain" | "why") => Class::Keyword,
            Rule::name if !in_literal && PROGRAM_WORDS.contains(&word) => Class::Keyword,
            Rule::name | Rule::result => Class::Word,
            _ => Class::Stray,
        };
        Some(Token { class, start: span.start(), text: word, in_literal })
    })
}

/// The bracket that closes `opener`, if that opens one.
pub fn closer(opener: &str) -> Option<&'static str> {
    match opener {
        "(" => Some(")"),
        "[" => Some("]"),
        "{" => Some("}"),
        _ => None,
    }
}

/// The positions of the bracket under the cursor, or else just before it, and of its partner.
pub fn bracket_pair(text: &str, cursor: usize) -> Option<[usize; 2]> {
    let mut open = Vec::new();
    let mut pairs = Vec::new();
    for token in tokens(text) {
        match token.text {
            "(" | "[" | "{" => open.push(token),
            ")" | "]" | "}" => {
                let opener = open.pop().filter(|opener| closer(opener.text) == Some(token.text));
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
    fn tokens_cover_unfinished_text() {
        let text = "for x in card { S[i] : 2i ≤ end } ~ $0 # \"\n\"open";
        assert_eq!(tokens(text).map(|token| token.text).collect::<String>(), text);
        let shown = tokens(text).filter(|token| !matches!(token.class, Class::Space | Class::Sign));
        let shown: Vec<_> = shown.map(|token| format!("{:?} {}", token.class, token.text)).collect();
        expect_test::expect![[r#"Keyword for, Word x, Keyword in, Keyword card, TupleName S, Word i, Number 2, Word i, Word end, Stray ~, Word $0, Comment # ", String "open"#]].assert_eq(&shown.join(", "));
    }

    #[test]
    fn brackets_in_strings_and_comments_have_no_partner() {
        let text = "(\")\" # )\n[≤])";
        assert_eq!(bracket_pair(text, 0), Some([0, text.len() - 1]));
        assert_eq!(bracket_pair(text, text.len()), Some([0, text.len() - 1]));
        assert_eq!(bracket_pair(text, 3), None);
        assert_eq!(bracket_pair("(]", 0), None);
    }
}
