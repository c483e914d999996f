//! The Bernstein coefficients of a polynomial over a polyhedron, and a test of its sign.
//!
//! Write a point as a weighted sum of the generators, with weights that are not negative and add
//! up to 1 on the vertices. A polynomial of degree `n`, made homogeneous, is then a weighted sum of
//! one coefficient for each choice of `n` generators: its derivative along all of them, over `n!`.
//! If no coefficient that involves a ray is positive, the greatest of the others bounds it.
//!
//! P. Clauss, F. J. Fernández, D. Garbervetsky, S. Verdoolaege, "Symbolic polynomial maximization over
//! convex sets and its application to memory requirement estimation", IEEE TVLSI 17(8), 2009.

use super::vanishing::{solved, without_floors};
use super::{Polynomial, Quasi};
use crate::budget;
use crate::error::Result;
use crate::num::{Int, Ratio, Row};
use crate::set::Conjunct;
use crate::solve::{Context, Generators, Polyhedron, System};
use crate::sorting::Sorting;

/// How often the test of a sign may cut a polyhedron before it gives up.
const CUTS: usize = 12;
/// The most coefficients that the test of a sign looks at in one expansion. Giving up only leaves a
/// candidate in a bound that is not needed.
const SIGN_COEFFICIENTS: usize = 5000;

/// A vertex or a ray. Its coordinates may depend on parameters.
#[derive(PartialEq)]
pub struct Generator {
    pub coordinates: Vec<Polynomial>,
    pub is_vertex: bool,
}

impl Generator {
    /// From a row of [`Generators`], of which only the `columns` count.
    pub fn of_row(row: &Row, columns: impl Iterator<Item = usize>) -> Generator {
        let coordinate = |column| Polynomial::constant(Ratio::new(row.get(column), row.offset().max(Int::ONE)));
        Generator { coordinates: columns.map(coordinate).collect(), is_vertex: row.offset().is_positive() }
    }
}

/// A coefficient, after the indices of its generators in rising order.
pub type Coefficient = (Vec<usize>, Polynomial);

/// The coefficients of `polynomial` in these `variables`; `None` if there are more than `limit`.
pub fn expand(
    polynomial: &Polynomial,
    variables: &[usize],
    generators: &[Generator],
    limit: usize,
) -> Result<Option<Vec<Coefficient>>> {
    let degree = polynomial.degree_in(|column| variables.contains(&column));
    let count =
        (1..=degree).fold(Int::ONE, |count, k| (count * Int::from(generators.len() + k - 1)).div_floor(&k.into()));
    if count > Int::from(limit) {
        return Ok(None);
    }
    let mut level = vec![(Vec::new(), polynomial.scaled(&Ratio::new(Int::ONE, (1..=degree).map(Int::from).product())))];
    for left in (1..=degree).rev() {
        let mut next = Vec::new();
        for (chosen, form) in &level {
            budget::check()?;
            let gradient: Vec<Polynomial> = variables.iter().map(|&variable| form.derivative(variable)).collect();
            // By Euler's identity, this is the derivative along the homogenising coordinate.
            let mut outward = form.scaled(&Int::from(left).into());
            for (&variable, slope) in variables.iter().zip(&gradient) {
                outward = outward - &slope.times(&Polynomial::var(variable))?;
            }
            for (index, generator) in generators.iter().enumerate().skip(chosen.last().copied().unwrap_or(0)) {
                let along = gradient.iter().zip(&generator.coordinates).map(|(slope, step)| slope.times(step));
                let along = along.sum::<Result<Polynomial>>()?;
                next.push((
                    [chosen, &[index][..]].concat(),
                    if generator.is_vertex { along + &outward } else { along },
                ));
            }
        }
        level = next;
    }
    Ok(Some(level))
}

/// Whether `function`, which is finite, can be shown to be `>= 0` at all integer points of `set`.
pub fn is_obviously_non_negative(function: &Quasi, set: &Conjunct) -> Result<bool> {
    if let Some(constant) = function.as_constant() {
        return Ok(constant.signum() >= 0);
    }
    let (polynomial, set) = without_floors(function, set);
    is_non_negative(polynomial, set, &mut { CUTS })
}

/// Whether the coefficients of `polynomial` over `set`, which has no floors, show it to be `>= 0` there.
pub fn has_no_negative_coefficient(polynomial: Polynomial, set: &Conjunct) -> Result<bool> {
    is_non_negative(polynomial, set.clone(), &mut 0)
}

/// Where the coefficients do not tell, the layer next to a facet is cut off and tested apart,
/// which finds what holds only at integers, such as `n^2 >= n`.
fn is_non_negative(polynomial: Polynomial, set: Conjunct, cuts: &mut usize) -> Result<bool> {
    let Some((polynomial, set)) = solved(polynomial, set)? else { return Ok(true) };
    if set.witness().is_some_and(|point| polynomial.at(point).signum() < 0) {
        return Ok(false);
    }
    if let Some(row) = polynomial.as_affine() {
        return Context::new(&set)?.map_or(Ok(true), |mut context| context.implies(&row));
    }
    let Some((variables, shadow)) = projection(&set, &polynomial)? else { return Ok(true) };
    let Generators { vertices, mut rays, lines } = shadow.generators()?;
    let cut = match lines.first().and_then(Row::last).filter(|_| *cuts > 0) {
        Some(axis) => Row::var(variables[axis]),
        None => {
            rays.extend(lines.iter().flat_map(|line| [line.clone(), -line]));
            let generators: Vec<_> =
                vertices.iter().chain(&rays).map(|row| Generator::of_row(row, 0..variables.len())).collect();
            let Some(coefficients) = expand(&polynomial, &variables, &generators, SIGN_COEFFICIENTS)? else {
                return Ok(false);
            };
            let is_negative = |(_, value): &&Coefficient| value.as_constant().is_none_or(|value| value.signum() < 0);
            let negative: Vec<&Coefficient> = coefficients.iter().filter(is_negative).collect();
            let Some((chosen, _)) = negative.first() else { return Ok(true) };
            let touches = |row: &&Row| vertices.get(chosen[0]).is_some_and(|at| row.at_generator(at).is_zero());
            let facets: Vec<&Row> = shadow.system().inequalities.iter().filter(touches).collect();
            if facets.is_empty() || negative.iter().any(|(chosen, _)| chosen[0] >= vertices.len()) {
                return Ok(false);
            }
            facets[*cuts % facets.len()].remap(|axis| variables[axis]) - 1
        }
    };
    let Some(left) = cuts.checked_sub(1) else { return Ok(false) };
    *cuts = left;
    for side in [cut.complement(), cut] {
        let mut part = set.clone();
        part.add_inequality(side);
        if !is_non_negative(polynomial.clone(), part, cuts)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The rational projection of `set` on the columns of `polynomial`, which become its first ones. The
/// other columns would only multiply the vertices, as each side of a box doubles them.
fn projection(set: &Conjunct, polynomial: &Polynomial) -> Result<Option<(Vec<usize>, Polyhedron)>> {
    let mut used = Vec::from_iter(polynomial.columns());
    used.put_in_order();
    used.dedup();
    let place = |column: usize| used.binary_search(&column).unwrap_or(used.len() + column);
    let system = System::of_inequalities(set.inequalities().iter().map(|row| row.remap(place)).collect());
    let width = used.len() + set.dims();
    Ok(Polyhedron::shadow(width, system, used.len()..width)?.map(|shadow| (used, shadow)))
}
