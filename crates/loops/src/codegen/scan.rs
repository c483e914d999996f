//! The recursion along the statements' paths, which makes the loops from the outside in.

use zpoly_sets::budget;
use zpoly_sets::error::Result;
use zpoly_sets::fallible::{try_all, try_retain};
use zpoly_sets::num::Row;
use zpoly_sets::sorting::Sorting;

use super::bounds::{LoopBounds, Side, unrolling};
use super::constraint::{Constraint, assume, depends_on, export, is_bound, translate};
use super::expression::expression;
use super::guards::{Guarded, ScopedCode, in_scope, insert_ifs, minimal_guard};
use super::loop_domain::{LOWER, LoopDomain, UPPER};
use super::options::{LoopOptions, LoopType};
use super::order::groups;
use super::program::{AstNode, Loop};
use super::scheduled_domain::{Level, PathNode, ScheduledDomain};
use super::scope::Scope;
use super::separation::{SplitLimit, choose_split, split_by_options};
use super::statement_domain::StatementDomain;
use super::stride::{Stride, shift_and_scale};

/// The code for all `domains`.
pub fn scan_all(params: usize, domains: &[ScheduledDomain]) -> Result<Vec<AstNode>> {
    let Some(mut scope) = Scope::new(params, deepest_nest(domains))? else { return Ok(Vec::new()) };
    let mut statements = Vec::new();
    for scheduled in domains {
        let values = (0..params).map(Row::var).collect();
        let mut statement = StatementDomain { scheduled, values, pending: Vec::new(), options: LoopOptions::default() };
        statement.pending = statement.import(&mut scope, &scheduled.condition)?;
        statements.push(statement);
    }
    let mut code = Vec::new();
    scan(&scope, statements, 0, &mut code)?;
    let items = in_scope(&mut scope, code)?;
    insert_ifs(&scope, items)
}

/// A limit on the nesting of loops: the number of coordinates that are not the same constant everywhere.
fn deepest_nest(domains: &[ScheduledDomain]) -> usize {
    let levels = domains.iter().map(|scheduled| scheduled.levels.len()).max().unwrap_or(0);
    let varies = |level: Option<&Level>| level.is_some_and(|level| !level.is_constant());
    (0..levels).filter(|&index| domains.iter().any(|scheduled| varies(scheduled.levels.get(index)))).count()
}

/// Appends the code for `statements`, whose paths agree before `node`.
fn scan(scope: &Scope, mut statements: Vec<StatementDomain>, node: usize, out: &mut Vec<Guarded>) -> Result<()> {
    budget::check()?;
    let Some(scheduled) = statements.first().map(|statement| statement.scheduled) else { return Ok(()) };
    match scheduled.path.get(node) {
        None => statements.into_iter().try_for_each(|statement| call(scope, statement, out)),
        Some(PathNode::Position(_) | PathNode::Statement(_)) => {
            let place = |statement: &StatementDomain| match statement.scheduled.path[node] {
                PathNode::Position(place) | PathNode::Statement(place) => place,
                _ => 0,
            };
            scan_in_order(scope, statements, place, node + 1, out)
        }
        Some(PathNode::Mark(name)) => {
            let mut marked = Vec::new();
            scan(scope, statements, node + 1, &mut marked)?;
            match &mut marked[..] {
                [] => {}
                [only] => only.code.insert(0, AstNode::Comment(name.clone())),
                _ => out.push(Guarded::always(vec![AstNode::Comment(name.clone())])),
            }
            out.append(&mut marked);
            Ok(())
        }
        Some(PathNode::Assume(set)) => {
            let mut known = scope.clone();
            let constraints = statements[0].import(&mut known, set)?;
            if assume(&mut known, &constraints)? {
                scan_assuming(&mut known, statements, node + 1, out)
            } else {
                Ok(())
            }
        }
        Some(PathNode::Coordinate(_)) => {
            let values: Option<Vec<Row>> =
                statements.iter().map(|statement| statement.fixed_value(scope.params)).collect();
            match values.filter(|values| values.iter().all(|value| (value - &values[0]).is_constant())) {
                Some(values) => {
                    statements.iter_mut().zip(values).for_each(|(statement, value)| statement.values.push(value));
                    scan_iteration(scope, statements, node, out)
                }
                None => scan_coordinate(scope.clone(), statements, node, out),
            }
        }
    }
}

