//! Exact fractions of 128 bits. An overflow panics.

use std::cmp::Ordering;
use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Div, Mul, Neg, Sub};

pub fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

/// In lowest terms, with a positive denominator.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Fraction {
    numerator: i128,
    denominator: i128,
}

impl Fraction {
    pub const ZERO: Fraction = Fraction { numerator: 0, denominator: 1 };

    pub fn new(numerator: impl Into<i128>, denominator: impl Into<i128>) -> Fraction {
        let (numerator, denominator) = (numerator.into(), denominator.into());
        let divisor = gcd(numerator, denominator) * denominator.signum();
        Fraction { numerator: numerator / divisor, denominator: denominator / divisor }
    }

    pub fn floor(self) -> Fraction {
        Fraction::new(self.numerator.div_euclid(self.denominator), 1)
    }
}

impl From<i64> for Fraction {
    fn from(integer: i64) -> Fraction {
        Fraction { numerator: integer.into(), denominator: 1 }
    }
}

impl Add for Fraction {
    type Output = Fraction;

    fn add(self, other: Fraction) -> Fraction {
        let common = Fraction::new(self.denominator, other.denominator);
        let (left, right) =
            (self.numerator.strict_mul(common.denominator), other.numerator.strict_mul(common.numerator));
        Fraction::new(left.strict_add(right), self.denominator.strict_mul(common.denominator))
    }
}

impl Neg for Fraction {
    type Output = Fraction;

    fn neg(self) -> Fraction {
        Fraction { numerator: -self.numerator, ..self }
    }
}

impl Sub for Fraction {
    type Output = Fraction;

    fn sub(self, other: Fraction) -> Fraction {
        self + -other
    }
}

impl Mul for Fraction {
    type Output = Fraction;

    fn mul(self, other: Fraction) -> Fraction {
        Fraction::new(self.numerator.strict_mul(other.numerator), self.denominator.strict_mul(other.denominator))
    }
}

impl Div for Fraction {
    type Output = Fraction;

    fn div(self, other: Fraction) -> Fraction {
        Fraction::new(self.numerator.strict_mul(other.denominator), self.denominator.strict_mul(other.numerator))
    }
}

impl Sum for Fraction {
    fn sum<I: Iterator<Item = Fraction>>(terms: I) -> Fraction {
        terms.fold(Fraction::ZERO, Add::add)
    }
}

impl Ord for Fraction {
    fn cmp(&self, other: &Fraction) -> Ordering {
        self.numerator.strict_mul(other.denominator).cmp(&other.numerator.strict_mul(self.denominator))
    }
}

impl PartialOrd for Fraction {
    fn partial_cmp(&self, other: &Fraction) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// As in the language.
impl fmt::Debug for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({} / {})", self.numerator, self.denominator)
    }
}
