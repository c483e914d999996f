//! The syntax tree of declarations and an assignment. It borrows from the text.

use zpoly_sets::num::Int;

pub struct Program<'a> {
    pub declarations: Vec<Declaration<'a>>,
    pub left: Expr<'a>,
    pub right: Expr<'a>,
}

#[derive(Default)]
pub struct Declaration<'a> {
    /// The type, and words such as `allocatable`, in lower case.
    pub attributes: Vec<String>,
    /// The bounds in the `dimension` attribute.
    pub dimensions: Option<Vec<Argument<'a>>>,
    pub entities: Vec<Entity<'a>>,
}

/// `name(dimensions) = value`
pub struct Entity<'a> {
    pub name: &'a str,
    pub dimensions: Option<Vec<Argument<'a>>>,
    pub value: Option<Expr<'a>>,
}

pub struct Expr<'a> {
    pub text: &'a str,
    pub kind: Kind<'a>,
}

pub enum Kind<'a> {
    Integer(Int),
    /// A constant of another type, or the `*` of an assumed size.
    Constant,
    Name(&'a str),
    /// An element, a section or a call.
    Apply(&'a str, Vec<Argument<'a>>),
    /// Parentheses count as `+`.
    Unary(&'a str, Box<Expr<'a>>),
    /// Operators of one precedence, each before its operand.
    Chain(Box<Expr<'a>>, Vec<(&'a str, Expr<'a>)>),
    /// `p%x`
    Component,
    /// `[1, 2, 3]`
    Constructor,
}

pub enum Argument<'a> {
    Single(Expr<'a>),
    /// `dim = 1`
    Keyword(&'a str, Expr<'a>),
    /// `first:limit:step`
    Triplet(Box<[Option<Expr<'a>>; 3]>),
}

impl Expr<'_> {
    pub fn operands(&self) -> Vec<&Self> {
        match &self.kind {
            Kind::Integer(_) | Kind::Constant | Kind::Name(_) | Kind::Component | Kind::Constructor => Vec::new(),
            Kind::Unary(_, operand) => vec![operand],
            Kind::Chain(first, rest) => [&**first].into_iter().chain(rest.iter().map(|(_, operand)| operand)).collect(),
            Kind::Apply(_, arguments) => arguments.iter().flat_map(Argument::parts).collect(),
        }
    }
}

impl<'a> Argument<'a> {
    pub fn parts(&self) -> Vec<&Expr<'a>> {
        match self {
            Argument::Single(expr) | Argument::Keyword(_, expr) => vec![expr],
            Argument::Triplet(parts) => parts.iter().flatten().collect(),
        }
    }

    pub fn is_triplet(&self) -> bool {
        matches!(self, Argument::Triplet(_))
    }
}
