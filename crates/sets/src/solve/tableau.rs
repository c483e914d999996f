//! An exact simplex tableau that takes constraints one at a time.
//!
//! The tableau is the polyhedron in other coordinates, its *columns*: each is the slack
//! of a constraint, or a variable that nothing constrains yet. Every variable and every
//! other slack is an [equation](super::dictionary) in them. With all columns at 0 the equations give the *sample*.
//!
//! Invariants: the sample satisfies every constraint, and no slack uses a free column.
//! Bland's rule (the oldest constraint enters, and the oldest leaves) rules out cycling.
//!
//! To roll back, keep a clone: copying these flat rows costs less than one pivot, and
//! unlike an undo log it also restores the basis.
//!
//! D. Detlefs, G. Nelson, J. Saxe, "Simplify: a theorem prover for program checking",
//! Journal of the ACM 52(3), 2005, section 8.

use smallvec::{SmallVec, smallvec};

use super::System;
use super::dictionary::{DENOMINATOR, Substitution, complement_equation, negate_equation, solve_equation, value};
use super::system::{solve_for, with_room};
use crate::budget;
use crate::error::Result;
use crate::num::{Int, Ratio, Row};

/// With more slacks than this, each pivot drops those that it shows to be redundant.
const MANY_SLACKS: usize = 48;

/// Numbers the inequalities in the order of their addition.
pub type ConstraintId = u32;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    Free,
    Slack(ConstraintId),
    /// Fixed at 0 by an equality; the next new variable takes its place.
    Vacant,
}

/// A rational polyhedron, ready for questions. After an addition has returned `false`
/// the polyhedron is empty and the tableau has no further use.
pub struct Tableau {
    columns: SmallVec<[Column; 16]>,
    /// The equation of each variable; all zero for one that no row has used.
    variables: Vec<Row>,
    /// How many of those are all zero.
    unused: usize,
    slacks: Vec<(ConstraintId, Row)>,
    /// How many columns are free.
    free: u32,
    next_id: ConstraintId,
}

impl Clone for Tableau {
    fn clone(&self) -> Tableau {
        let columns = SmallVec::from_slice(&self.columns);
        Tableau { columns, variables: self.variables.clone(), slacks: with_room(&self.slacks), ..*self }
    }
}

/// How far an equation can rise.
enum Climb {
    /// It is at its maximum.
    Summit,
    /// It is 0 or more at the sample.
    Reached,
    /// Raising this column takes it to 0, or without a goal to infinity, and breaks no constraint.
    Open(usize),
    /// It uses this free column, so it takes every value.
    Free(usize),
}

/// How much an inequality matters to the others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// They imply it.
    Redundant,
    /// They imply it for integer points, since they keep it above -1.
    Marginal,
    Necessary,
}

impl Default for Tableau {
    /// The whole space.
    fn default() -> Tableau {
        Tableau {
            columns: smallvec![Column::Vacant],
            variables: Vec::with_capacity(12),
            unused: 0,
            slacks: Vec::with_capacity(12),
            free: 0,
            next_id: 0,
        }
    }
}

impl Tableau {
    /// `None` if the system has no rational point.
    pub fn of(system: &System) -> Result<Option<Tableau>> {
        let mut tableau = Tableau::default();
        Ok(tableau.add_system(system)?.then_some(tableau))
    }

