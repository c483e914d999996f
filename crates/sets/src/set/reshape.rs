//! The operators that rearrange, copy or drop the coordinates of one relation.

use std::ops::Range;

use super::{Conjunct, Relation, Space, Union, space_algebra};
use crate::num::Row;
use crate::solve::digits::linear;

impl Relation {
    /// The relation without these columns, in `space`.
    pub fn project_out(&self, columns: Range<usize>, space: Space) -> Relation {
        let mut shadows = Vec::new();
        for set in self.disjuncts() {
            match linear::projection(set, columns.clone()) {
                Some(mut pieces) => shadows.append(&mut pieces),
                None => shadows.extend(set.project_out(columns.clone()).simplified()),
            }
        }
        Relation::new(space, self.params().len(), shadows)
    }

    /// The map in `space` from each element to the point with the coordinates `value(0), value(1), …`.
    fn graph(&self, space: Space, value: impl Fn(usize) -> Row) -> Relation {
        let outputs = space.len() - self.space().len();
        self.map_disjuncts(space, |set| {
            let mut graph = set.embedded(self.dims() + outputs, |dim| dim);
            (0..outputs).for_each(|index| graph.add_equality(Row::var(self.dims() + index) - value(index)));
            graph
        })
    }
}

impl Union {
    pub fn inverse(&self) -> Union {
        self.reshape(space_algebra::inverse, |part, space| {
            let place = part.placement(part.params().end + part.outputs().len(), part.params().end);
            part.map_disjuncts(space, |set| set.embedded(part.dims(), place))
        })
    }

    pub fn domain(&self) -> Union {
        self.reshape(space_algebra::domain, |part, space| part.project_out(part.outputs(), space))
    }

    pub fn range(&self) -> Union {
        self.reshape(space_algebra::range, |part, space| part.project_out(part.inputs(), space))
    }

    /// The values of the parameters for which there is an element.
    pub fn parameter_set(&self) -> Union {
        let nothing = Relation::new(Space::params(), self.params().len(), Vec::<Conjunct>::new());
        let shadows = self.parts().iter().map(|part| part.project_out(part.params().end..part.dims(), Space::params()));
        self.with_parts(shadows.chain([nothing]))
    }

    /// `[a -> b] -> a`
    pub fn domain_map(&self) -> Union {
        self.reshape(space_algebra::domain_map, |part, space| {
            part.graph(space, |index| Row::var(part.inputs().start + index))
        })
    }

    /// `[a -> b] -> b`
    pub fn range_map(&self) -> Union {
        self.reshape(space_algebra::range_map, |part, space| {
            part.graph(space, |index| Row::var(part.outputs().start + index))
        })
    }

    /// `[a -> b] -> b - a`, for the maps within one space.
    pub fn deltas_map(&self) -> Union {
        self.reshape(space_algebra::deltas_map, |part, space| {
            part.graph(space, |index| Row::var(part.outputs().start + index) - Row::var(part.inputs().start + index))
        })
    }

    /// `b - a`, for the maps within one space.
    pub fn deltas(&self) -> Union {
        self.deltas_map().range()
    }

    /// `a -> a`, for each element of a set.
    pub fn identity(&self) -> Union {
        self.reshape(space_algebra::identity, |part, space| {
            part.graph(space, |index| Row::var(part.outputs().start + index))
        })
    }

    /// The set of the pairs `[a -> b]` of a map.
    pub fn wrap(&self) -> Union {
        self.reshape(space_algebra::wrap, Relation::with_space)
    }

    /// The map of the pairs `[a -> b]` in a set.
    pub fn unwrap(&self) -> Union {
        self.reshape(space_algebra::unwrap, Relation::with_space)
    }

    /// `[a -> c] -> [b -> d]` from `[a -> b] -> [c -> d]`.
    pub fn zip(&self) -> Union {
        self.reshape(space_algebra::zip, |part, space| {
            let place = space_algebra::zipped_columns(part.space(), part.params().end);
            part.map_disjuncts(space, |set| set.embedded(part.dims(), place))
        })
    }
}
