//! The operators on rational sets that are linear: each moves columns, joins constraints and
//! projects the columns past the result's out.

use super::{Rational, RationalRelation};
use crate::budget;
use crate::error::{Error, Result};
use crate::num::Int;
use crate::set::space_algebra::{self, Pairing, Reshaping};
use crate::set::{Relation, Space, Union, joint_params};
use crate::solve::{Polyhedron, System};

/// The part of a map that a set restricts.
#[derive(Clone, Copy)]
pub enum Side {
    Domain,
    Range,
}

/// Where the inputs and the outputs of an operand start, counted from the first coordinate.
type Starts = (usize, usize);

impl Rational {
    /// A parameter set on either side restricts the parameters of the other.
    pub fn intersect(&self, other: &Rational) -> Result<Rational> {
        let meeting = Pairing::of_all(|a, b| {
            if a.is_params() { Some(b) } else { (a == b || b.is_params()).then_some(a) }.cloned()
        });
        let both = self.pairwise(other, meeting, |a, b| [(0, a.inputs()), (0, b.inputs())])?;
        let (whole, filter) = if self.is_parameter_set() { (other, self) } else { (self, other) };
        Ok(both.into_restriction(whole, filter, space_algebra::shared))
    }

    /// The pairs that start or end in `set`. A parameter set as the domain restricts the parameters.
    pub fn restrict(&self, side: Side, set: &Rational) -> Result<Rational> {
        Ok(match side {
            Side::Domain => {
                let fits =
                    Pairing::of_all(|map, set| (set.is_params() || set.output() == map.input()).then(|| map.clone()));
                let pairs = self.pairwise(set, fits, |map, _| [(0, map.inputs()), (0, 0)])?;
                pairs.into_restriction(self, set, space_algebra::with_domain_in)
            }
            Side::Range => {
                let fits = Pairing::of_all(|map, set| (set.output() == map.output()).then(|| map.clone()));
                let pairs = self.pairwise(set, fits, |map, _| [(0, map.inputs()), (0, map.inputs())])?;
                pairs.into_restriction(self, set, space_algebra::with_range_in)
            }
        })
    }

    /// This map, and then `next`. If this is a set, its image under `next`.
    pub fn then(&self, next: &Rational) -> Result<Rational> {
        self.pairwise(next, space_algebra::THEN, |first, second| {
            let middle = first.inputs() + second.outputs();
            [(0, middle), (middle, first.inputs())]
        })
    }

    /// The map from every point of this set to every point of `other`.
    pub fn pairs(&self, other: &Rational) -> Result<Rational> {
        self.pairwise(other, space_algebra::PAIRS, |a, _| [(0, 0), (0, a.outputs())])
    }

    /// `[a -> b]` from two sets; `[a -> c] -> [b -> d]` from maps `a -> b` and `c -> d`.
    pub fn cross(&self, other: &Rational) -> Result<Rational> {
        self.pairwise(other, space_algebra::CROSS, |a, b| {
            let outputs = a.inputs() + b.inputs();
            [(0, outputs), (a.inputs(), outputs + a.outputs())]
        })
    }

    /// `a -> [b -> c]` from `a -> b` and `a -> c`.
    pub fn cross_range(&self, other: &Rational) -> Result<Rational> {
        self.pairwise(other, space_algebra::CROSS_RANGE, |a, _| [(0, a.inputs()), (0, a.space.len())])
    }

    /// This map composed with itself; a negative exponent inverts it.
    pub fn power(&self, exponent: &Int) -> Result<Rational> {
        let Some(steps) = exponent.abs().to_usize().filter(|&steps| steps > 0) else {
            return Err(Error::invalid(format!("a rational map has no power {exponent}")));
        };
        let base = if exponent.is_negative() { self.inverse()? } else { self.clone() };
        (0..steps.ilog2()).rev().try_fold(base.clone(), |half, bit| {
            let even = half.then(&half)?;
            if steps >> bit & 1 == 1 { even.then(&base) } else { Ok(even) }
        })
    }

    pub fn inverse(&self) -> Result<Rational> {
        self.moved(space_algebra::inverse, |map| (map.outputs(), 0))
    }

    pub fn domain(&self) -> Result<Rational> {
        self.moved(space_algebra::domain, |map| (0, map.inputs()))
    }

    pub fn range(&self) -> Result<Rational> {
        self.inverse()?.domain()
    }

    pub fn parameter_set(&self) -> Result<Rational> {
        self.moved(|_| Some(Space::params()), |part| (0, part.inputs()))
    }

    pub fn wrap(&self) -> Result<Rational> {
        self.moved(space_algebra::wrap, |map| (0, map.inputs()))
    }

    pub fn unwrap(&self) -> Result<Rational> {
        self.moved(space_algebra::unwrap, |_| (0, 0))
    }

