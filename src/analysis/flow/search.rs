//! The sources of one sink.
//!
//! A source *precedes the sink at level `l`* if their times agree before position `l` and differ
//! there. A source at a deeper level is later than one at a shallower level, so the search goes
//! from the innermost level outwards. Invariant: `open` holds the accesses of the sink that have
//! no must-source at a deeper level. The search ends as soon as there are none.
//!
//! Within a level, each must-source *claims* the open accesses that it precedes, with its last
//! instance. A claim loses the region in which another is later.
//!
//! V. Maslov, "Lazy array data-flow dependence analysis", POPL 1994.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::slice;

use super::event::{Event, image};
use crate::budget;
use crate::error::{Error, Result};
use crate::num::Row;
use crate::set::{Conjunct, Relation, Space, Tuple, lex_positive, subtract};

/// Past this many pieces of one sink, the search gives up.
const MOST_REGIONS: usize = 4000;

/// What the search finds for one sink.
pub struct Sources<'a> {
    pub last: Vec<Relation>,
    pub since: Vec<Relation>,
    sink: &'a Event,
    open: Open,
}

pub fn sources<'a>(sink: &'a Event, must: &[Event], may: &[Event]) -> Result<Sources<'a>> {
    let [must, may] = [must, may].map(|events| events.iter().map(|source| Pair::new(source, sink)).collect::<Vec<_>>());
    let mut open = Open { regions: vec![sink.domain.clone()], claimed: Vec::new() };
    let (mut last, mut since) = (Vec::new(), Vec::new());
    for level in (0..sink.time.len()).rev() {
        let claims = settle_level(&must, level, &mut open)?;
        for claim in &claims {
            last.extend(claim.dependences(sink));
        }
        for pair in may.iter().filter(|pair| pair.source.may_precede_at(sink, level)) {
            pair.unhidden(level, open.regions()?, &claims, &mut since)?;
        }
        if open.regions.is_empty() {
            break;
        }
    }
    Ok(Sources { last, since, sink, open })
}

impl Sources<'_> {
    /// The accesses of the sink that no must-source precedes.
    pub fn unsourced(&mut self) -> Result<Vec<Relation>> {
        let sink = self.sink;
        let access = [&sink.instance[..], &sink.cell].concat();
        Ok(self
            .open
            .regions()?
            .iter()
            .filter_map(|set| map(sink, &sink.statement, &sink.array, set, &access))
            .collect())
    }
}

/// The last must-sources at `level`. The accesses that have one leave `open`.
fn settle_level<'a>(must: &[Pair<'a>], level: usize, open: &mut Open) -> Result<Vec<Claim<'a>>> {
    // Those that are likely to be later go first, so that the others lose at once.
    let mut pairs: Vec<_> = must.iter().filter(|pair| pair.source.may_precede_at(pair.sink, level)).collect();
    pairs.sort_by(|a, b| b.source.stamp[level..].cmp(&a.source.stamp[level..]));
    let is_sequence = pairs.iter().all(|pair| pair.source.stamp[level].is_some());
    let mut settled = Vec::new();
    for rivals in pairs.chunk_by(|a, b| !is_sequence || a.source.stamp[level] == b.source.stamp[level]) {
        let regions = open.regions()?;
        if regions.is_empty() {
            break;
        }
        let mut standing = Vec::new();
        for pair in rivals {
            for claim in pair.claims(level, regions)? {
                claim.contest(&mut standing, level)?;
            }
        }
        open.claimed.extend(standing.iter().map(|claim| claim.domain.clone()));
        settled.append(&mut standing);
    }
    Ok(settled)
}

/// The accesses in `regions` that are not `claimed`. The difference waits until it is needed.
struct Open {
    regions: Vec<Conjunct>,
    claimed: Vec<Conjunct>,
}

impl Open {
    fn regions(&mut self) -> Result<&[Conjunct]> {
        if !self.claimed.is_empty() {
            self.regions = outside(&self.regions, std::mem::take(&mut self.claimed))?;
        }
        Ok(&self.regions)
    }
}

