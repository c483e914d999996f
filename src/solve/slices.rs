//! A way out for parametric problems on which cuts make no headway.
//!
//! Gomory cuts can shave a thin polyhedron for very long. But a thin polyhedron has a
//! direction with few integer values, and each value gives a slice with one unknown fewer.

use super::{Conjunct, FunctionPiece};
use crate::error::Result;
use crate::num::{Int, Row};

/// How many cuts in a row integer programming may take before slices are considered.
const CUTS: usize = 16;
/// The most slices that one problem is cut into.
const SLICES: i64 = 64;

impl Conjunct {
    /// The [`lexmin`](Conjunct::lexmin) of each of some conjuncts whose union is this one.
    /// Usually that is this one alone.
    pub fn lexmin_of_slices(&self, outputs: usize) -> Result<Vec<Vec<FunctionPiece>>> {
        if let Some(solutions) = self.lexmin_within(outputs, CUTS)? {
            return Ok(vec![solutions]);
        }
        let Some((form, least, count)) = self.thinnest_direction(self.dims - outputs)? else {
            return Ok(vec![self.lexmin(outputs)?]);
        };
        let mut groups = Vec::new();
        for step in 0..count {
            let mut slice = self.clone();
            slice.add_equality(&form - &least - step);
            if let Some(slice) = slice.reduced()? {
                groups.append(&mut slice.lexmin_of_slices(outputs)?);
            }
        }
        Ok(groups)
    }

    /// Of the columns from `first` on and the rows that use them, the one with the fewest
    /// values: the form, its least value and their number.
    fn thinnest_direction(&self, first: usize) -> Result<Option<(Row, Int, i64)>> {
        let Some(mut tableau) = self.tableau()? else {
            return Ok(None);
        };
        let is_unknown = self.dependent_columns(first..self.dims);
        let rows = self.inequalities().iter().cloned().chain(self.definitions());
        let forms = (first..self.width())
            .map(Row::var)
            .chain(rows)
            .filter(|form| form.columns().any(|column| is_unknown[column]));
        let mut best: Option<(Row, Int, i64)> = None;
        for form in forms {
            let (Some(least), Some(most)) = tableau.integer_range(&form)? else { continue };
            let mut reduced = form.clone();
            self.system.reduce(&mut reduced);
            let limit = best.as_ref().map_or(SLICES, |(.., count)| count - 1);
            if let Some(count) = (most - &least + 1).to_i64().filter(|&count| count <= limit && !reduced.is_constant())
            {
                best = Some((form, least, count));
            }
        }
        Ok(best)
    }
}
