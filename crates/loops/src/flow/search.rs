//! The sources of one sink.
//!
//! A source that [precedes the sink](super::pair) at a deeper level is later than one at a shallower level, so the
//! search goes from the innermost level outwards. Invariant: `unresolved` holds the accesses of the sink that have
//! no must-source at a deeper level. The search ends as soon as there are none.
//!
//! Within a level, the last instance of each must-source is a *candidate* for the unresolved accesses
//! that it precedes. A candidate loses the region in which another is later.
//!
//! V. Maslov, "Lazy array data-flow dependence analysis", POPL 1994.

use std::borrow::Cow;
use std::slice;

use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Row;
use zpoly_sets::set::{
    Conjunct, Extreme, Function, FunctionPiece, Relation, Space, Tuple, lex_positive, subtract, where_less,
};
use zpoly_sets::sorting::Sorting;

use super::access::{Access, image};
use super::pair::Pair;

/// The most convex regions that one sink may fall into. Parameters in subscripts can make them
/// exponentially many.
const MAX_REGIONS: usize = 4000;

/// What the search finds for one sink.
pub struct Sources<'a> {
    pub last: Vec<Relation>,
    pub since: Vec<Relation>,
    sink: &'a Access,
    unresolved: Unresolved,
}

pub fn sources<'a>(sink: &'a Access, must: &[Access], may: &[Access]) -> Result<Sources<'a>> {
    let [must, may] =
        [must, may].map(|scheduled| scheduled.iter().map(|source| Pair::new(source, sink)).collect::<Vec<_>>());
    let mut unresolved = Unresolved { regions: vec![sink.domain.clone()], resolved: Vec::new() };
    let (mut last, mut since) = (Vec::new(), Vec::new());
    for level in (0..sink.time.len()).rev() {
        let candidates = resolve_level(&must, level, &mut unresolved)?;
        for candidate in &candidates {
            last.extend(candidate.dependences(sink));
        }
        for pair in may.iter().filter(|pair| pair.source.may_precede_at(sink, level)) {
            pair.add_unkilled(level, unresolved.regions()?, &candidates, &mut since)?;
        }
        if unresolved.regions.is_empty() {
            break;
        }
    }
    Ok(Sources { last, since, sink, unresolved })
}

impl Sources<'_> {
    /// The accesses of the sink that no must-source precedes.
    pub fn unsourced(&mut self) -> Result<Vec<Relation>> {
        let sink = self.sink;
        let access = [&sink.instance[..], &sink.cell].concat();
        Ok(self
            .unresolved
            .regions()?
            .iter()
            .filter_map(|set| map(sink, &sink.statement, &sink.array, set, &access))
            .collect())
    }
}

/// The last must-sources at `level`. The accesses that have one leave `unresolved`.
fn resolve_level<'a>(must: &[Pair<'a>], level: usize, unresolved: &mut Unresolved) -> Result<Vec<Candidate<'a>>> {
    // Those that are likely to be later go first, so that the others lose at once.
    let mut pairs: Vec<_> = must.iter().filter(|pair| pair.source.may_precede_at(pair.sink, level)).collect();
    pairs.order_by(|a, b| b.source.constant_time[level..].cmp(&a.source.constant_time[level..]));
    // In a sequence, a later statement beats an earlier one without a comparison, which keeps long ones linear.
    let is_sequence = pairs.iter().all(|pair| pair.source.constant_time[level].is_some());
    let mut winners = Vec::new();
    for rivals in pairs.chunk_by(|a, b| !is_sequence || a.source.constant_time[level] == b.source.constant_time[level])
    {
        let regions = unresolved.regions()?;
        if regions.is_empty() {
            break;
        }
        let mut survivors = Vec::new();
        for pair in rivals {
            for candidate in pair.candidates(level, regions)? {
                candidate.compete(&mut survivors, level)?;
            }
        }
        unresolved.resolved.extend(survivors.iter().map(|candidate| candidate.time.domain.clone()));
        winners.append(&mut survivors);
    }
    Ok(winners)
}

