//! Where one access precedes another to the same cell, level by level.
//!
//! A source *precedes the sink at level `l`* if their times agree before position `l` and the source's is less there.

use std::cell::OnceCell;

use zpoly_sets::budget;
use zpoly_sets::error::Result;
use zpoly_sets::num::Row;
use zpoly_sets::set::Conjunct;

use super::access::Access;

/// A source and a sink on one array. Its conjuncts have the dimensions of the sink, and then the
/// counters of the source.
pub struct Pair<'a> {
    pub source: &'a Access,
    pub sink: &'a Access,
    /// For each level that is not plainly impossible, where the source precedes the sink there
    /// with the same cell. The sink's own constraints are left out.
    levels: OnceCell<Vec<(usize, Conjunct)>>,
}

impl<'a> Pair<'a> {
    pub fn new(source: &'a Access, sink: &'a Access) -> Pair<'a> {
        Pair { source, sink, levels: OnceCell::new() }
    }

    /// A form of the source in the columns of the pair.
    pub fn shifted(&self, form: &Row) -> Row {
        form.insert_columns(self.sink.params, self.sink.counters())
    }

    fn at(&self, level: usize) -> Option<&Conjunct> {
        let levels = self.levels.get_or_init(|| self.split_by_level());
        levels.iter().find(|(at, _)| *at == level).map(|(_, set)| set)
    }

    fn split_by_level(&self) -> Vec<(usize, Conjunct)> {
        let (source, sink) = (self.source, self.sink);
        let place = |dim: usize| if dim < sink.params { dim } else { dim + sink.counters() };
        let mut conflicts = source.domain.embedded(sink.domain.dims() + source.counters(), place);
        for (theirs, mine) in source.cell.iter().zip(&sink.cell) {
            conflicts.add_equality(self.shifted(theirs) - mine);
        }
        let mut levels = Vec::new();
        let Some(mut conflicts) = conflicts.simplified() else { return levels };
        for (level, (theirs, mine)) in source.time.iter().zip(&sink.time).enumerate() {
            let mut gap = -self.shifted(theirs) + mine;
            conflicts.system().reduce(&mut gap);
            if !gap.is_constant() {
                let mut earlier = conflicts.clone();
                earlier.add_inequality(&gap - 1);
                levels.push((level, earlier));
                conflicts.add_equality(gap);
            } else if !gap.is_zero() {
                levels.extend(gap.offset().is_positive().then_some((level, conflicts)));
                break;
            }
        }
        levels
    }

    /// Where the source precedes the sink at `level`, within a `region` of the sink.
    pub fn within(&self, level: usize, region: &Conjunct) -> Result<Option<Conjunct>> {
        budget::check()?;
        Ok(self.at(level).and_then(|conflicts| {
            let mut conflicts = conflicts.clone();
            conflicts.absorb(region, |dim| dim);
            conflicts.simplified()
        }))
    }
}
