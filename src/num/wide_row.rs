//! The general form of a row: any number of coefficients, of any size.
//!
//! Invariant: the last coefficient is not zero.

use super::Int;
use super::narrow::{self, Bits, Narrow};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Wide {
    coefficients: Vec<Int>,
    pub offset: Int,
}

impl Wide {
    pub fn coefficients(&self) -> &[Int] {
        &self.coefficients
    }

    #[inline]
    pub fn get(&self, column: usize) -> &Int {
        const ZERO: &Int = &Int::ZERO;
        self.coefficients.get(column).unwrap_or(ZERO)
    }

    pub fn set(&mut self, column: usize, value: Int) {
        if column >= self.coefficients.len() {
            self.coefficients.resize(column + 1, Int::ZERO);
        }
        self.coefficients[column] = value;
        self.trim();
    }

    /// Replaces the row by `a * self + b * other`, where `other` has these terms and this constant.
    pub fn combine(&mut self, a: &Int, b: &Int, terms: impl Iterator<Item = (usize, Int)>, width: usize, offset: &Int) {
        if width > self.coefficients.len() {
            self.coefficients.resize(width, Int::ZERO);
        }
        if !a.is_one() {
            for coefficient in self.coefficients.iter_mut().filter(|c| !c.is_zero()) {
                *coefficient *= a;
            }
        }
        for (column, value) in terms {
            self.coefficients[column] += b * value;
        }
        self.offset = Int::sum_of_products(a, &self.offset, b, offset);
        self.trim();
    }

    /// The gcd of the coefficients.
    pub fn content(&self) -> Int {
        if self.coefficients.iter().any(Int::is_unit) {
            return Int::ONE;
        }
        let mut common = Int::ZERO;
        for coefficient in self.coefficients.iter().filter(|c| !c.is_zero()) {
            common = coefficient.gcd(&common);
            if common.is_one() {
                break;
            }
        }
        common
    }

    /// Divides the coefficients by a positive common factor, and the constant rounding down.
    pub fn divide(&mut self, divisor: &Int) {
        for entry in self.coefficients.iter_mut().chain([&mut self.offset]).filter(|c| !c.is_zero()) {
            *entry = entry.div_floor(divisor);
        }
    }

    /// The same row in the fast form, if it fits.
    pub fn to_narrow(&self) -> Option<Narrow> {
        let mut row = Narrow::ZERO;
        row.offset = self.offset.to_i64().filter(|_| narrow::allowed())?;
        for (column, coefficient) in self.coefficients.iter().enumerate().rev() {
            row.try_set(column, coefficient.to_i64()?).then_some(())?;
        }
        Some(row)
    }

    fn trim(&mut self) {
        while self.coefficients.pop_if(|last| last.is_zero()).is_some() {}
    }
}

impl From<&Narrow> for Wide {
    fn from(row: &Narrow) -> Wide {
        let width = Bits(row.support).last().map_or(0, |last| last + 1);
        Wide { coefficients: (0..width).map(|column| row.get(column).into()).collect(), offset: row.offset.into() }
    }
}
