//! Pairs of accesses to one element whose order a loop can change.

use zpoly_sets::error::Result;
use zpoly_sets::num::Row;
use zpoly_sets::set::{Conjunct, lex_positive};

use crate::model::{Access, Assignment, Loop, LoopName};
use crate::systems::{Iteration, System};

/// Two accesses, of which at least one writes, and the pairs of iterations in which they touch the same element.
pub struct Meeting<'a> {
    /// Fortran does this one first.
    pub earlier: &'a Access,
    pub later: &'a Access,
    system: System<'a>,
    pairs: Vec<Conjunct>,
}

impl Assignment {
    pub(crate) fn meetings(&self) -> Result<Vec<Meeting<'_>>> {
        let mut meetings = Vec::new();
        for later in &self.accesses {
            let is_rival =
                |it: &&Access| it.array == later.array && it.precedes(later) && (it.is_write || later.is_write);
            for earlier in self.accesses.iter().filter(is_rival) {
                meetings.push(Meeting::new(self, earlier, later)?);
            }
        }
        meetings.retain(|meeting| !meeting.pairs.is_empty());
        Ok(meetings)
    }
}

impl<'a> Meeting<'a> {
    pub fn new(assignment: &'a Assignment, earlier: &'a Access, later: &'a Access) -> Result<Meeting<'a>> {
        let iterations = [later, earlier].map(|access| {
            let times = access.place.loops.iter().map(|it| &it.time);
            Iteration { guard: &access.place.guard, rows: access.subscripts.iter().chain(times).collect() }
        });
        let (system, pairs) = System::new(&assignment.unknowns, &iterations, |system, pairs| {
            for (mine, theirs) in later.subscripts.iter().zip(&earlier.subscripts) {
                pairs.add_equality(&system.row(0, mine) - &system.row(1, theirs));
            }
        })?;
        Ok(Meeting { earlier, later, system, pairs })
    }

    /// The values of the parameters for which the loops do the later access first, if those named in
    /// `backwards` are reversed. Within one iteration of the loops around both, the order is Fortran's.
    pub fn swapped(&self, backwards: &[LoopName]) -> Result<Vec<Conjunct>> {
        let around_both = self.earlier.place.loops.iter().zip(&self.later.place.loops).take_while(|(a, b)| a == b);
        let delay = |(Loop { name, time }, _): (&Loop, _)| {
            let ahead = &self.system.row(1, time) - &self.system.row(0, time);
            if backwards.contains(name) { -&ahead } else { ahead }
        };
        let delays: Vec<Row> = around_both.map(delay).collect();
        self.system
            .parameter_values(self.pairs.iter().flat_map(|it| lex_positive(it.clone(), &delays, false)).collect())
    }

    /// The values of the parameters for which they touch the same element at all.
    pub fn happens(&self) -> Result<Vec<Conjunct>> {
        self.system.parameter_values(self.pairs.clone())
    }

    pub fn both(&self) -> [&'a Access; 2] {
        [self.earlier, self.later]
    }
}
