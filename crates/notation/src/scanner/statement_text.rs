//! What the scanner hands to the parser.

use std::sync::Arc;

use super::Scanner;
use super::lookahead::Lookahead;
use crate::source::{Problem, Source, Span};

/// What pest's pairs and the syntax tree take together.
const BYTES_PER_TOKEN: usize = 300;

/// The text of one statement, ready for the parser.
#[derive(Debug)]
pub struct StatementText {
    pub(crate) source: Arc<Source>,
    /// A mistake that the scanner found.
    pub(crate) problem: Option<Problem>,
    /// Whether the input ended where the statement could not.
    pub(super) unfinished: bool,
    pub(super) token_count: usize,
}

impl StatementText {
    /// The value in a quoted line, which starts at `offset` in the input. No later line continues it.
    pub(super) fn quoted(value: &str, offset: usize) -> StatementText {
        let mut scanner = Scanner { offset, ..Scanner::over(value) };
        let mut statement = scanner.next_statement().expect("a quoted value starts with a bracket or a quote");
        let pattern = value.find("{{").map(|start| {
            Problem::new(Span::new(offset + start, offset + start + 2), "this is a pattern of FileCheck, and no value")
                .with_help("put in the text that the pattern stands for")
        });
        let excess = scanner.next_statement().map(|it| Problem::new(it.span(), "expected one set or map on this line"));
        statement.problem = pattern.or(statement.problem).or(excess);
        StatementText { unfinished: false, ..statement }
    }

    pub fn span(&self) -> Span {
        self.source.span()
    }

    /// What the scanner found wrong with it.
    pub fn mistake(&self) -> Option<&str> {
        self.problem.as_ref().map(|problem| &*problem.message)
    }

    /// About how many bytes its parser and its tree take.
    pub fn memory_to_parse(&self) -> usize {
        self.token_count.saturating_mul(BYTES_PER_TOKEN)
    }

    /// The variable or the function that it defines, even if the rest is wrong.
    pub fn target(&self) -> Option<&str> {
        let mut ahead = Lookahead { text: &self.source.text, position: 0, complete: true };
        ahead.skip_gap().ok()?;
        let name = ahead.take_name().ok()?;
        if ahead.skip_gap().ok()? == Some(b'(') {
            ahead.take_while(|byte| byte != b')').ok()?;
            ahead.eat(")").ok()?;
            ahead.skip_gap().ok()?;
        }
        (!name.is_empty() && ahead.eat(":=").ok()?).then_some(name)
    }
}

/// Removes each backslash that ends a line. Spaces make up for it at the next gap, so that later
/// positions stay true.
pub fn join_continued_lines(text: &str) -> String {
    let mut joined = String::with_capacity(text.len());
    let mut in_string = false;
    let mut rest = text;
    while let Some(c) = rest.chars().next() {
        if let Some(after) = rest.strip_prefix("\\\n").or_else(|| rest.strip_prefix("\\\r\n")) {
            rest = after;
            continue;
        }
        if !in_string && (c.is_whitespace() || joined.ends_with(char::is_whitespace)) {
            joined.extend(std::iter::repeat_n(' ', text.len() - rest.len() - joined.len()));
        }
        in_string = c != '\n' && in_string != (c == '"');
        joined.push(c);
        rest = &rest[c.len_utf8()..];
    }
    joined
}
