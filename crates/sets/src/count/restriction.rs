//! A piecewise function against the domain of another, or against a set.

use std::borrow::Cow;

use super::piece::{Formula, Piece};
use super::piecewise::{Batch, Part, Piecewise};
use super::{Number, Quasi};
use crate::error::{Error, Result};
use crate::num::Row;
use crate::set::space_algebra::shared;
use crate::set::{Conjunct, Params, Space, Union, gist, intersect, normal_form, subtract};

impl<T: Formula> Part<T> {
    /// The disjuncts of `set` that restrict this part: those in its space, or those of a parameter set.
    fn restriction(&self, set: &Union) -> Vec<Conjunct> {
        let dims = set.params().len() + self.space.len();
        let disjuncts = if set.is_parameter_set() { set.parts()[0].disjuncts() } else { set.disjuncts_in(&self.space) };
        disjuncts.iter().map(|set| set.embedded(dims, |dim| dim)).collect()
    }
}

impl<T: Formula> Piecewise<T> {
    /// Both functions, where one of the parameters alone has been spread over the tuples of the other.
    pub(super) fn in_common_spaces<'a>(&'a self, other: &'a Self) -> Result<(Cow<'a, Self>, Cow<'a, Self>)> {
        Ok((self.spread_over(other)?, other.spread_over(self)?))
    }

    fn spread_over(&self, other: &Self) -> Result<Cow<'_, Self>> {
        let only_space = Space::params();
        if self.parts().iter().any(|part| part.space != only_space) || other.part(&only_space).is_some() {
            return Ok(Cow::Borrowed(self));
        }
        let spaces = Vec::from_iter(other.spaces().into_iter().filter(|space| !space.is_params()));
        if spaces.is_empty() || self.spaces().iter().any(|space| !space.is_params()) {
            return Ok(Cow::Borrowed(self));
        }
        let mut batches = Vec::new();
        for space in spaces {
            let dims = self.params().len() + space.len();
            for Piece { domain, value } in self.pieces() {
                let domain = Vec::from_iter(domain.iter().map(|set| set.embedded(dims, |dim| dim)));
                let value = value.try_map(|function| function.embedded(dims, |dim| dim))?;
                batches.push(Batch::uniform(space.clone(), &domain, &value)?);
            }
            batches.push(Batch::empty(space));
        }
        Piecewise::tidied(self.params().clone(), batches, self.is_partial()).map(Cow::Owned)
    }

    /// `combine` of both where both have a piece, and either where only it has one. It is partial if both are.
    pub fn united(&self, other: &Self, combine: impl Fn(&T, &T) -> Result<T> + Sync) -> Result<Self> {
        let params = self.params_with(other.params());
        let (left, right) = (self.with_params(&params)?, other.with_params(&params)?);
        let batch = |part: &Part<T>| part.batch(|piece| Ok((piece.domain.clone(), piece.value.clone())));
        let batches = left.parts().iter().chain(right.parts().iter()).map(batch).collect::<Result<_>>()?;
        let assemble = if self.is_partial() && other.is_partial() { Piecewise::partial } else { Piecewise::new };
        Ok(assemble(params, batches, combine)?.remembering(&self.remembered().union(other.remembered())))
    }

    /// Calls `visit` with the space, the common domain and the values of each two pieces that may meet.
    /// Returns the parameters of those.
    pub(super) fn for_each_overlap(
        &self,
        other: &Self,
        mut visit: impl FnMut(&Space, Vec<Conjunct>, &T, &T) -> Result<()>,
    ) -> Result<Params> {
        let params = self.params_with(other.params());
        let (left, right) = (self.with_params(&params)?, other.with_params(&params)?);
        for part in left.parts() {
            for mine in &part.pieces {
                for theirs in right.part(&part.space).iter().flat_map(|part| &part.pieces) {
                    let shared = intersect(&mine.domain, &theirs.domain)?;
                    if !shared.is_empty() {
                        visit(&part.space, shared, &mine.value, &theirs.value)?;
                    }
                }
            }
        }
        Ok(params)
    }

    /// What is left of each piece where `other` has none. The domains are not in normal form.
    pub(super) fn beyond(&self, other: &Self) -> Result<Vec<Piece<T>>> {
        let params = self.params_with(other.params());
        let (function, covered) = (self.with_params(&params)?, other.with_params(&params)?.domain());
        let mut pieces = Vec::new();
        for part in function.parts() {
            for piece in &part.pieces {
                let domain = subtract(&piece.domain, covered.disjuncts_in(&part.space))?;
                pieces.extend((!domain.is_empty()).then(|| Piece { domain, value: piece.value.clone() }));
            }
        }
        Ok(pieces)
    }

    /// The function on `set` alone, which may be a parameter set.
    pub fn restricted(&self, set: &Union) -> Result<Self> {
        let params = self.params_with(set.params());
        let (function, set) = (self.with_params(&params)?, set.with_params(&params));
        let batch = |part: &Part<T>| {
            let restriction = part.restriction(&set);
            part.batch(|piece| Ok((intersect(&piece.domain, &restriction)?, piece.value.clone())))
        };
        let inside = self.rebuilt(params, function.parts().iter().map(batch).collect::<Result<_>>()?)?;
        Ok(inside.in_spaces(self.known_spaces().derived(set.known_spaces(), shared)))
    }

    /// A simpler function that has the same values in `context`, which may be a parameter set.
    pub fn gist(&self, context: &Union) -> Result<Self> {
        let inside = self.restricted(context)?;
        let context = context.with_params(inside.params());
        let mut batches = Vec::new();
        for part in inside.parts() {
            // Outside the context the wider domains may overlap, and the earlier one wins.
            let (known, mut taken) = (part.restriction(&context), Vec::new());
            for piece in &part.pieces {
                let wider = gist(&piece.domain, &known)?;
                batches.push(Batch::uniform(part.space.clone(), &subtract(&wider, &taken)?, &piece.value)?);
                taken.extend(wider);
            }
        }
        inside.rebuilt(inside.params().clone(), batches)
    }

    /// The values at the points of a finite set, with one piece for each.
    pub fn at(&self, points: &Union) -> Result<Piecewise<Quasi>> {
        let params = self.params_with(points.params());
        let (function, points) = (self.with_params(&params)?, points.scan()?);
        let points = points.with_params(&params);
        let mut parts = Vec::new();
        for part in function.parts() {
            let mut pieces = Vec::new();
            for point in part.restriction(&points) {
                for piece in &part.pieces {
                    let domain = normal_form(&intersect(&piece.domain, std::slice::from_ref(&point))?)?;
                    if !domain.is_empty()
                        && let Some(value) = on_point(&piece.value, &point)?
                    {
                        pieces.extend((self.is_partial() || !value.is_zero()).then_some(Piece { domain, value }));
                    }
                }
            }
            parts.push(Part { space: part.space.clone(), pieces });
        }
        Ok(self.with_parts(params, parts).in_spaces(self.known_spaces().derived(points.known_spaces(), shared)))
    }
}

/// The value with the dimensions that `point` fixes put in, if there is one.
fn on_point<T: Formula>(value: &T, point: &Conjunct) -> Result<Option<Quasi>> {
    let value = value
        .try_map(|function| point.equalities().iter().try_fold(function.clone(), |f, row| f.on_hyperplane(row)))?;
    match value.functions() {
        [only] => Ok(Some(only.clone())),
        all if all.iter().all(|function| function.polynomial().width() == 0) => {
            Ok(value.has_value_at(&Row::zero()).then(|| match value.number_at(&Row::zero()) {
                Number::Finite(number) => Quasi::constant(point.dims(), number),
                Number::Infinite(infinity) => Quasi::infinite(point.dims(), infinity),
            }))
        }
        _ => Err(Error::invalid("the value depends on something that the set leaves open")
            .with_help("fix every parameter and variable")),
    }
}
