//! A way out for problems on which cuts or cones make no headway.
//!
//! Gomory cuts can shave a thin polyhedron for very long. But a thin polyhedron has a
//! direction with few integer values, and each value gives a slice with one unknown fewer.

use super::{Conjunct, FunctionPiece, Problem};
use crate::error::Result;
use crate::num::{Int, Row};

/// After so many cuts in a row, a problem is sliced if that gives at most so many slices. Each cut may
/// nest one more floor in the answer, so a few slices are better than a few cuts.
const CUTS_AND_SLICES: [(usize, usize); 2] = [(2, 8), (16, 64)];

impl Problem {
    /// The [`lexmin`](Conjunct::lexmin) of each of some conjuncts whose union is `set`, of which this is the problem.
    /// Usually that is the set alone.
    pub fn solve_in_slices(&self, set: &Conjunct) -> Result<Vec<Vec<FunctionPiece>>> {
        for (cuts, most) in CUTS_AND_SLICES {
            if let Some(solutions) = self.clone().solve_within(cuts)? {
                return Ok(vec![solutions]);
            }
            let hard = set.hard_unknowns(self.outputs());
            if let Some(slices) = set.thinnest_slices(|column| hard.contains(&column), most)? {
                let mut groups = Vec::new();
                for slice in slices {
                    let Some(slice) = slice.reduced()? else { continue };
                    groups.append(&mut slice.lexmin_of_slices(self.outputs())?);
                }
                return Ok(groups);
            }
        }
        Ok(vec![self.clone().solve()?])
    }
}

impl Conjunct {
    /// See [`Problem::solve_in_slices`].
    pub(super) fn lexmin_of_slices(&self, outputs: usize) -> Result<Vec<Vec<FunctionPiece>>> {
        Problem::of(self, outputs)?.map_or(Ok(Vec::new()), |problem| problem.solve_in_slices(self))
    }

    /// The unknowns that are linked to one with a steep coefficient. No other causes a cut.
    fn hard_unknowns(&self, outputs: usize) -> Vec<usize> {
        let (is_unknown, system) = (self.dependent_columns(self.dims - outputs..self.dims), self.flattened());
        let is_steep = |&column: &usize| is_unknown[column] && system.rows().any(|row| row.get(column).abs() > 1);
        system.linked_to((0..self.width()).filter(is_steep).collect(), &|column| is_unknown[column])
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
