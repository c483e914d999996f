//! Errors and warnings with their place, and the window on a script that finds that place.

use std::fmt;
use std::ops::Range;

use crate::notation::syntax::Problem;

/// How many bytes of a long line a message keeps on either side of the place, and of the place.
const CONTEXT: usize = 240;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug)]
pub struct Message {
    pub severity: Severity,
    pub text: String,
    /// The likely fix.
    pub help: Option<String>,
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    /// The script's line, or the part of it around the place.
    pub excerpt: String,
    /// The place, in `excerpt`.
    pub underline: Range<usize>,
}

impl fmt::Display for Message {
    /// One line: `FILE:LINE:COLUMN: text`.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}: {}", self.file, self.line, self.column, self.text)
    }
}

/// The part of a script that messages may still point into. It only moves forward, so a script of
/// any length takes little memory, and its lines are counted once.
pub struct Window {
    file: String,
    text: String,
    /// The offset of `text` in the whole script.
    base: usize,
    /// A position in `text` before which no message will point.
    mark: Position,
}

#[derive(Clone, Copy)]
struct Position {
    index: usize,
    line: usize,
    column: usize,
}

impl Window {
    pub fn new(file: &str) -> Window {
        Window { file: file.into(), text: String::new(), base: 0, mark: Position { index: 0, line: 1, column: 1 } }
    }

    pub fn push(&mut self, text: &str) {
        let stale = self.text.floor_char_boundary(self.mark.index.saturating_sub(CONTEXT));
        self.text.drain(..stale);
        self.base += stale;
        self.mark.index -= stale;
        self.text.push_str(text);
    }

    /// Promises that no later message points before `offset`.
    pub fn advance(&mut self, offset: usize) {
        self.mark = self.position(offset);
    }

    fn position(&self, offset: usize) -> Position {
        let index = self.text.floor_char_boundary(offset.saturating_sub(self.base)).max(self.mark.index);
        let passed = &self.text[self.mark.index..index];
        match passed.rsplit_once('\n') {
            Some((lines, last)) => Position {
                index,
                line: self.mark.line + 1 + lines.bytes().filter(|&byte| byte == b'\n').count(),
                column: 1 + last.chars().count(),
            },
            None => Position { index, line: self.mark.line, column: self.mark.column + passed.chars().count() },
        }
    }

    /// Places a problem. Only the first line of its span is underlined.
    pub fn message(&self, severity: Severity, problem: Problem) -> Message {
        let Position { index, line, column } = self.position(problem.span.start);
        let length = problem.span.end.saturating_sub(problem.span.start).min(CONTEXT);
        let before = &self.text[self.text.floor_char_boundary(index.saturating_sub(CONTEXT))..index];
        let before = before.rsplit('\n').next().unwrap_or_default();
        let after = &self.text[index..self.text.floor_char_boundary(index + length + CONTEXT)];
        let after = after.split('\n').next().unwrap_or_default();
        Message {
            severity,
            text: problem.message,
            help: problem.help,
            file: self.file.clone(),
            line,
            column,
            excerpt: [before, after].concat(),
            underline: before.len()..before.len() + after.floor_char_boundary(length),
        }
    }
}
