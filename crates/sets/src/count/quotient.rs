//! A quotient of two quasi-polynomials, as the formula of one piece.
//!
//! It has no value where its divisor is 0, even if that factor has cancelled. The zeros of such a factor are cut
//! out of the piece if a few constraints describe them. Those of `n * m - k` have no such description, so the
//! quotient keeps that factor on the side.

use std::cmp::Ordering;

use super::divisibility::ordinary_point;
use super::piece::{Formula, Piece};
use super::piecewise::cells;
use super::shorten::shortest_on;
use super::threshold::passing;
use super::vanishing::obviously_vanishes;
use super::{Infinity, Number, Polynomial, Quasi};
use crate::budget;
use crate::error::Result;
use crate::num::{Int, Ratio, Row};
use crate::set::{Conjunct, coalesce};
use crate::sorting::Sorting;

/// The work that may go into finding the zeros of a cancelled factor. Giving up only keeps the factor.
const POLLS_PER_FACTOR: u64 = 20_000;
/// Cutting them out may give a piece this many disjuncts more.
const FEW_DISJUNCTS: usize = 8;
/// At so many points, a periodic divisor is asked for its sign.
const FEW_POINTS: usize = 8;

/// Invariant: its functions are finite. In a piece, no two of them have a common factor with the floors as further
/// variables, but for the numerator and a cancelled factor, and all coefficients are whole.
#[derive(Clone, Debug)]
pub struct Quotient {
    /// The numerator, the denominator, and the cancelled factors.
    functions: Vec<Quasi>,
}

impl Quotient {
    pub fn numerator(&self) -> &Quasi {
        &self.functions[0]
    }

    pub fn denominator(&self) -> &Quasi {
        &self.functions[1]
    }

    /// Factors of the divisor that are no longer in the denominator. There is no value where one of them is 0.
    pub fn cancelled(&self) -> &[Quasi] {
        &self.functions[2..]
    }

    /// The functions at whose zeros it has no value.
    pub(super) fn divisors(&self) -> &[Quasi] {
        &self.functions[1..]
    }

    /// `numerator / denominator`, which also has no value at the zeros of the functions in `cancelled`.
    pub(super) fn new(numerator: Quasi, denominator: Quasi, cancelled: &[&[Quasi]]) -> Quotient {
        Quotient { functions: [vec![numerator, denominator], cancelled.concat()].concat() }
    }

    pub(super) fn plus(&self, other: &Quotient) -> Result<Quotient> {
        let (mine, theirs, common) = coprime_parts(self.denominator(), other.denominator())?;
        let numerator = self.numerator().times(&theirs)?.plus(&other.numerator().times(&mine)?)?;
        Ok(Quotient::new(numerator, mine.times(&theirs)?.times(&common)?, &[self.cancelled(), other.cancelled()]))
    }

    pub(super) fn times(&self, other: &Quotient) -> Result<Quotient> {
        let (numerator, denominator) =
            (self.numerator().times(other.numerator())?, self.denominator().times(other.denominator())?);
        Ok(Quotient::new(numerator, denominator, &[self.cancelled(), other.cancelled()]))
    }

    pub(super) fn reciprocal(&self) -> Quotient {
        Quotient::new(self.denominator().clone(), self.numerator().clone(), &[self.divisors()])
    }

    pub(super) fn power(&self, exponent: usize) -> Result<Quotient> {
        let one = Quasi::constant(self.numerator().dims(), Ratio::ONE);
        (0..exponent).try_fold(Quotient::new(one.clone(), one, &[self.divisors()]), |power, _| {
            let numerator = power.numerator().times(self.numerator())?;
            Ok(Quotient::new(numerator, power.denominator().times(self.denominator())?, &[self.divisors()]))
        })
    }

    /// `function` times the cancelled factors.
    pub(super) fn uncancelled(&self, function: &Quasi) -> Result<Quasi> {
        self.cancelled().iter().try_fold(function.clone(), |product, factor| product.times(factor))
    }

