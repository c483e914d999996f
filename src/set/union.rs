//! Sets and maps over several spaces, and the ways to walk them space by space.

use std::borrow::Cow;

use super::disjuncts::without_repeats;
use super::{Conjunct, Params, Relation, Space, Tuple, joint_params, param_placement};
use crate::budget;
use crate::error::Result;
use crate::parallel;

/// Relations in different spaces, sorted by space, over the same named parameters.
#[derive(Clone, Debug, Default)]
pub struct Union {
    params: Params,
    parts: Vec<Relation>,
}

impl Union {
    /// The union of `parts`, in any order. A part without disjuncts stays, to remember its space.
    pub fn new(params: Params, mut parts: Vec<Relation>) -> Union {
        debug_assert!(parts.iter().all(|part| part.params().len() == params.len()));
        if !parts.is_sorted_by(|a, b| a.space() < b.space()) {
            parts.sort_by(|a, b| a.space().cmp(b.space()));
            parts = parts.chunk_by(|a, b| a.space() == b.space()).map(merge).collect();
        }
        Union { params, parts }
    }

    /// Other relations over the same parameters, less those without disjuncts.
    /// An empty parameter set on its own stays one.
    pub fn with_parts(&self, parts: impl IntoIterator<Item = Relation>) -> Union {
        let mut parts: Vec<Relation> = parts.into_iter().collect();
        if !parts.iter().all(|part| part.space().is_params()) {
            parts.retain(|part| !part.disjuncts().is_empty());
        }
        Union::new(self.params.clone(), parts)
    }

    pub fn params(&self) -> &Params {
        &self.params
    }

    pub fn parts(&self) -> &[Relation] {
        &self.parts
    }

    pub fn part(&self, space: &Space) -> Option<&Relation> {
        self.parts.binary_search_by(|part| part.space().cmp(space)).ok().map(|index| &self.parts[index])
    }

    /// The disjuncts in `space`.
    pub fn disjuncts_in(&self, space: &Space) -> &[Conjunct] {
        self.part(space).map_or(&[], Relation::disjuncts)
    }

    /// The maps that start in `input`.
    pub fn parts_from(&self, input: &Tuple) -> &[Relation] {
        let rest = &self.parts[self.parts.partition_point(|part| part.space().input() < Some(input))..];
        &rest[..rest.partition_point(|part| part.space().input() == Some(input))]
    }

    /// Whether this constrains only parameters, like `[n] -> { : n > 0 }`.
    pub fn is_parameter_set(&self) -> bool {
        matches!(&self.parts[..], [part] if part.space().is_params())
    }

    /// The same points over `params`, which include the present parameters.
    pub fn with_params(&self, params: &Params) -> Cow<'_, Union> {
        if self.params == *params {
            return Cow::Borrowed(self);
        }
        let (place, added) = (param_placement(&self.params, params), params.len() - self.params.len());
        let moved = |part: &Relation| {
            let disjuncts =
                part.disjuncts().iter().filter_map(|set| set.embedded(part.dims() + added, &place).simplified());
            Relation::new(part.space().clone(), params.len(), disjuncts.collect())
        };
        Cow::Owned(Union { params: params.clone(), parts: self.parts.iter().map(moved).collect() })
    }

    /// Both over the same parameters: these, and then the other's new ones.
    pub fn aligned<'a>(&'a self, other: &'a Union) -> (Cow<'a, Union>, Cow<'a, Union>) {
        if self.params == other.params {
            return (Cow::Borrowed(self), Cow::Borrowed(other));
        }
        let params = joint_params([&self.params, &other.params]);
        (self.with_params(&params), other.with_params(&params))
    }

    /// The union of what `change` makes of each part.
    pub fn filter_map(&self, change: impl Fn(&Relation) -> Option<Relation>) -> Union {
        self.with_parts(self.parts.iter().filter_map(change))
    }

    /// Replaces the disjuncts of each part.
    pub fn rewrite(&self, change: impl Fn(&Relation) -> Result<Vec<Conjunct>> + Sync) -> Result<Union> {
        Ok(self.with_parts(parallel::map(&self.parts, |part| Ok(part.with_disjuncts(change(part)?)))?))
    }

    /// The union of what `combine` makes of each part here with each of its `partners` in `other`.
    pub fn join(
        &self,
        other: &Union,
        partners: impl for<'a> Fn(&Relation, &'a Union) -> &'a [Relation],
        combine: impl Fn(&Relation, &Relation) -> Result<Option<Relation>> + Sync,
    ) -> Result<Union> {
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

/// One relation from several in the same space.
fn merge(parts: &[Relation]) -> Relation {
    if let [only] = parts {
        return only.clone();
    }
    parts[0].with_disjuncts(without_repeats(parts.iter().flat_map(Relation::disjuncts)).cloned().collect())
}
