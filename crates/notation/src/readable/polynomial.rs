//! A quasi-polynomial as a product of factors or in falling powers, over one denominator.

use std::cmp::Reverse;

use zpoly_sets::count::{Monomial, Polynomial, Quasi};
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::sorting::Sorting;

use super::factors::{Factors, factors};
use crate::print::atoms::Atoms;
use crate::print::dialect::{Dialect, Speller, add_summand, lead_with_positive};
use crate::print::names::Names;

/// Factors tell more than a sum does, so they may take so many more characters.
const WORTH_OF_FACTORS: usize = 8;
/// Remainders are sought only in a polynomial that is short enough to read.
const MOST_TERMS: usize = 60;

pub fn text(function: &Quasi, names: &Names) -> Result<String> {
    if let Some(infinity) = function.infinity() {
        return Ok(infinity.to_string());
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
    Ok(product.filter(|product| product.len() <= sum.len() + WORTH_OF_FACTORS).unwrap_or(sum))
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
    fn spelled(&self, polynomial: &Polynomial) -> Result<String> {
        zpoly_sets::budget::check()?;
        let (terms, denominator) = (polynomial.terms(), polynomial.denominator());
        let numerator = polynomial.as_affine().map_or_else(|| self.sum(terms), |row| self.speller().sum(&row));
        Ok(match terms {
            _ if denominator.is_one() => numerator,
            [_] => format!("{}/{denominator}", self.sum(terms)),
            _ => format!("({numerator})/{denominator}"),
        })
    }

    fn sum(&self, terms: &[(Monomial, Int)]) -> String {
        let mut terms = terms.to_vec();
        terms.order_by_cached_key(|(monomial, _)| {
            (Reverse(monomial.len()), Vec::from_iter(monomial.iter().rev().copied()))
        });
        lead_with_positive(&mut terms);
        let mut out = String::new();
        for (monomial, coefficient) in &terms {
            let powers = monomial.chunk_by(|a, b| a == b).rev().map(|run| (Row::var(run[0] as usize), run.len()));
            add_summand(
                &mut out,
                coefficient.is_negative(),
                &self.multiple(&coefficient.abs(), &powers.collect::<Vec<_>>()),
            );
        }
        out
    }

    /// A positive multiple of a product of powers.
    fn multiple(&self, coefficient: &Int, powers: &[(Row, usize)]) -> String {
        let power = |(base, exponent): &(Row, usize)| match exponent {
            1 => self.speller().operand(base),
            _ => format!("{}^{exponent}", self.speller().operand(base)),
        };
        let product = powers.iter().map(power).collect::<Vec<_>>().join(" * ");
        match powers.first() {
            None => coefficient.to_string(),
            Some(_) if coefficient.is_one() => product,
            Some((base, _)) if base.width() <= self.names.dims() && !product.starts_with('(') => {
                format!("{coefficient}{product}")
            }
            Some(_) => format!("{coefficient} * {product}"),
        }
    }

    /// `n * (n + 1)/2`; `None` without a factor of degree 1.
    fn product(&mut self, Factors { linear, rest }: Factors) -> Option<String> {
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
        let mut out = String::new();
        add_summand(&mut out, content.is_negative(), &self.multiple(&content.abs(), &powers));
        if rest.degree() > 0 {
            out += &format!(" * ({})", self.sum(&other));
        }
        Some(if rest.denominator().is_one() { out } else { format!("{out}/{}", rest.denominator()) })
    }
}
