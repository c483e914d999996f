//! A parametric optimum as the points that no move improves.
//!
//! A *move* is a step in the unknowns that lowers the outputs. It can be taken from a point if no constraint
//! has less slack there than the move uses up. Finitely many moves improve every point that is not optimal,
//! whatever the inputs are. So the optimum is the set itself with small upper bounds on some slacks, and
//! needs no new floor: the fewest coins of 3, 6 and 16 have at most one 3 and seven 6s.
//!
//! The search asks for a point that some move improves, and splits its region by the slacks that stop this move.
//!
//! R. Thomas, "A geometric Buchberger algorithm for integer programming", Mathematics of Operations
//! Research 20(4), 1995; S. Hoşten, R. Thomas, "Standard pairs and group relaxations in integer
//! programming", Journal of Pure and Applied Algebra 139, 1999.

use super::{Conjunct, Context, System};
use crate::budget;
use crate::error::Result;
use crate::num::{Int, Row};

/// For each inequality, the greatest slack that a point may have there, if there is a limit.
type Region = Vec<Option<Int>>;

/// For each inequality, how much slack a move uses up. It is 0 where the move gains some.
type Needs = Vec<Int>;

/// A search that can be stopped at any poll, and goes on where it was.
pub struct MoveSearch {
    set: Conjunct,
    outputs: usize,
    /// The constraints that use an unknown, with the definitions of the floors.
    moving: System,
    /// How much each of those falls in a move. A move has the columns of the set.
    falls: System,
    moves: Vec<Needs>,
    open: Vec<Region>,
    /// Regions in which every point is optimal.
    optimal: Vec<Region>,
}

impl MoveSearch {
    /// For the least values of the last `outputs` dimensions.
    pub fn new(set: Conjunct, outputs: usize) -> MoveSearch {
        let is_unknown = set.dependent_columns(set.dims - outputs..set.dims);
        let fall = |row: &Row| row.linear().filter_remap(|column| is_unknown[column].then_some(column));
        let mut moving = set.flattened();
        moving.inequalities.retain(|row| !fall(row).is_zero());
        let (falls, open) = (moving.map_rows(fall), vec![vec![None; moving.inequalities.len()]]);
        MoveSearch { set, outputs, moving, falls, moves: Vec::new(), open, optimal: Vec::new() }
    }

    /// The optimal points, in conjuncts that may overlap; `None` if the outputs have no least value.
    pub fn finish(&mut self) -> Result<Option<Vec<Conjunct>>> {
        while let Some(region) = self.open.last() {
            budget::check()?;
            let fits = |needs: &&Needs| {
                needs.iter().zip(region).all(|(need, most)| most.as_ref().is_none_or(|most| need <= most))
            };
            if let Some(needs) = self.moves.iter().find(fits).cloned() {
                self.split_last(&needs);
            } else if self.points_in(region).is_empty()? {
                self.open.pop();
            } else if let Some(needs) = self.improving_move(region)? {
                if needs.iter().all(Int::is_zero) {
                    return Ok(None);
                }
                self.moves.push(needs);
            } else if let Some(region) = self.open.pop() {
                self.optimal.retain(|other| !lies_in(other, &region));
                self.optimal.push(region);
            }
        }
        Ok(Some(self.optimal.iter().filter_map(|region| self.points_in(region).simplified()).collect()))
    }

    /// Replaces the last open region by its parts in which some slack is too small for a move.
    fn split_last(&mut self, needs: &Needs) {
        let Some(region) = self.open.pop() else { return };
        for (index, need) in needs.iter().enumerate().filter(|(_, need)| need.is_positive()) {
            let mut part = region.clone();
            part[index] = Some(need - 1);
            if !self.open.iter().chain(&self.optimal).any(|other| lies_in(&part, other)) {
                self.open.push(part);
            }
        }
    }

    fn points_in(&self, region: &Region) -> Conjunct {
        let mut points = self.set.clone();
        for (row, most) in self.moving.inequalities.iter().zip(region) {
            most.iter().for_each(|most| points.add_inequality(-row + most));
        }
        points
    }

    /// A move that improves some point of `region`, and needs as little slack as it can.
    fn improving_move(&self, region: &Region) -> Result<Option<Needs>> {
        // The columns are those of a point, and then those of a move.
        let width = self.set.width();
        let as_move = |row: &Row| row.insert_columns(0, width);
        let mut pairs = self.points_in(region).flattened();
        let after_move = self.moving.inequalities.iter().zip(&self.falls.inequalities);
        pairs.inequalities.extend(after_move.map(|(row, fall)| row - as_move(fall)));
        let mut moves = System { equalities: self.falls.equalities.clone(), inequalities: Vec::new() };
        for output in self.set.dims - self.outputs..self.set.dims {
            moves.inequalities = vec![Row::var(output) - 1];
            let mut level = pairs.clone();
            level.equalities.extend(moves.equalities.iter().map(as_move));
            level.inequalities.extend(moves.inequalities.iter().map(as_move));
            if let Some(pair) = level.find_point()? {
                return self.least_needs(moves, &pair.remove_columns(0..width)).map(Some);
            }
            moves.equalities.push(Row::var(output));
        }
        Ok(None)
    }

    /// The needs of one of `moves`. They are at most those of `known`, and no other move needs less.
    fn least_needs(&self, mut moves: System, known: &Row) -> Result<Needs> {
        let falls = &self.falls.inequalities;
        moves.inequalities.extend(falls.iter().map(|fall| -fall + &fall.at(known).max(Int::ZERO)));
        let moves = Conjunct::new(self.set.width(), moves).with_witness(Some(known.clone()));
        let mut moves = Context::new(&moves)?.expect("it holds the known move");
        let mut needs = Vec::new();
        for fall in falls {
            let need = if moves.admits(&-fall)? { Int::ZERO } else { moves.minimum(fall)?.expect("it is positive") };
            moves.assume(-fall + &need)?;
            needs.push(need);
        }
        Ok(needs)
    }
}

fn lies_in(inner: &Region, outer: &Region) -> bool {
    inner.iter().zip(outer).all(|(inner, outer)| outer.is_none() || inner.is_some() && inner <= outer)
}
