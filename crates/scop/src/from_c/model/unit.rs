//! A parsed file, and a region in it.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use zpoly_notation::ReadError;
use zpoly_notation::syntax::Span;

use super::effects::Effects;
use super::surroundings::Surroundings;
use super::threads::ThreadState;
use crate::from_c::options::Corners;
use crate::from_c::preprocess::{Doubts, Pragma};
use crate::from_c::program::Program;
use crate::from_c::syntax::Stmt;
use crate::from_c::token::Tokens;
use crate::source::File;

pub struct Unit {
    pub program: Program,
    /// See [`Preprocessed`](crate::from_c::preprocess::Preprocessed) for these four.
    pub directives: Vec<Span>,
    pub pragmas: Vec<Pragma>,
    pub doubts: Doubts,
    pub renumberings: Vec<(usize, usize)>,
    pub thread_state: ThreadState,
    /// The name and the tokens of each function that has a body, in order.
    pub definitions: Vec<(Rc<str>, Tokens)>,
    /// Those of the functions that have been asked about.
    pub effects: RefCell<FxHashMap<Rc<str>, Rc<Effects>>>,
    pub file: Arc<File>,
    /// The offset of each line in the file's text.
    pub line_starts: Vec<usize>,
    pub corners: Corners,
}

/// Statements that follow each other in one block. There is at least one.
#[derive(Clone, Copy)]
pub struct Region<'a> {
    pub surroundings: &'a Surroundings<'a>,
    /// The statements around it, outermost first.
    pub enclosing: &'a [&'a Stmt],
    pub statements: &'a [Stmt],
    /// The token after its `#pragma scop`, if the user has chosen it. Labels may stand before that pragma.
    pub mark: Option<usize>,
}

impl Region<'_> {
    pub fn tokens(&self) -> Tokens {
        self.mark.unwrap_or(self.statements[0].tokens.start)..self.statements[self.statements.len() - 1].tokens.end
    }
}

impl Unit {
    /// The line of a token, counted from 1.
    pub fn line(&self, token: usize) -> usize {
        self.line_at(self.program.tokens[token].place.span.start)
    }

    pub fn line_at(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    /// The value of `__LINE__` at a byte of the text.
    pub fn presumed_line(&self, offset: usize) -> usize {
        let last = self.renumberings[..self.renumberings.partition_point(|&(end, _)| end <= offset)].last();
        self.line_at(offset) + last.map_or(0, |&(_, number)| number) - last.map_or(0, |&(end, _)| self.line_at(end) + 1)
    }

    /// The pragmas that have between `first` and `last` tokens before them.
    pub fn pragmas_at(&self, first: usize, last: usize) -> impl Iterator<Item = &Pragma> {
        let start = self.pragmas.partition_point(|pragma| pragma.token < first);
        self.pragmas[start..].iter().take_while(move |pragma| pragma.token <= last)
    }

    /// The tokens of the function that `token` is in, unless it is the first.
    pub fn definition_around(&self, token: usize) -> Option<&Tokens> {
        let before = &self.definitions[..self.definitions.partition_point(|(_, tokens)| tokens.start < token)];
        before.last().map(|(_, tokens)| tokens).filter(|tokens| token < tokens.end)
    }

    /// The error for a statement that the grammar does not accept.
    pub fn unparsed(&self, statement: &Stmt) -> ReadError {
        let tokens = statement.unlabelled();
        let message = format!("{} is no statement of C that zpoly can read", self.program.quoted(&tokens));
        self.program.unknown(&tokens, message)
    }
}
