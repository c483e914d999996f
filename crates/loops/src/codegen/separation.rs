//! Separation: where to split a loop in two, instead of running all its statements in one.
//!
//! A split at a loop bound saves guards and idle iterations, but copies the code of each statement that
//! lies on both sides. So by default a loop is split only where no statement reaches as far as all
//! others, or where the loop would idle for long.

use zpoly_sets::error::Result;
use zpoly_sets::num::Row;

use super::bounds::LoopBounds;
use super::loop_domain::{LOWER, LoopDomain, UPPER, all_imply};
use super::options::{LoopOptions, LoopType, RegionOption};
use super::scheduled_domain::PathNode;
use super::scope::Scope;
use super::statement_domain::StatementDomain;
use super::stride::Stride;

/// The loop domains of `statements`, split along the regions of the options at `node` of their paths.
pub fn split_by_options<'a>(
    scope: &mut Scope,
    statements: Vec<StatementDomain<'a>>,
    node: usize,
) -> Result<Vec<LoopDomain<'a>>> {
    // All floors are imported first, so that the domains agree on their columns.
    let mut regions = Vec::new();
    for statement in &statements {
        let PathNode::Coordinate(options) = &statement.scheduled.path[node] else {
            unreachable!("the node is a coordinate")
        };
        let mut own = Vec::new();
        for (option, set) in options.iter().flat_map(|option| option.region.iter().map(move |set| (option, set))) {
            let rows: Vec<Row> = statement.import(scope, set)?.iter().flat_map(|it| it.half_spaces()).collect();
            own.push((option, rows));
        }
        regions.push(own);
    }
    let mut sorted = Vec::new();
    for (statement, regions) in statements.into_iter().zip(regions) {
        let mut domains = LoopDomain::all(scope, [StatementDomain { options: LoopOptions::default(), ..statement }])?;
        for (option, rows) in regions {
            for domain in std::mem::take(&mut domains) {
                apply_option(scope, domain, option, &rows, &mut domains)?;
            }
        }
        sorted.append(&mut domains);
    }
    Ok(sorted)
}

/// Splits `domain` by the region that `rows` bound, applies `option` inside it, and adds all parts to
/// `out`.
fn apply_option<'a>(
    scope: &Scope,
    domain: LoopDomain<'a>,
    option: &RegionOption,
    rows: &[Row],
    out: &mut Vec<LoopDomain<'a>>,
) -> Result<()> {
    let (mut inside, mut outside) = (domain.clone(), Vec::new());
    for row in rows {
        let [Some(rest), beyond] = inside.split(scope, row)? else {
            out.push(domain);
            return Ok(());
        };
        inside = rest;
        outside.extend(beyond);
    }
    let LoopOptions { loop_type, class } = &mut inside.statement.options;
    *loop_type = option.loop_type.unwrap_or(*loop_type);
    *class = option.class.clone().or(class.take());
    out.push(inside);
    out.append(&mut outside);
    Ok(())
}

/// How many more splits may nest within one coordinate. Each may double the code.
#[derive(Clone, Copy)]
pub struct SplitLimit {
    /// Splits at loop bounds. This does not limit those that the user asks for.
    bounds: usize,
    /// Splits at conditions that do not depend on the loop, which make two versions of it.
    versions: usize,
}

impl SplitLimit {
    pub const FULL: SplitLimit = SplitLimit { bounds: 2, versions: 4 };

    pub fn after(mut self, split: &Row, column: usize) -> SplitLimit {
        let left = if split.uses(column) { &mut self.bounds } else { &mut self.versions };
        *left = left.saturating_sub(1);
        self
    }
}

