//! The operators that pair the points of two relations: composition, application, powers and products.

use std::ops::Range;

use super::disjuncts::pairwise;
use super::space_algebra::{CROSS, CROSS_RANGE, PAIRS, THEN};
use super::{Conjunct, Relation, Space, Union};
use crate::budget;
use crate::error::{Error, Result};
use crate::num::Int;
use crate::solve::digits::linear;

/// Up to this many floors and existentials, the disjuncts of a power are worth merging.
const FEW_LOCALS: usize = 4;

/// Both conjuncts among `dims` dimensions, each moved by its placement. Not simplified.
pub fn side_by_side(
    dims: usize,
    a: &Conjunct,
    place_a: impl Fn(usize) -> usize,
    b: &Conjunct,
    place_b: impl Fn(usize) -> usize,
) -> Conjunct {
    let mut both = Conjunct::with_room_for(dims, [a, b]);
    both.absorb(a, place_a);
    both.absorb(b, place_b);
    both
}

/// A product in `space`. Each factor comes with the columns where its inputs and its outputs
/// start; the `hidden` columns, which follow those of the space and hold both the outputs of `a`
/// and the inputs of `b`, are projected out.
fn product(
    space: Space,
    (a, a_in, a_out): (&Relation, usize, usize),
    (b, b_in, b_out): (&Relation, usize, usize),
    hidden: Range<usize>,
) -> Result<Relation> {
    let dims = a.params().len() + space.len() + hidden.len();
    let shared = if hidden.is_empty() { (0..0, 0..0) } else { (a.outputs(), b.inputs()) };
    let both =
        |x: &Conjunct, y: &Conjunct| side_by_side(dims, x, a.placement(a_in, a_out), y, b.placement(b_in, b_out));
    let disjuncts = match linear_composition(a.disjuncts(), b.disjuncts(), &both, hidden.clone())? {
        Some(disjuncts) => disjuncts,
        None => pairwise(a.disjuncts(), b.disjuncts(), shared, |x, y| both(x, y).project_onto(dims - hidden.len()))?,
    };
    Ok(Relation::new(space, a.params().len(), disjuncts))
}

/// What is left of `both` of each pair without the `hidden` columns, if all are linear over GF(2).
fn linear_composition(
    left: &[Conjunct],
    right: &[Conjunct],
    both: &dyn Fn(&Conjunct, &Conjunct) -> Conjunct,
    hidden: Range<usize>,
) -> Result<Option<Vec<Conjunct>>> {
    if hidden.is_empty() || !linear::may_apply(left, right) {
        return Ok(None);
    }
    let mut disjuncts = Vec::new();
    for x in left {
        for y in right {
            budget::check()?;
            let Some(mut pieces) = linear::projection(&both(x, y), hidden.clone()) else { return Ok(None) };
            disjuncts.append(&mut pieces);
        }
    }
    Ok(Some(disjuncts))
}

impl Union {
    /// This map, and then `next`. If this is a set, its image under `next`.
    pub fn then(&self, next: &Union) -> Result<Union> {
        self.join(next, THEN, |first, second, space| {
            let middle = first.inputs().end + second.outputs().len();
            let hidden = middle..middle + first.outputs().len();
            product(space, (first, first.inputs().start, middle), (second, middle, first.inputs().end), hidden)
        })
    }

    /// The image of `set` under this map.
    pub fn apply(&self, set: &Union) -> Result<Union> {
        let (map, set) = self.aligned(set);
        set.then(&map)
    }

    /// This map composed with itself; a negative exponent inverts it.
    pub fn power(&self, exponent: &Int) -> Result<Union> {
        if exponent.is_negative() {
            return self.inverse().power(&-exponent);
        } else if exponent.is_zero() {
            return Err(Error::invalid("a map has no power 0; `identity (dom M)` may be what you want"));
        }
        let (two, mut left, mut bits) = (Int::from(2), exponent.clone(), Vec::new());
        while !left.is_one() {
            budget::check()?;
            bits.push(!left.is_multiple_of(&two));
            left = left.div_floor(&two);
        }
        let mut power = self.clone();
        for is_odd in bits.into_iter().rev() {
            power = power.then(&power)?;
            if is_odd {
                power = power.then(self)?;
            }
            if power.parts().iter().flat_map(Relation::disjuncts).all(|set| set.width() - set.dims() <= FEW_LOCALS) {
                power = power.coalesce()?;
            }
        }
        Ok(power)
    }

    /// The map from every point of this set to every point of `other`.
    pub fn pairs(&self, other: &Union) -> Result<Union> {
        self.join(other, PAIRS, |a, b, space| product(space, (a, 0, a.params().end), (b, 0, a.dims()), 0..0))
    }

    /// `[a -> b]` from two sets; `[a -> c] -> [b -> d]` from maps `a -> b` and `c -> d`.
    pub fn cross(&self, other: &Union) -> Result<Union> {
        self.join(other, CROSS, |a, b, space| {
            let outputs = a.inputs().end + b.inputs().len();
            product(space, (a, a.inputs().start, outputs), (b, a.inputs().end, outputs + a.outputs().len()), 0..0)
        })
    }

    /// `a -> [b -> c]` from `a -> b` and `a -> c`.
    pub fn cross_range(&self, other: &Union) -> Result<Union> {
        self.join(other, CROSS_RANGE, |a, b, space| {
            let inputs = a.inputs();
            product(space, (a, inputs.start, inputs.end), (b, inputs.start, a.dims()), 0..0)
        })
    }
}
