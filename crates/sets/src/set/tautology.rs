//! Undoes a split into cases that says nothing, as in `i < n and (m >= 0 or m < 0)`.
//!
//! Such disjuncts differ only in their bounds on one form, and those bounds leave no value of it out.
//! The test compares spellings, so it needs no solver.

use super::Conjunct;
use crate::num::Row;
use crate::solve::System;

/// Replaces the cases of one such split by what they share, and gives that. `sets` are in normal form.
pub(super) fn take_exhaustive_cases(sets: &mut Vec<Conjunct>) -> Option<Conjunct> {
    let (cases, shared) = sets.iter().enumerate().find_map(|(index, set)| {
        let is_only_bound = |row: &&Row| !set.inequalities().iter().any(|other| other.is_opposite(row));
        let is_upper = |row: &&Row| row.last().is_some_and(|last| row.sign(last) < 0);
        let mut ends = set.inequalities().iter().filter(is_upper).filter(is_only_bound);
        ends.find_map(|end| Some((cases_from(sets, index, end)?, without_bounds_on(set, end))))
    })?;
    let mut index = 0;
    sets.retain(|_| {
        index += 1;
        !cases.contains(&(index - 1))
    });
    Some(shared)
}

/// Disjuncts that are like the `first` but for their bounds on the form that `end` bounds from above, and that
/// between them reach all its higher values.
fn cases_from(sets: &[Conjunct], first: usize, end: &Row) -> Option<Vec<usize>> {
    let is_like_first = |set: &Conjunct| {
        set.existentials() == 0
            && set.floors() == sets[first].floors()
            && others(set.equalities(), end).eq(others(sets[first].equalities(), end))
            && others(set.inequalities(), end).eq(others(sets[first].inequalities(), end))
    };
    let mut alike = Vec::from_iter((0..sets.len()).filter(|&index| index != first && is_like_first(&sets[index])));
    let (mut cases, mut reach) = (vec![first], end.offset());
    loop {
        // The constant of the lower or the upper bound that a disjunct has.
        let bound = |index: usize, is_side: fn(&Row, &Row) -> bool| {
            sets[index].system().half_spaces().find(|row| is_side(row, end)).map(|row| row.offset())
        };
        let leaves_no_gap = |&index: &usize| bound(index, Row::is_opposite).is_none_or(|start| -start <= &reach + 1);
        let next = alike.remove(alike.iter().position(leaves_no_gap)?);
        cases.push(next);
        match bound(next, Row::is_parallel) {
            Some(further) => reach = reach.max(further),
            None => return (sets[first].existentials() == 0).then_some(cases),
        }
    }
}

/// The rows that are no bound on the form of `bound`.
fn others<'a>(rows: &'a [Row], bound: &'a Row) -> impl Iterator<Item = &'a Row> {
    rows.iter().filter(|row| !row.is_parallel(bound) && !row.is_opposite(bound))
}

fn without_bounds_on(set: &Conjunct, bound: &Row) -> Conjunct {
    let kept = |rows| others(rows, bound).cloned().collect();
    set.with_system(System { equalities: kept(set.equalities()), inequalities: kept(set.inequalities()) })
}
