//! A closed polyhedron over the rationals. Unlike a conjunct it is never tightened.
//!
//! Invariant: it is not empty and has its one minimal description. The equalities span its affine
//! hull, each with a last column that is positive and in no other row; each inequality is a facet;
//! all rows are in lowest terms and in order. So equal polyhedra are spelled alike.
//!
//! A. Schrijver, "Theory of linear and integer programming", 1986, chapters 8 and 12.

use std::ops::Range;

use super::shadow::{Shadow, real_shadow};
use super::tableau::Role;
use super::{Conjunct, Generators, System, Tableau};
use crate::budget;
use crate::error::Result;
use crate::num::Row;
use crate::sorting::Sorting;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Polyhedron {
    dims: usize,
    system: System,
}

impl Polyhedron {
    /// The rational solutions of `system`; `None` if it has none.
    pub fn new(dims: usize, mut system: System) -> Result<Option<Polyhedron>> {
        let Some(mut tableau) = Tableau::of(&system)? else { return Ok(None) };
        for row in std::mem::take(&mut system.inequalities) {
            let is_flat = tableau.maximum(&row)?.is_some_and(|most| most.is_zero());
            if is_flat { &mut system.equalities } else { &mut system.inequalities }.push(row);
        }
        solve_equalities(&mut system);
        Ok(remove_redundant(&mut system)?.then_some(Polyhedron { dims, system }))
    }

    /// The closed convex hull of `generators`; `None` if it is empty.
    pub fn spanned_by(dims: usize, generators: &Generators) -> Result<Option<Polyhedron>> {
        let mut system = generators.constraints(dims)?;
        solve_equalities(&mut system);
        Ok((!generators.is_empty()).then_some(Polyhedron { dims, system }))
    }

    /// The rational relaxation of `set`, with its floors and existentials projected out.
    pub fn around(set: &Conjunct) -> Result<Option<Polyhedron>> {
        Polyhedron::shadow(set.width(), set.flattened(), set.dims()..set.width())
    }

    /// The rational solutions of `system`, without the `hidden` columns.
    pub fn shadow(dims: usize, mut system: System, hidden: Range<usize>) -> Result<Option<Polyhedron>> {
        for column in hidden.clone() {
            if let Some(index) = system.equalities.iter().position(|row| row.uses(column)) {
                let equality = system.equalities.swap_remove(index);
                system.rows_mut().for_each(|row| row.eliminate(column, &equality));
            }
        }
        let cheapest = |rows: &[Row]| {
            let shadows = hidden.clone().map(|column| Shadow::of(rows, column));
            shadows.filter(|shadow| !shadow.is_unused()).min_by_key(Shadow::growth)
        };
        while let Some(shadow) = cheapest(&system.inequalities) {
            budget::check()?;
            real_shadow(&mut system.inequalities, shadow.column);
            if !remove_redundant(&mut system)? {
                return Ok(None);
            }
        }
        Polyhedron::new(dims - hidden.len(), system.map_rows(|row| row.remove_columns(hidden.clone())))
    }

    /// The same constraints among `dims` dimensions, with dimension `d` moved to `place(d)`.
    pub fn embedded(&self, dims: usize, place: impl Fn(usize) -> usize) -> Polyhedron {
        let mut system = self.system.map_rows(|row| row.remap(&place));
        solve_equalities(&mut system);
        Polyhedron { dims, system }
    }

    pub fn dims(&self) -> usize {
        self.dims
    }

    pub fn system(&self) -> &System {
        &self.system
    }

    pub fn generators(&self) -> Result<Generators> {
        Generators::of(self.dims, &self.system)
    }

    /// `None` if there obviously are none.
    pub fn integer_points(&self) -> Option<Conjunct> {
        Conjunct::new(self.dims, self.system.clone()).simplified()
    }

    /// Whether every rational point lies in one of `cover`.
    pub fn is_covered_by(&self, cover: &[Polyhedron]) -> Result<bool> {
        // A strict inequality is one that holds with some margin to spare.
        let margin = Row::var(self.dims);
        let mut open: Vec<_> = Tableau::of(&self.system)?.map(|whole| (whole, cover)).into_iter().collect();
        while let Some((mut piece, cover)) = open.pop() {
            budget::check()?;
            if piece.maximum(&margin)?.is_some_and(|most| most.signum() <= 0) {
                continue;
            }
            let Some((hole, rest)) = cover.split_first() else { return Ok(false) };
            for row in hole.system.half_spaces() {
                let mut outside = piece.clone();
                if outside.add_inequality(&(-&row - &margin))? {
                    open.push((outside, rest));
                }
                if !piece.add_inequality(&row)? {
                    break;
                }
            }
        }
        Ok(true)
    }
}

/// Gaussian elimination on a system that has a solution.
fn solve_equalities(system: &mut System) {
    for mut equality in std::mem::take(&mut system.equalities) {
        system.reduce(&mut equality);
        let Some(pivot) = equality.last() else { continue };
        if equality.sign(pivot) < 0 {
            equality.negate();
        }
        equality.reduce();
        for row in system.rows_mut().filter(|row| row.uses(pivot)) {
            row.eliminate(pivot, &equality);
            row.reduce();
        }
        system.equalities.push(equality);
    }
    system.equalities.put_in_order();
    system.inequalities.put_in_order();
}

/// Sorts the inequalities and drops those that the others imply; `false` if there is no solution.
fn remove_redundant(system: &mut System) -> Result<bool> {
    system.inequalities.iter_mut().for_each(Row::reduce);
    system.inequalities.put_in_order();
    system.inequalities.dedup();
    let Some(mut tableau) = Tableau::of(system)? else { return Ok(false) };
    for (id, row) in (0..).zip(std::mem::take(&mut system.inequalities)) {
        if tableau.review(id, Role::Redundant)? != Role::Redundant {
            system.inequalities.push(row);
        }
    }
    Ok(true)
}
