//! The syntax tree of generated loops.

use zpoly_sets::num::Int;
use zpoly_sets::set::{Name, Params};

pub struct Program {
    pub params: Params,
    pub body: Vec<AstNode>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AstNode {
    For(Box<Loop>),
    If { condition: Condition, then: Vec<AstNode>, otherwise: Vec<AstNode> },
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
    pub body: Vec<AstNode>,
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

impl Program {
    /// All its nodes, in no particular order.
    pub fn nodes(&self) -> impl Iterator<Item = &AstNode> {
        let mut open: Vec<&AstNode> = self.body.iter().collect();
        std::iter::from_fn(move || open.pop().inspect(|node| open.extend(node.inside())))
    }

    /// One more than the greatest number of an iterator.
    pub fn iterators(&self) -> usize {
        self.nodes().map(|node| if let AstNode::For(nest) = node { nest.iterator + 1 } else { 0 }).max().unwrap_or(0)
    }
}

impl AstNode {
    /// The nodes directly inside.
    pub fn inside(&self) -> impl Iterator<Item = &AstNode> {
        let [first, second]: [&[AstNode]; 2] = match self {
            AstNode::For(nest) => [&nest.body, &[]],
            AstNode::If { then, otherwise, .. } => [then, otherwise],
            AstNode::Call { .. } | AstNode::Comment(_) => [&[], &[]],
        };
        first.iter().chain(second)
    }
}

impl Sum {
    /// Whether this iterator occurs anywhere in it.
    pub fn uses(&self, iterator: usize) -> bool {
        self.terms.iter().any(|(_, term)| match term {
            Term::Parameter(_) => false,
            Term::Iterator(number) => *number == iterator,
            Term::Floor(inner, _) | Term::Quotient(inner, _) | Term::Remainder(inner, _) => inner.uses(iterator),
            Term::Min(operands) | Term::Max(operands) => operands.iter().any(|operand| operand.uses(iterator)),
        })
    }

    /// This sum plus `factor` times `other`.
    pub fn plus(mut self, factor: &Int, other: &Sum) -> Sum {
        for (coefficient, term) in &other.terms {
            match self.terms.iter_mut().find(|(_, own)| own == term) {
                Some((own, _)) => *own = &*own + coefficient * factor,
                None => self.terms.push((coefficient * factor, term.clone())),
            }
        }
        self.terms.retain(|(coefficient, _)| !coefficient.is_zero());
        Sum { terms: self.terms, constant: self.constant + &other.constant * factor }
    }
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
