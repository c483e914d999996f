//! Feautrier's step, for where no band exists: one loop that carries as many edges as it can.
//!
//! The sum of two legal loops is legal and carries what either does, so taking the edges one by
//! one, and keeping each that fits, carries the most. Edges from a statement to itself go first,
//! and if one fits the others wait: they tend to fall to a sequence, which gives simpler loops.
//! If no edge can be carried whole, a loop that carries some of its pairs is progress too.
//!
//! P. Feautrier, "Some efficient solutions to the affine scheduling problem. Part II:
//! multidimensional time", International Journal of Parallel Programming 21(6), 1992.

use super::edge::Link;
use super::freedom::Freedom;
use super::graph::Graph;
use super::unknowns::{Unknowns, distinct};
use crate::error::Result;
use crate::num::{Int, Row};
use crate::solve::{LeastPoint, Rounding};

/// The time of each statement in a legal loop that carries a validity pair of a strongly
/// connected graph. `None` if there is no such loop.
pub fn carrying_loop(graph: &mut Graph) -> Result<Option<Vec<Row>>> {
    if let Some(times) = checked_loop(graph)? {
        return Ok(Some(times));
    }
    // The rational points between the pairs may be all that stands in the way, and samples have none.
    graph.edges.iter_mut().try_for_each(|edge| edge.resort_to_sample())?;
    checked_loop(graph)
}

fn checked_loop(graph: &mut Graph) -> Result<Option<Vec<Row>>> {
    let statements: Vec<Freedom> = graph.statements.iter().map(|statement| statement.freedom.clone()).collect();
    let all: Vec<usize> = (0..statements.len()).collect();
    loop {
        let links: Vec<&Link> = graph.links().filter(|link| link.demand.is_validity).collect();
        let times = loop_for(graph.params, &statements, &links)?;
        if !graph.refine(&all, times.as_slice())? {
            return Ok(times);
        }
    }
}

fn loop_for(params: usize, statements: &[Freedom], links: &[&Link]) -> Result<Option<Vec<Row>>> {
    let unknowns = Unknowns::new(params, statements, &[], |_, _| false)?;
    let distances = links.iter().flat_map(|link| link.generators.iter().map(|at| unknowns.distance(link, at)));
    let legal = distinct(distances);
    let some_pair = legal.iter().fold(Row::zero(), |sum, distance| sum + distance) - 1;
    let limited = [&legal[..], &unknowns.limits(statements)].concat();
    for inequalities in [&limited, &legal] {
        let Some(origin) = unknowns.minimize(inequalities)? else { continue };
        let Some(partial) = origin.with([some_pair.clone()])? else { continue };
        let whole = match carry(&unknowns, &origin, links.iter().filter(|link| link.is_loop()))? {
            None => carry(&unknowns, &origin, links.iter().filter(|link| !link.is_loop()))?,
            loops => loops,
        };
        for mut search in whole.into_iter().chain([partial]) {
            if search.round()? != Rounding::Empty {
                return Ok(Some(unscaled(unknowns.times(search.scaled_sample()))));
            }
        }
    }
    Ok(None)
}

/// The search that carries as many of the links as possible; `None` if that is none.
fn carry<'a, 'l>(
    unknowns: &Unknowns,
    origin: &LeastPoint<'a>,
    links: impl Iterator<Item = &'l &'l Link>,
) -> Result<Option<LeastPoint<'a>>> {
    let mut search = None;
    for link in links {
        let vertices = link.generators.iter().filter(|generator| generator.offset().is_positive());
        let carried = vertices.map(|vertex| unknowns.distance(link, vertex) - 1);
        search = search.as_ref().unwrap_or(origin).with(carried)?.or(search);
    }
    Ok(search)
}

/// Turns `2i` and `2i + 1` into `i` for both. Rounding down keeps the order, and the remainders
/// give a sequence for the pairs that it brings together.
fn unscaled(mut times: Vec<Row>) -> Vec<Row> {
    let common = times.iter().fold(Int::ZERO, |common, time| common.gcd(&time.content()));
    if common.is_positive() {
        times.iter_mut().for_each(|time| time.divide(&common));
    }
    times
}
