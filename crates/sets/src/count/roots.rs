//! The integers at which a polynomial in one variable is not negative.
//!
//! Between two changes of the sign of `p(x + 1) - p(x)` the polynomial is monotone, so bisection finds
//! its one change of sign there. The difference has a lower degree, which ends the recursion. Beyond
//! Cauchy's bound there is no root.

use super::Polynomial;
use crate::budget;
use crate::error::Result;
use crate::num::{Int, Row};

/// The ends of a run of integers; `None` where it has none.
pub type Run = (Option<Int>, Option<Int>);

/// The runs on which `polynomial`, which uses only `column`, is 0 or more.
pub fn non_negative_runs(polynomial: &Polynomial, column: usize) -> Result<Vec<Run>> {
    let reach = polynomial.terms().iter().map(|(_, factor)| factor.abs()).max().unwrap_or_default() + 2;
    let changes = sign_changes(polynomial, column, &reach)?;
    let starts = [None].into_iter().chain(changes.iter().cloned().map(Some));
    let ends = changes.iter().map(|change| Some(change - 1)).chain([None]);
    let skipped = usize::from(is_negative(polynomial, column, &-reach));
    Ok(starts.zip(ends).skip(skipped).step_by(2).collect())
}

fn is_negative(polynomial: &Polynomial, column: usize, x: &Int) -> bool {
    polynomial.at(&Row::from_terms([(column, x.clone())])).signum() < 0
}

/// In rising order, each `x` within `reach` of 0 such that just one of `p(x - 1)` and `p(x)` is negative.
fn sign_changes(polynomial: &Polynomial, column: usize, reach: &Int) -> Result<Vec<Int>> {
    if polynomial.degree() == 0 {
        return Ok(Vec::new());
    }
    let next = polynomial.clone().substituted(column, &Polynomial::from(&(Row::var(column) + 1)))?;
    let turns = sign_changes(&(next - polynomial), column, reach)?;
    let ends: Vec<Int> = [-reach].into_iter().chain(turns).chain([reach.clone()]).collect();
    let mut changes = Vec::new();
    for stretch in ends.windows(2) {
        let (mut low, mut high) = (stretch[0].clone(), stretch[1].clone());
        let first_sign = is_negative(polynomial, column, &low);
        if first_sign == is_negative(polynomial, column, &high) {
            continue;
        }
        while &high - &low > 1 {
            budget::check()?;
            let middle = (&low + &high).div_floor(&Int::from(2));
            if is_negative(polynomial, column, &middle) == first_sign { low = middle } else { high = middle }
        }
        changes.push(high);
    }
    Ok(changes)
}
