//! Parametric integer programming: the lexicographic dual simplex method with Gomory cuts,
//! on a tableau whose constants are forms in the parameters.
//!
//! The sample is always the least point of the constraints that hold there, because every
//! column raises the unknowns lexicographically. A line that is negative is pivoted on; one
//! whose sign depends on the parameters splits the context; a fractional unknown adds a cut,
//! perhaps with a new floor of the parameters.
//!
//! The method needs unknowns that are not negative, so it solves for `x + M`, where `M` is a
//! symbol larger than anything else and divisible by everything.
//!
//! P. Feautrier, "Parametric integer programming", RAIRO Recherche Opérationnelle 22(3), 1988.

use std::ops::Range;

use super::lexmin::Leaf;
use super::line::{DENOMINATOR, cheapest_rising_column, gomory_cut, solve_line, substitute_line};
use super::{Context, System};
use crate::budget;
use crate::error::Result;
use crate::num::{Int, Row};

// A line holds its denominator, its multiple of M, the columns, and then the context's columns.
const BIG: usize = 1;
const COLUMNS: usize = 2;

#[derive(Clone)]
struct Pip {
    unknowns: usize,
    /// The unknowns, and then the slacks of the constraints.
    lines: Vec<Row>,
    /// Which lines are known to be 0 or more throughout the context.
    is_settled: Vec<bool>,
    context: Context,
}

/// The least values of the first `unknowns` columns of `system`, whose later columns are those of `context`.
/// `None` if some branch needs more than `cuts` cuts.
pub(super) fn solve(system: &System, unknowns: usize, context: Context, cuts: usize) -> Result<Option<Vec<Leaf>>> {
    let mut lines: Vec<Row> =
        (0..unknowns).map(|unknown| Row::var(DENOMINATOR) + Row::var(COLUMNS + unknown)).collect();
    for row in system.half_spaces() {
        let mut line = row.insert_columns(0, COLUMNS) + Row::var(DENOMINATOR);
        line.set(BIG, -(0..unknowns).map(|unknown| row.get(unknown)).sum::<Int>());
        lines.push(line);
    }
    let most_lines = lines.len().saturating_add(cuts);
    let mut open = vec![Pip { unknowns, is_settled: vec![false; lines.len()], lines, context }];
    let mut leaves = Vec::new();
    while let Some(mut pip) = open.pop() {
        // Ends when the sample is feasible and integer, or when there is no solution.
        loop {
            budget::check()?;
            let line = match pip.negative_line(&mut open)? {
                None => pip.cut()?,
                negative => negative,
            };
            match line {
                None => break leaves.push(pip.into_leaf()?),
                Some(_) if pip.lines.len() > most_lines => return Ok(None),
                Some(line) if !pip.pivot(line) => break,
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

    /// A line's numerator at the sample, apart from M, as a row of the context.
    fn parametric_part(&self, line: usize) -> Row {
        self.lines[line].remove_columns(0..self.columns().end)
    }

    /// A line that is negative throughout the context, which is split if need be.
    /// The other side of a split goes to `open`.
    fn negative_line(&mut self, open: &mut Vec<Pip>) -> Result<Option<usize>> {
        let mut doubtful = Vec::new();
        for (index, line) in self.lines.iter().enumerate() {
            let is_parametric = line.width() > self.columns().end;
            match line.sign(BIG) {
                -1 => return Ok(Some(index)),
                0 if is_parametric => doubtful.extend((!self.is_settled[index]).then_some(index)),
                0 if line.offset().is_negative() => return Ok(Some(index)),
                _ => {}
            }
        }
        // A line that no pivot can raise only restricts the context, so it goes first.
        doubtful.sort_by_key(|&line| self.can_rise(line));
        let mut mixed = None;
        for line in doubtful {
            let mut value = self.parametric_part(line);
            value.tighten();
            if self.context.implies(&value)? {
                self.is_settled[line] = true;
            } else if !self.context.admits(&value)? {
                return Ok(Some(line));
            } else if !self.can_rise(line) {
                self.context.assume(value)?;
                self.is_settled[line] = true;
            } else if self.context.implies(&-self.parametric_part(line))? {
                // At most 0 everywhere: a pivot is right for both signs.
                return Ok(Some(line));
            } else {
                mixed = mixed.or(Some((line, value)));
            }
        }
        let Some((line, value)) = mixed else {
            return Ok(None);
        };
        let mut other = self.clone();
        other.context.assume(value.clone())?;
        other.is_settled[line] = true;
        open.push(other);
        self.context.assume(value.complement())?;
        Ok(Some(line))
    }

    fn can_rise(&self, line: usize) -> bool {
        self.columns().any(|column| self.lines[line].sign(column) > 0)
    }

    /// Raises a line to 0 by the column that raises the unknowns least; `false` if none does.
    fn pivot(&mut self, line: usize) -> bool {
        let Some(column) = cheapest_rising_column(&self.lines[line], self.columns(), &self.lines[..self.unknowns])
        else {
            return false;
        };
        let solved = solve_line(self.lines[line].clone(), column);
        for (line, is_settled) in self.lines.iter().zip(&mut self.is_settled) {
            *is_settled &= line.sign(column) >= 0;
        }
        substitute_line(self.lines.iter_mut(), column, &solved);
        true
    }

    /// Adds the cut for the first unknown that is fractional somewhere, and returns its line,
    /// which is nowhere positive.
    fn cut(&mut self) -> Result<Option<usize>> {
        for unknown in 0..self.unknowns {
            let denominator = self.lines[unknown].get(DENOMINATOR);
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
                gomory_cut(&self.lines[unknown], self.columns(), &shortfall.insert_columns(0, self.columns().end));
            if !cut.uses_any(self.columns()) && self.context.admits(&-&shortfall)? {
                self.context.assume_zero(shortfall)?;
                continue;
            }
            self.lines.push(cut);
            self.is_settled.push(false);
            return Ok(Some(self.lines.len() - 1));
        }
        Ok(None)
    }

    fn into_leaf(mut self) -> Result<Leaf> {
        let mut values = Vec::new();
        for unknown in 0..self.unknowns {
            let denominator = self.lines[unknown].get(DENOMINATOR);
            let is_bounded = self.lines[unknown].get(BIG) == denominator;
            let value = -self.context.floor_of(-self.parametric_part(unknown), denominator)?;
            values.push(is_bounded.then_some(value));
        }
        Ok((self.context, values))
    }
}
