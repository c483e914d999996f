//! Pairs of instances together with the times at which they run.

use zpoly_sets::budget;
use zpoly_sets::error::Result;
use zpoly_sets::num::Row;
use zpoly_sets::set::{Conjunct, Relation, Tuple, Union, lex_positive};

#[derive(Default)]
pub struct TimedPairs {
    /// Over the parameters, the two instances, the time of the first and the time of the second.
    pub sets: Vec<Conjunct>,
    /// The column at which the time of the first instance starts.
    pub first_time: usize,
    /// For each position of the time, by how much the second time exceeds the first.
    pub gaps: Vec<Row>,
}

impl TimedPairs {
    /// `schedule` has the parameters of `pairs`, and times of one length. Pairs without a time are left out.
    pub fn new(pairs: &Relation, schedule: &Union) -> Result<TimedPairs> {
        let times = |instances: Option<&Tuple>| schedule.parts_from(instances?).first();
        let Some((first, second)) = times(pairs.space().input()).zip(times(pairs.space().output())) else {
            return Ok(TimedPairs::default());
        };
        let (start, length) = (pairs.dims(), first.outputs().len());
        let mut sets = Vec::new();
        for set in pairs.disjuncts() {
            for early in first.disjuncts() {
                for late in second.disjuncts() {
                    budget::check()?;
                    let mut all = set.embedded(start + 2 * length, |dim| dim);
                    all.absorb(early, first.placement(pairs.inputs().start, start));
                    all.absorb(late, second.placement(pairs.outputs().start, start + length));
                    sets.extend(all.simplified());
                }
            }
        }
        let gaps = (start..start + length).map(|dim| Row::var(dim + length) - Row::var(dim)).collect();
        Ok(TimedPairs { sets, first_time: start, gaps })
    }

    /// The pairs whose first instance runs later than the second, or with `or_together` at the same time.
    pub(super) fn reversed(self, or_together: bool) -> Vec<Conjunct> {
        let delays: Vec<Row> = self.gaps.iter().map(|gap| -gap).collect();
        let reversed = self.sets.into_iter().flat_map(|set| lex_positive(set, &delays, or_together));
        reversed.filter_map(Conjunct::simplified).collect()
    }
}
