//! The Pluto algorithm: a permutable band, one loop at a time.
//!
//! Every loop of the band gives each validity pair a non-negative distance, so the loops may be
//! interchanged and tiled. Among such loops, each is the best that is linearly independent of the
//! earlier ones: parallel if possible, then with the least bound on the proximity distances, and then
//! with the smallest coefficients.
//!
//! A loop *advances* a statement if it is independent of that statement's earlier loops: its slope
//! along some vector of their null space is positive or negative. That is a disjunction, so the search
//! branches. The legal loops form a cone, and a sum of loops can advance every statement that one of
//! them does. So if no branch advances a statement, no other earlier choice would have, and the search
//! ends.
//!
//! U. Bondhugula, A. Hartono, J. Ramanujam, P. Sadayappan, "A practical automatic polyhedral
//! parallelizer and locality optimizer", PLDI 2008.

use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Ratio, Row};
use zpoly_sets::solve::{LeastPoint, Rounding};
use zpoly_sets::sorting::Sorting;

use super::dependence::Dependence;
use super::unknowns::{BOUND, Unknowns, distinct};
use super::unscheduled::Unscheduled;

/// How many more branchings may look for a better loop once one is known. The search is exponential in
/// the number of statements.
const EXTRA_BRANCHINGS: usize = 24;

/// Loops for some statements, the outermost first.
#[derive(Clone, Default)]
pub struct Loops {
    /// For each loop, the time of each statement: a form on its parameters and coordinates.
    pub times: Vec<Vec<Row>>,
    /// How many of the outermost loops give every validity pair the distance 0.
    pub parallel: usize,
}

/// What a loop has to achieve, beyond being legal.
#[derive(Clone, Copy)]
struct Goal {
    is_parallel: bool,
    /// Whether a constant bounds the proximity distances. If not, their growth is minimised.
    is_local: bool,
}

/// The most demanding goal comes first.
const GOALS: [Goal; 4] = [
    Goal { is_parallel: true, is_local: true },
    Goal { is_parallel: true, is_local: false },
    Goal { is_parallel: false, is_local: true },
    Goal { is_parallel: false, is_local: false },
];

/// The deepest permutable band. It is empty if no loop advances all the statements with the most
/// dimensions left.
pub fn band(params: usize, mut statements: Vec<Unscheduled>, dependences: &[Dependence]) -> Result<Loops> {
    let mut loops = Loops::default();
    // A goal that one loop misses is out of reach for the later ones, which must also be independent of
    // more loops.
    for goal in GOALS {
        if statements.iter().all(|statement| statement.rank() == 0) {
            break;
        }
        let unknowns =
            Unknowns::new(params, &statements, dependences, |dependence, at| goal.needs_zero_distance(dependence, at));
        let mut inequalities = goal.inequalities(params, &unknowns, dependences);
        inequalities.extend(unknowns.limits(&statements));
        let Some(origin) = unknowns.minimize(&inequalities)? else { continue };
        while let Some(times) = next_loop(&unknowns, &statements, &origin)? {
            for (statement, time) in statements.iter_mut().zip(&times) {
                statement.add_loop(time, params);
            }
            loops.times.push(times);
            loops.parallel += usize::from(goal.is_parallel);
        }
    }
    Ok(loops)
}

/// The statements that the next loop must advance: those with the most dimensions left. The others can
/// wait.
fn least_scheduled(statements: &[Unscheduled]) -> impl Iterator<Item = (usize, &Unscheduled)> {
    let most = statements.iter().map(Unscheduled::rank).max().filter(|&most| most > 0);
    statements.iter().enumerate().filter(move |(_, unscheduled)| Some(unscheduled.rank()) == most)
}

impl Goal {
    /// Whether the goal asks for the distance 0 at a generator.
    fn needs_zero_distance(self, dependence: &Dependence, generator: &Row) -> bool {
        self.is_parallel && dependence.kind.is_validity
            || self.is_local && dependence.kind.is_proximity && generator.offset().is_zero()
    }

    fn inequalities(self, params: usize, unknowns: &Unknowns, dependences: &[Dependence]) -> Vec<Row> {
        let mut rows = Vec::with_capacity(2 * dependences.iter().map(|it| it.generators.len()).sum::<usize>());
        for dependence in dependences {
            for generator in &dependence.generators {
                let distance = unknowns.distance(dependence, generator);
                let bound = self.bound(params, generator).filter(|_| dependence.kind.is_proximity);
                match (dependence.kind.is_validity, bound) {
                    (true, _) if self.is_parallel => rows.extend([-&distance, distance]),
                    (true, Some(bound)) => rows.extend([bound - &distance, distance]),
                    (true, None) => rows.push(distance),
                    (false, Some(bound)) => rows.extend([&bound - &distance, bound + distance]),
                    (false, None) => {}
                }
            }
        }
        distinct(rows.into_iter())
    }

