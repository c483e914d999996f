//! Piecewise quasi-affine functions: what a lexicographic optimum is, and what a single-valued map is written as.

use super::{Conjunct, FunctionPiece, lex_positive};
use crate::num::Row;
use crate::solve::System;

/// A function from some dimensions, the parameters among them, to a tuple of integers.
/// The domains of the pieces are not empty and do not overlap.
#[derive(Clone, Debug, Default)]
pub struct Function {
    pub(super) pieces: Vec<FunctionPiece>,
}

impl Function {
    pub fn into_pieces(self) -> Vec<FunctionPiece> {
        self.pieces
    }

    /// The inputs, each followed by its values.
    pub fn graph(&self) -> Vec<Conjunct> {
        self.pieces.iter().filter_map(FunctionPiece::graph).collect()
    }
}

/// Where `a` is defined and lexicographically less than the formulas of `b`, or with `or_equal` also equal.
/// The conjuncts are simplified and do not overlap.
pub fn where_less(a: &FunctionPiece, b: &FunctionPiece, or_equal: bool) -> Vec<Conjunct> {
    let inputs = a.domain.dims();
    let first_difference = a.values.iter().zip(&b.values).find(|(a, b)| a != b || a.width() > inputs);
    let is_never_less =
        first_difference.map_or(!or_equal, |(a, b)| a.width() <= inputs && a.is_parallel(b) && a.offset() > b.offset());
    if is_never_less || a.domain.obviously_misses(&b.domain) {
        return Vec::new();
    }
    // The floors of `b` get the first columns. Simplification removes later ones first, so often only these stay.
    let mut domain = b.domain.with_system(System::default());
    let columns = domain.import_floors(&a.domain, |dim| dim);
    domain.absorb(&a.domain, |dim| dim);
    let gaps: Vec<Row> = b.values.iter().zip(&a.values).map(|(b, a)| b - a.remap(|column| columns[column])).collect();
    lex_positive(domain, &gaps, or_equal).into_iter().filter_map(Conjunct::simplified).collect()
}
