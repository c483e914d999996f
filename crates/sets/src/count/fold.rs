//! Folds: the greatest or the least of several quasi-polynomials.

use super::partial::zero;
use super::piece::Formula;
use super::piecewise::Piecewise;
use super::{Infinity, Number, Quasi};
use crate::error::{Error, Result};
use crate::num::{Ratio, Row};
use crate::set::Extreme;
use crate::sorting::Sorting;

/// Invariant: there is a candidate, the candidates are sorted and distinct, and at most one is a constant.
#[derive(Clone, Debug)]
pub struct Fold {
    extreme: Extreme,
    candidates: Vec<Quasi>,
}

impl Fold {
    pub fn new(extreme: Extreme, mut candidates: Vec<Quasi>) -> Fold {
        let constants = candidates.iter().filter_map(Quasi::as_constant);
        let best = if extreme == Extreme::Greatest { constants.max() } else { constants.min() };
        candidates.retain(|candidate| candidate.as_constant().is_none_or(|constant| Some(constant) == best));
        candidates.put_in_order();
        candidates.dedup();
        Fold { extreme, candidates }
    }

    pub fn extreme(&self) -> Extreme {
        self.extreme
    }

    /// The extreme of the candidates of both.
    pub fn merged(&self, other: &Fold) -> Result<Fold> {
        if self.extreme != other.extreme {
            return Err(mixed_kinds());
        }
        Ok(self.with_functions([&self.candidates[..], &other.candidates].concat()))
    }

    fn plus(&self, other: &Fold) -> Result<Fold> {
        let sums = self.candidates.iter().flat_map(|a| other.candidates.iter().map(|b| a.plus(b)));
        Ok(self.with_functions(sums.collect::<Result<_>>()?))
    }

    /// A negative factor turns a maximum into a minimum.
    pub fn scaled(&self, factor: &Ratio) -> Fold {
        let is_greatest = (self.extreme == Extreme::Greatest) != (factor.signum() < 0);
        let extreme = if is_greatest { Extreme::Greatest } else { Extreme::Least };
        Fold::new(extreme, self.candidates.iter().map(|candidate| candidate.scaled(factor)).collect())
    }
}

/// The factor that turns this extreme into a maximum.
pub(super) fn sign_of(extreme: Extreme) -> Ratio {
    if extreme == Extreme::Greatest { Ratio::ONE } else { -Ratio::ONE }
}

fn mixed_kinds() -> Error {
    Error::invalid("one fold cannot mix `min` and `max`")
}

impl From<Quasi> for Fold {
    fn from(only: Quasi) -> Fold {
        Fold::new(Extreme::Greatest, vec![only])
    }
}

impl Formula for Fold {
    fn functions(&self) -> &[Quasi] {
        &self.candidates
    }

    fn with_functions(&self, functions: Vec<Quasi>) -> Fold {
        Fold::new(self.extreme, functions)
    }

    fn number_at(&self, point: &Row) -> Number {
        let numbers = self.candidates.iter().map(|candidate| candidate.number_at(point));
        let best = numbers.reduce(|best, next| match best.partial_cmp(&next) {
            Some(order) if order.is_lt() == (self.extreme == Extreme::Greatest) => next,
            Some(_) => best,
            None => Number::Infinite(Infinity::Undefined),
        });
        best.unwrap_or(Number::Finite(Ratio::ZERO))
    }
}

impl Piecewise<Fold> {
    /// The kind of all its pieces; `None` if there are none.
    pub fn extreme(&self) -> Option<Extreme> {
        self.pieces().next().map(|piece| piece.value.extreme)
    }

    /// The extreme of both where both have a piece, and either where only it has one.
    pub fn merged(&self, other: &Self) -> Result<Self> {
        if self.extreme().zip(other.extreme()).is_some_and(|(mine, theirs)| mine != theirs) {
            return Err(mixed_kinds());
        }
        self.united(other, Fold::merged)
    }

    pub fn plus(&self, addend: &Piecewise<Quasi>) -> Result<Self> {
        let extreme = self.extreme().unwrap_or(Extreme::Greatest);
        let addend = addend.map(|value| Ok(Fold::new(extreme, vec![value.clone()])))?;
        if self.is_partial() || addend.is_partial() {
            return self.where_both_defined(&addend, &|dims| Fold::new(extreme, vec![zero(dims)]), Fold::plus);
        }
        self.united(&addend, Fold::plus)
    }

    pub fn scaled(&self, factor: &Ratio) -> Result<Self> {
        self.map(|fold| Ok(fold.scaled(factor)))
    }
}
