//! Cuts input into statements as it arrives.
//!
//! A statement ends at a `;` outside a literal. The scanner also ends one where a mistake shows
//! that the next has begun, so that each mistake costs one statement and gives one message.
//!
//! Invariant: the state is that of the last whole token, so more input never means starting over.

mod angles;
mod lookahead;

use super::syntax::{Problem, Span};
use super::words::{is_keyword, is_name_start, joins_operands};
use angles::{Progress, opens_literal};
use lookahead::{Lookahead, Starved};

/// How deep brackets and operators may nest.
pub const MAX_DEPTH: usize = 500;

pub fn too_deep(span: Span) -> Problem {
    Problem::new(span, format!("this is nested more than {MAX_DEPTH} levels deep"))
        .with_help("give the inner parts names with `:=`")
}

/// The text of one statement, ready for the parser.
#[derive(Debug)]
pub struct StatementText {
    /// The user's text at the same positions, with `{ }` for `< >`, no comments, and continued lines joined.
    pub(super) text: String,
    /// Where the text starts in the whole input.
    pub(super) offset: usize,
    /// A mistake that the scanner found.
    pub(super) problem: Option<Problem>,
    /// Whether the input ended where the statement could not.
    unfinished: bool,
}

impl StatementText {
    pub fn span(&self) -> Span {
        Span::new(self.offset, self.offset + self.text.len())
    }

    /// The text of a span in this statement.
    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.start - self.offset..span.end - self.offset]
    }

    /// The name before `:=`, even if the rest is wrong.
    pub fn target(&self) -> Option<&str> {
        let mut ahead = Lookahead { text: &self.text, position: 0, complete: true };
        let name = ahead.take_name().ok()?;
        ahead.skip_gap().ok()?;
        (!name.is_empty() && ahead.eat(":=").ok()?).then_some(name)
    }
}

/// Whether `text` stops in the middle of a statement. A missing last `;` does not count.
pub fn is_unfinished(text: &str) -> bool {
    let mut scanner = Scanner::over(text);
    std::iter::from_fn(|| scanner.next_statement()).any(|statement| statement.unfinished)
}

#[derive(Default)]
pub struct Scanner {
    buffer: String,
    /// How many bytes of input came before `buffer`.
    offset: usize,
    complete: bool,
    state: State,
}

/// What is known of the statement being read. Positions are in the buffer.
#[derive(Default)]
struct State {
    position: usize,
    start: Option<usize>,
    /// The last two tokens, the latest first.
    tokens: [Span; 2],
    role: Role,
    depth: usize,
    literal: Option<OpenLiteral>,
    /// What the parser gets to see instead: braces for the `< >` of a literal, and spaces for
    /// comments and unusual white space.
    rewrites: Vec<(Span, char)>,
    has_matrix: bool,
    problem: Option<Problem>,
}

/// What the last token outside a literal was.
#[derive(Clone, Copy, Default, PartialEq)]
enum Role {
    /// An operand has to follow.
    #[default]
    Operator,
    Operand,
    /// A variable or a prefix operator; also a string, which may be a file name before an operand.
    Either,
}

struct OpenLiteral {
    opener: usize,
    outer_depth: usize,
    /// For a literal in angle brackets.
    progress: Option<Progress>,
    /// Only a schedule tree has strings, and braces inside it.
    is_tree: bool,
    /// Where the statement ends if the literal is never closed: at the first `;` that no tuple
    /// follows, or else at the last `;`.
    fallback: Option<usize>,
    fallback_is_final: bool,
}

/// A statement's end, and where to go on.
struct Cut {
    end: usize,
    resume: usize,
}

impl Cut {
    fn at(end: usize) -> Option<Cut> {
        Some(Cut { end, resume: end })
    }
}

impl Scanner {
    pub fn new() -> Scanner {
        Scanner::default()
    }

    /// A scanner whose whole input is `text`.
    pub fn over(text: &str) -> Scanner {
        Scanner { buffer: text.to_owned(), complete: true, ..Scanner::new() }
    }

    /// Adds text to the input.
    pub fn push(&mut self, text: &str) {
        if self.state.start.is_none() && 2 * self.state.position >= self.buffer.len() {
            self.offset += self.state.position;
            self.buffer.drain(..self.state.position);
            self.state = State::default();
        }
        self.buffer.push_str(text);
    }

    /// Says that no more input will come, so the last statement needs no `;`.
    pub fn finish(&mut self) {
        self.complete = true;
    }

