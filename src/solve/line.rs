//! The lines of a simplex tableau, and the steps that all simplex methods here share.
//!
//! A *line* is an affine form in the tableau's columns over a positive denominator, which it
//! keeps in its first column. Its constant term gives its value at the sample.

use std::ops::Range;

use smallvec::SmallVec;

use crate::num::{Int, Ratio, Row};

/// Where a line keeps its denominator.
pub(super) const DENOMINATOR: usize = 0;

pub(super) fn value(line: &Row) -> Ratio {
    Ratio::new(line.offset(), line.get(DENOMINATOR))
}

/// The line of `form`, from the lines of its `variables`.
#[inline]
pub(super) fn express(form: &Row, variables: &[Row]) -> Row {
    let (mut line, mut denominator) = (Row::constant(form.offset()), Int::ONE);
    for (variable, coefficient) in form.terms() {
        let theirs = &variables[variable];
        let their_denominator = theirs.get(DENOMINATOR);
        if their_denominator == denominator {
            line.add_scaled(&coefficient, theirs);
        } else {
            let common = denominator.gcd(&their_denominator);
            let scale = their_denominator.div_floor(&common);
            line.combine(&scale, &(coefficient * denominator.div_floor(&common)), theirs);
            denominator *= scale;
        }
    }
    let is_whole = denominator.is_one();
    line.set(DENOMINATOR, denominator);
    if !is_whole {
        line.reduce();
    }
    line
}

/// Solves `unknown = line` for `column`: the line of that column, with the unknown in its place.
pub(super) fn solve_line(mut line: Row, column: usize) -> Row {
    let (denominator, coefficient) = (line.get(DENOMINATOR), line.get(column));
    if coefficient.is_positive() {
        line.negate();
        line.set(DENOMINATOR, coefficient);
        line.set(column, denominator);
    } else {
        line.set(DENOMINATOR, -coefficient);
        line.set(column, -denominator);
    }
    line
}

/// Replaces `column` by the line `solved` in each of `lines`.
#[inline]
pub(super) fn substitute_line<'a>(lines: impl Iterator<Item = &'a mut Row>, column: usize, solved: &Row) {
    let mut change = solved.clone();
    let scale = change.take(DENOMINATOR);
    change.add_term(column, &-&scale);
    lines.filter(|line| line.uses(column)).for_each(|line| {
        line.combine(&scale, &line.get(column), &change);
        if !line.get(DENOMINATOR).is_one() {
            line.reduce();
        }
    });
}

/// The lexicographic dual pivot rule: of the `columns` that raise `line`, the one that raises
/// the `objectives` least for it.
pub(super) fn cheapest_rising_column(line: &Row, columns: Range<usize>, objectives: &[Row]) -> Option<usize> {
    let mut rising: SmallVec<[usize; 16]> =
        line.columns().filter(|column| columns.contains(column) && line.sign(*column) > 0).collect();
    for objective in objectives {
        if rising.len() <= 1 {
            break;
        }
        if rising.iter().any(|&column| objective.uses(column)) {
            let by_effect =
                |a: usize, b: usize| (objective.get(a) * line.get(b)).cmp(&(objective.get(b) * line.get(a)));
            let least = rising.iter().copied().min_by(|&a, &b| by_effect(a, b))?;
            rising.retain(|column| by_effect(*column, least).is_eq());
        }
    }
    rising.first().copied()
}

/// Gomory's cut for a `line` that has to be an integer. At the sample its numerator is `shortfall` below a
/// multiple of its denominator, so the fractional parts of its `columns` must make up at least that.
pub(super) fn gomory_cut(line: &Row, columns: Range<usize>, shortfall: &Row) -> Row {
    let denominator = line.get(DENOMINATOR);
    let terms = line.terms().filter(|(column, _)| columns.contains(column));
    let mut cut = Row::from_terms(terms.map(|(column, value)| (column, value.mod_floor(&denominator)))) - shortfall;
    cut.set(DENOMINATOR, denominator);
    cut.reduce();
    cut
}

/// Whether no column lowers the line.
pub(super) fn never_falls(line: &Row) -> bool {
    line.columns().all(|column| line.sign(column) > 0)
}

pub(super) fn negate_line(line: &mut Row) {
    let denominator = line.get(DENOMINATOR);
    line.negate();
    line.set(DENOMINATOR, denominator);
}

/// Turns the line of `s` into that of `-s - 1`.
pub(super) fn complement_line(line: &mut Row) {
    negate_line(line);
    line.add_offset(&-line.get(DENOMINATOR));
}