/// Scans below a context node. The guards become `if` statements here, while what `scope` assumes can
/// still simplify them.
fn scan_assuming(
    scope: &mut Scope,
    statements: Vec<StatementDomain>,
    node: usize,
    out: &mut Vec<Guarded>,
) -> Result<()> {
    let mut code = Vec::new();
    scan(scope, statements, node, &mut code)?;
    if code.len() > 1 {
        let items = in_scope(scope, code)?;
        code = vec![Guarded::always(insert_ifs(scope, items)?)];
    }
    out.append(&mut code);
    Ok(())
}

/// Scans the statements with equal keys together, in rising order of the keys.
fn scan_in_order<K: Ord>(
    scope: &Scope,
    mut statements: Vec<StatementDomain>,
    key: impl Fn(&StatementDomain) -> K,
    node: usize,
    out: &mut Vec<Guarded>,
) -> Result<()> {
    statements.order_by_key(&key);
    let mut statements = statements.into_iter().peekable();
    while let Some(first) = statements.next() {
        let (place, mut run) = (key(&first), vec![first]);
        run.extend(std::iter::from_fn(|| statements.next_if(|statement| key(statement) == place)));
        scan(scope, run, node, out)?;
    }
    Ok(())
}

/// Goes on with statements whose coordinates at `node` differ only by constants, in the order of those.
fn scan_iteration(scope: &Scope, statements: Vec<StatementDomain>, node: usize, out: &mut Vec<Guarded>) -> Result<()> {
    scan_in_order(scope, statements, |statement| statement.current().offset(), node + 1, out)
}

/// The call of one statement, guarded by its pending constraints.
fn call(scope: &Scope, statement: StatementDomain, out: &mut Vec<Guarded>) -> Result<()> {
    let mut scope = scope.clone();
    let Some(tests) = minimal_guard(&mut scope, statement.pending)? else { return Ok(()) };
    let Some(guard) = export(&scope, &tests) else { return Ok(()) };
    if assume(&mut scope, &tests)? {
        let values = &statement.values[statement.values.len() - statement.scheduled.arguments..];
        let arguments = values.iter().map(|value| expression(&mut scope, value)).collect::<Result<_>>()?;
        out.push(Guarded { guard, code: vec![AstNode::Call { name: statement.scheduled.name.clone(), arguments }] });
    }
    Ok(())
}

/// The loops over the coordinate at `node`.
fn scan_coordinate(
    mut scope: Scope,
    mut statements: Vec<StatementDomain>,
    node: usize,
    out: &mut Vec<Guarded>,
) -> Result<()> {
    let (params, column) = (scope.params, scope.column());
    for statement in &mut statements {
        let mut constraints = statement.next_constraints(&mut scope, params, column)?;
        statement.pending.append(&mut constraints);
        statement.values.push(Row::var(column));
    }
    let domains = split_by_options(&mut scope, statements, node)?;
    generate_loops(&mut scope, domains, node, SplitLimit::FULL, out)
}

/// A sequence of loops that together run through `domains`.
fn generate_loops(
    scope: &mut Scope,
    domains: Vec<LoopDomain>,
    node: usize,
    limit: SplitLimit,
    out: &mut Vec<Guarded>,
) -> Result<()> {
    for group in groups(scope, domains, node)? {
        budget::check()?;
        let mut domains = shift_and_scale(scope, group)?;
        let Some(options) = domains.first().map(|domain| domain.statement.options.clone()) else { continue };
        let loop_type = domains.iter().all(|domain| domain.statement.options == options).then_some(options.loop_type);
        if loop_type == Some(LoopType::Unroll) {
            unroll(scope.clone(), domains, node, out)?;
            continue;
        }
        let loop_bounds = LoopBounds::new(scope.column(), &mut domains)?;
        let Some(split) = choose_split(scope, &mut domains, &loop_bounds, loop_type, limit)? else {
            one_loop(scope.clone(), domains, loop_bounds, node, out)?;
            continue;
        };
        let mut halves = [Vec::new(), Vec::new()];
        for domain in domains {
            halves.iter_mut().zip(domain.split(scope, &split)?).for_each(|(half, domain)| half.extend(domain));
        }
        for half in halves {
            generate_loops(scope, half, node, limit.after(&split, scope.column()), out)?;
        }
    }
    Ok(())
}

/// The code for the one iteration at `value`.
fn iteration(scope: &Scope, domains: &[LoopDomain], value: &Row, node: usize, out: &mut Vec<Guarded>) -> Result<()> {
    let mut inner = scope.clone();
    let mut statements: Vec<StatementDomain> = domains.iter().map(LoopDomain::to_statement).collect();
    for statement in &mut statements {
        statement.substitute(scope, &mut inner, value)?;
    }
    scan_iteration(&inner, statements, node, out)
}

