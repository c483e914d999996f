//! Exact division and the greatest common divisor of polynomials in several columns.
//!
//! A polynomial is read as one in its last column, with polynomials as coefficients. Euclid's algorithm then runs
//! on pseudo-remainders, each freed of its *content*, the common divisor of its coefficients. Most pairs have no
//! common factor, and that shows sooner once numbers are put in for the other columns.
//!
//! W. S. Brown, "On Euclid's algorithm and the computation of polynomial greatest common divisors", JACM 18(4), 1971.

use super::{Monomial, Polynomial};
use crate::error::Result;
use crate::num::{Int, Ratio, Row};
use crate::sorting::Sorting;

impl Polynomial {
    /// The greatest positive fraction of which each coefficient is a whole multiple; 0 if there is no term.
    pub(super) fn content(&self) -> Ratio {
        Ratio::new(self.terms().iter().fold(Int::ZERO, |common, (_, it)| common.gcd(it)), self.denominator().clone())
    }

    /// The factor that makes the coefficients whole and coprime, and the last of the highest degree positive.
    pub fn normalizer(&self) -> Ratio {
        match self.terms().iter().max_by_key(|(monomial, _)| monomial.len()) {
            Some((_, coefficient)) => Ratio::from(Int::from(i64::from(coefficient.signum()))) / self.content(),
            None => Ratio::ONE,
        }
    }

    /// The one spelling of all its multiples by a number.
    fn primitive(&self) -> Polynomial {
        self.scaled(&self.normalizer())
    }

    /// `self / divisor`, if nothing remains. It is long division by the last terms.
    pub(super) fn exact_quotient(&self, divisor: &Polynomial) -> Result<Option<Polynomial>> {
        let Some((lead, lead_coefficient)) = divisor.terms().last() else { return Ok(None) };
        let Some(degree) = self.degree().checked_sub(divisor.degree()) else {
            return Ok(self.is_zero().then_some(Polynomial::ZERO));
        };
        let (mut rest, mut quotient) = (self.clone(), Polynomial::ZERO);
        while let Some((monomial, coefficient)) = rest.terms().last() {
            let Some(monomial) = without(monomial, lead).filter(|it| it.len() <= degree) else { return Ok(None) };
            let factor = Ratio::new(coefficient * divisor.denominator(), lead_coefficient * rest.denominator());
            let term = Polynomial::product_of(monomial).scaled(&factor);
            quotient = quotient + &term;
            rest = rest.plus_product(&-term, divisor)?;
        }
        Ok(Some(quotient))
    }

    /// `self / factor`, for a factor that is known to divide it.
    pub(super) fn without_factor(&self, factor: &Polynomial) -> Result<Polynomial> {
        Ok(self.exact_quotient(factor)?.expect("a common divisor divides"))
    }

    /// The [primitive](Self::primitive) common divisor of the highest degree.
    pub(super) fn gcd(&self, other: &Polynomial) -> Result<Polynomial> {
        if self.is_zero() || other.is_zero() {
            return Ok(if self.is_zero() { other } else { self }.primitive());
        } else if self.width() == 0 || other.width() == 0 {
            return Ok(Polynomial::constant(Ratio::ONE));
        }
        let column = self.width().max(other.width()) - 1;
        let common_content = gcd_of_all([self.coefficients(column), other.coefficients(column)].concat())?;
        if !self.uses(column) || !other.uses(column) || are_obviously_coprime_in(column, self, other)? {
            return Ok(common_content);
        }
        let without_content = |it: &Polynomial| it.primitive().without_factor(&gcd_of_all(it.coefficients(column))?);
        let (mut dividend, mut divisor) = (without_content(self)?, without_content(other)?);
        while divisor.uses(column) {
            let remainder = pseudo_remainder(dividend, &divisor, column)?;
            if remainder.is_zero() {
                return Ok(divisor.times(&common_content)?.primitive());
            }
            (dividend, divisor) = (divisor, without_content(&remainder)?);
        }
        Ok(common_content)
    }
}

/// A point far from the origin, with coordinates far from each other. Few polynomials are special there.
pub(super) fn ordinary_point(width: usize) -> Row {
    Row::from_coefficients((0..width).map(|column| Int::from(column + 2).pow(3) * 101 + 6))
}

/// `monomial / factor`, if that is a monomial.
fn without(monomial: &Monomial, factor: &Monomial) -> Option<Monomial> {
    let mut rest = monomial.clone();
    for column in factor {
        rest.remove(rest.iter().position(|other| other == column)?);
    }
    Some(rest)
}

fn gcd_of_all(mut polynomials: Vec<Polynomial>) -> Result<Polynomial> {
    polynomials.order_by_key(|polynomial| polynomial.terms().len());
    polynomials.iter().try_fold(Polynomial::ZERO, |common, polynomial| common.gcd(polynomial))
}

/// Whether no common factor uses `column`, the last one, as far as one value of the other columns shows.
/// Such a factor would stay one there, as long as `a` keeps its degree.
fn are_obviously_coprime_in(column: usize, a: &Polynomial, b: &Polynomial) -> Result<bool> {
    if a.columns().chain(b.columns()).all(|used| used == column) {
        return Ok(false);
    }
    let point = ordinary_point(column);
    let numbers = (0..column).map(|other| Polynomial::constant(point.get(other).into()));
    let values: Vec<Polynomial> = numbers.chain([Polynomial::var(column)]).collect();
    let (image, other_image) = (a.composed(&values)?, b.composed(&values)?);
    Ok(image.degree() == a.degree_in(|used| used == column) && image.gcd(&other_image)?.width() == 0)
}

/// The remainder by `divisor` of a multiple of `dividend` that needs no division of coefficients.
/// `column` is the last of both.
fn pseudo_remainder(mut dividend: Polynomial, divisor: &Polynomial, column: usize) -> Result<Polynomial> {
    let highest = |polynomial: &Polynomial| {
        let mut coefficients = polynomial.coefficients(column);
        (coefficients.len() - 1, coefficients.pop().unwrap_or_default())
    };
    let (degree, lead) = highest(divisor);
    loop {
        let (power, coefficient) = highest(&dividend);
        let Some(shift) = power.checked_sub(degree) else { return Ok(dividend) };
        let multiple = coefficient.times(&Polynomial::product_of(Monomial::from_elem(column as u32, shift)))?;
        dividend = dividend.times(&lead)?.plus_product(&-multiple, divisor)?;
    }
}
