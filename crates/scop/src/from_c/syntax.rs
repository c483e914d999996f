//! Expressions and statements of C, in which every name is resolved.
//!
//! Each node knows its tokens, as positions in the preprocessed file.

use std::rc::Rc;

use zpoly_sets::num::Int;

use super::token::Tokens;
use super::types::{IntegerType, Type, VariableId};

pub struct Expr {
    pub kind: ExprKind,
    pub tokens: Tokens,
}

pub enum ExprKind {
    Integer(Int, IntegerType),
    /// Any other constant: a floating number, a string, the name of a function.
    Literal,
    Variable(VariableId),
    Undeclared,
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<Expr>, Box<Expr>),
    Conditional(Box<Expr>, Box<Expr>, Box<Expr>),
    /// `target = value`, or with an operator as in `+=`.
    Assign(Option<Binary>, Box<Expr>, Box<Expr>),
    /// `++` or `--`, whose `amount` is 1 or -1.
    Step {
        target: Box<Expr>,
        amount: i64,
        is_postfix: bool,
    },
    Cast(Type, Box<Expr>),
    Address(Box<Expr>),
    /// `array[subscript]`. Without a subscript it is `*array`.
    Index(Box<Expr>, Option<Box<Expr>>),
    Member(Box<Expr>, Rc<str>),
    /// The name is empty for a call through a pointer.
    Call(Rc<str>, Vec<Expr>),
    /// An initialiser in braces.
    List(Vec<Expr>),
    /// Something that no region may hold, and what to call it.
    Refused(&'static str),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unary {
    Plus,
    Minus,
    Not,
    Complement,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    Compare(Comparison),
    And,
    Or,
    Comma,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Equal,
    NotEqual,
}

impl Expr {
    /// The variable at the root of a chain of subscripts and members, with its token.
    pub fn root(&self) -> Option<(usize, VariableId)> {
        match &self.kind {
            // Parentheses may stand around the name.
            ExprKind::Variable(variable) => Some((self.tokens.start + self.tokens.len() / 2, *variable)),
            ExprKind::Index(inner, _) | ExprKind::Member(inner, _) => inner.root(),
            _ => None,
        }
    }
}

pub struct Stmt {
    pub kind: StmtKind,
    /// With its labels.
    pub tokens: Tokens,
    /// The token of each label's name. A `:` follows it.
    pub labels: Vec<usize>,
}

pub enum StmtKind {
    Expression(Expr),
    /// The variables with their initialisers. There are none if it declares a type or a function.
    Declaration(Vec<(VariableId, Option<Expr>)>),
    /// Also `;`, and `do { ... } while (0)`.
    Block(Vec<Stmt>),
    If(Expr, Box<Stmt>, Option<Box<Stmt>>),
    For(Box<For>),
    /// A `while` or a `do` loop, with what to call it, its condition and its body.
    While(&'static str, Expr, Box<Stmt>),
    Switch(Expr, Box<Stmt>),
    /// Labels of which the last is a `case` or a `default`. In a block they count as a statement of their own.
    Case,
    Continue,
    Break,
    Return(Option<Expr>),
    /// Something that no region may hold, and what to call it.
    Refused(&'static str),
    /// Tokens that the grammar does not accept.
    Unparsed,
}

pub struct For {
    pub start: Stmt,
    pub condition: Option<Expr>,
    pub step: Option<Expr>,
    pub body: Stmt,
}

impl Stmt {
    /// The lists of statements directly inside it.
    pub fn parts(&self) -> Vec<&[Stmt]> {
        let one = std::slice::from_ref;
        match &self.kind {
            StmtKind::Block(statements) => vec![statements],
            StmtKind::If(_, then, otherwise) => [&**then].into_iter().chain(otherwise.as_deref()).map(one).collect(),
            StmtKind::For(header) => vec![one(&header.body)],
            StmtKind::While(_, _, body) | StmtKind::Switch(_, body) => vec![one(body)],
            _ => Vec::new(),
        }
    }

    pub fn is_loop(&self) -> bool {
        matches!(self.kind, StmtKind::For(_) | StmtKind::While(..))
    }

    /// Whether it has a `break` that leaves it.
    pub fn has_break(&self) -> bool {
        let keeps = self.is_loop() || matches!(self.kind, StmtKind::Switch(..));
        matches!(self.kind, StmtKind::Break) || !keeps && self.parts().into_iter().flatten().any(Stmt::has_break)
    }

    /// Whether it has a `continue` that leaves it.
    pub fn has_continue(&self) -> bool {
        let has_inner = || self.parts().into_iter().flatten().any(Stmt::has_continue);
        matches!(self.kind, StmtKind::Continue) || !self.is_loop() && has_inner()
    }

    /// The first statement in it, or itself, that the grammar does not know.
    pub fn first_unparsed(&self) -> Option<&Stmt> {
        let inner = || self.parts().into_iter().flatten().find_map(Stmt::first_unparsed);
        matches!(self.kind, StmtKind::Unparsed).then_some(self).or_else(inner)
    }

    /// How deep `for` loops nest in it.
    pub fn loop_depth(&self) -> usize {
        let inner = self.parts().into_iter().flatten().map(Stmt::loop_depth).max().unwrap_or(0);
        inner + usize::from(matches!(self.kind, StmtKind::For(_)))
    }

    /// The tokens after its labels.
    pub fn unlabelled(&self) -> Tokens {
        self.labels.last().map_or(self.tokens.start, |label| label + 2)..self.tokens.end
    }
}
