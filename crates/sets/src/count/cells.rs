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
use crate::solve::Tableau;
use crate::sorting::Sorting;

/// A form with at most this many values is fixed before any wider one is halved.
pub const FEW_VALUES: i64 = 32;

/// A part of a conjunct that is not empty, and the polynomial there.
#[derive(Clone)]
pub struct Cell<'a> {
    /// The conjunct, with the floors of the function.
    frame: &'a Conjunct,
    /// Has the floors of the frame as further dimensions.
    set: Conjunct,
    pub polynomial: Polynomial,
}

/// A form that varies on a cell, with the bounds that it has there.
pub struct Extent {
    pub form: Row,
    pub least: Option<Int>,
    pub most: Option<Int>,
}

impl Extent {
    pub fn width(&self) -> Option<Int> {
        Some(self.most.as_ref()? - self.least.as_ref()?)
    }

    pub fn has_both_signs(&self) -> bool {
        self.least.as_ref().is_none_or(Int::is_negative) && self.most.as_ref().is_none_or(Int::is_positive)
    }

    /// The distance from the bound that is nearest to 0, if there is a bound.
    pub fn depth(&self) -> Option<Row> {
        match (&self.least, &self.most) {
            (Some(least), most) if most.as_ref().is_none_or(|most| least.abs() <= most.abs()) => {
                Some(&self.form - least)
            }
            (_, most) => Some(-&self.form + most.as_ref()?),
        }
    }

    /// The inequalities of its upper and its lower half, if it is bounded.
    pub fn halves(&self) -> Vec<[Row; 2]> {
        let (Some(least), Some(most)) = (&self.least, &self.most) else { return Vec::new() };
        let middle = (least + most).div_floor(&Int::from(2));
        let between = |first: &Int, last: &Int| [&self.form - first, -&self.form + last];
        vec![between(&(&middle + 1), most), between(least, &middle)]
    }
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

    /// The part that satisfies these inequalities; `None` if that is empty.
    pub fn part(&self, rows: &[Row]) -> Result<Option<Cell<'a>>> {
        let mut part = self.set.clone();
        rows.iter().for_each(|row| part.add_inequality(row.clone()));
        Cell::new(self.frame, part, self.polynomial.clone())
    }

    pub fn with_polynomial(&self, polynomial: Polynomial) -> Cell<'a> {
        Cell { frame: self.frame, set: self.set.clone(), polynomial }
    }

    /// The same cell, whose polynomial has `q` in the place of a column with a stride, such as `a = 16q`.
    /// Unlike `a`, it takes every value between its bounds.
    pub fn in_multiples(mut self) -> Result<Cell<'a>> {
        for row in self.set.equalities() {
            if let [strided, multiple] = Vec::from_iter(row.columns())[..]
                && !row.get(multiple).is_unit()
                && row.get(strided).is_unit()
            {
                self.polynomial = self.polynomial.eliminated(strided, row)?;
            }
        }
        Ok(self)
    }

    /// Its points, with the floors of the frame as further dimensions.
    pub fn set(&self) -> &Conjunct {
        &self.set
    }

    /// Its points, in the columns of the frame. The result is not simplified.
    pub fn points(&self) -> Conjunct {
        self.frame.with_system(self.set.system().clone())
    }

    pub fn tableau(&self) -> Result<Tableau> {
        Ok(self.set.tableau()?.expect("a cell is not empty"))
    }

    /// The polynomial's value at one of the points.
    pub fn sample_value(&self) -> Option<Ratio> {
        self.set.witness().map(|point| self.polynomial.at(point))
    }

    /// The extents of those `forms` that its equalities leave open.
    pub fn extents(&self, forms: Vec<Row>) -> Result<Vec<Extent>> {
        let (mut tableau, mut extents) = (self.tableau()?, Vec::new());
        for form in forms {
            let mut rest = form.clone();
            self.set.system().reduce(&mut rest);
            if !rest.is_constant() {
                let (least, most) = tableau.integer_range(&form)?;
                extents.push(Extent { form, least, most });
            }
        }
        Ok(extents)
    }

    /// The columns that keep the polynomial from being affine.
    pub fn columns_of_products(&self) -> Vec<Row> {
        let products = self.polynomial.terms().iter().filter(|(monomial, _)| monomial.len() > 1);
        let mut columns: Vec<u32> = products.flat_map(|(monomial, _)| monomial).copied().collect();
        columns.put_in_order();
        columns.dedup();
        columns.into_iter().map(|column| Row::var(column as usize)).collect()
    }

    /// The remainders of the polynomial's floors.
    pub fn remainders(&self) -> Vec<Row> {
        let floors = self.frame.floor_columns().filter(|(column, _)| self.polynomial.uses(*column));
        floors.map(|(column, floor)| floor.remainder(column)).collect()
    }

    /// Those of floors that share a dimension with another column of the polynomial. Any other floor is as good a
    /// variable as its numerator.
    pub fn tied_remainders(&self) -> Vec<Row> {
        let mut is_tied = vec![false; self.frame.width()];
        for dim in 0..self.frame.dims() {
            let depends = self.frame.dependent_columns(dim..dim + 1);
            let used = Vec::from_iter((0..depends.len()).filter(|&it| depends[it] && self.polynomial.uses(it)));
            used.iter().for_each(|&column| is_tied[column] |= used.len() > 1);
        }
        let floors = self.frame.floor_columns().filter(|(column, _)| is_tied[*column]);
        floors.map(|(column, floor)| floor.remainder(column)).collect()
    }

    /// Its inequalities that have only columns of the polynomial.
    pub fn faces(&self) -> Vec<Row> {
        let is_face = |row: &&Row| row.columns().all(|column| self.polynomial.uses(column));
        self.set.inequalities().iter().filter(is_face).cloned().collect()
    }

    /// A lower and an upper bound on the polynomial, if its variables are bounded. They come from its
    /// expansion around the box's lowest corner, so they are tight on small boxes.
    pub fn bounds(&self) -> Result<Option<(Ratio, Ratio)>> {
        // Each variable becomes `least + width * t`, with `t` from 0 to 1.
        let (mut tableau, mut values) = (self.tableau()?, vec![Polynomial::ZERO; self.polynomial.width()]);
        for (column, value) in values.iter_mut().enumerate().filter(|(column, _)| self.polynomial.uses(*column)) {
            let (Some(least), Some(most)) = tableau.integer_range(&Row::var(column))? else { return Ok(None) };
            *value = Polynomial::from(&(Row::var(column).scaled(&(most - &least)) + &least));
        }
        let unit = self.polynomial.composed(&values)?;
        let bound = |sign: i32| {
            let terms = unit.terms().iter().filter(|(monomial, factor)| monomial.is_empty() || factor.signum() == sign);
            Ratio::new(terms.map(|(_, factor)| factor.clone()).sum(), unit.denominator().clone())
        };
        Ok(Some((bound(-1), bound(1))))
    }

    /// The cell in at most two smaller ones; `None` if nothing that would lower the degree is bounded.
    pub fn halves(&self) -> Result<Option<Vec<Cell<'a>>>> {
        let mut bounded = self.extents([self.columns_of_products(), self.remainders()].concat())?;
        bounded.retain(|extent| extent.width().is_some());
        bounded.order_by_cached_key(Extent::width);
        let narrow = bounded.first().filter(|extent| extent.width() < Some(FEW_VALUES.into()));
        let Some(extent) = narrow.or(bounded.last()) else { return Ok(None) };
        extent.halves().iter().filter_map(|rows| self.part(rows).transpose()).collect::<Result<_>>().map(Some)
    }
}
