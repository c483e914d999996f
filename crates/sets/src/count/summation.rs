//! The sum of a quasi-polynomial over the last dimensions of one conjunct.
//!
//! Each step removes some variables and leaves a few smaller sums, which add up to the first.
//! A variable whose bounds are whole in the other variables, as in most loop nests, is summed in
//! closed form: one case for each pair of a greatest lower and a least upper bound. A factor of
//! the polytope that has no such variable goes to [Barvinok's algorithm](super::barvinok), and so
//! does everything once one of the cases needs it, or if it is quicker than many cases. A thin polytope
//! with many cones is cut into slices instead, and [whole periods](super::periods) need no cones at all.
//!
//! W. Pugh, "Counting solutions to Presburger formulas: how and why", PLDI 1994.

use super::barvinok::{ConeSum, unimodular_cones};
use super::bernoulli::Bernoulli;
use super::fibres::{Fibres, Layout};
use super::overlay::Term;
use super::{Polynomial, Quasi};
use crate::budget::{self, Rival};
use crate::error::Result;
use crate::num::Row;
use crate::set::Conjunct;
use crate::solve::is_tightest;

/// After this many cases, they race against cones.
const MANY_CASES: usize = 400;
/// The first turn of that race goes to the cones, since the cases have had theirs.
const HEAD_START_OF_CONES: u64 = 20_000;
/// So many slices of a polytope give a shorter sum than even a few cones, whose degree is higher.
const FEW_SLICES: usize = 4;
/// Up to this many, they are taken if the cones are slow. Floors of floors make cones of huge index, and also thin directions.
const MOST_SLICES: usize = 64;
/// The sums of the slices cut each other up, so they cost about this many polls for each pair.
const POLLS_PER_PAIR_OF_SLICES: u64 = 16;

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
        terms: Vec::new(),
        cases: 0,
        may_overlap: false,
        is_sliced: false,
        obstacle: None,
    };
    while work.cases <= MANY_CASES
        && work.obstacle.is_none()
        && let Some(fibres) = work.open.pop()
    {
        let mut smaller = work.step(fibres)?;
        work.open.append(&mut smaller);
    }
    let without_cases = || sum(set, weight, outer, Route::NoCases);
    if work.open.is_empty() || work.obstacle.is_some() {
        return work.finish()?.map_or_else(without_cases, Ok);
    }
    let by_cases = Rival { head_start: HEAD_START_OF_CONES, work: &mut Summation::finish };
    budget::race(&mut work, &|_| without_cases(), vec![by_cases])
}

struct Summation {
    layout: Layout,
    route: Route,
    bernoulli: Bernoulli,
    /// The sums that are still to be added to the `terms`.
    open: Vec<Fibres>,
    terms: Vec<Term<Quasi>>,
    cases: usize,
    /// Whether cases have been opened whose domains may overlap.
    may_overlap: bool,
    is_sliced: bool,
    obstacle: Option<Obstacle>,
}

/// What ends a summation early.
#[derive(Clone, Copy)]
enum Obstacle {
    Unbounded,
    /// Cones for each case would repeat the work, and the chambers of all cases would cut each other up.
    CaseNeedsCones,
}

impl Summation {
    /// The sum, unless it has to start again without cases. If it runs out of polls, the next call resumes.
    fn finish(&mut self) -> Result<Option<Sum>> {
        while self.obstacle.is_none()
            && let Some(fibres) = self.open.last().cloned()
        {
            let mut smaller = self.step(fibres)?;
            self.open.pop();
            self.open.append(&mut smaller);
        }
        Ok(match self.obstacle {
            None => Some(Sum::Terms(std::mem::take(&mut self.terms), self.may_overlap || self.is_sliced)),
            Some(Obstacle::Unbounded) => Some(Sum::Unbounded),
            Some(Obstacle::CaseNeedsCones) => None,
        })
    }

    /// Sums with fewer variables that add up to this one. One that has no variable becomes a term.
    fn step(&mut self, fibres: Fibres) -> Result<Vec<Fibres>> {
        budget::check()?;
        let inherited = fibres.strides.len();
        let Some(mut fibres) = self.prepare(fibres)? else { return Ok(Vec::new()) };
        if self.may_overlap || self.is_sliced {
            // The stride of one case among several would cut the others into a piece for each residue.
            fibres.move_strides_into_weight(inherited, &mut self.layout.floors)?;
        }
        if fibres.variables.is_empty() {
            if let Some(set) = self.layout.domain(&fibres) {
                self.terms.push(Term { set, value: self.layout.function(&fibres.weight)? });
            }
            return Ok(Vec::new());
        }
        let easiest = self.easiest(&fibres);
        if easiest.is_none_or(|(cases, _)| cases > 1)
            && self.route != Route::Cones
            && has_steep_slope(&fibres)
            && let Some(sums) = fibres.by_whole_periods()?
        {
            self.is_sliced |= sums.len() > 1;
            return Ok(sums);
        }
        match easiest {
            Some((0, _)) => Ok(self.give_up(Obstacle::Unbounded)),
            Some((cases, variable)) => {
                self.cases += cases - 1;
                self.sum_in_closed_form(&fibres, variable)
            }
            None if self.may_overlap => Ok(self.give_up(Obstacle::CaseNeedsCones)),
            None => self.sum_by_cones(&fibres),
        }
    }

