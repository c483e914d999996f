//! Adds one power of a map after another, for as long as that stays cheap.
//!
//! Invariant: every path is in `paths`, or starts with one in `newest`. So the search ends when
//! nothing is new, or when the new paths are a translation that repeats itself.

use super::Closure;
use super::steps::{count, split, then_maybe};
use super::walks::walks;
use crate::error::Result;
use crate::set::{Union, is_subset};

/// The most disjuncts to collect from a single one, which gives one a power.
const LIMIT: usize = 32;
/// The same for several disjuncts, whose powers multiply.
const LIMIT_FOR_SEVERAL: usize = 12;
/// Past this many floors and existentials in a disjunct, inclusion is too costly to test.
const LOCALS: usize = 4;

/// The exact closure, if few powers give it.
pub fn closure(map: &Union) -> Result<Option<Closure>> {
    let is_single = count(map) == 1;
    let limit = if is_single { LIMIT } else { LIMIT_FOR_SEVERAL.max(3 * count(map)) };
    let (mut paths, mut newest) = (map.clone(), map.clone());
    while count(&paths) <= limit {
        let longer = newest.then(map)?.coalesce()?;
        if longer.parts().iter().flat_map(|part| part.disjuncts()).any(|set| set.width() - set.dims() > LOCALS) {
            break;
        }
        newest = longer.rewrite(|part| {
            let mut new = Vec::new();
            for set in part.disjuncts().chunks(1) {
                if !is_subset(set, paths.disjuncts_in(part.space()))? {
                    new.extend_from_slice(set);
                }
            }
            Ok(new)
        })?;
        paths = paths.union(&newest);
        if newest.parts().is_empty() {
            return Ok(Some(Closure::exact(paths.coalesce()?)));
        }
        if is_single
            && let period @ [step] = &split(&newest)?[..]
            && step.is_steady()
        {
            return Ok(Some(Closure::exact(then_maybe(&paths, &walks(period)?)?)));
        }
    }
    Ok(None)
}
