//! Integers of any size that cost a machine word's arithmetic while they fit in one.
//!
//! Invariant: a value that fits in an `i64` is `Small`, so derived equality and
//! hashing go by value. A big one is behind a pointer, so that an `Int` fits in two registers.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::iter::{Product, Sum};
use std::ops::{Add, AddAssign, Mul, MulAssign, Neg, Sub, SubAssign};
use std::str::FromStr;
use std::sync::Arc;

use dashu_int::IBig;
use dashu_int::ops::{BitTest, DivEuclid, UnsignedAbs};

use super::huge;
use crate::budget;

/// An exact integer.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Int(Repr);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    Small(i64),
    Big(Arc<IBig>),
}

use Repr::{Big, Small};

impl Int {
    pub const ZERO: Int = Int(Small(0));
    pub const ONE: Int = Int(Small(1));
    pub const MINUS_ONE: Int = Int(Small(-1));

    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Small(value) => Some(value),
            Big(_) => None,
        }
    }

    pub fn to_usize(&self) -> Option<usize> {
        self.to_i64()?.try_into().ok()
    }

    /// -1, 0 or 1.
    #[inline]
    pub fn signum(&self) -> i32 {
        match &self.0 {
            Small(value) => value.signum() as i32,
            Big(value) if value.sign() == dashu_int::Sign::Negative => -1,
            Big(_) => 1,
        }
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        matches!(self.0, Small(0))
    }

    #[inline]
    pub fn is_one(&self) -> bool {
        matches!(self.0, Small(1))
    }

    /// Whether this is 1 or -1.
    #[inline]
    pub fn is_unit(&self) -> bool {
        matches!(self.0, Small(1 | -1))
    }

    #[inline]
    pub fn is_positive(&self) -> bool {
        self.signum() > 0
    }

    #[inline]
    pub fn is_negative(&self) -> bool {
        self.signum() < 0
    }

    #[inline]
    pub fn abs(&self) -> Int {
        if self.is_negative() { -self } else { self.clone() }
    }

    /// The number of bits in the magnitude.
    pub fn bits(&self) -> usize {
        match &self.0 {
            Small(value) => (u64::BITS - value.unsigned_abs().leading_zeros()) as usize,
            Big(value) => (&**value).unsigned_abs().bit_len(),
        }
    }

    pub fn pow(&self, exponent: usize) -> Int {
        huge::require_bits(self.bits().saturating_sub(1).saturating_mul(exponent));
        self.big().pow(exponent).into()
    }

    /// The quotient, rounded down. The divisor is not zero.
    #[inline]
    pub fn div_floor(&self, divisor: &Int) -> Int {
        match (&self.0, &divisor.0) {
            (_, Small(1)) => self.clone(),
            (&Small(a), &Small(b)) if b > 0 => a.div_euclid(b).into(),
            _ => self.big_div_floor(divisor),
        }
    }

    #[inline(never)]
    fn big_div_floor(&self, divisor: &Int) -> Int {
        if divisor.is_negative() {
            return (-self).div_floor(&-divisor);
        }
        match (self.to_i128(), divisor.to_i128()) {
            (Some(a), Some(b)) => a.div_euclid(b).into(),
            _ => (&*self.big()).div_euclid(&*divisor.big()).into(),
        }
    }

    /// The quotient, rounded up.
    pub fn div_ceil(&self, divisor: &Int) -> Int {
        -(-self).div_floor(divisor)
    }

    /// The quotient by a positive divisor that leaves a remainder in `(-divisor/2, divisor/2]`.
    pub fn div_round(&self, divisor: &Int) -> Int {
        (self + (divisor - 1).div_floor(&Int::from(2))).div_floor(divisor)
    }

    /// The remainder of [`Int::div_floor`], which has the divisor's sign.
    #[inline]
    pub fn mod_floor(&self, divisor: &Int) -> Int {
        match (&self.0, &divisor.0) {
            (&Small(a), &Small(b)) if b > 0 => a.rem_euclid(b).into(),
            _ => self.big_mod_floor(divisor),
        }
    }

    #[inline(never)]
    fn big_mod_floor(&self, divisor: &Int) -> Int {
        self - self.div_floor(divisor) * divisor
    }

    #[inline]
    pub fn is_multiple_of(&self, divisor: &Int) -> bool {
        self.mod_floor(divisor).is_zero()
    }

    /// The greatest common divisor, which is never negative.
    #[inline]
    pub fn gcd(&self, other: &Int) -> Int {
        match (&self.0, &other.0) {
            (Small(a), Small(b)) => word_gcd(a.unsigned_abs(), b.unsigned_abs()).into(),
            _ => self.big_gcd(other),
        }
    }

    #[inline(never)]
    fn big_gcd(&self, other: &Int) -> Int {
        match (&self.0, &other.0) {
            (Big(a), Big(b)) => IBig::from(huge::gcd(a, b)).into(),
            (Small(_), _) => other.big_gcd(self),
            (_, Small(0)) => self.abs(),
            _ => other.gcd(&self.mod_floor(other)),
        }
    }

    pub fn lcm(&self, other: &Int) -> Int {
        if self.is_zero() {
            return Int::ZERO;
        }
        (self.div_floor(&self.gcd(other)) * other).abs()
    }

    /// `(g, x, y)` with `g = gcd(self, other) = x * self + y * other`.
    pub fn extended_gcd(&self, other: &Int) -> (Int, Int, Int) {
        let mut old = (self.clone(), Int::ONE, Int::ZERO);
        let mut new = (other.clone(), Int::ZERO, Int::ONE);
        while !new.0.is_zero() {
            let q = old.0.div_floor(&new.0);
            let next = (old.0 - &q * &new.0, old.1 - &q * &new.1, old.2 - &q * &new.2);
            old = std::mem::replace(&mut new, next);
        }
        if old.0.is_negative() { (-old.0, -old.1, -old.2) } else { old }
    }

    /// `a * x + b * y`, the step of every elimination.
    #[inline]
    pub fn sum_of_products(a: &Int, x: &Int, b: &Int, y: &Int) -> Int {
        let in_a_word = || a.to_i64()?.checked_mul(x.to_i64()?)?.checked_add(b.to_i64()?.checked_mul(y.to_i64()?)?);
        in_a_word().map_or_else(|| Int::long_sum_of_products(a, x, b, y), Int::from)
    }

    #[inline(never)]
    fn long_sum_of_products(a: &Int, x: &Int, b: &Int, y: &Int) -> Int {
        if let (&Small(a), &Small(x), &Small(b), &Small(y)) = (&a.0, &x.0, &b.0, &y.0)
            && let Some(sum) = (i128::from(a) * i128::from(x)).checked_add(i128::from(b) * i128::from(y))
        {
            return sum.into();
        }
        (&*a.big() * &*x.big() + &*b.big() * &*y.big()).into()
    }

    #[cold]
    fn big_cmp(&self, other: &Int) -> Ordering {
        self.big().cmp(&other.big())
    }

    #[inline]
    fn to_i128(&self) -> Option<i128> {
        match &self.0 {
            Small(value) => Some((*value).into()),
            Big(value) => (&**value).try_into().ok(),
        }
    }

    pub fn big(&self) -> Cow<'_, IBig> {
        match &self.0 {
            Small(value) => Cow::Owned((*value).into()),
            Big(value) => Cow::Borrowed(value),
        }
    }
}

