//! Takes the tiles out of a schedule where they do not matter.
//!
//! Dataflow depends only on the order of the accesses to each cell, and a legal tiling keeps that order. So under
//! `[floor(t/32), floor((t + x)/32), t, x]` the sources are mostly those under `[t, x]`. There they have no floors, and
//! no case for each edge of a tile.
//!
//! A level of the schedule is *idle* for an array if, wherever an access precedes another to the same cell at that
//! level, the later levels put them in the same order.

use zpoly_sets::error::Result;
use zpoly_sets::fallible::try_all;
use zpoly_sets::num::Row;
use zpoly_sets::set::lex_positive;

use super::access::Access;
use super::pair::Pair;

/// Puts 0 for the levels that count tiles, from the outermost, as long as they are idle and their counters go
/// altogether. As a floor, a counter would only be harder to maximise. All the accesses are to one array.
pub fn remove_idle(sinks: &mut [Access], must: &mut [Access], may: &mut [Access]) -> Result<()> {
    let length = sinks.iter().map(|sink| sink.time.len()).max().unwrap_or(0);
    for level in 0..length {
        let sources = || must.iter().chain(&*may);
        let accesses = || sinks.iter().chain(sources());
        if !accesses().any(|access| access.counts_tiles_at(level)) {
            continue;
        }
        let Some(untiled) = accesses().map(|access| access.without_level(level)).collect::<Option<Vec<_>>>() else {
            break;
        };
        let from_sources = sources().flat_map(|source| accesses().map(move |other| Pair::new(source, other)));
        let from_sinks = sinks.iter().flat_map(|sink| sources().map(move |source| Pair::new(sink, source)));
        if !try_all(from_sources.chain(from_sinks), |pair| keeps_order_without(&pair, level))? {
            break;
        }
        sinks.iter_mut().chain(&mut *must).chain(&mut *may).zip(untiled).for_each(|(old, new)| *old = new);
    }
    Ok(())
}

/// Whether the source precedes the sink after `level` wherever it does so at `level`.
fn keeps_order_without(pair: &Pair, level: usize) -> Result<bool> {
    let Pair { source, sink, .. } = pair;
    if !source.may_precede_at(sink, level) {
        return Ok(true);
    }
    let Some(earlier) = pair.within(level, &sink.domain)? else { return Ok(true) };
    let later_times = source.time.iter().zip(&sink.time).skip(level + 1);
    let leads: Vec<Row> = later_times.map(|(theirs, mine)| pair.shifted(theirs) - mine).collect();
    try_all(&lex_positive(earlier, &leads, true), |reversed| reversed.is_empty())
}
