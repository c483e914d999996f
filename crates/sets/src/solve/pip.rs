//! Parametric integer programming: the lexicographic dual simplex method with Gomory cuts,
//! on a tableau whose constants are forms in the parameters.
//!
//! The sample is always the least point of the constraints that hold there, because every
//! column raises the unknowns lexicographically. An equation that is negative is pivoted on; one
//! whose sign depends on the parameters splits the context; a fractional unknown adds a cut,
//! perhaps with a new floor of the parameters.
//!
//! The method needs unknowns that are not negative, so it solves for `x + M`, where `M` is a
//! symbol larger than anything else and divisible by everything.
//!
//! P. Feautrier, "Parametric integer programming", RAIRO Recherche Opérationnelle 22(3), 1988.

use std::ops::Range;

use super::dictionary::{DENOMINATOR, Substitution, cheapest_rising_column, gomory_cut, solve_equation};
use super::{Context, System};
use crate::budget;
use crate::error::Result;
use crate::num::{Int, Row};
use crate::sorting::Sorting;

// An equation holds its denominator, its multiple of M, the columns, and then the context's columns.
const BIG: usize = 1;
const COLUMNS: usize = 2;

/// A part of the context, and there the values of the hard unknowns; `None` for one with no lower bound.
pub(super) type Leaf = (Context, Vec<Option<Row>>);

#[derive(Clone)]
struct Pip {
    unknowns: usize,
    /// The unknowns, and then the slacks of the constraints.
    equations: Vec<Row>,
    /// Which equations are known to be 0 or more throughout the context.
    is_settled: Vec<bool>,
    context: Context,
}

/// The least values of the first `unknowns` columns of `system`, whose later columns are those of `context`.
/// `None` if some branch needs more than `cuts` cuts.
pub(super) fn solve(system: &System, unknowns: usize, context: Context, cuts: usize) -> Result<Option<Vec<Leaf>>> {
    let mut equations: Vec<Row> =
        (0..unknowns).map(|unknown| Row::var(DENOMINATOR) + Row::var(COLUMNS + unknown)).collect();
    for row in system.half_spaces() {
        let mut equation = row.insert_columns(0, COLUMNS) + Row::var(DENOMINATOR);
        equation.set(BIG, -(0..unknowns).map(|unknown| row.get(unknown)).sum::<Int>());
        equations.push(equation);
    }
    let most_equations = equations.len().saturating_add(cuts);
    let mut open = vec![Pip { unknowns, is_settled: vec![false; equations.len()], equations, context }];
    let mut leaves = Vec::new();
    while let Some(mut pip) = open.pop() {
        // Ends when the sample is feasible and integer, or when there is no solution.
        loop {
            budget::check()?;
            let equation = match pip.negative_equation(&mut open)? {
                None => pip.cut()?,
                negative => negative,
            };
            match equation {
                None => break leaves.push(pip.into_leaf()?),
                Some(_) if pip.equations.len() > most_equations => return Ok(None),
                Some(equation) if !pip.pivot(equation) => break,
                Some(_) => {}
            }
        }
    }
    Ok(Some(leaves))
}

impl Pip {
    fn columns(&self) -> Range<usize> {
        COLUMNS..COLUMNS + self.unknowns
    }

    /// An equation's numerator at the sample, apart from M, as a row of the context.
    fn parametric_part(&self, equation: usize) -> Row {
        self.equations[equation].remove_columns(0..self.columns().end)
    }

    /// An equation that is negative throughout the context, which is split if need be.
    /// The other side of a split goes to `open`.
    fn negative_equation(&mut self, open: &mut Vec<Pip>) -> Result<Option<usize>> {
        let mut doubtful = Vec::new();
        for (index, equation) in self.equations.iter().enumerate() {
            let is_parametric = equation.width() > self.columns().end;
            match equation.sign(BIG) {
                -1 => return Ok(Some(index)),
                0 if is_parametric => doubtful.extend((!self.is_settled[index]).then_some(index)),
                0 if equation.offset().is_negative() => return Ok(Some(index)),
                _ => {}
            }
        }
        // An equation that no pivot can raise only restricts the context, so it goes first.
        doubtful.order_by_key(|&equation| self.can_rise(equation));
        let mut mixed = None;
        for equation in doubtful {
            let mut value = self.parametric_part(equation);
            value.tighten();
            if self.context.implies(&value)? {
                self.is_settled[equation] = true;
            } else if !self.context.admits(&value)? {
                return Ok(Some(equation));
            } else if !self.can_rise(equation) {
                self.context.assume(value)?;
                self.is_settled[equation] = true;
            } else if self.context.implies(&-self.parametric_part(equation))? {
                // At most 0 everywhere: a pivot is right for both signs.
                return Ok(Some(equation));
            } else {
                mixed = mixed.or(Some((equation, value)));
            }
        }
        let Some((equation, value)) = mixed else {
            return Ok(None);
        };
        let mut other = self.clone();
        other.context.assume(value.clone())?;
        other.is_settled[equation] = true;
        open.push(other);
        self.context.assume(value.complement())?;
        Ok(Some(equation))
    }

    fn can_rise(&self, equation: usize) -> bool {
        self.columns().any(|column| self.equations[equation].sign(column) > 0)
    }

    /// Raises an equation to 0 by the column that raises the unknowns least; `false` if none does.
    fn pivot(&mut self, equation: usize) -> bool {
        let Some(column) =
            cheapest_rising_column(&self.equations[equation], self.columns(), &self.equations[..self.unknowns])
        else {
            return false;
        };
        let solved = solve_equation(self.equations[equation].clone(), column);
        for (equation, is_settled) in self.equations.iter().zip(&mut self.is_settled) {
            *is_settled &= equation.sign(column) >= 0;
        }
        Substitution::new(column, &solved).apply(&mut self.equations);
        true
    }

    /// Adds the cut for the first unknown that is fractional somewhere, and returns its equation,
    /// which is nowhere positive.
    fn cut(&mut self) -> Result<Option<usize>> {
        for unknown in 0..self.unknowns {
            let denominator = self.equations[unknown].get(DENOMINATOR);
            if denominator.is_one() {
                continue;
            }
            // The columns must make up `shortfall`, the distance to the next multiple of the denominator.
            let mut shortfall = -self.parametric_part(unknown);
            let quotient = self.context.floor_of(shortfall.clone(), denominator.clone())?;
            shortfall.add_scaled(&-&denominator, &quotient);
            if !self.context.admits(&(&shortfall - 1))? {
                continue;
            }
            let cut =
                gomory_cut(&self.equations[unknown], self.columns(), &shortfall.insert_columns(0, self.columns().end));
            if !cut.uses_any(self.columns()) && self.context.admits(&-&shortfall)? {
                self.context.assume_zero(shortfall)?;
                continue;
            }
            self.equations.push(cut);
            self.is_settled.push(false);
            return Ok(Some(self.equations.len() - 1));
        }
        Ok(None)
    }

    fn into_leaf(mut self) -> Result<Leaf> {
        let mut values = Vec::new();
        for unknown in 0..self.unknowns {
            let denominator = self.equations[unknown].get(DENOMINATOR);
            let is_bounded = self.equations[unknown].get(BIG) == denominator;
            let value = -self.context.floor_of(-self.parametric_part(unknown), denominator)?;
            values.push(is_bounded.then_some(value));
        }
        Ok((self.context, values))
    }
}
