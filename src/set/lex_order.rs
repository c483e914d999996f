//! The lexicographic orders between two sets, or between the images of two maps.
//!
//! `x < y` is a union over the first level at which they differ. Schedules fix many levels
//! to constants, so each difference is first reduced by the equalities at hand: one that
//! comes out constant settles its level without a new disjunct.

use super::compose::side_by_side;
use super::{Conjunct, Relation, Space, Union};
use crate::budget;
use crate::error::Result;
use crate::num::Row;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LexOrder {
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Union {
    /// For sets, the pairs of elements in this order. For maps, the pairs of inputs whose images are.
    pub fn lex_order(&self, other: &Union, order: LexOrder) -> Result<Union> {
        self.join(other, |_, other| other.parts(), |a, b| a.lex_order(b, order))
    }
}

impl Relation {
    fn lex_order(&self, other: &Relation, order: LexOrder) -> Result<Option<Relation>> {
        let Some((time, their_time)) = self.space().output().zip(other.space().output()).filter(|(a, b)| a == b) else {
            return Ok(None);
        };
        // The two inputs, and then the two times, which between maps are projected out.
        let mine = self.inputs().end + other.inputs().len();
        let (theirs, dims) = (mine + time.len(), mine + 2 * time.len());
        let (space, hidden) = match self.space().input().zip(other.space().input()) {
            Some((a, b)) => (Space::map(a.clone(), b.clone()), mine..dims),
            None => (Space::map(time.clone(), their_time.clone()), dims..dims),
        };
        let (low, high) =
            if matches!(order, LexOrder::Less | LexOrder::LessOrEqual) { (mine, theirs) } else { (theirs, mine) };
        let gaps: Vec<Row> = (0..time.len()).map(|level| Row::var(high + level) - Row::var(low + level)).collect();
        let or_equal = matches!(order, LexOrder::LessOrEqual | LexOrder::GreaterOrEqual);
        let mut disjuncts = Vec::new();
        for a in self.disjuncts() {
            for b in other.disjuncts() {
                budget::check()?;
                let both = side_by_side(
                    dims,
                    a,
                    self.placement(self.inputs().start, mine),
                    b,
                    other.placement(self.inputs().end, theirs),
                );
                let levels = lex_positive(both, &gaps, or_equal);
                disjuncts.extend(levels.iter().filter_map(|level| level.project_out(hidden.clone()).simplified()));
            }
        }
        Ok(Some(Relation::new(space, self.params().len(), disjuncts)))
    }
}

/// The parts of `set` where the first of `gaps` that is not zero is positive, and with
/// `or_zero` also where all are zero. They do not overlap, and are not simplified.
pub fn lex_positive(mut set: Conjunct, gaps: &[Row], or_zero: bool) -> Vec<Conjunct> {
    let mut levels = Vec::new();
    for (level, gap) in gaps.iter().enumerate() {
        let mut gap = gap.clone();
        set.system().reduce(&mut gap);
        if gap.is_zero() {
            continue;
        }
        let is_last = gap.is_constant() || level + 1 == gaps.len();
        if is_last {
            if !gap.is_constant() || gap.offset().is_positive() {
                set.add_inequality(gap - i64::from(!or_zero));
                levels.push(set);
            }
            return levels;
        }
        let mut ahead = set.clone();
        ahead.add_inequality(&gap - 1);
        levels.push(ahead);
        set.add_equality(gap);
    }
    levels.extend(or_zero.then_some(set));
    levels
}
