//! A C file as a syntax tree in which every name is resolved and every variable has its type.
//!
//! Each node knows its tokens, as positions in the preprocessed file.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use zpoly_notation::ReadError;
use zpoly_notation::syntax::Problem;
use zpoly_sets::num::Int;

use super::token::{Place, Token, spelling};
use super::types::IntegerType;

pub type Tokens = Range<usize>;
/// A position in [`Program::variables`].
pub type VariableId = usize;

#[derive(Default)]
pub struct Program {
    pub tokens: Vec<Token>,
    pub variables: Vec<Declared>,
    pub functions: FxHashMap<Rc<str>, Function>,
    /// The members of each structure and union.
    pub records: Vec<Vec<(Rc<str>, Type)>>,
    /// The variable that each token names, apart from declarations.
    pub mentions: BTreeMap<usize, VariableId>,
    /// Those of the mentions that assign to the variable itself or take its address.
    pub changes: BTreeMap<usize, VariableId>,
    /// The name of the function at each call. It is empty where the callee is unknown.
    pub calls: BTreeMap<usize, Rc<str>>,
    /// The label of each `goto`.
    pub jumps: BTreeMap<usize, Rc<str>>,
    /// The headers that were not found, which may be why a name is unknown.
    pub missing_headers: Vec<String>,
}

pub struct Declared {
    pub name: Rc<str>,
    pub of_type: Type,
    pub storage: Storage,
    /// The token of its name in the declaration.
    pub token: usize,
    /// From its first mention to its last.
    pub mentioned: Option<Tokens>,
    pub is_changed: bool,
    pub is_address_taken: bool,
    /// Its value, if it is a `const` integer with a constant initialiser.
    pub constant: Option<Int>,
    /// The variable of an outer scope that it hides.
    pub shadows: Option<VariableId>,
    /// Whether another variable hides it somewhere.
    pub is_hidden: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    /// It outlives every call: it is declared outside functions, or `static`.
    Static,
    Local,
    Parameter,
}

#[derive(Default)]
pub struct Function {
    /// Empty if no declaration lists them.
    pub parameters: Vec<VariableId>,
    pub result: Type,
    /// `__attribute__((const))`: it touches no memory.
    pub is_const: bool,
    /// `__attribute__((pure))`: it only reads memory.
    pub is_pure: bool,
    pub body: Option<Stmt>,
}

#[derive(Clone, Default)]
pub struct Type {
    pub kind: TypeKind,
    /// For a type that is no pointer, array or function: how to write it, without qualifiers.
    pub spelling: Rc<str>,
    pub is_const: bool,
    pub is_volatile: bool,
    pub is_restrict: bool,
}

#[derive(Clone, Default)]
pub enum TypeKind {
    /// One whose declaration was not seen.
    #[default]
    Unknown,
    Void,
    Integer(IntegerType),
    /// Real or complex, of so many bytes.
    Floating(usize),
    /// A structure or a union, by its position in [`Program::records`].
    Record(usize),
    Pointer(Rc<Type>),
    Array(Rc<Type>, Option<Rc<Expr>>),
    Function(Rc<Type>, Vec<VariableId>),
}

impl Type {
    pub fn integer(&self) -> Option<IntegerType> {
        if let TypeKind::Integer(integer) = self.kind { Some(integer) } else { None }
    }

    /// What one subscript makes of it, if it is an array or a pointer.
    pub fn subscripted(&self) -> Option<&Type> {
        match &self.kind {
            TypeKind::Pointer(inner) | TypeKind::Array(inner, _) => Some(inner),
            _ => None,
        }
    }

    /// The type that each subscript applies to, outermost first.
    pub fn levels(&self) -> impl Iterator<Item = &Type> {
        std::iter::successors(Some(self), |level| level.subscripted()).filter(|level| level.subscripted().is_some())
    }

    /// What is left after all subscripts.
    pub fn element(&self) -> &Type {
        self.levels().last().and_then(Type::subscripted).unwrap_or(self)
    }

    /// In bytes, if it is a number or a pointer.
    pub fn size(&self) -> Option<usize> {
        match self.kind {
            TypeKind::Integer(integer) => Some(integer.bits.div_ceil(8)),
            TypeKind::Floating(size) => Some(size),
            TypeKind::Pointer(_) => Some(8),
            _ => None,
        }
    }
}

impl Declared {
    /// Whether it refers to memory that is not its own. An array parameter does.
    pub fn is_pointer(&self) -> bool {
        match self.of_type.kind {
            TypeKind::Pointer(_) => true,
            TypeKind::Array(..) => self.storage == Storage::Parameter,
            _ => false,
        }
    }

    pub fn rank(&self) -> usize {
        self.of_type.levels().count()
    }

    pub fn is_mentioned_outside(&self, region: &Tokens) -> bool {
        self.mentioned.as_ref().is_some_and(|mentions| mentions.start < region.start || mentions.end > region.end)
    }
}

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
    Continue,
    Return(Option<Expr>),
    /// Something that no region may hold, what to call it, and the statement inside it.
    Refused(&'static str, Option<Box<Stmt>>),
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
            StmtKind::Refused(_, Some(body)) => vec![one(body)],
            _ => Vec::new(),
        }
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

impl Program {
    pub fn place(&self, tokens: &Tokens) -> Place {
        let (first, last) = (&self.tokens[tokens.start], &self.tokens[tokens.end.max(tokens.start + 1) - 1]);
        Place { span: first.place.span.to(last.place.span), ..first.place.clone() }
    }

    pub fn problem(&self, tokens: &Tokens, message: impl Into<String>) -> Problem {
        self.place(tokens).problem(message)
    }

    pub fn error(&self, tokens: &Tokens, message: impl Into<String>) -> ReadError {
        self.problem(tokens, message).into()
    }

    /// The error for something that a header might have declared.
    pub fn unknown(&self, tokens: &Tokens, message: String) -> ReadError {
        Problem { help: self.missing_header_help(), ..self.problem(tokens, message) }.into()
    }

    pub fn missing_header_help(&self) -> Option<String> {
        self.missing_headers.first().map(|name| format!("`{name}` was not found; name its folder with `-I`"))
    }

    /// The variable of each mention among `tokens`.
    pub fn mentioned_in(&self, tokens: &Tokens) -> impl Iterator<Item = VariableId> + use<'_> {
        self.mentions.range(tokens.clone()).map(|(_, &variable)| variable)
    }

    /// The variables that `tokens` assign to or take the address of.
    pub fn changed_in(&self, tokens: &Tokens) -> BTreeSet<VariableId> {
        self.changes.range(tokens.clone()).map(|(_, &variable)| variable).collect()
    }

    /// Whether `expression` has the same value, and the same meaning as text, wherever it could be written.
    pub fn is_unchanging(&self, expression: &Expr) -> bool {
        let is_steady = |variable: VariableId| {
            let Declared { of_type, is_changed, is_hidden, .. } = &self.variables[variable];
            of_type.integer().is_some() && !is_changed && !is_hidden
        };
        let tokens = &expression.tokens;
        self.mentioned_in(tokens).all(is_steady) && self.calls.range(tokens.clone()).next().is_none()
    }

    /// The tokens in backquotes, for a message.
    pub fn quoted(&self, tokens: &Tokens) -> String {
        const LONGEST: usize = 40;
        let shown = &self.tokens[tokens.start..tokens.end.min(tokens.start + LONGEST)];
        format!("`{}{}`", spelling(shown), if tokens.len() > LONGEST { " ..." } else { "" })
    }
}
