//! The sources of accesses, under a map or under a tree.

use std::borrow::Cow;

use zpoly_loops::flow::Accesses;
use zpoly_loops::tree::Tree;
use zpoly_sets::error::Result;
use zpoly_sets::set::Union;

/// Accesses whose sources are wanted, and the times of all instances.
pub struct Sinks<'a> {
    accesses: Cow<'a, Union>,
    schedule: Cow<'a, Union>,
}

impl<'a> Sinks<'a> {
    pub fn under_map(accesses: &'a Union, schedule: &'a Union) -> Sinks<'a> {
        Sinks { accesses: Cow::Borrowed(accesses), schedule: Cow::Borrowed(schedule) }
    }

    /// Only the instances in the tree's domain take part.
    pub fn under_tree(accesses: &Union, tree: &Tree) -> Result<Sinks<'a>> {
        let accesses = Cow::Owned(accesses.intersect_domain(&tree.domain)?);
        Ok(Sinks { accesses, schedule: Cow::Owned(tree.bounded_map()?) })
    }

    /// From the last earlier source of each access to its instance; and the accesses that have none.
    pub fn last_sources(&self, sources: &Union) -> Result<(Union, Union)> {
        let (flow, unsourced) = self.with(sources, &Union::default()).flow_and_unsourced()?;
        Ok((flow.last, unsourced))
    }

    /// From all earlier sources of each access to its instance.
    pub fn all_sources(&self, sources: &Union) -> Result<Union> {
        Ok(self.with(&Union::default(), sources).flow()?.since)
    }

    /// From the last source in `must`, and from those in `may` since then.
    pub fn possible_sources(&self, must: &Union, may: &Union) -> Result<Union> {
        Ok(self.with(must, may).flow()?.dependences())
    }

    fn with<'b>(&'b self, must_sources: &'b Union, may_sources: &'b Union) -> Accesses<'b> {
        Accesses { sinks: &self.accesses, must_sources, may_sources, schedule: &self.schedule }
    }
}
