//! Sets and maps over several spaces, and the ways to walk them space by space.

use std::borrow::Cow;
use std::hash::Hash;

use super::disjuncts::without_repeats;
use super::space_algebra::{self, Pairing, Reshaping, starting_in};
use super::spaces::Rule;
use super::{Conjunct, Params, Relation, Space, Spaces, Tuple, joint_params, param_placement};
use crate::budget;
use crate::error::Result;
use crate::parallel;
use crate::sorting::Sorting;

/// What a union holds in one space: a list of convex disjuncts, of integer or of rational points.
pub trait Part: Clone + Send + Sync {
    type Disjunct: Clone + Eq + Hash;

    fn without_points(space: Space, params: usize) -> Self;

    fn space(&self) -> &Space;

    fn disjuncts(&self) -> &[Self::Disjunct];

    /// Other points of the same space.
    fn with_disjuncts(&self, disjuncts: Vec<Self::Disjunct>) -> Self;

    /// The same points among `added` more parameters, with dimension `d` moved to `place(d)`.
    fn with_more_params(&self, added: usize, place: &dyn Fn(usize) -> usize) -> Self;
}

/// Parts in different spaces, sorted by space, over the same named parameters.
///
/// An operation drops the parts that it finds empty, so that later ones do not pay for them. Their spaces are
/// remembered on the side, and matter only to what asks for [`spaces`](Self::spaces), such as the complement.
#[derive(Clone, Debug)]
pub struct UnionOf<P> {
    params: Params,
    parts: Vec<P>,
    /// Its spaces that have no part, and perhaps some that have one.
    remembered: Spaces,
}

/// A set or map of integer points.
pub type Union = UnionOf<Relation>;

impl<P> Default for UnionOf<P> {
    fn default() -> Self {
        UnionOf { params: Params::default(), parts: Vec::new(), remembered: Spaces::default() }
    }
}

impl<P: Part> UnionOf<P> {
    /// The union of `parts`, in any order. A part without disjuncts stays.
    pub fn new(params: Params, mut parts: Vec<P>) -> Self {
        if !parts.is_sorted_by(|a, b| a.space() < b.space()) {
            if !parts.is_sorted_by_key(P::space) {
                parts.order_by(|a, b| a.space().cmp(b.space()));
            }
            parts = parts.chunk_by(|a, b| a.space() == b.space()).map(merge).collect();
        }
        Self { params, parts, remembered: Spaces::default() }
    }

    /// Other parts over the same parameters, less those without disjuncts, whose spaces it remembers.
    /// An empty parameter set on its own stays one.
    pub fn with_parts(&self, parts: impl IntoIterator<Item = P>) -> Self {
        let mut parts: Vec<P> = parts.into_iter().collect();
        let has_tuples = !parts.iter().all(|part| part.space().is_params());
        let dropped = parts.extract_if(.., |part| has_tuples && part.disjuncts().is_empty());
        let remembered = Spaces::of(dropped.map(|part| part.space().clone()));
        Self { remembered, ..Self::new(self.params.clone(), parts) }
    }

    /// All its spaces, with or without points, in order.
    pub fn spaces(&self) -> Vec<Space> {
        self.known_spaces().list().to_vec()
    }

