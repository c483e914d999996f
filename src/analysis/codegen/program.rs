//! The syntax tree of generated loops.

use crate::num::Int;
use crate::set::{Name, Params};

pub struct Program {
    pub params: Params,
    pub body: Vec<Statement>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Statement {
    For(Box<Loop>),
    If { condition: Condition, then: Vec<Statement>, otherwise: Vec<Statement> },
    Call { name: Option<Name>, arguments: Vec<Sum> },
    Comment(Name),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loop {
    /// The coordinate that the loop runs over, counted from 0.
    pub iterator: usize,
    pub first: Sum,
    /// `None` if the loop never ends.
    pub condition: Option<Condition>,
    pub step: Int,
    pub body: Vec<Statement>,
}

/// Operands are tested from left to right, and a later one may rely on the earlier outcomes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Condition {
    Compare(Sum, Comparison, Sum),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Less,
    AtMost,
    Equal,
    AtLeast,
}

/// An integer expression: multiples of terms, and a constant.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sum {
    pub terms: Vec<(Int, Term)>,
    pub constant: Int,
}

/// Divisors are positive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Term {
    /// An index into the program's parameters.
    Parameter(usize),
    Iterator(usize),
    /// A quotient that is rounded down.
    Floor(Sum, Int),
    /// A quotient that is rounded towards zero, as in C.
    Quotient(Sum, Int),
    /// What that quotient leaves.
    Remainder(Sum, Int),
    Min(Vec<Sum>),
    Max(Vec<Sum>),
}

impl From<Term> for Sum {
    fn from(term: Term) -> Sum {
        Sum { terms: vec![(Int::ONE, term)], constant: Int::ZERO }
    }
}

impl From<Int> for Sum {
    fn from(constant: Int) -> Sum {
        Sum { terms: Vec::new(), constant }
    }
}
