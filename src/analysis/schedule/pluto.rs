//! The Pluto algorithm: a permutable band, one loop at a time.
//!
//! Every loop of the band gives each validity pair a non-negative distance, so the loops may be
//! interchanged and tiled. Among such loops, each is the best that is independent of the earlier
//! ones: parallel if possible, then with the least bound on the proximity distances, and then
//! with the smallest coefficients.
//!
//! Independence is a disjunction (the slope along some free direction is positive or negative),
//! so the search branches. The legal loops form a cone, in which a sum of loops is independent
//! wherever one of them is. So a statement that has no branch left ends the search: no earlier
//! choice was to blame.
//!
//! U. Bondhugula, A. Hartono, J. Ramanujam, P. Sadayappan, "A practical automatic polyhedral
//! parallelizer and locality optimizer", PLDI 2008.

use super::edge::Link;
use super::freedom::Freedom;
use super::unknowns::{BOUND, Unknowns, distinct};
use crate::error::Result;
use crate::num::{Int, Ratio, Row};
use crate::solve::{LeastPoint, Rounding};

/// How many more branchings may look for a better loop once one is known.
const PATIENCE: usize = 24;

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

/// The deepest permutable band. It is empty if no loop advances the statements with the most freedom.
pub fn band(params: usize, mut statements: Vec<Freedom>, links: &[Link]) -> Result<Loops> {
    let mut loops = Loops::default();
    // A goal that one loop misses is out of reach for the later ones, which have less freedom.
    for goal in goals(links) {
        let slopes = goal.possible_slopes(params, &statements, links);
        if !may_advance(&statements, &slopes) {
            continue;
        }
        let unknowns = Unknowns::new(params, &statements, links, |link, at| goal.is_level(link, at))?;
        let mut inequalities = goal.inequalities(params, &unknowns, links);
        inequalities.extend(unknowns.limits(&statements));
        let Some(origin) = unknowns.minimize(&inequalities)? else { continue };
        while may_advance(&statements, &slopes)
            && let Some(times) = next_loop(&unknowns, &statements, &origin)?
        {
            for (statement, time) in statements.iter_mut().zip(&times) {
                statement.fix(&time.remove_columns(0..params));
            }
            loops.times.push(times);
            loops.parallel += usize::from(goal.is_parallel);
        }
    }
    Ok(loops)
}

/// The goals from the best to the least, without those that these links make the same as another.
fn goals(links: &[Link]) -> impl Iterator<Item = Goal> {
    let has_proximity = links.iter().any(|link| link.demand.is_proximity);
    let has_mere_proximity = links.iter().any(|link| !link.demand.is_validity);
    let goals =
        [(true, true, true), (true, false, has_mere_proximity), (false, true, has_proximity), (false, false, true)];
    goals.into_iter().filter_map(|(is_parallel, is_local, matters)| matters.then_some(Goal { is_parallel, is_local }))
}

/// The statements that the next loop must advance: those with the most freedom. The others can wait.
fn urgent(statements: &[Freedom]) -> impl Iterator<Item = (usize, &Freedom)> {
    let most = statements.iter().map(Freedom::rank).max().filter(|&most| most > 0);
    statements.iter().enumerate().filter(move |(_, freedom)| Some(freedom.rank()) == most)
}

/// A quick test that there may be a next loop, if each statement has to take one of its `slopes`.
fn may_advance(statements: &[Freedom], slopes: &[Freedom]) -> bool {
    let mut urgent = urgent(statements).peekable();
    urgent.peek().is_some()
        && urgent.all(|(statement, freedom)| {
            let advances = |slope: &Row| freedom.directions().iter().any(|direction| !slope.dot(direction).is_zero());
            slopes[statement].directions().iter().any(advances)
        })
}

impl Goal {
    /// Whether the goal asks for the distance 0 at a generator.
    fn is_level(self, link: &Link, generator: &Row) -> bool {
        self.is_parallel && link.demand.is_validity
            || self.is_local && link.demand.is_proximity && generator.offset().is_zero()
    }

    /// For each statement, the coefficients that give the distance 0 wherever the goal asks that
    /// of the statement's own pairs. Most goals that fail do so here, without an integer program.
    fn possible_slopes(self, params: usize, statements: &[Freedom], links: &[Link]) -> Vec<Freedom> {
        let mut slopes: Vec<_> = statements.iter().map(|freedom| Freedom::unlimited(freedom.dims())).collect();
        for link in links.iter().filter(|link| link.is_loop()) {
            for generator in link.generators.iter().filter(|at| self.is_level(link, at)) {
                slopes[link.source].fix(&generator.remove_columns(0..params));
            }
        }
        slopes
    }

    fn inequalities(self, params: usize, unknowns: &Unknowns, links: &[Link]) -> Vec<Row> {
        let mut rows = Vec::new();
        for link in links {
            for generator in &link.generators {
                let distance = unknowns.distance(link, generator);
                let bound = self.bound(params, generator).filter(|_| link.demand.is_proximity);
                match (link.demand.is_validity, bound) {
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

/// The best loop that advances the urgent statements, among those that `origin` allows.
fn next_loop(unknowns: &Unknowns, statements: &[Freedom], origin: &LeastPoint) -> Result<Option<Vec<Row>>> {
    let (mut slopes, mut nonzero) = (Vec::new(), Vec::new());
    for (statement, freedom) in urgent(statements) {
        let directions = freedom.directions();
        slopes.push(directions.iter().map(|direction| unknowns.slope(statement, direction)).collect());
        // Independence implies this, and with it the relaxation is mostly independent already.
        let free = (0..freedom.dims()).filter(|&dim| directions.iter().any(|direction| direction.uses(dim)));
        nonzero.push(unknowns.magnitude(statement, free) - 1);
    }
    let mut search = Search { objectives: unknowns.objectives(), slopes, best: None, patience: PATIENCE };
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
    patience: usize,
}

impl Search<'_> {
    fn explore(&mut self, mut node: LeastPoint) -> Result<()> {
        if !self.is_promising(&node) {
            return Ok(());
        }
        if self.stalled(&node).is_none() && node.round()? == Rounding::Empty {
            self.patience = self.patience.saturating_sub(1);
            return Ok(());
        }
        match self.stalled(&node) {
            Some(statement) => self.branch(&node, statement),
            None => {
                self.record(node.scaled_sample());
                Ok(())
            }
        }
    }

    fn is_promising(&self, node: &LeastPoint) -> bool {
        self.patience > 0 && self.best.as_ref().is_none_or(|(cost, _)| node.cost() < *cost)
    }

    /// A statement that the node's loop does not advance.
    fn stalled(&self, node: &LeastPoint) -> Option<usize> {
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
        self.patience -= usize::from(self.best.is_some());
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
            self.patience = 0;
        }
        waiting.sort_by_cached_key(LeastPoint::cost);
        waiting.into_iter().try_for_each(|child| self.explore(child))
    }
}
