//! Polynomials in the columns, with rational coefficients.
//!
//! Invariant: the terms are sorted by monomial, and none is zero. A monomial lists its columns
//! from the last to the first, once for each power, so the terms stand in rising powers of the
//! last column, and within each power in rising powers of the column before it.

use std::ops::{Add, Neg, Sub};

use smallvec::{SmallVec, smallvec};

use crate::budget;
use crate::error::{Error, Result};
use crate::num::{Int, Ratio, Row};

/// The highest degree that a product may have.
pub const MAX_DEGREE: usize = 500;
/// The most pairs of terms that one product may multiply.
const MAX_PAIRS: usize = 20_000_000;

/// A product of columns, in falling order.
pub type Monomial = SmallVec<[u32; 5]>;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Polynomial {
    terms: Vec<(Monomial, Ratio)>,
}

impl Polynomial {
    pub const ZERO: Polynomial = Polynomial { terms: Vec::new() };

    pub fn constant(value: Ratio) -> Polynomial {
        Polynomial { terms: if value.is_zero() { Vec::new() } else { vec![(Monomial::new(), value)] } }
    }

    pub fn var(column: usize) -> Polynomial {
        Polynomial { terms: vec![(smallvec![column as u32], Ratio::ONE)] }
    }

    /// `numerator / denominator`.
    pub fn quotient(numerator: &Row, denominator: &Int) -> Polynomial {
        let constant = Some((Monomial::new(), numerator.offset())).filter(|(_, value)| !value.is_zero());
        let terms =
            constant.into_iter().chain(numerator.terms().map(|(column, value)| (smallvec![column as u32], value)));
        Polynomial {
            terms: terms.map(|(monomial, value)| (monomial, Ratio::new(value, denominator.clone()))).collect(),
        }
    }

    /// The sum of these terms, in any order.
    pub fn from_terms(mut terms: Vec<(Monomial, Ratio)>) -> Polynomial {
        terms.sort_by(|a, b| a.0.cmp(&b.0));
        terms.dedup_by(|later, earlier| {
            let is_alike = later.0 == earlier.0;
            if is_alike {
                earlier.1 = &earlier.1 + &later.1;
            }
            is_alike
        });
        terms.retain(|(_, coefficient)| !coefficient.is_zero());
        Polynomial { terms }
    }

    pub fn terms(&self) -> &[(Monomial, Ratio)] {
        &self.terms
    }

    pub fn is_zero(&self) -> bool {
        self.terms.is_empty()
    }

    pub fn as_constant(&self) -> Option<Ratio> {
        match &self.terms[..] {
            [] => Some(Ratio::ZERO),
            [(monomial, value)] if monomial.is_empty() => Some(value.clone()),
            _ => None,
        }
    }

    /// The least positive integer that clears all fractions.
    pub fn denominator(&self) -> Int {
        self.terms.iter().fold(Int::ONE, |common, (_, coefficient)| common.lcm(coefficient.denominator()))
    }

    /// The numerator over [`Polynomial::denominator`], if the degree is at most 1.
    pub fn as_affine(&self) -> Option<Row> {
        let (mut row, denominator) = (Row::zero(), Ratio::from(self.denominator()));
        for (monomial, coefficient) in &self.terms {
            let value = (coefficient * &denominator).floor();
            match monomial[..] {
                [] => row.set_offset(value),
                [column] => row.set(column as usize, value),
                _ => return None,
            }
        }
        Some(row)
    }

    /// The columns in use, with repeats.
    pub fn columns(&self) -> impl Iterator<Item = usize> {
        self.terms.iter().flat_map(|(monomial, _)| monomial.iter().map(|&column| column as usize))
    }

    pub fn uses(&self, column: usize) -> bool {
        self.columns().any(|used| used == column)
    }

    /// The number of columns up to the last one in use.
    pub fn width(&self) -> usize {
        self.terms.last().and_then(|(monomial, _)| monomial.first()).map_or(0, |&last| last as usize + 1)
    }

    /// The degree in the columns that `counts` accepts.
    pub fn degree_in(&self, counts: impl Fn(usize) -> bool) -> usize {
        let degree = |monomial: &Monomial| monomial.iter().filter(|&&column| counts(column as usize)).count();
        self.terms.iter().map(|(monomial, _)| degree(monomial)).max().unwrap_or(0)
    }

    pub fn scaled(&self, factor: &Ratio) -> Polynomial {
        let terms = self.terms.iter().filter(|_| !factor.is_zero());
        Polynomial { terms: terms.map(|(monomial, coefficient)| (monomial.clone(), coefficient * factor)).collect() }
    }

    pub fn times(&self, other: &Polynomial) -> Result<Polynomial> {
        let (short, long) = if self.terms.len() <= other.terms.len() { (self, other) } else { (other, self) };
        if let Some(factor) = short.as_constant() {
            return Ok(long.scaled(&factor));
        }
        if short.terms.len() * long.terms.len() > MAX_PAIRS {
            return Err(Error::invalid(format!("the polynomial is too large: a product may have {MAX_PAIRS} terms")));
        }
        if short.degree_in(|_| true) + long.degree_in(|_| true) > MAX_DEGREE {
            return Err(Error::invalid(format!("the polynomial is too large: its degree may be at most {MAX_DEGREE}")));
        }
        let mut terms = Vec::with_capacity(short.terms.len() * long.terms.len());
        for (monomial, factor) in &short.terms {
            budget::check()?;
            terms.extend(long.terms.iter().map(|(theirs, value)| (product(monomial, theirs), factor * value)));
        }
        Ok(Polynomial::from_terms(terms))
    }

