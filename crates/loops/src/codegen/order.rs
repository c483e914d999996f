//! Which domains can have loops of their own, and in what order.
//!
//! One domain *follows* another if, within one iteration of the enclosing loops, one of its instances
//! runs after one of the other's. The groups are the strongly connected components of this relation, so
//! that only domains that interleave share a loop.

use std::sync::Arc;

use zpoly_sets::budget;
use zpoly_sets::digraph::Digraph;
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::solve::Context;
use zpoly_sets::sorting::Sorting;

use super::constraint::assume;
use super::loop_domain::LoopDomain;
use super::options::LoopType;
use super::scheduled_domain::PathNode;
use super::scope::Scope;
use super::statement_domain::StatementDomain;

/// The domains in groups that can run one after the other. `node` is the coordinate's place in the
/// paths.
pub fn groups<'a>(scope: &Scope, domains: Vec<LoopDomain<'a>>, node: usize) -> Result<Vec<Vec<LoopDomain<'a>>>> {
    let mut groups = Vec::new();
    for interval in constant_intervals(domains)? {
        groups.append(&mut components(scope, interval, node)?);
    }
    Ok(groups)
}

/// The domains, sorted into intervals of the iterator that constants separate. This spares comparing
/// all pairs of a long sequence.
fn constant_intervals(domains: Vec<LoopDomain>) -> Result<Vec<Vec<LoopDomain>>> {
    if domains.len() < 2 || domains.iter().any(is_atomic) {
        return Ok(vec![domains]);
    }
    let mut ranges = Vec::new();
    for (position, mut domain) in domains.into_iter().enumerate() {
        ranges.push((domain.context.relaxation().integer_range(domain.statement.current())?, position, domain));
    }
    ranges.order_by(|((a, _), ..), ((b, _), ..)| a.cmp(b));
    let (mut places, mut reach): (Vec<(usize, usize, LoopDomain)>, Option<Int>) = (Vec::new(), None);
    for ((least, most), position, domain) in ranges {
        let is_apart = places.is_empty() || reach.is_some() && reach < least;
        reach = if is_apart { most } else { reach.zip(most).map(|(reach, most)| reach.max(most)) };
        places.push((places.last().map_or(0, |last| last.0 + usize::from(is_apart)), position, domain));
    }
    places.order_by_key(|&(interval, position, _)| (interval, position));
    let mut constant_intervals = vec![Vec::new(); places.last().map_or(0, |last| last.0 + 1)];
    places.into_iter().for_each(|(interval, _, domain)| constant_intervals[interval].push(domain));
    Ok(constant_intervals)
}

fn is_atomic(domain: &LoopDomain) -> bool {
    domain.statement.options.loop_type == LoopType::Atomic
}

fn components<'a>(scope: &Scope, domains: Vec<LoopDomain<'a>>, node: usize) -> Result<Vec<Vec<LoopDomain<'a>>>> {
    if domains.len() < 2 {
        return Ok(domains.into_iter().map(|domain| vec![domain]).collect());
    }
    let (mut groups, mut arcs): (Vec<Vec<LoopDomain>>, _) = (Vec::new(), Vec::new());
    for domain in domains {
        let mut verdicts = Vec::new();
        for group in &groups {
            let mut follows = [false; 2];
            for other in group {
                budget::check()?;
                compare(scope, [&domain, other], node, &mut follows)?;
                if follows == [true; 2] {
                    break;
                }
            }
            verdicts.push(follows);
        }
        // Joining a group at once keeps the number of comparisons low where many domains interleave.
        let home = verdicts.iter().position(|follows| *follows == [true; 2]).unwrap_or(groups.len());
        groups.resize(groups.len().max(home + 1), Vec::new());
        groups[home].push(domain);
        for (other, [is_later, is_earlier]) in verdicts.into_iter().enumerate() {
            arcs.extend(is_later.then_some((other, home)).into_iter().chain(is_earlier.then_some((home, other))));
        }
    }
    let components = Digraph::new(groups.len(), arcs).components();
    let mut take = |component: Vec<usize>| component.iter().flat_map(|&at| std::mem::take(&mut groups[at])).collect();
    Ok(components.into_iter().map(&mut take).collect())
}

/// Notes in `follows` whether the first domain follows the second, and whether the second follows the
/// first.
fn compare(scope: &Scope, [a, b]: [&LoopDomain; 2], node: usize, follows: &mut [bool; 2]) -> Result<()> {
    // `atomic` wants all of a statement in one loop.
    if is_atomic(a)
        && a.statement.options == b.statement.options
        && Arc::ptr_eq(&a.statement.scheduled.path, &b.statement.scheduled.path)
    {
        *follows = [true; 2];
        return Ok(());
    }
    let (mut apart, mut other) = (a.context.clone(), b.to_statement());
    other.substitute(scope, &mut apart, &Row::var(scope.column() + 1))?;
    if !assume(&mut apart, &other.pending)? {
        return Ok(());
    }
    let gap = a.statement.current() - other.current();
    if !note_gap(&mut apart, &gap, follows)? {
        return Ok(());
    }
    if a.statement.scheduled.keeps_iterations_whole {
        *follows = [true; 2];
        return Ok(());
    }
    compare_inside(scope, apart, [a.statement.clone(), other], node + 1, follows)
}

/// Notes whether `gap`, the difference of two coordinates, can be positive and whether it can be
/// negative. Then assumes that it is zero, and tells whether the inner coordinates still have to be
/// compared.
fn note_gap(context: &mut Context, gap: &Row, follows: &mut [bool; 2]) -> Result<bool> {
    if gap.is_zero() {
        return Ok(true);
    }
    follows[0] = follows[0] || context.admits(&(gap - 1))?;
    follows[1] = follows[1] || context.admits(&(-gap - 1))?;
    Ok(*follows != [true; 2] && context.assume_zero(gap.clone())? && !context.is_empty()?)
}

/// Compares the inner coordinates of two statements whose times are equal before `node`.
fn compare_inside(
    scope: &Scope,
    mut context: Context,
    mut statements: [StatementDomain; 2],
    node: usize,
    follows: &mut [bool; 2],
) -> Result<()> {
    let mut column = scope.column() + 1;
    let paths = statements.each_ref().map(|statement| &statement.scheduled.path[node..]);
    for steps in paths[0].iter().zip(paths[1]) {
        match steps {
            (PathNode::Statement(_), _) => break,
            (PathNode::Position(a), PathNode::Position(b)) if a != b => {
                follows[usize::from(a < b)] = true;
                break;
            }
            (PathNode::Coordinate(_), _) => {
                let mut gap = Row::zero();
                for statement in &mut statements {
                    let value = match statement.fixed_value(scope.params) {
                        Some(value) => value,
                        None => {
                            column += 1;
                            let constraints = statement.next_constraints(&mut context, scope.params, column)?;
                            if !assume(&mut context, &constraints)? {
                                return Ok(());
                            }
                            Row::var(column)
                        }
                    };
                    gap = &value - gap;
                    statement.values.push(value);
                }
                if !note_gap(&mut context, &-gap, follows)? {
                    break;
                }
            }
            _ => {}
        }
    }
    Ok(())
}
