//! Polynomials in the columns: whole coefficients over one denominator.
//!
//! Invariant: the fraction is in lowest terms, the terms are sorted by monomial, and none is zero.
//! A monomial lists its columns from the last to the first, once for each power, so the terms stand
//! in rising powers of the last column, and within each power in rising powers of the column before
//! it. Multiplying by a monomial keeps that order, so a product is a merge of sorted lists.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::{Add, Neg, Sub};

use smallvec::{SmallVec, smallvec};

use crate::budget;
use crate::error::{Error, Result};
use crate::num::{Int, Ratio, Row};
use crate::sorting::Sorting;

/// The highest degree that a product may have.
pub const MAX_DEGREE: usize = 500;
/// The most pairs of terms that one product may multiply.
const MAX_PAIRS: usize = 20_000_000;

/// A product of columns, in falling order.
pub type Monomial = SmallVec<[u32; 5]>;

type Terms = Vec<(Monomial, Int)>;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Polynomial {
    terms: Terms,
    denominator: Int,
}

impl Polynomial {
    pub const ZERO: Polynomial = Polynomial { terms: Vec::new(), denominator: Int::ONE };

    /// Cancels what sorted `terms` have in common with `denominator`, which is not zero.
    fn reduced(mut terms: Terms, denominator: Int) -> Polynomial {
        let mut common = denominator.abs();
        for (_, coefficient) in terms.iter().rev() {
            if common.is_one() {
                break;
            }
            common = coefficient.gcd(&common);
        }
        if denominator.is_negative() {
            common = -common;
        }
        if !common.is_one() {
            terms.iter_mut().for_each(|(_, coefficient)| *coefficient = coefficient.div_floor(&common));
        }
        Polynomial { terms, denominator: denominator.div_floor(&common) }
    }

    pub fn constant(value: Ratio) -> Polynomial {
        let terms = if value.is_zero() { Vec::new() } else { vec![(Monomial::new(), value.numerator().clone())] };
        Polynomial { terms, denominator: value.denominator().clone() }
    }

    pub fn var(column: usize) -> Polynomial {
        Polynomial::product_of(smallvec![column as u32])
    }

    pub fn product_of(monomial: Monomial) -> Polynomial {
        Polynomial { terms: vec![(monomial, Int::ONE)], denominator: Int::ONE }
    }

    /// `numerator / denominator`.
    pub fn quotient(numerator: &Row, denominator: &Int) -> Polynomial {
        let constant = Some((Monomial::new(), numerator.offset())).filter(|(_, value)| !value.is_zero());
        let linear = numerator.terms().map(|(column, value)| (smallvec![column as u32], value));
        Polynomial::reduced(constant.into_iter().chain(linear).collect(), denominator.clone())
    }

    /// The sum of these terms, in any order, over `denominator`.
    pub fn from_terms(mut terms: Terms, denominator: Int) -> Polynomial {
        terms.order_by(|a, b| a.0.cmp(&b.0));
        terms.dedup_by(|later, earlier| {
            let is_alike = later.0 == earlier.0;
            if is_alike {
                earlier.1 += &later.1;
            }
            is_alike
        });
        terms.retain(|(_, coefficient)| !coefficient.is_zero());
        Polynomial::reduced(terms, denominator)
    }

    /// The terms of the numerator.
    pub fn terms(&self) -> &[(Monomial, Int)] {
        &self.terms
    }

    /// The least positive integer that clears all fractions.
    pub fn denominator(&self) -> &Int {
        &self.denominator
    }

    pub fn is_zero(&self) -> bool {
        self.terms.is_empty()
    }

    pub fn as_constant(&self) -> Option<Ratio> {
        (self.width() == 0).then(|| self.at(&Row::zero()))
    }

