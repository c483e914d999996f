//! The lexicographic minimum of a conjunct's last dimensions, as a function of the others.
//!
//! Most problems from loop nests need no integer programming. Equalities and strides go first:
//! the unknowns change to coordinates of their lattice that keep the lexicographic order, and an
//! unknown that an equality then fixes is substituted. The last unknown is projected out while its shadow is exact; once
//! the earlier ones are known it is then the greatest of its lower bounds. If that gets stuck, the same
//! is tried [with the outputs' floors in front](super::leading_digits). Only the unknowns that remain
//! go to [`pip`](super::pip).
//!
//! Rows here have the unknowns first (the outputs, then the floors that depend on them and
//! the existentials), and then the columns of the context, which may gain floors.

use std::ops::Range;

use super::back_substitution::{Plan, Rule, apply_rules};
use super::intervals::Intervals;
use super::leading_digits::DigitOrder;
use super::pip::{self, Leaf};
use super::shadow::{Shadow, is_wide_slab, real_shadow};
use super::system::{make_primitive, solve_for};
use super::unknowns::{Unknowns, steepest_unknown};
use super::{Conjunct, Context, FunctionPiece, System};
use crate::error::Result;
use crate::num::{Int, Row};

/// Each bound that is rounded adds a floor, and the next shadow pairs them all. With more, the floors multiply.
const MOST_ROUNDED: usize = 4;

/// The search for the least outputs of a set, after all steps that need no integer programming.
#[derive(Clone)]
pub(crate) struct Problem {
    system: System,
    rules: Vec<Rule>,
    /// So many of the first unknowns are minimised. The others only have to exist.
    leading: usize,
    /// The outputs as forms in the unknowns, which rise and fall with them lexicographically.
    outputs: Vec<Row>,
    context: Context,
}

impl Conjunct {
    /// The least values of the last `outputs` dimensions, on disjoint domains that are not empty.
    pub fn lexmin(&self, outputs: usize) -> Result<Vec<FunctionPiece>> {
        Problem::of(self, outputs)?.map_or(Ok(Vec::new()), Problem::solve)
    }

    /// `None` if integer programming needs more than `cuts` cuts in a row.
    pub fn lexmin_within(&self, outputs: usize, cuts: usize) -> Result<Option<Vec<FunctionPiece>>> {
        Problem::of(self, outputs)?.map_or(Ok(Some(Vec::new())), |problem| problem.solve_within(cuts))
    }
}

impl Problem {
    /// With the floors of the outputs in front if only that avoids integer programming; `None` if there is no solution.
    pub fn of(set: &Conjunct, outputs: usize) -> Result<Option<Problem>> {
        let Some(problem) = Problem::reduced(set, outputs, None)? else { return Ok(None) };
        let Some(order) = problem.hard().next().and_then(|_| set.digit_order(outputs)) else {
            return Ok(Some(problem));
        };
        let by_digits = Problem::reduced(set, outputs, Some(order))?;
        Ok(by_digits.map(|by_digits| if by_digits.is_hard() { problem } else { by_digits }))
    }

    pub fn outputs(&self) -> usize {
        self.outputs.len()
    }

    /// Whether it needs integer programming.
    pub fn is_hard(&self) -> bool {
        self.hard().next().is_some()
    }

    pub fn solve(self) -> Result<Vec<FunctionPiece>> {
        Ok(self.solve_within(usize::MAX)?.unwrap_or_default())
    }

    /// `None` if integer programming needs more than `cuts` cuts in a row.
    pub fn solve_within(self, cuts: usize) -> Result<Option<Vec<FunctionPiece>>> {
        let mut solutions = Vec::new();
        let hard: Vec<usize> = self.hard().collect();
        let Problem { system, rules, leading, outputs: forms, context } = self;
        let place = |column: usize| hard.binary_search(&column).unwrap_or_else(|_| column + hard.len() - rules.len());
        let system = system.map_rows(|row| row.remap(place));
        let leaves = match hard.len() {
            0 => vec![(context, Vec::new())],
            count if system.width() <= count => minimize_in_turn(system, count, context)?,
            count => match pip::solve(&system, count, context, cuts)? {
                Some(leaves) => leaves,
                None => return Ok(None),
            },
        };
        let plan = Plan { rules: &rules[..leading], unknowns: rules.len(), outputs: &forms };
        for (context, hard_values) in leaves {
            apply_rules(plan, context, &hard_values, Vec::new(), &mut solutions)?;
        }
        Ok(Some(solutions))
    }

