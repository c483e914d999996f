//! Errors and warnings with their place, and the window on a script that finds that place.

use std::fmt;
use std::ops::Range;

use zpoly_notation::syntax::{Problem, Span};
use zpoly_sets::error::ErrorKind;

/// How many bytes of a long line a message keeps on either side of the place, and of the place.
const CONTEXT: usize = 240;
/// How many calls a long trace shows at each end.
const TRACE_ENDS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug)]
pub struct Message {
    pub severity: Severity,
    pub kind: ErrorKind,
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
    /// The calls that led to the place, the innermost first, each with how many times in a row it was made.
    calls: Vec<(String, usize)>,
}

impl Message {
    /// Notes that the place was reached through a call of `function`, made at `place`.
    pub(super) fn add_call(&mut self, function: &str, place: String) {
        let call = format!("in `{function}`, called at {place}");
        match self.calls.last_mut() {
            Some((last, times)) if *last == call => *times += 1,
            _ => self.calls.push((call, 1)),
        }
    }

    /// A line for each call that led to the place. The middle of a long list is left out.
    pub fn trace(&self) -> Vec<String> {
        let line = |(call, times): &(String, usize)| {
            if *times == 1 { call.clone() } else { format!("{call} ({times} times)") }
        };
        let mut lines: Vec<String> = self.calls.iter().map(line).collect();
        if lines.len() > 2 * TRACE_ENDS + 1 {
            let middle = TRACE_ENDS..lines.len() - TRACE_ENDS;
            let hidden: usize = self.calls[middle.clone()].iter().map(|(_, times)| times).sum();
            lines.splice(middle, [format!("and {hidden} more calls")]);
        }
        lines
    }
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

    /// A copy that serves messages as far as `offset`, and stays where it is.
    pub fn up_to(&self, offset: usize) -> Window {
        let start = self.text.floor_char_boundary(self.mark.index.saturating_sub(CONTEXT));
        let end = self.text.floor_char_boundary(offset - self.base + CONTEXT);
        let mark = Position { index: self.mark.index - start, ..self.mark };
        Window { file: self.file.clone(), text: self.text[start..end].into(), base: self.base + start, mark }
    }

    /// `FILE:LINE:COLUMN`.
    pub fn place(&self, span: Span) -> String {
        let Position { line, column, .. } = self.position(span.start);
        format!("{}:{line}:{column}", self.file)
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
            kind: problem.kind,
            text: problem.message,
            help: problem.help,
            file: self.file.clone(),
            line,
            column,
            excerpt: [before, after].concat(),
            underline: before.len()..before.len() + after.floor_char_boundary(length),
            calls: Vec::new(),
        }
    }
}

/// The message for a problem in a whole text, which it calls `name`.
pub fn located(name: &str, text: &str, problem: Problem) -> Box<Message> {
    let mut window = Window::new(name);
    window.push(text);
    Box::new(window.message(Severity::Error, problem))
}
