//! Places in the input, the text that a syntax tree comes from, and mistakes in it.

use zpoly_sets::error::ErrorKind;

/// How deep brackets and operators may nest.
pub const MAX_DEPTH: usize = 500;

/// A range of bytes in the whole input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Span {
        Span { start, end }
    }

    /// From the start of `self` to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span::new(self.start, last.end)
    }
}

/// The text of one statement.
#[derive(Debug)]
pub struct Source {
    /// The user's text at the same positions, with `{ }` for `< >`, no comments, and continued lines joined.
    pub(super) text: String,
    /// Where the text starts in the whole input.
    pub(super) offset: usize,
}

impl Source {
    pub fn span(&self) -> Span {
        Span::new(self.offset, self.offset + self.text.len())
    }

    /// The text of a span in this statement.
    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.start - self.offset..span.end - self.offset]
    }

    /// The text between two spans.
    pub fn between(&self, first: Span, second: Span) -> &str {
        self.slice(Span::new(first.end, second.start))
    }
}

/// A mistake in the text, or a warning about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub kind: ErrorKind,
    pub span: Span,
    /// The cause, in the user's words.
    pub message: String,
    /// The likely fix.
    pub help: Option<String>,
}

impl Problem {
    pub fn new(span: Span, message: impl Into<String>) -> Problem {
        Problem { kind: ErrorKind::Invalid, span, message: message.into(), help: None }
    }

    pub fn of_kind(self, kind: ErrorKind) -> Problem {
        Problem { kind, ..self }
    }

    pub fn with_help(self, help: impl Into<String>) -> Problem {
        Problem { help: Some(help.into()), ..self }
    }

    pub(super) fn too_deep(span: Span) -> Problem {
        Problem::new(span, format!("this is nested more than {MAX_DEPTH} levels deep"))
            .with_help("give the inner parts names with `:=`")
    }

    pub(super) fn missing_semicolon(after: Span) -> Problem {
        Problem::new(after, "`;` is missing after this").with_help("end each statement with `;`")
    }
}
