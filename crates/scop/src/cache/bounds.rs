//! Bounds on a quasi-polynomial over a finite set.
//!
//! Each `floor(e/d)` is written `(e - r)/d`, so that large terms cancel and only the small remainder `r` is uncertain.
//! The polynomial is expanded around the lowest corner of the box. Linear programming bounds its affine part, and
//! the box bounds each product.

use std::ops::Range;

use zpoly_sets::budget;
use zpoly_sets::count::{Polynomial, Quasi};
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::Conjunct;
use zpoly_sets::solve::Tableau;

const FEW_VALUES: i64 = 16;

pub struct Bounds {
    /// With the floors of the function.
    pub set: Conjunct,
    /// The column of a floor stands for its remainder here. A variable that has a single value is replaced by it.
    polynomial: Polynomial,
    /// The least and the greatest value of each variable of the polynomial.
    pub ranges: Vec<(Int, Int)>,
    /// The polynomial in the steps of each variable above its least value.
    shifted: Polynomial,
    tableau: Tableau,
    /// Whether the function is 0 or more, if the bounds show that to be the same everywhere.
    pub verdict: Option<bool>,
}

impl Bounds {
    /// `None` if `set` is empty.
    pub fn of(mut set: Conjunct, function: &Quasi) -> Result<Option<Bounds>> {
        budget::check()?;
        let mut polynomial = function.within(&mut set);
        for (column, floor) in set.floor_columns().rev() {
            let quotient = Polynomial::quotient(&(&floor.numerator - Row::var(column)), &floor.denominator);
            polynomial = polynomial.substituted(column, &quotient)?;
        }
        let tight = Conjunct::new(set.width(), set.flattened()).simplified();
        let Some(tight) = tight.map(Conjunct::if_nonempty).transpose()?.flatten() else { return Ok(None) };
        let mut tableau = tight.tableau()?.expect("the set has a point");
        let (variables, mut ranges, mut steps) = (variables(&set), Vec::new(), Vec::new());
        for (column, variable) in variables.iter().enumerate() {
            let (least, most) =
                if polynomial.uses(column) { range(&mut tableau, variable)? } else { Default::default() };
            if least == most {
                polynomial = polynomial.substituted(column, &Polynomial::constant(least.clone().into()))?;
            }
            steps.push(Polynomial::from(&(Row::var(column) + &least)));
            ranges.push((least, most));
        }
        let mut bounds =
            Bounds { shifted: polynomial.composed(&steps)?, set, polynomial, ranges, tableau, verdict: None };
        let (affine, [least, most]) = bounds.enclosure(0..variables.len());
        let (low, high) = range(&mut bounds.tableau, &affine.compose(&variables))?;
        bounds.verdict = if low + least >= 0 { Some(true) } else { (high + most < 0).then_some(false) };
        Ok(Some(bounds))
    }

    /// A positive multiple of the function as a form in the columns of the set, if it is affine there.
    pub fn as_affine(&self) -> Option<Row> {
        Some(self.polynomial.as_affine()?.compose(&variables(&self.set)))
    }

    /// A positive multiple of the function as an affine form in the variables that are `kept`, and bounds on the rest.
    pub fn enclosure(&self, kept: Range<usize>) -> (Row, [Int; 2]) {
        let (mut affine, mut rest) = (Row::zero(), [Int::ZERO, Int::ZERO]);
        for (monomial, factor) in self.shifted.terms() {
            match monomial[..] {
                [] => affine.add_offset(factor),
                [column] if kept.contains(&(column as usize)) => {
                    affine.add_scaled(factor, &(Row::var(column as usize) - &self.ranges[column as usize].0));
                }
                _ => rest[usize::from(factor.is_positive())] += factor * self.greatest(monomial),
            }
        }
        (affine, rest)
    }

    /// The greatest value of a monomial of the shifted polynomial.
    fn greatest(&self, monomial: &[u32]) -> Int {
        monomial.iter().map(|&column| &self.ranges[column as usize]).map(|(least, most)| most - least).product()
    }

    /// Whether the variable has few values, and stands in a product.
    pub fn is_narrow_factor(&self, column: usize) -> bool {
        let (least, most) = &self.ranges[column];
        most - least < FEW_VALUES && self.weightiest_factor(column..column + 1, 0..self.ranges.len()).is_some()
    }

    /// Of the `candidates` that are multiplied by one of `partners`, the variable that moves the function most.
    pub fn weightiest_factor(&self, candidates: Range<usize>, partners: Range<usize>) -> Option<usize> {
        let terms = |column: usize| self.shifted.terms().iter().filter(move |(it, _)| it.contains(&(column as u32)));
        let has_partner = |&column: &usize| {
            let among = |monomial: &[u32]| monomial.iter().filter(|&&it| partners.contains(&(it as usize))).count();
            terms(column).any(|(monomial, _)| among(monomial) > usize::from(partners.contains(&column)))
        };
        let weight = |&column: &usize| terms(column).map(|(it, factor)| factor.abs() * self.greatest(it)).sum::<Int>();
        candidates.filter(has_partner).max_by_key(weight)
    }

    /// A counter `x` for which some `x - y` or `x + y` has a far smaller range. It comes with its value in
    /// coordinates that have that in its place, in which the box is much closer to the set.
    pub fn thinner_coordinate(&self) -> Result<Option<(usize, Row)>> {
        let (mut tableau, counters) =
            (self.tableau.clone(), (0..self.set.dims()).filter(|&it| self.polynomial.uses(it)));
        for x in counters.clone() {
            for y in counters.clone().filter(|&y| y != x).flat_map(|y| [Row::var(y), -Row::var(y)]) {
                let (least, most) = range(&mut tableau, &(Row::var(x) - &y))?;
                if (most - least) * 4 < &self.ranges[x].1 - &self.ranges[x].0 {
                    return Ok(Some((x, Row::var(x) + y)));
                }
            }
        }
        Ok(None)
    }
}

/// What each column of the polynomial stands for, as a form in the columns of `set`.
fn variables(set: &Conjunct) -> Vec<Row> {
    (0..set.dims()).map(Row::var).chain(set.floor_columns().map(|(column, floor)| floor.remainder(column))).collect()
}

fn range(tableau: &mut Tableau, form: &Row) -> Result<(Int, Int)> {
    let (least, most) = tableau.integer_range(form)?;
    Ok(least.zip(most).expect("the set is finite"))
}
