//! The operators that rearrange, copy or drop the coordinates of one relation.

use std::ops::Range;

use super::{Conjunct, Relation, Space, Tuple, Union};
use crate::num::Row;

impl Relation {
    /// The relation without these columns, in `space`.
    pub fn project_out(&self, columns: Range<usize>, space: Space) -> Relation {
        self.map_disjuncts(space, |set| set.project_out(columns.clone()))
    }

    /// The map from each element, as `input`, to `output` with coordinates `value(0), value(1), …`.
    fn graph(&self, input: Tuple, output: &Tuple, value: impl Fn(usize) -> Row) -> Relation {
        self.map_disjuncts(Space::map(input, output.clone()), |set| {
            let mut graph = set.embedded(self.dims() + output.len(), |dim| dim);
            (0..output.len()).for_each(|index| graph.add_equality(Row::var(self.dims() + index) - value(index)));
            graph
        })
    }

    /// The tuple `[input -> output]` of a map.
    fn wrapped_tuple(&self) -> Option<Tuple> {
        self.space().ends().map(|(input, output)| Tuple::pair(None, input.clone(), output.clone()))
    }
}

impl Union {
    pub fn inverse(&self) -> Union {
        self.filter_map(|part| {
            let (input, output) = part.space().ends()?;
            let place = part.placement(part.params().end + output.len(), part.params().end);
            Some(part.map_disjuncts(Space::map(output.clone(), input.clone()), |set| set.embedded(part.dims(), place)))
        })
    }

    pub fn domain(&self) -> Union {
        self.filter_map(|part| Some(part.project_out(part.outputs(), Space::set(part.space().input()?.clone()))))
    }

    pub fn range(&self) -> Union {
        self.filter_map(|part| Some(part.project_out(part.inputs(), Space::set(part.space().ends()?.1.clone()))))
    }

    /// The values of the parameters for which there is an element.
    pub fn parameter_set(&self) -> Union {
        let nothing = Relation::new(Space::params(), self.params().len(), Vec::<Conjunct>::new());
        let shadows = self.parts().iter().map(|part| part.project_out(part.params().end..part.dims(), Space::params()));
        self.with_parts(shadows.chain([nothing]))
    }

    /// `[a -> b] -> a`
    pub fn domain_map(&self) -> Union {
        self.filter_map(|part| {
            Some(
                part.graph(part.wrapped_tuple()?, part.space().input()?, |index| Row::var(part.inputs().start + index)),
            )
        })
    }

    /// `[a -> b] -> b`
    pub fn range_map(&self) -> Union {
        self.filter_map(|part| {
            Some(
                part.graph(part.wrapped_tuple()?, part.space().output()?, |index| {
                    Row::var(part.outputs().start + index)
                }),
            )
        })
    }

    /// `[a -> b] -> b - a`, for the maps within one space.
    pub fn deltas_map(&self) -> Union {
        self.filter_map(|part| {
            let (input, _) = part.space().ends().filter(|(input, output)| input == output)?;
            let delta = |index| Row::var(part.outputs().start + index) - Row::var(part.inputs().start + index);
            Some(part.graph(part.wrapped_tuple()?, input, delta))
        })
    }

    /// `b - a`, for the maps within one space.
    pub fn deltas(&self) -> Union {
        self.deltas_map().range()
    }

    /// `a -> a`, for each element of a set.
    pub fn identity(&self) -> Union {
        self.filter_map(|part| {
            let tuple = part.space().output()?;
            Some(part.graph(tuple.clone(), tuple, |index| Row::var(part.outputs().start + index)))
        })
    }

    /// The set of the pairs `[a -> b]` of a map.
    pub fn wrap(&self) -> Union {
        self.filter_map(|part| Some(part.with_space(Space::set(part.wrapped_tuple()?))))
    }

    /// The map of the pairs `[a -> b]` in a set.
    pub fn unwrap(&self) -> Union {
        self.filter_map(|part| {
            let (first, second) = part.space().output()?.halves()?;
            Some(part.with_space(Space::map(first.clone(), second.clone())))
        })
    }

    /// `[a -> c] -> [b -> d]` from `[a -> b] -> [c -> d]`.
    pub fn zip(&self) -> Union {
        self.filter_map(|part| {
            let (input, output) = part.space().ends()?;
            let ((a, b), (c, d)) = (input.halves()?, output.halves()?);
            let space = Space::map(Tuple::pair(None, a.clone(), c.clone()), Tuple::pair(None, b.clone(), d.clone()));
            let middle = part.outputs().start;
            let place = |dim: usize| match dim {
                dim if (middle - b.len()..middle).contains(&dim) => dim + c.len(),
                dim if (middle..middle + c.len()).contains(&dim) => dim - b.len(),
                dim => dim,
            };
            Some(part.map_disjuncts(space, |set| set.embedded(part.dims(), place)))
        })
    }
}
