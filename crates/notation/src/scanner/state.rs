//! Follows one statement token by token, to find where it ends.

use super::angles::{Progress, opens_literal};
use super::blocks::{Blocks, Role};
use super::lookahead::{Lookahead, Starved};
use crate::source::{MAX_DEPTH, Problem, Span};
use crate::words::{is_keyword, is_name_start, is_notation_keyword, joins_operands};

/// What is known of the statement being read. Positions are in the buffer.
#[derive(Default)]
pub struct State {
    pub position: usize,
    pub start: Option<usize>,
    /// The last two tokens, the latest first.
    tokens: [Span; 2],
    pub token_count: usize,
    role: Role,
    depth: usize,
    literal: Option<OpenLiteral>,
    blocks: Blocks,
    /// What the parser gets to see instead: braces for the `< >` of a literal, and spaces for
    /// comments and unusual white space.
    pub rewrites: Vec<(Span, char)>,
    has_matrix: bool,
    pub problem: Option<Problem>,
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
pub struct Cut {
    pub end: usize,
    pub resume: usize,
}

impl Cut {
    fn at(end: usize) -> Option<Cut> {
        Some(Cut { end, resume: end })
    }
}

impl State {
    /// The state before a statement.
    pub fn at(position: usize) -> State {
        State { position, ..State::default() }
    }

    pub fn wants_more(&self) -> bool {
        self.problem.is_none()
            && (self.depth > 0 || self.role == Role::Operator || self.has_matrix || !self.blocks.is_empty())
    }

    pub fn refuse_terminal_code(&mut self, code: Span) {
        if self.start.is_none() {
            (self.start, self.tokens[0]) = (Some(code.start), code);
        }
        self.rewrites.push((code, ' '));
        let help = "it starts a terminal's colour code; remove the codes, or save the text without colours";
        self.problem.get_or_insert_with(|| Problem::new(code, "an escape character cannot stand here").with_help(help));
    }

    pub fn cut_at_end(&mut self, text: &str) -> Cut {
        let end = self.tokens[0].end;
        let cut = self.abandon_literal(text, end).filter(|_| !self.blocks.is_inside());
        self.problem = self.problem.take().or_else(|| self.blocks.unclosed(text));
        cut.unwrap_or(Cut { end, resume: end })
    }

    /// Inside a block, a cut ends only the inner statement. So a mistake there fails the whole block, and none of its
    /// statements runs by itself.
    pub fn unless_in_block(&mut self, cut: Cut) -> Option<Cut> {
        if !self.blocks.is_inside() {
            return Some(cut);
        }
        self.rewrites.truncate(self.rewrites.partition_point(|(span, _)| span.end <= cut.resume));
        (self.position, self.literal, self.role) = (cut.resume, None, Role::Operand);
        self.tokens = [Span::new(cut.resume, cut.resume); 2];
        self.depth = self.blocks.end_statement().unwrap_or(0);
        None
    }

    /// Reads the token at `ahead`. The state changes only if the whole token has arrived.
    pub fn read_token(&mut self, mut ahead: Lookahead) -> Result<Option<Cut>, Starved> {
        let start = ahead.position;
        match ahead.text.as_bytes()[start] {
            // Most of a script is terms between braces. They end nothing, so a run of them is one token here.
            byte if byte.is_ascii_alphanumeric()
                && self.literal.as_ref().is_some_and(|open| open.progress.is_none()) =>
            {
                ahead.position = end_of_plain_run(ahead)?;
                self.token_count += ahead.position - start - 1;
            }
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
            self.token_count += 1;
        }
        Ok(cut)
    }

    fn outside(&mut self, span: Span, ahead: &mut Lookahead) -> Result<Option<Cut>, Starved> {
        let text = ahead.text;
        let token = &text[span.start..span.end];
        let previous = &text[self.tokens[0].start..self.tokens[0].end];
        self.role = match token.as_bytes()[0] {
            b';' => {
                let Some(depth) = self.blocks.end_statement() else {
                    return Ok(Some(Cut { end: span.start, resume: span.end }));
                };
                self.depth = depth;
                Role::Operator
            }
            b':' if token == ":="
                && !self.blocks.is_inside()
                && self.role == Role::Either
                && self.starts_line(text) =>
            {
                let end = self.tokens[1].end;
                if self.depth == 0 {
                    self.problem.get_or_insert(Problem::missing_semicolon(self.tokens[1]));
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
                self.blocks.leave_brackets(self.depth);
                Role::Operand
            }
            b'+' | b'*' if previous == "^" => Role::Operand,
            b'0'..=b'9' => {
                self.has_matrix |= self.role == Role::Operand && previous.starts_with(|c: char| c.is_ascii_digit());
                Role::Operand
            }
            b'"' => Role::Either,
            _ if is_keyword(token) || self.role == Role::Operand && joins_operands(token) => Role::Operator,
            _ if let Some(role) = self.blocks.follow(span, (previous, self.role), self.depth, *ahead)? => {
                self.problem = self.problem.take().or_else(|| self.blocks.too_deep());
                role
            }
            byte if is_name_start(byte) => {
                let is_infix = self.role == Role::Either && joins_operands(token) && {
                    let mut after = *ahead;
                    after.skip_gap()?.is_none_or(|next| next == b'<' && !is_notation_keyword(token))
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
            self.problem.get_or_insert_with(|| Problem::too_deep(span));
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
        let follows_line_start = token == ":=" && self.starts_line(text);
        let Some(literal) = &mut self.literal else { return Ok(None) };
        // A cut before the literal's own opener would read it again, without end.
        let is_assignment = follows_line_start && self.tokens[0].start > literal.opener;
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
                && progress.closes_literal(ahead, !self.blocks.is_empty())? =>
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

/// Where a run of terms and flat tuples ends, with the `:` between them. It starts with a letter or a digit.
fn end_of_plain_run(mut ahead: Lookahead) -> Result<usize, Starved> {
    let (mut end, mut is_in_tuple) = (ahead.position, false);
    while let Some(byte) = ahead.peek()? {
        ahead.position += 1;
        match byte {
            b'*'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'<'..=b'>' | b'_' | b'\'' => {}
            b' ' => continue,
            b'[' if !is_in_tuple => is_in_tuple = true,
            b']' if is_in_tuple => is_in_tuple = false,
            b':' if ahead.peek()? == Some(b' ') => {}
            _ => break,
        }
        if !is_in_tuple {
            end = ahead.position;
        }
    }
    Ok(end)
}

/// Whether the text after a `;` looks like a piece of a literal, as opposed to a statement.
fn piece_follows(mut ahead: Lookahead) -> Result<bool, Starved> {
    ahead.skip_gap()?;
    ahead.take_name()?;
    Ok(matches!(ahead.skip_gap()?, Some(b'[' | b':')) && !ahead.eat(":=")?)
}
