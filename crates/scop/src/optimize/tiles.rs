//! Whether to tile a group, along which loops, and with what sizes.
//!
//! Tiles pay where a loop comes back to more data than a cache holds, or where an access has to run across
//! rows. A tile is long in the direction of the innermost loop, and in the others as thick as the cache allows.

use zpoly_sets::error::Result;
use zpoly_sets::num::Int;
use zpoly_sets::sorting::Sorting;

use super::group::{Axis, Group};
use super::order::innermost_wishes;
use super::profile::{Reference, Stride};
use super::skew::skewed_band;
use crate::dependences::Direction;
use crate::machine::{CACHE_BYTES, LONG_ROW_BYTES, SHORT_ROW_BYTES, THICK_TILE, THIN_TILE, TYPICAL_EXTENT};

/// The tile loops for a strongly connected group, if tiles pay. All are legal in any order.
pub fn choose(group: &Group, size: Option<&Int>) -> Result<Option<Vec<Axis>>> {
    let innermost = innermost_wishes(group)?;
    let crosses_rows = innermost.iter().any(|&(member, counter)| crosses_rows(group, member, counter));
    if !(crosses_rows || group.depth() > 1 && (size.is_some() || has_reuse(group))) {
        return Ok(None);
    }
    let is_long = |axis: &Axis| group.is_long(axis);
    let mut band = Vec::new();
    for axis in group.common_loops().into_iter().filter(is_long) {
        if group.direction(&axis)? != Direction::Backward {
            band.push(axis);
        }
    }
    if band.len() < group.depth() {
        let skewed: Vec<Axis> = skewed_band(group)?.into_iter().filter(is_long).collect();
        if skewed.len() > band.len() {
            band = skewed;
        }
    }
    if band.len() < 2 {
        return Ok(None);
    }
    if let Some(size) = size {
        return Ok(Some(band.iter().map(|axis| axis.strips(size.clone())).collect()));
    }
    let tiles = sized(group, &band, innermost.first().map(|&(_, counter)| counter), crosses_rows);
    Ok(Some(tiles).filter(|tiles| !tiles.is_empty()))
}

/// Whether the innermost loop leaves a cache line that another loop will come back to.
fn crosses_rows(group: &Group, member: usize, innermost: usize) -> bool {
    let member = &group.members[member];
    member.references().any(|reference| {
        matches!(reference.stride(innermost), Stride::Far(_))
            && member.long_counters().into_iter().any(|counter| reference.stride(counter) == Stride::Near)
    })
}

/// Whether the deepest members use each cell many times. If one array streams by, that sets the pace anyway.
fn has_reuse(group: &Group) -> bool {
    group.deepest().into_iter().map(|at| &group.members[at]).all(|member| {
        let counters = member.long_counters();
        member.references().next().is_some() && !member.references().any(|reference| reference.streams(&counters))
    })
}

/// The band with sizes, less the loops that fit into one tile.
fn sized(group: &Group, band: &[Axis], innermost: Option<usize>, crosses_rows: bool) -> Vec<Axis> {
    let deepest = group.deepest();
    let lead = &group.members[deepest[0]];
    // Each loop of the band limits one more counter.
    let mut limited: Vec<Option<usize>> = Vec::new();
    for axis in band {
        let new = group.counters(axis, deepest[0]).into_iter().rfind(|counter| !limited.contains(&Some(*counter)));
        limited.push(new);
    }
    let bytes = lead.references().map(|reference| reference.bytes).max().unwrap_or(1).clamp(1, 16) as i64;
    let row = match (crosses_rows, group.depth()) {
        (true, _) => THICK_TILE,
        (false, 2) => 4 * LONG_ROW_BYTES / bytes,
        (false, _) => LONG_ROW_BYTES / bytes,
    };
    let mut sizes: Vec<i64> =
        limited.iter().map(|&counter| if counter == innermost { row } else { THICK_TILE }).collect();
    let mut arrays: Vec<&Reference> = lead.references().collect();
    arrays.order_by_key(|reference| {
        (&reference.array, lead.open.iter().map(|&it| reference.moves_with(it)).collect::<Vec<_>>())
    });
    arrays.dedup_by(|a, b| a.array == b.array && lead.open.iter().all(|&it| a.moves_with(it) == b.moves_with(it)));
    loop {
        let extent = |counter: usize| {
            let size = limited.iter().position(|it| *it == Some(counter)).map(|at| sizes[at]);
            size.into_iter().chain(lead.statement.extents[counter]).min().unwrap_or(TYPICAL_EXTENT)
        };
        let touched = |reference: &Reference| {
            let moving = lead.long_counters().into_iter().filter(|&counter| reference.advances_with(counter));
            moving.map(extent).fold(reference.bytes_in_planes(), i64::saturating_mul)
        };
        let total = arrays.iter().map(|reference| touched(reference)).fold(0, i64::saturating_add);
        let Some(largest) = arrays.iter().max_by_key(|reference| touched(reference)).filter(|_| total > CACHE_BYTES)
        else {
            break;
        };
        let matters = |at: &usize| limited[*at].is_some_and(|counter| largest.advances_with(counter));
        let across = (0..band.len()).filter(matters).filter(|&at| limited[at] != innermost && sizes[at] > THIN_TILE);
        let along = || {
            (0..band.len()).filter(matters).find(|&at| limited[at] == innermost && sizes[at] * bytes > SHORT_ROW_BYTES)
        };
        let Some(halved) = across.rev().max_by_key(|&at| sizes[at]).or_else(along) else { break };
        sizes[halved] /= 2;
    }
    let is_needed = |at: &usize| {
        let mut extents =
            group.counters(&band[*at], deepest[0]).into_iter().map(|counter| lead.statement.extents[counter]);
        extents.any(|extent| extent.is_none_or(|extent| extent > sizes[*at]))
    };
    (0..band.len()).filter(is_needed).map(|at| band[at].strips(sizes[at])).collect()
}
