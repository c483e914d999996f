//! The operators on rational sets that are linear: each moves columns, joins constraints and
//! projects the columns past the result's out.

use super::{Rational, RationalRelation};
use crate::budget;
use crate::error::Result;
use crate::num::Row;
use crate::set::{Space, Tuple, joint_params};
use crate::solve::{Polyhedron, System};

/// The part of a map that a set restricts.
#[derive(Clone, Copy)]
pub enum Side {
    Domain,
    Range,
}

/// Where the inputs and the outputs of an operand start, counted from the first coordinate.
type Starts = (usize, usize);

/// How the operands make a result: its space, and the place of each.
type Plan<const N: usize> = Option<(Space, [Starts; N])>;

impl Rational {
    /// A parameter set on either side restricts the parameters of the other.
    pub fn intersect(&self, other: &Rational) -> Result<Rational> {
        self.pairwise(other, |a, b| {
            let space = if a.space.is_params() { &b.space } else { &a.space };
            (*space == b.space || b.space.is_params()).then(|| (space.clone(), [(0, a.inputs()), (0, b.inputs())]))
        })
    }

    /// The pairs that start or end in `set`. A parameter set as the domain restricts the parameters.
    pub fn restrict(&self, side: Side, set: &Rational) -> Result<Rational> {
        self.pairwise(set, |map, set| {
            let (fits, start) = match side {
                Side::Domain => (set.space.is_params() || set.space.output() == map.space.input(), 0),
                Side::Range => (set.space.output() == map.space.output(), map.inputs()),
            };
            fits.then(|| (map.space.clone(), [(0, map.inputs()), (0, start)]))
        })
    }

    /// This map, and then `next`. If this is a set, its image under `next`.
    pub fn then(&self, next: &Rational) -> Result<Rational> {
        self.pairwise(next, |first, second| {
            let (_, output) = second.space.ends().filter(|(middle, _)| first.space.output() == Some(middle))?;
            let space = Space::towards(first.space.input(), output.clone());
            let middle = space.len();
            Some((space, [(0, middle), (middle, first.inputs())]))
        })
    }

    /// The map from every point of this set to every point of `other`.
    pub fn pairs(&self, other: &Rational) -> Result<Rational> {
        self.pairwise(other, |a, b| {
            Some((Space::map(a.space.output()?.clone(), b.space.output()?.clone()), [(0, 0), (0, a.space.len())]))
        })
    }

    pub fn inverse(&self) -> Result<Rational> {
        self.reshape(|map| {
            let (input, output) = map.space.ends()?;
            Some((Space::map(output.clone(), input.clone()), [(output.len(), 0)]))
        })
    }

    pub fn domain(&self) -> Result<Rational> {
        self.reshape(|map| Some((Space::set(map.space.input()?.clone()), [(0, map.inputs())])))
    }

    pub fn range(&self) -> Result<Rational> {
        self.inverse()?.domain()
    }

    pub fn parameter_set(&self) -> Result<Rational> {
        self.reshape(|part| Some((Space::params(), [(0, part.inputs())])))
    }

    pub fn wrap(&self) -> Result<Rational> {
        self.reshape(|map| {
            let (input, output) = map.space.ends()?;
            Some((Space::set(Tuple::pair(None, input.clone(), output.clone())), [(0, input.len())]))
        })
    }

    pub fn unwrap(&self) -> Result<Rational> {
        self.reshape(|set| {
            let (first, second) = set.space.output()?.halves()?;
            Some((Space::map(first.clone(), second.clone()), [(0, 0)]))
        })
    }

    pub fn lift(&self) -> Result<Rational> {
        self.reshape(|set| Some((crate::geometry::lift::lifted_space(&set.space, 0), [(0, 0)])))
    }

    /// `b - a`, for the maps within one space.
    pub fn deltas(&self) -> Result<Rational> {
        let params = self.params().len();
        let mut parts = Vec::new();
        for map in self.parts() {
            let Some((tuple, _)) = map.space.ends().filter(|(input, output)| input == output) else { continue };
            let inputs = params..params + tuple.len();
            let distances = |piece: &Polyhedron| {
                let mut system = piece.system().clone();
                for (input, output) in inputs.clone().zip(inputs.end..) {
                    system.substitute(output, &(Row::var(output) + Row::var(input)));
                }
                Polyhedron::shadow(piece.dims(), system, inputs.clone()).transpose()
            };
            let pieces = map.polyhedra.iter().filter_map(distances).collect::<Result<_>>()?;
            parts.push(RationalRelation::new(Space::set(tuple.clone()), pieces));
        }
        Ok(self.with_parts(parts))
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

    /// Moves the columns of each part as `plan` says.
    fn reshape(&self, plan: impl Fn(&RationalRelation) -> Plan<1>) -> Result<Rational> {
        let reshaped =
            |part| plan(part).map(|(space, [starts])| combine(self.params().len(), space, &[(part, starts)]));
        Ok(self.with_parts(self.parts().iter().filter_map(reshaped).collect::<Result<Vec<_>>>()?))
    }

    /// Intersects each pair of parts for which `plan` has a result.
    fn pairwise(
        &self,
        other: &Rational,
        plan: impl Fn(&RationalRelation, &RationalRelation) -> Plan<2> + Sync,
    ) -> Result<Rational> {
        let params = joint_params([self.params(), other.params()]).len();
        let both = |a: &RationalRelation, b: &RationalRelation| {
            plan(a, b).map(|(space, [first, second])| combine(params, space, &[(a, first), (b, second)])).transpose()
        };
        self.join(other, |_, other| other.parts(), both)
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
