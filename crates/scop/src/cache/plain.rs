//! Sets and maps without parameters, as all are at one size.

use zpoly_loops::tree::time;
use zpoly_sets::count::card;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Int;
use zpoly_sets::set::{Conjunct, Dimension, Relation, Space, Tuple, Union};

pub fn plain(parts: Vec<Relation>) -> Union {
    Union::new([].into(), parts)
}

/// The unnamed set of these points.
pub fn set_of(length: usize, disjuncts: Vec<Conjunct>) -> Union {
    plain(vec![Relation::new(Space::set(time(length)), 0, disjuncts)])
}

/// A tuple whose name is a number.
pub fn numbered_tuple(number: usize, length: usize) -> Tuple {
    Tuple::flat(Some(number.to_string().into()), vec![None; length])
}

/// `union` without its parameters. One that it uses is an error.
pub fn without_parameters(union: &Union) -> Result<Union> {
    let union = union.normal_form()?;
    for (column, name) in union.params().iter().enumerate() {
        if union.parts().iter().flat_map(Relation::disjuncts).any(|set| set.mentions(column..column + 1)) {
            return Err(Error::invalid(format!("the size `{name}` is not known")).with_help(how_to_fix(name)));
        }
    }
    union.project_out(&Vec::from_iter((0..union.params().len()).map(Dimension::Parameter)))
}

/// The help for a size that has no value.
pub fn how_to_fix(size: &str) -> String {
    format!("give it a value, as in `substitute(P, \"{size}\", 64)`")
}

/// The number of points of a set.
pub fn count(set: &Union) -> Result<Int> {
    let number = card(set)?.as_number().and_then(|number| Some(number.finite()?.floor()));
    number.ok_or_else(|| Error::unbounded("the SCoP never ends"))
}