    /// The next statement that has arrived in full. Empty statements are skipped.
    pub fn next_statement(&mut self) -> Option<StatementText> {
        loop {
            let state = &mut self.state;
            let mut ahead = Lookahead { text: &self.buffer, position: state.position, complete: self.complete };
            while ahead.eat_blank().ok()? {
                let blank = Span::new(std::mem::replace(&mut state.position, ahead.position), ahead.position);
                if !matches!(self.buffer.as_bytes()[blank.start], b' ' | b'\n' | b'\\') && state.start.is_some() {
                    state.rewrites.push((blank, ' '));
                }
            }
            let at_end = ahead.position == self.buffer.len();
            let unfinished = at_end && state.wants_more();
            let cut = if at_end {
                state.start?;
                state.abandon_literal(&self.buffer, state.tokens[0].end).or(Cut::at(state.tokens[0].end))
            } else {
                state.read_token(ahead).ok()?
            };
            if let Some(cut) = cut
                && let Some(statement) = self.take_statement(cut, unfinished)
            {
                return Some(statement);
            }
        }
    }

    fn take_statement(&mut self, cut: Cut, unfinished: bool) -> Option<StatementText> {
        let state = std::mem::replace(&mut self.state, State { position: cut.resume, ..State::default() });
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
        Some(StatementText { text, offset, problem, unfinished })
    }
}

impl State {
    fn wants_more(&self) -> bool {
        self.problem.is_none() && (self.depth > 0 || self.role == Role::Operator || self.has_matrix)
    }

    /// Reads the token at `ahead`. The state changes only if the whole token has arrived.
    fn read_token(&mut self, mut ahead: Lookahead) -> Result<Option<Cut>, Starved> {
        let start = ahead.position;
        match ahead.text.as_bytes()[start] {
            byte if is_name_start(byte) => _ = ahead.take_name()?,
            b'0'..=b'9' => _ = ahead.take_while(|byte| byte.is_ascii_digit())?,
            b'"' => {
                ahead.position += 1;
                ahead.skip_line_until(b'"')?;
                if !ahead.eat("\"")? {
                    self.start.get_or_insert(start);
                    let problem = Problem::new(Span::new(start, start + 1), "this string is never closed");
                    self.problem.get_or_insert(problem.with_help("add `\"` before the end of the line"));
                    return Ok(Cut::at(ahead.position));
                }
            }
            b'-' if ahead.eat("->")? => {}
            b':' if ahead.eat(":=")? => {}
            _ => _ = ahead.next_char()?,
        }
        let span = Span::new(start, ahead.position);
        let cut = if self.literal.is_some() { self.in_literal(span, ahead)? } else { self.outside(span, &mut ahead)? };
        if cut.is_none() {
            self.start.get_or_insert(start);
            self.tokens = [Span::new(start, ahead.position), self.tokens[0]];
            self.position = ahead.position;
        }
        Ok(cut)
    }

    fn outside(&mut self, span: Span, ahead: &mut Lookahead) -> Result<Option<Cut>, Starved> {
        let text = ahead.text;
        let token = &text[span.start..span.end];
        let previous = &text[self.tokens[0].start..self.tokens[0].end];
        self.role = match token.as_bytes()[0] {
            b';' => return Ok(Some(Cut { end: span.start, resume: span.end })),
            b':' if token == ":=" && self.role == Role::Either && self.starts_line(text) => {
                let end = self.tokens[1].end;
                if self.depth == 0 {
                    self.problem.get_or_insert(missing_semicolon(self.tokens[1]));
                }
                return Ok(Cut::at(end));
            }
            b'{' => self.open_literal(span, None),
            b'<' if self.role == Role::Operator || self.role == Role::Either && opens_literal(previous, *ahead)? => {
                self.rewrites.push((span, '{'));
                self.open_literal(span, Some(Progress::Tuples))
            }
            b'<' => {
                ahead.eat("<")?;
                Role::Operator
            }
            b'(' | b'[' => {
                self.descend(span);
                Role::Operator
            }
            b')' | b']' | b'}' => {
                self.depth = self.depth.saturating_sub(1);
                Role::Operand
            }
            b'+' if previous == "^" => Role::Operand,
            b'0'..=b'9' => {
                self.has_matrix |= self.role == Role::Operand && previous.starts_with(|c: char| c.is_ascii_digit());
                Role::Operand
            }
            b'"' => Role::Either,
            _ if is_keyword(token) || self.role == Role::Operand && joins_operands(token) => Role::Operator,
            byte if is_name_start(byte) => {
                let is_infix = self.role == Role::Either && joins_operands(token) && {
                    let mut after = *ahead;
                    matches!(after.skip_gap()?, Some(b'<') | None)
                };
                if is_infix { Role::Operator } else { Role::Either }
            }
            _ => Role::Operator,
        };
        Ok(None)
    }

