//! The syntax tree of a statement. It owns its data and holds its source, so it can outlive the input.
//!
//! Chains (`a + b + c`, `p and q and r`) are vectors, so a tree is only as deep as its nesting,
//! which the parser limits.

use std::sync::Arc;

pub use super::source::{Problem, Source, Span};
use zpoly_sets::num::Int;

/// A name, an operator, or a string without its quotes.
#[derive(Clone, Debug)]
pub struct Symbol {
    pub text: Arc<str>,
    pub span: Span,
}

/// A [`Symbol`] whose text is borrowed.
#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    pub text: &'a str,
    pub span: Span,
}

impl Symbol {
    pub fn word(&self) -> Word<'_> {
        Word { text: &self.text, span: self.span }
    }
}

/// A whole statement of the input.
#[derive(Debug)]
pub struct SyntaxTree {
    pub statement: Statement,
    /// The text that its spans point into.
    pub source: Arc<Source>,
    /// Traps that show in the syntax alone, such as `2x mod 3`.
    pub warnings: Vec<Problem>,
}

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    /// Without the closing `;`.
    pub span: Span,
}

#[derive(Debug)]
pub enum StatementKind {
    Assign { name: Symbol, value: Expr },
    Define { name: Symbol, parameters: Arc<[Symbol]>, body: Expr },
    Expression(Expr),
    Print(Expr),
    Assert(Expr),
    Write { path: Symbol, value: Expr },
    Source(Symbol),
    For { variable: Symbol, items: Expr, body: Vec<Statement> },
    While { condition: Expr, body: Vec<Statement> },
}

/// An expression of the calculator. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: Arc<ExprKind>,
    /// With the parentheses around it, if any.
    pub span: Span,
}

impl Expr {
    pub fn new(kind: ExprKind, span: Span) -> Expr {
        Expr { kind: Arc::new(kind), span }
    }
}

