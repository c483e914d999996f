//! Piecewise quotients of counts: their arithmetic and comparisons. They are always [partial](super::partial).

use std::cmp::Ordering;

use super::counts::agree;
use super::partial::zero;
use super::piece::Piece;
use super::piecewise::{Batch, Part, Piecewise, cells};
use super::quotient::without_factors_of;
use super::threshold::{Decided, SignTest, passing, tidied, undecided};
use super::vanishing::probes;
use super::{Formula, MAX_DEGREE, Quasi, Quotient};
use crate::error::{Error, Result};
use crate::fallible::try_all;
use crate::num::{Int, Ratio};
use crate::set::{Conjunct, Relation, Union};

/// To become a polynomial, a piece may get this many disjuncts more.
const SPARE_DISJUNCTS: usize = 64;

impl Piecewise<Quasi> {
    /// The same values as a quotient, with the zeros outside the pieces of a count written out.
    pub fn as_quotient(&self) -> Result<Piecewise<Quotient>> {
        if self.pieces().any(|piece| piece.value.infinity().is_some()) {
            return Err(Error::invalid("a quotient needs finite values, and this polynomial has one that is not")
                .with_help("restrict it to where it is finite, as in `Q * S`"));
        }
        let quotient = |value: &Quasi| Ok(value.clone().into());
        if self.is_partial() { self.map(quotient) } else { self.partial_on(&self.everywhere())?.map(quotient) }
    }

    pub fn over(&self, divisor: &Self) -> Result<Piecewise<Quotient>> {
        self.as_quotient()?.over(&divisor.as_quotient()?)
    }
}

impl Piecewise<Quotient> {
    pub fn plus(&self, other: &Self) -> Result<Self> {
        self.combined(other, Quotient::plus)
    }

    pub fn minus(&self, other: &Self) -> Result<Self> {
        self.plus(&other.scaled(&-Ratio::ONE)?)
    }

    pub fn times(&self, other: &Self) -> Result<Self> {
        self.combined(other, Quotient::times)
    }

    pub fn over(&self, divisor: &Self) -> Result<Self> {
        self.combined(divisor, |a, b| a.times(&b.reciprocal()))
    }

    fn combined(&self, other: &Self, combine: fn(&Quotient, &Quotient) -> Result<Quotient>) -> Result<Self> {
        self.where_both_defined(other, &|dims| zero(dims).into(), combine)
    }

    pub fn scaled(&self, factor: &Ratio) -> Result<Self> {
        self.map(|it| Ok(Quotient::new(it.numerator().scaled(factor), it.denominator().clone(), &[it.cancelled()])))
    }

    pub fn power(&self, exponent: &Int) -> Result<Self> {
        let Some(count) = exponent.abs().to_usize().filter(|&count| count <= MAX_DEGREE) else {
            return Err(Error::invalid(format!("an exponent has to lie between -{MAX_DEGREE} and {MAX_DEGREE}")));
        };
        self.map(|value| if exponent.is_negative() { value.reciprocal().power(count) } else { value.power(count) })
    }

    /// The same function as a polynomial, if it is one. That is partial, unless it has a value everywhere.
    pub fn as_polynomial(&self) -> Result<Option<Piecewise<Quasi>>> {
        if self.pieces().any(|piece| piece.value.denominator().as_constant().is_none()) {
            return Ok(None);
        }
        let mut batches = Vec::new();
        for part in self.parts() {
            for piece in &part.pieces {
                let Piece { domain, value } = piece.clone().with_zeros_cut_out(SPARE_DISJUNCTS)?;
                let (Some(divisor), []) = (value.denominator().as_constant(), value.cancelled()) else {
                    return Ok(None);
                };
                let value = value.numerator().scaled(&(Ratio::ONE / divisor));
                batches.push(Batch::uniform(part.space.clone(), &domain, &value)?);
            }
        }
        let polynomial = self.rebuilt(self.params().clone(), batches)?;
        let is_total = self.everywhere().is_subset(&polynomial.domain())?;
        if is_total { polynomial.zero_elsewhere(|value| Ok(value.clone())).map(Some) } else { Ok(Some(polynomial)) }
    }

    /// With the [`denominator`](Self::denominator), two counts that have this quotient and its undefined points.
    pub fn numerator(&self) -> Result<Piecewise<Quasi>> {
        self.zero_elsewhere(|value| value.uncancelled(value.numerator()))
    }