    /// The same values in lowest terms; `None` if a divisor is the zero polynomial.
    fn in_lowest_terms(&self) -> Result<Option<Quotient>> {
        if self.divisors().iter().any(Quasi::is_zero) {
            return Ok(None);
        }
        let (numerator, denominator, common) = coprime_parts(self.numerator(), self.denominator())?;
        let scale = normalizer(&denominator);
        let scale = Ratio::from(numerator.scaled(&scale).polynomial().denominator().clone()) * scale;
        let mut functions = vec![numerator.scaled(&scale), denominator.scaled(&scale)];
        for factor in self.cancelled().iter().chain([&common]) {
            let own = without_factors_of(factor, &functions[1..])?;
            if own.as_constant().is_none() {
                functions.push(own.scaled(&normalizer(&own)));
            }
        }
        functions[2..].put_in_order();
        Ok(Some(Quotient { functions }))
    }
}

impl From<Quasi> for Quotient {
    fn from(function: Quasi) -> Quotient {
        let one = Quasi::constant(function.dims(), Ratio::ONE);
        Quotient::new(function, one, &[])
    }
}

impl Formula for Quotient {
    fn functions(&self) -> &[Quasi] {
        &self.functions
    }

    fn with_functions(&self, functions: Vec<Quasi>) -> Quotient {
        Quotient { functions }
    }

    fn has_value_at(&self, point: &Row) -> bool {
        !self.divisors().iter().any(|divisor| divisor.at(point).is_zero())
    }

    fn number_at(&self, point: &Row) -> Number {
        match self.has_value_at(point) {
            true => Number::Finite(self.numerator().at(point) / self.denominator().at(point)),
            false => Number::Infinite(Infinity::Undefined),
        }
    }

    /// Factors cancel both before and after shortening, which may hide some and show others.
    fn shortest_piece(&self, mut domain: Vec<Conjunct>) -> Result<Option<Piece<Quotient>>> {
        let Some(reduced) = self.in_lowest_terms()? else { return Ok(None) };
        let shortest = reduced.try_map(|function| shortest_on(function, &domain))?;
        let Some(mut value) = shortest.in_lowest_terms()? else { return Ok(None) };
        for factor in value.functions.split_off(2) {
            match budget::attempt(POLLS_PER_FACTOR, || without_zeros(&domain, &factor))?.flatten() {
                Some(rest) if rest.len() <= domain.len() + FEW_DISJUNCTS => domain = rest,
                _ => value.functions.push(factor),
            }
        }
        Ok((!obviously_vanishes(value.denominator(), &domain)?).then_some(Piece { domain, value }))
    }
}

/// The factor that makes the coefficients of a divisor whole and coprime, and its values positive for large sizes.
/// No coefficient tells that sign: the last one of `n mod 2` is negative.
fn normalizer(divisor: &Quasi) -> Ratio {
    let far = ordinary_point(divisor.dims()).scaled(&Int::from(1_000_003));
    let step = Row::from_coefficients((1..=divisor.dims()).map(Int::from));
    let mut signs = (0..FEW_POINTS).map(|count| divisor.at(&(&far + step.scaled(&count.into()))).signum());
    match signs.find(|sign| *sign != 0) {
        Some(sign) => Ratio::from(Int::from(sign)) / divisor.polynomial().content(),
        None => divisor.polynomial().normalizer(),
    }
}

/// The points of `domain` at which `function` is not 0, coalesced; `None` if they cannot be found.
fn without_zeros(domain: &[Conjunct], function: &Quasi) -> Result<Option<Vec<Conjunct>>> {
    let mut rest = Vec::new();
    for set in cells(domain)? {
        let Some(mut points) = passing(function, &set, Ordering::is_ne)? else { return Ok(None) };
        rest.append(&mut points);
    }
    coalesce(&rest).map(Some)
}

/// `a` and `b` without their greatest common divisor, and that divisor. They are not both 0.
fn coprime_parts(a: &Quasi, b: &Quasi) -> Result<(Quasi, Quasi, Quasi)> {
    let mut floors = a.floor_table();
    let (a, b) = (a.polynomial(), &floors.import(&b.floor_table(), b.polynomial(), Row::var)?);
    let common = a.gcd(b)?;
    let function = |polynomial: Polynomial| Quasi::new(&floors, polynomial);
    Ok((function(a.without_factor(&common)?), function(b.without_factor(&common)?), function(common)))
}

/// `function`, which is not 0, without any power of the factors that it shares with one of `others`.
pub(super) fn without_factors_of(function: &Quasi, others: &[Quasi]) -> Result<Quasi> {
    let mut rest = function.clone();
    for other in others {
        let mut shared = other.clone();
        while shared.as_constant().is_none() {
            (rest, _, shared) = coprime_parts(&rest, &shared)?;
        }
    }
    Ok(rest)
}