#[derive(Debug)]
pub enum ExprKind {
    /// `7`, `-3` or `2^70`.
    Integer(Int),
    Boolean(bool),
    String(Arc<str>),
    /// A variable: `A`, `$0` or `_`.
    Name(Arc<str>),
    Literal(Literal),
    /// A PolyLib matrix or a union of them, as its text.
    Matrix(Symbol),
    /// A schedule tree.
    Tree(Yaml),
    /// `()`, `(a,)` or `(a, b, ...)`.
    List(Vec<Expr>),
    /// `first op a op b ...`, whose grouping depends on the types. An operator is a sign such as `+`,
    /// `->*` or `<<=`, or a word such as `cross` or `union`. A chain in parentheses is one operand.
    Chain {
        first: Expr,
        rest: Vec<(Symbol, Expr)>,
    },
    /// `word operand` for any word, and `- operand`. `path` is the string in `plot "f.svg" X`.
    Prefix {
        operator: Symbol,
        path: Option<Symbol>,
        operand: Expr,
    },
    /// `callee(a, ...)`: an application, or an operator's call form if the callee is a `Name` that
    /// is no variable.
    Call {
        callee: Expr,
        arguments: Vec<Expr>,
    },
    /// `base^exponent`.
    Power {
        base: Expr,
        exponent: Expr,
    },
    /// `base^+` or `base^*`.
    Closure {
        base: Expr,
        operator: &'static str,
    },
    /// `list[index]`.
    Index {
        list: Expr,
        index: Expr,
    },
    /// `read "path"`.
    Read(Symbol),
    /// `last W any M before R under O`, with at least one of `last` and `any`.
    Flow {
        last: Option<Expr>,
        any: Option<Expr>,
        before: Expr,
        under: Expr,
    },
    /// `schedule domain respecting a minimizing b ...`, with any number of clauses.
    Schedule {
        domain: Expr,
        respecting: Vec<Expr>,
        minimizing: Vec<Expr>,
    },
    /// `codegen input using a assuming b`.
    Codegen {
        input: Expr,
        using: Option<Expr>,
        assuming: Option<Expr>,
    },
    /// `first..last`.
    Range {
        first: Expr,
        last: Expr,
    },
    And(Vec<Expr>),
    Or(Vec<Expr>),
    /// `if condition then ... else ... end`. A branch that is left out is empty.
    If {
        condition: Expr,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    /// `do ... end`.
    Block(Vec<Statement>),
    /// `(item for x in L if c ...)`.
    Comprehension {
        item: Expr,
        generators: Vec<Generator>,
    },
    /// An expression whose shape depends on which of its words are variables, as that of `empty (M)(S)` does.
    /// [`resolve`](super::resolve) gives the shape.
    Unresolved(Vec<Item>),
}

/// `for variable in items if filter ...`.
#[derive(Debug)]
pub struct Generator {
    pub variable: Symbol,
    pub items: Expr,
    pub filters: Vec<Expr>,
}

/// One part of an expression, before its words have their roles.
#[derive(Debug)]
pub enum Item {
    /// A name or a sign.
    Word(Symbol),
    Operand(Expr),
    /// The string in `plot "f.svg" X`.
    Path(Symbol),
    /// An operand `group`, or the `arguments` of a call.
    Parentheses {
        group: Expr,
        arguments: Vec<Expr>,
    },
    Postfix(Postfix, Span),
}

#[derive(Debug)]
pub enum Postfix {
    Index(Expr),
    Exponent(Expr),
    Closure(&'static str),
}

/// A value in YAML's flow style.
#[derive(Clone, Debug)]
pub struct Yaml {
    pub kind: YamlKind,
    /// For a string, the text between the quotes.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum YamlKind {
    /// A string, a bare word or an integer.
    Scalar(Arc<str>),
    Sequence(Vec<Yaml>),
    Mapping(Vec<(Symbol, Yaml)>),
}

/// A set, map, polynomial or fold: `[n] -> { piece; ... }`.
#[derive(Clone, Debug)]
pub struct Literal {
    pub parameters: Vec<Element>,
    pub pieces: Vec<PieceSyntax>,
    /// Where it says `undefined elsewhere`, which makes it a partial function.
    pub partial: Option<Span>,
}

/// `tuple -> tuple : formula`, or `tuple -> value : formula`.
#[derive(Clone, Debug)]
pub struct PieceSyntax {
    /// Whether it starts with `rat:`.
    pub rational: bool,
    /// None for a parameter set, one for a set, two for a map.
    pub tuples: Vec<TupleSyntax>,
    /// The polynomial, or the fold as a `Min` or `Max`. There is at most one tuple before it.
    pub value: Option<Term>,
    pub formula: Option<Term>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct TupleSyntax {
    pub name: Option<Arc<str>>,
    pub body: TupleBody,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum TupleBody {
    Flat(Vec<Element>),
    Pair(Box<[TupleSyntax; 2]>),
}

/// One coordinate of a tuple, or one variable of a quantifier: `x`, `x = value`, `value` or `*`.
#[derive(Clone, Debug)]
pub struct Element {
    /// A name that stands alone or before `=`. It declares a variable unless it is in scope.
    pub name: Option<Symbol>,
    pub value: Option<ElementValue>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ElementValue {
    Equal(Term),
    /// `start:end` or `start:end:step`, where each part may be left out.
    Range(Box<[Option<Term>; 3]>),
}

/// An affine expression, a polynomial or a formula. Its place decides which it has to be.
#[derive(Clone, Debug)]
pub struct Term {
    pub kind: TermKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum TermKind {
    /// A constant, with powers of constants already worked out.
    Integer(Int),
    Name(Arc<str>),
    Infinity,
    NotANumber,
    Negate(Box<Term>),
    /// Each term with whether it is subtracted.
    Sum(Vec<(bool, Term)>),
    Product(Vec<Term>),
    /// Exact division. `a//d`, `floord(a, d)` and `[a/d]` are a `Floor` of this.
    Divide(Box<[Term; 2]>),
    Modulo(Box<[Term; 2]>),
    Power(Box<[Term; 2]>),
    Floor(Box<Term>),
    Ceil(Box<Term>),
    Min(Vec<Term>),
    Max(Vec<Term>),
    Abs(Box<Term>),
    /// `xor(a, b, bits)`.
    Xor(Box<[Term; 3]>),
    /// `condition ? then : otherwise`.
    Conditional(Box<[Term; 3]>),
    /// `(value : condition; ...)`.
    Piecewise(Vec<(Term, Option<Term>)>),
    Boolean(bool),
    /// `0 <= a, b < n`: each term with the comparison before it. The first term, and one that
    /// follows a comma, has none.
    Compare(Vec<(Option<Comparison>, Term)>),
    Not(Box<Term>),
    And(Vec<Term>),
    Or(Vec<Term>),
    Implies(Box<[Term; 2]>),
    Exists(Vec<Element>, Box<Term>),
    ForAll(Vec<Element>, Box<Term>),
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
