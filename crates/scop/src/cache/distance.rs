//! Reuse distances as formulas.
//!
//! Dataflow on lines finds the previous access to the line of each access. The distance is the number of lines
//! that the moments between the two touch, which is a count with the later moment as its parameter. Each piece of
//! the dataflow is counted by itself, so that the cases of one do not cut up those of another.
//!
//! T. Gysi, T. Grosser, L. Brandner, T. Hoefler, "A fast analytical model of fully associative caches", PLDI 2019.

use zpoly_loops::flow::Accesses;
use zpoly_sets::count::{Batch, Piecewise, Quasi, card};
use zpoly_sets::error::Result;
use zpoly_sets::num::Ratio;
use zpoly_sets::parallel;
use zpoly_sets::set::{Conjunct, Union, disjoint};

use super::plain::{plain, set_of};
use super::trace::{Reference, Trace};

/// From each moment of `reference` to the previous one with the same line, in pieces that do not overlap.
pub fn previous_moments(trace: &Trace, reference: &Reference) -> Result<Vec<Union>> {
    let length = trace.moments.length;
    let accesses = Accesses {
        sinks: &plain(vec![reference.cells.clone()]).then(&trace.lines)?,
        must_sources: &trace.cells(|other| other.array == reference.array).then(&trace.lines)?,
        may_sources: &Union::default(),
        schedule: &set_of(length, vec![Conjunct::universe(length)]).identity(),
    };
    let previous = accesses.flow()?.last.inverse();
    let Some(previous) = previous.parts().first() else { return Ok(Vec::new()) };
    Ok(disjoint(previous.disjuncts())?.into_iter().map(|set| plain(vec![previous.with_disjuncts(vec![set])])).collect())
}

/// For each moment in one piece of the [`previous_moments`], the lines that are touched after the previous one and
/// up to itself. That is its distance and one more, for its own line.
pub fn lines_since(trace: &Trace, previous: &Union) -> Result<Piecewise<Quasi>> {
    let between = previous.then(&trace.moments.later)?.intersect(&trace.moments.no_later)?;
    // The cells have no floors, so they merge into a few polyhedra far more easily than their lines.
    card(&between.then(&trace.cells(|_| true))?.coalesce()?.then(&trace.lines)?)
}

/// The distance of each access of each instance.
pub fn of_instances(trace: &Trace) -> Result<Piecewise<Quasi>> {
    let pieces = parallel::map(&trace.references, |reference| previous_moments(trace, reference))?.concat();
    let functions = parallel::map(&pieces, |piece| {
        let moments = trace.moments.map.intersect_range(&piece.domain())?;
        lines_since(trace, piece)?.sum_over(&moments)?.partial_on(&moments.domain())?.plus_number(&-Ratio::ONE)
    })?;
    let mut batches = Vec::new();
    for part in functions.iter().flat_map(Piecewise::parts) {
        for piece in &part.pieces {
            batches.push(Batch::uniform(part.space.clone(), &piece.domain, &piece.value)?);
        }
    }
    // The pieces do not overlap, so they need no overlay.
    let undefined = Piecewise::<Quasi>::empty([].into()).partial_on(&Union::default())?;
    undefined.rebuilt([].into(), batches)
}
