//! Whether a generated program can overflow.
//!
//! Each expression gets a bound on its distance from 0, from such bounds on the parameters. A sum gets the sum of
//! those of its terms, which bounds each partial sum as well.

use zpoly_loops::codegen::program::{AstNode, Condition, Program, Sum, Term};
use zpoly_sets::num::Int;

/// How far from 0 a parameter may be at most. The bounds of usual loops then stay well within `long long`.
pub const LARGEST_PARAMETER: i64 = 1_000_000_000_000;

/// A value may have so many bits. That leaves room for the few values that are made from two or three others:
/// the ends of a narrow loop, and the offset in a buffer.
const BITS: usize = 60;

/// `parameters` tells how far from 0 each parameter may be.
pub fn fits_long_long(program: &Program, parameters: Vec<Int>) -> bool {
    let mut bounds = Bounds { parameters, iterators: vec![Int::ZERO; program.iterators()], largest: Int::ZERO };
    bounds.code(&program.body);
    bounds.largest.bits() <= BITS
}

struct Bounds {
    parameters: Vec<Int>,
    iterators: Vec<Int>,
    /// The largest bound so far.
    largest: Int,
}

impl Bounds {
    fn code(&mut self, code: &[AstNode]) {
        for node in code {
            match node {
                AstNode::For(nest) => {
                    // The iterator goes from its first value to one step past what its test compares it with.
                    self.iterators[nest.iterator] = Int::ZERO;
                    let last = nest.condition.as_ref().map(|test| self.condition(test)).unwrap_or_default();
                    let reach = self.sum(&nest.first).max(last) + &nest.step;
                    self.iterators[nest.iterator] = self.noted(reach);
                    self.code(&nest.body);
                }
                AstNode::If { condition, then, otherwise } => {
                    self.condition(condition);
                    self.code(then);
                    self.code(otherwise);
                }
                AstNode::Call { arguments, .. } => arguments.iter().for_each(|argument| _ = self.sum(argument)),
                AstNode::Comment(_) => {}
            }
        }
    }

    /// The bound on all that `condition` compares.
    fn condition(&mut self, condition: &Condition) -> Int {
        match condition {
            Condition::Compare(left, _, right) => self.sum(left).max(self.sum(right)),
            Condition::All(tests) | Condition::Any(tests) => {
                tests.iter().map(|test| self.condition(test)).max().unwrap_or_default()
            }
        }
    }

    fn sum(&mut self, sum: &Sum) -> Int {
        let terms: Int = sum.terms.iter().map(|(factor, term)| factor.abs() * self.term(term)).sum();
        self.noted(terms + sum.constant.abs())
    }

    fn term(&mut self, term: &Term) -> Int {
        match term {
            Term::Parameter(index) => self.parameters[*index].clone(),
            Term::Iterator(number) => self.iterators[*number].clone(),
            Term::Floor(dividend, divisor) | Term::Quotient(dividend, divisor) => {
                let dividend = self.sum(dividend) + divisor;
                self.noted(dividend).div_floor(divisor)
            }
            Term::Remainder(dividend, divisor) => self.sum(dividend).min(self.noted(divisor.clone())),
            Term::Min(operands) | Term::Max(operands) => {
                operands.iter().map(|operand| self.sum(operand)).max().unwrap_or_default()
            }
        }
    }

    fn noted(&mut self, bound: Int) -> Int {
        self.largest = std::mem::take(&mut self.largest).max(bound.clone());
        bound
    }
}
