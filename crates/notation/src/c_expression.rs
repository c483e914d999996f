//! Writes the bounds, tests and arguments of generated loops as expressions of C.

use std::fmt::Write;

use zpoly_loops::codegen::program::{Comparison, Condition, Sum, Term};
use zpoly_sets::num::Int;

use super::print::names::{summand_sign, write_int};
use super::print::write_separated;

/// A function of two operands that C lacks.
#[derive(Clone, Copy)]
pub enum Helper {
    /// The quotient, rounded down.
    Floor,
    Min,
    Max,
}

impl Helper {
    /// What iscc calls it.
    pub fn name(self) -> &'static str {
        match self {
            Helper::Floor => "floord",
            Helper::Min => "min",
            Helper::Max => "max",
        }
    }
}

/// Whoever can write the names in an expression can write all of it.
pub trait Spelling {
    fn parameter(&self, out: &mut String, index: usize);

    fn iterator(&self, out: &mut String, number: usize);

    fn helper(&self, out: &mut String, helper: Helper);

    fn condition(&self, out: &mut String, condition: &Condition, is_alternative: bool) {
        match condition {
            Condition::Compare(left, comparison, right) => {
                self.sum(out, left);
                out.push_str(match comparison {
                    Comparison::Less => " < ",
                    Comparison::AtMost => " <= ",
                    Comparison::Equal => " == ",
                    Comparison::AtLeast => " >= ",
                });
                self.sum(out, right);
            }
            Condition::All(tests) => {
                let is_enclosed = is_alternative && tests.len() > 1;
                out.push_str(if is_enclosed { "(" } else { "" });
                write_separated(out, " && ", tests, |out, test| self.condition(out, test, false));
                out.push_str(if is_enclosed { ")" } else { "" });
            }
            Condition::Any(cases) => {
                write_separated(out, " || ", cases, |out, case| self.condition(out, case, true));
            }
        }
    }

    fn sum(&self, out: &mut String, sum: &Sum) {
        for (index, (factor, term)) in sum.terms.iter().enumerate() {
            out.push_str(summand_sign(index == 0, factor.is_negative()));
            if !factor.is_unit() {
                write_int(out, &factor.abs());
                out.push_str(" * ");
            }
            let is_enclosed = match term {
                Term::Quotient(..) => !factor.is_unit() || index == 0 && factor.is_negative(),
                Term::Remainder(..) => !factor.is_one() || sum.terms.len() > 1 || !sum.constant.is_zero(),
                _ => false,
            };
            out.push_str(if is_enclosed { "(" } else { "" });
            self.term(out, term);
            out.push_str(if is_enclosed { ")" } else { "" });
        }
        if sum.terms.is_empty() || !sum.constant.is_zero() {
            out.push_str(summand_sign(sum.terms.is_empty(), sum.constant.is_negative()));
            write_int(out, &sum.constant.abs());
        }
    }

    fn term(&self, out: &mut String, term: &Term) {
        match term {
            Term::Parameter(index) => self.parameter(out, *index),
            Term::Iterator(number) => self.iterator(out, *number),
            Term::Floor(dividend, divisor) => {
                self.helper(out, Helper::Floor);
                out.push('(');
                self.sum(out, dividend);
                let _ = write!(out, ", {divisor})");
            }
            Term::Quotient(dividend, divisor) => self.division(out, dividend, '/', divisor),
            Term::Remainder(dividend, divisor) => self.division(out, dividend, '%', divisor),
            Term::Min(operands) => self.extreme(out, Helper::Min, operands),
            Term::Max(operands) => self.extreme(out, Helper::Max, operands),
        }
    }

    fn division(&self, out: &mut String, dividend: &Sum, sign: char, divisor: &Int) {
        let is_name = dividend.constant.is_zero()
            && matches!(&dividend.terms[..], [(factor, Term::Parameter(_) | Term::Iterator(_))] if factor.is_one());
        out.push_str(if is_name { "" } else { "(" });
        self.sum(out, dividend);
        let _ = write!(out, "{} {sign} {divisor}", if is_name { "" } else { ")" });
    }

    /// `min(min(a, b), c)`, since the helpers take two arguments.
    fn extreme(&self, out: &mut String, helper: Helper, operands: &[Sum]) {
        for _ in 1..operands.len() {
            self.helper(out, helper);
            out.push('(');
        }
        self.sum(out, &operands[0]);
        for operand in &operands[1..] {
            out.push_str(", ");
            self.sum(out, operand);
            out.push(')');
        }
    }
}