/// An inequality that holds in the first half and fails in the second; `None` if one loop is better.
/// `loop_type` is `None` if the domains have different options.
pub fn choose_split(
    scope: &mut Scope,
    domains: &mut [LoopDomain],
    bounds: &LoopBounds,
    loop_type: Option<LoopType>,
    limit: SplitLimit,
) -> Result<Option<Row>> {
    let column = scope.column();
    let is_infinite = |domain: &LoopDomain| domain.side(column, UPPER).next().is_none();
    let end = (0..domains.len()).find_map(|domain| bounds.own(domain, UPPER).next());
    let any_bound = || bounds.own.iter().flatten().next().cloned();
    let split = match loop_type {
        _ if domains.len() == 1 => None,
        // An infinite loop must not run for the sake of a domain that is finite.
        _ if end.is_some() && domains.iter().any(is_infinite) => end.cloned(),
        Some(LoopType::Separate) if limit.versions > 0 => unshared_condition(scope, domains)?.or_else(any_bound),
        None | Some(LoopType::Separate) => any_bound(),
        Some(LoopType::Default) if limit.bounds > 0 => default_split(scope, domains, bounds, limit.bounds)?,
        Some(_) => None,
    };
    Ok(split.map(|split| if split.sign(column) == LOWER { split.complement() } else { split }))
}

/// A condition on the outer loops and parameters that some of the domains have, but not all.
fn unshared_condition(scope: &Scope, domains: &mut [LoopDomain]) -> Result<Option<Row>> {
    for row in domains.iter().flat_map(|domain| domain.outer_conditions(scope)).collect::<Vec<_>>() {
        if !all_imply(domains, &row)? {
            return Ok(Some(row));
        }
    }
    Ok(None)
}

/// The split for a loop without options.
fn default_split(
    scope: &mut Scope,
    domains: &mut [LoopDomain],
    bounds: &LoopBounds,
    splits_left: usize,
) -> Result<Option<Row>> {
    let column = scope.column();
    if let Some(split) = split_off_single_iteration(scope, domains, bounds)? {
        return Ok(Some(split));
    }
    let outermost = [LOWER, UPPER].map(|side| bounds.outermost(side));
    if let [Some(first), Some(last)] = outermost {
        return gap(column, domains, bounds, first, last);
    }
    // Split at the bounds of one domain, so that it gets a loop of its own length. What the others have
    // beyond it goes before or after.
    let is_open = |row: &&Row| outermost[usize::from(row.sign(column) == UPPER)].is_none();
    let splits = |domain: usize| bounds.own[domain].iter().filter(is_open);
    let main =
        (0..domains.len()).min_by_key(|&domain| (domains[domain].is_single_iteration(column), splits(domain).count()));
    Ok(main.filter(|&domain| splits(domain).count() <= splits_left).and_then(|domain| splits(domain).next().cloned()))
}

/// A split that takes out a domain of one iteration, if it would spoil the stride of the others, or
/// make the loop run where an equality leaves the others nothing to do.
fn split_off_single_iteration(
    scope: &mut Scope,
    domains: &mut [LoopDomain],
    bounds: &LoopBounds,
) -> Result<Option<Row>> {
    let column = scope.column();
    let Some(point) = (0..domains.len())
        .find(|&domain| domains[domain].is_single_iteration(column) && !bounds.own[domain].is_empty())
    else {
        return Ok(None);
    };
    let mut loops: Vec<LoopDomain> =
        domains.iter().filter(|domain| !domain.is_single_iteration(column)).cloned().collect();
    let Some(first) = loops.first() else { return Ok(None) };
    let outer = first.outer_conditions(scope);
    for row in outer.iter().filter(|row| outer.contains(&-*row)) {
        if all_imply(&mut loops, row)? && !domains[point].implies(row)? {
            return Ok(Some(row.clone()));
        }
    }
    let costs_step = Stride::shared(scope, &loops)?.step > Stride::shared(scope, domains)?.step;
    Ok(costs_step.then(|| bounds.own[point][0].clone()))
}

/// An upper bound of the `first` domain, if the idle stretch from there to the start of the `last` has
/// no constant limit.
fn gap(
    column: usize,
    domains: &mut [LoopDomain],
    bounds: &LoopBounds,
    first: usize,
    last: usize,
) -> Result<Option<Row>> {
    if bounds.own.iter().any(Vec::is_empty) {
        return Ok(None);
    }
    for (end, start) in bounds.own(first, UPPER).flat_map(|end| bounds.own(last, LOWER).map(move |start| (end, start)))
    {
        let mut between = end.complement();
        between.eliminate(column, &start.complement());
        if domains[first].context.relaxation().maximum(&between)?.is_none() {
            return Ok(Some(end.clone()));
        }
    }
    Ok(None)
}
