//! What the operations on dimensions need of rational points. A projection is the real shadow.

use super::RationalRelation;
use crate::error::Result;
use crate::num::Row;
use crate::set::{Columns, Space};
use crate::solve::Polyhedron;

impl Columns for RationalRelation {
    fn in_space(&self, space: Space) -> RationalRelation {
        RationalRelation { space, polyhedra: self.polyhedra.clone() }
    }

    fn rearranged(&self, places: &[usize], params: usize, space: Space) -> Result<RationalRelation> {
        let (dims, kept) = (places.len(), params + space.len());
        let moved = |piece: &Polyhedron| {
            let system = piece.system().map_rows(|row| row.remap(|column| places[column]));
            Polyhedron::shadow(dims, system, kept..dims).transpose()
        };
        Ok(RationalRelation::new(space, self.polyhedra.iter().filter_map(moved).collect::<Result<_>>()?))
    }

    fn where_zero(&self, form: &Row) -> Result<RationalRelation> {
        let cut = |piece: &Polyhedron| {
            let mut system = piece.system().clone();
            system.equalities.push(form.clone());
            Polyhedron::new(piece.dims(), system).transpose()
        };
        Ok(RationalRelation::new(self.space.clone(), self.polyhedra.iter().filter_map(cut).collect::<Result<_>>()?))
    }
}