    /// The numerator, if the degree is at most 1.
    pub fn as_affine(&self) -> Option<Row> {
        let mut row = Row::zero();
        for (monomial, coefficient) in &self.terms {
            match monomial[..] {
                [] => row.set_offset(coefficient.clone()),
                [column] => row.set(column as usize, coefficient.clone()),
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
        self.terms.iter().rev().any(|(monomial, _)| monomial.contains(&(column as u32)))
    }

    /// The number of columns up to the last one in use.
    pub fn width(&self) -> usize {
        self.terms.last().and_then(|(monomial, _)| monomial.first()).map_or(0, |&last| last as usize + 1)
    }

    pub fn degree(&self) -> usize {
        self.terms.iter().map(|(monomial, _)| monomial.len()).max().unwrap_or(0)
    }

    /// The degree in the columns that `counts` accepts.
    pub fn degree_in(&self, counts: impl Fn(usize) -> bool) -> usize {
        let degree = |monomial: &Monomial| monomial.iter().filter(|&&column| counts(column as usize)).count();
        self.terms.iter().map(|(monomial, _)| degree(monomial)).max().unwrap_or(0)
    }

    /// The coefficient of each product of the columns that `is_factor` accepts.
    pub fn factored(&self, is_factor: impl Fn(usize) -> bool) -> BTreeMap<Monomial, Polynomial> {
        let mut groups = BTreeMap::<Monomial, Terms>::new();
        for (monomial, coefficient) in &self.terms {
            let (factor, rest) = monomial.iter().copied().partition(|&column| is_factor(column as usize));
            groups.entry(factor).or_default().push((rest, coefficient.clone()));
        }
        groups
            .into_iter()
            .map(|(factor, terms)| (factor, Polynomial::reduced(terms, self.denominator.clone())))
            .collect()
    }

    pub fn scaled(&self, factor: &Ratio) -> Polynomial {
        Polynomial::ZERO.plus_multiple(factor, self)
    }

    /// `self + factor * other`.
    pub fn plus_multiple(self, factor: &Ratio, other: &Polynomial) -> Polynomial {
        if other.is_zero() || factor.is_zero() {
            return self;
        }
        let (terms, scale, denominator) = self.over_multiple_of(&(factor.denominator() * &other.denominator));
        Polynomial::reduced(add_product(terms, &[], &(scale * factor.numerator()), &other.terms), denominator)
    }

    /// The terms over the least denominator that `divisor` divides, the quotient, and that denominator.
    fn over_multiple_of(mut self, divisor: &Int) -> (Terms, Int, Int) {
        if self.denominator == *divisor {
            return (self.terms, Int::ONE, self.denominator);
        }
        let common = self.denominator.gcd(divisor);
        let scale = divisor.div_floor(&common);
        if !scale.is_one() {
            self.terms.iter_mut().for_each(|(_, coefficient)| *coefficient *= &scale);
        }
        (self.terms, self.denominator.div_floor(&common), self.denominator * scale)
    }

    pub fn times(&self, other: &Polynomial) -> Result<Polynomial> {
        Polynomial::ZERO.plus_product(self, other)
    }

    /// `self + a * b`.
    pub fn plus_product(self, a: &Polynomial, b: &Polynomial) -> Result<Polynomial> {
        let (short, long) = if a.terms.len() <= b.terms.len() { (a, b) } else { (b, a) };
        if short.is_zero() {
            return Ok(self);
        }
        if short.terms.len() * long.terms.len() > MAX_PAIRS {
            return Err(Error::invalid(format!("the polynomial is too large: a product may have {MAX_PAIRS} terms")));
        }
        if short.degree() + long.degree() > MAX_DEGREE {
            return Err(Error::invalid(format!("the polynomial is too large: its degree may be at most {MAX_DEGREE}")));
        }
        let (terms, scale, denominator) = self.over_multiple_of(&(&a.denominator * &b.denominator));
        Ok(Polynomial::reduced(add_products(terms, &short.terms, &scale, &long.terms)?, denominator))
    }

    /// The coefficient of each power of `column`, from 0 to the highest.
    pub fn coefficients(&self, column: usize) -> Vec<Polynomial> {
        let mut coefficients = vec![Terms::new()];
        for (monomial, value) in &self.terms {
            let mut rest = Monomial::from_slice(monomial);
            rest.retain(|other| *other as usize != column);
            let power = monomial.len() - rest.len();
            coefficients.resize_with(coefficients.len().max(power + 1), Terms::new);
            coefficients[power].push((rest, value.clone()));
        }
        coefficients.into_iter().map(|terms| Polynomial::reduced(terms, self.denominator.clone())).collect()
    }

    /// `Σ coefficients[k] * self^k`, by Horner's rule.
    pub fn plugged_into(&self, coefficients: Vec<Polynomial>) -> Result<Polynomial> {
        coefficients.into_iter().try_rfold(Polynomial::ZERO, |sum, coefficient| coefficient.plus_product(&sum, self))
    }

    /// The polynomial with `value` in the place of `column`.
    pub fn substituted(self, column: usize, value: &Polynomial) -> Result<Polynomial> {
        if self.uses(column) { value.plugged_into(self.coefficients(column)) } else { Ok(self) }
    }

    /// The polynomial with `values[column]` in the place of each column, all at once.
    pub fn composed(&self, values: &[Polynomial]) -> Result<Polynomial> {
        let Polynomial { terms, denominator } = compose(&self.terms, 0, values)?;
        Ok(Polynomial::reduced(terms, denominator * &self.denominator))
    }

    pub fn derivative(&self, column: usize) -> Polynomial {
        let derived = |(monomial, coefficient): &(Monomial, Int)| {
            let mut rest = Monomial::from_slice(monomial);
            rest.remove(monomial.iter().position(|&other| other as usize == column)?);
            let power = monomial.iter().filter(|&&other| other as usize == column).count();
            Some((rest, coefficient * Int::from(power)))
        };
        Polynomial::reduced(self.terms.iter().filter_map(derived).collect(), self.denominator.clone())
    }

    /// The same values where `equality` holds, without `column`, which the equality uses.
    pub fn eliminated(self, column: usize, equality: &Row) -> Result<Polynomial> {
        let mut rest = equality.clone();
        let coefficient = rest.take(column);
        self.substituted(column, &Polynomial::quotient(&rest, &-coefficient))
    }

    /// Moves each column to the one that `target` names.
    pub fn remap(mut self, target: impl Fn(usize) -> usize) -> Polynomial {
        for (monomial, _) in &mut self.terms {
            monomial.iter_mut().for_each(|column| *column = target(*column as usize) as u32);
            monomial.order_by(|a, b| b.cmp(a));
        }
        if self.terms.is_sorted_by(|a, b| a.0 < b.0) {
            self
        } else {
            Polynomial::from_terms(self.terms, self.denominator)
        }
    }

    pub fn at(&self, point: &Row) -> Ratio {
        let point: SmallVec<[Int; 8]> = (0..self.width()).map(|column| point.get(column)).collect();
        let mut sum = Int::ZERO;
        for (monomial, coefficient) in &self.terms {
            sum += monomial.iter().fold(coefficient.clone(), |product, &column| product * &point[column as usize]);
        }
        Ratio::new(sum, self.denominator.clone())
    }
}

/// Composes terms that share their first `depth` columns, without those columns.
fn compose(terms: &[(Monomial, Int)], depth: usize, values: &[Polynomial]) -> Result<Polynomial> {
    let groups = terms.chunk_by(|a, b| a.0.get(depth) == b.0.get(depth));
    let composed = groups.map(|group| match group[0].0.get(depth) {
        None => Ok(Polynomial::constant(group[0].1.clone().into())),
        Some(&column) => compose(group, depth + 1, values)?.times(&values[column as usize]),
    });
    composed.sum()
}

/// `sum + scale * short * long`. Halving `short` keeps the lists that are merged of like length.
fn add_products(mut sum: Terms, short: &[(Monomial, Int)], scale: &Int, long: &[(Monomial, Int)]) -> Result<Terms> {
    if short.len() > 4 {
        let (low, high) = short.split_at(short.len() / 2);
        return Ok(add(
            add_products(sum, low, scale, long)?,
            add_products(Terms::new(), high, scale, long)?.into_iter(),
        ));
    }
    budget::check()?;
    for (monomial, factor) in short {
        sum = add_product(sum, monomial, &(factor * scale), long);
    }
    Ok(sum)
}

/// `sum + factor * monomial * terms`, for a factor that is not zero.
fn add_product(sum: Terms, monomial: &[u32], factor: &Int, terms: &[(Monomial, Int)]) -> Terms {
    let product = |(theirs, coefficient): &(Monomial, Int)| {
        let mut product = Monomial::from_slice(theirs);
        for &column in monomial {
            product.insert(product.iter().take_while(|&&other| other > column).count(), column);
        }
        (product, coefficient * factor)
    };
    add(sum, terms.iter().map(product))
}

/// Merges two sorted lists of terms.
fn add(mine: Terms, theirs: impl ExactSizeIterator<Item = (Monomial, Int)>) -> Terms {
    let mut sum = Vec::with_capacity(mine.len() + theirs.len());
    let mut mine = mine.into_iter();
    for (monomial, mut coefficient) in theirs {
        while let Some((next, addend)) = mine.as_slice().first() {
            match next[..].cmp(&monomial[..]) {
                Ordering::Less => sum.extend(mine.next()),
                Ordering::Equal => {
                    coefficient += addend;
                    mine.next();
                    break;
                }
                Ordering::Greater => break,
            }
        }
        if !coefficient.is_zero() {
            sum.push((monomial, coefficient));
        }
    }
    sum.extend(mine);
    sum
}

/// Copies each monomial as a whole, which the derived `clone` would not.
impl Clone for Polynomial {
    fn clone(&self) -> Polynomial {
        let terms = self.terms.iter().map(|(monomial, value)| (Monomial::from_slice(monomial), value.clone()));
        Polynomial { terms: terms.collect(), denominator: self.denominator.clone() }
    }
}

impl Default for Polynomial {
    fn default() -> Polynomial {
        Polynomial::ZERO
    }
}

impl From<&Row> for Polynomial {
    fn from(row: &Row) -> Polynomial {
        Polynomial::quotient(row, &Int::ONE)
    }
}

/// Adds in a balanced tree, so that no term is moved more than a logarithmic number of times.
impl std::iter::Sum for Polynomial {
    fn sum<I: Iterator<Item = Polynomial>>(summands: I) -> Polynomial {
        let mut partial = SmallVec::<[Polynomial; 4]>::new();
        for (index, summand) in summands.enumerate() {
            let ripe = partial.len() - index.trailing_ones() as usize;
            let sum = partial.drain(ripe..).rfold(summand, Add::add);
            partial.push(sum);
        }
        partial.into_iter().rfold(Polynomial::ZERO, Add::add)
    }
}

impl Add for Polynomial {
    type Output = Polynomial;
    fn add(self, other: Polynomial) -> Polynomial {
        if self.is_zero() {
            return other;
        }
        let (mine, _, denominator) = self.over_multiple_of(&other.denominator);
        let (theirs, ..) = other.over_multiple_of(&denominator);
        Polynomial::reduced(add(mine, theirs.into_iter()), denominator)
    }
}

impl Add<&Polynomial> for Polynomial {
    type Output = Polynomial;
    fn add(self, other: &Polynomial) -> Polynomial {
        self.plus_multiple(&Ratio::ONE, other)
    }
}

impl Sub<&Polynomial> for Polynomial {
    type Output = Polynomial;
    fn sub(self, other: &Polynomial) -> Polynomial {
        self.plus_multiple(&Int::MINUS_ONE.into(), other)
    }
}

impl Neg for Polynomial {
    type Output = Polynomial;
    fn neg(mut self) -> Polynomial {
        self.terms.iter_mut().for_each(|(_, coefficient)| *coefficient = -&*coefficient);
        self
    }
}
