//! The values that functions take: fractions and infinities.

use std::cmp::Ordering;
use std::fmt;

use super::piecewise::{Formula, Piecewise};
use super::{Infinity, Quasi};
use crate::num::{Ratio, Row};
use crate::set::Conjunct;

#[derive(Clone, Debug, PartialEq)]
pub enum Number {
    Finite(Ratio),
    Infinite(Infinity),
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

impl<T: Formula> Piecewise<T> {
    /// Its value, if it has no tuple and is the same for all parameters.
    pub fn as_number(&self) -> Option<Number> {
        self.value_if(Conjunct::is_universe)
    }

    /// Its value, if it is a number or its one piece fixes every parameter.
    pub fn only_value(&self) -> Option<Number> {
        self.value_if(|set| set.is_universe() || set.floors().is_empty() && set.equalities().len() == set.dims())
    }

    fn value_if(&self, is_whole: fn(&Conjunct) -> bool) -> Option<Number> {
        let [part] = self.parts() else { return self.parts().is_empty().then_some(Number::Finite(Ratio::ZERO)) };
        let [piece] = &part.pieces[..] else { return None };
        let is_constant = piece.value.functions().iter().all(|function| function.polynomial().width() == 0);
        (part.space.is_params() && is_constant && matches!(&piece.domain[..], [set] if is_whole(set)))
            .then(|| piece.value.number_at(&Row::zero()))
    }
}
