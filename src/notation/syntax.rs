//! The syntax tree of a statement. It borrows its names from the statement's text.
//!
//! Chains (`a + b + c`, `p and q and r`) are vectors, so a tree is only as deep as its nesting,
//! which the parser limits.

use crate::num::Int;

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

/// A mistake in the text, or a warning about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub span: Span,
    /// The cause, in the user's words.
    pub message: String,
    /// The likely fix.
    pub help: Option<String>,
}

impl Problem {
    pub fn new(span: Span, message: impl Into<String>) -> Problem {
        Problem { span, message: message.into(), help: None }
    }

    pub fn with_help(self, help: impl Into<String>) -> Problem {
        Problem { help: Some(help.into()), ..self }
    }
}

/// A name, an operator, or a string without its quotes.
#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    pub text: &'a str,
    pub span: Span,
}

#[derive(Debug)]
pub struct Statement<'a> {
    pub kind: StatementKind<'a>,
    /// Without the closing `;`.
    pub span: Span,
    /// Traps that show in the syntax alone, such as `2x mod 3`.
    pub warnings: Vec<Problem>,
}

#[derive(Debug)]
pub enum StatementKind<'a> {
    Assign { name: Word<'a>, value: Expr<'a> },
    Expression(Expr<'a>),
    Print(Expr<'a>),
    Assert(Expr<'a>),
    Write { path: Word<'a>, value: Expr<'a> },
    Source(Word<'a>),
    Codegen { input: Expr<'a>, using: Option<Box<Expr<'a>>>, assuming: Option<Box<Expr<'a>>> },
}

/// An expression of the calculator.
#[derive(Debug)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    /// With the parentheses around it, if any.
    pub span: Span,
}

#[derive(Debug)]
pub enum ExprKind<'a> {
    /// `7`, `-3` or `2^70`.
    Integer(Int),
    Boolean(bool),
    String(&'a str),
    /// A variable: `A`, `$0` or `_`.
    Name(&'a str),
    Literal(Box<Literal<'a>>),
    /// A PolyLib matrix or a union of them, as its text.
    Matrix(Word<'a>),
    /// A schedule tree.
    Tree(Yaml<'a>),
    /// `()`, `(a,)` or `(a, b, ...)`.
    List(Vec<Expr<'a>>),
    /// `first op a op b ...`, to be applied from left to right. An operator is a sign such as `+`,
    /// `->*` or `<<=`, or a word such as `cross` or `union`. A chain in parentheses is one operand.
    Chain {
        first: Box<Expr<'a>>,
        rest: Vec<(Word<'a>, Expr<'a>)>,
    },
    /// `word operand` for any word, and `- operand`. The operand of `typeof`, `vertices`, `why`, `table` and `plot`
    /// is the whole rest. `path` is the string in `plot "f.svg" X`.
    Prefix {
        operator: Word<'a>,
        path: Option<Word<'a>>,
        operand: Box<Expr<'a>>,
    },
    /// `callee(a, ...)`: an application, or an operator's call form if the callee is a `Name` that
    /// is no variable.
    Call {
        callee: Box<Expr<'a>>,
        arguments: Vec<Expr<'a>>,
    },
    /// `base^exponent`.
    Power {
        base: Box<Expr<'a>>,
        exponent: Box<Expr<'a>>,
    },
    /// `base^+`.
    Closure(Box<Expr<'a>>),
    /// `list[index]`.
    Index {
        list: Box<Expr<'a>>,
        index: Int,
    },
    /// `read "path"`.
    Read(Word<'a>),
    Flow(Box<Flow<'a>>),
    /// `schedule domain respecting a minimizing b ...`, with any number of clauses.
    Schedule {
        domain: Box<Expr<'a>>,
        respecting: Vec<Expr<'a>>,
        minimizing: Vec<Expr<'a>>,
    },
}

/// `last W any M before R under O`, with at least one of `last` and `any`.
#[derive(Debug)]
pub struct Flow<'a> {
    pub last: Option<Expr<'a>>,
    pub any: Option<Expr<'a>>,
    pub before: Expr<'a>,
    pub under: Expr<'a>,
}

/// A value in YAML's flow style.
#[derive(Debug)]
pub struct Yaml<'a> {
    pub kind: YamlKind<'a>,
    /// For a string, the text between the quotes.
    pub span: Span,
}

#[derive(Debug)]
pub enum YamlKind<'a> {
    /// A string, a bare word or an integer.
    Scalar(&'a str),
    Sequence(Vec<Yaml<'a>>),
    Mapping(Vec<(Word<'a>, Yaml<'a>)>),
}

/// A set, map, polynomial or fold: `[n] -> { piece; ... }`.
#[derive(Debug)]
pub struct Literal<'a> {
    pub parameters: Vec<Element<'a>>,
    pub pieces: Vec<Piece<'a>>,
    pub span: Span,
}

/// `tuple -> tuple : formula`, or `tuple -> value : formula`.
#[derive(Debug)]
pub struct Piece<'a> {
    /// Whether it starts with `rat:`.
    pub rational: bool,
    /// None for a parameter set, one for a set, two for a map.
    pub tuples: Vec<TupleSyntax<'a>>,
    /// The polynomial, or the fold as a `Min` or `Max`. There is at most one tuple before it.
    pub value: Option<Term<'a>>,
    pub formula: Option<Term<'a>>,
    pub span: Span,
}

#[derive(Debug)]
pub struct TupleSyntax<'a> {
    pub name: Option<&'a str>,
    pub body: TupleBody<'a>,
    pub span: Span,
}

#[derive(Debug)]
pub enum TupleBody<'a> {
    Flat(Vec<Element<'a>>),
    Pair(Box<[TupleSyntax<'a>; 2]>),
}

/// One coordinate of a tuple, or one variable of an `exists`: `x`, `x = value`, `value` or `*`.
#[derive(Debug)]
pub struct Element<'a> {
    /// A name that stands alone or before `=`. It declares a variable unless it is in scope.
    pub name: Option<Word<'a>>,
    pub value: Option<ElementValue<'a>>,
    pub span: Span,
}

#[derive(Debug)]
pub enum ElementValue<'a> {
    Equal(Term<'a>),
    /// `start:end` or `start:end:step`, where each part may be left out.
    Range(Box<[Option<Term<'a>>; 3]>),
}

/// An affine expression, a polynomial or a formula. Its place decides which it has to be.
#[derive(Debug)]
pub struct Term<'a> {
    pub kind: TermKind<'a>,
    pub span: Span,
}

#[derive(Debug)]
pub enum TermKind<'a> {
    /// A constant, with powers of constants already worked out.
    Integer(Int),
    Name(&'a str),
    Infinity,
    NotANumber,
    Negate(Box<Term<'a>>),
    /// Each term with whether it is subtracted.
    Sum(Vec<(bool, Term<'a>)>),
    Product(Vec<Term<'a>>),
    /// Exact division. `a//d`, `floord(a, d)` and `[a/d]` are a `Floor` of this.
    Divide(Box<[Term<'a>; 2]>),
    Modulo(Box<[Term<'a>; 2]>),
    Power(Box<[Term<'a>; 2]>),
    Floor(Box<Term<'a>>),
    Ceil(Box<Term<'a>>),
    Min(Vec<Term<'a>>),
    Max(Vec<Term<'a>>),
    /// `condition ? then : otherwise`.
    Conditional(Box<[Term<'a>; 3]>),
    /// `(value : condition; ...)`.
    Piecewise(Vec<(Term<'a>, Option<Term<'a>>)>),
    Boolean(bool),
    /// `0 <= a, b < n`: each term with the comparison before it. The first term, and one that
    /// follows a comma, has none.
    Compare(Vec<(Option<Comparison>, Term<'a>)>),
    Not(Box<Term<'a>>),
    And(Vec<Term<'a>>),
    Or(Vec<Term<'a>>),
    Implies(Box<[Term<'a>; 2]>),
    Exists(Vec<Element<'a>>, Box<Term<'a>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    LexLess,
    LexLessEqual,
    LexGreater,
    LexGreaterEqual,
}
