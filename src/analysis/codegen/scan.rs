//! The recursion over the steps of the routes, which makes the loops from the outside in.

use super::cut::{Allowance, choose_cut};
use super::expression::expression;
use super::guards::{Guarded, Item, close, items, minimal};
use super::lattice::{Stride, realign};
use super::options::{Mode, Treatment, sort_by_wishes};
use super::order::groups;
use super::piece::{Level, Piece, Step};
use super::program::{Loop, Statement};
use super::range::{Range, Side, unrolling};
use super::scope::{Constraint, Scope, assume, depends_on, export, is_bound, translate, try_all, try_retain};
use super::span::{LOWER, Part, Span, UPPER};
use crate::budget;
use crate::error::Result;
use crate::num::Row;

pub fn scan_all(params: usize, pieces: &[Piece]) -> Result<Vec<Statement>> {
    let Some(mut scope) = Scope::new(params, deepest_nest(pieces))? else { return Ok(Vec::new()) };
    let mut parts = Vec::new();
    for piece in pieces {
        let values = (0..params).map(Row::var).collect();
        let mut part = Part { piece, values, pending: Vec::new(), treatment: Treatment::default() };
        part.pending = part.import(&mut scope, &piece.condition)?;
        parts.push(part);
    }
    let mut code = Vec::new();
    scan(&scope, parts, 0, &mut code)?;
    let items = items(&mut scope, code)?;
    close(&scope, items)
}

/// A limit on the nesting of loops: the number of coordinates that are not the same constant everywhere.
fn deepest_nest(pieces: &[Piece]) -> usize {
    let levels = pieces.iter().map(|piece| piece.levels.len()).max().unwrap_or(0);
    let varies = |level: Option<&Level>| level.is_some_and(|level| !level.is_constant());
    (0..levels).filter(|&index| pieces.iter().any(|piece| varies(piece.levels.get(index)))).count()
}

/// Appends the code for `parts`, whose routes agree before `step`.
fn scan(scope: &Scope, mut parts: Vec<Part>, step: usize, out: &mut Vec<Guarded>) -> Result<()> {
    budget::check()?;
    let Some(piece) = parts.first().map(|part| part.piece) else { return Ok(()) };
    match piece.route.get(step) {
        None => parts.into_iter().try_for_each(|part| call(scope, part, out)),
        Some(Step::Position(_) | Step::Statement(_)) => {
            let place = |part: &Part| match part.piece.route[step] {
                Step::Position(place) | Step::Statement(place) => place,
                _ => 0,
            };
            scan_in_order(scope, parts, place, step + 1, out)
        }
        Some(Step::Mark(name)) => {
            let mut marked = Vec::new();
            scan(scope, parts, step + 1, &mut marked)?;
            match &mut marked[..] {
                [] => {}
                [only] => only.code.insert(0, Statement::Comment(name.clone())),
                _ => out.push(Guarded::always(vec![Statement::Comment(name.clone())])),
            }
            out.append(&mut marked);
            Ok(())
        }
        Some(Step::Assume(set)) => {
            let mut known = scope.clone();
            let constraints = parts[0].import(&mut known, set)?;
            if assume(&mut known, &constraints)? { scan_closed(&mut known, parts, step + 1, out) } else { Ok(()) }
        }
        Some(Step::Coordinate(_)) => {
            let values: Option<Vec<Row>> = parts.iter().map(|part| part.fixed_value(scope.params)).collect();
            match values.filter(|values| values.iter().all(|value| (value - &values[0]).is_constant())) {
                Some(values) => {
                    parts.iter_mut().zip(values).for_each(|(part, value)| part.values.push(value));
                    scan_iteration(scope, parts, step, out)
                }
                None => coordinate(scope.clone(), parts, step, out),
            }
        }
    }
}

/// Scans with the guards closed, which lets them profit from what `scope` assumes.
fn scan_closed(scope: &mut Scope, parts: Vec<Part>, step: usize, out: &mut Vec<Guarded>) -> Result<()> {
    let mut code = Vec::new();
    scan(scope, parts, step, &mut code)?;
    if code.len() > 1 {
        let items = items(scope, code)?;
        code = vec![Guarded::always(close(scope, items)?)];
    }
    out.append(&mut code);
    Ok(())
}

