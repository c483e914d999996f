//! The Floyd-Warshall algorithm, for steps that lead from one region to another.
//!
//! The domains and ranges of the steps fall into *regions* that do not overlap, such as the statements
//! of a program. A step can follow another only in the region where that one ends. Invariant: once some
//! regions are done, `paths[(a, b)]` holds the paths from region `a` to region `b` whose inner points
//! all lie in those.

use std::collections::BTreeMap;

use super::steps::{Closure, Recurse, Step, maybe_then, split, then_maybe};
use crate::budget;
use crate::error::Result;
use crate::set::{Effort, Union};

/// `None` if there is only one region.
pub fn closure(steps: &[Step], close: Recurse) -> Result<Option<Closure>> {
    let ends: Vec<Union> = steps.iter().flat_map(|step| [step.map.domain(), step.map.range()]).collect();
    let labels = regions(&ends)?;
    if labels.iter().all(|&label| label == 0) {
        return Ok(None);
    }
    let mut paths = BTreeMap::<(usize, usize), Union>::new();
    for (step, ends) in steps.iter().zip(labels.chunks(2)) {
        let known = paths.entry((ends[0], ends[1])).or_default();
        *known = step.map.union(known);
    }
    let mut is_exact = true;
    for region in (0..labels.len()).filter(|&end| labels[end] == end) {
        is_exact &= allow_stops_in(region, &mut paths, close)?;
    }
    let map = steps[0].map.with_parts(paths.values().flat_map(Union::parts).cloned());
    Ok(Some(Closure { map, is_exact }))
}

/// Adds the paths with inner points in `region`. Tells whether its loops were closed exactly.
fn allow_stops_in(region: usize, paths: &mut BTreeMap<(usize, usize), Union>, close: Recurse) -> Result<bool> {
    let loops = paths.remove(&(region, region)).map(|loops| close(&split(&loops)?)).transpose()?;
    let exits: Vec<(usize, Union)> =
        paths.range((region, 0)..(region + 1, 0)).map(|(&(_, to), exit)| (to, exit.clone())).collect();
    let sources: Vec<usize> = paths.keys().filter(|(_, to)| *to == region).map(|(from, _)| *from).collect();
    for from in sources {
        let mut entry = paths[&(from, region)].clone();
        if let Some(loops) = &loops {
            entry = then_maybe(&entry, &loops.map)?;
        }
        for (to, exit) in &exits {
            let detour = entry.then(exit)?;
            if !detour.parts().is_empty() {
                let known = paths.entry((from, *to)).or_default();
                *known = detour.union(known).coalesce_with(Effort::ValidRows)?;
            }
        }
        paths.insert((from, region), entry);
    }
    let Some(loops) = loops else { return Ok(true) };
    for (to, exit) in exits {
        paths.insert((region, to), maybe_then(&loops.map, &exit)?);
    }
    paths.insert((region, region), loops.map);
    Ok(loops.is_exact)
}

/// For each set, the first one that a chain of overlaps links it to.
fn regions(sets: &[Union]) -> Result<Vec<usize>> {
    let mut labels: Vec<usize> = (0..sets.len()).collect();
    for later in 0..sets.len() {
        budget::check()?;
        for earlier in 0..later {
            let (low, high) = (labels[earlier].min(labels[later]), labels[earlier].max(labels[later]));
            if low != high && overlap(&sets[earlier], &sets[later])? {
                labels.iter_mut().filter(|label| **label == high).for_each(|label| *label = low);
            }
        }
    }
    Ok(labels)
}

fn overlap(a: &Union, b: &Union) -> Result<bool> {
    for part in a.parts() {
        for (x, y) in part.disjuncts().iter().flat_map(|x| b.disjuncts_in(part.space()).iter().map(move |y| (x, y))) {
            if !x.obviously_misses(y) && !x.intersect(y).is_empty()? {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
