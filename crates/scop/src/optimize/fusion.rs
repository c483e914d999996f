//! Which neighbours in a sequence share their next loop.
//!
//! Statements stay in a loop that they shared in the program unless that costs one of them a parallel loop
//! or a register tile. Those that walk through the same large array share a loop even then, and even if
//! they had none in common, since the array then comes from memory only once. They take turns on strips of
//! its rows, so that each can still arrange its inner loops as it likes.

use zpoly_sets::error::Result;
use zpoly_sets::num::Int;

use super::group::{Axis, Group};
use super::order::Order;
use super::profile::Reference;
use crate::dependences::Direction;
use crate::machine::FUSED_ROWS;

/// Neighbours, and the loops that they will get next.
pub struct Cluster {
    /// Their positions in the group around.
    pub members: Vec<usize>,
    pub tiles: Option<Vec<Axis>>,
    pub order: Order,
    /// Whether the one loop of `order` runs through strips on which the members take turns.
    pub takes_turns: bool,
}

/// The two as one cluster, if that is legal and pays. `is_in_cache` tells that they are inside a tile.
pub fn fused(group: &Group, first: &Cluster, second: &Cluster, is_in_cache: bool) -> Result<Option<Cluster>> {
    let (Some(early), Some(late), None, None) =
        (first.order.loops.first(), second.order.loops.first(), &first.tiles, &second.tiles)
    else {
        return Ok(None);
    };
    let parts = [(first, early), (second, late)].map(|(cluster, axis)| (group.subgroup(&cluster.members), axis));
    let original = early.original.filter(|_| early.original == late.original);
    let takes_turns = original.is_none() || !early.size.is_one() || !late.size.is_one();
    let shares_array = !is_in_cache && shares_array(&parts);
    if takes_turns && !(shares_array && parts.iter().all(|(part, _)| part.depth() > 1)) {
        return Ok(None);
    }
    let members = [&first.members[..], &second.members].concat();
    let axis = Axis { forms: [&early.forms[..], &late.forms].concat(), size: Int::ONE, original };
    let pays = match group.subgroup(&members).direction(&axis)? {
        Direction::Backward => false,
        Direction::Parallel => true,
        Direction::Forward => {
            let [early, late] = parts.each_ref().map(|(part, axis)| part.direction(axis));
            shares_array || early? != Direction::Parallel && late? != Direction::Parallel
        }
    };
    let loops = vec![if takes_turns { axis.strips(FUSED_ROWS) } else { axis }];
    Ok(pays.then(|| Cluster { members, tiles: None, order: Order { loops, ..Order::default() }, takes_turns }))
}

/// Whether both stream through one array, and their loops move the same subscript of it.
fn shares_array(parts: &[(Group, &Axis); 2]) -> bool {
    let [first, second] = parts.each_ref().map(|(part, axis)| {
        let mut streams = Vec::new();
        for (position, member) in part.deepest().into_iter().map(|at| (at, &part.members[at])) {
            let counters = part.counters(axis, position);
            let moved = |it: &Reference| {
                it.subscripts
                    .iter()
                    .position(|form| form.as_ref().is_some_and(|form| counters.iter().any(|&it| form.uses(it))))
            };
            let streaming = member.references().filter(|reference| reference.streams(&member.long_counters()));
            streams.extend(streaming.filter_map(|reference| Some((&reference.array, moved(reference)?))));
        }
        streams
    });
    first.iter().any(|stream| second.contains(stream))
}
