//! What an editor knows of the language. All of it comes from the grammar and the operator table.

use serde_json::{Value as Json, json};
use zpoly_notation::tokens::{self, Class, Token};
use zpoly_notation::{NOTATION_KEYWORDS, PROGRAM_WORDS, Scanner, StatementText, is_notation_keyword};
use zpoly_sets::error::Result;
use zpoly_sets::sorting::Sorting;

use super::messages::utf16_length;
use crate::eval::operator_words;
use crate::eval::operators::{STATEMENTS, rows, rows_about};
use crate::help::{self, Block};
use crate::render::{Format, Style};

/// The place of each statement, the name that it defines, and the `source` with which to run it.
pub fn statements(script: &str) -> Json {
    let mut scanner = Scanner::over_script(script);
    let all: Vec<StatementText> = std::iter::from_fn(|| scanner.next_statement()).collect();
    let (mut passed_bytes, mut passed_units) = (0, 0);
    let describe = |(index, statement): (usize, &StatementText)| {
        let span = statement.span();
        passed_units += utf16_length(&script[passed_bytes..span.start]);
        passed_bytes = span.start;
        // A mistake such as a missing `;` shows only in the text that follows.
        let ends = all[index..].iter().take(2).map(|it| it.span().end);
        let source = ends.map(|end| &script[span.start..end]).find(|source| starts_with(source, statement));
        json!({
            "from": passed_units,
            "to": passed_units + utf16_length(&script[span.start..span.end]),
            "target": statement.target(),
            "source": source.unwrap_or(&script[span.start..]),
        })
    };
    all.iter().enumerate().map(describe).collect()
}

/// Whether the scanner finds `statement` again in `source`.
fn starts_with(source: &str, statement: &StatementText) -> bool {
    let is_same = |found: StatementText| {
        found.mistake() == statement.mistake() && found.span().end == statement.span().end - statement.span().start
    };
    Scanner::over(source).next_statement().is_some_and(is_same)
}

/// The class and the text of each token of `text`, which starts inside so many `braces`.
pub fn tokens(text: &str, braces: usize) -> Json {
    let text = "{".repeat(braces) + text;
    tokens::tokens(&text).skip(braces).map(|token| json!([class(token), token.text])).collect()
}

fn class(token: Token) -> &'static str {
    match token.class {
        Class::Word if token.in_literal && is_notation_keyword(token.text) => "keyword",
        Class::Word if !token.in_literal && !rows(token.text).is_empty() => "keyword",
        Class::Keyword => "keyword",
        Class::Word => "name",
        Class::TupleName => "tuple",
        Class::Space => "space",
        Class::Comment => "comment",
        Class::String => "string",
        Class::Number => "number",
        Class::Sign => "sign",
        Class::Stray => "stray",
    }
}

/// The operators and the other words of statements, each with its uses, and the words of literals.
pub fn vocabulary() -> Json {
    let mut words: Vec<&str> =
        operator_words().flat_map(|name| name.split(' ')).chain(PROGRAM_WORDS.iter().copied()).collect();
    words.put_in_order();
    words.dedup();
    let entry = |word: &str| {
        let forms = STATEMENTS.iter().filter(|form| form.name == word).map(|form| (form.usage.into(), form.meaning));
        let uses = forms.chain(rows_about(word).into_iter().map(|(name, row)| (row.signature(name), row.meaning)));
        let uses = uses.map(|(usage, meaning)| json!({ "usage": usage, "meaning": meaning }));
        json!({ "word": word, "uses": uses.collect::<Json>() })
    };
    json!({ "statements": words.into_iter().map(entry).collect::<Json>(), "literals": NOTATION_KEYWORDS })
}

pub fn help(topic: &str) -> Result<Json> {
    let block = |block: Block| match block {
        Block::Heading(text) => json!({ "type": "heading", "text": text }),
        Block::Prose(text) => json!({ "type": "prose", "text": text }),
        Block::Entry { usage, meaning } => json!({ "type": "entry", "usage": usage, "meaning": meaning }),
        Block::Code(text) => json!({ "type": "code", "text": text }),
        Block::Output(text) => json!({ "type": "output", "text": text }),
    };
    let blocks = help::page(topic, Style { format: Format::Readable, ..Style::default() })?;
    Ok(json!({ "blocks": blocks.into_iter().map(block).collect::<Json>() }))
}
