//! Turns the floors and existentials of a set into coordinates, which leaves plain polyhedra.

use crate::num::Row;
use crate::set::{Conjunct, Relation, Space, Tuple, Union};

/// The set `lifted[x -> local[e]]`, where `e` are the floors and existentials at the point `x`. The
/// disjuncts of a space share their floors, and an existential that one of them does not use is 0
/// there.
pub fn lift(set: &Union) -> Union {
    set.with_empty_parts().filter_map(|part| {
        let mut frame = Conjunct::universe(part.dims());
        for set in part.disjuncts() {
            frame.import_floors(set, |dim| dim);
        }
        let width = frame.width() + part.disjuncts().iter().map(Conjunct::existentials).max().unwrap_or(0);
        let lifted = part.disjuncts().iter().filter_map(|set| {
            let framed = frame.intersect(set);
            let mut system = framed.flattened();
            system.equalities.extend((framed.width()..width).map(Row::var));
            Conjunct::new(width, system).simplified()
        });
        Some(Relation::new(lifted_space(part.space(), width - part.dims()), part.params().len(), lifted.collect()))
    })
}

pub(super) fn lifted_space(space: &Space, locals: usize) -> Space {
    let tuple = space.output().cloned().unwrap_or_else(|| Tuple::flat(None, Vec::new()));
    Space::set(Tuple::pair(Some("lifted".into()), tuple, Tuple::flat(Some("local".into()), vec![None; locals])))
}
