//! Exact numbers, as they go in and out.

use std::fmt;
use std::str::FromStr;

use dashu_int::IBig;
use zpoly_notation::prose::decimal;
use zpoly_sets::count::{self, Infinity};
use zpoly_sets::error as engine;
use zpoly_sets::num::{Int, Ratio};

use super::{Error, computed, unlimited};

/// An integer of any size. It converts from and to the primitive ones, text and bytes.
///
/// ```
/// use zpoly::Integer;
///
/// let large: Integer = "1180591620717411303424".parse()?;
/// assert!(large > Integer::from(7) && i64::try_from(&large).is_err());
/// assert_eq!(i128::try_from(&large)?, 1 << 70);
/// assert_eq!(Integer::from_signed_bytes_le(&large.to_signed_bytes_le()), large);
/// # Ok::<(), zpoly::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Integer(pub(super) Int);

impl Integer {
    /// From two's complement, with the least significant byte first.
    pub fn from_signed_bytes_le(bytes: &[u8]) -> Integer {
        Integer(IBig::from_le_bytes(bytes).into())
    }

    /// In two's complement, with the least significant byte first.
    pub fn to_signed_bytes_le(&self) -> Vec<u8> {
        self.0.big().to_le_bytes().into()
    }
}

macro_rules! primitives {
    ($($type:ty),*) => {$(
        impl From<$type> for Integer {
            fn from(value: $type) -> Integer {
                Integer(i64::try_from(value).map_or_else(|_| IBig::from(value).into(), Int::from))
            }
        }

        impl TryFrom<&Integer> for $type {
            type Error = Error;

            fn try_from(value: &Integer) -> Result<$type, Error> {
                let fitted = match value.0.to_i64() {
                    Some(small) => small.try_into().ok(),
                    None => (&*value.0.big()).try_into().ok(),
                };
                let too_large = || engine::Error::too_large(concat!("the integer does not fit in `", stringify!($type), "`"));
                fitted.ok_or_else(|| Error::unplaced(too_large()))
            }
        }

        impl TryFrom<Integer> for $type {
            type Error = Error;

            fn try_from(value: Integer) -> Result<$type, Error> {
                <$type>::try_from(&value)
            }
        }
    )*};
}

primitives!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);

impl From<&Integer> for Integer {
    fn from(value: &Integer) -> Integer {
        value.clone()
    }
}

impl PartialEq<i64> for Integer {
    fn eq(&self, other: &i64) -> bool {
        self.0 == *other
    }
}

impl FromStr for Integer {
    type Err = Error;

    fn from_str(text: &str) -> Result<Integer, Error> {
        text.parse().map(Integer).map_err(|_| Error::invalid(format!("`{}` is no integer", text.escape_debug())))
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.0.to_i64().is_some() { self.0.fmt(f) } else { unlimited(|| self.0.fmt(f)) }
    }
}

impl fmt::Debug for Integer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The value of a count or a bound at one point.
///
/// ```
/// use zpoly::{Number, Polynomial, Set};
///
/// assert_eq!("{ [0:9] }".parse::<Set>()?.count()?, 10);
/// assert_eq!("{ [i] : i > 0 }".parse::<Set>()?.count()?, Number::Infinity);
/// let half: Polynomial = "[n] -> { n / 2 }".parse()?;
/// assert_eq!(half.evaluate(&[("n", 7.into())])?.to_string(), "7/2");
/// # Ok::<(), zpoly::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Number {
    /// A whole number.
    Integer(Integer),
    /// A numerator and a denominator above 1, in lowest terms.
    Fraction(Integer, Integer),
    /// Greater than all others, like the size of a set without an end.
    Infinity,
    /// Less than all others.
    NegativeInfinity,
    /// No value, like `infty - infty`.
    Undefined,
}

impl Number {
    /// The integer that it is, if it is one.
    pub fn as_integer(&self) -> Option<&Integer> {
        if let Number::Integer(integer) = self { Some(integer) } else { None }
    }

    /// Its text, rounded to so many decimal places. Halves go away from zero. It is an error if it is not finite.
    pub fn to_decimal(&self, places: usize) -> Result<String, Error> {
        let number = match self {
            Number::Integer(integer) => integer.0.clone().into(),
            Number::Fraction(numerator, denominator) if denominator.0.is_positive() => {
                Ratio::new(numerator.0.clone(), denominator.0.clone())
            }
            _ => return Err(Error::invalid(format!("{self} has no decimal"))),
        };
        computed(|| decimal(&number, &places.into()))
    }

    pub(super) fn of(number: count::Number) -> Number {
        match number {
            count::Number::Finite(ratio) => Number::of_ratio(&ratio),
            count::Number::Infinite(Infinity::Positive) => Number::Infinity,
            count::Number::Infinite(Infinity::Negative) => Number::NegativeInfinity,
            count::Number::Infinite(Infinity::Undefined) => Number::Undefined,
        }
    }

    pub(super) fn of_ratio(ratio: &Ratio) -> Number {
        let (numerator, denominator) = (Integer(ratio.numerator().clone()), Integer(ratio.denominator().clone()));
        if ratio.is_integer() { Number::Integer(numerator) } else { Number::Fraction(numerator, denominator) }
    }
}

impl PartialEq<i64> for Number {
    fn eq(&self, other: &i64) -> bool {
        self.as_integer().is_some_and(|integer| integer == other)
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Number::Integer(integer) => integer.fmt(f),
            Number::Fraction(numerator, denominator) => f.pad(&format!("{numerator}/{denominator}")),
            Number::Infinity => f.pad("infty"),
            Number::NegativeInfinity => f.pad("-infty"),
            Number::Undefined => f.pad("NaN"),
        }
    }
}
