//! The syntax tree of declarations and the statement after them. It borrows from the text.

use zpoly_sets::num::Int;

pub struct Program<'a> {
    pub declarations: Vec<Declaration<'a>>,
    /// What `implicit` statements say: a range of first letters in lower case, and its type, if it has one.
    pub typings: Vec<([u8; 2], Option<String>)>,
    pub statement: Executable<'a>,
}

#[derive(Default)]
pub struct Declaration<'a> {
    /// The type, and words such as `allocatable`, in lower case.
    pub attributes: Vec<String>,
    /// The bounds in the `dimension` attribute.
    pub dimensions: Option<Vec<Argument<'a>>>,
    /// Whether there is a `:` for a length, as in `character(len=:)`.
    pub has_deferred_length: bool,
    pub entities: Vec<Entity<'a>>,
}

/// `name(dimensions) = value`
pub struct Entity<'a> {
    pub name: &'a str,
    pub dimensions: Option<Vec<Argument<'a>>>,
    pub value: Option<Expr<'a>>,
}

pub enum Executable<'a> {
    Assignment(Expr<'a>, Expr<'a>),
    /// The indices, and the mask with the body.
    Forall(Vec<Counter<'a>>, Block<'a>),
    /// The `where`, and each `elsewhere`.
    Where(Vec<Block<'a>>),
}

pub struct Block<'a> {
    pub mask: Option<Expr<'a>>,
    pub body: Vec<Executable<'a>>,
}

/// `i = first:limit:step` in a `forall`, or `i = first, limit, step` in an implied do.
pub struct Counter<'a> {
    pub text: &'a str,
    pub name: &'a str,
    pub first: Expr<'a>,
    pub limit: Expr<'a>,
    pub step: Option<Expr<'a>>,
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
    /// `+`, `-` or `.not.`. Parentheses count as `+`.
    Unary(&'a str, Box<Expr<'a>>),
    /// Operators of one precedence, each before its operand.
    Chain(Box<Expr<'a>>, Vec<(&'a str, Expr<'a>)>),
    /// `p%x`, or the substring `s(1)(2:3)`
    Component,
    /// `[1, 2, 3]`, with the name of the type in `[real :: 1, 2]`
    Constructor(Option<&'a str>, Vec<Expr<'a>>),
    /// `(i, 2*i, i = 1, n)`
    ImpliedDo(Vec<Expr<'a>>, Box<Counter<'a>>),
}

pub enum Argument<'a> {
    Single(Expr<'a>),
    /// `dim = 1`
    Keyword(&'a str, Expr<'a>),
    /// `first:limit:step`
    Triplet(Box<[Option<Expr<'a>>; 3]>),
}

impl<'a> Executable<'a> {
    fn blocks(&self) -> &[Block<'a>] {
        match self {
            Executable::Assignment(..) => &[],
            Executable::Forall(_, block) => std::slice::from_ref(block),
            Executable::Where(blocks) => blocks,
        }
    }

    /// The left side of each assignment in it.
    pub fn targets(&self) -> Vec<&Expr<'a>> {
        match self {
            Executable::Assignment(left, _) => vec![left],
            _ => self.blocks().iter().flat_map(|block| &block.body).flat_map(Executable::targets).collect(),
        }
    }

    /// Its sides, bounds and masks, and those of the statements in it.
    pub fn expressions(&self) -> Vec<&Expr<'a>> {
        let mut expressions = match self {
            Executable::Assignment(left, right) => vec![left, right],
            Executable::Forall(indices, _) => indices.iter().flat_map(Counter::bounds).collect(),
            Executable::Where(_) => Vec::new(),
        };
        for block in self.blocks() {
            expressions.extend(block.mask.iter().chain(block.body.iter().flat_map(Executable::expressions)));
        }
        expressions
    }
}

impl<'a> Counter<'a> {
    pub fn bounds(&self) -> Vec<&Expr<'a>> {
        [&self.first, &self.limit].into_iter().chain(&self.step).collect()
    }
}

impl<'a> Expr<'a> {
    pub fn operands(&self) -> Vec<&Self> {
        match &self.kind {
            Kind::Integer(_) | Kind::Constant | Kind::Name(_) | Kind::Component => Vec::new(),
            Kind::Unary(_, operand) => vec![operand],
            Kind::Chain(first, rest) => [&**first].into_iter().chain(rest.iter().map(|(_, operand)| operand)).collect(),
            Kind::Apply(_, arguments) => arguments.iter().flat_map(Argument::parts).collect(),
            Kind::Constructor(_, items) => items.iter().collect(),
            Kind::ImpliedDo(items, counter) => items.iter().chain(counter.bounds()).collect(),
        }
    }

    /// The name that it starts with, if it is a variable, a section or a call.
    pub fn name(&self) -> Option<&'a str> {
        match self.kind {
            Kind::Name(name) | Kind::Apply(name, _) => Some(name),
            _ => None,
        }
    }

    /// That of `.true.` or `.false.`.
    pub fn truth(&self) -> Option<bool> {
        let word = self.text.split('_').next()?;
        [false, true].into_iter().find(|truth| word.eq_ignore_ascii_case(&format!(".{truth}.")))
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

/// `text` with single blanks.
pub fn tidy(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