    /// What limits a proximity distance at a generator.
    fn bound(self, params: usize, generator: &Row) -> Option<Row> {
        let factor = if self.is_local {
            generator.offset()
        } else if generator.offset().is_zero() {
            (0..params).map(|param| generator.get(param).abs()).sum::<Int>().max(Int::ONE)
        } else {
            return None;
        };
        Some(Row::var(BOUND).scaled(&factor))
    }
}

/// The best loop that advances the least scheduled statements, among those that `origin` allows.
fn next_loop(unknowns: &Unknowns, statements: &[Unscheduled], origin: &LeastPoint) -> Result<Option<Vec<Row>>> {
    let (mut slopes, mut nonzero) = (Vec::new(), Vec::new());
    for (statement, unscheduled) in least_scheduled(statements) {
        let directions = unscheduled.null_space.basis();
        slopes.push(directions.iter().map(|direction| unknowns.slope(statement, direction)).collect());
        // Independence implies this. With it the relaxation is mostly independent already, and a tie
        // goes to the original order of the loops.
        let free = (0..unscheduled.dims()).filter(|&dim| directions.iter().any(|direction| direction.uses(dim)));
        nonzero.push(unknowns.magnitude(statement, free) - 1);
    }
    if slopes.is_empty() {
        return Ok(None);
    }
    let mut search =
        Search { objectives: unknowns.objectives(), slopes, best: None, branchings_left: EXTRA_BRANCHINGS };
    if let Some(root) = origin.with(distinct(nonzero.into_iter()))? {
        search.explore(root)?;
    }
    Ok(search.best.map(|(_, solution)| unknowns.times(&solution)))
}

/// Branch and bound over the ways to be independent.
struct Search<'a> {
    objectives: &'a [Row],
    /// For each statement that must advance, its slopes, of which one must not be zero.
    slopes: Vec<Vec<Row>>,
    best: Option<(Vec<Ratio>, Row)>,
    branchings_left: usize,
}

impl Search<'_> {
    fn explore(&mut self, mut node: LeastPoint) -> Result<()> {
        if !self.is_promising(&node) {
            return Ok(());
        }
        if self.not_advanced(&node).is_none() && node.round()? == Rounding::Empty {
            self.branchings_left = self.branchings_left.saturating_sub(1);
            return Ok(());
        }
        match self.not_advanced(&node) {
            Some(statement) => self.branch(&node, statement),
            None => {
                self.record(node.scaled_sample());
                Ok(())
            }
        }
    }

    fn is_promising(&self, node: &LeastPoint) -> bool {
        self.branchings_left > 0 && self.best.as_ref().is_none_or(|(cost, _)| node.cost() < *cost)
    }

    /// A statement that the node's loop does not advance.
    fn not_advanced(&self, node: &LeastPoint) -> Option<usize> {
        self.slopes.iter().position(|slopes| slopes.iter().all(|slope| slope.dot(node.scaled_sample()).is_zero()))
    }

    fn record(&mut self, solution: &Row) {
        let cost: Vec<_> = self.objectives.iter().map(|form| Ratio::new(form.dot(solution), Int::ONE)).collect();
        if self.best.as_ref().is_none_or(|(best, _)| cost < *best) {
            self.best = Some((cost, solution.clone()));
        }
    }

    /// Explores the cheapest children first. One that costs no more than its parent need not wait.
    fn branch(&mut self, node: &LeastPoint, statement: usize) -> Result<()> {
        self.branchings_left -= usize::from(self.best.is_some());
        let slopes = &self.slopes[statement];
        let choices: Vec<Row> =
            slopes.iter().map(|slope| slope - 1).chain(slopes.iter().map(Row::complement)).collect();
        let (mut waiting, mut is_dead_end) = (Vec::new(), true);
        for choice in choices {
            if !self.is_promising(node) {
                break;
            }
            if let Some(child) = node.with([choice])? {
                is_dead_end = false;
                if child.cost() == node.cost() { self.explore(child)? } else { waiting.push(child) }
            }
        }
        if is_dead_end && self.best.is_none() {
            self.branchings_left = 0;
        }
        waiting.order_by_cached_key(LeastPoint::cost);
        waiting.into_iter().try_for_each(|child| self.explore(child))
    }
}
