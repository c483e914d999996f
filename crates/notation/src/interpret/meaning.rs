//! The meaning of a term: a quantity in the place of a value, a condition in that of a constraint.

use zpoly_sets::budget;
use zpoly_sets::num::Int;

use super::condition::Condition;
use super::context::Read;
use super::gaps::join_gaps;
use super::quantity::{Quantity, Strictness};
use super::scope::Reader;
use crate::power::power;
use crate::syntax::{Comparison, Element, Problem, Span, Symbol, Term, TermKind, Word};

/// Each bit of an `xor` takes three floors.
const MOST_BITS: usize = 64;

const POWER_IS_NO_XOR: &str =
    "`^` is a power; an exclusive or is `xor(a, b, bits)`, and `index(S, \"a ^ b\")` reads an expression of C";

impl<'r> Reader<'r, '_> {
    pub fn quantity(&mut self, term: &'r Term) -> Read<Quantity> {
        match &term.kind {
            TermKind::Integer(value) => Ok(Quantity::constant(value.clone())),
            TermKind::Name(text) => self.lookup(Word { text, span: term.span }),
            TermKind::NotANumber => Ok(Quantity::UNDEFINED),
            TermKind::Negate(inner) => self.signed(true, inner),
            TermKind::Sum(terms) => self.sum(terms),
            TermKind::Product(factors) => self.product(term, factors),
            TermKind::Divide(operands) => self.quotient(operands),
            TermKind::Modulo(operands) => self.remainder(operands),
            TermKind::Power(operands) => self.power(term, operands),
            TermKind::Floor(inner) => self.rounded(false, inner),
            TermKind::Ceil(inner) => self.rounded(true, inner),
            TermKind::Min(items) => self.extreme(false, items),
            TermKind::Max(items) => self.extreme(true, items),
            TermKind::Abs(inner) => self.absolute(inner),
            TermKind::Xor(operands) => self.xor(operands),
            TermKind::Conditional(parts) => self.choice(parts),
            TermKind::Piecewise(cases) => self.piecewise(cases),
            TermKind::Infinity => {
                Err(Problem::new(term.span, "infinity is not an integer").with_help("leave the bound out").into())
            }
            _ => Err(Problem::new(term.span, "a constraint cannot stand in the place of a value")
                .with_help("join constraints with `and`; choose between values with `condition ? a : b`")
                .into()),
        }
    }

    /// The value of `term`, which as `what` has to be a constant integer.
    pub fn integer(&mut self, term: &'r Term, what: &str) -> Read<Int> {
        Ok(self.quantity(term)?.as_constant().and_then(whole_number).ok_or_else(|| not_constant(term.span, what))?)
    }

    /// The value of what follows a `^`. If that is a variable, an exclusive or was probably meant.
    pub fn exponent(&mut self, term: &'r Term) -> Read<Int> {
        let problem = || not_constant(term.span, "an exponent");
        let constant = self.quantity(term)?.as_constant().ok_or_else(|| problem().with_help(POWER_IS_NO_XOR))?;
        Ok(whole_number(constant).ok_or_else(problem)?)
    }

    fn signed(&mut self, is_negative: bool, term: &'r Term) -> Read<Quantity> {
        let mut quantity = self.quantity(term)?;
        if is_negative {
            quantity.negate();
        }
        Ok(quantity)
    }

    fn sum(&mut self, terms: &'r [(bool, Term)]) -> Read<Quantity> {
        let mut sum = Quantity::constant(Int::ZERO);
        for (is_negative, term) in terms {
            budget::check()?;
            sum.add(&self.signed(*is_negative, term)?)?;
        }
        Ok(sum)
    }

    fn product(&mut self, whole: &Term, factors: &'r [Term]) -> Read<Quantity> {
        let mut product = self.quantity(&factors[0])?;
        for term in &factors[1..] {
            let mut factor = self.quantity(term)?;
            if product.as_constant().is_some() {
                std::mem::swap(&mut product, &mut factor);
            }
            let (numerator, denominator) = factor.as_constant().ok_or_else(|| not_affine(whole))?;
            product.scale(&numerator, &denominator);
        }
        Ok(product)
    }

    fn quotient(&mut self, [dividend, divisor]: &'r [Term; 2]) -> Read<Quantity> {
        let mut quotient = self.quantity(dividend)?;
        let constant = self.quantity(divisor)?.as_constant();
        let (numerator, denominator) = constant.ok_or_else(|| not_constant(divisor.span, "a divisor"))?;
        if numerator.is_zero() {
            return Err(Problem::new(divisor.span, "division by zero").into());
        }
        quotient.scale(&if numerator.is_negative() { -denominator } else { denominator }, &numerator.abs());
        Ok(quotient)
    }

    fn remainder(&mut self, [dividend, divisor]: &'r [Term; 2]) -> Read<Quantity> {
        let dividend = self.quantity(dividend)?;
        let modulus = self.integer(divisor, "a modulus")?;
        if !modulus.is_positive() {
            return Err(
                Problem::new(divisor.span, format!("a modulus has to be positive, but this is {modulus}")).into()
            );
        }
        Ok(dividend.modulo(&modulus, &mut self.locals)?)
    }

    fn power(&mut self, whole: &Term, [base, exponent]: &'r [Term; 2]) -> Read<Quantity> {
        let base = self.quantity(base)?;
        let exponent = self.exponent(exponent)?;
        if exponent.is_one() {
            return Ok(base);
        }
        let (numerator, denominator) =
            base.as_constant().ok_or_else(|| not_affine(whole).with_help(POWER_IS_NO_XOR))?;
        let mut result = Quantity::constant(Int::ONE);
        result.scale(&power(&numerator, &exponent, whole.span)?, &power(&denominator, &exponent, whole.span)?);
        Ok(result)
    }

    /// `ceil(x)` is `-floor(-x)`.
    fn rounded(&mut self, is_up: bool, term: &'r Term) -> Read<Quantity> {
        let mut quantity = self.signed(is_up, term)?;
        quantity.round_down(&mut self.locals);
        if is_up {
            quantity.negate();
        }
        Ok(quantity)
    }

    fn extreme(&mut self, is_max: bool, items: &'r [Term]) -> Read<Quantity> {
        let mut extreme = self.quantity(&items[0])?;
        for item in &items[1..] {
            budget::check()?;
            extreme = extreme.extreme(self.quantity(item)?, is_max)?;
        }
        Ok(extreme)
    }

    fn absolute(&mut self, term: &'r Term) -> Read<Quantity> {
        let value = self.quantity(term)?;
        let mut opposite = value.clone();
        opposite.negate();
        Ok(value.extreme(opposite, true)?)
    }

    fn xor(&mut self, [a, b, width]: &'r [Term; 3]) -> Read<Quantity> {
        let (a, b) = (self.quantity(a)?, self.quantity(b)?);
        let bits = self.integer(width, "the number of bits")?.to_usize().filter(|bits| *bits <= MOST_BITS);
        let out_of_range =
            || Problem::new(width.span, format!("the number of bits has to lie between 0 and {MOST_BITS}"));
        Ok(a.xor(b, bits.ok_or_else(out_of_range)?, &mut self.locals)?)
    }

    fn choice(&mut self, [condition, then, otherwise]: &'r [Term; 3]) -> Read<Quantity> {
        let condition = self.condition(condition)?;
        let mut cases = self.quantity(then)?.only_where(&condition)?;
        cases.extend(self.quantity(otherwise)?.only_where(&condition.negated())?);
        Ok(Quantity::Cases(cases))
    }

    /// The sum of the cases that apply, which is defined where any does.
    fn piecewise(&mut self, cases: &'r [(Term, Option<Term>)]) -> Read<Quantity> {
        let mut sums = Vec::new();
        let mut uncovered = Condition::TRUE;
        for (value, condition) in cases {
            let condition = condition.as_ref().map_or(Ok(Condition::TRUE), |condition| self.condition(condition))?;
            let case = Quantity::Cases(self.quantity(value)?.only_where(&condition)?);
            let outside = case.domain().negated();
            let mut candidates = Vec::new();
            for sum in std::mem::take(&mut sums) {
                let mut earlier = Quantity::Cases(vec![sum]);
                if self.locals.may_hold(&earlier.domain().and(case.domain()))? {
                    candidates.extend(earlier.clone().only_where(&outside)?);
                    earlier.add(&case)?;
                    candidates.extend(earlier.into_cases()?);
                } else {
                    sums.extend(earlier.into_cases()?);
                }
            }
            let overlaps = !candidates.is_empty();
            candidates.extend(if overlaps { case.only_where(&uncovered)? } else { case.into_cases()? });
            for candidate in candidates {
                if self.locals.may_hold(&candidate.0)? {
                    sums.push(candidate);
                }
            }
            uncovered = uncovered.and(outside);
        }
        Ok(Quantity::Cases(sums))
    }

    pub fn condition(&mut self, term: &'r Term) -> Read<Condition> {
        let mut conditions = Vec::new();
        self.require(term, &mut conditions)?;
        Ok(Condition::All(conditions))
    }

    /// Adds conditions that together say `term`.
    pub fn require(&mut self, term: &'r Term, conditions: &mut Vec<Condition>) -> Read<()> {
        let condition = match &term.kind {
            TermKind::And(parts) => {
                let start = conditions.len();
                parts.iter().try_for_each(|part| self.require(part, conditions))?;
                join_gaps(conditions, start);
                return Ok(());
            }
            TermKind::Compare(links) => return self.chain(links, conditions),
            TermKind::Boolean(true) => Condition::TRUE,
            TermKind::Boolean(false) => Condition::FALSE,
            TermKind::Or(parts) => Condition::Any(parts.iter().map(|part| self.condition(part)).collect::<Read<_>>()?),
            TermKind::Not(inner) => self.condition(inner)?.negated(),
            TermKind::Implies(parts) => {
                Condition::Any(vec![self.condition(&parts[0])?.negated(), self.condition(&parts[1])?])
            }
            TermKind::Exists(variables, body) => self.exists(variables, body, true)?,
            TermKind::ForAll(variables, body) => self.exists(variables, body, false)?.negated(),
            _ => {
                let problem = Problem::new(term.span, "this is a value, where a constraint is needed");
                return Err(problem.with_help("compare it with something, as in `... >= 0`").into());
            }
        };
        conditions.push(condition);
        Ok(())
    }

    /// Where some values of `variables` give `body` this `truth`.
    fn exists(&mut self, variables: &'r [Element], body: &'r Term, truth: bool) -> Read<Condition> {
        let outer = self.scope.len();
        let first = self.locals.width();
        variables.iter().for_each(|_| self.locals.add_existential());
        let columns = first..self.locals.width();
        let mut conditions = Vec::new();
        for (column, variable) in columns.clone().zip(variables) {
            let Some(name) = variable.name.as_ref().map(Symbol::word) else { continue };
            if self.column(name.text).is_some() {
                let problem = Problem::new(name.span, format!("`{}` is already declared", name.text));
                let quantifier = if truth { "exists" } else { "forall" };
                return Err(problem.with_help(format!("give the variable of `{quantifier}` a new name")).into());
            }
            self.scope.declare(name.text, column);
            self.constrain(column, variable, &mut conditions)?;
        }
        if truth {
            self.require(body, &mut conditions)?;
        } else {
            conditions.push(self.condition(body)?.negated());
        }
        self.scope.truncate(outer);
        Ok(Condition::Exists(columns, Box::new(Condition::All(conditions))))
    }

    /// Reads `a, b < c <= d`: each side is compared with the one before it.
    fn chain(&mut self, links: &'r [(Option<Comparison>, Term)], conditions: &mut Vec<Condition>) -> Read<()> {
        let (mut left, mut right) = (Side::new(), Side::new());
        let mut left_hides_fraction = false;
        for side in links.chunk_by(|_, (comparison, _)| comparison.is_none()) {
            let before = self.named_fractions;
            for (_, term) in side {
                budget::check()?;
                right.push(self.quantity(term)?);
            }
            // iscc has no script variables in literals, so its rule need not spoil a bound such as `i < limit`.
            let hides_fraction = self.named_fractions > before;
            let is_exact = std::mem::replace(&mut left_hides_fraction, hides_fraction) || hides_fraction;
            let strictness = if is_exact { Strictness::Exact } else { Strictness::WholeUnit };
            match side[0].0 {
                None => {}
                Some(comparison) if is_lexicographic(comparison) => {
                    if left.len() != right.len() {
                        let message = format!(
                            "a lexicographic order needs equally long lists, not {} and {}",
                            left.len(),
                            right.len()
                        );
                        return Err(Problem::new(links[0].1.span.to(side[side.len() - 1].1.span), message).into());
                    }
                    // As in a tuple, a fraction has to come out whole.
                    for item in left.iter().chain(&right) {
                        conditions.push(item.clone().modulo(&Int::ONE, &mut self.locals)?.where_zero()?);
                    }
                    conditions.push(lexicographic(&left, comparison, &right)?);
                }
                Some(comparison) => {
                    for (a, b) in left.iter().flat_map(|a| right.iter().map(move |b| (a, b))) {
                        budget::check()?;
                        conditions.push(compare(a, comparison, b, strictness)?);
                    }
                }
            }
            std::mem::swap(&mut left, &mut right);
            right.clear();
        }
        Ok(())
    }
}

