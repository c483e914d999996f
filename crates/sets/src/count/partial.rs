//! Partial functions, such as an optimum: they keep their pieces of zeros, and have no value outside their pieces.
//!
//! A count has a value everywhere. Where the two kinds meet, the count's implied zeros are written out on the
//! domain of the partial function, and the result is partial.

use super::Quasi;
use super::fibration::{Fibration, base_of_images};
use super::piece::Formula;
use super::piecewise::{Batch, Part, Piecewise};
use crate::error::Result;
use crate::num::Ratio;
use crate::set::{Relation, Space, Union, intersect, subtract};

/// Makes the formula 0 in so many dimensions.
type Zero<'a, T> = &'a dyn Fn(usize) -> T;

pub(super) fn zero(dims: usize) -> Quasi {
    Quasi::constant(dims, Ratio::ZERO)
}

impl<T: Formula> Piecewise<T> {
    /// All points of its spaces, or if it has none, all values of the parameters.
    pub(super) fn everywhere(&self) -> Union {
        let mut spaces = self.spaces();
        // A plain 0 that was added to it leaves the space of the parameters behind.
        spaces.retain(|space| !space.is_params() || self.part(space).is_some());
        spaces.extend(spaces.is_empty().then(Space::params));
        let universes = spaces.into_iter().map(|space| Relation::universe(space, self.params().len()));
        Union::new(self.params().clone(), universes.collect())
    }

    /// The count that is `value` of each piece there, and 0 elsewhere.
    pub(super) fn zero_elsewhere(&self, value: fn(&T) -> Result<Quasi>) -> Result<Piecewise<Quasi>> {
        let batch = |part: &Part<T>| part.batch(|piece| Ok((piece.domain.clone(), value(&piece.value)?)));
        let batches = self.parts().iter().map(batch).collect::<Result<_>>()?;
        Ok(Piecewise::of_disjoint(self.params().clone(), batches)?.remembering(self.remembered()))
    }

    /// The partial function that has these values on `set`.
    pub(super) fn defined_on(&self, set: &Union, zero: Zero<T>) -> Result<Self> {
        let params = self.params_with(set.params());
        let (function, set) = (self.with_params(&params)?, set.with_params(&params));
        let mut batches = Vec::new();
        for relation in set.with_empty_parts().parts() {
            let (space, mut covered) = (relation.space(), Vec::new());
            for piece in function.part(space).iter().flat_map(|part| &part.pieces) {
                let inside = intersect(&piece.domain, relation.disjuncts())?;
                batches.push(Batch::uniform(space.clone(), &inside, &piece.value)?);
                covered.extend_from_slice(&piece.domain);
            }
            let gaps = if self.is_partial() { Vec::new() } else { subtract(relation.disjuncts(), &covered)? };
            batches.push(Batch::uniform(space.clone(), &gaps, &zero(relation.dims()))?);
        }
        Piecewise::partial_of_disjoint(params, batches)
    }

    /// `combine` of the two values, where both are defined. At least one of the functions is partial.
    pub(super) fn where_both_defined(
        &self,
        other: &Self,
        zero: Zero<T>,
        combine: fn(&T, &T) -> Result<T>,
    ) -> Result<Self> {
        let written_out = |function: &Self, partner: &Self| {
            if function.is_partial() { Ok(function.clone()) } else { function.defined_on(&partner.domain(), zero) }
        };
        let (left, right) = self.in_common_spaces(other)?;
        let (left, right) = (written_out(&left, &right)?, written_out(&right, &left)?);
        let mut batches = Vec::from_iter(left.spaces().into_iter().map(Batch::empty));
        let params = left.for_each_overlap(&right, |space, domain, a, b| {
            batches.push(Batch::uniform(space.clone(), &domain, &combine(a, b)?)?);
            Ok(())
        })?;
        Piecewise::partial_of_disjoint(params, batches)
    }
}

impl Piecewise<Quasi> {
    /// The partial function that has these values on `set`.
    pub fn partial_on(&self, set: &Union) -> Result<Self> {
        self.defined_on(set, &zero)
    }

    /// This sum of the terms of a partial function, for the fibres that have a term.
    pub(super) fn on_bases_of(&self, fibrations: &[Fibration<Quasi>]) -> Result<Self> {
        let params = self.params().len();
        let base = |Fibration { base, domain, .. }: &Fibration<Quasi>| {
            let shadows = domain.iter().filter_map(|set| set.project_out(params + base.len()..set.dims()).simplified());
            Relation::new(base.clone(), params, shadows.collect())
        };
        self.partial_on(&Union::new(self.params().clone(), fibrations.iter().map(base).collect()))
    }

    /// The inputs of a map, or for a set the parameters, that lead to a point at which there is no value.
    pub(super) fn leading_outside(&self, union: &Union) -> Result<Union> {
        let domain = self.domain();
        // A set of parameter values has no range, and is matched as a whole.
        let outside = union.subtract_range(&domain)?.subtract(&domain)?;
        Ok(outside.reshape(base_of_images, |part, base| part.project_out(part.outputs(), base)))
    }
}
