//! Shorter spellings of a quasi-polynomial on a domain.
//!
//! The domain's equalities go in, and so do the floors and remainders that it fixes. Floors that
//! repeat with one period are rewritten [in steps](super::steps). On a few values of one variable,
//! a polynomial through them may be shorter still.

use super::steps::{cycles, in_steps};
use super::vanishing::{obviously_vanishes, probes};
use super::{Polynomial, Quasi};
use crate::error::Result;
use crate::num::{Int, Ratio, Row};
use crate::set::Conjunct;
use crate::solve::Context;
use crate::sorting::Sorting;

/// The most values that a polynomial is laid through.
const FEW_VALUES: usize = 12;

/// A function that is no longer than `function`, and equal to it on `domain`.
pub fn shortest_on(function: &Quasi, domain: &[Conjunct]) -> Result<Quasi> {
    let Some((first, others)) = domain.split_first() else { return Ok(function.clone()) };
    let shorter = |best: Quasi, other: Quasi| if other.size() < best.size() { other } else { best };
    // What holds on the first disjunct is checked on the others.
    let checked = |best: Quasi, other: Quasi| -> Result<Quasi> {
        let is_better =
            other.size() < best.size() && (others.is_empty() || obviously_vanishes(&other.minus(&best)?, others)?);
        Ok(if is_better { other } else { best })
    };
    let mut best = function.clone();
    if !first.equalities().is_empty() {
        best = checked(best, first.equalities().iter().try_fold(function.clone(), |f, row| f.on_hyperplane(row))?)?;
        for equality in first.equalities() {
            best = checked(best.clone(), best.on_hyperplane(equality)?)?;
        }
    }
    if !best.floors().is_empty() {
        best = checked(best.clone(), without_fixed_floors(&best, first)?)?;
        for cycle in cycles(&best) {
            best = in_steps(&best, &cycle)?.into_iter().fold(best, shorter);
        }
    }
    Ok(interpolated(&best, domain)?.into_iter().fold(best, shorter))
}

/// Replaces each floor that has one value or one remainder on `set`.
fn without_fixed_floors(function: &Quasi, set: &Conjunct) -> Result<Quasi> {
    let mut polynomial = function.polynomial().clone();
    let points = probes(set);
    for (index, floor) in function.floors().iter().enumerate().rev() {
        let column = function.dims() + index;
        for form in [Row::var(column), floor.remainder(column)] {
            let measure = function.with_polynomial((&form).into());
            let Some(value) = points.first().map(|point| measure.at(point).floor()) else { continue };
            if points.iter().all(|point| measure.at(point).floor() == value) && is_always(&measure, &value, set)? {
                polynomial = polynomial.eliminated(column, &(form - &value))?;
                break;
            }
        }
    }
    Ok(function.with_polynomial(polynomial))
}

/// Whether `form`, which is affine in its floors with whole coefficients, has this value throughout `set`.
fn is_always(form: &Quasi, value: &Int, set: &Conjunct) -> Result<bool> {
    let mut set = set.clone();
    let (Some(row), Some(mut context)) = (form.within(&mut set).as_affine(), Context::new(&set)?) else {
        return Ok(false);
    };
    Ok(context.implies(&(&row - value))? && context.implies(&(-row + value))?)
}

/// Newton's polynomial through the values of a function of one variable, if the domain leaves it few.
fn interpolated(function: &Quasi, domain: &[Conjunct]) -> Result<Option<Quasi>> {
    let mut used = (0..function.dims()).filter(|&dim| function.uses(dim));
    let (Some(dim), None, None) =
        (used.next(), used.next(), function.polynomial().as_affine().filter(|_| function.floors().is_empty()))
    else {
        return Ok(None);
    };
    let mut ends = Vec::new();
    for set in domain {
        let range = set.tableau()?.map(|mut tableau| tableau.integer_range(&Row::var(dim))).transpose()?;
        let Some((Some(least), Some(most))) = range else { return Ok(None) };
        ends.extend([least, most]);
    }
    ends.put_in_order();
    let Some(count) = (&ends[ends.len() - 1] - &ends[0] + 1).to_usize().filter(|&count| count <= FEW_VALUES) else {
        return Ok(None);
    };
    let node = |step: usize| &ends[0] + Int::from(step);
    let mut differences: Vec<Ratio> =
        (0..count).map(|step| function.at(&Row::from_terms([(dim, node(step))]))).collect();
    let (mut sum, mut binomial) = (Polynomial::ZERO, Polynomial::constant(Ratio::ONE));
    for step in 0..count {
        sum = sum + &binomial.scaled(&differences[0]);
        binomial = binomial.times(&Polynomial::quotient(&(Row::var(dim) - &node(step)), &(step + 1).into()))?;
        differences = differences.windows(2).map(|pair| &pair[1] - &pair[0]).collect();
    }
    // A polynomial of higher degree fits any few values, and would only mislead the reader.
    Ok((sum.degree() <= function.polynomial().degree()).then(|| function.with_polynomial(sum)))
}
