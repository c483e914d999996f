//! Functions over several spaces that follow one formula on each piece, and are 0 elsewhere.
//!
//! Invariant: the pieces of a space do not overlap, and their domains are in normal form, not
//! empty, and without existentials.

use std::borrow::Cow;
use std::sync::Arc;

use super::overlay::{Overlay, Term};
use super::piece::{Formula, Piece};
use super::tidy::tidy;
use super::{Number, Quasi};
use crate::budget;
use crate::error::{Error, Result};
use crate::num::{Ratio, Row};
use crate::parallel;
use crate::set::{
    Conjunct, Params, Relation, Space, Union, disjoint, gist, intersect, joint_params, normal_form, param_placement,
    subtract,
};
use crate::sorting::Sorting;

/// The pieces in one space, which is that of a set or of the parameters alone.
#[derive(Clone, Debug)]
pub struct Part<T> {
    pub space: Space,
    pub pieces: Vec<Piece<T>>,
}

/// Parts that have pieces, sorted by space, over the same named parameters. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Piecewise<T> {
    params: Params,
    parts: Arc<[Part<T>]>,
}

/// Terms in one space.
pub struct Batch<T> {
    pub space: Space,
    pub terms: Vec<Term<T>>,
    pub may_overlap: bool,
}

impl<T: Clone> Batch<T> {
    /// `value` on `domain`, whose disjuncts may overlap and have existentials.
    pub fn uniform(space: Space, domain: &[Conjunct], value: &T) -> Result<Batch<T>> {
        let terms = cells(domain)?.into_iter().map(|set| Term { set, value: value.clone() }).collect();
        Ok(Batch { space, terms, may_overlap: false })
    }

    /// One batch for each space, in the order of the spaces.
    pub fn by_space(mut batches: Vec<Batch<T>>) -> Vec<Batch<T>> {
        batches.retain(|batch| !batch.terms.is_empty());
        batches.order_by(|a, b| a.space.cmp(&b.space));
        batches.dedup_by(|later, earlier| {
            let is_alike = later.space == earlier.space;
            if is_alike {
                earlier.terms.append(&mut later.terms);
                earlier.may_overlap = true;
            }
            is_alike
        });
        batches
    }
}

/// The points of `domain` in disjoint conjuncts without existentials. Some may be empty.
pub(super) fn cells(domain: &[Conjunct]) -> Result<Vec<Conjunct>> {
    match domain {
        [only] if only.existentials() == 0 => Ok(domain.to_vec()),
        _ => disjoint(domain),
    }
}

impl<T: Formula> Part<T> {
    /// The value at a point, whose coordinates follow the parameters.
    pub fn number_at(&self, point: &Row) -> Number {
        let piece = self.pieces.iter().find(|piece| piece.domain.iter().any(|set| set.obviously_holds(point)));
        piece.map_or(Number::Finite(Ratio::ZERO), |piece| piece.value.number_at(point))
    }

    /// What `change` makes of the domain and the value of each piece. The domains have to stay disjoint.
    pub(super) fn batch<U: Clone>(&self, change: impl Fn(&Piece<T>) -> Result<(Vec<Conjunct>, U)>) -> Result<Batch<U>> {
        let mut terms = Vec::new();
        for piece in &self.pieces {
            budget::check()?;
            let (domain, value) = change(piece)?;
            terms.append(&mut Batch::uniform(self.space.clone(), &domain, &value)?.terms);
        }
        Ok(Batch { space: self.space.clone(), terms, may_overlap: false })
    }

    /// The disjuncts of `set` that restrict this part: those in its space, or those of a parameter set.
    fn restriction(&self, set: &Union) -> Vec<Conjunct> {
        let dims = set.params().len() + self.space.len();
        let disjuncts = if set.is_parameter_set() { set.parts()[0].disjuncts() } else { set.disjuncts_in(&self.space) };
        disjuncts.iter().map(|set| set.embedded(dims, |dim| dim)).collect()
    }
}

impl<T: Formula> Piecewise<T> {
    pub fn empty(params: Params) -> Self {
        Piecewise { params, parts: [].into() }
    }

    /// The function that the terms of `batches` make, with `combine` applied where they overlap.
    pub fn new(params: Params, batches: Vec<Batch<T>>, combine: impl Fn(&T, &T) -> Result<T> + Sync) -> Result<Self> {
        Piecewise::overlaid(params, batches, combine, |_, _| Ok(false))
    }

    /// Like [`new`](Self::new), with fewer pieces: the domain may gain a layer on which a value `is_neutral_on`.
    /// That suits a sum, but not a function whose domain the user gave, since `ub` and `dom` see the domain.
    pub(super) fn overlaid(
        params: Params,
        batches: Vec<Batch<T>>,
        combine: impl Fn(&T, &T) -> Result<T> + Sync,
        is_neutral_on: fn(&T, &Row) -> Result<bool>,
    ) -> Result<Self> {
        let parts = parallel::map(&Batch::by_space(batches), |batch| {
            let overlay = Overlay { combine: &combine, is_neutral_on: &is_neutral_on };
            let terms = if batch.may_overlap { overlay.of(batch.terms.clone())? } else { batch.terms.clone() };
            Ok(Part { space: batch.space.clone(), pieces: tidy(terms)? })
        })?;
        Ok(Piecewise::of_parts(params, parts))
    }

    /// The function that terms on disjoint domains make.
    pub(super) fn of_disjoint(params: Params, batches: Vec<Batch<T>>) -> Result<Self> {
        let batches = Batch::by_space(batches).into_iter().map(|batch| Batch { may_overlap: false, ..batch }).collect();
        Piecewise::new(params, batches, |first, _| Ok(first.clone()))
    }