/// Euclid's algorithm. One operand is usually tiny, where it beats the binary one.
#[inline]
pub(super) fn word_gcd(mut a: u64, mut b: u64) -> u64 {
    if a < b {
        (a, b) = (b, a);
    }
    while b > 1 {
        (a, b) = (b, a % b);
    }
    if b == 0 { a } else { 1 }
}

impl Default for Int {
    fn default() -> Self {
        Int::ZERO
    }
}

impl From<IBig> for Int {
    /// Every result of arithmetic beyond two words passes here.
    fn from(value: IBig) -> Self {
        budget::checkpoint();
        huge::require_bits(value.bit_len());
        Int(i64::try_from(&value).map_or_else(|_| Big(Arc::new(value)), Small))
    }
}

#[cold]
fn beyond_a_word(value: i128) -> Int {
    Int(Big(Arc::new(value.into())))
}

macro_rules! from_primitive {
    ($($type:ty),*) => {$(
        impl From<$type> for Int {
            #[inline]
            fn from(value: $type) -> Self {
                i64::try_from(value).map_or_else(|_| beyond_a_word(value as i128), |small| Int(Small(small)))
            }
        }
    )*};
}
from_primitive!(i32, i64, i128, u64, usize);

macro_rules! arithmetic {
    ($Op:ident $op:ident, $Assign:ident $assign:ident, $checked:ident) => {
        impl $Op<&Int> for &Int {
            type Output = Int;
            #[inline(always)]
            fn $op(self, other: &Int) -> Int {
                #[cold]
                #[inline(never)]
                fn big(a: &Int, b: &Int) -> Int {
                    match (|| a.to_i128()?.$checked(b.to_i128()?))() {
                        Some(value) => value.into(),
                        None => (&*a.big()).$op(&*b.big()).into(),
                    }
                }
                match (&self.0, &other.0) {
                    (Small(a), Small(b)) if let Some(value) = a.$checked(*b) => Int(Small(value)),
                    _ => big(self, other),
                }
            }
        }
        arithmetic!(@forward $Op $op, &Int, Int, |a, b| (a, &b));
        arithmetic!(@forward $Op $op, Int, &Int, |a, b| (&a, b));
        arithmetic!(@forward $Op $op, Int, Int, |a, b| (&a, &b));
        arithmetic!(@forward $Op $op, &Int, i64, |a, b| (a, &Int(Small(b))));
        arithmetic!(@forward $Op $op, Int, i64, |a, b| (&a, &Int(Small(b))));
        impl<T> $Assign<T> for Int where for<'a> &'a Int: $Op<T, Output = Int> {
            #[inline]
            fn $assign(&mut self, other: T) {
                *self = (&*self).$op(other);
            }
        }
    };
    (@forward $Op:ident $op:ident, $Left:ty, $Right:ty, |$a:ident, $b:ident| ($x:expr, $y:expr)) => {
        impl $Op<$Right> for $Left {
            type Output = Int;
            #[inline]
            fn $op(self, $b: $Right) -> Int {
                let $a = self;
                <&Int as $Op<&Int>>::$op($x, $y)
            }
        }
    };
}
arithmetic!(Add add, AddAssign add_assign, checked_add);
arithmetic!(Sub sub, SubAssign sub_assign, checked_sub);
arithmetic!(Mul mul, MulAssign mul_assign, checked_mul);

