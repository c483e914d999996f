//! Feautrier's step, for where no band exists: one loop that carries as many edges as it can.
//!
//! The sum of two legal loops is legal and carries what either does, so taking the edges one by one,
//! and keeping each that fits, carries the most. Edges from a statement to itself go first. If one of
//! them fits, the others are left for later, because a sequence node can often order them, which gives
//! simpler loops. If no edge can be carried whole, a loop that carries some of its pairs is progress
//! too.
//!
//! P. Feautrier, "Some efficient solutions to the affine scheduling problem. Part II: multidimensional
//! time", International Journal of Parallel Programming 21(6), 1992.

use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::solve::{LeastPoint, Rounding};

use super::dependence::Dependence;
use super::graph::Graph;
use super::unknowns::{Unknowns, distinct};
use super::unscheduled::Unscheduled;

/// The time of each statement in a legal loop that carries a validity pair of a strongly
/// connected graph. `None` if there is no such loop.
pub fn carrying_loop(graph: &mut Graph) -> Result<Option<Vec<Row>>> {
    if let Some(times) = checked_loop(graph)? {
        return Ok(Some(times));
    }
    // An edge's rational vertices can forbid a loop that all its integer pairs allow. Samples hold only
    // integer pairs.
    graph.edges.iter_mut().try_for_each(|edge| edge.switch_to_sample())?;
    checked_loop(graph)
}

/// A carrying loop that has been checked against the whole of each sampled edge.
fn checked_loop(graph: &mut Graph) -> Result<Option<Vec<Row>>> {
    let statements: Vec<Unscheduled> = graph.statements.iter().map(|statement| statement.unscheduled.clone()).collect();
    let all: Vec<usize> = (0..statements.len()).collect();
    loop {
        let dependences: Vec<&Dependence> =
            graph.dependences().filter(|dependence| dependence.kind.is_validity).collect();
        let times = loop_for(graph.params, &statements, &dependences)?;
        if !graph.refine(&all, times.as_slice())? {
            return Ok(times);
        }
    }
}

fn loop_for(params: usize, statements: &[Unscheduled], dependences: &[&Dependence]) -> Result<Option<Vec<Row>>> {
    let unknowns = Unknowns::new(params, statements, &[], |_, _| false);
    let distances = dependences
        .iter()
        .flat_map(|dependence| dependence.generators.iter().map(|at| unknowns.distance(dependence, at)));
    let legal = distinct(distances);
    let some_pair = legal.iter().fold(Row::zero(), |sum, distance| sum + distance) - 1;
    let limited = [&legal[..], &unknowns.limits(statements)].concat();
    for inequalities in [&limited, &legal] {
        let Some(origin) = unknowns.minimize(inequalities)? else { continue };
        let Some(partial) = origin.with([some_pair.clone()])? else { continue };
        let whole =
            match carry(&unknowns, &origin, dependences.iter().filter(|dependence| dependence.is_self_dependence()))? {
                None => {
                    carry(&unknowns, &origin, dependences.iter().filter(|dependence| !dependence.is_self_dependence()))?
                }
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

/// The search that carries as many of the dependences as possible; `None` if that is none.
fn carry<'a, 'l>(
    unknowns: &Unknowns,
    origin: &LeastPoint<'a>,
    dependences: impl Iterator<Item = &'l &'l Dependence>,
) -> Result<Option<LeastPoint<'a>>> {
    let mut search = None;
    for dependence in dependences {
        let vertices = dependence.generators.iter().filter(|generator| generator.offset().is_positive());
        let carried = vertices.map(|vertex| unknowns.distance(dependence, vertex) - 1);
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