/// The points of `regions` in no hole. Each unknown that must differ from another doubles the pieces.
fn outside(regions: &[Conjunct], mut holes: Vec<Conjunct>) -> Result<Vec<Conjunct>> {
    // A hole of full dimension may leave nothing for the thin ones to split.
    holes.sort_by_key(|hole| hole.equalities().len());
    let mut rest = Cow::Borrowed(regions);
    for some in holes.chunks(2) {
        rest = Cow::Owned(subtract(&rest, some)?);
        if rest.len() > MOST_REGIONS {
            return Err(Error::too_large(format!("the sources of one access need more than {MOST_REGIONS} cases"))
                .with_help("fix or order the parameters that stand in subscripts"));
        }
    }
    Ok(rest.into_owned())
}

/// A source and a sink on one array. Its conjuncts have the dimensions of the sink, and then the
/// counters of the source.
struct Pair<'a> {
    source: &'a Event,
    sink: &'a Event,
    /// For each level that is not plainly impossible, where the source precedes the sink there
    /// with the same cell. The sink's own constraints are left out.
    levels: OnceCell<Vec<(usize, Conjunct)>>,
}

impl<'a> Pair<'a> {
    fn new(source: &'a Event, sink: &'a Event) -> Pair<'a> {
        Pair { source, sink, levels: OnceCell::new() }
    }

    /// A form of the source in the columns of the pair.
    fn shifted(&self, form: &Row) -> Row {
        form.insert_columns(self.sink.params, self.sink.counters())
    }

    fn at(&self, level: usize) -> Option<&Conjunct> {
        let levels = self.levels.get_or_init(|| self.split_by_level());
        levels.iter().find(|(at, _)| *at == level).map(|(_, set)| set)
    }

    fn split_by_level(&self) -> Vec<(usize, Conjunct)> {
        let (source, sink) = (self.source, self.sink);
        let place = |dim: usize| if dim < sink.params { dim } else { dim + sink.counters() };
        let mut meetings = source.domain.embedded(sink.domain.dims() + source.counters(), place);
        for (theirs, mine) in source.cell.iter().zip(&sink.cell) {
            meetings.add_equality(self.shifted(theirs) - mine);
        }
        let mut levels = Vec::new();
        let Some(mut meetings) = meetings.simplified() else { return levels };
        for (level, (theirs, mine)) in source.time.iter().zip(&sink.time).enumerate() {
            let mut gap = -self.shifted(theirs) + mine;
            meetings.system().reduce(&mut gap);
            if !gap.is_constant() {
                let mut earlier = meetings.clone();
                earlier.add_inequality(&gap - 1);
                levels.push((level, earlier));
                meetings.add_equality(gap);
            } else if !gap.is_zero() {
                levels.extend(gap.offset().is_positive().then_some((level, meetings)));
                break;
            }
        }
        levels
    }

    /// Where the source precedes the sink at `level`, within a `region` of the sink.
    fn within(&self, level: usize, region: &Conjunct) -> Result<Option<Conjunct>> {
        budget::check()?;
        Ok(self.at(level).and_then(|meetings| {
            let mut meetings = meetings.clone();
            meetings.absorb(region, |dim| dim);
            meetings.simplified()
        }))
    }

    /// The last instance of the source that precedes each open access at `level`.
    fn claims(&self, level: usize, open: &[Conjunct]) -> Result<Vec<Claim<'a>>> {
        let (source, mut claims) = (self.source, Vec::new());
        for region in open {
            let Some(meetings) = self.within(level, region)? else { continue };
            let mirror_image = meetings.reflected(region.dims()..meetings.dims());
            for solution in mirror_image.lexmin(source.counters()).map_err(|error| self.without_last(error))? {
                let point: Vec<Row> = solution.values.into_iter().map(|value| -value).collect();
                let at_point = |forms: &[Row]| forms.iter().map(|form| source.evaluate(form, &point)).collect();
                let (time, instance) = (at_point(&source.time), at_point(&source.instance));
                claims.push(Claim { source, domain: solution.domain, time, instance, won: None });
            }
        }
        Ok(claims)
    }

    fn without_last(&self, error: Error) -> Error {
        let Error::Unbounded(_) = error else { return error };
        let name = self.source.statement.name().map_or("a source".into(), |name| format!("`{name}`"));
        Error::unbounded(format!("there is no last source, because the instances of {name} have no end"))
            .with_help("intersect the accesses or the schedule with the statements' domains")
    }

    /// Adds the dependences from this may-source at `level` that no claim of that level hides.
    fn unhidden(&self, level: usize, open: &[Conjunct], claims: &[Claim], found: &mut Vec<Relation>) -> Result<()> {
        let (source, sink) = (self.source, self.sink);
        let mut pieces = Vec::new();
        for region in open {
            pieces.extend(self.within(level, region)?);
        }
        for claim in claims.iter().filter(|claim| !source.obviously_precedes(claim.source, level)) {
            for region in claim.regions() {
                let Some(mut meetings) = self.within(level, region)? else { continue };
                let columns = meetings.import_floors(&claim.domain, |dim| dim);
                let times = source.time.iter().zip(&claim.time).skip(level);
                let gaps: Vec<Row> =
                    times.map(|(mine, theirs)| self.shifted(mine) - theirs.remap(|column| columns[column])).collect();
                pieces.extend(lex_positive(meetings, &gaps, true).into_iter().filter_map(Conjunct::simplified));
            }
        }
        for piece in pieces {
            let Some(piece) = piece.if_rationally_nonempty()? else { continue };
            let sources = source.instance.iter().map(|form| self.shifted(form));
            let ends: Vec<Row> = sources.chain(sink.instance.iter().cloned()).collect();
            found.extend(map(sink, &source.statement, &sink.statement, &piece, &ends));
        }
        Ok(())
    }
}