type Side = smallvec::SmallVec<[Quantity; 1]>;

fn is_lexicographic(comparison: Comparison) -> bool {
    use Comparison::*;
    matches!(comparison, LexLess | LexLessEqual | LexGreater | LexGreaterEqual)
}

fn compare(a: &Quantity, comparison: Comparison, b: &Quantity, strictness: Strictness) -> Read<Condition> {
    use Comparison::*;
    Ok(match comparison {
        Equal => a.minus(b)?.where_zero()?,
        NotEqual => {
            Condition::Any(vec![b.minus(a)?.where_positive(strictness)?, a.minus(b)?.where_positive(strictness)?])
        }
        Less | LexLess => b.minus(a)?.where_positive(strictness)?,
        LessEqual | LexLessEqual => b.minus(a)?.where_non_negative()?,
        Greater | LexGreater => a.minus(b)?.where_positive(strictness)?,
        GreaterEqual | LexGreaterEqual => a.minus(b)?.where_non_negative()?,
    })
}

/// One branch for each position at which the lists can first differ.
fn lexicographic(left: &[Quantity], comparison: Comparison, right: &[Quantity]) -> Read<Condition> {
    let is_less = matches!(comparison, Comparison::LexLess | Comparison::LexLessEqual);
    let strict = if is_less { Comparison::Less } else { Comparison::Greater };
    let mut equal_so_far = Condition::TRUE;
    let mut branches = Vec::new();
    for (position, (a, b)) in left.iter().zip(right).enumerate() {
        budget::check()?;
        let order = if position + 1 == left.len() { comparison } else { strict };
        branches.push(equal_so_far.clone().and(compare(a, order, b, Strictness::Exact)?));
        equal_so_far = equal_so_far.and(compare(a, Comparison::Equal, b, Strictness::Exact)?);
    }
    Ok(Condition::Any(branches))
}

fn whole_number((numerator, denominator): (Int, Int)) -> Option<Int> {
    numerator.is_multiple_of(&denominator).then(|| numerator.div_floor(&denominator))
}

fn not_constant(span: Span, what: &str) -> Problem {
    Problem::new(span, format!("{what} has to be a constant integer"))
        .with_help("write a number, or a variable that the script has set to one, as in `B := 32;`")
}

fn not_affine(term: &Term) -> Problem {
    let simple = |term: &Term| match &term.kind {
        TermKind::Name(name) => Some(name.to_string()),
        TermKind::Integer(value) => Some(value.to_string()),
        _ => None,
    };
    let (parts, sign) = match &term.kind {
        TermKind::Product(factors) => (factors.as_slice(), "*"),
        TermKind::Power(operands) => (operands.as_slice(), "^"),
        _ => (std::slice::from_ref(term), ""),
    };
    let text = parts.iter().map(simple).collect::<Option<Vec<_>>>();
    let subject = text.map_or("this expression".to_owned(), |parts| format!("`{}`", parts.join(sign)));
    Problem::new(term.span, format!("{subject} is not affine"))
        .with_help("multiply a variable only by a constant; between two constraints, put `and`")
}
