//! Builds the terms of a literal: affine expressions, polynomials and formulas alike.

use std::cell::RefCell;

use pest::pratt_parser::Assoc::Left;
use pest::pratt_parser::{ConstPrattParser, Op, pratt_precedence};

use super::builder::{Builder, Parsed, after_keyword, optional, required};
use super::comparison::{Link, comparison};
use super::mistakes::MEMBERSHIP;
use super::product::Factor;
use crate::grammar::{Pair, Pairs, Rule};
use crate::syntax::{Problem, Span, Term, TermKind};

/// From the loosest to the tightest.
static PRECEDENCE: ConstPrattParser<Rule, 17> = ConstPrattParser::new_const(pratt_precedence![
    Op::postfix(Rule::ternary),
    Op::postfix(Rule::implication),
    Op::infix(Rule::or, Left),
    Op::infix(Rule::and, Left),
    Op::prefix(Rule::negations),
    Op::infix(Rule::compare, Left) | Op::infix(Rule::equals, Left) | Op::infix(Rule::comma, Left),
    Op::infix(Rule::add, Left),
    Op::infix(Rule::times, Left)
        | Op::infix(Rule::juxtaposition, Left)
        | Op::infix(Rule::divide, Left)
        | Op::infix(Rule::modulo, Left)
        | Op::infix(Rule::floor_divide, Left)
        | Op::infix(Rule::ceil_divide, Left),
    Op::prefix(Rule::signs),
    Op::postfix(Rule::power),
]);

type Case = (Term, Option<Term>);

/// A term, or a chain that the next operator may still lengthen.
enum Partial {
    Complete(Term),
    Factors(Vec<Factor>),
    Links(Vec<Link>),
}

