//! Cuts input into statements as it arrives.
//!
//! A statement ends at a `;` outside a literal and a block. The scanner also ends one where a mistake shows
//! that the next has begun, so that each mistake costs one statement and gives one message.
//!
//! Invariant: the state is that of the last whole token, so more input never means starting over.

mod angles;
mod blocks;
mod lookahead;
mod quoted_line;
mod state;
mod statement_text;

use std::sync::Arc;

use super::source::{Problem, Source, Span};
use lookahead::{ESCAPE, Lookahead};
use quoted_line::quoted_line;
use state::{Cut, State};
pub use statement_text::StatementText;
use statement_text::join_continued_lines;

/// A token that is still arriving is read again from its start. From this length on, that waits until the token has
/// doubled or may have ended, which keeps the time linear.
const LONG_TOKEN: usize = 1 << 16;

/// Whether `text` stops in the middle of a statement. A missing last `;` does not count.
pub fn is_unfinished(text: &str) -> bool {
    let mut scanner = Scanner::over_script(text);
    std::iter::from_fn(|| scanner.next_statement()).any(|statement| statement.unfinished)
}

#[derive(Default)]
pub struct Scanner {
    buffer: String,
    /// How many bytes of input came before `buffer`.
    offset: usize,
    complete: bool,
    /// Whether a line of a FileCheck test or of JSCoP is a statement. In a file of data, it is not.
    takes_quoted_lines: bool,
    /// Whether scanning is put off, since the latest input is most likely just more of a long token.
    is_waiting: bool,
    state: State,
}

impl Scanner {
    /// A scanner for a script that is yet to arrive.
    pub fn new() -> Scanner {
        Scanner { takes_quoted_lines: true, ..Scanner::default() }
    }

    /// A scanner whose whole input is `text`.
    pub fn over(text: &str) -> Scanner {
        Scanner { buffer: text.to_owned(), complete: true, ..Scanner::default() }
    }

    /// A scanner for the whole script `text`.
    pub fn over_script(text: &str) -> Scanner {
        Scanner { takes_quoted_lines: true, ..Scanner::over(text) }
    }

    /// Adds text to the input.
    pub fn push(&mut self, text: &str) {
        if self.state.start.is_none() && 2 * self.state.position >= self.buffer.len() {
            self.offset += self.state.position;
            self.buffer.drain(..self.state.position);
            self.state = State::default();
        }
        let unread = self.buffer.len() - self.state.position;
        let has_doubled = unread.leading_zeros() > (unread + text.len()).leading_zeros();
        self.is_waiting =
            unread > LONG_TOKEN && !has_doubled && !text.contains('\n') && !text.trim_end().ends_with(';');
        self.buffer.push_str(text);
    }

    /// Says that no more input will come, so the last statement needs no `;`.
    pub fn finish(&mut self) {
        (self.complete, self.is_waiting) = (true, false);
    }

    /// The next statement that has arrived in full. Empty statements are skipped.
    pub fn next_statement(&mut self) -> Option<StatementText> {
        if self.is_waiting {
            return None;
        }
        loop {
            let state = &mut self.state;
            let mut ahead = Lookahead { text: &self.buffer, position: state.position, complete: self.complete };
            // Most gaps are one space, which needs no rewriting.
            if self.buffer.as_bytes().get(ahead.position) == Some(&b' ') {
                ahead.position += 1;
                state.position += 1;
            }
            while ahead.eat_blank().ok()? {
                let blank = Span::new(std::mem::replace(&mut state.position, ahead.position), ahead.position);
                match self.buffer.as_bytes()[blank.start] {
                    b' ' | b'\n' | b'\\' => {}
                    ESCAPE => state.refuse_terminal_code(blank),
                    _ if state.start.is_some() => state.rewrites.push((blank, ' ')),
                    _ => {}
                }
            }
            let at_end = ahead.position == self.buffer.len();
            if state.start.is_none()
                && !at_end
                && self.takes_quoted_lines
                && let Some(line) = quoted_line(ahead).ok()?
            {
                state.position = line.end;
                match line.value {
                    Some(value) => {
                        return Some(StatementText::quoted(
                            &self.buffer[value.start..value.end],
                            self.offset + value.start,
                        ));
                    }
                    None => continue,
                }
            }
            let unfinished = at_end && state.wants_more();
            let cut = if at_end {
                state.start?;
                Some(state.cut_at_end(&self.buffer))
            } else {
                let cut = state.read_token(ahead).ok()?;
                cut.and_then(|cut| state.unless_in_block(cut))
            };
            if let Some(cut) = cut
                && let Some(statement) = self.take_statement(cut, unfinished)
            {
                return Some(statement);
            }
        }
    }

    fn take_statement(&mut self, cut: Cut, unfinished: bool) -> Option<StatementText> {
        let state = std::mem::replace(&mut self.state, State::at(cut.resume));
        let mut copied = state.start?;
        let offset = self.offset + copied;
        let mut text = String::with_capacity(cut.end - copied);
        for (span, replacement) in state.rewrites.into_iter().filter(|(span, _)| span.end <= cut.end) {
            text.push_str(&self.buffer[copied..span.start]);
            text.extend(std::iter::repeat_n(replacement, span.end - span.start));
            copied = span.end;
        }
        text.push_str(&self.buffer[copied..cut.end]);
        if text.contains('\\') {
            text = join_continued_lines(&text);
        }
        let problem = state.problem.map(|problem| Problem {
            span: Span::new(self.offset + problem.span.start, self.offset + problem.span.end),
            ..problem
        });
        Some(StatementText {
            source: Arc::new(Source { text, offset }),
            problem,
            unfinished,
            token_count: state.token_count,
        })
    }
}
