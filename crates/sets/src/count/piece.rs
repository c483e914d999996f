//! One piece of a piecewise function: a formula on a domain.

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

    fn number_at(&self, point: &Row) -> Number {
        self.functions()[0].number_at(point)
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
