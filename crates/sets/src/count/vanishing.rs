//! Whether a quasi-polynomial is 0 at every integer point of a conjunct.
//!
//! With the floors as further variables this asks about a polynomial on a polyhedron. Once the
//! equalities are substituted, a polyhedron in which no constraint is bounded holds cubes of every
//! size, so only the zero polynomial vanishes on it. Any other is cut into slices along a bounded
//! constraint, such as the remainder of a floor. Two floors of one form differ by 0 or 1, however long their period
//! is, and often that is all that the polynomial needs to know.

use super::{Polynomial, Quasi};
use crate::budget;
use crate::error::{Error, Result};
use crate::num::{Int, Row};
use crate::set::{Conjunct, Floor};

/// How many slices of a conjunct the cheap test looks at.
const FEW_SLICES: usize = 16;
/// How many the exact test looks at before it gives an error.
const MOST_SLICES: usize = 200_000;

/// Whether a few slices show `function` to be 0 throughout `domain`.
pub fn obviously_vanishes(function: &Quasi, domain: &[Conjunct]) -> Result<bool> {
    for set in domain {
        if !vanishes_within(function, set, &mut { FEW_SLICES })? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether `function` is 0 throughout `set`, which has no existentials.
pub fn vanishes(function: &Quasi, set: &Conjunct) -> Result<bool> {
    let mut slices = MOST_SLICES;
    match vanishes_within(function, set, &mut slices)? {
        false if slices == 0 => Err(Error::too_large(format!(
            "the polynomials differ in form, and {MOST_SLICES} cases do not settle whether they are equal"
        ))
        .with_help("compare their values on a finite set, with `@`")),
        verdict => Ok(verdict),
    }
}

/// Says `false` once the `slices` are used up.
fn vanishes_within(function: &Quasi, set: &Conjunct, slices: &mut usize) -> Result<bool> {
    if function.polynomial().is_zero() {
        return Ok(function.is_zero() || set.is_empty()?);
    }
    let mut frame = set.clone();
    let polynomial = function.within(&mut frame);
    vanishes_on(polynomial, Conjunct::new(frame.width(), frame.flattened()), &gaps_between_floors(&frame), slices)
}

/// The difference between each floor and the one before it that has the same form and denominator.
fn gaps_between_floors(set: &Conjunct) -> Vec<Row> {
    let gap = |(column, floor): (usize, &Floor)| {
        let is_alike = |it: &Floor| it.denominator == floor.denominator && it.numerator.is_parallel(&floor.numerator);
        let earlier = set.floors()[..column - set.dims()].iter().rposition(is_alike)?;
        Some(Row::var(column) - Row::var(set.dims() + earlier))
    };
    set.floor_columns().filter_map(gap).collect()
}

/// The same function and set, with their floors as further dimensions.
pub fn without_floors(function: &Quasi, set: &Conjunct) -> (Polynomial, Conjunct) {
    let mut set = set.clone();
    let polynomial = function.within(&mut set);
    (polynomial, Conjunct::new(set.width(), set.flattened()))
}

/// `set`, which has no floors, reduced and with a witness, and `polynomial` without the columns that
/// its equalities define; `None` if the set is empty.
pub fn solved(polynomial: Polynomial, set: Conjunct) -> Result<Option<(Polynomial, Conjunct)>> {
    let Some(set) = set.reduced()?.map(Conjunct::if_nonempty).transpose()?.flatten() else {
        return Ok(None);
    };
    Ok(Some((without_pivots(polynomial, &set)?, set)))
}

fn without_pivots(polynomial: Polynomial, set: &Conjunct) -> Result<Polynomial> {
    set.equalities().iter().try_fold(polynomial, |polynomial, row| polynomial.eliminated(row.width() - 1, row))
}

fn vanishes_on(polynomial: Polynomial, set: Conjunct, gaps: &[Row], slices: &mut usize) -> Result<bool> {
    // The equalities that are in sight often settle it without linear programming.
    let Some(set) = set.simplified() else { return Ok(true) };
    let polynomial = without_pivots(polynomial, &set)?;
    if polynomial.is_zero() {
        return Ok(true);
    }
    let Some((polynomial, set)) = solved(polynomial, set)? else { return Ok(true) };
    if set.witness().is_some_and(|point| !polynomial.at(point).is_zero()) {
        return Ok(false);
    }
    if polynomial.is_zero() {
        return Ok(true);
    }
    let Some((last, row)) = thinnest_direction(&set, gaps)? else {
        return Ok(false);
    };
    let mut value = Int::ZERO;
    while value <= last {
        budget::check()?;
        let Some(left) = slices.checked_sub(1) else { return Ok(false) };
        *slices = left;
        let mut slice = set.clone();
        slice.add_equality(&row - &value);
        if !vanishes_on(polynomial.clone(), slice, gaps, slices)? {
            return Ok(false);
        }
        value += 1;
    }
    Ok(true)
}

/// A form that is not constant on `set` and runs from 0 to as little as can be found, after that end.
/// A column that was a floor moves in fewer steps than the inequalities on its multiple.
fn thinnest_direction(set: &Conjunct, gaps: &[Row]) -> Result<Option<(Int, Row)>> {
    let Some(mut tableau) = set.tableau()? else { return Ok(None) };
    let mut bounded = Vec::new();
    for row in set.inequalities() {
        bounded.extend(tableau.maximum(row)?.map(|most| (most.floor(), row.clone())));
    }
    for form in (0..set.dims()).map(Row::var).chain(gaps.iter().cloned()) {
        let mut rest = form.clone();
        set.system().reduce(&mut rest);
        if !rest.is_constant()
            && let (Some(least), Some(most)) = tableau.integer_range(&form)?
        {
            bounded.push((most - &least, form - &least));
        }
    }
    Ok(bounded.into_iter().min())
}

/// A few points of `set`: its witness, and those of a short walk from there. Most functions
/// that differ on a set differ at one of these.
pub fn probes(set: &Conjunct) -> Vec<Row> {
    let Some(witness) = set.witness() else { return Vec::new() };
    let (mut points, mut point) = (vec![witness.clone()], witness.clone());
    for strides in [[12, -12, 3, -3], [5, -5, 1, -1]] {
        for dim in 0..set.dims() {
            let mut moved = strides.iter().map(|&stride| &point + Row::from_terms([(dim, stride.into())]));
            if let Some(next) = moved.find(|next| set.obviously_holds(next)) {
                point = next;
            }
        }
        if points.last() != Some(&point) {
            points.push(point.clone());
        }
    }
    points.reverse();
    points
}
