//! The sum of a quasi-polynomial over the last dimensions of one conjunct.
//!
//! Each step removes some variables and leaves a few smaller sums, which add up to the first.
//! A variable whose bounds are whole in the other variables, as in most loop nests, is summed in
//! closed form: one case for each pair of a greatest lower and a least upper bound. A factor of
//! the polytope that has no such variable goes to [Barvinok's algorithm](super::barvinok), and so
//! does everything once one of the cases needs it, or if it is quicker than many cases. A thin polytope
//! with many cones is cut into slices instead.
//!
//! W. Pugh, "Counting solutions to Presburger formulas: how and why", PLDI 1994.

use super::barvinok::{ConeSum, unimodular_cones};
use super::bernoulli::Bernoulli;
use super::fibres::{Fibres, Layout};
use super::overlay::Term;
use super::{Polynomial, Quasi};
use crate::budget;
use crate::error::Result;
use crate::num::Row;
use crate::set::Conjunct;
use crate::solve::is_tightest;

/// After this many cases, and again whenever they are four times as many, cones get a turn.
const MANY_CASES: usize = 400;
/// The polls of such a turn, for each case so far.
const POLLS_PER_CASE: u64 = 50;
/// A slice of a polytope costs about as much as this many of its cones.
const CONES_PER_SLICE: usize = 24;
/// If the cones take more than so many polls, the polytope is cut if that gives at most so many slices.
/// Floors of floors make cones of huge index, and also thin directions.
const POLLS_AND_SLICES: [(u64, usize); 2] = [(4000, 8), (64_000, 64)];

/// Which variables are summed in closed form.
#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    /// All that can be.
    Cases,
    /// Those with one lower and one upper bound.
    NoCases,
    /// None.
    Cones,
}

pub enum Sum {
    /// Terms that add up to it, and whether their domains may overlap.
    Terms(Vec<Term<Quasi>>, bool),
    /// There are infinitely many points wherever there is one.
    Unbounded,
}

/// The sum of `weight` over all but the first `outer` dimensions of `set`, which has no existentials.
pub fn sum(set: &Conjunct, weight: &Quasi, outer: usize, route: Route) -> Result<Sum> {
    let (layout, fibres) = Layout::of(set, weight, outer)?;
    let mut work = Summation {
        layout,
        route,
        bernoulli: Bernoulli::default(),
        open: vec![fibres],
        cases: 0,
        may_overlap: false,
        is_sliced: false,
    };
    let (mut terms, mut next_turn) = (Vec::new(), MANY_CASES);
    while let Some(fibres) = work.open.pop() {
        budget::check()?;
        if work.cases > next_turn {
            let polls = POLLS_PER_CASE * next_turn as u64;
            if let Some(sum) = budget::attempt(polls, || sum(set, weight, outer, Route::NoCases))? {
                return Ok(sum);
            }
            next_turn *= 4;
        }
        let inherited = fibres.strides.len();
        let Some(mut fibres) = work.prepare(fibres)? else { continue };
        if work.may_overlap || work.is_sliced {
            // The stride of one case among several would cut the others into a piece for each residue.
            fibres.move_strides_into_weight(inherited, &mut work.layout.floors)?;
        }
        if fibres.variables.is_empty() {
            if let Some(set) = work.layout.domain(&fibres) {
                terms.push(Term { set, value: work.layout.function(&fibres.weight)? });
            }
        } else if work.may_overlap && work.easiest(&fibres).is_none() {
            // Cones for each case would repeat the work, and the chambers of all cases would cut each other up.
            return sum(set, weight, outer, Route::NoCases);
        } else if !work.step(&fibres)? {
            return Ok(Sum::Unbounded);
        }
    }
    Ok(Sum::Terms(terms, work.may_overlap || work.is_sliced))
}

struct Summation {
    layout: Layout,
    route: Route,
    bernoulli: Bernoulli,
    open: Vec<Fibres>,
    cases: usize,
    /// Whether cases have been opened whose domains may overlap.
    may_overlap: bool,
    is_sliced: bool,
}

impl Summation {
    /// Linear programming is spent only where it may save a case.
    fn prepare(&self, fibres: Fibres) -> Result<Option<Fibres>> {
        match fibres.normalized(&self.layout, false)? {
            Some(fibres) if fibres.weight.is_zero() => Ok(None),
            Some(fibres)
                if !fibres.variables.is_empty() && self.easiest(&fibres).is_none_or(|(cases, _)| cases > 1) =>
            {
                fibres.normalized(&self.layout, true)
            }
            simple => Ok(simple),
        }
    }

    /// Removes some of the variables, of which there is at least one; `false` if they have no bound.
    fn step(&mut self, fibres: &Fibres) -> Result<bool> {
        match self.easiest(fibres) {
            Some((0, _)) => Ok(false),
            Some((cases, variable)) => {
                self.cases += cases - 1;
                self.sum_in_closed_form(fibres, variable).map(|()| true)
            }
            None => self.sum_by_cones(fibres),
        }
    }

