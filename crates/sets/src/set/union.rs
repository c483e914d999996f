//! Sets and maps over several spaces, and the ways to walk them space by space.

use std::borrow::Cow;
use std::hash::Hash;

use super::disjuncts::without_repeats;
use super::{Conjunct, Params, Relation, Space, Tuple, joint_params, param_placement};
use crate::budget;
use crate::error::Result;
use crate::parallel;
use crate::sorting::Sorting;

/// What a union holds in one space: a list of convex disjuncts, of integer or of rational points.
pub trait Part: Clone + Send + Sync {
    type Disjunct: Clone + Eq + Hash;

    fn space(&self) -> &Space;

    fn disjuncts(&self) -> &[Self::Disjunct];

    /// Other points of the same space.
    fn with_disjuncts(&self, disjuncts: Vec<Self::Disjunct>) -> Self;

    /// The same points among `added` more parameters, with dimension `d` moved to `place(d)`.
    fn with_more_params(&self, added: usize, place: &dyn Fn(usize) -> usize) -> Self;
}

/// Parts in different spaces, sorted by space, over the same named parameters.
#[derive(Clone, Debug)]
pub struct UnionOf<P> {
    params: Params,
    parts: Vec<P>,
}

/// A set or map of integer points.
pub type Union = UnionOf<Relation>;

impl<P> Default for UnionOf<P> {
    fn default() -> Self {
        UnionOf { params: Params::default(), parts: Vec::new() }
    }
}

impl<P: Part> UnionOf<P> {
    /// The union of `parts`, in any order. A part without disjuncts stays, to remember its space.
    pub fn new(params: Params, mut parts: Vec<P>) -> Self {
        if !parts.is_sorted_by(|a, b| a.space() < b.space()) {
            parts.order_by(|a, b| a.space().cmp(b.space()));
            parts = parts.chunk_by(|a, b| a.space() == b.space()).map(merge).collect();
        }
        Self { params, parts }
    }

    /// Other parts over the same parameters, less those without disjuncts.
    /// An empty parameter set on its own stays one.
    pub fn with_parts(&self, parts: impl IntoIterator<Item = P>) -> Self {
        let mut parts: Vec<P> = parts.into_iter().collect();
        if !parts.iter().all(|part| part.space().is_params()) {
            parts.retain(|part| !part.disjuncts().is_empty());
        }
        Self::new(self.params.clone(), parts)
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
        let rest = &self.parts[self.parts.partition_point(|part| part.space().input() < Some(input))..];
        &rest[..rest.partition_point(|part| part.space().input() == Some(input))]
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
        Cow::Owned(Self { params: params.clone(), parts: self.parts.iter().map(moved).collect() })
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
        left.with_parts(left.parts().iter().chain(right.parts()).cloned())
    }

    /// The union of what `change` makes of each part.
    pub fn filter_map(&self, change: impl Fn(&P) -> Option<P>) -> Self {
        self.with_parts(self.parts.iter().filter_map(change))
    }

    /// Replaces the disjuncts of each part.
    pub fn rewrite(&self, change: impl Fn(&P) -> Result<Vec<P::Disjunct>> + Sync) -> Result<Self> {
        Ok(self.with_parts(parallel::map(&self.parts, |part| Ok(part.with_disjuncts(change(part)?)))?))
    }

    /// The union of what `combine` makes of each part here with each of its `partners` in `other`.
    pub fn join(
        &self,
        other: &Self,
        partners: impl for<'a> Fn(&P, &'a Self) -> &'a [P],
        combine: impl Fn(&P, &P) -> Result<Option<P>> + Sync,
    ) -> Result<Self> {
        let (left, right) = self.aligned(other);
        let pairs: Vec<_> = left
            .parts
            .iter()
            .inspect(|_| budget::checkpoint())
            .flat_map(|a| partners(a, &right).iter().map(move |b| (a, b)))
            .collect();
        Ok(left.with_parts(parallel::map(&pairs, |(a, b)| combine(a, b))?.into_iter().flatten()))
    }
}

/// One part from several in the same space, without disjuncts that are spelled alike.
fn merge<P: Part>(parts: &[P]) -> P {
    if let [only] = parts {
        return only.clone();
    }
    parts[0].with_disjuncts(without_repeats(parts.iter().flat_map(P::disjuncts)).cloned().collect())
}

impl Part for Relation {
    type Disjunct = Conjunct;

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
