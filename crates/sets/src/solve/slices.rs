//! A way out for problems on which cuts or cones make no headway.
//!
//! Gomory cuts can shave a thin polyhedron for very long. But a thin polyhedron has a
//! direction with few integer values, and each value gives a slice with one unknown fewer.

use super::{Conjunct, FunctionPiece};
use crate::error::Result;
use crate::num::{Int, Row};

/// After so many cuts in a row, a problem is sliced if that gives at most so many slices. Each cut may
/// nest one more floor in the answer, so a few slices are better than a few cuts.
const CUTS_AND_SLICES: [(usize, usize); 2] = [(2, 8), (16, 64)];

impl Conjunct {
    /// The [`lexmin`](Conjunct::lexmin) of each of some conjuncts whose union is this one.
    /// Usually that is this one alone.
    pub fn lexmin_of_slices(&self, outputs: usize) -> Result<Vec<Vec<FunctionPiece>>> {
        for (cuts, most) in CUTS_AND_SLICES {
            if let Some(solutions) = self.lexmin_within(outputs, cuts)? {
                return Ok(vec![solutions]);
            }
            let is_hard = self.hard_unknowns(outputs);
            if let Some(slices) = self.thinnest_slices(|column| is_hard[column], most)? {
                let mut groups = Vec::new();
                for slice in slices {
                    groups.extend(slice.reduced()?.map(|slice| slice.lexmin_of_slices(outputs)).transpose()?);
                }
                return Ok(groups.into_iter().flatten().collect());
            }
        }
        Ok(vec![self.lexmin(outputs)?])
    }

    /// Marks the unknowns that a chain of rows links to one with a steep coefficient. No other causes a cut.
    fn hard_unknowns(&self, outputs: usize) -> Vec<bool> {
        let is_unknown = self.dependent_columns(self.dims - outputs..self.dims);
        let (system, mut is_hard) = (self.flattened(), vec![false; self.width()]);
        let mut rows: Vec<&Row> = system.rows().collect();
        while let Some(index) = rows.iter().position(|row| {
            row.terms().any(|(column, factor)| is_hard[column] || is_unknown[column] && !factor.is_unit())
        }) {
            rows.swap_remove(index).columns().for_each(|column| is_hard[column] = is_unknown[column]);
        }
        is_hard
    }

    /// The set cut into one slice for each value of a form: of the unknown columns and the rows that use them,
    /// the one with the fewest values. `None` if all have more than `most_slices`.
    pub fn thinnest_slices(
        &self,
        is_unknown: impl Fn(usize) -> bool,
        most_slices: usize,
    ) -> Result<Option<Vec<Conjunct>>> {
        let Some(mut tableau) = self.tableau()? else {
            return Ok(Some(Vec::new()));
        };
        let rows = self.inequalities().iter().cloned().chain(self.definitions());
        let forms = (0..self.width()).map(Row::var).chain(rows).filter(|form| form.columns().any(&is_unknown));
        let mut best: Option<(Row, usize)> = None;
        for form in forms {
            let (Some(least), Some(most)) = tableau.integer_range(&form)? else { continue };
            let mut reduced = form.clone();
            self.system.reduce(&mut reduced);
            let limit = best.as_ref().map_or(most_slices, |(_, count)| count - 1);
            if let Some(count) =
                (most - &least + 1).to_usize().filter(|&count| count <= limit && !reduced.is_constant())
            {
                best = Some((form - &least, count));
            }
        }
        let slice = |form: &Row, step: usize| {
            let mut slice = self.clone();
            slice.add_equality(form - &Int::from(step));
            slice
        };
        Ok(best.map(|(form, count)| (0..count).map(|step| slice(&form, step)).collect()))
    }
}
