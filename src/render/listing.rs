//! What tables and plots both need: the points of a relation, the name of its space, and the rows of a list.

use zpoly_sets::error::Result;

use super::printable;
use crate::eval::Value;
pub use zpoly_notation::print::space_text;
use zpoly_sets::num::Row;
use zpoly_sets::set::{Conjunct, Points, Relation, points};

/// The columns of the parameters that occur in a constraint.
pub fn used_parameters(part: &Relation) -> Vec<usize> {
    part.params().filter(|&column| part.disjuncts().iter().any(|set| set.mentions(column..column + 1))).collect()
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

/// The names in a first row of strings, if another row has something else, and the other rows.
pub fn with_heading(items: &[Value]) -> (Option<Vec<String>>, &[Value]) {
    let names = |row: &Value| -> Option<Vec<String>> {
        let Value::List(cells) = row else { return None };
        cells.first()?;
        cells.iter().map(|cell| if let Value::String(name) = cell { Some(printable(name)) } else { None }).collect()
    };
    match items {
        [first, rest @ ..]
            if let Some(heading) = names(first)
                && rest.iter().any(|row| names(row).is_none()) =>
        {
            (Some(heading), rest)
        }
        _ => (None, items),
    }
}

/// The cells of a row of a list. An item that is no list is one cell.
pub fn fields(item: &Value) -> &[Value] {
    match item {
        Value::List(fields) => fields,
        _ => std::slice::from_ref(item),
    }
}
