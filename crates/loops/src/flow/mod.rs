//! Exact array dataflow: which earlier access is the source of each access to the same cell.
//!
//! A *must-source* kills every source that is strictly earlier; a *may-source* kills nothing. Times are
//! compared on the positions that both have, and equal times are not ordered.
//!
//! Each access is first composed with its schedule ([`access`]), less the tiles that keep the order ([`tiles`]).
//! Each sink then looks through the sources of its own array, level by level ([`search`]).
//!
//! P. Feautrier, "Dataflow analysis of array and scalar references", International Journal of Parallel
//! Programming 20(1), 1991.

mod access;
mod pair;
mod search;
mod tiles;

use zpoly_sets::error::Result;
use zpoly_sets::parallel;
use zpoly_sets::set::{Union, joint_params};

use access::AccessesByArray;

/// Maps from statement instances to the cells that they access, and to their times.
/// Instances without a time take no part.
#[derive(Clone, Copy)]
pub struct Accesses<'a> {
    pub sinks: &'a Union,
    pub must_sources: &'a Union,
    pub may_sources: &'a Union,
    pub schedule: &'a Union,
}

pub struct Flow {
    /// From the last must-source of each cell to the sink.
    pub last: Union,
    /// From each may-source that no must-source kills to the sink.
    pub since: Union,
}

impl Flow {
    /// From every source that can reach a sink to that sink.
    pub fn dependences(&self) -> Union {
        self.last.union(&self.since)
    }
}

impl Accesses<'_> {
    pub fn flow(self) -> Result<Flow> {
        Ok(self.search(false)?.0)
    }

    /// The flow, and the accesses of the sinks that no must-source precedes.
    pub fn flow_and_unsourced(self) -> Result<(Flow, Union)> {
        self.search(true)
    }

    fn search(self, wants_unsourced: bool) -> Result<(Flow, Union)> {
        let params = joint_params([self.sinks, self.must_sources, self.may_sources, self.schedule].map(Union::params));
        let schedule = self.schedule.with_params(&params);
        let scheduled = |accesses: &Union| AccessesByArray::new(&accesses.with_params(&params), &schedule);
        let mut sinks = scheduled(self.sinks)?;
        let (mut must, mut may) = (scheduled(self.must_sources)?, scheduled(self.may_sources)?);
        for sinks in sinks.by_array() {
            let array = sinks[0].array.clone();
            tiles::remove_idle(sinks, must.on_mut(&array), may.on_mut(&array))?;
        }
        let found = parallel::map(sinks.all(), |sink| {
            let mut sources = search::sources(sink, must.on(&sink.array), may.on(&sink.array))?;
            let unsourced = if wants_unsourced { sources.unsourced()? } else { Vec::new() };
            Ok([sources.last, sources.since, unsourced])
        })?;
        let [last, since, unsourced] = [0, 1, 2]
            .map(|kind| Union::new(params.clone(), found.iter().flat_map(|parts| &parts[kind]).cloned().collect()));
        let last = last.or_spaces_between(self.must_sources, self.sinks);
        let since = since.or_spaces_between(self.may_sources, self.sinks);
        Ok((Flow { last, since }, unsourced.or_spaces_of(self.sinks)))
    }
}
