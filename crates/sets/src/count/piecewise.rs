//! Functions over several spaces that follow one formula on each piece. Elsewhere they are 0, or if they are
//! [partial](super::partial), undefined.
//!
//! Invariant: the pieces of a space do not overlap, and their domains are in normal form, not
//! empty, and without existentials.

use std::borrow::Cow;
use std::sync::Arc;

use super::Number;
use super::overlay::{Overlay, Term};
use super::piece::{Formula, Piece};
use super::tidy::tidy;
use crate::budget;
use crate::error::Result;
use crate::num::{Ratio, Row};
use crate::parallel;
use crate::set::{
    Conjunct, Params, Relation, Space, Spaces, Union, disjoint, joint_params, normal_form, param_placement,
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
    /// Its spaces that have no piece, and perhaps some that have one.
    remembered: Spaces,
    is_partial: bool,
}

/// Terms in one space.
pub struct Batch<T> {
    pub space: Space,
    pub terms: Vec<Term<T>>,
    pub may_overlap: bool,
}

impl<T: Clone> Batch<T> {
    pub(super) fn empty(space: Space) -> Batch<T> {
        Batch { space, terms: Vec::new(), may_overlap: false }
    }

    /// `value` on `domain`, whose disjuncts may overlap and have existentials.
    pub fn uniform(space: Space, domain: &[Conjunct], value: &T) -> Result<Batch<T>> {
        let terms = cells(domain)?.into_iter().map(|set| Term { set, value: value.clone() }).collect();
        Ok(Batch { space, terms, may_overlap: false })
    }