    pub(super) fn of_parts(params: Params, parts: Vec<Part<T>>) -> Self {
        Piecewise { params, parts: parts.into_iter().filter(|part| !part.pieces.is_empty()).collect() }
    }

    pub fn params(&self) -> &Params {
        &self.params
    }

    pub fn parts(&self) -> &[Part<T>] {
        &self.parts
    }

    pub fn part(&self, space: &Space) -> Option<&Part<T>> {
        self.parts.binary_search_by(|part| part.space.cmp(space)).ok().map(|index| &self.parts[index])
    }

    pub fn pieces(&self) -> impl Iterator<Item = &Piece<T>> {
        self.parts.iter().flat_map(|part| &part.pieces)
    }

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

    /// The union of the pieces.
    pub fn domain(&self) -> Union {
        let relation = |part: &Part<T>| {
            let disjuncts = part.pieces.iter().flat_map(|piece| &piece.domain).cloned().collect();
            Relation::new(part.space.clone(), self.params.len(), disjuncts)
        };
        Union::new(self.params.clone(), self.parts.iter().map(relation).collect())
    }

    /// These parameters, and then the new ones among `others`.
    pub(super) fn params_with(&self, others: &Params) -> Params {
        joint_params([&self.params, others])
    }

    /// The same function over `params`, which include the present parameters.
    pub(super) fn with_params(&self, params: &Params) -> Result<Cow<'_, Self>> {
        if self.params == *params {
            return Ok(Cow::Borrowed(self));
        }
        let place = &param_placement(&self.params, params);
        let moved = self.rewrite(|part, piece| {
            let dims = params.len() + part.space.len();
            let domain: Vec<Conjunct> = piece.domain.iter().map(|set| set.embedded(dims, place)).collect();
            let value = piece.value.try_map(|function| function.embedded(dims, place))?;
            Ok(vec![Piece { domain: normal_form(&domain)?, value }])
        })?;
        Ok(Cow::Owned(Piecewise { params: params.clone(), ..moved }))
    }

    /// Replaces each piece by others, as they are.
    fn rewrite(&self, change: impl Fn(&Part<T>, &Piece<T>) -> Result<Vec<Piece<T>>>) -> Result<Self> {
        let mut parts = Vec::new();
        for part in self.parts.iter() {
            let pieces = part.pieces.iter().map(|piece| change(part, piece)).collect::<Result<Vec<_>>>()?;
            parts.push(Part { space: part.space.clone(), pieces: pieces.into_iter().flatten().collect() });
        }
        Ok(Piecewise::of_parts(self.params.clone(), parts))
    }

    /// The function with `change` applied to the value of each piece.
    pub fn map<U: Formula>(&self, change: impl Fn(&T) -> Result<U>) -> Result<Piecewise<U>> {
        let batch = |part: &Part<T>| part.batch(|piece| Ok((piece.domain.clone(), change(&piece.value)?)));
        Piecewise::of_disjoint(self.params.clone(), self.parts.iter().map(batch).collect::<Result<_>>()?)
    }

    /// The same function, with its pieces merged where they can be.
    pub fn coalesce(&self) -> Result<Self> {
        self.map(|value| Ok(value.clone()))
    }

    /// `combine` of both where both have a piece, and either where only it has one.
    pub fn united(&self, other: &Self, combine: impl Fn(&T, &T) -> Result<T> + Sync) -> Result<Self> {
        let params = self.params_with(&other.params);
        let (left, right) = (self.with_params(&params)?, other.with_params(&params)?);
        let batch = |part: &Part<T>| part.batch(|piece| Ok((piece.domain.clone(), piece.value.clone())));
        Piecewise::new(params, left.parts.iter().chain(right.parts.iter()).map(batch).collect::<Result<_>>()?, combine)
    }

    /// Calls `visit` with the space, the common domain and the values of each two pieces that may meet.
    /// Returns the parameters of those.
    pub(super) fn for_each_overlap(
        &self,
        other: &Self,
        mut visit: impl FnMut(&Space, Vec<Conjunct>, &T, &T) -> Result<()>,
    ) -> Result<Params> {
        let params = self.params_with(&other.params);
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
        let params = self.params_with(&other.params);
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
        Piecewise::of_disjoint(params, function.parts.iter().map(batch).collect::<Result<_>>()?)
    }

    /// A simpler function that has the same values in `context`, which may be a parameter set.
    pub fn gist(&self, context: &Union) -> Result<Self> {
        let inside = self.restricted(context)?;
        let context = context.with_params(&inside.params);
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
        Piecewise::of_disjoint(inside.params.clone(), batches)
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
                    if !domain.is_empty() {
                        let value = on_point(&piece.value, &point)?;
                        pieces.extend((!value.is_zero()).then_some(Piece { domain, value }));
                    }
                }
            }
            parts.push(Part { space: part.space.clone(), pieces });
        }
        Ok(Piecewise::of_parts(params, parts))
    }
}

/// The value with the dimensions that `point` fixes put in.
fn on_point<T: Formula>(value: &T, point: &Conjunct) -> Result<Quasi> {
    let value = value
        .try_map(|function| point.equalities().iter().try_fold(function.clone(), |f, row| f.on_hyperplane(row)))?;
    match value.functions() {
        [only] => Ok(only.clone()),
        all if all.iter().all(|function| function.polynomial().width() == 0) => {
            Ok(match value.number_at(&Row::zero()) {
                Number::Finite(number) => Quasi::constant(point.dims(), number),
                Number::Infinite(infinity) => Quasi::infinite(point.dims(), infinity),
            })
        }
        _ => Err(Error::invalid("the value of the fold depends on something that the set leaves open")
            .with_help("fix every parameter and variable")),
    }
}