    pub fn add_system(&mut self, system: &System) -> Result<bool> {
        for row in &system.equalities {
            if !self.add_equality(row)? {
                return Ok(false);
            }
        }
        for row in &system.inequalities {
            if !self.add_inequality(row)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The number that the next inequality will have.
    pub(super) fn next_id(&self) -> ConstraintId {
        self.next_id
    }

    /// Adds `form >= 0`, and tells whether a point is left.
    pub fn add_inequality(&mut self, form: &Row) -> Result<bool> {
        let id = self.next_id;
        self.next_id += 1;
        if self.define_new_variable(form, Some(id)) {
            return Ok(true);
        }
        let equation = self.express(form);
        self.add_slack(id, equation)
    }

    fn add_slack(&mut self, id: ConstraintId, mut equation: Row) -> Result<bool> {
        match self.climb(&mut equation, true)? {
            Climb::Summit => return Ok(false),
            Climb::Reached if equation.is_nonnegative() => {}
            Climb::Reached => self.slacks.push((id, equation)),
            Climb::Open(column) | Climb::Free(column) => self.pivot(equation, column, Column::Slack(id), None),
        }
        Ok(true)
    }

    /// Adds `form = 0`, and tells whether a point is left.
    pub fn add_equality(&mut self, form: &Row) -> Result<bool> {
        if self.define_new_variable(form, None) {
            return Ok(true);
        }
        let mut equation = self.express(form);
        if equation.offset().is_positive() {
            negate_equation(&mut equation);
        }
        let column = match self.climb(&mut equation, true)? {
            Climb::Summit => return Ok(false),
            Climb::Reached => equation.last().filter(|&column| column != DENOMINATOR),
            Climb::Open(column) | Climb::Free(column) => Some(column),
        };
        if let Some(column) = column {
            self.pivot(equation, column, Column::Vacant, None);
        }
        Ok(true)
    }

    /// Whether `form >= 0` somewhere.
    pub fn admits(&mut self, form: &Row) -> Result<bool> {
        let mut equation = self.express(form);
        Ok(!matches!(self.climb(&mut equation, true)?, Climb::Summit))
    }

    /// Whether `form > -1` everywhere, so that `form >= 0` at every integer point.
    pub fn implies(&mut self, form: &Row) -> Result<bool> {
        Ok(!self.admits(&form.complement())?)
    }

    /// The greatest value of `form`, which the sample then attains; `None` if there is no bound.
    pub fn maximum(&mut self, form: &Row) -> Result<Option<Ratio>> {
        let mut equation = self.express(form);
        Ok(matches!(self.climb(&mut equation, false)?, Climb::Summit).then(|| value(&equation)))
    }

    pub fn minimum(&mut self, form: &Row) -> Result<Option<Ratio>> {
        Ok(self.maximum(&-form)?.map(|value| -value))
    }

    /// The least and the greatest integer that `form` might equal.
    pub fn integer_range(&mut self, form: &Row) -> Result<(Option<Int>, Option<Int>)> {
        Ok((self.minimum(form)?.map(|least| least.ceil()), self.maximum(form)?.map(|most| most.floor())))
    }

    /// A variable's value at the sample.
    pub fn sample(&self, variable: usize) -> Ratio {
        self.variables.get(variable).filter(|equation| equation.uses(DENOMINATOR)).map_or(Ratio::ZERO, value)
    }

    /// The least positive multiple of the sample's first `width` variables that is an integer point.
    pub fn scaled_sample(&self, width: usize) -> Row {
        let values: Vec<Ratio> = (0..width).map(|variable| self.sample(variable)).collect();
        let scale = values.iter().fold(Int::ONE, |scale, value| scale.lcm(value.denominator()));
        Row::from_coefficients(values.iter().map(|value| value.numerator() * scale.div_floor(value.denominator())))
    }

    /// The sample rounded down, and the first variable that this changes.
    pub fn rounded_sample(&self) -> (Row, Option<usize>) {
        let (mut point, mut fractional) = (Row::zero(), None);
        for (variable, equation) in
            self.variables.iter().enumerate().filter(|(_, equation)| !equation.offset().is_zero())
        {
            let (numerator, denominator) = (equation.offset(), equation.get(DENOMINATOR));
            if fractional.is_none() && !denominator.is_one() && !numerator.is_multiple_of(&denominator) {
                fractional = Some(variable);
            }
            point.set(variable, numerator.div_floor(&denominator));
        }
        (point, fractional)
    }

    /// Whether the polyhedron contains a whole line along the variables in use.
    pub(super) fn has_free_direction(&self) -> bool {
        self.free > 0
    }

    /// Finds an inequality's role, and removes it if that is `Redundant` or `removable`.
    pub(super) fn review(&mut self, id: ConstraintId, removable: Role) -> Result<Role> {
        if let Some(column) = self.columns.iter().position(|&column| column == Column::Slack(id)) {
            // The slack is a column, so it is 0 at the sample. The inequality is necessary if nothing stops it going lower.
            let blocking = self
                .blocking_slack(column, 1)
                .filter(|&index| self.slacks[index].1.offset() < self.slacks[index].1.get(column));
            let Some(index) = blocking else {
                return Ok(Role::Necessary);
            };
            self.exchange(index, column, None);
        }
        let Some(index) = self.slacks.iter().position(|(other, _)| *other == id) else {
            return Ok(Role::Redundant);
        };
        let (_, mut equation) = self.slacks.swap_remove(index);
        complement_equation(&mut equation);
        let role = match self.climb(&mut equation, true)? {
            Climb::Summit if (equation.offset() + equation.get(DENOMINATOR)).is_positive() => Role::Marginal,
            Climb::Summit => Role::Redundant,
            _ => Role::Necessary,
        };
        if role != Role::Redundant && role != removable {
            complement_equation(&mut equation);
            self.add_slack(id, equation)?;
        }
        Ok(role)
    }

    /// The equation of a form in the variables. Those that are new get free columns.
    fn express(&mut self, form: &Row) -> Row {
        if self.may_have_new_variable(form) {
            for variable in form.columns() {
                if self.is_new(variable) {
                    let column = self.new_column(Column::Free);
                    self.free += 1;
                    self.introduce(variable, Row::from_terms([(DENOMINATOR, Int::ONE), (column, Int::ONE)]));
                }
            }
        }
        form.compose_fractions(&self.variables)
    }

    /// Solves `form = slack`, or `form = 0`, for a new variable with a unit coefficient, if there is one.
    /// No other equation uses it, so this needs no pivot. Most constraints of a loop nest come in this way.
    #[inline]
    fn define_new_variable(&mut self, form: &Row, slack: Option<ConstraintId>) -> bool {
        let is_solvable = |&variable: &usize| self.is_new(variable) && form.get(variable).is_unit();
        let Some(variable) =
            self.may_have_new_variable(form).then(|| form.columns().filter(is_solvable).last()).flatten()
        else {
            return false;
        };
        let mut equation = match form.only_column() {
            Some(_) => Row::var(DENOMINATOR) - &(form.offset() * form.get(variable)),
            None => self.express(&solve_for(variable, form.clone())),
        };
        if let Some(id) = slack {
            equation.set(self.new_column(Column::Slack(id)), form.get(variable) * equation.get(DENOMINATOR));
        }
        self.introduce(variable, equation);
        true
    }

    #[inline]
    fn may_have_new_variable(&self, form: &Row) -> bool {
        self.unused > 0 || form.width() > self.variables.len()
    }

    #[inline]
    fn is_new(&self, variable: usize) -> bool {
        self.variables.get(variable).is_none_or(|equation| !equation.uses(DENOMINATOR))
    }

    fn introduce(&mut self, variable: usize, equation: Row) {
        if let Some(unused) = self.variables.get_mut(variable) {
            (*unused, self.unused) = (equation, self.unused - 1);
        } else {
            self.unused += variable - self.variables.len();
            self.variables.resize_with(variable, Row::zero);
            self.variables.push(equation);
        }
    }

    fn new_column(&mut self, kind: Column) -> usize {
        let vacant = (1..self.columns.len()).find(|&column| self.columns[column] == Column::Vacant);
        vacant.inspect(|&column| self.columns[column] = kind).unwrap_or_else(|| {
            self.columns.push(kind);
            self.columns.len() - 1
        })
    }

    /// The primal simplex method: moves the sample to raise `equation`, to 0 if `to_zero`.
    fn climb(&mut self, equation: &mut Row, to_zero: bool) -> Result<Climb> {
        if self.free > 0
            && let Some(column) = self.flattest_free_column(equation)
        {
            return Ok(Climb::Free(column));
        }
        loop {
            if to_zero && !equation.offset().is_negative() {
                return Ok(Climb::Reached);
            }
            let rising = equation.positive_columns().filter_map(|column| match self.columns[column] {
                Column::Slack(id) => Some((id, column)),
                _ => None,
            });
            let Some((_, column)) = rising.min() else {
                return Ok(Climb::Summit);
            };
            let is_in_the_way = |&index: &usize| {
                let slack = &self.slacks[index].1;
                !to_zero || slack.offset() * equation.get(column) < equation.offset() * slack.get(column)
            };
            let Some(index) = self.blocking_slack(column, -1).filter(is_in_the_way) else {
                return Ok(Climb::Open(column));
            };
            budget::check()?;
            self.exchange(index, column, Some(equation));
        }
    }

    /// The last of the free columns with the smallest coefficient in `equation` that is not 0.
    fn flattest_free_column(&self, equation: &Row) -> Option<usize> {
        let free = equation.columns().filter(|&column| self.columns[column] == Column::Free);
        free.reduce(|best, column| if equation.get(column).abs() <= equation.get(best).abs() { column } else { best })
    }

    /// The ratio test: of the slacks with this `sign` in `column`, the first to reach 0
    /// as the column moves against them.
    #[inline]
    fn blocking_slack(&self, column: usize, sign: i32) -> Option<usize> {
        let mut best: Option<(usize, Int, Int)> = None;
        for (index, (id, slack)) in self.slacks.iter().enumerate().filter(|(_, (_, slack))| slack.sign(column) == sign)
        {
            let (room, speed) = (slack.offset(), slack.get(column).abs());
            let is_sooner = best.as_ref().is_none_or(|(other, other_room, other_speed)| {
                (&room * other_speed).cmp(&(other_room * &speed)).then_with(|| id.cmp(&self.slacks[*other].0)).is_lt()
            });
            if is_sooner {
                best = Some((index, room, speed));
            }
        }
        best.map(|(index, ..)| index)
    }

    fn exchange(&mut self, index: usize, column: usize, objective: Option<&mut Row>) {
        let (id, equation) = self.slacks.swap_remove(index);
        self.pivot(equation, column, Column::Slack(id), objective);
    }

    /// Makes `equation` the new coordinate `column`, and the old coordinate an equation.
    fn pivot(&mut self, equation: Row, column: usize, entering: Column, objective: Option<&mut Row>) {
        let mut solved = solve_equation(equation, column);
        if entering == Column::Vacant {
            solved.take(column);
        }
        let substitution = Substitution::new(column, &solved);
        substitution.apply(&mut self.variables);
        substitution.apply(self.slacks.iter_mut().map(|(_, equation)| equation));
        substitution.apply(objective);
        match std::mem::replace(&mut self.columns[column], entering) {
            Column::Slack(id) => self.slacks.push((id, solved)),
            Column::Free => self.free -= 1,
            Column::Vacant => {}
        }
        if self.slacks.len() > MANY_SLACKS {
            self.slacks.retain(|(_, equation)| !equation.is_nonnegative());
        }
    }
}