    /// The coefficient of each power of `column`, from 0 to the highest.
    pub fn coefficients(&self, column: usize) -> Vec<Polynomial> {
        let mut coefficients = vec![Polynomial::ZERO];
        for (monomial, value) in &self.terms {
            let rest: Monomial = monomial.iter().copied().filter(|&other| other as usize != column).collect();
            let power = monomial.len() - rest.len();
            coefficients.resize(coefficients.len().max(power + 1), Polynomial::ZERO);
            coefficients[power].terms.push((rest, value.clone()));
        }
        coefficients
    }

    /// `Σ coefficients[k] * self^k`, by Horner's rule.
    pub fn plugged_into(&self, coefficients: &[Polynomial]) -> Result<Polynomial> {
        coefficients.iter().rev().try_fold(Polynomial::ZERO, |sum, coefficient| Ok(sum.times(self)? + coefficient))
    }

    /// The polynomial with `value` in the place of `column`.
    pub fn substituted(&self, column: usize, value: &Polynomial) -> Result<Polynomial> {
        if self.uses(column) { value.plugged_into(&self.coefficients(column)) } else { Ok(self.clone()) }
    }

    /// The polynomial with `value(column)` in the place of each column, all at once.
    pub fn composed(&self, value: &dyn Fn(usize) -> Polynomial) -> Result<Polynomial> {
        compose(&self.terms, 0, value)
    }

    pub fn derivative(&self, column: usize) -> Polynomial {
        let derived = |(monomial, coefficient): &(Monomial, Ratio)| {
            let mut rest = monomial.clone();
            rest.remove(monomial.iter().position(|&other| other as usize == column)?);
            let power = monomial.iter().filter(|&&other| other as usize == column).count();
            Some((rest, coefficient * Ratio::from(Int::from(power))))
        };
        Polynomial { terms: self.terms.iter().filter_map(derived).collect() }
    }

    /// The same values where `equality` holds, without `column`, which the equality uses.
    pub fn eliminated(&self, column: usize, equality: &Row) -> Result<Polynomial> {
        let mut rest = equality.clone();
        let coefficient = rest.take(column);
        self.substituted(column, &Polynomial::quotient(&rest, &-coefficient))
    }

    /// Moves each column to the one that `target` names.
    pub fn remap(&self, target: impl Fn(usize) -> usize) -> Polynomial {
        let moved = |(monomial, coefficient): &(Monomial, Ratio)| {
            let mut monomial: Monomial = monomial.iter().map(|&column| target(column as usize) as u32).collect();
            monomial.sort_unstable_by(|a, b| b.cmp(a));
            (monomial, coefficient.clone())
        };
        Polynomial::from_terms(self.terms.iter().map(moved).collect())
    }

    pub fn at(&self, point: &Row) -> Ratio {
        self.terms.iter().fold(Ratio::ZERO, |sum, (monomial, coefficient)| {
            sum + coefficient * Ratio::from(monomial.iter().map(|&column| point.get(column as usize)).product::<Int>())
        })
    }
}

/// Composes terms that share their first `depth` columns, without those columns.
fn compose(terms: &[(Monomial, Ratio)], depth: usize, value: &dyn Fn(usize) -> Polynomial) -> Result<Polynomial> {
    let groups = terms.chunk_by(|a, b| a.0.get(depth) == b.0.get(depth));
    let composed = groups.map(|group| match group[0].0.get(depth) {
        None => Ok(Polynomial::constant(group[0].1.clone())),
        Some(&column) => compose(group, depth + 1, value)?.times(&value(column as usize)),
    });
    composed.sum()
}

fn product(a: &Monomial, b: &Monomial) -> Monomial {
    let mut product = Monomial::from_slice(b);
    for &column in a {
        product.insert(product.partition_point(|&other| other > column), column);
    }
    product
}

impl From<&Row> for Polynomial {
    fn from(row: &Row) -> Polynomial {
        Polynomial::quotient(row, &Int::ONE)
    }
}

impl std::iter::Sum for Polynomial {
    fn sum<I: Iterator<Item = Polynomial>>(mut summands: I) -> Polynomial {
        let mut terms = summands.next().unwrap_or_default().terms;
        let sorted = terms.len();
        summands.for_each(|mut summand| terms.append(&mut summand.terms));
        if terms.len() == sorted { Polynomial { terms } } else { Polynomial::from_terms(terms) }
    }
}

impl Add<&Polynomial> for Polynomial {
    type Output = Polynomial;
    fn add(self, other: &Polynomial) -> Polynomial {
        if other.is_zero() {
            return self;
        }
        let mut terms = Vec::with_capacity(self.terms.len() + other.terms.len());
        let mut theirs = other.terms.iter().peekable();
        for (monomial, mut coefficient) in self.terms {
            while let Some(term) = theirs.next_if(|term| term.0 <= monomial) {
                if term.0 == monomial {
                    coefficient = coefficient + &term.1;
                } else {
                    terms.push(term.clone());
                }
            }
            if !coefficient.is_zero() {
                terms.push((monomial, coefficient));
            }
        }
        terms.extend(theirs.cloned());
        Polynomial { terms }
    }
}

impl Sub<&Polynomial> for Polynomial {
    type Output = Polynomial;
    fn sub(self, other: &Polynomial) -> Polynomial {
        -(-self + other)
    }
}

impl Neg for Polynomial {
    type Output = Polynomial;
    fn neg(mut self) -> Polynomial {
        self.terms.iter_mut().for_each(|(_, coefficient)| *coefficient = -&*coefficient);
        self
    }
}
