//! What tables and plots both need of a relation: its points and the name of its space.

use crate::error::Result;
pub use crate::notation::print::space_text;
use crate::num::Row;
use crate::set::{Conjunct, Points, Relation, points};

/// The columns of the parameters that occur in a constraint.
pub fn used_parameters(part: &Relation) -> Vec<usize> {
    let uses = |set: &Conjunct, column: usize| {
        let numerators = set.floors().iter().map(|floor| &floor.numerator);
        set.equalities().iter().chain(set.inequalities()).chain(numerators).any(|row| row.uses(column))
    };
    part.params().filter(|&column| part.disjuncts().iter().any(|set| uses(set, column))).collect()
}

/// The points of `part`, in which each parameter that it does not use is 0.
pub fn list(part: &Relation, limit: usize) -> Result<Points> {
    let used = used_parameters(part);
    let pinned = |set: &Conjunct| {
        let mut set = set.clone();
        part.params().filter(|column| !used.contains(column)).for_each(|column| set.add_equality(Row::var(column)));
        set.simplified()
    };
    points(&part.disjuncts().iter().filter_map(pinned).collect::<Vec<_>>(), limit)
}
