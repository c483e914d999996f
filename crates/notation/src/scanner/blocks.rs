//! Follows `do ... end` and `then ... end`, inside which a `;` does not end the statement.
//!
//! These words are not reserved, so each is told from a variable by its neighbours, as in `grammar.pest`.

use super::lookahead::{Lookahead, Starved};
use crate::source::{MAX_DEPTH, Problem, Span};
use crate::words::{is_name_start, joins_operands};

/// What the last token outside a literal was.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Role {
    /// An operand has to follow.
    #[default]
    Operator,
    Operand,
    /// A variable or a prefix operator; also a string, which may be a file name before an operand.
    Either,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// An `if`, a `for` or a `while` that waits for its `then` or `do`.
    Header,
    Block,
    /// `do (...)`, which is a block only if its `end` comes before any `;`.
    Doubtful,
}

struct Open {
    kind: Kind,
    word: Span,
    /// How many brackets are open around it.
    depth: usize,
}

#[derive(Default)]
pub struct Blocks {
    open: Vec<Open>,
}

impl Blocks {
    pub fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    /// Follows `word` at `span`, which comes after the token `previous` of the given `role`, and gives the role of
    /// `word` if it is a part of a program. `ahead` stands just after it.
    pub fn follow(
        &mut self,
        word: Span,
        (previous, role): (&str, Role),
        depth: usize,
        mut ahead: Lookahead,
    ) -> Result<Option<Role>, Starved> {
        let innermost = self.open.last().map(|open| open.kind);
        let ends_header = role == Role::Operand || role == Role::Either && innermost == Some(Kind::Header);
        let ends_branch = match previous {
            ";" | "do" | "then" | "else" => true,
            "if" | "while" | "in" | "and" | "or" | "mod" if innermost == Some(Kind::Header) => false,
            _ => role != Role::Operator,
        };
        let kind = match &ahead.text[word.start..word.end] {
            "then" | "do" if ends_header => {
                let header = self.open.pop_if(|open| open.kind == Kind::Header);
                self.open.push(Open { kind: Kind::Block, word: header.map_or(word, |header| header.word), depth });
                return Ok(Some(Role::Operator));
            }
            closing @ ("else" | "end")
                if ends_branch && self.open.iter().rev().any(|open| open.kind != Kind::Header) =>
            {
                ahead.skip_gap()?;
                if ahead.eat(":=")? {
                    return Ok(None);
                } else if closing == "else" {
                    return Ok(Some(Role::Operator));
                }
                while self.open.pop().is_some_and(|open| open.kind == Kind::Header) {}
                return Ok(Some(Role::Operand));
            }
            "if" | "for" | "while" => what_starts(ahead)?.map(|_| Kind::Header),
            "do" if !matches!(previous, "last" | "any") => what_starts(ahead)?,
            _ => None,
        };
        self.open.extend(kind.map(|kind| Open { kind, word, depth }));
        Ok((kind == Some(Kind::Block)).then_some(Role::Operator))
    }

    /// Forgets what was opened inside brackets that have closed, so that `depth` are left.
    pub fn leave_brackets(&mut self, depth: usize) {
        while self.open.pop_if(|open| open.depth > depth).is_some() {}
    }

    /// At a `;`: how many brackets are open around the block that it stands in, if any.
    pub fn end_statement(&mut self) -> Option<usize> {
        while self.open.pop_if(|open| open.kind != Kind::Block).is_some() {}
        self.open.last().map(|block| block.depth)
    }

    pub fn is_inside(&self) -> bool {
        self.open.iter().rev().any(|open| open.kind == Kind::Block)
    }

    pub fn too_deep(&self) -> Option<Problem> {
        self.open.get(MAX_DEPTH).filter(|open| open.kind == Kind::Block).map(|open| Problem::too_deep(open.word))
    }

    /// The mistake, if the input ends here.
    pub fn unclosed(&self, text: &str) -> Option<Problem> {
        let word = self.open.iter().rfind(|open| open.kind == Kind::Block)?.word;
        let problem = Problem::new(word, format!("this `{}` has no `end`", &text[word.start..word.end]));
        Some(problem.with_help("each `if`, `for`, `while` and `do` block needs an `end` of its own"))
    }
}

/// What a `do` before `ahead` would open.
fn what_starts(mut ahead: Lookahead) -> Result<Option<Kind>, Starved> {
    Ok(match ahead.skip_gap()? {
        Some(byte) if is_name_start(byte) => (!joins_operands(ahead.take_name()?)).then_some(Kind::Block),
        Some(b'0'..=b'9' | b'{' | b'"' | b'$') => Some(Kind::Block),
        Some(b'(' | b'-' | b'[' | b'<') => Some(Kind::Doubtful),
        _ => None,
    })
}
