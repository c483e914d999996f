//! When each access happens.
//!
//! A *moment* is the time of an instance, followed by the number of the access within that instance. All that
//! follows works on moments and not on instances, since a tile is then a plain box without floors.

use zpoly_loops::tree::{padded, time};
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, LexOrder, Relation, Space, Tuple, Union};

use super::plain::{count, set_of, without_parameters};
use crate::model::Scop;

pub struct Moments {
    /// The number of coordinates of a moment.
    pub length: usize,
    /// From each instance, with the number of an access as a further coordinate, to its moment.
    pub map: Union,
    /// From each moment to all later ones, and to itself and all earlier ones.
    pub later: Union,
    pub no_later: Union,
    /// The number of instances.
    pub instances: Int,
}

impl Moments {
    /// Instances with the same time run in the order of their statements, and then of their coordinates.
    pub fn of(scop: &Scop) -> Result<Moments> {
        let instances = count(&without_parameters(&scop.present_tree()?.domain)?)?;
        let times = padded(&without_parameters(&scop.times()?)?);
        let has_ties = !times.inverse().is_single_valued()?;
        let depth = times.parts().iter().map(|part| part.inputs().len()).max().unwrap_or(0);
        let map = times.filter_map(|part| {
            let (statement, counters, mut further) = (part.space().input()?, part.inputs().len(), Vec::new());
            if has_ties {
                further.push(Row::constant(scop.position_of(statement)?.into()));
                further.extend((0..depth).map(|dim| if dim < counters { Row::var(dim) } else { Row::zero() }));
            }
            further.push(Row::var(counters));
            let space = Space::map(with_access(statement), time(part.outputs().len() + further.len()));
            Some(part.map_disjuncts(space.clone(), |set| {
                let mut set = set.embedded(space.len(), |dim| dim + usize::from(dim >= counters));
                (part.dims() + 1..).zip(&further).for_each(|(dim, value)| set.add_equality(Row::var(dim) - value));
                set
            }))
        });
        let length = map.parts().first().map_or(1, |part| part.outputs().len());
        let all = set_of(length, vec![Conjunct::universe(length)]);
        let (later, no_later) = (all.lex_order(&all, LexOrder::Less)?, all.lex_order(&all, LexOrder::GreaterOrEqual)?);
        Ok(Moments { length, map, later, no_later, instances })
    }

    /// Whether the statement ever runs.
    pub fn has(&self, statement: &Tuple) -> bool {
        !self.map.parts_from(&with_access(statement)).is_empty()
    }

    /// From each instance of `statement` to the moment of its access with this `number`.
    pub fn of_access(&self, statement: &Tuple, number: usize) -> Union {
        let (column, space) = (statement.len(), Space::map(statement.clone(), time(self.length)));
        let fixed = |set: &Conjunct| {
            let mut set = set.clone();
            set.add_equality(Row::var(column) - Row::constant(number.into()));
            set.project_out(column..column + 1)
        };
        let part = |part: &Relation| Some(part.map_disjuncts(space.clone(), fixed));
        self.map.maps_from(&with_access(statement)).filter_map(part)
    }
}

/// The tuple of a statement, with a further coordinate for the number of an access.
fn with_access(statement: &Tuple) -> Tuple {
    let variables = statement.variables().iter().cloned().chain([Some("access".into())]);
    Tuple::flat(statement.name().cloned(), variables.collect())
}
