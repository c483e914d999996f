//! A growing set of assumptions that answers exact questions about its integer points.
//!
//! One tableau serves all questions. Each climbs a ladder and stops at the first answer:
//! the points already found, the rational relaxation, a few branches, the full search.
//! To explore a case, clone the context.

use std::borrow::Cow;

use super::conjunct::ColumnMap;
use super::integer_search::{Verdict, branch};
use super::{Conjunct, Floor, System, Tableau};
use crate::budget;
use crate::error::Result;
use crate::num::{Int, Row};

/// How many of its points a context remembers.
const POINTS: usize = 6;

/// A conjunct without existentials, and its tableau. Columns never move, so rows over a
/// context stay valid in its clones. After an assumption has returned `false` the context is
/// empty and has no further use; `true` promises only a rational point.
#[derive(Clone)]
pub struct Context {
    set: Conjunct,
    tableau: Tableau,
    /// Points of the set, with the values of the floors.
    points: Vec<Row>,
}

impl Context {
    /// `None` if `set` has no rational point. Its existentials become further dimensions.
    pub fn new(set: &Conjunct) -> Result<Option<Context>> {
        let mut set = set.lifted().into_owned();
        let points = set.witness.take().iter().map(|point| set.with_floor_values(point)).collect();
        Ok(set.tableau()?.map(|tableau| Context { set, tableau, points }))
    }

    /// The assumptions, not simplified.
    pub fn set(&self) -> &Conjunct {
        &self.set
    }

    pub fn into_set(mut self) -> Conjunct {
        self.set.witness = self.points.last().map(|point| point.truncated(self.set.dims));
        self.set
    }

    /// The rational relaxation, for questions. What is added to it is not added to the set.
    pub fn relaxation(&mut self) -> &mut Tableau {
        &mut self.tableau
    }

    /// Assumes `row >= 0`.
    pub fn assume(&mut self, row: Row) -> Result<bool> {
        self.points.retain(|point| !row.at(point).is_negative());
        let is_feasible = self.tableau.add_inequality(&row)?;
        self.set.add_inequality(row);
        Ok(is_feasible)
    }

    /// Assumes `row = 0`.
    pub fn assume_zero(&mut self, row: Row) -> Result<bool> {
        self.points.retain(|point| row.at(point).is_zero());
        let is_feasible = self.tableau.add_equality(&row)?;
        self.set.add_equality(row);
        Ok(is_feasible)
    }

    pub fn assume_all(&mut self, system: &System) -> Result<bool> {
        self.points.retain(|point| system.holds_at(point));
        self.set.system.equalities.extend_from_slice(&system.equalities);
        self.set.system.inequalities.extend_from_slice(&system.inequalities);
        self.tableau.add_system(system)
    }

    /// Assumes the inequalities `rows`, and leaves in the list only those that the context
    /// and the other rows do not imply.
    pub fn assume_essential(&mut self, rows: &mut Vec<Row>) -> Result<bool> {
        let first = self.tableau.next_id();
        for row in rows.iter() {
            if !self.assume(row.clone())? {
                return Ok(false);
            }
        }
        if rows.len() > 1 {
            self.tableau.remove_redundant(first, rows)?;
        }
        Ok(true)
    }

    /// The case `row >= 0`; `None` if it has no integer point.
    pub fn case(&self, row: Row) -> Result<Option<Context>> {
        let mut case = self.clone();
        Ok((case.assume(row)? && !case.is_empty()?).then_some(case))
    }

    /// A row that equals `floor(numerator / denominator)`.
    pub fn floor_of(&mut self, numerator: Row, denominator: Int) -> Result<Row> {
        let known = self.set.floors.len();
        let value = Floor { numerator, denominator }.split().into_row(|floor| self.set.add_floor(floor));
        self.define_floors(known)?;
        Ok(value)
    }

    /// Adds the floors of `other`, whose dimensions are the first ones here.
    /// Returns where its dimensions and floors stand.
    pub fn import_floors(&mut self, other: &Conjunct) -> Result<ColumnMap> {
        let known = self.set.floors.len();
        let columns = self.set.import_floors(other, |dim| dim);
        self.define_floors(known)?;
        Ok(columns)
    }

