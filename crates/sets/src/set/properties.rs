//! Whether a map is a function, whether a set is bounded, and the least box around it.

use super::{Conjunct, Extreme, Relation, Space, Union, coalesce, intersect, without_existentials};
use crate::budget;
use crate::error::Result;
use crate::num::Row;
use crate::solve::Tableau;
use crate::solve::digits::linear;

/// Evidence that a set has no end.
pub struct Ray {
    /// One element, with values for the parameters.
    pub start: Relation,
    /// The column of a variable that has no bound from there on.
    pub column: usize,
    pub towards: Extreme,
}

/// How many disjuncts the projection of a side of a box may add, and the work that it may take.
const MOST_NEW_DISJUNCTS: usize = 2;
const POLLS_PER_DISJUNCT: u64 = 2000;

impl Union {
    /// Whether no element has two images, for any values of the parameters.
    pub fn is_single_valued(&self) -> Result<bool> {
        let is_formula = |part: &Relation| match part.disjuncts() {
            [set] => {
                let is_solved = |output| set.equalities().iter().any(|row| row.last() == Some(output));
                part.outputs().all(is_solved)
                    || linear::is_function(set, part.outputs().start)
                        .unwrap_or_else(|| set.as_function(part.outputs().len()).is_some())
            }
            _ => false,
        };
        if self.parts().is_sorted_by(|a, b| a.space().input() < b.space().input())
            && self.parts().iter().all(is_formula)
        {
            return Ok(true);
        }
        let siblings = self.inverse().then(self)?;
        siblings.is_subset(&siblings.identity_on_outputs())
    }

    /// Two pairs of the map with the same first element; the empty map if it is single-valued.
    pub fn two_images(&self) -> Result<Union> {
        let siblings = self.inverse().then(self)?;
        let pair = siblings.subtract(&siblings.identity_on_outputs())?.sample()?;
        let (first, second) = (pair.domain(), pair.range());
        let inverse = self.inverse();
        let source = inverse.apply(&first)?.intersect(&inverse.apply(&second)?)?.sample()?;
        source.pairs(&first.union(&second))
    }

    /// `a -> a` for every point of each space in which this map ends.
    fn identity_on_outputs(&self) -> Union {
        let whole =
            |part: &Relation| Some(Relation::universe(Space::set(part.space().output()?.clone()), part.params().len()));
        self.filter_map(whole).identity()
    }

    /// A way out of every box, for fixed parameters; `None` if the set is finite for each value of them.
    pub fn endless_ray(&self) -> Result<Option<Ray>> {
        for part in self.parts() {
            for set in part.disjuncts() {
                if let Some(&(column, towards)) = open_ends(set, part.params().end)?.first()
                    && let Some(point) = set.find_point()?
                {
                    let start = part.with_disjuncts(vec![Conjunct::of_point(part.dims(), &point)]);
                    return Ok(Some(Ray { start, column, towards }));
                }
            }
        }
        Ok(None)
    }

    /// In each space and for each value of the parameters, the least box that holds the elements.
    pub fn bounding_box(&self) -> Result<Union> {
        self.rewrite(|part| {
            let (params, dims) = (part.params().end, part.dims());
            let mut sides = sides_of(part.disjuncts(), params, None)?;
            for column in params..dims {
                for sign in [1, -1] {
                    let side = sides_of(part.disjuncts(), params, Some((column, sign)))?;
                    sides = coalesce(&intersect(&sides, &side)?)?;
                }
            }
            Ok(sides)
        })
    }
}

/// The variables, which start at column `first`, that have no bound on some side if `set` has a point at all.
/// A rational ray of the recession cone has a multiple that leads from integer point to integer point.
pub fn open_ends(set: &Conjunct, first: usize) -> Result<Vec<(usize, Extreme)>> {
    let cone = set.flattened().map_rows(|row| row - row.truncated(first));
    let (mut cone, mut ends) = (Tableau::of(&cone)?.expect("a cone holds the origin"), Vec::new());
    for column in first..set.dims() {
        for (step, towards) in [(Row::var(column), Extreme::Greatest), (-Row::var(column), Extreme::Least)] {
            if cone.admits(&(step - 1))? {
                ends.push((column, towards));
            }
        }
    }
    Ok(ends)
}

/// The points that some element reaches or passes along a `(column, sign)`; without one, all points
/// for the parameters that have an element.
fn sides_of(disjuncts: &[Conjunct], params: usize, along: Option<(usize, i64)>) -> Result<Vec<Conjunct>> {
    let side = |set: &Conjunct| {
        let (dims, len) = (set.dims(), set.dims() - params);
        let mut both = set.embedded(dims + len, |dim| if dim < params { dim } else { dim + len });
        if let Some((column, sign)) = along {
            both.add_inequality((Row::var(column + len) - Row::var(column)).scaled(&sign.into()));
        }
        both.project_out(dims..dims + len).simplified()
    };
    let quantified = Vec::from_iter(disjuncts.iter().filter_map(side));
    // The disjuncts of all sides multiply, so a side that falls into many keeps its quantifiers.
    let projected =
        budget::attempt(POLLS_PER_DISJUNCT * quantified.len() as u64, || without_existentials(&quantified))?;
    coalesce(&projected.filter(|sets| sets.len() <= quantified.len() + MOST_NEW_DISJUNCTS).unwrap_or(quantified))
}
