//! What one unimodular cone adds to a sum: the constant term of `Σ w(x) exp(s λ·x)` over its points.
//!
//! Those are the apex plus `z[i] >= 0` steps along each ray. With the weight written in `z`, the
//! series of each monomial is `exp(s λ·apex)` times one factor `Σ z^a exp(s rate z)` for each ray.
//! Times its pole, such a factor is a series of Bernoulli numbers; for `a = 0` it is Todd's. They
//! are multiplied in integers, as the coefficients of `s^n / n!`. The parameters come in last.
//!
//! V. Baldoni, N. Berline, M. Vergne, "Local Euler-Maclaurin expansion of Barvinok valuations and
//! Ehrhart coefficients of a rational polytope", Contemporary Mathematics 452, 2008.

use std::mem::take;

use super::Polynomial;
use super::bernoulli::Bernoulli;
use crate::budget;
use crate::error::Result;
use crate::num::{Int, Ratio, Row};

/// What all cones have in common, for one weight in some variables.
pub struct Todd<'a> {
    weight: &'a Polynomial,
    variables: &'a [usize],
    /// For each `a` up to the degree of the weight, the series of `x^(a + 1) Σ z^a exp(x z)`, made whole.
    factors: Vec<Vec<Int>>,
    /// Pascal's triangle.
    binomials: Vec<Vec<Int>>,
    /// The factorial of the dimension, times what made the factors whole.
    denominator: Int,
}

/// The terms of the weight that have the same powers of the steps before `axis`.
struct Partial {
    axis: usize,
    /// Their sum, without those powers.
    weight: Polynomial,
    /// The product of the factors so far, which is to be divided by `divisor * s^order`.
    series: Vec<Int>,
    order: usize,
    divisor: Int,
}

impl<'a> Todd<'a> {
    pub fn new(weight: &'a Polynomial, variables: &'a [usize], bernoulli: &mut Bernoulli) -> Result<Todd<'a>> {
        let (dims, degree) = (variables.len(), weight.degree_in(|column| variables.contains(&column)));
        let (mut numbers, mut binomials) = (vec![Ratio::ONE], vec![vec![Int::ONE]]);
        for n in 1..=dims + degree {
            numbers.push(bernoulli.coefficients(n)?[0].clone());
            let inner = binomials[n - 1].windows(2).map(|pair| &pair[0] + &pair[1]);
            binomials.push([Int::ONE].into_iter().chain(inner).chain([Int::ONE]).collect());
        }
        let scale = numbers.iter().fold(Int::ONE, |scale, number| scale.lcm(number.denominator()));
        let whole = |number: &Ratio| -number.numerator() * scale.div_floor(number.denominator());
        let mut factors: Vec<Vec<Int>> = vec![numbers.iter().map(whole).collect()];
        for a in 1..=degree {
            // Each is a derivative of the one before.
            let derived = factors[a - 1].iter().enumerate().map(|(n, term)| term * (Int::from(n) - Int::from(a)));
            factors.push(derived.collect());
        }
        let denominator = (1..=dims).map(|n| Int::from(n) * &scale).product();
        Ok(Todd { weight, variables, factors, binomials, denominator })
    }

    /// The share of the cone whose apex is `Σ starts[i] * rays[i]`, where `rates[i]` is `λ·rays[i]`.
    pub fn share(&self, rays: &[Row], starts: &[Row], rates: &[Int]) -> Result<Polynomial> {
        let mut exponent = Row::zero();
        starts.iter().zip(rates).for_each(|(start, rate)| exponent.add_scaled(rate, start));
        let mut sums = vec![Polynomial::ZERO; if exponent.is_constant() { 1 } else { self.binomials.len() }];
        let (weight, series) = (self.in_steps(rays, starts)?, self.powers(&exponent.offset()).collect());
        let mut open = vec![Partial { axis: 0, weight, series, order: rates.len(), divisor: Int::ONE }];
        while let Some(Partial { axis, weight, series, order, mut divisor }) = open.pop() {
            budget::check()?;
            let Some(rate) = rates.get(axis) else {
                for (power, sum) in sums.iter_mut().enumerate().take(order + 1) {
                    let factor = Ratio::new(&self.binomials[order][power] * &series[order - power], divisor.clone());
                    *sum = take(sum).plus_multiple(&factor, &weight);
                }
                continue;
            };
            for (a, weight) in weight.coefficients(self.variables[axis]).into_iter().enumerate() {
                if !weight.is_zero() {
                    let series = self.times(&series, a, rate);
                    open.push(Partial { axis: axis + 1, weight, series, order: order + a, divisor: divisor.clone() });
                }
                divisor *= rate * Int::from(order + a + 1);
            }
        }
        let poles = rates.iter().cloned().product::<Int>() * &self.denominator;
        Ok(Polynomial::from(&exponent.linear()).plugged_into(sums)?.scaled(&Ratio::new(Int::ONE, poles)))
    }

    /// The weight with the steps from the apex in the columns of the variables.
    fn in_steps(&self, rays: &[Row], starts: &[Row]) -> Result<Polynomial> {
        let value = |column: usize| {
            let Some(axis) = self.variables.iter().position(|&variable| variable == column) else {
                return Polynomial::var(column);
            };
            let mut coordinate = Row::from_terms(self.variables.iter().zip(rays).map(|(&z, ray)| (z, ray.get(axis))));
            starts.iter().zip(rays).for_each(|(start, ray)| coordinate.add_scaled(&ray.get(axis), start));
            Polynomial::from(&coordinate)
        };
        self.weight.composed(&(0..self.weight.width()).map(value).collect::<Vec<_>>())
    }

    /// `series` times factor `a` at `x = s rate`.
    fn times(&self, series: &[Int], a: usize, rate: &Int) -> Vec<Int> {
        let mut product = vec![Int::ZERO; series.len()];
        for (k, (term, power)) in self.factors[a].iter().zip(self.powers(rate)).enumerate() {
            if !term.is_zero() {
                let term = term * power;
                (k..series.len()).for_each(|n| product[n] += &self.binomials[n][k] * &term * &series[n - k]);
            }
        }
        product
    }

    /// As many powers of `base` as a series has terms.
    fn powers(&self, base: &Int) -> impl Iterator<Item = Int> {
        std::iter::successors(Some(Int::ONE), move |power| Some(power * base)).take(self.binomials.len())
    }
}