    /// One batch for each space, in the order of the spaces.
    pub fn by_space(mut batches: Vec<Batch<T>>) -> Vec<Batch<T>> {
        batches.order_by(|a, b| a.space.cmp(&b.space));
        batches.dedup_by(|later, earlier| {
            let is_alike = later.space == earlier.space;
            if is_alike && earlier.terms.is_empty() {
                std::mem::swap(earlier, later);
            } else if is_alike && !later.terms.is_empty() {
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
    /// The value at a point, whose coordinates follow the parameters, or 0 if no piece has it.
    pub fn number_at(&self, point: &Row) -> Number {
        self.piece_at(point).map_or(Number::Finite(Ratio::ZERO), |piece| piece.value.number_at(point))
    }

    fn piece_at(&self, point: &Row) -> Option<&Piece<T>> {
        self.pieces.iter().find(|piece| piece.domain.iter().any(|set| set.obviously_holds(point)))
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
}

impl<T: Formula> Piecewise<T> {
    pub fn empty(params: Params) -> Self {
        Piecewise { params, parts: [].into(), remembered: Spaces::default(), is_partial: false }
    }

    /// The function that the terms of `batches` make, with `combine` applied where they overlap.
    pub fn new(params: Params, batches: Vec<Batch<T>>, combine: impl Fn(&T, &T) -> Result<T> + Sync) -> Result<Self> {
        Piecewise::overlaid(params, batches, combine, |_, _| Ok(false))
    }

    /// Like [`new`](Self::new), but undefined where there is no term.
    pub fn partial(
        params: Params,
        batches: Vec<Batch<T>>,
        combine: impl Fn(&T, &T) -> Result<T> + Sync,
    ) -> Result<Self> {
        Piecewise::assembled(params, batches, &combine, |_, _| Ok(false), true)
    }

    /// Like [`new`](Self::new), with fewer pieces: the domain may gain a layer on which a value `is_neutral_on`.
    /// That suits a sum, but not a function whose domain the user gave, since `ub` and `dom` see the domain.
    pub(super) fn overlaid(
        params: Params,
        batches: Vec<Batch<T>>,
        combine: impl Fn(&T, &T) -> Result<T> + Sync,
        is_neutral_on: fn(&T, &Row) -> Result<bool>,
    ) -> Result<Self> {
        Piecewise::assembled(params, batches, &combine, is_neutral_on, false)
    }

    fn assembled(
        params: Params,
        batches: Vec<Batch<T>>,
        combine: &(dyn Fn(&T, &T) -> Result<T> + Sync),
        is_neutral_on: fn(&T, &Row) -> Result<bool>,
        is_partial: bool,
    ) -> Result<Self> {
        let parts = parallel::map(&Batch::by_space(batches), |batch| {
            let overlay = Overlay { combine, is_neutral_on: &is_neutral_on };
            let terms = if batch.may_overlap { overlay.of(batch.terms.clone())? } else { batch.terms.clone() };
            Ok(Part { space: batch.space.clone(), pieces: tidy(terms, is_partial)? })
        })?;
        Ok(Piecewise::of_parts(params, parts, is_partial))
    }

    /// The function that terms on disjoint domains make.
    pub(super) fn of_disjoint(params: Params, batches: Vec<Batch<T>>) -> Result<Self> {
        Piecewise::tidied(params, batches, false)
    }

    /// The partial function that terms on disjoint domains make.
    pub(super) fn partial_of_disjoint(params: Params, batches: Vec<Batch<T>>) -> Result<Self> {
        Piecewise::tidied(params, batches, true)
    }

    /// The function that terms on disjoint domains make, in these spaces too, and partial if this one is.
    pub fn rebuilt<U: Formula>(&self, params: Params, batches: Vec<Batch<U>>) -> Result<Piecewise<U>> {
        Ok(Piecewise::tidied(params, batches, self.is_partial)?.remembering(&self.remembered))
    }

    pub(super) fn tidied(params: Params, batches: Vec<Batch<T>>, is_partial: bool) -> Result<Self> {
        let batches = Batch::by_space(batches).into_iter().map(|batch| Batch { may_overlap: false, ..batch }).collect();
        Piecewise::assembled(params, batches, &|first, _| Ok(first.clone()), |_, _| Ok(false), is_partial)
    }

    /// The function of these parts, which is partial if this one is. Those that have pieces are sorted by space.
    pub fn with_parts<U: Formula>(&self, params: Params, parts: Vec<Part<U>>) -> Piecewise<U> {
        Piecewise::of_parts(params, parts, self.is_partial)
    }

    fn of_parts(params: Params, mut parts: Vec<Part<T>>, is_partial: bool) -> Self {
        let remembered = Spaces::of(parts.extract_if(.., |part| part.pieces.is_empty()).map(|part| part.space));
        Piecewise { params, parts: parts.into(), remembered, is_partial }
    }

    /// The same values, in these spaces too.
    pub(super) fn remembering(self, spaces: &Spaces) -> Self {
        Piecewise { remembered: self.remembered.union(spaces), ..self }
    }

    /// The same values, in these spaces and those of its pieces alone.
    pub(super) fn in_spaces(self, remembered: Spaces) -> Self {
        Piecewise { remembered, ..self }
    }

    pub(super) fn remembered(&self) -> &Spaces {
        &self.remembered
    }

    pub(super) fn known_spaces(&self) -> Spaces {
        Spaces::of(self.parts.iter().map(|part| part.space.clone())).union(&self.remembered)
    }

    /// All its spaces, with or without pieces, in order.
    pub fn spaces(&self) -> Vec<Space> {
        self.known_spaces().list().to_vec()
    }

    /// A part for each of its [`spaces`](Self::spaces).
    pub fn with_empty_parts(&self) -> Vec<Part<T>> {
        let part = |space: Space| self.part(&space).cloned().unwrap_or(Part { space, pieces: Vec::new() });
        self.spaces().into_iter().map(part).collect()
    }

    /// Whether it is undefined outside its pieces, rather than 0.
    pub fn is_partial(&self) -> bool {
        self.is_partial
    }

    /// Whether it has no value anywhere.
    pub fn is_undefined(&self) -> bool {
        self.is_partial && self.parts.is_empty()
    }

    /// The value at a point of one of its parts, unless it is undefined there.
    pub fn value_at(&self, part: &Part<T>, point: &Row) -> Option<Number> {
        let Some(Piece { value, .. }) = part.piece_at(point) else { return self.value_outside() };
        value.has_value_at(point).then(|| value.number_at(point))
    }

    /// The value outside its pieces.
    pub fn value_outside(&self) -> Option<Number> {
        (!self.is_partial).then_some(Number::Finite(Ratio::ZERO))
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
        let [part] = self.parts() else { return self.value_outside().filter(|_| self.parts().is_empty()) };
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
        Union::new(self.params.clone(), self.parts.iter().map(relation).collect()).remembering(&self.remembered)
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
        Ok(self.with_parts(self.params.clone(), parts).remembering(&self.remembered))
    }

    /// The function with `change` applied to the value of each piece.
    pub fn map<U: Formula>(&self, change: impl Fn(&T) -> Result<U>) -> Result<Piecewise<U>> {
        let batch = |part: &Part<T>| part.batch(|piece| Ok((piece.domain.clone(), change(&piece.value)?)));
        self.rebuilt(self.params.clone(), self.parts.iter().map(batch).collect::<Result<_>>()?)
    }

    /// The same function, with its pieces merged where they can be.
    pub fn coalesce(&self) -> Result<Self> {
        self.map(|value| Ok(value.clone()))
    }
}