fn unroll(mut scope: Scope, mut domains: Vec<LoopDomain>, node: usize, out: &mut Vec<Guarded>) -> Result<()> {
    let stride = Stride::shared(&mut scope, &domains)?;
    let iterator = iterator(&scope, &domains);
    let (mut value, copies) = unrolling(&mut scope, &mut domains, &stride, iterator)?;
    for _ in 0..copies {
        iteration(&scope, &domains, &value, node, out)?;
        value.add_offset(&stride.step);
    }
    Ok(())
}

/// The number of the coordinate that the domains run over.
fn iterator(scope: &Scope, domains: &[LoopDomain]) -> usize {
    domains[0].statement.values.len() - 1 - scope.params
}

/// A single loop for all `domains`, or just its body if it runs at most once.
fn one_loop(
    mut scope: Scope,
    mut domains: Vec<LoopDomain>,
    loop_bounds: LoopBounds,
    node: usize,
    out: &mut Vec<Guarded>,
) -> Result<()> {
    let (column, iterator) = (scope.column(), iterator(&scope, &domains));
    let stride = Stride::shared(&mut scope, &domains)?;
    if let Some(value) = loop_bounds.only_value(&mut scope, &mut domains, &stride)? {
        return iteration(&scope, &domains, &value, node, out);
    }
    let (starts, ends) =
        (loop_bounds.alternatives(&mut domains, LOWER)?, loop_bounds.alternatives(&mut domains, UPPER)?);
    let (mut inner, mut bounds) = (scope.clone(), loop_bounds.shared);
    inner.iterators.push(iterator);
    let on_stride = (stride.step > 1).then(|| stride.constraint(&mut inner, column)).transpose()?;
    if !(inner.assume_essential(&mut bounds)? && assume(&mut inner, &on_stride)?) {
        return Ok(());
    }
    let body = loop_body(&mut inner, &domains, &bounds, node)?;
    if body.is_empty() {
        return Ok(());
    }
    let is_infinite = ends.is_empty() && bounds.iter().all(|row| row.sign(column) == LOWER);
    let hoisted = hoist(&inner, column, &body, &mut domains, is_infinite)?;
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
    let body = insert_ifs(&inner, body)?;
    let code = vec![AstNode::For(Box::new(Loop { iterator, first, condition, step: stride.step, body }))];
    out.extend(export(&scope, &guard).map(|guard| Guarded { guard, code }));
    Ok(())
}

/// The code inside a loop that enforces `bounds`.
fn loop_body(inner: &mut Scope, domains: &[LoopDomain], bounds: &[Row], node: usize) -> Result<Vec<ScopedCode>> {
    let mut statements = Vec::new();
    for domain in domains {
        let mut statement = domain.statement.clone();
        let own = domain.bounds.iter().filter(|row| !bounds.contains(row));
        statement.pending.extend(own.cloned().map(Constraint::inequality));
        try_retain(&mut statement.pending, |constraint| Ok(!constraint.obviously_holds_in(inner)?))?;
        statements.push(statement);
    }
    let mut body = Vec::new();
    scan_iteration(inner, statements, node, &mut body)?;
    in_scope(inner, body)
}

/// The tests that the whole body of the loop over `column` needs, and that can be hoisted before the
/// loop or into its bounds. An infinite loop also gets the outer conditions of its statements, so that
/// it is entered only if it has something to do.
fn hoist(
    inner: &Scope,
    column: usize,
    body: &[ScopedCode],
    domains: &mut [LoopDomain],
    is_infinite: bool,
) -> Result<Vec<Constraint>> {
    let entry = domains.iter().filter(|_| is_infinite).flat_map(|domain| domain.statement.pending.clone());
    let (mut hoisted, mut refused) = (Vec::new(), Vec::new());
    for test in body.iter().flat_map(|item| item.tests.clone()).chain(entry.collect::<Vec<_>>()) {
        let is_invariant = !depends_on(inner.set(), &test.row, column);
        if !(is_invariant || is_bound(inner.set(), &test.row, column))
            || hoisted.contains(&test)
            || refused.contains(&test)
        {
            continue;
        }
        let is_true_of = |domain: &mut LoopDomain| {
            let mut context = domain.context.clone();
            Constraint { row: translate(&mut context, inner.set(), &test.row, &Row::var)?, ..test }
                .holds_in(&mut context)
        };
        let is_common = try_all(body, |item| Ok(!item.passes(inner, std::slice::from_ref(&test))?.is_empty()))?
            || is_invariant && try_all(&mut *domains, is_true_of)?;
        if is_common { hoisted.push(test) } else { refused.push(test) }
    }
    Ok(hoisted)
}