    pub fn lift(&self) -> Result<Rational> {
        self.moved(|space| Some(crate::geometry::lift::lifted_space(space, 0)), |_| (0, 0))
    }

    /// `[a -> c] -> [b -> d]` from `[a -> b] -> [c -> d]`.
    pub fn zip(&self) -> Rational {
        self.reshape(space_algebra::zip, |map, space| {
            let place = space_algebra::zipped_columns(&map.space, self.params().len());
            RationalRelation::new(
                space,
                map.polyhedra.iter().map(|piece| piece.embedded(piece.dims(), place)).collect(),
            )
        })
    }

    /// `a -> a`, for each point of a set.
    pub fn identity(&self) -> Result<Rational> {
        self.linear_operator(Union::identity)?.restrict(Side::Domain, self)
    }

    /// `[a -> b] -> a`
    pub fn domain_map(&self) -> Result<Rational> {
        self.linear_operator(Union::domain_map)?.restrict(Side::Domain, &self.wrap()?)
    }

    /// `[a -> b] -> b`
    pub fn range_map(&self) -> Result<Rational> {
        self.linear_operator(Union::range_map)?.restrict(Side::Domain, &self.wrap()?)
    }

    /// `[a -> b] -> b - a`, for the maps within one space.
    pub fn deltas_map(&self) -> Result<Rational> {
        self.linear_operator(Union::deltas_map)?.restrict(Side::Domain, &self.wrap()?)
    }

    /// What `operator` gives for all the points of these spaces. Its equalities hold for rational points too.
    fn linear_operator(&self, operator: fn(&Union) -> Union) -> Result<Rational> {
        let whole = self.spaces().into_iter().map(|space| Relation::universe(space, self.params().len()));
        Rational::with_constraints_of(&operator(&Union::new(self.params().clone(), whole.collect())))
    }

    /// Whether no point has two images.
    pub fn is_single_valued(&self) -> Result<bool> {
        self.inverse()?.then(self)?.is_subset(&self.range()?.identity()?)
    }

    /// `b - a`, for the maps within one space.
    pub fn deltas(&self) -> Result<Rational> {
        self.deltas_map()?.range()
    }

    /// Whether `other` holds every rational point, for all values of the parameters.
    pub fn is_subset(&self, other: &Rational) -> Result<bool> {
        let (left, right) = self.aligned(other);
        for part in left.parts() {
            for piece in &part.polyhedra {
                if !piece.is_covered_by(right.disjuncts_in(&part.space))? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Moves the columns of each part to its `starts` in the new space.
    fn moved(&self, reshaping: Reshaping, starts: fn(&RationalRelation) -> Starts) -> Result<Rational> {
        let moved = |part: &RationalRelation| {
            reshaping(&part.space).map(|space| combine(self.params().len(), space, &[(part, starts(part))]))
        };
        let parts = self.parts().iter().filter_map(moved).collect::<Result<Vec<_>>>()?;
        Ok(self.with_parts(parts).remembering(&self.remembered().reshaped(reshaping)))
    }

    /// Intersects each two parts that fit, each moved to its `starts` in their new space.
    fn pairwise(
        &self,
        other: &Rational,
        pairing: Pairing,
        starts: fn(&RationalRelation, &RationalRelation) -> [Starts; 2],
    ) -> Result<Rational> {
        let params = joint_params([self.params(), other.params()]).len();
        self.join(other, pairing, |a, b, space| {
            let [first, second] = starts(a, b);
            combine(params, space, &[(a, first), (b, second)])
        })
    }
}

/// The points of `space` that, with some values in the columns after it, meet all operands.
fn combine(params: usize, space: Space, operands: &[(&RationalRelation, Starts)]) -> Result<RationalRelation> {
    let mut systems = vec![System::default()];
    for (part, (inputs, outputs)) in operands {
        let place = |column: usize| match column.checked_sub(params) {
            None => column,
            Some(input) if input < part.inputs() => column + inputs,
            Some(_) => column - part.inputs() + outputs,
        };
        let with = |known: &System, piece: &Polyhedron| {
            let mut both = piece.system().map_rows(|row| row.remap(place));
            both.equalities.extend_from_slice(&known.equalities);
            both.inequalities.extend_from_slice(&known.inequalities);
            budget::check().map(|()| both)
        };
        let pairs = systems.iter().flat_map(|known| part.polyhedra.iter().map(move |piece| with(known, piece)));
        systems = pairs.collect::<Result<_>>()?;
    }
    let dims = params + space.len();
    let shadow = |system: System| {
        let width = system.width().max(dims);
        Polyhedron::shadow(width, system, dims..width).transpose()
    };
    Ok(RationalRelation::new(space, systems.into_iter().filter_map(shadow).collect::<Result<_>>()?))
}
