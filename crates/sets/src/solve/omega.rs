//! The Omega test: finds an integer point of a system, or proves that there is none.
//!
//! Equalities go first, by changes of variable that keep the integer points. Then go the
//! variables whose real shadow is exact and adds no rows. What is left is decided by
//! shadows and splinters where those are few, and otherwise by the simplex search, whose
//! cost does not grow with the size of the coefficients. Each step is recorded, so that
//! a point of the reduced system leads back to a point of the original.
//!
//! Terminates because every recursive call has one variable fewer.
//!
//! W. Pugh, "A practical algorithm for exact array dependence analysis",
//! Communications of the ACM 35(8), 1992.

use super::integer_search;
use super::shadow::{Shadow, dark_shadow, extend_point, real_shadow, splinters};
use super::system::{System, euclid_step, make_primitive, solve_for};
use crate::budget;
use crate::error::Result;
use crate::num::Row;

/// The most rows and splinters that one inexact elimination may add before simplex is cheaper.
const SHADOW_COST: usize = 2;

/// The steps from a system to a smaller one.
#[derive(Default)]
pub(super) struct Trail(Vec<Step>);

enum Step {
    Substituted { column: usize, value: Row },
    Projected { column: usize, bounds: Vec<Row> },
}

impl Trail {
    pub fn substitute(&mut self, system: &mut System, column: usize, value: Row) {
        system.substitute(column, &value);
        self.0.push(Step::Substituted { column, value });
    }

    /// An original column as a form in the present ones, after substitutions alone.
    pub fn form_of(&self, column: usize) -> Row {
        let mut form = Row::var(column);
        for step in &self.0 {
            if let Step::Substituted { column, value } = step {
                form.substitute(*column, value);
            }
        }
        form
    }

    /// The point of the original system that `point` stands for.
    pub fn unwind(&self, mut point: Row) -> Row {
        for step in self.0.iter().rev() {
            match step {
                Step::Substituted { column, value } => point.set(*column, value.at(&point)),
                Step::Projected { column, bounds } => extend_point(&mut point, *column, bounds),
            }
        }
        point
    }
}

impl System {
    /// An integer point of the system, if it has one.
    pub fn find_point(self) -> Result<Option<Row>> {
        self.find_point_within(SHADOW_COST)
    }

    /// Uses shadows for every elimination that costs at most `cost`.
    pub(super) fn find_point_within(mut self, cost: usize) -> Result<Option<Row>> {
        let mut trail = Trail::default();
        loop {
            budget::check()?;
            if self.eliminate_equalities(&mut trail).and_then(|()| self.merge_inequalities()).is_none() {
                return Ok(None);
            }
            if self.equalities.is_empty() && !self.eliminate_easy_variables(&mut trail) {
                break;
            }
        }
        Ok(decide(self.inequalities, cost)?.map(|point| trail.unwind(point)))
    }

    pub(super) fn eliminate_equalities(&mut self, trail: &mut Trail) -> Option<()> {
        while let Some(mut equality) = self.equalities.pop() {
            make_primitive(&mut equality)?;
            while !equality.is_constant() {
                let unit = equality.terms().filter(|(_, value)| value.is_unit()).last();
                let (column, value) = match unit {
                    Some((column, _)) => (column, solve_for(column, equality.clone())),
                    None => euclid_step(&equality, |_| true).expect("a primitive row with one term has a unit"),
                };
                equality.substitute(column, &value);
                trail.substitute(self, column, value);
            }
        }
        Some(())
    }

    /// Whether any variable went.
    fn eliminate_easy_variables(&mut self, trail: &mut Trail) -> bool {
        let steps = trail.0.len();
        for column in (0..self.width()).rev() {
            let shadow = Shadow::of(&self.inequalities, column);
            if !shadow.is_unused() && shadow.is_exact && shadow.growth() <= 0 {
                trail.0.push(Step::Projected { column, bounds: real_shadow(&mut self.inequalities, column) });
            }
        }
        trail.0.len() > steps
    }
}

fn decide(rows: Vec<Row>, cost: usize) -> Result<Option<Row>> {
    if rows.is_empty() {
        return Ok(Some(Row::zero()));
    }
    let columns = 0..rows.iter().map(Row::width).max().unwrap_or(0);
    let Some((column, splinters)) = cheapest_elimination(&rows, columns, cost) else {
        return integer_search::search(rows);
    };
    let mut dark = rows.clone();
    let bounds = dark_shadow(&mut dark, column);
    if let Some(mut point) = System::of_inequalities(dark).find_point_within(cost)? {
        extend_point(&mut point, column, &bounds);
        return Ok(Some(point));
    }
    let mut real = rows.clone();
    real_shadow(&mut real, column);
    if splinters.is_empty() || System::of_inequalities(real).find_point_within(cost)?.is_none() {
        return Ok(None);
    }
    for splinter in splinters {
        let system = System { equalities: vec![splinter], inequalities: rows.clone() };
        if let Some(point) = system.find_point_within(cost)? {
            return Ok(Some(point));
        }
    }
    Ok(None)
}

/// The column whose elimination adds the fewest rows and splinters, and those splinters,
/// unless every column costs more than `limit`.
pub(super) fn cheapest_elimination(
    rows: &[Row],
    columns: std::ops::Range<usize>,
    limit: usize,
) -> Option<(usize, Vec<Row>)> {
    let candidates =
        columns.map(|column| Shadow::of(rows, column)).filter(|shadow| !shadow.is_unused()).filter_map(|shadow| {
            let growth = shadow.growth().max(0).unsigned_abs();
            let splinters = splinters(rows, shadow.column, limit.checked_sub(growth)?)?;
            Some((growth + splinters.len(), shadow.column, splinters))
        });
    candidates.min_by_key(|(cost, ..)| *cost).map(|(_, column, splinters)| (column, splinters))
}
