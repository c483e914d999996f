//! A quasi-polynomial as a product of factors, in falling powers over one denominator, or as a polynomial and a
//! periodic part.

use std::cmp::Reverse;

use zpoly_sets::count::{Monomial, Number, Polynomial, Quasi, factors};
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::sorting::Sorting;

use super::factors::{Product, arranged};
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
    let sum = writer.with_remainders(function, false)?;
    let mut sum = writer.spelled(&sum)?;
    if let Some(parts) = writer.with_periodic_part(function, sum.text().len())? {
        sum = parts;
    }
    let product = arranged(factors(polynomial)?, &mut writer.atoms).map(|product| writer.product(&product));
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

    /// Puts a remainder in the place of each floor where that leaves fewer terms, or `everywhere`.
    fn with_remainders(&mut self, function: &Quasi, everywhere: bool) -> Result<Polynomial> {
        let mut polynomial = function.polynomial().clone();
        if polynomial.terms().len() > MOST_TERMS {
            return Ok(polynomial);
        }
        for (index, floor) in function.floors().iter().enumerate().rev() {
            let remainder = Row::var(self.atoms.remainder(&floor.numerator, &floor.denominator));
            let value = Polynomial::quotient(&(&floor.numerator - &remainder), &floor.denominator);
            let other = polynomial.clone().substituted(function.dims() + index, &value)?;
            if everywhere || other.terms().len() < polynomial.terms().len() {
                polynomial = other;
            }
        }
        Ok(polynomial)
    }

    /// A sum of several floors as its terms without a remainder, and then the others: `n^2/12 - (n mod 2 + n mod 3)/6`.
    /// It is `None` if one part is 0, or if another spelling of this `length` is better.
    fn with_periodic_part(&mut self, function: &Quasi, length: usize) -> Result<Option<Phrase>> {
        if function.floors().len() < 2 || function.polynomial().terms().len() > MOST_TERMS {
            return Ok(None);
        }
        let whole = self.with_remainders(function, true)?;
        let plain = whole.factored(|column| column >= function.dims()).remove(&Monomial::new()).unwrap_or_default();
        let periodic = whole - &plain;
        let Some((_, first)) = periodic.terms().first().filter(|_| !plain.is_zero()) else { return Ok(None) };
        let is_negative = first.is_negative();
        let periodic = if is_negative { -periodic } else { periodic };
        let mut out = self.spelled(&plain)?;
        out.summand_sign(false, is_negative);
        let second = self.spelled(&periodic)?;
        let is_bare_sum = periodic.terms().len() > 1 && periodic.denominator().is_one();
        out.append(&if is_bare_sum { second.enclosed(Group::Parentheses) } else { second });
        // If the second part is bounded, the first tells the growth, which is worth a quarter more text.
        let is_bounded = periodic.columns().all(|column| column >= function.dims());
        Ok((out.text().len() < length + if is_bounded { length / 4 } else { 0 }).then_some(out))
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

    /// `n * (n + 1)/2`
    fn product(&self, Product { number, powers, rest }: &Product) -> Phrase {
        let mut above = Phrase::of(|out| self.write_multiple(out, &number.numerator().abs(), powers));
        if rest.degree() > 0 {
            above.sign(Sign::Times);
            above.append(&self.sum(rest.terms()).enclosed(Group::Parentheses));
        }
        fraction(number.signum() < 0, &above, number.denominator())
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