    /// The same points, with a part for each of its [`spaces`](Self::spaces).
    pub fn with_empty_parts(&self) -> Cow<'_, Self> {
        if self.remembered.is_obviously_empty() {
            return Cow::Borrowed(self);
        }
        let vacant = self.remembered.list().iter().filter(|space| self.part(space).is_none());
        let empty_parts = vacant.map(|space| P::without_points(space.clone(), self.params.len()));
        Cow::Owned(Self::new(self.params.clone(), self.parts.iter().cloned().chain(empty_parts).collect()))
    }

    /// Itself, which if it has no part takes the spaces of `other`.
    pub fn or_spaces_of(self, other: &Self) -> Self {
        if self.parts.is_empty() { self.remembering(&other.known_spaces()) } else { self }
    }

    /// Itself, which if it has no part takes the spaces of `sources . sinks^-1`, where dependences lie.
    pub fn or_spaces_between(self, sources: &Self, sinks: &Self) -> Self {
        if !self.parts.is_empty() {
            return self;
        }
        let backwards = sinks.known_spaces().reshaped(space_algebra::inverse);
        self.remembering(&sources.known_spaces().paired(backwards, space_algebra::THEN))
    }

    pub(crate) fn known_spaces(&self) -> Spaces {
        Spaces::of(self.parts.iter().map(|part| part.space().clone())).union(&self.remembered)
    }

    pub(crate) fn remembered(&self) -> &Spaces {
        &self.remembered
    }

    /// The same points, in these spaces too.
    pub(crate) fn remembering(self, spaces: &Spaces) -> Self {
        Self { remembered: self.remembered.union(spaces), ..self }
    }

    /// Itself, as the points of `whole` that `filter` lets through. `rule` picks the spaces in which the two meet.
    pub(crate) fn into_restriction(self, whole: &Self, filter: &Self, rule: Rule) -> Self {
        if whole.remembered.is_obviously_empty() && self.parts.len() == whole.parts.len().max(1) {
            return Self { remembered: Spaces::default(), ..self };
        }
        Self { remembered: whole.known_spaces().derived(filter.known_spaces(), rule), ..self }
    }

    /// Itself, as the result of an operator that combines each space of `left` with each of `right`.
    pub(crate) fn into_pairing(self, left: &Self, right: &Self, pairing: Pairing) -> Self {
        if left.remembered.is_obviously_empty() && right.remembered.is_obviously_empty() {
            return self;
        }
        Self { remembered: left.known_spaces().paired(right.known_spaces(), pairing), ..self }
    }

    pub fn params(&self) -> &Params {
        &self.params
    }

    pub fn parts(&self) -> &[P] {
        &self.parts
    }

    pub fn part(&self, space: &Space) -> Option<&P> {
        self.parts.binary_search_by(|part| part.space().cmp(space)).ok().map(|index| &self.parts[index])
    }

    /// The disjuncts in `space`.
    pub fn disjuncts_in(&self, space: &Space) -> &[P::Disjunct] {
        self.part(space).map_or(&[], P::disjuncts)
    }

    /// The maps that start in `input`.
    pub fn parts_from(&self, input: &Tuple) -> &[P] {
        starting_in(input, &self.parts, P::space)
    }

    /// The maps that start in `input`, as a union of their own.
    pub fn maps_from(&self, input: &Tuple) -> Self {
        self.with_parts(self.parts_from(input).iter().cloned())
    }

    /// Whether this constrains only parameters, like `[n] -> { : n > 0 }`.
    pub fn is_parameter_set(&self) -> bool {
        matches!(&self.parts[..], [part] if part.space().is_params())
    }

    /// The same points over `params`, which include the present parameters.
    pub fn with_params(&self, params: &Params) -> Cow<'_, Self> {
        if self.params == *params {
            return Cow::Borrowed(self);
        }
        let (place, added) = (param_placement(&self.params, params), params.len() - self.params.len());
        let moved = |part: &P| part.with_more_params(added, &place);
        let parts = self.parts.iter().map(moved).collect();
        Cow::Owned(Self { params: params.clone(), parts, remembered: self.remembered.clone() })
    }

    /// Both over the same parameters: these, and then the other's new ones.
    pub fn aligned<'a>(&'a self, other: &'a Self) -> (Cow<'a, Self>, Cow<'a, Self>) {
        if self.params == other.params {
            return (Cow::Borrowed(self), Cow::Borrowed(other));
        }
        let params = joint_params([&self.params, &other.params]);
        (self.with_params(&params), other.with_params(&params))
    }

    pub fn union(&self, other: &Self) -> Self {
        let (left, right) = self.aligned(other);
        let (mut parts, mut theirs) = (Vec::with_capacity(left.parts.len() + right.parts.len()), right.parts());
        for part in left.parts() {
            let earlier = theirs.iter().take_while(|other| other.space() < part.space()).count();
            parts.extend_from_slice(&theirs[..earlier]);
            parts.push(part.clone());
            theirs = &theirs[earlier..];
        }
        parts.extend_from_slice(theirs);
        let both = left.with_parts(parts);
        both.remembering(&left.remembered.union(&right.remembered))
    }

    /// The union of what `change` makes of each part, given its new space.
    pub(crate) fn reshape(&self, reshaping: Reshaping, change: impl Fn(&P, Space) -> P) -> Self {
        let reshaped = self.filter_map(|part| Some(change(part, reshaping(part.space())?)));
        reshaped.remembering(&self.remembered.reshaped(reshaping))
    }

    /// The union of what `change` makes of each part. The spaces that have no part are lost.
    pub fn filter_map(&self, change: impl Fn(&P) -> Option<P>) -> Self {
        self.with_parts(self.parts.iter().filter_map(change))
    }

    /// Replaces the disjuncts of each part.
    pub fn rewrite(&self, change: impl Fn(&P) -> Result<Vec<P::Disjunct>> + Sync) -> Result<Self> {
        let parts = parallel::map(&self.parts, |part| Ok(part.with_disjuncts(change(part)?)))?;
        Ok(self.with_parts(parts).remembering(&self.remembered))
    }

    /// The union of what `combine` makes of each part here and each in `other` that fits it, given their new space.
    pub(crate) fn join(
        &self,
        other: &Self,
        pairing: Pairing,
        combine: impl Fn(&P, &P, Space) -> Result<P> + Sync,
    ) -> Result<Self> {
        let (left, right) = self.aligned(other);
        let pairs: Vec<_> = left
            .parts
            .iter()
            .inspect(|_| budget::checkpoint())
            .flat_map(|a| pairing.partners(a.space(), &right.parts, P::space).iter().map(move |b| (a, b)))
            .collect();
        let combined = |&(a, b): &(&P, &P)| (pairing.space)(a.space(), b.space()).map(|space| combine(a, b, space));
        let parts = parallel::map(&pairs, |pair| combined(pair).transpose())?;
        Ok(left.with_parts(parts.into_iter().flatten()).into_pairing(&left, &right, pairing))
    }
}

/// One part from several in the same space, without disjuncts that are spelled alike.
fn merge<P: Part>(parts: &[P]) -> P {
    if let [only] = parts {
        return only.clone();
    }
    let mut disjuncts = Vec::with_capacity(parts.iter().map(|part| part.disjuncts().len()).sum());
    disjuncts.extend(without_repeats(parts.iter().flat_map(P::disjuncts)).cloned());
    parts[0].with_disjuncts(disjuncts)
}

impl Part for Relation {
    type Disjunct = Conjunct;

    fn without_points(space: Space, params: usize) -> Relation {
        Relation::new(space, params, Vec::new())
    }

    fn space(&self) -> &Space {
        Relation::space(self)
    }

    fn disjuncts(&self) -> &[Conjunct] {
        Relation::disjuncts(self)
    }

    fn with_disjuncts(&self, disjuncts: Vec<Conjunct>) -> Relation {
        Relation::with_disjuncts(self, disjuncts)
    }

    fn with_more_params(&self, added: usize, place: &dyn Fn(usize) -> usize) -> Relation {
        let disjuncts = self.disjuncts().iter().filter_map(|set| set.embedded(self.dims() + added, place).simplified());
        Relation::new(self.space().clone(), self.params().len() + added, disjuncts.collect())
    }
}