    /// Whether the last token is the first on its line, and not the first of the statement.
    fn starts_line(&self, text: &str) -> bool {
        self.start.is_some_and(|start| start < self.tokens[0].start)
            && text[self.tokens[1].end..self.tokens[0].start].contains('\n')
    }

    fn descend(&mut self, span: Span) {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            self.problem.get_or_insert_with(|| too_deep(span));
        }
    }

    fn open_literal(&mut self, span: Span, progress: Option<Progress>) -> Role {
        self.literal = Some(OpenLiteral {
            opener: span.start,
            outer_depth: self.depth,
            progress,
            is_tree: false,
            fallback: None,
            fallback_is_final: false,
        });
        self.descend(span);
        Role::Operand
    }

    fn in_literal(&mut self, span: Span, ahead: Lookahead) -> Result<Option<Cut>, Starved> {
        let text = ahead.text;
        let token = &text[span.start..span.end];
        let is_assignment = token == ":=" && self.starts_line(text);
        let Some(literal) = &mut self.literal else { return Ok(None) };
        let depth = self.depth - literal.outer_depth - 1;
        let mut closes = false;
        match token.as_bytes()[0] {
            b'"' => literal.is_tree |= literal.fallback.is_none(),
            b';' if literal.is_tree => return Ok(Some(Cut { end: span.start, resume: span.end })),
            b';' if !literal.fallback_is_final => {
                literal.fallback_is_final = depth == 0 && !piece_follows(ahead)?;
                literal.fallback = Some(span.start);
            }
            b':' if is_assignment || token == ":=" && literal.fallback.is_some() => {
                return Ok(self.abandon_literal(text, self.tokens[1].end));
            }
            b'{' if !literal.is_tree && literal.fallback.is_some() => return Ok(self.abandon_literal(text, span.start)),
            b'<' if literal.fallback.is_some() && text.as_bytes()[self.tokens[0].start] == b';' => {
                return Ok(self.abandon_literal(text, span.start));
            }
            b'(' | b'[' | b'{' => self.descend(span),
            b'}' if !literal.is_tree || depth == 0 => closes = true,
            b')' | b']' | b'}' if depth > 0 => self.depth -= 1,
            b'>' if depth == 0
                && let Some(progress) = literal.progress
                && progress.closes_literal(ahead)? =>
            {
                self.rewrites.push((span, '}'));
                closes = true;
            }
            _ => {}
        }
        if let Some(literal) = self.literal.take_if(|_| closes) {
            self.depth = literal.outer_depth;
        } else if let Some(OpenLiteral { progress: Some(progress), .. }) = &mut self.literal {
            *progress = progress.after(token, depth);
        }
        Ok(None)
    }

    /// Ends the statement inside a literal that is never closed: at one of its `;`, or at `end`.
    fn abandon_literal(&mut self, text: &str, end: usize) -> Option<Cut> {
        let literal = self.literal.take()?;
        let (opener, closer) = if text.as_bytes()[literal.opener] == b'<' { ('<', '>') } else { ('{', '}') };
        let span = Span::new(literal.opener, literal.opener + 1);
        let problem = Problem::new(span, format!("this `{opener}` is never closed"));
        self.problem.get_or_insert(problem.with_help(format!("add `{closer}` after the last constraint")));
        Cut::at(literal.fallback.unwrap_or(end))
    }
}

/// Whether the text after a `;` looks like a piece of a literal, as opposed to a statement.
fn piece_follows(mut ahead: Lookahead) -> Result<bool, Starved> {
    ahead.skip_gap()?;
    ahead.take_name()?;
    Ok(matches!(ahead.skip_gap()?, Some(b'[' | b':')) && !ahead.eat(":=")?)
}

pub fn missing_semicolon(after: Span) -> Problem {
    Problem::new(after, "`;` is missing after this").with_help("end each statement with `;`")
}

/// Removes each backslash that ends a line. Spaces make up for it at the next gap, so that later
/// positions stay true.
fn join_continued_lines(text: &str) -> String {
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