/// The accesses in `regions` that are not in `resolved`. The subtraction waits until its result is
/// needed.
struct Unresolved {
    regions: Vec<Conjunct>,
    resolved: Vec<Conjunct>,
}

impl Unresolved {
    fn regions(&mut self) -> Result<&[Conjunct]> {
        if !self.resolved.is_empty() {
            self.regions = outside(&self.regions, std::mem::take(&mut self.resolved))?;
        }
        Ok(&self.regions)
    }
}

/// The points of `regions` that are in none of the `holes`.
fn outside(regions: &[Conjunct], holes: Vec<Conjunct>) -> Result<Vec<Conjunct>> {
    // A few holes at a time, so that the limit is noticed before the regions have multiplied.
    let mut rest = Cow::Borrowed(regions);
    for some in holes.chunks(2) {
        rest = Cow::Owned(subtract(&rest, some)?);
        if rest.len() > MAX_REGIONS {
            return Err(Error::too_large(format!("the sources of one access need more than {MAX_REGIONS} cases"))
                .with_help("fix or order the parameters that stand in subscripts"));
        }
    }
    Ok(rest.into_owned())
}

impl<'a> Pair<'a> {
    /// The last instance of the source that precedes each unresolved access at `level`.
    fn candidates(&self, level: usize, unresolved: &[Conjunct]) -> Result<Vec<Candidate<'a>>> {
        let (source, mut candidates) = (self.source, Vec::new());
        for region in unresolved {
            let Some(conflicts) = self.within(level, region)? else { continue };
            let counters = region.dims()..conflicts.dims();
            let last = Function::optimum(&[conflicts], counters, Extreme::Greatest);
            for solution in last.map_err(|error| self.without_last(error))?.into_pieces() {
                let point = solution.values;
                let at_point = |forms: &[Row]| forms.iter().map(|form| source.evaluate(form, &point)).collect();
                let time = FunctionPiece { domain: solution.domain, values: at_point(&source.time) };
                candidates.push(Candidate { source, time, instance: at_point(&source.instance), remaining: None });
            }
        }
        Ok(candidates)
    }

    fn without_last(&self, error: Error) -> Error {
        let Error::Unbounded(_) = error else { return error };
        let name = self.source.statement.name().map_or("a source".into(), |name| format!("`{name}`"));
        Error::unbounded(format!("there is no last source, because the instances of {name} have no end"))
            .with_help("intersect the accesses or the schedule with the statements' domains")
    }

    /// Adds the dependences from this may-source at `level` that no candidate of that level kills.
    fn add_unkilled(
        &self,
        level: usize,
        unresolved: &[Conjunct],
        candidates: &[Candidate],
        found: &mut Vec<Relation>,
    ) -> Result<()> {
        let (source, sink) = (self.source, self.sink);
        let mut pieces = Vec::new();
        for region in unresolved {
            pieces.extend(self.within(level, region)?);
        }
        for candidate in candidates {
            let unkilled = self.beside(candidate, level, Standing::NotEarlier)?;
            // A short time can equal two longer ones, of which one kills the other.
            let length = candidate.time.values.len();
            let mut killed = Vec::new();
            for longer in candidates.iter().filter(|other| length < other.time.values.len().min(source.time.len())) {
                killed.append(&mut self.beside(longer, level, Standing::Earlier)?);
            }
            pieces.append(&mut if killed.is_empty() { unkilled } else { subtract(&unkilled, &killed)? });
        }
        for piece in pieces {
            let Some(piece) = piece.if_rationally_nonempty()? else { continue };
            let sources = source.instance.iter().map(|form| self.shifted(form));
            let ends: Vec<Row> = sources.chain(sink.instance.iter().cloned()).collect();
            found.extend(map(sink, &source.statement, &sink.statement, &piece, &ends));
        }
        Ok(())
    }

    /// Where this source precedes the sink at `level`, and has this standing to the `candidate` there.
    fn beside(&self, candidate: &Candidate, level: usize, standing: Standing) -> Result<Vec<Conjunct>> {
        let mut pieces = Vec::new();
        for region in candidate.regions() {
            let Some(conflicts) = self.within(level, region)? else { continue };
            let killer = candidate.time.on(&conflicts);
            let times = self.source.time.iter().zip(&killer.values).skip(level);
            let leads = times.map(|(mine, theirs)| self.shifted(mine) - theirs);
            let cases = match standing {
                Standing::NotEarlier => lex_positive(killer.domain, &Vec::from_iter(leads), true),
                Standing::Earlier => lex_positive(killer.domain, &Vec::from_iter(leads.map(|lead| -lead)), false),
            };
            pieces.extend(cases.into_iter().filter_map(Conjunct::simplified));
        }
        Ok(pieces)
    }
}

