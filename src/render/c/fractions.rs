//! Whether a quasi-polynomial with fractions in it takes only integer values, so that C may divide integers.

use zpoly_sets::budget;
use zpoly_sets::count::{Polynomial, Quasi};
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Ratio, Row};
use zpoly_sets::set::Conjunct;

/// The most combinations of remainders to look at.
const MOST_CLASSES: usize = 4096;

/// `true` is certain. `false` may also mean that there are too many cases to tell.
pub fn is_always_integer(function: &Quasi, domain: &[Conjunct]) -> Result<bool> {
    if maps_integers_to_integers(function.polynomial())? {
        return Ok(true);
    }
    for set in domain {
        let mut set = set.clone();
        let (polynomial, mut classes) = (function.within(&mut set), MOST_CLASSES);
        if !is_integer_in(&polynomial, polynomial.denominator(), set, &mut classes)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// It does so exactly if its differences at 0 along one column do, since those are its coefficients in the basis of
/// binomials (G. Pólya, "Über ganzwertige ganze Funktionen", 1915).
fn maps_integers_to_integers(polynomial: &Polynomial) -> Result<bool> {
    budget::check()?;
    let Some(column) = polynomial.columns().next().filter(|_| !polynomial.denominator().is_one()) else {
        return Ok(polynomial.denominator().is_one());
    };
    let points = 0..=polynomial.degree_in(|other| other == column);
    let mut values = points.map(|value| at(polynomial, column, value.into())).collect::<Result<Vec<_>>>()?;
    while let Some(first) = values.first() {
        if !maps_integers_to_integers(first)? {
            return Ok(false);
        }
        values = values.array_windows().map(|[this, next]| next.clone().plus_multiple(&-Ratio::ONE, this)).collect();
    }
    Ok(true)
}

/// Whether the value is an integer depends only on each column's remainder by `modulus`, the first denominator.
/// So this tries the remainders that occur in `set`, as long as `classes` last.
fn is_integer_in(polynomial: &Polynomial, modulus: &Int, set: Conjunct, classes: &mut usize) -> Result<bool> {
    if maps_integers_to_integers(polynomial)? || set.clone().simplified().map_or(Ok(true), |set| set.is_empty())? {
        return Ok(true);
    }
    let Some((column, count)) = polynomial.columns().next().zip(modulus.to_usize()) else { return Ok(false) };
    for remainder in (0..count).map(Int::from) {
        let Some(left) = classes.checked_sub(1) else { return Ok(false) };
        *classes = left;
        let mut class = set.clone();
        let quotient = class.floor_of(Row::var(column), modulus.clone());
        class.add_equality(Row::var(column) - quotient.scaled(modulus) - &remainder);
        if !is_integer_in(&at(polynomial, column, remainder)?, modulus, class, classes)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn at(polynomial: &Polynomial, column: usize, value: Int) -> Result<Polynomial> {
    polynomial.clone().substituted(column, &Polynomial::constant(value.into()))
}
