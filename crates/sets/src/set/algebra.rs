//! Union, intersection, difference and the comparisons, space by space.

use std::ops::Range;

use super::disjuncts::pairwise;
use super::space_algebra::{shared, with_domain_in, with_range_in};
use super::{Conjunct, Relation, Space, Tuple, Union, is_subset, subtract};
use crate::error::{Error, Result};
use crate::parallel;

/// The part of a relation that a set of another space can restrict.
#[derive(Clone, Copy)]
pub(super) enum Side {
    Whole,
    Params,
    Domain,
    Range,
}

impl Side {
    /// The disjuncts of `other` that lie on this side of `part`.
    fn find<'a>(self, part: &Relation, other: &'a Union) -> &'a [Conjunct] {
        let set = |tuple: Option<&Tuple>| tuple.map_or(&[][..], |tuple| other.disjuncts_in(&Space::set(tuple.clone())));
        match self {
            Side::Whole => other.disjuncts_in(part.space()),
            Side::Params => other.disjuncts_in(&Space::params()),
            Side::Domain => set(part.space().input()),
            Side::Range => set(part.space().output()),
        }
    }

    /// The columns of `part` that the coordinates of such a disjunct stand for.
    fn columns(self, part: &Relation) -> Range<usize> {
        match self {
            Side::Whole => part.params().end..part.dims(),
            Side::Params => 0..0,
            Side::Domain => part.inputs(),
            Side::Range => part.outputs(),
        }
    }

    /// Where the dimensions of such a disjunct stand in `part`.
    fn placement(self, part: &Relation) -> impl Fn(usize) -> usize + Copy + use<> {
        let (params, first) = (part.params().end, self.columns(part).start);
        move |dim| if dim < params { dim } else { first + dim - params }
    }
}

impl Union {
    /// The points in both. A parameter set on either side restricts the parameters of the other.
    pub fn intersect(&self, other: &Union) -> Result<Union> {
        match (self.is_parameter_set(), other.is_parameter_set()) {
            (_, true) => self.intersect_params(other),
            (true, false) => other.intersect_params(self),
            (false, false) => self.restrict(other, Side::Whole),
        }
    }

    pub fn intersect_params(&self, params: &Union) -> Result<Union> {
        self.restrict(params, Side::Params)
    }

    /// The pairs that start in `set`, or that meet it if it is a parameter set.
    pub fn intersect_domain(&self, set: &Union) -> Result<Union> {
        self.restrict(set, if set.is_parameter_set() { Side::Params } else { Side::Domain })
    }

    pub fn intersect_range(&self, set: &Union) -> Result<Union> {
        self.restrict(set, Side::Range)
    }

    pub fn subtract(&self, other: &Union) -> Result<Union> {
        self.against(other, Side::Whole, subtract)
    }

    pub fn subtract_domain(&self, set: &Union) -> Result<Union> {
        self.against(set, Side::Domain, subtract)
    }

    pub fn subtract_range(&self, set: &Union) -> Result<Union> {
        self.against(set, Side::Range, subtract)
    }

    /// The other points of the same spaces.
    pub fn complement(&self) -> Result<Union> {
        let whole = self.with_empty_parts();
        if whole.parts().is_empty() {
            return Err(Error::invalid("this is empty and has no known space, so it has no complement")
                .with_help("name the space, as in `{ S[i] : false }`"));
        }
        whole.rewrite(|part| subtract(&[Conjunct::universe(part.dims())], part.disjuncts()))
    }

    pub fn is_empty(&self) -> Result<bool> {
        for set in self.parts().iter().flat_map(Relation::disjuncts) {
            if !set.is_empty()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether `other` holds every point, for all values of the parameters.
    pub fn is_subset(&self, other: &Union) -> Result<bool> {
        let (left, right) = self.aligned(other);
        let jobs: Vec<_> = left
            .parts()
            .iter()
            .flat_map(|part| {
                let cover = right.disjuncts_in(part.space());
                part.disjuncts().chunks(1).map(move |set| (set, cover))
            })
            .collect();
        parallel::all(&jobs, |(set, cover)| is_subset(set, cover))
    }

    pub fn is_equal(&self, other: &Union) -> Result<bool> {
        let (left, right) = self.aligned(other);
        Ok(left.is_subset(&right)? && right.is_subset(&left)?)
    }

    fn restrict(&self, other: &Union, side: Side) -> Result<Union> {
        let (left, right) = self.aligned(other);
        let restricted = left.rewrite(|part| {
            let (theirs, columns) = (side.find(part, &right), side.columns(part));
            let shared = (columns.clone(), part.params().end..part.params().end + columns.len());
            pairwise(part.disjuncts(), theirs, shared, |mine, theirs| {
                if matches!(side, Side::Whole) {
                    return mine.intersect(theirs);
                }
                let mut both = mine.with_room_to_absorb(theirs);
                both.absorb(theirs, side.placement(part));
                both
            })
        })?;
        Ok(match side {
            Side::Params => restricted,
            Side::Whole => restricted.into_restriction(&left, &right, shared),
            Side::Domain => restricted.into_restriction(&left, &right, with_domain_in),
            Side::Range => restricted.into_restriction(&left, &right, with_range_in),
        })
    }

    /// Applies `operation` to the disjuncts of each part and those of `other` on its `side`.
    /// A part that has none there stays as it is.
    pub(super) fn against(
        &self,
        other: &Union,
        side: Side,
        operation: fn(&[Conjunct], &[Conjunct]) -> Result<Vec<Conjunct>>,
    ) -> Result<Union> {
        let (left, right) = self.aligned(other);
        left.rewrite(|part| match side.find(part, &right) {
            [] => Ok(part.disjuncts().to_vec()),
            theirs if matches!(side, Side::Whole) => operation(part.disjuncts(), theirs),
            theirs => {
                let widened = theirs.iter().map(|set| set.embedded(part.dims(), side.placement(part)));
                operation(part.disjuncts(), &widened.collect::<Vec<_>>())
            }
        })
    }
}
