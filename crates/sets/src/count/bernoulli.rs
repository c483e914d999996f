//! Bernoulli polynomials, which sum powers: `B(m+1)(x + 1) - B(m+1)(x) = (m + 1) x^m`.

use super::Polynomial;
use crate::budget;
use crate::error::Result;
use crate::num::Ratio;

/// The coefficients of the Bernoulli polynomials that have been needed so far.
#[derive(Default)]
pub struct Bernoulli(Vec<Vec<Ratio>>);

impl Bernoulli {
    /// The coefficients of `B(n)`, from the constant up.
    pub fn coefficients(&mut self, n: usize) -> Result<&[Ratio]> {
        while self.0.len() <= n {
            budget::check()?;
            // B(k) has the derivative k B(k-1), and the integral 0 over [0, 1].
            let k = self.0.len();
            let mut next = vec![if k == 0 { Ratio::ONE } else { Ratio::ZERO }];
            for (power, coefficient) in self.0.last().into_iter().flatten().enumerate() {
                next.push(coefficient * fraction(k, power + 1));
                next[0] = &next[0] - &next[power + 1] * fraction(1, power + 2);
            }
            self.0.push(next);
        }
        Ok(&self.0[n])
    }

    /// The coefficients in `column` of the `F` with `F(0) = 0` and `F(x + 1) - F(x) = summand(x)`.
    pub fn antidifference(&mut self, summand: &Polynomial, column: usize) -> Result<Vec<Polynomial>> {
        let powers = summand.coefficients(column);
        let mut result = vec![Polynomial::ZERO; powers.len() + 1];
        for (power, factor) in powers.iter().enumerate() {
            for (sum, coefficient) in result.iter_mut().zip(self.coefficients(power + 1)?).skip(1) {
                *sum = std::mem::take(sum).plus_multiple(&(coefficient * fraction(1, power + 1)), factor);
            }
        }
        Ok(result)
    }
}

fn fraction(numerator: usize, denominator: usize) -> Ratio {
    Ratio::new(numerator.into(), denominator.into())
}