    pub fn denominator(&self) -> Result<Piecewise<Quasi>> {
        self.zero_elsewhere(|value| value.uncancelled(value.denominator()))
    }

    /// Whether both have a value at the same points, and the same one. It is an error if that turns on zeros
    /// that [`where_sign`](Self::where_sign) cannot find.
    pub fn is_equal(&self, other: &Self) -> Result<bool> {
        let (left, right) = self.in_common_spaces(other)?;
        let (mut is_equal, mut overlaps) = (true, Vec::new());
        for Piece { domain, value } in left.beyond(&right)?.into_iter().chain(right.beyond(&left)?) {
            is_equal = is_equal && vanishes_on(&value.uncancelled(value.denominator())?, &domain)?;
        }
        left.for_each_overlap(&right, |_, domain, a, b| {
            is_equal = is_equal && agree_where_defined(a, b, &domain)?;
            overlaps.push((domain, a.clone(), b.clone()));
            Ok(())
        })?;
        Ok(is_equal
            && try_all(&overlaps, |(domain, a, b)| Ok(has_gaps_of(a, b, domain)? && has_gaps_of(b, a, domain)?))?)
    }

    /// The points at which it has a value whose sign passes `test`.
    pub fn where_sign(&self, test: SignTest) -> Result<Decided<Union>> {
        let mut parts = Vec::new();
        for Part { space, pieces } in self.with_empty_parts() {
            let mut found = Vec::new();
            for Piece { domain, value } in pieces {
                let (numerator, denominator) = (value.numerator(), value.denominator());
                let (negated_numerator, negated_denominator) = (numerator.negated(), denominator.negated());
                for (above, below) in [(numerator, denominator), (&negated_numerator, &negated_denominator)] {
                    let mut conditions: Vec<(&Quasi, SignTest)> = vec![(below, Ordering::is_gt)];
                    conditions.extend(value.cancelled().iter().map(|factor| (factor, Ordering::is_ne as SignTest)));
                    let mut sets = cells(&domain)?;
                    for (function, test) in conditions.into_iter().chain([(above, test)]) {
                        for set in std::mem::take(&mut sets) {
                            let Some(mut points) = passing(function, &set, test)? else {
                                return undecided(self.params(), &space, &[set], function);
                            };
                            sets.append(&mut points);
                        }
                    }
                    found.append(&mut sets);
                }
            }
            parts.push(Relation::new(space, self.params().len(), tidied(found)?));
        }
        Ok(Ok(Union::new(self.params().clone(), Vec::new()).with_parts(parts)))
    }
}

fn vanishes_on(function: &Quasi, domain: &[Conjunct]) -> Result<bool> {
    agree(function, &zero(function.dims()), domain)
}

/// Whether `a` and `b` are equal at the points of `domain` where both have a value.
fn agree_where_defined(a: &Quotient, b: &Quotient, domain: &[Conjunct]) -> Result<bool> {
    let gap = a.numerator().times(b.denominator())?.minus(&b.numerator().times(a.denominator())?)?;
    let mut divisors = a.divisors().iter().chain(b.divisors());
    vanishes_on(&divisors.try_fold(gap, |product, divisor| product.times(divisor))?, domain)
}

/// Whether `a` has no value at the points of `domain` where `b` has none.
fn has_gaps_of(a: &Quotient, b: &Quotient, domain: &[Conjunct]) -> Result<bool> {
    let divisor = a.uncancelled(a.denominator())?;
    for theirs in b.divisors() {
        let own = without_factors_of(theirs, a.divisors())?;
        for set in domain {
            let Some(set) = set.clone().if_nonempty()? else { continue };
            if probes(&set).iter().any(|point| a.has_value_at(point) && !b.has_value_at(point)) {
                return Ok(false);
            }
            let Some(zeros) = passing(&own, &set, Ordering::is_eq)? else {
                return Err(Error::unbounded(
                    "the quotients have the same values, but it is not known where each has none",
                )
                .with_help("bound their variables and fix their parameters, as in `F * S`"));
            };
            if !vanishes_on(&divisor, &zeros)? {
                return Ok(false);
            }
        }
    }
    Ok(true)
}