fn scan_in_order<K: Ord>(
    scope: &Scope,
    mut parts: Vec<Part>,
    key: impl Fn(&Part) -> K,
    step: usize,
    out: &mut Vec<Guarded>,
) -> Result<()> {
    parts.sort_by_key(&key);
    let mut parts = parts.into_iter().peekable();
    while let Some(first) = parts.next() {
        let (place, mut run) = (key(&first), vec![first]);
        run.extend(std::iter::from_fn(|| parts.next_if(|part| key(part) == place)));
        scan(scope, run, step, out)?;
    }
    Ok(())
}

/// Goes on with parts whose coordinates at `step` differ only by constants.
fn scan_iteration(scope: &Scope, parts: Vec<Part>, step: usize, out: &mut Vec<Guarded>) -> Result<()> {
    scan_in_order(scope, parts, |part| part.latest().offset(), step + 1, out)
}

fn call(scope: &Scope, part: Part, out: &mut Vec<Guarded>) -> Result<()> {
    let mut scope = scope.clone();
    let Some(tests) = minimal(&mut scope, part.pending)? else { return Ok(()) };
    let Some(guard) = export(&scope, &tests) else { return Ok(()) };
    if assume(&mut scope, &tests)? {
        let values = &part.values[part.values.len() - part.piece.arguments..];
        let arguments = values.iter().map(|value| expression(&mut scope, value)).collect::<Result<_>>()?;
        out.push(Guarded { guard, code: vec![Statement::Call { name: part.piece.name.clone(), arguments }] });
    }
    Ok(())
}

/// The loops over the coordinate at `step`.
fn coordinate(mut scope: Scope, mut parts: Vec<Part>, step: usize, out: &mut Vec<Guarded>) -> Result<()> {
    let (params, column) = (scope.params, scope.column());
    for part in &mut parts {
        let mut constraints = part.next_constraints(&mut scope, params, column)?;
        part.pending.append(&mut constraints);
        part.values.push(Row::var(column));
    }
    let spans = sort_by_wishes(&mut scope, parts, step)?;
    cover(&mut scope, spans, step, Allowance::FULL, out)
}

/// Loops that cover `spans` between them.
fn cover(scope: &mut Scope, spans: Vec<Span>, step: usize, allowance: Allowance, out: &mut Vec<Guarded>) -> Result<()> {
    for group in groups(scope, spans, step)? {
        budget::check()?;
        let mut spans = realign(scope, group)?;
        let Some(treatment) = spans.first().map(|span| span.part.treatment.clone()) else { continue };
        let mode = spans.iter().all(|span| span.part.treatment == treatment).then_some(treatment.mode);
        if mode == Some(Mode::Unroll) {
            unroll(scope.clone(), spans, step, out)?;
            continue;
        }
        let range = Range::new(scope.column(), &mut spans)?;
        let Some(cut) = choose_cut(scope, &mut spans, &range, mode, allowance)? else {
            one_loop(scope.clone(), spans, range, step, out)?;
            continue;
        };
        let mut halves = [Vec::new(), Vec::new()];
        for span in spans {
            halves.iter_mut().zip(span.cut(scope, &cut)?).for_each(|(half, span)| half.extend(span));
        }
        for half in halves {
            cover(scope, half, step, allowance.after(&cut, scope.column()), out)?;
        }
    }
    Ok(())
}

/// The code for the one iteration at `value`.
fn iteration(scope: &Scope, spans: &[Span], value: &Row, step: usize, out: &mut Vec<Guarded>) -> Result<()> {
    let mut inner = scope.clone();
    let mut parts: Vec<Part> = spans.iter().map(Span::to_part).collect();
    for part in &mut parts {
        part.substitute(scope, &mut inner, value)?;
    }
    scan_iteration(&inner, parts, step, out)
}

fn unroll(mut scope: Scope, mut spans: Vec<Span>, step: usize, out: &mut Vec<Guarded>) -> Result<()> {
    let stride = Stride::shared(&mut scope, &spans)?;
    let iterator = iterator(&scope, &spans);
    let (mut value, copies) = unrolling(&mut scope, &mut spans, &stride, iterator)?;
    for _ in 0..copies {
        iteration(&scope, &spans, &value, step, out)?;
        value.add_offset(&stride.step);
    }
    Ok(())
}

/// The number of the coordinate that the spans run over.
fn iterator(scope: &Scope, spans: &[Span]) -> usize {
    spans[0].part.values.len() - 1 - scope.params
}

