//! Exact fractions.
//!
//! Invariant: lowest terms, with a positive denominator.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Div, Mul, Neg, Sub};

use super::Int;

/// An exact rational number.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Ratio {
    numerator: Int,
    denominator: Int,
}

impl Ratio {
    pub const ZERO: Ratio = Ratio { numerator: Int::ZERO, denominator: Int::ONE };
    pub const ONE: Ratio = Ratio { numerator: Int::ONE, denominator: Int::ONE };

    /// The denominator is not zero.
    #[inline]
    pub fn new(numerator: Int, denominator: Int) -> Self {
        debug_assert!(!denominator.is_zero());
        if denominator.is_one() {
            return Ratio { numerator, denominator };
        }
        let common = numerator.gcd(&denominator) * i64::from(denominator.signum());
        Ratio { numerator: numerator.div_floor(&common), denominator: denominator.div_floor(&common) }
    }

    pub fn numerator(&self) -> &Int {
        &self.numerator
    }

    pub fn denominator(&self) -> &Int {
        &self.denominator
    }

    pub fn is_integer(&self) -> bool {
        self.denominator.is_one()
    }

    pub fn is_zero(&self) -> bool {
        self.numerator.is_zero()
    }

    pub fn signum(&self) -> i32 {
        self.numerator.signum()
    }

    pub fn floor(&self) -> Int {
        self.numerator.div_floor(&self.denominator)
    }

    pub fn ceil(&self) -> Int {
        self.numerator.div_ceil(&self.denominator)
    }
}

impl From<Int> for Ratio {
    fn from(numerator: Int) -> Self {
        Ratio { numerator, denominator: Int::ONE }
    }
}

macro_rules! arithmetic {
    ($Op:ident $op:ident, |$a:ident, $b:ident| $numerator:expr, $denominator:expr) => {
        impl<B: std::borrow::Borrow<Ratio>> $Op<B> for &Ratio {
            type Output = Ratio;
            fn $op(self, other: B) -> Ratio {
                let ($a, $b): (&Ratio, &Ratio) = (self, other.borrow());
                Ratio::new($numerator, $denominator)
            }
        }
        impl<B: std::borrow::Borrow<Ratio>> $Op<B> for Ratio {
            type Output = Ratio;
            fn $op(self, other: B) -> Ratio {
                (&self).$op(other)
            }
        }
    };
}
arithmetic!(Add add, |a, b| &a.numerator * &b.denominator + &b.numerator * &a.denominator, &a.denominator * &b.denominator);
arithmetic!(Sub sub, |a, b| &a.numerator * &b.denominator - &b.numerator * &a.denominator, &a.denominator * &b.denominator);
arithmetic!(Mul mul, |a, b| &a.numerator * &b.numerator, &a.denominator * &b.denominator);
arithmetic!(Div div, |a, b| &a.numerator * &b.denominator, &a.denominator * &b.numerator);

impl Neg for &Ratio {
    type Output = Ratio;
    fn neg(self) -> Ratio {
        Ratio { numerator: -&self.numerator, denominator: self.denominator.clone() }
    }
}

impl Neg for Ratio {
    type Output = Ratio;
    fn neg(self) -> Ratio {
        -&self
    }
}

impl Ord for Ratio {
    fn cmp(&self, other: &Ratio) -> Ordering {
        (&self.numerator * &other.denominator).cmp(&(&other.numerator * &self.denominator))
    }
}

impl PartialOrd for Ratio {
    fn partial_cmp(&self, other: &Ratio) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_integer() {
            write!(f, "{}", self.numerator)
        } else {
            write!(f, "{}/{}", self.numerator, self.denominator)
        }
    }
}

impl fmt::Debug for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
