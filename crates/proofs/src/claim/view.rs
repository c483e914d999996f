//! Turns constraints on named variables back into the engine's values.

use zpoly_sets::error::Result;
use zpoly_sets::geometry::rational::{Rational, RationalRelation};
use zpoly_sets::set::{Conjunct, Params, Relation, Space, Union};
use zpoly_sets::solve::{Polyhedron, System};

use super::{Conjunction, Variable};

/// The parameters of a conjunction and some of its other variables, as coordinates. The rest is projected out.
pub(crate) struct View {
    params: Params,
    /// The columns of the parameters, and then those of the coordinates.
    shown: Vec<usize>,
    width: usize,
}

impl View {
    pub fn of(body: &Conjunction, coordinates: &[usize]) -> View {
        let (mut params, mut shown) = (Vec::new(), Vec::new());
        for (column, variable) in body.variables.iter().enumerate() {
            if let Variable::Parameter(name) = variable {
                params.push(name.clone());
                shown.push(column);
            }
        }
        shown.extend(coordinates);
        View { params: params.into(), shown, width: body.variables.len() }
    }

    pub fn hides_nothing(&self) -> bool {
        self.shown.len() == self.width
    }

    /// The rational solutions of `system`, which has the columns of the conjunction.
    pub fn region(&self, space: Space, system: &System) -> Result<Rational> {
        let (dims, all) = (self.shown.len(), self.shown.len() + self.width);
        let polyhedron = Polyhedron::shadow(all, self.arranged(system), dims..all)?;
        Ok(Rational::new(self.params.clone(), vec![RationalRelation::new(space, polyhedron.into_iter().collect())]))
    }

    /// Its integer solutions.
    pub fn points(&self, space: Space, system: &System) -> Union {
        let (dims, all) = (self.shown.len(), self.shown.len() + self.width);
        let set = Conjunct::new(all, self.arranged(system)).project_out(dims..all).simplified();
        Union::new(self.params.clone(), vec![Relation::new(space, self.params.len(), set.into_iter().collect())])
    }

    /// `system` with the columns that are shown first.
    fn arranged(&self, system: &System) -> System {
        let place = |column| self.shown.iter().position(|&shown| shown == column).unwrap_or(self.shown.len() + column);
        system.map_rows(|row| row.remap(place))
    }
}
