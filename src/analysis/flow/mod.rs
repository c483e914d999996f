//! Exact array dataflow: which earlier access is the source of each access to the same cell.
//!
//! A *must-source* hides every source that is strictly earlier; a *may-source* hides nothing.
//! Times are compared on the positions that both have, and equal times are not ordered.
//!
//! Each access is first put in the coordinates of its schedule ([`event`]). Each sink then looks
//! through the sources of its own array, level by level ([`search`]).
//!
//! P. Feautrier, "Dataflow analysis of array and scalar references", International Journal of
//! Parallel Programming 20(1), 1991.

mod event;
mod search;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use crate::error::Result;
use crate::parallel;
use crate::set::{Name, Union};
use event::Events;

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
    /// From each may-source that no must-source hides to the sink.
    pub since: Union,
    /// The accesses of the sinks that no must-source precedes.
    pub without_source: Union,
}

impl Flow {
    /// From every source that can reach a sink to that sink.
    pub fn dependences(&self) -> Union {
        self.last.union(&self.since)
    }
}

impl Accesses<'_> {
    pub fn flow(self) -> Result<Flow> {
        let params = self.params();
        let schedule = self.schedule.with_params(&params);
        let events = |accesses: &Union| Events::new(&accesses.with_params(&params), &schedule);
        let (sinks, must, may) = (events(self.sinks)?, events(self.must_sources)?, events(self.may_sources)?);
        let found =
            parallel::map(sinks.all(), |sink| search::sources(sink, must.on(&sink.array), may.on(&sink.array)))?;
        let (mut last, mut since, mut without_source) = (Vec::new(), Vec::new(), Vec::new());
        for mut sources in found {
            last.append(&mut sources.last);
            since.append(&mut sources.since);
            without_source.append(&mut sources.without_source);
        }
        let union = |parts| Union::new(params.clone(), parts);
        Ok(Flow { last: union(last), since: union(since), without_source: union(without_source) })
    }

    fn params(self) -> Arc<[Name]> {
        let mut params: Vec<Name> = Vec::new();
        for union in [self.sinks, self.must_sources, self.may_sources, self.schedule] {
            let new: Vec<_> = union.params().iter().filter(|name| !params.contains(name)).cloned().collect();
            params.extend(new);
        }
        params.into()
    }
}
