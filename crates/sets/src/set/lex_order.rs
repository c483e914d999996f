//! The lexicographic orders between two sets, or between the images of two maps.
//!
//! `x < y` is a union over the first level at which they differ. Schedules fix many levels
//! to constants, so each difference is first reduced by the equalities at hand: one that
//! comes out constant settles its level without a new disjunct.

use super::compose::side_by_side;
use super::space_algebra::ORDERED;
use super::{Conjunct, FunctionPiece, Relation, Union};
use crate::budget;
use crate::error::Result;
use crate::num::Row;
use crate::parallel;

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
        let (left, right) = self.aligned(other);
        let params = left.params().len();
        let theirs: Vec<_> = right.parts().iter().map(|part| (part, clocks(part))).collect();
        let with_each_of_theirs = |mine: &Relation| {
            let (my_clocks, mut parts) = (clocks(mine), Vec::new());
            for (their, their_clocks) in &theirs {
                budget::check()?;
                let Some(space) = (ORDERED.space)(mine.space(), their.space()) else { continue };
                let (visible, mut disjuncts) = (params + space.len(), Vec::new());
                for (a, b) in my_clocks.iter().flat_map(|a| their_clocks.iter().map(move |b| (a, b))) {
                    budget::check()?;
                    let levels = order.between(a, b, params, visible).into_iter();
                    disjuncts.extend(levels.filter_map(|level| level.project_onto(visible).simplified()));
                }
                parts.push(Relation::new(space, params, disjuncts));
            }
            Ok(parts)
        };
        let parts = parallel::map(left.parts(), with_each_of_theirs)?;
        Ok(left.with_parts(parts.into_iter().flatten()).into_pairing(&left, &right, ORDERED))
    }
}

/// One disjunct of an operand, with its time as forms in its columns. The dimensions from `shown` on are
/// outputs of a map that no formula gives, and have to be projected out.
struct Clock {
    set: Conjunct,
    shown: usize,
    time: Vec<Row>,
}

fn clocks(part: &Relation) -> Vec<Clock> {
    let shown = if part.space().input().is_some() { part.inputs().end } else { part.dims() };
    let clock = |set: &Conjunct| match (shown < set.dims()).then(|| set.as_function(part.outputs().len())).flatten() {
        Some(FunctionPiece { domain, values }) => Clock { set: domain, shown, time: values },
        None => Clock { set: set.clone(), shown, time: part.outputs().map(Row::var).collect() },
    };
    part.disjuncts().iter().map(clock).collect()
}

impl LexOrder {
    /// The pairs in this order. The parameters and the shown dimensions of both are the `visible` ones.
    fn between(self, a: &Clock, b: &Clock, params: usize, visible: usize) -> Vec<Conjunct> {
        let is_rising = matches!(self, LexOrder::Less | LexOrder::LessOrEqual);
        let first_difference = a.time.iter().zip(&b.time).find(|(x, y)| !x.is_constant() || x != y);
        if first_difference
            .is_some_and(|(x, y)| x.is_constant() && y.is_constant() && (x.offset() < y.offset()) != is_rising)
        {
            return Vec::new();
        }
        let hidden_of_b = visible + a.set.dims() - a.shown;
        let place_a = |dim: usize| if dim < a.shown { dim } else { visible + dim - a.shown };
        let place_b = |dim: usize| match dim {
            param if param < params => param,
            shown if shown < b.shown => a.shown + shown - params,
            hidden => hidden_of_b + hidden - b.shown,
        };
        let mut both = side_by_side(hidden_of_b + b.set.dims() - b.shown, &a.set, place_a, &b.set, place_b);
        let (of_a, of_b) = (both.import_floors(&a.set, place_a), both.import_floors(&b.set, place_b));
        let gap = |(x, y): (&Row, &Row)| {
            let lead = y.remap(|column| of_b[column]) - x.remap(|column| of_a[column]);
            if is_rising { lead } else { -lead }
        };
        let gaps: Vec<Row> = a.time.iter().zip(&b.time).map(gap).collect();
        let or_equal = matches!(self, LexOrder::LessOrEqual | LexOrder::GreaterOrEqual);
        by_first_gap(both, &gaps, or_equal, Conjunct::add_equality_as_bounds)
    }
}

/// The parts of `set` where the first of `gaps` that is not zero is positive, and with
/// `or_zero` also where all are zero. They do not overlap, and are not simplified.
pub fn lex_positive(set: Conjunct, gaps: &[Row], or_zero: bool) -> Vec<Conjunct> {
    by_first_gap(set, gaps, or_zero, Conjunct::add_equality)
}

fn by_first_gap(mut set: Conjunct, gaps: &[Row], or_zero: bool, assume_zero: fn(&mut Conjunct, Row)) -> Vec<Conjunct> {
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
        assume_zero(&mut set, gap);
    }
    levels.extend(or_zero.then_some(set));
    levels
}