    /// The constraints of `other`, which has no existentials, in the columns of this context.
    pub fn import<'a>(&mut self, other: &'a Conjunct) -> Result<Cow<'a, System>> {
        debug_assert_eq!(other.existentials, 0);
        if other.floors.is_empty() {
            return Ok(Cow::Borrowed(&other.system));
        }
        let columns = self.import_floors(other)?;
        Ok(Cow::Owned(other.system.map_rows(|row| row.remap(|column| columns[column]))))
    }

    fn define_floors(&mut self, known: usize) -> Result<()> {
        for (column, floor) in self.set.floor_columns().skip(known) {
            self.points.iter_mut().for_each(|point| point.set(column, floor.at(point)));
        }
        let new = self.set.dims + known..self.set.width();
        if new.is_empty() {
            return Ok(());
        }
        // A new floor may be a lower digit of an old one, and so tighten its definition too.
        for row in self.set.definitions().filter(|row| row.uses_any(new.clone())) {
            self.tableau.add_inequality(&row)?;
        }
        Ok(())
    }

    /// An integer point, with the values of the floors.
    pub fn point(&mut self) -> Result<Option<&Row>> {
        budget::check()?;
        if self.points.is_empty() {
            let point = match self.set.point_near_sample(&self.tableau) {
                Some(point) => Some(point),
                None => match branch(&self.tableau)? {
                    Verdict::Point(point) => Some(point),
                    Verdict::Empty => None,
                    Verdict::Undecided => self.set.flattened().find_point()?,
                },
            };
            self.points.extend(point);
        }
        Ok(self.points.last())
    }

    pub fn is_empty(&mut self) -> Result<bool> {
        Ok(self.point()?.is_none())
    }

    /// Whether `row >= 0` at some integer point.
    pub fn admits(&mut self, row: &Row) -> Result<bool> {
        if self.points.iter().any(|point| !row.at(point).is_negative()) {
            return Ok(true);
        }
        if !self.tableau.admits(row)? {
            return Ok(false);
        }
        let Some(mut case) = self.case(row.clone())? else {
            return Ok(false);
        };
        if self.points.len() == POINTS {
            self.points.remove(0);
        }
        self.points.extend(case.points.pop());
        Ok(true)
    }

    /// Whether `row >= 0` at some rational point.
    pub fn may_admit(&mut self, row: &Row) -> Result<bool> {
        Ok(self.points.iter().any(|point| !row.at(point).is_negative()) || self.tableau.admits(row)?)
    }

    /// Whether `row >= 0` at every integer point.
    pub fn implies(&mut self, row: &Row) -> Result<bool> {
        Ok(!self.admits(&row.complement())?)
    }

    /// Whether the context is known to imply `row >= 0` without a search for integer points.
    pub fn obviously_implies(&mut self, row: &Row) -> Result<bool> {
        Ok(!self.may_admit(&row.complement())?)
    }

    /// The least value of `form` at an integer point; `None` if it has no lower bound
    /// or there is no such point. Bisects, so the cost grows only with the numbers' length.
    pub fn minimum(&mut self, form: &Row) -> Result<Option<Int>> {
        let Some(mut least) = self.tableau.minimum(form)?.map(|least| least.ceil()) else {
            return Ok(None);
        };
        if self.admits(&(-form + &least))? {
            return Ok(Some(least));
        }
        let Some(mut attained) = self.point()?.map(|point| form.at(point)) else {
            return Ok(None);
        };
        // The optimum is usually near the rational one, so the probes start there and gallop.
        let mut reach = Int::ONE;
        least += 1;
        while least < attained {
            reach = reach.min((&attained - &least).div_floor(&Int::from(2)));
            let probe = &least + &reach;
            match self.case(-form + &probe)? {
                Some(case) => attained = form.at(&case.points[0]),
                None => (least, reach) = (probe + 1, (&reach + 2).pow(2)),
            }
        }
        Ok(Some(attained))
    }
}
