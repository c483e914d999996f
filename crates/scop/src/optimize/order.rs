//! The order of a group's loops, and its register tiles.
//!
//! The innermost loop should walk along rows and carry no dependence, so that the compiler vectorises it.
//! Short loops are unrolled inside it. Outer loops are unrolled and jammed into it if the copies then share
//! loads and stores, or, where it has to carry a dependence, if the copies give the processor other work
//! while each waits for its last result.
//!
//! S. Carr, K. Kennedy, "Improving the ratio of memory operations to floating-point operations in
//! loops", TOPLAS 16(6), 1994.

use std::cmp::Reverse;

use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::sorting::Sorting;

use super::group::{Axis, Group, Member};
use super::profile::{Reference, Stride};
use super::skew::skewed_band;
use crate::dependences::Direction;
use crate::machine::{
    COPIES_FOR_LATENCY, COPIES_FOR_REUSE, FAR_COST, JAM_FACTORS, MOST_ACCESSES, MOST_SHORT_COPIES, SEQUENTIAL_COST,
};

/// The next loops around a group.
#[derive(Default)]
pub struct Order {
    /// Outermost first. If the group is a perfect nest these are all that are not unrolled, and otherwise just one.
    pub loops: Vec<Axis>,
    /// The loops inside the last of `loops`.
    pub unrolled: Vec<Axis>,
    /// The loops that have been unrolled and jammed, with their factors as their sizes.
    pub jammed: Vec<Axis>,
}

pub fn choose(group: &Group, may_unroll: bool) -> Result<Order> {
    let loops = group.common_loops();
    if may_unroll && group.members.iter().all(is_small_body) && group.directions(&loops)?.is_some() {
        return Ok(Order { unrolled: loops, ..Order::default() });
    }
    let is_perfect = (0..group.members.len()).all(|member| {
        group.members[member].open.len() == loops.len()
            && loops.iter().all(|axis| group.counters(axis, member).len() == 1)
    });
    if is_perfect
        && group.depth() > 0
        && let Some(order) = of_perfect_nest(group, loops.clone(), may_unroll)?
    {
        return Ok(order);
    }
    Ok(Order { loops: next_loop(group, loops)?.into_iter().collect(), ..Order::default() })
}

/// Whether a member is inside a long loop, and has only a few iterations of short loops left.
fn is_small_body(member: &Member) -> bool {
    let statement = member.statement;
    member.long_counters().is_empty()
        && member.iterations() <= MOST_SHORT_COPIES
        && (0..statement.tuple.len()).any(|counter| !statement.is_short(counter))
        && statement.is_regular()
}

/// What it costs a member to have this counter innermost.
fn cost(group: &Group, member: usize, counter: usize) -> usize {
    let cost = |reference: &Reference| match reference.stride(counter) {
        Stride::None | Stride::Near => 0,
        Stride::Far(rows) => FAR_COST + rows,
    };
    group.members[member].references().map(cost).sum()
}

/// The counter that a member would best have innermost, if it were alone.
pub fn best_innermost(group: &Group, member: usize) -> Result<Option<usize>> {
    let alone = group.subgroup(&[member]);
    let order = of_perfect_nest(&alone, alone.common_loops(), false)?;
    Ok(order.and_then(|order| alone.counters(order.loops.last()?, 0).pop()))
}

/// Each of the deepest members with its best innermost counter, if they have several long loops left.
pub fn innermost_wishes(group: &Group) -> Result<Vec<(usize, usize)>> {
    let mut wishes = Vec::new();
    for member in group.deepest().into_iter().filter(|_| group.depth() > 1) {
        wishes.extend(best_innermost(group, member)?.map(|counter| (member, counter)));
    }
    Ok(wishes)
}

