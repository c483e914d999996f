//! Guards: the conditions that no loop enforces.
//!
//! Generated code keeps its guard as a set, so that the guard can be hoisted out of each loop that it
//! does not depend on. Only then does it become an `if`. Neighbours that share a test share the `if`,
//! and those that contradict the test go into its `else`.

use std::collections::VecDeque;

use zpoly_sets::budget;
use zpoly_sets::error::Result;
use zpoly_sets::fallible::{try_all, try_retain};
use zpoly_sets::num::Row;
use zpoly_sets::set::Conjunct;
use zpoly_sets::solve::Context;
use zpoly_sets::sorting::Sorting;

use super::constraint::{Constraint, assume, export, import, innermost};
use super::expression::condition;
use super::program::{AstNode, Condition};
use super::scope::Scope;

/// `if` statements nest at most this deep between two loops, which limits the recursion on long chains
/// of cases.
const MAX_NESTING: usize = 24;

/// Code that may run only where its guard holds. The guard has floors of its own.
pub struct Guarded {
    pub guard: Conjunct,
    pub code: Vec<AstNode>,
}

impl Guarded {
    pub fn always(code: Vec<AstNode>) -> Guarded {
        Guarded { guard: Conjunct::universe(0), code }
    }
}

/// Guarded code whose guard is in the columns of one scope, so that it can be compared with its
/// neighbours'.
pub struct ScopedCode {
    pub tests: Vec<Constraint>,
    pub code: Vec<AstNode>,
}

pub fn in_scope(scope: &mut Scope, list: Vec<Guarded>) -> Result<Vec<ScopedCode>> {
    let item = |Guarded { guard, code }| Ok(ScopedCode { tests: import(scope, &guard, &Row::var)?, code });
    list.into_iter().map(item).collect()
}

/// Constraints that say the same as `tests` within `scope`, with none redundant and outer ones
/// preferred; `None` if they never hold there.
pub fn minimal_guard(scope: &mut Scope, mut tests: Vec<Constraint>) -> Result<Option<Vec<Constraint>>> {
    try_retain(&mut tests, |test| Ok(!test.holds_in(scope)?))?;
    if tests.is_empty() {
        return Ok(Some(tests));
    }
    let Some(simple) = export(scope, &tests) else { return Ok(None) };
    tests = import(scope, &simple, &Row::var)?;
    if inside(scope, &tests)?.is_none() {
        return Ok(None);
    }
    sort(scope, &mut tests);
    for index in (0..tests.len()).rev() {
        let test = tests.remove(index);
        let mut rest = Context::clone(scope);
        if assume(&mut rest, &tests)? && !test.holds_in(&mut rest)? {
            tests.insert(index, test);
        }
    }
    Ok(Some(tests))
}

/// The outermost first, and of those the simplest.
fn sort(scope: &Scope, tests: &mut [Constraint]) {
    tests.order_by_cached_key(|test| (innermost(scope.set(), &test.row), test.row.width(), !test.is_equality));
}

/// The scope with these tests passed; `None` if no point passes them.
fn inside(scope: &Context, tests: &[Constraint]) -> Result<Option<Context>> {
    let mut inside = scope.clone();
    Ok((assume(&mut inside, tests)? && !inside.is_empty()?).then_some(inside))
}

impl ScopedCode {
    /// Those of `tests` that hold wherever this code runs.
    pub fn passes(&self, scope: &Scope, tests: &[Constraint]) -> Result<Vec<Constraint>> {
        let mut passed = tests.to_vec();
        if self.tests.is_empty() {
            passed.clear();
        } else if !tests.iter().all(|test| self.tests.contains(test))
            && let Some(mut inside) = inside(scope, &self.tests)?
        {
            try_retain(&mut passed, |test| test.holds_in(&mut inside))?;
        }
        Ok(passed)
    }
}

/// The code of `items`, with its guards as `if` statements.
pub fn insert_ifs(scope: &Scope, items: Vec<ScopedCode>) -> Result<Vec<AstNode>> {
    if items.iter().all(|item| item.tests.is_empty()) {
        return Ok(items.into_iter().flat_map(|item| item.code).collect());
    }
    insert_nested_ifs(&mut scope.clone(), items, MAX_NESTING)
}

fn insert_nested_ifs(scope: &mut Scope, mut items: Vec<ScopedCode>, nesting: usize) -> Result<Vec<AstNode>> {
    for item in &mut items {
        try_retain(&mut item.tests, |test| Ok(!test.holds_in(scope)?))?;
    }
    let (mut items, mut code) = (VecDeque::from(items), Vec::new());
    while let Some(mut first) = items.pop_front() {
        budget::check()?;
        if first.tests.is_empty() {
            code.append(&mut first.code);
        } else {
            code.extend(branch(scope, first, &mut items, nesting)?);
        }
    }
    Ok(code)
}

/// The `if` around `first`, which takes in as many of the `next` items as it can.
fn branch(scope: &Scope, first: ScopedCode, next: &mut VecDeque<ScopedCode>, nesting: usize) -> Result<Vec<AstNode>> {
    let (mut tests, mut then) = (first.tests.clone(), vec![first]);
    while let Some(item) = next.front().filter(|_| nesting > 0) {
        let passed = item.passes(scope, &tests)?;
        if passed.is_empty() {
            break;
        }
        tests = passed;
        then.extend(next.pop_front());
    }
    sort(scope, &mut tests);
    let (mut passed, mut conditions) = (scope.clone(), Vec::new());
    for test in &tests {
        conditions.push(condition(&mut passed, test)?);
        if !assume(&mut passed, [test])? {
            return Ok(Vec::new());
        }
    }
    let mut otherwise = Vec::new();
    while let Some(item) = next.front().filter(|item| nesting > 0 && !item.tests.is_empty()) {
        if inside(&passed, &item.tests)?.is_some() {
            break;
        }
        otherwise.extend(next.pop_front());
    }
    let nesting = nesting.saturating_sub(1);
    let then = insert_nested_ifs(&mut passed, then, nesting)?;
    let otherwise = if otherwise.is_empty() { Vec::new() } else { else_branch(scope, &tests, otherwise, nesting)? };
    Ok(join(Condition::All(conditions), then, otherwise))
}

/// The code of `items`, for a place where one of `tests` has failed.
fn else_branch(
    scope: &Scope,
    tests: &[Constraint],
    mut items: Vec<ScopedCode>,
    nesting: usize,
) -> Result<Vec<AstNode>> {
    let mut failures = Vec::new();
    for row in tests.iter().flat_map(Constraint::half_spaces) {
        failures.extend(scope.case(row.complement())?);
    }
    for item in &mut items {
        try_retain(&mut item.tests, |test| Ok(!try_all(&mut failures, |failure| test.holds_in(failure))?))?;
    }
    let mut failed = scope.clone();
    if let [_] = failures[..] {
        *failed = failures.remove(0);
    }
    insert_nested_ifs(&mut failed, items, nesting)
}

/// An `if`. Branches with the same code are merged.
fn join(condition: Condition, then: Vec<AstNode>, mut otherwise: Vec<AstNode>) -> Vec<AstNode> {
    if then == otherwise {
        return then;
    }
    if let [AstNode::If { condition: second, then: same, .. }] = &mut otherwise[..]
        && *same == then
    {
        *second = Condition::Any(vec![condition, second.clone()]);
        return otherwise;
    }
    vec![AstNode::If { condition, then, otherwise }]
}
