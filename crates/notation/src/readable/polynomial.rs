//! A quasi-polynomial as a product of factors or in falling powers, over one denominator.

use std::cmp::Reverse;

use zpoly_sets::count::{Monomial, Number, Polynomial, Quasi};
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::sorting::Sorting;

use super::factors::{Factors, factors};
use crate::print::atoms::Atoms;
use crate::print::dialect::{Dialect, Speller, lead_with_positive};
use crate::print::names::Names;
use crate::print::phrase::Phrase;
use crate::print::sink::{Group, Sign, Sink, join};

/// The factored form says more, so it is chosen even if it is this many characters longer than the sum.
const WORTH_OF_FACTORS: usize = 8;
/// Remainders are sought only in a polynomial that is short enough to read.
const MOST_TERMS: usize = 60;

pub fn phrase(function: &Quasi, names: &Names) -> Result<Phrase> {
    if let Some(infinity) = function.infinity() {
        return Ok(Phrase::of(|out| out.number(&Number::Infinite(infinity))));
    }
    let polynomial = function.polynomial();
    let mut writer = Writer { names, atoms: Atoms::new(function.dims(), function.floors(), 0) };
    if let Some(row) = polynomial.as_affine() {
        let row = writer.atoms.shortened(&row);
        return writer.spelled(&Polynomial::quotient(&row, polynomial.denominator()));
    }
    let sum = writer.with_remainders(function)?;
    let sum = writer.spelled(&sum)?;
    let product = writer.product(factors(polynomial)?);
    Ok(product.filter(|product| product.text().len() <= sum.text().len() + WORTH_OF_FACTORS).unwrap_or(sum))
}

struct Writer<'a> {
    names: &'a Names<'a>,
    atoms: Atoms,
}

impl Writer<'_> {
    fn speller(&self) -> Speller<'_> {
        Speller { names: self.names, atoms: &self.atoms, dialect: Dialect::Readable }
    }

    /// Puts a remainder in the place of each floor where that leaves fewer terms.
    fn with_remainders(&mut self, function: &Quasi) -> Result<Polynomial> {
        let mut polynomial = function.polynomial().clone();
        if polynomial.terms().len() > MOST_TERMS {
            return Ok(polynomial);
        }
        for (index, floor) in function.floors().iter().enumerate().rev() {
            let remainder = Row::var(self.atoms.remainder(&floor.numerator, &floor.denominator));
            let value = Polynomial::quotient(&(&floor.numerator - &remainder), &floor.denominator);
            let other = polynomial.clone().substituted(function.dims() + index, &value)?;
            if other.terms().len() < polynomial.terms().len() {
                polynomial = other;
            }
        }
        Ok(polynomial)
    }

    /// `(n^2 + 3n)/2`
    fn spelled(&self, polynomial: &Polynomial) -> Result<Phrase> {
        zpoly_sets::budget::check()?;
        let (terms, denominator) = (polynomial.terms(), polynomial.denominator());
        if let ([(monomial, coefficient)], false) = (terms, denominator.is_one()) {
            let above = Phrase::of(|out| self.write_multiple(out, &coefficient.abs(), &powers(monomial)));
            return Ok(fraction(coefficient.is_negative(), &above, denominator));
        }
        let sum = match polynomial.as_affine() {
            Some(row) => Phrase::of(|out| self.speller().write_sum(out, &row)),
            None => self.sum(terms),
        };
        Ok(if denominator.is_one() { sum } else { fraction(false, &sum.enclosed(Group::Parentheses), denominator) })
    }

    fn sum(&self, terms: &[(Monomial, Int)]) -> Phrase {
        let mut terms = terms.to_vec();
        terms.order_by_cached_key(|(monomial, _)| {
            (Reverse(monomial.len()), Vec::from_iter(monomial.iter().rev().copied()))
        });
        lead_with_positive(&mut terms);
        let mut out = Phrase::default();
        for (position, (monomial, coefficient)) in terms.iter().enumerate() {
            out.summand_sign(position == 0, coefficient.is_negative());
            self.write_multiple(&mut out, &coefficient.abs(), &powers(monomial));
        }
        out
    }

    /// A positive multiple of a product of powers.
    fn write_multiple(&self, out: &mut Phrase, coefficient: &Int, powers: &[(Row, usize)]) {
        let is_variable = |base: &Row| base.last().is_some_and(|it| it < self.names.dims() && *base == Row::var(it));
        if powers.is_empty() || !coefficient.is_one() {
            out.integer(coefficient);
            if powers.first().is_some_and(|(base, _)| !is_variable(base)) {
                out.sign(Sign::Times);
            }
        }
        join(out, Sign::Times, powers, |out, (base, exponent)| {
            self.speller().write_operand(out, base);
            out.exponent(*exponent);
        });
    }

    /// `n * (n + 1)/2`; `None` without a factor of degree 1.
    fn product(&mut self, Factors { linear, rest }: Factors) -> Option<Phrase> {
        let mut content = rest.terms().iter().fold(Int::ZERO, |content, (_, it)| content.gcd(it));
        if rest.terms().iter().max_by_key(|(monomial, _)| monomial.len())?.1.is_negative() {
            content = -content;
        }
        let other: Vec<_> = rest.terms().iter().map(|(it, value)| (it.clone(), value.div_floor(&content))).collect();
        let mut powers: Vec<(Row, usize)> = Vec::new();
        for (factor, exponent) in linear {
            // The factor is turned so that its first term is positive, as in `n - i`.
            let is_turned = factor.terms().next()?.1.is_negative();
            if is_turned && exponent % 2 == 1 {
                content = -content;
            }
            powers.push((if is_turned { -factor } else { factor }, exponent));
        }
        let has_both_signs = |row: &Row| row.offset().is_negative() || row.terms().any(|(_, it)| it.is_negative());
        if content.is_negative()
            && let Some((factor, _)) = powers.iter_mut().rfind(|(it, power)| power % 2 == 1 && has_both_signs(it))
        {
            factor.negate();
            content = -content;
        }
        powers.iter_mut().for_each(|(factor, _)| *factor = self.atoms.shortened(factor));
        powers.order_by_key(|(row, _)| {
            let summands = row.columns().count() + usize::from(!row.offset().is_zero());
            (summands.min(2), row.last(), row.magnitude(), row.offset().abs(), row.offset())
        });
        powers.first()?;
        let mut above = Phrase::of(|out| self.write_multiple(out, &content.abs(), &powers));
        if rest.degree() > 0 {
            above.sign(Sign::Times);
            above.append(&self.sum(&other).enclosed(Group::Parentheses));
        }
        Some(fraction(content.is_negative(), &above, rest.denominator()))
    }
}

/// Each column of `monomial` with its exponent.
fn powers(monomial: &Monomial) -> Vec<(Row, usize)> {
    monomial.chunk_by(|a, b| a == b).rev().map(|run| (Row::var(run[0] as usize), run.len())).collect()
}

/// `-above/below`, or less of it. `above` is a product.
fn fraction(is_negative: bool, above: &Phrase, below: &Int) -> Phrase {
    Phrase::of(|out| {
        out.summand_sign(true, is_negative);
        if below.is_one() {
            return out.append(above);
        }
        out.open(Group::Fraction);
        out.append(above);
        out.over(below);
    })
}
