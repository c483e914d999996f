//! The edges of the dependence graph: convex sets of pairs, with their generators.
//!
//! An affine form is non-negative on a polyhedron exactly if it is so at each generator, so the
//! generators turn "for all pairs" into finitely many constraints on a schedule's coefficients.
//! This is Farkas' lemma without multipliers, and it keeps the integer programs narrow.
//!
//! The columns of an edge are the parameters, the source and the target. An edge from a statement
//! to itself has the difference of the two instead, since no schedule sees more of it.

use super::sample::Sampler;
use crate::error::Result;
use crate::num::{Int, Row};
use crate::set::{Conjunct, lex_positive};
use crate::solve::Generators;

/// An edge with more inequalities than its dimensions and this many is only sampled, since
/// each further one may double its generators.
const EXCESS: usize = 7;

/// What the integer programs know of an edge.
#[derive(Clone)]
pub struct Link {
    pub source: usize,
    pub target: usize,
    pub demand: Demand,
    /// Points and directions as in [`Generators`], with each line as two rays.
    pub generators: Vec<Row>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Demand {
    /// The source must run before the target.
    pub is_validity: bool,
    /// The two should run close together.
    pub is_proximity: bool,
}

/// Pairs of distinct instances that the outer loops run at the same time. There is at least one.
pub struct Edge {
    pub link: Link,
    pairs: Conjunct,
    /// Present if the link has only a sample of the generators.
    sampler: Option<Sampler>,
}

impl Link {
    pub fn is_loop(&self) -> bool {
        self.source == self.target
    }

    /// The time of the target less that of the source, as a form on the edge's columns.
    /// A time is a form on the parameters and the coordinates of one end.
    pub fn distance(&self, params: usize, source_dims: usize, source: &Row, target: &Row) -> Row {
        if self.is_loop() {
            target.linear().filter_remap(|column| (column >= params).then_some(column))
        } else {
            target.insert_columns(params, source_dims) - source
        }
    }
}

/// The value of a form at a generator, times the generator's weight.
pub fn value_at(form: &Row, generator: &Row) -> Int {
    form.dot(generator) + form.offset() * generator.offset()
}

impl Edge {
    /// The edges that hold these `pairs` of instances, less the pairs of an instance with itself.
    pub fn covering(ends: [usize; 2], demand: Demand, params: usize, pairs: Conjunct) -> Result<Vec<Edge>> {
        let [source, target] = ends;
        let pieces = if source == target { nonzero_differences(&pairs, params)? } else { vec![pairs] };
        let link = Link { source, target, demand, generators: Vec::new() };
        pieces.into_iter().filter_map(|piece| Edge::new(link.clone(), piece).transpose()).collect()
    }

    fn new(link: Link, pairs: Conjunct) -> Result<Option<Edge>> {
        let Some(pairs) = tidied(pairs)?.map(Conjunct::if_nonempty).transpose()?.flatten() else {
            return Ok(None);
        };
        let is_complex =
            pairs.equalities().len() + pairs.inequalities().len() + 2 * pairs.floors().len() > pairs.width() + EXCESS;
        let mut edge = Edge { link, pairs, sampler: None };
        if is_complex {
            edge.resort_to_sample()?;
        } else {
            let Generators { vertices, rays, lines } = edge.pairs.generators()?;
            let both_ways = lines.into_iter().flat_map(|line| [-&line, line]);
            edge.link.generators = vertices.into_iter().chain(rays).chain(both_ways).collect();
        }
        Ok(Some(edge))
    }

    /// Replaces the generators by a [sample](super::sample).
    pub fn resort_to_sample(&mut self) -> Result<()> {
        if self.sampler.is_none()
            && let Some(sampler) = Sampler::new(&self.pairs)?
        {
            self.link.generators = self.sampler.insert(sampler).first_sample()?;
        }
        Ok(())
    }

    /// Makes the link show the whole range of each distance. Tells whether it has not done so before.
    pub fn refine(&mut self, distances: impl Fn(&Link) -> Vec<Row>) -> Result<bool> {
        let Some(sampler) = &mut self.sampler else { return Ok(false) };
        let mut has_grown = false;
        for distance in distances(&self.link) {
            has_grown |= sampler.refine(&mut self.link.generators, &distance)?;
        }
        Ok(has_grown)
    }

    /// How many equalities tie the pairs together: the more, the more a common loop can gain.
    pub fn weight(&self) -> usize {
        self.pairs.equalities().len()
    }

    /// The pairs at which all `distances` are zero, if there are any.
    /// The edge has been [refined](Edge::refine) for them.
    pub fn uncarried(mut self, distances: Vec<Row>) -> Result<Option<Edge>> {
        let generators = &self.link.generators;
        let varies = |form: &Row| generators.iter().any(|generator| !value_at(form, generator).is_zero());
        let is_positive = |form: &Row| {
            generators.iter().all(|generator| value_at(form, generator).signum() >= generator.offset().signum())
        };
        if !distances.iter().any(varies) {
            return Ok(Some(self));
        }
        if distances.iter().any(is_positive) {
            return Ok(None);
        }
        distances.into_iter().for_each(|distance| self.pairs.add_equality(distance));
        Edge::new(self.link, self.pairs)
    }
}

/// The set with as few existentials as come cheaply, since each may double the generators.
fn tidied(set: Conjunct) -> Result<Option<Conjunct>> {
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
