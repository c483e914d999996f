//! Guards: the conditions that no loop enforces.
//!
//! Code travels outwards with its guard still open, so that the guard can leave each loop that it
//! does not depend on. Where it stops, neighbours that share a test get one `if`, and those that
//! exclude it get the `else`.

use std::collections::VecDeque;

use super::expression::condition;
use super::program::{Condition, Statement};
use super::scope::{Constraint, Scope, assume, export, import, innermost, try_all, try_retain};
use crate::budget;
use crate::error::Result;
use crate::num::Row;
use crate::set::Conjunct;
use crate::solve::Context;

/// Tests nest at most this deep between two loops.
const NESTING: usize = 24;

/// Code that may run only where its guard holds. The guard has floors of its own.
pub struct Guarded {
    pub guard: Conjunct,
    pub code: Vec<Statement>,
}

impl Guarded {
    pub fn always(code: Vec<Statement>) -> Guarded {
        Guarded { guard: Conjunct::universe(0), code }
    }
}

/// Guarded code in the columns of one scope.
pub struct Item {
    pub tests: Vec<Constraint>,
    pub code: Vec<Statement>,
}

pub fn items(scope: &mut Scope, list: Vec<Guarded>) -> Result<Vec<Item>> {
    let item = |Guarded { guard, code }| Ok(Item { tests: import(scope, &guard, &Row::var)?, code });
    list.into_iter().map(item).collect()
}

/// The fewest and outermost constraints that say the same in `scope`; `None` if they never hold there.
pub fn minimal(scope: &mut Scope, mut tests: Vec<Constraint>) -> Result<Option<Vec<Constraint>>> {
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
    tests.sort_by_cached_key(|test| (innermost(scope.set(), &test.row), test.row.width(), !test.is_equality));
}

/// The scope with these tests passed; `None` if no point passes them.
fn inside(scope: &Context, tests: &[Constraint]) -> Result<Option<Context>> {
    let mut inside = scope.clone();
    Ok((assume(&mut inside, tests)? && !inside.is_empty()?).then_some(inside))
}

impl Item {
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
pub fn close(scope: &Scope, items: Vec<Item>) -> Result<Vec<Statement>> {
    if items.iter().all(|item| item.tests.is_empty()) {
        return Ok(items.into_iter().flat_map(|item| item.code).collect());
    }
    close_within(&mut scope.clone(), items, NESTING)
}

fn close_within(scope: &mut Scope, mut items: Vec<Item>, nesting: usize) -> Result<Vec<Statement>> {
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
fn branch(scope: &Scope, first: Item, next: &mut VecDeque<Item>, nesting: usize) -> Result<Vec<Statement>> {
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
    let then = close_within(&mut passed, then, nesting)?;
    let otherwise = if otherwise.is_empty() { Vec::new() } else { close_else(scope, &tests, otherwise, nesting)? };
    Ok(join(Condition::All(conditions), then, otherwise))
}

/// The code of `items`, for a place where one of `tests` has failed.
fn close_else(scope: &Scope, tests: &[Constraint], mut items: Vec<Item>, nesting: usize) -> Result<Vec<Statement>> {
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
    close_within(&mut failed, items, nesting)
}

/// An `if`. Branches that do the same become one.
fn join(condition: Condition, then: Vec<Statement>, mut otherwise: Vec<Statement>) -> Vec<Statement> {
    if then == otherwise {
        return then;
    }
    if let [Statement::If { condition: second, then: same, .. }] = &mut otherwise[..]
        && *same == then
    {
        *second = Condition::Any(vec![condition, second.clone()]);
        return otherwise;
    }
    vec![Statement::If { condition, then, otherwise }]
}