impl Builder<'_> {
    pub fn term(&mut self, pair: Pair) -> Parsed<Term> {
        let span = self.span(&pair);
        let mut parts = pair.into_inner();
        match parts.len() {
            1 => self.nested(span, |builder| builder.atom(required(&mut parts))),
            _ => self.precedence(parts, span),
        }
    }

    /// The term that a run of operands and operators makes.
    pub fn precedence<'p>(&mut self, pairs: impl Iterator<Item = Pair<'p>>, span: Span) -> Parsed<Term> {
        self.nested(span, |builder| {
            let builder = RefCell::new(builder);
            let partial = PRECEDENCE
                .map_primary(|atom| builder.borrow_mut().atom(atom).map(Partial::Complete))
                .map_prefix(|operator, operand| builder.borrow_mut().prefix(operator, operand?))
                .map_postfix(|operand, operator| {
                    builder.borrow_mut().postfix(operand?, operator).map(Partial::Complete)
                })
                .map_infix(|left, operator, right| builder.borrow_mut().infix(left?, operator, right?))
                .parse(pairs)?;
            builder.into_inner().complete(partial)
        })
    }

    fn complete(&mut self, partial: Partial) -> Parsed<Term> {
        match partial {
            Partial::Complete(term) => Ok(term),
            Partial::Factors(factors) => self.product(factors),
            Partial::Links(links) => self.comparison(links),
        }
    }

    fn prefix(&mut self, operator: Pair, operand: Partial) -> Parsed<Partial> {
        let (start, operand) = (self.span(&operator), self.complete(operand)?);
        if operator.as_rule() == Rule::signs {
            let minuses = operator.as_str().chars().filter(|&sign| !is_plus(sign) && !sign.is_whitespace()).count();
            return Ok(Partial::Factors(vec![Factor::signed(minuses % 2 == 1, start, operand)]));
        }
        let (count, span) = (operator.into_inner().len(), start.to(operand.span));
        self.deepen(count, start)?;
        Ok(Partial::Complete((0..count).fold(operand, |term, _| Term { kind: TermKind::Not(Box::new(term)), span })))
    }

    fn postfix(&mut self, operand: Partial, operator: Pair) -> Parsed<Term> {
        let left = self.complete(operand)?;
        let (rule, place) = (operator.as_rule(), self.span(&operator));
        let span = left.span.to(place);
        let parts = &mut operator.into_inner();
        let kind = match (rule, &left.kind) {
            (Rule::power, TermKind::Power(operands)) if operands[0].span.start == span.start => {
                return Err(Problem::new(place, "a power of a power needs parentheses"));
            }
            (Rule::power, _) => TermKind::Power(Box::new([left, self.atom(required(parts))?])),
            (Rule::implication, _) => TermKind::Implies(Box::new([left, self.term(after_keyword(parts))?])),
            _ => TermKind::Conditional(Box::new([left, self.term(required(parts))?, self.term(required(parts))?])),
        };
        Ok(Term { kind, span })
    }

    fn infix(&mut self, left: Partial, operator: Pair, right: Partial) -> Parsed<Partial> {
        let rule = operator.as_rule();
        match rule {
            Rule::compare | Rule::equals | Rule::comma => {
                let mut links = match left {
                    Partial::Links(links) => links,
                    left => starting_with((None, self.complete(left)?)),
                };
                links.push((comparison(operator.as_str()), self.complete(right)?));
                Ok(Partial::Links(links))
            }
            Rule::add | Rule::and | Rule::or => {
                let (left, right) = (self.complete(left)?, self.complete(right)?);
                Ok(Partial::Complete(joined(left, &operator, right)))
            }
            _ => {
                let (mut factors, mut right) = (self.factors(left)?, self.factors(right)?.remove(0));
                (right.operator, right.operator_span) = (rule, self.span(&operator));
                if let (Rule::juxtaposition, Some(Factor { term: Term { kind: TermKind::Name(name), span }, .. })) =
                    (rule, factors.last())
                    && matches!((&**name, &right.term.kind), ("in", TermKind::Name(_)))
                    && !self.declared.contains(name)
                {
                    return Err(Problem::new(*span, "the notation has no `in`").with_help(MEMBERSHIP));
                }
                factors.push(right);
                Ok(Partial::Factors(factors))
            }
        }
    }

    fn factors(&mut self, partial: Partial) -> Parsed<Vec<Factor>> {
        match partial {
            Partial::Factors(factors) => Ok(factors),
            other => self.complete(other).map(|term| starting_with(Factor::signed(false, term.span, term))),
        }
    }

    fn atom(&mut self, pair: Pair) -> Parsed<Term> {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::plain_conjunction => return self.plain_conjunction(&pair),
            Rule::variable => TermKind::Name(pair.as_str().into()),
            Rule::constant => TermKind::Integer(self.constant(&pair)?),
            Rule::boolean => TermKind::Boolean(pair.as_str().eq_ignore_ascii_case("true")),
            Rule::infinity => TermKind::Infinity,
            Rule::not_a_number => TermKind::NotANumber,
            Rule::floor => TermKind::Floor(Box::new(self.term(required(&mut pair.into_inner()))?)),
            Rule::call => self.call(&mut pair.into_inner(), span)?,
            Rule::quantified => self.quantified(&mut pair.into_inner())?,
            _ => match self.cases(Vec::new(), &mut pair.into_inner())? {
                mut cases if matches!(cases[..], [(_, None)]) => cases.remove(0).0.kind,
                cases => TermKind::Piecewise(cases),
            },
        };
        Ok(Term { kind, span })
    }

    /// Adds each `value : condition` in `parts` to `cases`.
    pub fn cases(&mut self, mut cases: Vec<Case>, parts: &mut Pairs) -> Parsed<Vec<Case>> {
        while let Some(value) = parts.next() {
            let value = self.term(value)?;
            cases.push((value, optional(parts, Rule::formula).map(|condition| self.term(condition)).transpose()?));
        }
        Ok(cases)
    }

    fn quantified(&mut self, parts: &mut Pairs) -> Parsed<TermKind> {
        let quantifier = if required(parts).as_rule() == Rule::exists { TermKind::Exists } else { TermKind::ForAll };
        let variables = self.elements(std::iter::from_fn(|| optional(parts, Rule::declaration)))?;
        Ok(quantifier(variables, Box::new(self.term(required(parts))?)))
    }

    fn call(&mut self, parts: &mut Pairs, span: Span) -> Parsed<TermKind> {
        let name = required(parts).as_str();
        let arguments: Vec<Term> = parts.map(|argument| self.term(argument)).collect::<Parsed<_>>()?;
        let takes = |count: &str| Problem::new(span, format!("`{name}` takes {count}"));
        let one = |arguments| {
            <[Term; 1]>::try_from(arguments).map(|[only]| Box::new(only)).map_err(|_| takes("one argument"))
        };
        let quotient = |arguments: Vec<Term>| match arguments.try_into() {
            Ok(operands) => Ok(Box::new(Term { kind: TermKind::Divide(operands), span })),
            Err(_) => Err(takes("two arguments")),
        };
        Ok(match &*name.to_ascii_lowercase() {
            "min" => TermKind::Min(arguments),
            "max" => TermKind::Max(arguments),
            "abs" => TermKind::Abs(one(arguments)?),
            "floor" => TermKind::Floor(one(arguments)?),
            "ceil" => TermKind::Ceil(one(arguments)?),
            "floord" => TermKind::Floor(quotient(arguments)?),
            "ceild" => TermKind::Ceil(quotient(arguments)?),
            _ => TermKind::Xor(arguments.try_into().map_err(|_| takes("two values and their number of bits"))?),
        })
    }
}

/// `left + right`, `left and right` or `left or right`. It lengthens `left` if that is such a chain already.
fn joined(left: Term, operator: &Pair, right: Term) -> Term {
    let span = left.span.to(right.span);
    let mut kind = match (operator.as_rule(), &left.kind) {
        (Rule::add, TermKind::Sum(_)) | (Rule::and, TermKind::And(_)) | (Rule::or, TermKind::Or(_)) => left.kind,
        (Rule::add, _) => TermKind::Sum(starting_with((false, left))),
        (Rule::and, _) => TermKind::And(starting_with(left)),
        _ => TermKind::Or(starting_with(left)),
    };
    match (&mut kind, right) {
        (TermKind::Sum(terms), right) => terms.push((!operator.as_str().starts_with(is_plus), right)),
        (TermKind::And(parts), Term { kind: TermKind::And(more), .. }) => parts.extend(more),
        (TermKind::And(parts) | TermKind::Or(parts), right) => parts.push(right),
        _ => unreachable!("it is a chain"),
    }
    Term { kind, span }
}

/// A vector with room for a short chain.
fn starting_with<T>(first: T) -> Vec<T> {
    let mut chain = Vec::with_capacity(4);
    chain.push(first);
    chain
}

fn is_plus(sign: char) -> bool {
    matches!(sign, '+' | '∪')
}
