//! One piece of a piecewise function: a formula on a domain.

use super::shorten::shortest_on;
use super::{Number, Quasi};
use crate::error::Result;
use crate::num::Row;
use crate::set::Conjunct;

/// What a piece can hold: one quasi-polynomial or several.
pub trait Formula: Clone + Send + Sync {
    fn functions(&self) -> &[Quasi];

    /// The same kind of formula, made of other functions.
    fn with_functions(&self, functions: Vec<Quasi>) -> Self;

    /// The one function of a formula for which a piece of zeros is the same as no piece.
    fn as_summand(&self) -> Option<&Quasi> {
        None
    }

    fn has_value_at(&self, _point: &Row) -> bool {
        true
    }

    fn number_at(&self, point: &Row) -> Number {
        self.functions()[0].number_at(point)
    }

    /// The same values on `domain`, which is coalesced, in a short form; `None` if it has no value there.
    fn shortest_piece(&self, domain: Vec<Conjunct>) -> Result<Option<Piece<Self>>> {
        Ok(Some(Piece { value: self.try_map(|function| shortest_on(function, &domain))?, domain }))
    }

    fn try_map(&self, change: impl Fn(&Quasi) -> Result<Quasi>) -> Result<Self> {
        Ok(self.with_functions(self.functions().iter().map(change).collect::<Result<_>>()?))
    }
}

#[derive(Clone, Debug)]
pub struct Piece<T> {
    pub domain: Vec<Conjunct>,
    pub value: T,
}
