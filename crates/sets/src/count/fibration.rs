//! What a sum or a bound runs over: a value on a set, whose first dimensions stay and whose others go.

use super::piece::{Formula, Piece};
use super::piecewise::Piecewise;
use crate::error::Result;
use crate::set::{Conjunct, Params, Space, Tuple, Union, intersect};

/// A value on a set whose first dimensions are the parameters and the coordinates of `base`.
/// A sum or a bound over the other dimensions is a function on `base`.
pub struct Fibration<T> {
    pub base: Space,
    /// The disjuncts may overlap and have existentials.
    pub domain: Vec<Conjunct>,
    pub value: T,
}

/// The space of the sets of `tuple`, or without one that of the parameters alone.
pub fn set_space(tuple: Option<&Tuple>) -> Space {
    tuple.map_or(Space::params(), |tuple| Space::set(tuple.clone()))
}

/// The space of a function that has one value for each input of a map, or one for a whole set.
pub fn base_of_images(space: &Space) -> Option<Space> {
    Some(set_space(space.input()))
}

/// The space that is left after a sum over a whole tuple, or over `b` in `[a -> b]`.
pub fn base_of_pairs(space: &Space) -> Option<Space> {
    Some(set_space(space.output().and_then(Tuple::halves).map(|(first, _)| first)))
}

impl<T: Formula> Piecewise<T> {
    /// Each piece over the inputs of each part of `map` that leads into it, after the parameters of both.
    /// A set counts as a map from the parameters.
    pub(super) fn pulled_back(&self, map: &Union) -> Result<(Params, Vec<Fibration<T>>)> {
        let params = self.params_with(map.params());
        let (function, map) = (self.with_params(&params)?, map.with_params(&params));
        let mut fibrations = Vec::new();
        for relation in map.parts() {
            let (base, target) = (set_space(relation.space().input()), set_space(relation.space().output()));
            let place = |dim: usize| if dim < params.len() { dim } else { dim + relation.inputs().len() };
            for piece in function.part(&target).iter().flat_map(|part| &part.pieces) {
                let domain: Vec<Conjunct> =
                    piece.domain.iter().map(|set| set.embedded(relation.dims(), place)).collect();
                let value = piece.value.try_map(|function| function.embedded(relation.dims(), place))?;
                let domain = intersect(relation.disjuncts(), &domain)?;
                fibrations.push(Fibration { base: base.clone(), domain, value });
            }
        }
        Ok((params, fibrations))
    }

    /// Each piece over the first half of its space if that is a pair, and otherwise over the parameters.
    pub(super) fn fibrations(&self) -> Vec<Fibration<T>> {
        let mut fibrations = Vec::new();
        for part in self.parts() {
            let base = set_space(part.space.output().and_then(Tuple::halves).map(|(first, _)| first));
            let over_base = |Piece { domain, value }| Fibration { base: base.clone(), domain, value };
            fibrations.extend(part.pieces.iter().cloned().map(over_base));
        }
        fibrations
    }
}