    /// The problem with all rules that need no integer programming; `None` if it has no solution.
    fn reduced(set: &Conjunct, outputs: usize, order: Option<DigitOrder>) -> Result<Option<Problem>> {
        let Unknowns { count, mut system, given, .. } = Unknowns::of(set, outputs);
        let Some(context) = Context::new(&given)? else { return Ok(None) };
        let (mut leading, mut outputs) = (outputs, Vec::from_iter((0..outputs).map(Row::var)));
        if let Some(mut order) = order {
            order.unknowns.extend((count..count + given.width()).map(Row::var));
            system.rows_mut().chain(&mut outputs).for_each(|row| *row = row.compose(&order.unknowns));
            leading = order.leading;
        }
        let mut problem =
            Problem { system, rules: (0..count).map(|_| Rule::Hard).collect(), leading, outputs, context };
        let is_feasible = problem.substitute_equalities()?
            && problem.take_exact_shadows()?
            && problem.update_context()?
            && !problem.context.is_empty()?;
        Ok(is_feasible.then_some(problem))
    }

    fn hard(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.unknowns().filter(|&unknown| matches!(self.rules[unknown], Rule::Hard))
    }

    fn unknowns(&self) -> Range<usize> {
        0..self.rules.len()
    }

    /// A row that equals `floor(rest / divisor)`, where `rest` uses no unknown.
    fn floor_of(&mut self, rest: &Row, divisor: Int) -> Result<Row> {
        Ok(self.context.floor_of(rest.remove_columns(self.unknowns()), divisor)?.insert_columns(0, self.rules.len()))
    }

    /// Solves each equality for its last unknown, and substitutes that. What remains of an equality
    /// is a stride of the context.
    fn substitute_equalities(&mut self) -> Result<bool> {
        let unknowns = self.unknowns();
        loop {
            if let Some(equality) = self.high_digit()? {
                self.solve_on_lattice(equality);
                continue;
            }
            let Some(index) = self.system.equalities.iter().position(|row| row.uses_any(unknowns.clone())) else {
                return Ok(true);
            };
            let mut equality = self.system.equalities[index].clone();
            if make_primitive(&mut equality).is_none() {
                return Ok(false);
            }
            let terms: Vec<(usize, Int)> = equality.terms().filter(|(column, _)| unknowns.contains(column)).collect();
            let step = terms.iter().fold(Int::ZERO, |step, (_, factor)| step.gcd(factor));
            if !step.is_one() {
                // The terms in the unknowns are a multiple of `step`, so the rest of the equality has to be one too.
                let mut moving = Row::from_terms(terms);
                let rest = &equality - &moving;
                let quotient = self.floor_of(&rest, step.clone())?;
                self.system.equalities.push(rest - quotient.scaled(&step));
                moving.divide(&step);
                equality = moving + quotient;
            }
            self.system.equalities.swap_remove(index);
            self.solve_on_lattice(equality);
        }
    }

    /// An equality that makes some combination of the unknowns a floor of the context, because a slab or
    /// an equality leaves it one value: `x = 100i + 7j` with `0 <= j < 10` gives `i = floor(x/100)`.
    fn high_digit(&mut self) -> Result<Option<Row>> {
        if !self.system.rows().any(Row::is_steep) {
            return Ok(None);
        }
        let (count, mut intervals) = (self.rules.len(), None);
        // Of the two sides, the one that bounds the greatest coefficient from above gives the plainer floor.
        let is_steep_above = |row: &Row| steepest_unknown(row, count).is_some_and(|(_, factor)| factor < -1);
        let found = self.system.slabs(is_steep_above).find_map(|(row, width)| {
            let intervals = intervals.get_or_insert_with(|| Intervals::of_rows(&self.system.inequalities, count));
            let unknown = row.truncated(count).linear();
            let digits = intervals.digits(&unknown).find(|digits| digits.is_pinned(&width))?;
            Some((row - unknown + &digits.low_range.1, digits))
        });
        let Some((known, digits)) = found else { return Ok(None) };
        Ok(Some(self.floor_of(&known, digits.radix)? + digits.high))
    }

    /// Solves an equality whose unknowns have coprime coefficients. If those after `x` are all multiples
    /// of `g`, then `x` has one residue modulo `g`: it is `g*x' + r`, where `r` uses only what comes
    /// before it. So `x'` rises with `x`, and the last unknown ends with a unit coefficient.
    fn solve_on_lattice(&mut self, mut equality: Row) {
        let unknowns: Vec<usize> = equality.columns().take_while(|&column| column < self.rules.len()).collect();
        for (index, &unknown) in unknowns.iter().enumerate() {
            let modulus = unknowns[index + 1..].iter().fold(Int::ZERO, |gcd, &later| gcd.gcd(&equality.get(later)));
            if modulus.is_zero() {
                let value = solve_for(unknown, equality);
                self.system.substitute(unknown, &value);
                self.rules[unknown] = Rule::Equal(value);
                return;
            } else if !modulus.is_one() {
                let mut rest = equality.clone();
                let (_, inverse, _) = rest.take(unknown).extended_gcd(&modulus);
                let residue = |value: Int| (-&inverse * value).mod_floor(&modulus);
                let shift = Row::from_terms(rest.terms().map(|(column, value)| (column, residue(value))));
                let value = Row::var(unknown).scaled(&modulus) + shift + &residue(rest.offset());
                self.change_unknown(unknown, &value);
                equality.substitute(unknown, &value);
                equality.divide(&modulus);
            }
        }
    }

