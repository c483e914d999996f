//! Value-based dependences, as Polly defines them.
//!
//! A read or a write depends on the last must-write of its cell and on the may-writes since.
//! A write also depends on the reads since the last must-write.
//!
//! The updates of a reduction may run in any order, so the dependences among them are kept apart.
//! A *run* is the updates of one cell between two other writes of it. Whatever has to precede or
//! follow one update of a run has to precede or follow them all.
//!
//! J. Doerfert, K. Streit, S. Hack, Z. Benaissa, "Polly's polyhedral scheduling in the presence of
//! reductions", IMPACT 2015.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use zpoly_loops::flow::{Accesses, Flow};
use zpoly_loops::tree::padded;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::parallel;
use zpoly_sets::set::{Relation, Space, Tuple, Union};

use crate::model::{Access, Action, Dependence, DependenceKind, Origin, Scop, Statement, name_of, starting_in};

impl Scop {
    /// The dependences of these kinds, through all arrays. They are not restricted to the context.
    pub fn dependences(&self, kinds: &[DependenceKind]) -> Result<Union> {
        let all = self.dependences_by_array()?;
        let chosen = all.iter().filter(|dependence| kinds.contains(&dependence.kind));
        let pairs = self.union(chosen.flat_map(|dependence| dependence.pairs.parts()).cloned());
        if !pairs.parts().is_empty() {
            return Ok(pairs);
        }
        let accesses = self.accesses(&Action::ALL)?;
        Ok(pairs.or_spaces_between(&accesses, &accesses))
    }

    /// All dependences. They are found once.
    pub fn dependences_by_array(&self) -> Result<Arc<[Dependence]>> {
        if let Some(known) = self.dependences.get() {
            return Ok(known.clone());
        }
        let found = parallel::map(&self.accesses_by_array()?, ArrayAccesses::dependences)?;
        Ok(self.dependences.get_or_init(|| found.into_iter().flatten().collect()).clone())
    }

    /// Why the order of the accesses is not known, if it is not.
    pub fn obstacle(&self) -> Option<String> {
        let mut ranks = FxHashMap::default();
        for array in self.accessed_arrays() {
            if let Some(rank) = ranks.insert(name_of(array), array.len()) {
                return Some(format!(
                    "`{}` is accessed with {rank} and with {} subscripts",
                    name_of(array),
                    array.len()
                ));
            }
        }
        self.statements.iter().enumerate().find_map(|(position, statement)| {
            let lack = match statement {
                Statement { removal: Some(_), .. } => return None,
                Statement { domain: None, .. } => "its domain",
                _ if self.times_of(position).is_none() => "its schedule",
                Statement { is_incomplete: true, .. } => "the relation of an access",
                _ => return None,
            };
            Some(format!("statement `{}` lacks {lack}", statement.name))
        })
    }

    /// The cells that may be read before the SCoP writes them.
    pub fn live_in(&self) -> Result<Union> {
        let mut cells = self.hoisted_cells().parts().to_vec();
        for array in self.accesses_by_array()? {
            let (sinks, may_sources) = (&array.exposed_reads()?, &Union::default());
            let is_sure = |part: &&Relation| part.space().input().is_some_and(|it| !self.may_hide_condition(it));
            let must_sources = &self.union(array.must_writes.parts().iter().filter(is_sure).cloned());
            let accesses = Accesses { sinks, must_sources, may_sources, schedule: &array.schedule };
            cells.extend_from_slice(accesses.flow_and_unsourced()?.1.range().parts());
        }
        Ok(self.union(cells))
    }

    /// Whether a statement may be a region although nothing says so. In plain JSCoP only the name tells a
    /// region, and by default Polly just numbers its statements.
    fn may_hide_condition(&self, statement: &Tuple) -> bool {
        let is_numbered = |rest: &str| rest.starts_with(|first: char| first.is_ascii_digit());
        matches!(&self.origin, Origin::Polly(record) if !record.is_annotated)
            && name_of(statement).strip_prefix("Stmt").is_some_and(is_numbered)
    }

    fn accesses_by_array(&self) -> Result<Vec<ArrayAccesses<'_>>> {
        if let Some(obstacle) = self.obstacle() {
            return Err(Error::invalid(format!("the dependences are unknown, because {obstacle}")));
        }
        let mut by_array = FxHashMap::<_, Vec<_>>::default();
        for statement in self.live_statements() {
            for access in statement.live_accesses() {
                by_array.entry(access.array()).or_default().push((statement, access));
            }
        }
        let schedule = padded(&self.times()?);
        let accesses = |array| by_array.remove(array);
        self.accessed_arrays()
            .into_iter()
            .filter_map(accesses)
            .map(|accesses| ArrayAccesses::new(self, accesses, &schedule))
            .collect()
    }
}

/// The accesses to one array, as maps from instances to cells.
///
/// Those of a reduction start in `[S[i] -> tag[]]` instead of `S[i]`, which tells them from the other accesses of `S`.
struct ArrayAccesses<'a> {
    accesses: Vec<(&'a Statement, &'a Access)>,
    reads: Union,
    must_writes: Union,
    may_writes: Union,
    schedule: Union,
    /// The tagged tuples.
    reductions: Vec<Tuple>,
}