/// When a may-source runs, compared with a must-source.
#[derive(Clone, Copy)]
enum Standing {
    Earlier,
    NotEarlier,
}

/// One instance of a must-source for each of some accesses of the sink.
struct Candidate<'a> {
    source: &'a Access,
    /// When the instance runs, as a function of the sink's access.
    time: FunctionPiece,
    /// Forms in the dimensions and floors of the domain of `time`.
    instance: Vec<Row>,
    /// What is left of that domain, if the candidate has lost any of it.
    remaining: Option<Vec<Conjunct>>,
}

impl<'a> Candidate<'a> {
    fn regions(&self) -> &[Conjunct] {
        self.remaining.as_deref().unwrap_or(slice::from_ref(&self.time.domain))
    }

    /// Joins the `survivors`, unless it loses everywhere. A candidate that has lost everywhere need not
    /// be compared again: whatever it beats, those that beat it beat too.
    fn compete(mut self, survivors: &mut Vec<Candidate<'a>>, level: usize) -> Result<()> {
        self.lose(survivors.iter().flat_map(|rival| rival.where_later(&self, level)).collect())?;
        if !self.regions().is_empty() {
            for rival in survivors.iter_mut() {
                rival.lose(self.where_later(rival, level))?;
            }
            survivors.retain(|rival| !rival.regions().is_empty());
            survivors.push(self);
        }
        Ok(())
    }

    fn lose(&mut self, regions: Vec<Conjunct>) -> Result<()> {
        if !regions.is_empty() {
            self.remaining = Some(outside(self.regions(), regions)?);
        }
        Ok(())
    }

    /// Where this candidate is later than `other`. Between equal times of one statement the greater
    /// instance counts as later.
    fn where_later(&self, other: &Candidate, level: usize) -> Vec<Conjunct> {
        // The candidates of one source have disjoint domains.
        if std::ptr::eq(self.source, other.source) || self.time.domain.obviously_misses(&other.time.domain) {
            return Vec::new();
        }
        let shared = level..self.time.values.len().min(other.time.values.len());
        let is_same_statement = self.source.statement == other.source.statement;
        let reversed_order = |candidate: &Candidate| {
            let tie_break = candidate.instance.iter().filter(|_| is_same_statement);
            let values = candidate.time.values[shared.clone()].iter().chain(tie_break).map(|value| -value).collect();
            FunctionPiece { domain: candidate.time.domain.clone(), values }
        };
        where_less(&reversed_order(self), &reversed_order(other), false)
    }

    fn dependences(&self, sink: &Access) -> impl Iterator<Item = Relation> {
        let instance = FunctionPiece { domain: self.time.domain.clone(), values: self.instance.clone() };
        self.regions().iter().filter_map(move |region| {
            let FunctionPiece { domain, values } = instance.on(region);
            map(sink, &self.source.statement, &sink.statement, &domain, &[&values[..], &sink.instance].concat())
        })
    }
}

/// The map whose coordinates are the values of `forms` on `set`.
fn map(sink: &Access, input: &Tuple, output: &Tuple, set: &Conjunct, forms: &[Row]) -> Option<Relation> {
    let pairs = image(set, sink.params, forms)?;
    Some(Relation::new(Space::map(input.clone(), output.clone()), sink.params, vec![pairs]))
}
