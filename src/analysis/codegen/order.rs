//! Which spans can have loops of their own, and in what order.
//!
//! One span *trails* another if, within one pass through the enclosing loops, one of its
//! instances comes after one of the other's. The groups are the strongly connected components
//! of this relation, so that only spans that interleave share a loop.

use std::sync::Arc;

use super::options::Mode;
use super::piece::Step;
use super::scope::{Scope, assume};
use super::span::{Part, Span};
use crate::analysis::schedule::Digraph;
use crate::budget;
use crate::error::Result;
use crate::num::{Int, Row};
use crate::solve::Context;

/// So few spans are compared in pairs at once.
const FEW: usize = 6;

/// The spans in groups that can run one after the other. `step` is the coordinate's place in the routes.
pub fn groups<'a>(scope: &Scope, spans: Vec<Span<'a>>, step: usize) -> Result<Vec<Vec<Span<'a>>>> {
    let mut groups = Vec::new();
    for stretch in stretches(spans)? {
        groups.append(&mut components(scope, stretch, step)?);
    }
    Ok(groups)
}

/// The spans, parted and sorted wherever a constant lies between them.
fn stretches(spans: Vec<Span>) -> Result<Vec<Vec<Span>>> {
    if spans.len() <= FEW || spans.iter().any(is_atomic) {
        return Ok(vec![spans]);
    }
    let mut ranges = Vec::new();
    for (position, mut span) in spans.into_iter().enumerate() {
        ranges.push((span.context.relaxation().integer_range(span.part.latest())?, position, span));
    }
    ranges.sort_by(|((a, _), ..), ((b, _), ..)| a.cmp(b));
    let (mut places, mut reach): (Vec<(usize, usize, Span)>, Option<Int>) = (Vec::new(), None);
    for ((least, most), position, span) in ranges {
        let is_apart = places.is_empty() || reach.is_some() && reach < least;
        reach = if is_apart { most } else { reach.zip(most).map(|(reach, most)| reach.max(most)) };
        places.push((places.last().map_or(0, |last| last.0 + usize::from(is_apart)), position, span));
    }
    places.sort_by_key(|&(stretch, position, _)| (stretch, position));
    let mut stretches = vec![Vec::new(); places.last().map_or(0, |last| last.0 + 1)];
    places.into_iter().for_each(|(stretch, _, span)| stretches[stretch].push(span));
    Ok(stretches)
}

fn is_atomic(span: &Span) -> bool {
    span.part.treatment.mode == Mode::Atomic
}

fn components<'a>(scope: &Scope, spans: Vec<Span<'a>>, step: usize) -> Result<Vec<Vec<Span<'a>>>> {
    if spans.len() < 2 {
        return Ok(spans.into_iter().map(|span| vec![span]).collect());
    }
    let (mut groups, mut arcs): (Vec<Vec<Span>>, _) = (Vec::new(), Vec::new());
    for mut twins in merge_twins(spans) {
        let mut verdicts = Vec::new();
        for group in &groups {
            let mut trails = [false; 2];
            for (mine, theirs) in twins.iter().flat_map(|mine| group.iter().map(move |theirs| (mine, theirs))) {
                budget::check()?;
                compare(scope, [mine, theirs], step, &mut trails)?;
                if trails == [true; 2] {
                    break;
                }
            }
            verdicts.push(trails);
        }
        // Joining a group at once keeps the number of comparisons low where many spans interleave.
        let home = verdicts.iter().position(|trails| *trails == [true; 2]).unwrap_or(groups.len());
        groups.resize(groups.len().max(home + 1), Vec::new());
        groups[home].append(&mut twins);
        for (other, [is_later, is_earlier]) in verdicts.into_iter().enumerate() {
            arcs.extend(is_later.then_some((other, home)).into_iter().chain(is_earlier.then_some((home, other))));
        }
    }
    let components = Digraph::new(groups.len(), arcs.into_iter()).components()?;
    let mut take = |component: Vec<usize>| component.iter().flat_map(|&at| std::mem::take(&mut groups[at])).collect();
    Ok(components.into_iter().map(&mut take).collect())
}

/// Spans that are spelled alike share a loop without further thought.
fn merge_twins(spans: Vec<Span>) -> Vec<Vec<Span>> {
    let mut groups: Vec<Vec<Span>> = Vec::new();
    for span in spans {
        let is_twin = |other: &Span| {
            other.bounds == span.bounds
                && other.part.pending == span.part.pending
                && other.part.treatment == span.part.treatment
        };
        match groups.iter_mut().find(|group| is_twin(&group[0])) {
            Some(group) => group.push(span),
            None => groups.push(vec![span]),
        }
    }
    groups
}

/// Notes in `trails` whether the first span trails the second, and the second the first.
fn compare(scope: &Scope, [a, b]: [&Span; 2], step: usize, trails: &mut [bool; 2]) -> Result<()> {
    // `atomic` wants all of a statement in one loop.
    if is_atomic(a) && a.part.treatment == b.part.treatment && Arc::ptr_eq(&a.part.piece.route, &b.part.piece.route) {
        *trails = [true; 2];
        return Ok(());
    }
    let (mut apart, mut other) = (a.context.clone(), b.to_part());
    other.substitute(scope, &mut apart, &Row::var(scope.column() + 1))?;
    if !assume(&mut apart, &other.pending)? {
        return Ok(());
    }
    let gap = a.part.latest() - other.latest();
    if !note_gap(&mut apart, &gap, trails)? {
        return Ok(());
    }
    compare_inside(scope, apart, [a.part.clone(), other], step + 1, trails)
}

/// Notes on which sides of zero `gap` can be, and assumes that it is zero.
/// Tells whether that case still needs a look.
fn note_gap(context: &mut Context, gap: &Row, trails: &mut [bool; 2]) -> Result<bool> {
    if gap.is_zero() {
        return Ok(true);
    }
    trails[0] = trails[0] || context.admits(&(gap - 1))?;
    trails[1] = trails[1] || context.admits(&(-gap - 1))?;
    Ok(*trails != [true; 2] && context.assume_zero(gap.clone())? && !context.is_empty()?)
}

/// Goes on with the comparison where the parts are level up to `step`.
fn compare_inside(
    scope: &Scope,
    mut context: Context,
    mut parts: [Part; 2],
    step: usize,
    trails: &mut [bool; 2],
) -> Result<()> {
    let mut column = scope.column() + 1;
    let routes = parts.each_ref().map(|part| &part.piece.route[step..]);
    for steps in routes[0].iter().zip(routes[1]) {
        match steps {
            (Step::Statement(_), _) => break,
            (Step::Position(a), Step::Position(b)) if a != b => {
                trails[usize::from(a < b)] = true;
                break;
            }
            (Step::Coordinate(_), _) => {
                let mut gap = Row::zero();
                for part in &mut parts {
                    let value = match part.fixed_value(scope.params) {
                        Some(value) => value,
                        None => {
                            column += 1;
                            let constraints = part.next_constraints(&mut context, scope.params, column)?;
                            if !assume(&mut context, &constraints)? {
                                return Ok(());
                            }
                            Row::var(column)
                        }
                    };
                    gap = &value - gap;
                    part.values.push(value);
                }
                if !note_gap(&mut context, &-gap, trails)? {
                    break;
                }
            }
            _ => {}
        }
    }
    Ok(())
}