/// The first legal loop that leaves the deepest members their best innermost ones, or else the first legal one.
fn next_loop(group: &Group, candidates: Vec<Axis>) -> Result<Option<Axis>> {
    let wishes = innermost_wishes(group)?;
    let spares =
        |axis: &Axis| wishes.iter().all(|(member, wish)| group.counters(axis, *member).iter().all(|it| it != wish));
    let is_own = |axis: &Axis| {
        let uses = |member| group.counters(axis, member).len();
        (0..group.members.len()).all(|member| uses(member) <= 1)
            && group.deepest().into_iter().all(|member| uses(member) == 1)
    };
    let fallback = first_legal(group, candidates.iter())?;
    if let Some(axis) =
        first_legal(group, candidates.iter().filter(|axis| spares(axis) && (wishes.is_empty() || is_own(axis))))?
    {
        return Ok(Some(axis));
    }
    // Statements in different loops may still share one, as the two halves of an LU factorisation do.
    let skewed = if group.members.len() > 1 { skewed_band(group)? } else { Vec::new() };
    Ok(first_legal(group, skewed.iter().filter(|axis| spares(axis) && is_own(axis)))?.or(fallback))
}

fn first_legal<'a>(group: &Group, axes: impl Iterator<Item = &'a Axis>) -> Result<Option<Axis>> {
    for axis in axes {
        if group.direction(axis)? != Direction::Backward {
            return Ok(Some(axis.clone()));
        }
    }
    Ok(None)
}

/// All members have just these `loops` left.
fn of_perfect_nest(group: &Group, mut loops: Vec<Axis>, may_unroll: bool) -> Result<Option<Order>> {
    let members = 0..group.members.len();
    let Some(lead) = group.members.first().map(|member| member.statement) else { return Ok(None) };
    let counter = |axis: &Axis, member: usize| group.counters(axis, member)[0];
    let (mut short, mut copies) = (Vec::new(), 1);
    while let [_, .., last] = &loops[..]
        && let Some(extent) = lead.extents[counter(last, 0)].filter(|_| lead.is_short(counter(last, 0)))
        && copies * extent <= MOST_SHORT_COPIES
    {
        copies *= extent;
        short.splice(0..0, loops.pop());
    }
    let mut best: Option<(usize, Vec<Axis>, Direction)> = None;
    for innermost in
        (0..loops.len()).rev().filter(|&at| at + 1 == loops.len() || !lead.is_short(counter(&loops[at], 0)))
    {
        let own_cost =
            |axis: &Axis| members.clone().map(|member| cost(group, member, counter(axis, member))).sum::<usize>();
        let is_short = lead.is_short(counter(&loops[innermost], 0));
        let least = own_cost(&loops[innermost]) + usize::from(is_short) * FAR_COST;
        if best.as_ref().is_some_and(|(cost, ..)| *cost <= least) {
            continue;
        }
        let mut as_written = loops.clone();
        as_written[innermost..].rotate_left(1);
        let mut by_stride = as_written.clone();
        by_stride[..loops.len() - 1].order_by_key(|axis| Reverse(rows_skipped(group, axis)));
        for order in [by_stride, as_written] {
            let Some(directions) = group.directions(&[&order[..], &short].concat())? else { continue };
            let direction = directions[loops.len() - 1];
            let cost = least + usize::from(direction != Direction::Parallel) * SEQUENTIAL_COST;
            if best.as_ref().is_none_or(|(best, ..)| cost < *best) {
                best = Some((cost, order, direction));
            }
            break;
        }
    }
    let Some((_, loops, direction)) = best else { return Ok(None) };
    if !may_unroll || !group.members.iter().all(|member| member.statement.is_regular()) {
        // The short loops stay open, and are taken one by one.
        return Ok(Some(Order { loops, ..Order::default() }));
    }
    let accesses: usize = group.members.iter().map(|member| member.statement.references.len()).sum();
    let order = Order { loops, unrolled: short, jammed: Vec::new() };
    jammed(group, order, direction, MOST_ACCESSES / (copies * accesses.max(1) as i64)).map(Some)
}

/// Where in their arrays the subscripts are that a loop moves: the higher, the further out it belongs.
fn rows_skipped(group: &Group, axis: &Axis) -> usize {
    let rows = |member: usize, reference: &Reference| match reference.stride(group.counters(axis, member)[0]) {
        Stride::Far(rows) => rows,
        _ => 0,
    };
    let members = group.members.iter().enumerate();
    members.flat_map(|(at, member)| member.references().map(move |reference| rows(at, reference))).sum()
}

