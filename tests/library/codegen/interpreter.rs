//! Runs a generated program as C would.

use std::collections::BTreeMap;

use zpoly_loops::codegen::program::{AstNode, Comparison, Condition, Program, Sum, Term};
use zpoly_sets::num::Int;

/// A statement's name and arguments.
pub type Instance = (String, Vec<i64>);

/// The calls that `program` makes, in their order.
pub fn trace(program: &Program, params: &[i64]) -> Vec<Instance> {
    let mut machine = Machine { params, iterators: BTreeMap::new(), calls: Vec::new() };
    machine.run(&program.body);
    machine.calls
}

struct Machine<'a> {
    params: &'a [i64],
    iterators: BTreeMap<usize, i64>,
    calls: Vec<Instance>,
}

fn word(value: &Int) -> i64 {
    value.to_i64().unwrap()
}

impl Machine<'_> {
    fn run(&mut self, code: &[AstNode]) {
        for statement in code {
            match statement {
                AstNode::For(nest) => {
                    let first = self.sum(&nest.first);
                    assert_eq!(self.iterators.insert(nest.iterator, first), None, "an iterator hides another");
                    while self.holds(nest.condition.as_ref().expect("a finite set gets a loop that ends")) {
                        self.run(&nest.body);
                        self.iterators.entry(nest.iterator).and_modify(|value| *value += word(&nest.step));
                    }
                    self.iterators.remove(&nest.iterator);
                }
                AstNode::If { condition, then, otherwise } => {
                    self.run(if self.holds(condition) { then } else { otherwise });
                }
                AstNode::Call { name, arguments } => {
                    let arguments = arguments.iter().map(|argument| self.sum(argument)).collect();
                    self.calls.push((name.as_deref().unwrap_or("").into(), arguments));
                }
                AstNode::Comment(_) => {}
            }
        }
    }

    fn holds(&self, condition: &Condition) -> bool {
        match condition {
            Condition::Compare(left, Comparison::Less, right) => self.sum(left) < self.sum(right),
            Condition::Compare(left, Comparison::AtMost, right) => self.sum(left) <= self.sum(right),
            Condition::Compare(left, Comparison::Equal, right) => self.sum(left) == self.sum(right),
            Condition::Compare(left, Comparison::AtLeast, right) => self.sum(left) >= self.sum(right),
            Condition::All(tests) => tests.iter().all(|test| self.holds(test)),
            Condition::Any(tests) => tests.iter().any(|test| self.holds(test)),
        }
    }

    fn sum(&self, sum: &Sum) -> i64 {
        sum.terms.iter().map(|(factor, term)| word(factor) * self.term(term)).sum::<i64>() + word(&sum.constant)
    }

    fn term(&self, term: &Term) -> i64 {
        match term {
            Term::Parameter(index) => self.params[*index],
            Term::Iterator(number) => self.iterators[number],
            Term::Floor(dividend, divisor) => self.sum(dividend).div_euclid(word(divisor)),
            Term::Quotient(dividend, divisor) => self.sum(dividend) / word(divisor),
            Term::Remainder(dividend, divisor) => self.sum(dividend) % word(divisor),
            Term::Min(operands) => operands.iter().map(|operand| self.sum(operand)).min().unwrap(),
            Term::Max(operands) => operands.iter().map(|operand| self.sum(operand)).max().unwrap(),
        }
    }
}