    /// The variable with a closed form that has the fewest cases, after their number.
    fn easiest(&self, fibres: &Fibres) -> Option<(usize, usize)> {
        let most = match self.route {
            Route::Cases => usize::MAX,
            Route::NoCases => 1,
            Route::Cones => 0,
        };
        // With a coefficient other than 1 or -1, cases soon reach a variable that has no closed form. So such a
        // polytope goes to Barvinok's algorithm before it is split.
        let has_steep_slope =
            |row: &Row| row.terms().any(|(column, factor)| !factor.is_unit() && fibres.variables.contains(&column));
        let is_steep = !self.may_overlap && fibres.set.inequalities().iter().any(has_steep_slope);
        let cost = |&variable: &usize| {
            budget::checkpoint();
            let (mut bounds, mut floors) = ([0, 0], 0);
            for row in fibres.set.inequalities().iter().filter(|row| row.uses(variable)) {
                bounds[usize::from(row.sign(variable) > 0)] += 1;
                let step = row.get(variable);
                if !step.is_unit() {
                    fibres.variables.iter().all(|&other| row.get(other).is_multiple_of(&step)).then_some(())?;
                    floors += 1;
                }
            }
            let cases = bounds[0] * bounds[1];
            (cases <= most && !(cases > 1 && is_steep && has_linked_choice(fibres, variable)))
                .then_some((cases, floors, variable))
        };
        let best = fibres.variables.iter().rev().filter_map(cost).min_by_key(|&(cases, floors, _)| (cases, floors));
        best.map(|(cases, _, variable)| (cases, variable))
    }

    /// The bounds are compared as fractions, which keeps floors out of the cases. Where the range
    /// holds no integer, the two values of the antidifference are equal.
    fn sum_in_closed_form(&mut self, fibres: &Fibres, variable: usize) -> Result<()> {
        let side = |sign| fibres.set.inequalities().iter().filter(|row| row.sign(variable) == sign).collect::<Vec<_>>();
        let (lower, upper, others) = (side(1), side(-1), side(0));
        self.may_overlap |= has_linked_choice(fibres, variable);
        let antidifference = self.bernoulli.antidifference(&fibres.weight, variable)?;
        let mut value_at = |bound: &&Row| {
            let mut rest = (*bound).clone();
            let step = rest.take(variable);
            let quotient = self.layout.floors.floor_of(rest, step.abs());
            Polynomial::from(&if step.is_positive() { -quotient } else { quotient + 1 })
                .plugged_into(antidifference.clone())
        };
        let starts: Vec<Polynomial> = lower.iter().map(&mut value_at).collect::<Result<_>>()?;
        let ends: Vec<Polynomial> = upper.iter().map(&mut value_at).collect::<Result<_>>()?;
        for (low, start) in starts.iter().enumerate() {
            for (high, end) in ends.iter().enumerate() {
                let mut room = upper[high].clone();
                room.eliminate(variable, lower[low]);
                let conditions = is_tightest(&lower, low, variable).chain(is_tightest(&upper, high, variable));
                let rows = others.iter().copied().cloned().chain(conditions).chain([room]).collect();
                self.open.push(fibres.without(&[variable], rows, end.clone() - start));
            }
        }
        Ok(())
    }

    fn sum_by_cones(&mut self, fibres: &Fibres) -> Result<bool> {
        let variables = &fibres.factor_of(fibres.variables[0]);
        let decompose = || {
            let (polytope, others) = fibres.split_off(variables, &self.layout)?;
            let polytope = polytope.chambers()?;
            let cones = if polytope.is_unbounded { Vec::new() } else { unimodular_cones(&polytope)? };
            Ok((polytope, cones, others))
        };
        let slices = |most| fibres.set.thinnest_slices(|column| variables.contains(&column), most);
        let mut turns = POLLS_AND_SLICES.into_iter();
        let (polytope, cones, others) = loop {
            let Some((polls, most_slices)) = turns.next() else { break decompose()? };
            if let Some(decomposed) = budget::attempt(polls, decompose)? {
                break decomposed;
            } else if let Some(slices) = slices(most_slices)? {
                self.open_slices(fibres, slices);
                return Ok(true);
            }
        };
        if polytope.is_unbounded {
            return Ok(false);
        }
        let affordable = cones.iter().map(Vec::len).sum::<usize>() / CONES_PER_SLICE;
        if affordable > 1
            && let Some(slices) = slices(affordable)?
        {
            self.open_slices(fibres, slices);
            return Ok(true);
        }
        let (floors, bernoulli) = (&mut self.layout.floors, &mut self.bernoulli);
        for (mut rows, weight) in
            (ConeSum { weight: &fibres.weight, variables, floors, bernoulli }).over(polytope, &cones)?
        {
            rows.extend_from_slice(&others);
            self.open.push(fibres.without(variables, rows, weight));
        }
        Ok(true)
    }

    fn open_slices(&mut self, fibres: &Fibres, slices: Vec<Conjunct>) {
        self.is_sliced = true;
        self.open.extend(slices.into_iter().map(|set| Fibres { set, ..fibres.clone() }));
    }
}

/// Whether `variable` has several bounds on one side, and which is the tightest depends on other variables.
fn has_linked_choice(fibres: &Fibres, variable: usize) -> bool {
    let is_linked = |row: &Row| fibres.variables.iter().any(|&other| other != variable && row.uses(other));
    [1, -1].into_iter().any(|sign| {
        let mut bounds = fibres.set.inequalities().iter().filter(|row| row.sign(variable) == sign);
        bounds.clone().count() > 1 && bounds.any(is_linked)
    })
}
