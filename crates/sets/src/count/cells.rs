//! Cuts a conjunct into cells on which a quasi-polynomial is affine.
//!
//! The floors count as variables. Fixing a variable of a product lowers the degree, and fixing the
//! remainder of a floor removes the floor, so a cell is halved along one of those until its polynomial is
//! affine. Bounds on the polynomial over a cell's box let a caller drop whole cells on the way.
//!
//! R. Moore, "Interval Analysis", 1966.

use super::vanishing::solved;
use super::{Polynomial, Quasi};
use crate::error::Result;
use crate::num::{Int, Ratio, Row};
use crate::set::Conjunct;
use crate::sorting::Sorting;

/// A form with at most this many values is fixed before any wider one is halved.
const FEW_VALUES: i64 = 32;

/// A part of a conjunct that is not empty, and the polynomial there.
pub struct Cell<'a> {
    /// The conjunct, with the floors of the function.
    frame: &'a Conjunct,
    /// Has the floors of the frame as further dimensions.
    set: Conjunct,
    pub polynomial: Polynomial,
}

/// `set`, which has no existentials, with the floors of `function`, and the function in those columns.
pub fn framed(function: &Quasi, set: &Conjunct) -> (Conjunct, Polynomial) {
    let mut frame = set.clone();
    let polynomial = function.within(&mut frame);
    (frame, polynomial)
}

impl<'a> Cell<'a> {
    /// The whole of `frame`; `None` if that is empty.
    pub fn whole(frame: &'a Conjunct, polynomial: Polynomial) -> Result<Option<Cell<'a>>> {
        Cell::new(frame, Conjunct::new(frame.width(), frame.flattened()), polynomial)
    }

    fn new(frame: &'a Conjunct, set: Conjunct, polynomial: Polynomial) -> Result<Option<Cell<'a>>> {
        Ok(solved(polynomial, set)?.map(|(polynomial, set)| Cell { frame, set, polynomial }))
    }

    /// Its points, in the columns of the frame. The result is not simplified.
    pub fn points(&self) -> Conjunct {
        self.frame.with_system(self.set.system().clone())
    }

    /// The polynomial's value at one of the points.
    pub fn sample_value(&self) -> Option<Ratio> {
        self.set.witness().map(|point| self.polynomial.at(point))
    }

    /// The range of each of `forms`, where it has one.
    fn ranges(&self, forms: &[Row]) -> Result<Vec<Option<(Int, Int)>>> {
        let mut tableau = self.set.tableau()?.expect("a cell is not empty");
        forms.iter().map(|form| tableau.integer_range(form).map(|(least, most)| least.zip(most))).collect()
    }

    /// A lower and an upper bound on the polynomial, if its variables are bounded. They come from its
    /// expansion around the box's lowest corner, so they are tight on small boxes.
    pub fn bounds(&self) -> Result<Option<(Ratio, Ratio)>> {
        let column = |column: usize| if self.polynomial.uses(column) { Row::var(column) } else { Row::zero() };
        let columns: Vec<Row> = (0..self.polynomial.width()).map(column).collect();
        let Some(ranges) = self.ranges(&columns)?.into_iter().collect::<Option<Vec<_>>>() else { return Ok(None) };
        // Each variable becomes `least + width * t`, with `t` from 0 to 1.
        let scaled =
            |(column, (least, most)): (&Row, &(Int, Int))| Polynomial::from(&(column.scaled(&(most - least)) + least));
        let unit = self.polynomial.composed(&columns.iter().zip(&ranges).map(scaled).collect::<Vec<_>>())?;
        let bound = |sign: i32| {
            let terms = unit.terms().iter().filter(|(monomial, factor)| monomial.is_empty() || factor.signum() == sign);
            Ratio::new(terms.map(|(_, factor)| factor.clone()).sum(), unit.denominator().clone())
        };
        Ok(Some((bound(-1), bound(1))))
    }

    /// The cell in at most two smaller ones; `None` if nothing that would lower the degree is bounded.
    pub fn halves(&self) -> Result<Option<Vec<Cell<'a>>>> {
        let products = self.polynomial.terms().iter().filter(|(monomial, _)| monomial.len() > 1);
        let mut forms: Vec<Row> =
            products.flat_map(|(monomial, _)| monomial).map(|&column| Row::var(column as usize)).collect();
        forms.put_in_order();
        forms.dedup();
        let floors = self.frame.floor_columns().filter(|(column, _)| self.polynomial.uses(*column));
        forms.extend(floors.map(|(column, floor)| floor.remainder(column)));
        let ranges = self.ranges(&forms)?;
        let is_open = |form: &Row| {
            let mut rest = form.clone();
            self.set.system().reduce(&mut rest);
            !rest.is_constant()
        };
        let mut bounded: Vec<_> = forms
            .iter()
            .zip(ranges)
            .filter(|(form, _)| is_open(form))
            .filter_map(|(form, range)| Some((form, range?)))
            .collect();
        bounded.order_by_key(|(_, (least, most))| most - least);
        let narrow = bounded.first().filter(|(_, (least, most))| most - least < FEW_VALUES);
        let Some((form, (least, most))) = narrow.or(bounded.last()) else { return Ok(None) };
        let middle = (least + most).div_floor(&Int::from(2));
        let mut halves = Vec::new();
        for (first, last) in [(&middle + 1, most), (least.clone(), &middle)] {
            let mut half = self.set.clone();
            half.add_inequality(*form - &first);
            half.add_inequality(-*form + last);
            halves.extend(Cell::new(self.frame, half, self.polynomial.clone())?);
        }
        Ok(Some(halves))
    }
}