    fn give_up(&mut self, obstacle: Obstacle) -> Vec<Fibres> {
        self.obstacle = Some(obstacle);
        Vec::new()
    }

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

    /// The variable with a closed form that has the fewest cases, after their number.
    fn easiest(&self, fibres: &Fibres) -> Option<(usize, usize)> {
        let most = match self.route {
            Route::Cases => usize::MAX,
            Route::NoCases => 1,
            Route::Cones => 0,
        };
        // With a coefficient other than 1 or -1, cases soon reach a variable that has no closed form. So such a
        // polytope goes to Barvinok's algorithm before it is split.
        let is_steep = !self.may_overlap && has_steep_slope(fibres);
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
    fn sum_in_closed_form(&mut self, fibres: &Fibres, variable: usize) -> Result<Vec<Fibres>> {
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
        let mut cases = Vec::with_capacity(starts.len() * ends.len());
        for (low, start) in starts.iter().enumerate() {
            for (high, end) in ends.iter().enumerate() {
                let mut room = upper[high].clone();
                room.eliminate(variable, lower[low]);
                let conditions = is_tightest(&lower, low, variable).chain(is_tightest(&upper, high, variable));
                let rows = others.iter().copied().cloned().chain(conditions).chain([room]).collect();
                cases.push(fibres.without(&[variable], rows, end.clone() - start));
            }
        }
        Ok(cases)
    }

    fn sum_by_cones(&mut self, fibres: &Fibres) -> Result<Vec<Fibres>> {
        let variables = &fibres.factor_of(fibres.variables[0]);
        let decompose = || {
            let (polytope, others) = fibres.split_off(variables, &self.layout)?;
            let polytope = polytope.chambers()?;
            let cones = if polytope.is_unbounded { Vec::new() } else { unimodular_cones(&polytope)? };
            Ok((polytope, cones, others))
        };
        let (polytope, cones, others) = match fibres.set.thinnest_slices(|it| variables.contains(&it), MOST_SLICES)? {
            None => decompose()?,
            Some(slices) if slices.len() <= FEW_SLICES => return Ok(self.sliced(fibres, slices)),
            // The cost of the slices is known, so it sets the time that the cones get.
            Some(slices) => match budget::attempt(POLLS_PER_PAIR_OF_SLICES * slices.len().pow(2) as u64, decompose)? {
                Some(decomposed) => decomposed,
                None => return Ok(self.sliced(fibres, slices)),
            },
        };
        if polytope.is_unbounded {
            return Ok(self.give_up(Obstacle::Unbounded));
        }
        let (floors, bernoulli) = (&mut self.layout.floors, &mut self.bernoulli);
        let chambers = (ConeSum { weight: &fibres.weight, variables, floors, bernoulli }).over(polytope, &cones)?;
        let rest = |(walls, weight): (Vec<Row>, _)| fibres.without(variables, [&walls[..], &others].concat(), weight);
        Ok(chambers.into_iter().map(rest).collect())
    }

    fn sliced(&mut self, fibres: &Fibres, slices: Vec<Conjunct>) -> Vec<Fibres> {
        self.is_sliced = true;
        slices.into_iter().map(|set| Fibres { set, ..fibres.clone() }).collect()
    }
}

/// Whether a variable has a coefficient other than 1 and -1.
fn has_steep_slope(fibres: &Fibres) -> bool {
    let is_steep = |row: &Row| row.terms().any(|(column, it)| !it.is_unit() && fibres.variables.contains(&column));
    fibres.set.inequalities().iter().any(is_steep)
}

/// Whether `variable` has several bounds on one side, and which is the tightest depends on other variables.
fn has_linked_choice(fibres: &Fibres, variable: usize) -> bool {
    let is_linked = |row: &Row| fibres.variables.iter().any(|&other| other != variable && row.uses(other));
    [1, -1].into_iter().any(|sign| {
        let mut bounds = fibres.set.inequalities().iter().filter(|row| row.sign(variable) == sign);
        bounds.clone().count() > 1 && bounds.any(is_linked)
    })
}
