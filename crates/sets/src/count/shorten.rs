//! Shorter spellings of a quasi-polynomial on a domain.
//!
//! The domain's equalities go in, and so do the floors and remainders that it fixes. Floors that
//! repeat with one short period are rewritten as a sum of steps, which undoes the identities among
//! them. On a few values of one variable, a polynomial through them may be shorter still.

use super::vanishing::{obviously_vanishes, probes};
use super::{Polynomial, Quasi};
use crate::error::Result;
use crate::num::{Int, Ratio, Row};
use crate::set::{Conjunct, Floor};
use crate::solve::Context;
use crate::sorting::Sorting;

/// The longest period that is rewritten in steps.
const LONGEST_PERIOD: usize = 32;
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

/// The residues of `form` modulo `period`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Cycle {
    period: usize,
    form: Row,
}

impl Cycle {
    /// The `t` for which `t * form / period` has the fractional part of the floor's linear part.
    fn multiplier(&self, floor: &Floor) -> Option<Int> {
        let period = Int::from(self.period);
        let scale = period.is_multiple_of(&floor.denominator).then(|| period.div_floor(&floor.denominator))?;
        let target = floor.numerator.scaled(&scale);
        (1..self.period).map(Int::from).find(|t| (self.form.scaled(t) - &target).content().is_multiple_of(&period))
    }
}

/// The cycle of each floor, and the joint one of those with parallel numerators, from the shortest.
fn cycles(function: &Quasi) -> Vec<Cycle> {
    let mut cycles = Vec::new();
    for floor in function.floors().iter().filter(|floor| floor.numerator.width() <= function.dims()) {
        let parallel = function.floors().iter().filter(|other| other.numerator.is_parallel(&floor.numerator));
        let joint = parallel.fold(Int::ONE, |period, other| period.lcm(&other.denominator));
        let periods = [&floor.denominator, &joint].into_iter().filter_map(Int::to_usize);
        cycles.extend(
            periods
                .filter(|&period| period <= LONGEST_PERIOD)
                .map(|period| Cycle { period, form: floor.numerator.linear() }),
        );
    }
    cycles.put_in_order();
    cycles.dedup();
    cycles
}

/// The function with the floors of `cycle` as a sum of multiples of `floor((form + k) / period)`;
/// `None` if it has no product of them and too few to add up to anything simpler.
///
/// On each residue the function is a polynomial. Floor `k` rises just at the residue `-k`, so
/// its multiple is the step that the function takes there. All these floors add up to `form`,
/// which makes the commonest step free.
fn in_steps(function: &Quasi, cycle: &Cycle) -> Result<Option<Quasi>> {
    let multipliers: Vec<Option<Int>> = function.floors().iter().map(|floor| cycle.multiplier(floor)).collect();
    let multiplier = |column: usize| multipliers[column.checked_sub(function.dims())?].as_ref();
    if function.polynomial().degree_in(|column| multiplier(column).is_some()) < 2
        && 2 * multipliers.iter().flatten().count() <= cycle.period
    {
        return Ok(None);
    }
    // Write each floor of the cycle in terms of its remainder, which is constant on each residue class.
    let mut polynomial = function.polynomial().clone();
    for column in (0..polynomial.width()).filter(|&column| multiplier(column).is_some()) {
        polynomial = polynomial.substituted(column, &function.in_remainder(column))?;
    }
    let factors = polynomial.factored(|column| multiplier(column).is_some());
    let on_residue = |residue: usize| {
        let remainder = |&column: &u32| {
            let Floor { numerator, denominator } = &function.floors()[column as usize - function.dims()];
            let linear = multiplier(column as usize).map_or(Int::ZERO, |t| t * Int::from(residue) * denominator);
            (linear.div_floor(&cycle.period.into()) + numerator.offset()).mod_floor(denominator)
        };
        factors.iter().fold(Polynomial::ZERO, |sum, (remainders, factor)| {
            sum.plus_multiple(&remainders.iter().map(remainder).product::<Int>().into(), factor)
        })
    };
    let values: Vec<Polynomial> = (0..cycle.period).map(on_residue).collect();
    let period = (1..cycle.period)
        .find(|&shift| cycle.period.is_multiple_of(shift) && values[shift..] == values[..cycle.period - shift]);
    let period = period.unwrap_or(cycle.period);
    let steps: Vec<Polynomial> =
        (0..period).map(|k| values[(period - k) % period].clone() - &values[period - k - 1]).collect();
    let commonest =
        steps.iter().max_by_key(|step| steps.iter().filter(|other| other == step).count()).cloned().unwrap_or_default();
    let (mut floors, mut sum) = (function.floor_table(), commonest.times(&(&cycle.form).into())? + &values[0]);
    for (k, step) in steps.into_iter().enumerate() {
        if step != commonest {
            let floor = floors.floor_of(&cycle.form + &Int::from(k), period.into());
            sum = sum.plus_product(&(step - &commonest), &(&floor).into())?;
        }
    }
    Ok(Some(Quasi::new(&floors, sum)))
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
