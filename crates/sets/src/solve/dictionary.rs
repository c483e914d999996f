//! The dictionary of a simplex tableau, and the steps that all simplex methods here share.
//!
//! An *equation* is an affine form in the tableau's columns over a positive denominator, which it
//! keeps in its first column. Its constant term gives its value at the sample.

use std::ops::Range;

use smallvec::SmallVec;

use crate::num::{Int, Ratio, Row};

/// Where an equation keeps its denominator, as the fractions of [`Row::compose_fractions`] do.
pub(super) const DENOMINATOR: usize = 0;

pub(super) fn value(equation: &Row) -> Ratio {
    Ratio::new(equation.offset(), equation.get(DENOMINATOR))
}

/// Solves `unknown = equation` for `column`: the equation of that column, with the unknown in its place.
pub(super) fn solve_equation(mut equation: Row, column: usize) -> Row {
    let (denominator, coefficient) = (equation.get(DENOMINATOR), equation.get(column));
    if coefficient.is_positive() {
        equation.negate();
        equation.set(DENOMINATOR, coefficient);
        equation.set(column, denominator);
    } else {
        equation.set(DENOMINATOR, -coefficient);
        equation.set(column, -denominator);
    }
    equation
}

/// The replacement of a column by its equation.
pub(super) struct Substitution {
    column: usize,
    /// The denominator of that equation.
    scale: Int,
    /// Its numerator, less `scale` times the column.
    change: Row,
}

impl Substitution {
    #[inline]
    pub fn new(column: usize, solved: &Row) -> Substitution {
        let mut change = solved.clone();
        let scale = change.take(DENOMINATOR);
        change.add_term(column, &-&scale);
        Substitution { column, scale, change }
    }

    #[inline(always)]
    pub fn apply<'a>(&self, equations: impl IntoIterator<Item = &'a mut Row>) {
        for equation in equations {
            if equation.uses(self.column) {
                equation.combine_fraction(&self.scale, self.column, &self.change);
            }
        }
    }
}

/// The lexicographic dual pivot rule: of the `columns` that raise `equation`, the one that raises
/// the `objectives` least for it.
pub(super) fn cheapest_rising_column(equation: &Row, columns: Range<usize>, objectives: &[Row]) -> Option<usize> {
    let mut rising: SmallVec<[usize; 16]> =
        equation.positive_columns().filter(|column| columns.contains(column)).collect();
    for objective in objectives.iter().filter(|objective| objective.may_share_column_after(equation, DENOMINATOR)) {
        if rising.len() <= 1 {
            break;
        }
        if rising.iter().any(|&column| objective.uses(column)) {
            let by_effect =
                |a: usize, b: usize| (objective.get(a) * equation.get(b)).cmp(&(objective.get(b) * equation.get(a)));
            let least = rising.iter().copied().min_by(|&a, &b| by_effect(a, b))?;
            rising.retain(|column| by_effect(*column, least).is_eq());
        }
    }
    rising.first().copied()
}

/// Gomory's cut for a `equation` that has to be an integer. At the sample its numerator is `shortfall` below a
/// multiple of its denominator, so the fractional parts of its `columns` must make up at least that.
pub(super) fn gomory_cut(equation: &Row, columns: Range<usize>, shortfall: &Row) -> Row {
    let denominator = equation.get(DENOMINATOR);
    let terms = equation.terms().filter(|(column, _)| columns.contains(column));
    let mut cut = Row::from_terms(terms.map(|(column, value)| (column, value.mod_floor(&denominator)))) - shortfall;
    cut.set(DENOMINATOR, denominator);
    cut.reduce();
    cut
}

pub(super) fn negate_equation(equation: &mut Row) {
    let denominator = equation.get(DENOMINATOR);
    equation.negate();
    equation.set(DENOMINATOR, denominator);
}

/// Turns the equation of `s` into that of `-s - 1`.
pub(super) fn complement_equation(equation: &mut Row) {
    negate_equation(equation);
    equation.add_offset(&-equation.get(DENOMINATOR));
}