    fn change_unknown(&mut self, unknown: usize, value: &Row) {
        self.system.substitute(unknown, value);
        let rules = self.rules.iter_mut().flat_map(|rule| match rule {
            Rule::Equal(row) => std::slice::from_mut(row),
            Rule::LeastAbove(rows) => rows,
            Rule::Projected | Rule::Hard => &mut [],
        });
        rules.chain(&mut self.outputs).for_each(|row| row.substitute(unknown, value));
    }

    /// Projects out one unknown after another: those that only have to exist in any order, and then the last one.
    fn take_exact_shadows(&mut self) -> Result<bool> {
        while self.is_hard() {
            let known = self.system.equalities.len();
            if self.system.merge_inequalities().is_none()
                || known < self.system.equalities.len() && !self.substitute_equalities()?
            {
                return Ok(false);
            }
            let Some(last) = self.hard().next_back() else { break };
            let shadow = Shadow::of(&self.system.inequalities, last);
            if !(shadow.is_exact && shadow.growth() <= 4 || self.system.prune()?) {
                return Ok(false);
            }
            let candidates = self.hard().rev().take_while(|&unknown| unknown >= last.min(self.leading));
            let mut exact = candidates.filter_map(|unknown| Some((unknown, self.bounds_to_round(unknown)?)));
            let Some((unknown, to_round)) = exact.find(|(_, to_round)| to_round.len() <= MOST_ROUNDED) else { break };
            drop(exact);
            to_round.into_iter().try_for_each(|index| self.round(index, unknown))?;
            let mut bounds = real_shadow(&mut self.system.inequalities, unknown);
            bounds.retain(|row| row.sign(unknown) > 0);
            self.rules[unknown] = if unknown < self.leading { Rule::LeastAbove(bounds) } else { Rule::Projected };
        }
        Ok(true)
    }

    /// The positions of some bounds on `unknown` that make its shadow exact once they are [rounded](Problem::round).
    fn bounds_to_round(&self, unknown: usize) -> Option<Vec<usize>> {
        let rows = &self.system.inequalities;
        if Shadow::of(rows, unknown).is_exact {
            return Some(Vec::new());
        }
        let [(lower, rough_lower), (upper, rough_upper)] = [1, -1].map(|sign| -> (Vec<usize>, Vec<usize>) {
            let steep =
                (0..rows.len()).filter(|&at| rows[at].sign(unknown) == sign && !rows[at].get(unknown).is_unit());
            steep.partition(|&at| rows[at].truncated(self.rules.len()).content() == rows[at].get(unknown).abs())
        });
        let is_exact = |&low: &usize| rough_upper.iter().all(|&high| is_wide_slab(&rows[low], &rows[high], unknown));
        if rough_lower.is_empty() {
            Some(lower)
        } else if rough_upper.is_empty() {
            Some(upper)
        } else {
            rough_lower.iter().all(is_exact).then(|| [lower, upper].concat())
        }
    }

    /// Divides an inequality by the coefficient of `unknown`, which divides those of all unknowns.
    /// The rest becomes a floor of the context.
    fn round(&mut self, index: usize, unknown: usize) -> Result<()> {
        let row = &self.system.inequalities[index];
        let (step, mut moving) = (row.get(unknown).abs(), row.truncated(self.rules.len()).linear());
        let rest = row - &moving;
        moving.divide(&step);
        self.system.inequalities[index] = self.floor_of(&rest, step)? + moving;
        Ok(())
    }

    /// Moves the rows that use no unknown to the context.
    fn update_context(&mut self) -> Result<bool> {
        let unknowns = self.unknowns();
        let extract = |rows: &mut Vec<Row>| {
            let known = rows.extract_if(.., |row| !row.uses_any(unknowns.clone()));
            known.map(|row| row.remove_columns(unknowns.clone())).collect()
        };
        let mut known = System {
            equalities: extract(&mut self.system.equalities),
            inequalities: extract(&mut self.system.inequalities),
        };
        Ok(known.merge_inequalities().is_some() && self.context.assume_all(&known)?)
    }
}

/// Without parameters, each unknown is minimised and fixed in turn.
fn minimize_in_turn(system: System, unknowns: usize, context: Context) -> Result<Vec<Leaf>> {
    let set = Conjunct::new(unknowns, system).if_nonempty()?;
    let Some(mut rest) = set.as_ref().map(Context::new).transpose()?.flatten() else {
        return Ok(Vec::new());
    };
    let mut values = Vec::new();
    for unknown in 0..unknowns {
        let least = rest.minimum(&Row::var(unknown))?;
        if let Some(least) = &least {
            rest.assume_zero(Row::var(unknown) - least)?;
        }
        values.push(least.map(Row::constant));
    }
    Ok(vec![(context, values)])
}