impl Neg for &Int {
    type Output = Int;
    #[inline]
    fn neg(self) -> Int {
        Int::ZERO - self
    }
}

impl Neg for Int {
    type Output = Int;
    #[inline]
    fn neg(self) -> Int {
        -&self
    }
}

impl Sum for Int {
    fn sum<I: Iterator<Item = Int>>(terms: I) -> Int {
        terms.fold(Int::ZERO, |sum, term| sum + term)
    }
}

impl Product for Int {
    fn product<I: Iterator<Item = Int>>(factors: I) -> Int {
        factors.fold(Int::ONE, |product, factor| product * factor)
    }
}

impl Ord for Int {
    #[inline]
    fn cmp(&self, other: &Int) -> Ordering {
        match (&self.0, &other.0) {
            (Small(a), Small(b)) => a.cmp(b),
            _ => self.big_cmp(other),
        }
    }
}

impl PartialOrd for Int {
    #[inline]
    fn partial_cmp(&self, other: &Int) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq<i64> for Int {
    #[inline]
    fn eq(&self, other: &i64) -> bool {
        self.to_i64() == Some(*other)
    }
}

impl PartialOrd<i64> for Int {
    #[inline]
    fn partial_cmp(&self, other: &i64) -> Option<Ordering> {
        Some(self.cmp(&Int(Small(*other))))
    }
}

impl FromStr for Int {
    type Err = <IBig as FromStr>::Err;

    fn from_str(text: &str) -> Result<Int, Self::Err> {
        match text.parse::<i64>() {
            Ok(value) => Ok(value.into()),
            Err(_) if let Some(magnitude) = huge::read_digits(text) => Ok(IBig::from(magnitude).into()),
            Err(_) => text.parse::<IBig>().map(Int::from),
        }
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Small(value) => value.fmt(f),
            Big(value) => {
                let mut digits = String::new();
                huge::write_digits(&mut digits, &(&**value).unsigned_abs(), 0);
                f.pad_integral(!self.is_negative(), "", &digits)
            }
        }
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