fn one_loop(mut scope: Scope, mut spans: Vec<Span>, range: Range, step: usize, out: &mut Vec<Guarded>) -> Result<()> {
    let (column, iterator) = (scope.column(), iterator(&scope, &spans));
    let stride = Stride::shared(&mut scope, &spans)?;
    if let Some(value) = range.only_value(&mut scope, &mut spans, &stride)? {
        return iteration(&scope, &spans, &value, step, out);
    }
    let (starts, ends) = (range.alternatives(&mut spans, LOWER)?, range.alternatives(&mut spans, UPPER)?);
    let (mut inner, mut bounds) = (scope.clone(), range.shared);
    inner.iterators.push(iterator);
    let on_stride = (stride.step > 1).then(|| stride.constraint(&mut inner, column)).transpose()?;
    if !(inner.assume_essential(&mut bounds)? && assume(&mut inner, &on_stride)?) {
        return Ok(());
    }
    let body = loop_body(&mut inner, &spans, &bounds, step)?;
    if body.is_empty() {
        return Ok(());
    }
    let is_endless = ends.is_empty() && bounds.iter().all(|row| row.sign(column) == LOWER);
    let hoisted = hoist(&inner, column, &body, &mut spans, is_endless)?;
    if !assume(&mut inner, &hoisted)? {
        return Ok(());
    }
    let (mut limits, mut guard) = (bounds, Vec::new());
    for Constraint { row, is_equality } in hoisted {
        let moved = Constraint { row: translate(&mut scope, inner.set(), &row, &Row::var)?, is_equality };
        if row.uses(column) { limits.extend(moved.half_spaces()) } else { guard.push(moved) }
    }
    if !assume(&mut scope, &guard)? {
        return Ok(());
    }
    let first = Side { rows: &limits, alternatives: starts }.first(&mut scope, &stride, iterator)?;
    let condition = Side { rows: &limits, alternatives: ends }.condition(&mut scope, &stride, iterator)?;
    let body = close(&inner, body)?;
    let code = vec![Statement::For(Box::new(Loop { iterator, first, condition, step: stride.step, body }))];
    out.extend(export(&scope, &guard).map(|guard| Guarded { guard, code }));
    Ok(())
}

/// The code inside a loop that enforces `bounds`.
fn loop_body(inner: &mut Scope, spans: &[Span], bounds: &[Row], step: usize) -> Result<Vec<Item>> {
    let mut parts = Vec::new();
    for span in spans {
        let mut part = span.part.clone();
        let own = span.bounds.iter().filter(|row| !bounds.contains(row));
        part.pending.extend(own.cloned().map(Constraint::inequality));
        try_retain(&mut part.pending, |constraint| Ok(!constraint.obviously_holds_in(inner)?))?;
        parts.push(part);
    }
    let mut body = Vec::new();
    scan_iteration(inner, parts, step, &mut body)?;
    items(inner, body)
}

/// The tests that the whole body of the loop over `column` needs, and that can stand before the
/// loop or among its bounds. An endless loop is entered only if it has something to do.
fn hoist(inner: &Scope, column: usize, body: &[Item], spans: &mut [Span], is_endless: bool) -> Result<Vec<Constraint>> {
    let entry = spans.iter().filter(|_| is_endless).flat_map(|span| span.part.pending.clone());
    let (mut hoisted, mut refused) = (Vec::new(), Vec::new());
    for test in body.iter().flat_map(|item| item.tests.clone()).chain(entry.collect::<Vec<_>>()) {
        let is_invariant = !depends_on(inner.set(), &test.row, column);
        if !(is_invariant || is_bound(inner.set(), &test.row, column))
            || hoisted.contains(&test)
            || refused.contains(&test)
        {
            continue;
        }
        let is_true_of = |span: &mut Span| {
            let mut context = span.context.clone();
            Constraint { row: translate(&mut context, inner.set(), &test.row, &Row::var)?, ..test }
                .holds_in(&mut context)
        };
        let is_common = try_all(body, |item| Ok(!item.passes(inner, std::slice::from_ref(&test))?.is_empty()))?
            || is_invariant && try_all(&mut *spans, is_true_of)?;
        if is_common { hoisted.push(test) } else { refused.push(test) }
    }
    Ok(hoisted)
}
