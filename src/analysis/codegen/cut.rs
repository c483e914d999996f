//! Where to cut a group of spans in two, instead of giving it one loop.
//!
//! A cut at a bound needs no test to put the halves in order. It saves guards and idle
//! iterations, but copies the code of each span that it passes through. So by default a loop is cut
//! only where one loop would have no natural end, or would idle for long.

use super::lattice::Stride;
use super::options::Mode;
use super::range::Range;
use super::scope::Scope;
use super::span::{LOWER, Span, UPPER, all_obey};
use crate::error::Result;
use crate::num::Row;

/// How many more cuts may nest within one coordinate. Each may double the code.
#[derive(Clone, Copy)]
pub struct Allowance {
    /// At bounds. This does not limit what the user asks for.
    bounds: usize,
    /// At tests that do not depend on the loop, which make versions of it.
    versions: usize,
}

impl Allowance {
    pub const FULL: Allowance = Allowance { bounds: 2, versions: 4 };

    pub fn after(mut self, cut: &Row, column: usize) -> Allowance {
        let left = if cut.uses(column) { &mut self.bounds } else { &mut self.versions };
        *left = left.saturating_sub(1);
        self
    }
}

/// An inequality that parts the earlier half from the later; `None` if one loop is better.
/// `mode` is `None` if the spans want different things.
pub fn choose_cut(
    scope: &mut Scope,
    spans: &mut [Span],
    range: &Range,
    mode: Option<Mode>,
    allowance: Allowance,
) -> Result<Option<Row>> {
    let column = scope.column();
    let is_endless = |span: &Span| span.side(column, UPPER).next().is_none();
    let end = (0..spans.len()).find_map(|span| range.own(span, UPPER).next());
    let any_bound = || range.own.iter().flatten().next().cloned();
    let cut = match mode {
        _ if spans.len() == 1 => None,
        // An endless loop must not run for the sake of a span that ends.
        _ if end.is_some() && spans.iter().any(is_endless) => end.cloned(),
        Some(Mode::Separate) if allowance.versions > 0 => disputed_test(scope, spans)?.or_else(any_bound),
        None | Some(Mode::Separate) => any_bound(),
        Some(Mode::Default) if allowance.bounds > 0 => worthwhile(scope, spans, range, allowance.bounds)?,
        Some(_) => None,
    };
    Ok(cut.map(|cut| if cut.sign(column) == LOWER { cut.complement() } else { cut }))
}

/// A test that some of the spans need before they start, and not all.
fn disputed_test(scope: &Scope, spans: &mut [Span]) -> Result<Option<Row>> {
    for row in spans.iter().flat_map(|span| span.entry_tests(scope)).collect::<Vec<_>>() {
        if !all_obey(spans, &row)? {
            return Ok(Some(row));
        }
    }
    Ok(None)
}

fn worthwhile(scope: &mut Scope, spans: &mut [Span], range: &Range, cuts_left: usize) -> Result<Option<Row>> {
    let column = scope.column();
    if let Some(cut) = for_single_points(scope, spans, range)? {
        return Ok(Some(cut));
    }
    let owners = [LOWER, UPPER].map(|side| range.owner(side));
    if let [Some(first), Some(last)] = owners {
        return gap(column, spans, range, first, last);
    }
    // One span gets a loop of its own length, and the others keep what sticks out.
    let is_open = |row: &&Row| owners[usize::from(row.sign(column) == UPPER)].is_none();
    let cuts = |span: usize| range.own[span].iter().filter(is_open);
    let main = (0..spans.len()).min_by_key(|&span| (spans[span].is_point(column), cuts(span).count()));
    Ok(main.filter(|&span| cuts(span).count() <= cuts_left).and_then(|span| cuts(span).next().cloned()))
}

/// A cut that keeps spans of one iteration from costing the others their step, or from running a
/// whole loop where an equality leaves the others nothing to do.
fn for_single_points(scope: &mut Scope, spans: &mut [Span], range: &Range) -> Result<Option<Row>> {
    let column = scope.column();
    let Some(point) = (0..spans.len()).find(|&span| spans[span].is_point(column) && !range.own[span].is_empty()) else {
        return Ok(None);
    };
    let mut loops: Vec<Span> = spans.iter().filter(|span| !span.is_point(column)).cloned().collect();
    let Some(first) = loops.first() else { return Ok(None) };
    let outer = first.entry_tests(scope);
    for row in outer.iter().filter(|row| outer.contains(&-*row)) {
        if all_obey(&mut loops, row)? && !spans[point].obeys(row)? {
            return Ok(Some(row.clone()));
        }
    }
    let costs_step = Stride::shared(scope, &loops)?.step > Stride::shared(scope, spans)?.step;
    Ok(costs_step.then(|| range.own[point][0].clone()))
}

/// An upper bound of the first span, if no constant limits the way from there to the start of the last.
fn gap(column: usize, spans: &mut [Span], range: &Range, first: usize, last: usize) -> Result<Option<Row>> {
    if range.own.iter().any(Vec::is_empty) {
        return Ok(None);
    }
    for (end, start) in range.own(first, UPPER).flat_map(|end| range.own(last, LOWER).map(move |start| (end, start))) {
        let mut between = end.complement();
        between.eliminate(column, &start.complement());
        if spans[first].context.relaxation().maximum(&between)?.is_none() {
            return Ok(Some(end.clone()));
        }
    }
    Ok(None)
}