/// `order` with up to two outer loops jammed into the innermost, in no more than so many `copies`.
fn jammed(group: &Group, mut order: Order, direction: Direction, mut copies: i64) -> Result<Order> {
    let (plain, innermost) = (order.loops.clone(), order.loops.len() - 1);
    let references = || {
        let members = group.members.iter().enumerate();
        members.flat_map(|(at, member)| member.statement.references.iter().map(move |reference| (at, reference)))
    };
    let moves = |(member, reference): &(usize, &Reference), at: usize| {
        reference.moves_with(group.counters(&plain[at], *member)[0])
    };
    let shared = |at: usize| {
        let saved = references().filter(|it| moves(it, innermost) && !moves(it, at));
        saved.map(|(member, reference)| cells_in_short_loops(&group.members[member], reference)).sum::<i64>()
    };
    let is_vector = direction == Direction::Parallel;
    let pays = |&at: &usize| match is_vector {
        true => shared(at) > 0,
        false => references().all(|it| !it.1.is_write || moves(&it, at)),
    };
    let mut candidates: Vec<usize> = (0..innermost).rev().filter(pays).collect();
    candidates.order_by_key(|&at| Reverse(shared(at)));
    let is_alone = candidates.iter().filter(|&&at| shared(at) > 0).count() < 2;
    let mut chosen: Vec<usize> = Vec::new();
    for at in candidates {
        let extent = group.members[0].statement.extents[group.counters(&plain[at], 0)[0]].unwrap_or(i64::MAX);
        let wanted = if is_alone && !is_vector { COPIES_FOR_LATENCY } else { COPIES_FOR_REUSE };
        let Some(factor) = JAM_FACTORS.into_iter().find(|&factor| factor <= wanted.min(copies).min(extent)) else {
            continue;
        };
        if chosen.len() == 2 || !chosen.is_empty() && shared(at) == 0 {
            break;
        }
        let (mut loops, mut unrolled) = (order.loops.clone(), order.unrolled.clone());
        loops[at] = aligned_with_tiles(group, &plain[..=at], &chosen).strips(factor);
        unrolled.insert(chosen.iter().filter(|&&other| other < at).count(), plain[at].clone());
        if group.directions(&[&loops[..], &unrolled].concat())?.is_some_and(|all| all[innermost] <= direction) {
            (order.loops, order.unrolled, copies) = (loops, unrolled, copies / factor);
            order.jammed.push(plain[at].strips(factor));
            chosen.push(at);
        }
    }
    Ok(order)
}

/// How many cells an access touches while only the short loops move.
fn cells_in_short_loops(member: &Member, reference: &Reference) -> i64 {
    let short = member.open.iter().filter(|&&it| member.statement.is_short(it) && reference.moves_with(it));
    short.filter_map(|&counter| member.statement.extents[counter]).fold(1, i64::saturating_mul).min(MOST_SHORT_COPIES)
}

/// The last of `loops`, moved by outer counters so that its strips end where skewed tiles do.
fn aligned_with_tiles(group: &Group, loops: &[Axis], jammed: &[usize]) -> Axis {
    let axis = &loops[loops.len() - 1];
    let [member] = &group.members[..] else { return axis.clone() };
    let column = |axis: &Axis| group.params() + group.counters(axis, 0)[0];
    let is_fixed = |other: usize| match loops.iter().position(|axis| column(axis) == other) {
        Some(at) => !jammed.contains(&at),
        None => other < group.params() || !member.open.contains(&(other - group.params())),
    };
    let fits = |form: &&Row| form.get(column(axis)) == axis.forms[0].get(column(axis)) && form.columns().all(is_fixed);
    let form = member.tiled.iter().rfind(fits).unwrap_or(&axis.forms[0]);
    Axis { forms: vec![form.clone()], size: Int::ONE, original: axis.original }
}
