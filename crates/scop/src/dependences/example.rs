//! A small point of a set, put into words for a message.

use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Name, Tuple, Union};
use zpoly_sets::solve::Context;

use crate::model::name_of;

/// A point whose coordinates are taken off tuple by tuple.
pub struct Example {
    /// The values of the parameters, as the end of a sentence: ` when n = 2`.
    pub condition: String,
    coordinates: std::vec::IntoIter<Int>,
}

impl Example {
    /// A point of one of `sets`, if there is any. Its coordinates are, in turn, as near to zero as they can be.
    pub fn among(sets: &[Conjunct], params: &[Name]) -> Result<Option<Example>> {
        for set in sets {
            let Some(mut rest) = Context::new(set)? else { continue };
            let Some(mut point) = rest.point()?.cloned() else { continue };
            for dim in 0..set.dims() {
                let magnitude = if rest.admits(&Row::var(dim))? { Row::var(dim) } else { -Row::var(dim) };
                rest.assume(magnitude.clone())?;
                let least = rest.minimum(&magnitude)?.unwrap_or(Int::ZERO);
                rest.assume_zero(&magnitude - &least)?;
                point.set(dim, &least * &magnitude.get(dim));
            }
            let values: Vec<_> =
                params.iter().enumerate().map(|(dim, name)| format!("{name} = {}", point.get(dim))).collect();
            let condition = if values.is_empty() { String::new() } else { format!(" when {}", values.join(", ")) };
            let coordinates: Vec<_> = (params.len()..set.dims()).map(|dim| point.get(dim)).collect();
            return Ok(Some(Example { condition, coordinates: coordinates.into_iter() }));
        }
        Ok(None)
    }

    /// The next `count` coordinates.
    pub fn values(&mut self, count: usize) -> Vec<Int> {
        self.coordinates.by_ref().take(count).collect()
    }

    /// The next coordinates, as an element of `tuple`.
    pub fn take(&mut self, tuple: Option<&Tuple>) -> String {
        let values: Vec<_> = self.values(tuple.map_or(0, Tuple::len)).iter().map(Int::to_string).collect();
        format!("{}[{}]", tuple.map_or("", name_of), values.join(", "))
    }
}

/// One of `instances`, such as `S[0, 3]`, and its [`condition`](Example::condition).
pub fn some_instance(instances: &Union) -> Result<Option<(String, String)>> {
    for part in instances.parts() {
        if let Some(mut point) = Example::among(part.disjuncts(), instances.params())? {
            return Ok(Some((point.take(part.space().output()), point.condition)));
        }
    }
    Ok(None)
}
