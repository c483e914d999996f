//! A parsed file, and a region in it.

use std::sync::Arc;

use zpoly_notation::ReadError;

use crate::from_c::options::Corners;
use crate::from_c::preprocess::Directive;
use crate::from_c::syntax::{Program, Stmt, Tokens};
use crate::source::File;

pub struct Unit {
    pub program: Program,
    pub directives: Vec<Directive>,
    pub file: Arc<File>,
    /// The offset of each line in the file's text.
    pub line_starts: Vec<usize>,
    pub corners: Corners,
}

/// Statements that follow each other in one block. There is at least one.
pub struct Region<'a> {
    pub function: &'a str,
    /// The body of that function.
    pub body: &'a Stmt,
    pub statements: &'a [Stmt],
    /// Whether a loop is around it.
    pub is_repeated: bool,
}

impl Region<'_> {
    pub fn tokens(&self) -> Tokens {
        self.statements[0].tokens.start..self.statements[self.statements.len() - 1].tokens.end
    }
}

impl Unit {
    /// The line of a token, counted from 1.
    pub fn line(&self, token: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= self.program.tokens[token].place.span.start)
    }

    /// The error for a statement that the grammar does not accept.
    pub fn unparsed(&self, statement: &Stmt) -> ReadError {
        let tokens = statement.unlabelled();
        let message = format!("{} is no statement of C that zpoly can read", self.program.quoted(&tokens));
        self.program.unknown(&tokens, message)
    }
}
