//! The values that functions take: fractions and infinities.

use std::cmp::Ordering;
use std::fmt;

use super::{Infinity, Quasi};
use crate::num::{Ratio, Row};

#[derive(Clone, Debug, PartialEq)]
pub enum Number {
    Finite(Ratio),
    Infinite(Infinity),
}

impl Number {
    #[doc(hidden)]
    pub fn finite(&self) -> Option<&Ratio> {
        if let Number::Finite(value) = self { Some(value) } else { None }
    }
}

/// `NaN` has no place in the order.
impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Number) -> Option<Ordering> {
        let key = |number: &Number| match number {
            Number::Finite(value) => Some((0, value.clone())),
            Number::Infinite(Infinity::Undefined) => None,
            Number::Infinite(infinity) => Some((infinity.sign(), Ratio::ZERO)),
        };
        Some(key(self)?.cmp(&key(other)?))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Number::Finite(value) => value.fmt(f),
            Number::Infinite(infinity) => infinity.fmt(f),
        }
    }
}

impl Quasi {
    pub fn number_at(&self, point: &Row) -> Number {
        self.infinity().map_or_else(|| Number::Finite(self.at(point)), Number::Infinite)
    }
}
