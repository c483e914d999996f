//! The edges of the dependence graph: convex sets of pairs of instances.

use zpoly_sets::error::Result;
use zpoly_sets::num::Row;
use zpoly_sets::set::{Conjunct, lex_positive};
use zpoly_sets::solve::Generators;

use super::dependence::{Dependence, Kind};
use super::sample::Sampler;

/// An edge with more constraints than its dimensions plus this many is only sampled, since each further
/// constraint may double its generators.
const MAX_EXTRA_CONSTRAINTS: usize = 7;

/// Pairs of distinct instances that the outer loops run at the same time. There is at least one.
pub struct ConvexEdge {
    pub dependence: Dependence,
    pairs: Conjunct,
    /// Present if the dependence has only a sample of the generators.
    sampler: Option<Sampler>,
}

impl ConvexEdge {
    /// The edges that hold these `pairs` of instances, less the pairs of an instance with itself.
    pub fn covering(ends: [usize; 2], kind: Kind, params: usize, pairs: Conjunct) -> Result<Vec<ConvexEdge>> {
        let [source, target] = ends;
        let pieces = if source == target { nonzero_differences(&pairs, params)? } else { vec![pairs] };
        let dependence = Dependence { source, target, kind, generators: Vec::new() };
        pieces.into_iter().filter_map(|piece| ConvexEdge::new(dependence.clone(), piece).transpose()).collect()
    }

    fn new(dependence: Dependence, pairs: Conjunct) -> Result<Option<ConvexEdge>> {
        let Some(pairs) = with_few_existentials(pairs)?.map(Conjunct::if_nonempty).transpose()?.flatten() else {
            return Ok(None);
        };
        let is_complex = pairs.equalities().len() + pairs.inequalities().len() + 2 * pairs.floors().len()
            > pairs.width() + MAX_EXTRA_CONSTRAINTS;
        let mut edge = ConvexEdge { dependence, pairs, sampler: None };
        if is_complex {
            edge.switch_to_sample()?;
        } else {
            let Generators { vertices, rays, lines } = edge.pairs.generators()?;
            let both_ways = lines.into_iter().flat_map(|line| [-&line, line]);
            edge.dependence.generators = vertices.into_iter().chain(rays).chain(both_ways).collect();
        }
        Ok(Some(edge))
    }

    /// Replaces the generators by a [sample](super::sample).
    pub fn switch_to_sample(&mut self) -> Result<()> {
        if self.sampler.is_none()
            && let Some(sampler) = Sampler::new(&self.pairs)?
        {
            self.dependence.generators = self.sampler.insert(sampler).first_sample()?;
        }
        Ok(())
    }

    /// Grows the sample until each distance has its whole range on it. Tells whether the sample has
    /// grown.
    pub fn refine(&mut self, distances: impl Fn(&Dependence) -> Vec<Row>) -> Result<bool> {
        let Some(sampler) = &mut self.sampler else { return Ok(false) };
        let mut has_grown = false;
        for distance in distances(&self.dependence) {
            has_grown |= sampler.refine(&mut self.dependence.generators, &distance)?;
        }
        Ok(has_grown)
    }

    /// The number of equalities between source and target. The more there are, the more fusing them can
    /// gain.
    pub fn weight(&self) -> usize {
        self.pairs.equalities().len()
    }

    /// The pairs at which all `distances` are zero, if there are any.
    /// The edge has been [refined](ConvexEdge::refine) for them.
    pub fn uncarried(mut self, distances: Vec<Row>) -> Result<Option<ConvexEdge>> {
        let generators = &self.dependence.generators;
        let varies = |form: &Row| generators.iter().any(|generator| !form.at_generator(generator).is_zero());
        let is_positive = |form: &Row| {
            generators.iter().all(|generator| form.at_generator(generator).signum() >= generator.offset().signum())
        };
        if !distances.iter().any(varies) {
            return Ok(Some(self));
        }
        if distances.iter().any(is_positive) {
            return Ok(None);
        }
        distances.into_iter().for_each(|distance| self.pairs.add_equality(distance));
        ConvexEdge::new(self.dependence, self.pairs)
    }
}

/// The set with as few existentials as come cheaply. Each may double the generators, and its rational
/// values can forbid a loop that the integer pairs allow.
fn with_few_existentials(set: Conjunct) -> Result<Option<Conjunct>> {
    match set.simplified() {
        Some(set) if set.existentials() > 0 => set.with_fewest_existentials(),
        other => Ok(other),
    }
}

/// The differences between the two ends of `pairs`, without zero.
fn nonzero_differences(pairs: &Conjunct, params: usize) -> Result<Vec<Conjunct>> {
    let dims = (pairs.dims() - params) / 2;
    let mut both = pairs.embedded(params + 3 * dims, |dim| if dim < params { dim } else { dim + dims });
    for difference in params..params + dims {
        both.add_equality(Row::var(difference) + Row::var(difference + dims) - Row::var(difference + 2 * dims));
    }
    let Some(differences) = both.project_out(params + dims..params + 3 * dims).simplified() else {
        return Ok(Vec::new());
    };
    let forwards: Vec<Row> = (params..params + dims).map(Row::var).collect();
    let mut zero = differences.clone();
    forwards.iter().for_each(|difference| zero.add_equality(difference.clone()));
    if zero.simplified().map_or(Ok(true), |zero| zero.is_empty())? {
        return Ok(vec![differences]);
    }
    let backwards: Vec<Row> = forwards.iter().map(|difference| -difference).collect();
    Ok([forwards, backwards].iter().flat_map(|gaps| lex_positive(differences.clone(), gaps, false)).collect())
}