/// One instance of a must-source for each access of the sink in `domain`.
struct Claim<'a> {
    source: &'a Event,
    domain: Conjunct,
    /// These two are forms in the dimensions and floors of `domain`.
    time: Vec<Row>,
    instance: Vec<Row>,
    /// What is left of `domain`, if the claim has lost any.
    won: Option<Vec<Conjunct>>,
}

impl<'a> Claim<'a> {
    fn regions(&self) -> &[Conjunct] {
        self.won.as_deref().unwrap_or(slice::from_ref(&self.domain))
    }

    /// Joins the `standing` claims, unless it loses everywhere. One that has lost everywhere is no
    /// longer a rival: whatever it beats, those that beat it beat too.
    fn contest(mut self, standing: &mut Vec<Claim<'a>>, level: usize) -> Result<()> {
        self.lose(standing.iter().flat_map(|rival| rival.where_later(&self, level)).collect())?;
        if !self.regions().is_empty() {
            for rival in standing.iter_mut() {
                rival.lose(self.where_later(rival, level))?;
            }
            standing.retain(|rival| !rival.regions().is_empty());
            standing.push(self);
        }
        Ok(())
    }

    fn lose(&mut self, defeats: Vec<Conjunct>) -> Result<()> {
        if !defeats.is_empty() {
            self.won = Some(outside(self.regions(), defeats)?);
        }
        Ok(())
    }

    /// Where this claim is later than `other`. Between equal times of one statement the greater
    /// instance counts as later.
    fn where_later(&self, other: &Claim, level: usize) -> Vec<Conjunct> {
        // The claims of one source come from disjoint regions.
        if std::ptr::eq(self.source, other.source) || self.domain.obviously_misses(&other.domain) {
            return Vec::new();
        }
        let is_same_statement = self.source.statement == other.source.statement;
        let mut region = self.domain.clone();
        let columns = region.import_floors(&other.domain, |dim| dim);
        let instances = self.instance.iter().zip(&other.instance).filter(|_| is_same_statement);
        let keys = self.time.iter().zip(&other.time).skip(level).chain(instances);
        let gaps: Vec<Row> = keys.map(|(mine, theirs)| mine - &theirs.remap(|column| columns[column])).collect();
        lex_positive(region, &gaps, false).into_iter().filter_map(Conjunct::simplified).collect()
    }

    fn dependences(&self, sink: &Event) -> impl Iterator<Item = Relation> {
        self.regions().iter().filter_map(move |region| {
            let mut region = region.clone();
            let columns = region.import_floors(&self.domain, |dim| dim);
            let sources = self.instance.iter().map(|form| form.remap(|column| columns[column]));
            let ends: Vec<Row> = sources.chain(sink.instance.iter().cloned()).collect();
            map(sink, &self.source.statement, &sink.statement, &region, &ends)
        })
    }
}

/// The map whose coordinates are the values of `forms` on `set`.
fn map(sink: &Event, input: &Tuple, output: &Tuple, set: &Conjunct, forms: &[Row]) -> Option<Relation> {
    let pairs = image(set, sink.params, forms)?;
    Some(Relation::new(Space::map(input.clone(), output.clone()), sink.params, vec![pairs]))
}
