//! A growing set of assumptions that answers exact questions about its integer points.
//!
//! One tableau serves all questions. Each climbs a ladder and stops at the first answer:
//! the point found last, the rational relaxation, a few branches, the full search.
//! To explore a case, clone the context.

use std::borrow::Cow;

use super::conjunct::{ColumnMap, Polish};
use super::integer_search::{Verdict, branch};
use super::obvious::excludes;
use super::{Conjunct, Floor, System, Tableau};
use crate::budget;
use crate::error::Result;
use crate::num::{Int, Row};

/// A conjunct without existentials, and its tableau. Columns never move, so rows over a
/// context stay valid in its clones. After an assumption has returned `false` the context is
/// empty and has no further use; `true` promises only a rational point.
#[derive(Clone)]
pub struct Context {
    set: Conjunct,
    tableau: Tableau,
    /// A point of the set, with the values of the floors.
    point: Option<Row>,
}

impl Context {
    /// `None` if `set` has no rational point. Its existentials become further dimensions.
    pub fn new(set: &Conjunct) -> Result<Option<Context>> {
        let mut set = set.lifted().into_owned();
        let point = set.witness.take().map(|point| set.with_floor_values(&point));
        Ok(set.tableau()?.map(|tableau| Context { set, tableau, point }))
    }

    /// The assumptions, not simplified.
    pub fn set(&self) -> &Conjunct {
        &self.set
    }

    pub fn into_set(mut self) -> Conjunct {
        self.set.witness = self.point.map(|point| point.truncated(self.set.dims));
        self.set
    }

    /// The rational relaxation, for questions. What is added to it is not added to the set.
    pub fn relaxation(&mut self) -> &mut Tableau {
        &mut self.tableau
    }

    /// Assumes `row >= 0`.
    pub fn assume(&mut self, row: Row) -> Result<bool> {
        self.point.take_if(|point| row.at(point).is_negative());
        let is_feasible = self.tableau.add_inequality(&row)?;
        self.set.add_inequality(row);
        Ok(is_feasible)
    }

    /// Assumes `row = 0`.
    pub fn assume_zero(&mut self, row: Row) -> Result<bool> {
        self.point.take_if(|point| !row.at(point).is_zero());
        let is_feasible = self.tableau.add_equality(&row)?;
        self.set.add_equality(row);
        Ok(is_feasible)
    }

    pub fn assume_all(&mut self, system: &System) -> Result<bool> {
        self.point.take_if(|point| !system.holds_at(point));
        self.set.polish = Polish::Raw;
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
            self.point.iter_mut().for_each(|point| point.set(column, floor.at(point)));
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
        if self.point.is_none() {
            self.point = self.search(&self.tableau, None)?;
        }
        Ok(self.point.as_ref())
    }

    /// An integer point where `extra >= 0` too. `tableau` is the relaxation with that.
    fn search(&self, tableau: &Tableau, extra: Option<&Row>) -> Result<Option<Row>> {
        let holds_extra = |point: &Row| extra.is_none_or(|row| !row.at(point).is_negative());
        if let Some(point) = self.set.point_near_sample(tableau).filter(holds_extra) {
            return Ok(Some(point));
        }
        match branch(tableau, !self.set.equalities().is_empty())? {
            Verdict::Point(point) => Ok(Some(point)),
            Verdict::Empty => Ok(None),
            Verdict::Undecided => {
                let mut system = self.set.flattened();
                system.inequalities.extend(extra.cloned());
                system.find_point()
            }
        }
    }

    pub fn is_empty(&mut self) -> Result<bool> {
        Ok(self.point()?.is_none())
    }

    /// Whether `row >= 0` at some integer point.
    pub fn admits(&mut self, row: &Row) -> Result<bool> {
        if self.has_point_in(row) {
            return Ok(true);
        } else if self.plainly_excludes(row) || !self.tableau.admits(row)? {
            return Ok(false);
        }
        budget::check()?;
        let mut case = self.tableau.clone();
        case.add_inequality(row)?;
        let Some(point) = self.search(&case, Some(row))? else {
            return Ok(false);
        };
        self.point = Some(point);
        Ok(true)
    }

    /// Whether `row >= 0` at some rational point.
    pub fn may_admit(&mut self, row: &Row) -> Result<bool> {
        Ok(self.has_point_in(row) || !self.plainly_excludes(row) && self.tableau.admits(row)?)
    }

    fn has_point_in(&self, row: &Row) -> bool {
        self.point.as_ref().is_some_and(|point| !row.at(point).is_negative())
    }

    /// Whether one assumption alone rules out `row >= 0`.
    fn plainly_excludes(&self, row: &Row) -> bool {
        let key = row.axis_key();
        self.set.inequalities().iter().any(|known| known.axis_key() == key && excludes(known, row))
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
            match self.case(-form + &probe)?.and_then(|case| case.point) {
                Some(point) => attained = form.at(&point),
                None => (least, reach) = (probe + 1, (&reach + 2).pow(2)),
            }
        }
        Ok(Some(attained))
    }
}