impl<'a> ArrayAccesses<'a> {
    fn new(scop: &'a Scop, accesses: Vec<(&'a Statement, &'a Access)>, schedule: &Union) -> Result<ArrayAccesses<'a>> {
        let (mut by_action, mut times, mut reductions) = ([Vec::new(), Vec::new(), Vec::new()], Vec::new(), Vec::new());
        for &(statement, access) in &accesses {
            for part in statement.within_domain(&access.relation)?.parts() {
                let Some(instances) = part.space().input() else { continue };
                let tagged = reduction_tag(statement, access).map(|tag| Tuple::pair(None, instances.clone(), tag));
                let input = tagged.as_ref().unwrap_or(instances);
                by_action[access.action as usize].extend(starting_in(part, input));
                let mut own_times = schedule.maps_from(instances);
                if tagged.is_some() {
                    // A legal schedule may give two updates one time. They still form one run.
                    own_times = own_times.cross_range(&own_times.domain().identity())?;
                }
                times.extend(own_times.parts().iter().filter_map(|part| starting_in(part, input)));
                reductions.extend(tagged.filter(|tagged| !reductions.contains(tagged)));
            }
        }
        let [reads, must_writes, may_writes] = by_action.map(|parts| scop.union(parts));
        Ok(ArrayAccesses { accesses, reads, must_writes, may_writes, schedule: scop.union(times), reductions })
    }

    fn flow(&self, sinks: &Union, must_sources: &Union, may_sources: &Union) -> Result<Flow> {
        Accesses { sinks, must_sources, may_sources, schedule: &self.schedule }.flow()
    }

    fn dependences(&self) -> Result<Vec<Dependence>> {
        let writes = self.must_writes.union(&self.may_writes);
        if writes.parts().is_empty() {
            return Ok(Vec::new());
        }
        let since_reads = self.flow(&writes, &self.must_writes, &self.reads)?;
        let since_may_writes = match self.may_writes.parts() {
            [] => since_reads.last,
            _ => self.flow(&writes, &self.must_writes, &self.may_writes)?.dependences(),
        };
        let values = self.flow(&self.reads, &self.must_writes, &self.may_writes)?.dependences();
        let mut found: Vec<_> =
            DependenceKind::VALIDITY.into_iter().zip([values, since_reads.since, since_may_writes]).collect();
        if !self.reductions.is_empty() {
            let runs = self.runs(&writes)?;
            let updates = found[0].1.intersect(&runs)?;
            for (_, pairs) in &mut found {
                *pairs = self.widened(&pairs.subtract(&runs)?, &runs)?;
            }
            found.push((DependenceKind::Reduction, updates));
        }
        let array = self.accesses[0].1.array();
        let dependence =
            |(kind, pairs): (_, Union)| Dependence { kind, array: array.clone(), pairs: self.untagged(&pairs) };
        Ok(found.into_iter().map(dependence).collect())
    }

    /// From each update of a reduction to the later ones, up to the next must-write of the cell by anything else.
    fn runs(&self, writes: &Union) -> Result<Union> {
        let mut runs = Union::default();
        for reduction in &self.reductions {
            let updates = writes.maps_from(reduction);
            let others =
                self.must_writes.filter_map(|part| (part.space().input() != Some(reduction)).then(|| part.clone()));
            runs = runs.union(&self.flow(&updates, &others, &updates)?.since);
        }
        Ok(runs)
    }

    /// `pairs`, and also those from an earlier update of the source's run, or to a later update of the
    /// sink's run. With several operators both ends are widened at once, since such runs must not interleave.
    fn widened(&self, pairs: &Union, runs: &Union) -> Result<Union> {
        let mut operators = self.accesses.iter().filter_map(|(_, access)| access.reduction.as_ref());
        let is_one_operator = operators.next().is_none_or(|first| operators.all(|other| other == first));
        let onwards = pairs.union(&pairs.then(runs)?);
        onwards.union(&runs.then(if is_one_operator { pairs } else { &onwards })?).coalesce()
    }

    /// `pairs` between plain statements.
    fn untagged(&self, pairs: &Union) -> Union {
        let statement = |tuple: &Tuple| match tuple.halves() {
            Some((statement, _)) if self.reductions.contains(tuple) => statement.clone(),
            _ => tuple.clone(),
        };
        pairs.filter_map(|part| {
            let (source, sink) = part.space().ends()?;
            Some(part.with_space(Space::map(statement(source), statement(sink))))
        })
    }

    /// The reads, less the cells that the same instance is known to have written first.
    fn exposed_reads(&self) -> Result<Union> {
        let mut exposed = self.reads.clone();
        let owners = self.accesses.chunk_by(|a, b| std::ptr::eq(a.0, b.0)).map(|accesses| accesses[0].0);
        for statement in owners.filter(|statement| statement.execution_order.is_some() && !statement.is_region) {
            let (mut written, mut read_first) = (Union::default(), Union::default());
            for access in statement.live_order().into_iter().map(|index| &statement.accesses[index]) {
                match access.action {
                    _ if access.array() != self.accesses[0].1.array() => {}
                    Action::Read => read_first = read_first.union(&access.relation.value.subtract(&written)?),
                    Action::MustWrite => written = written.union(&access.relation.value),
                    Action::MayWrite => {}
                }
            }
            exposed = exposed.subtract(&written.subtract(&read_first)?)?;
        }
        Ok(exposed)
    }
}

/// A tuple without coordinates that the read and the write of one reduction share.
fn reduction_tag(statement: &Statement, access: &Access) -> Option<Tuple> {
    access.reduction.as_ref()?;
    let is_partner =
        |other: &Access| other.reduction == access.reduction && other.relation.text == access.relation.text;
    let first = statement.live_accesses().position(is_partner)?;
    Some(Tuple::flat(Some(first.to_string().into()), Vec::new()))
}
