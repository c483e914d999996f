//! Closures of translations, of which one is *free*: it can start wherever the others can.
//!
//! All points of a path but its last lie in the *region* where the free step starts. So a path is a *walk* within
//! the region, which may be empty, and then a last step. Walks are simpler than paths: those of the free step are
//! one conjunct, and two steps that could change places but for the edge of the region now can.

use std::slice::from_ref;

use super::steps::{Recurse, Step, count, join, maybe_then, split};
use crate::error::Result;
use crate::fallible::try_all;
use crate::num::Row;
use crate::set::{Conjunct, Effort, Relation, Union, is_subset};

pub struct Translations<'a> {
    steps: &'a [Step],
    /// Where each step starts, over the parameters and the inputs.
    starts: Vec<Conjunct>,
    distances: Vec<&'a Row>,
    free: usize,
}

impl<'a> Translations<'a> {
    /// `None` unless the `steps`, which lie in one space, are such translations.
    pub fn of(steps: &'a [Step]) -> Result<Option<Translations<'a>>> {
        let start = |step: &Step| {
            step.conjunct().project_out(step.relation().outputs()).simplified().filter(|set| set.existentials() == 0)
        };
        let distances: Option<Vec<&Row>> = steps.iter().map(|step| step.distance.as_ref()).collect();
        let Some(distances) = distances else { return Ok(None) };
        let Some(starts) = steps.iter().map(start).collect::<Option<Vec<_>>>() else { return Ok(None) };
        for free in 0..steps.len() {
            if try_all(&starts, |start| is_subset(from_ref(start), &starts[free..=free]))? {
                return Ok(Some(Translations { steps, starts, distances, free }));
            }
        }
        Ok(None)
    }

    /// The closure, if the steps can be taken in any numbers, as those within a box mostly can.
    ///
    /// Suppose that for any two points of the region that differ by `k1*d1 + k2*d2 + …`, a step with `k > 0` leads from
    /// the first to a point of the region. By induction on the sum of the `k`, a walk then joins the two. With the `k`
    /// as dimensions that is one test of inclusion, which needs no stride and no proof that paths end.
    pub fn in_any_numbers(&self) -> Result<Option<Union>> {
        let (walks, outputs) = (self.sums(&self.distances), self.relation().outputs());
        if !matches!(self.steps, [only] if only.is_convex_translation()) {
            let numbers = outputs.end..walks.dims();
            let mut moving = walks.clone();
            moving.add_inequality(numbers.clone().fold(Row::zero(), |sum, number| sum + Row::var(number)) - 1);
            let as_first = |(step, number): (usize, usize)| {
                let mut possible = self.inner_start(step).embedded(walks.dims(), |dim| dim);
                possible.add_inequality(Row::var(number) - 1);
                possible.simplified()
            };
            if !is_subset(moving.simplified().as_slice(), &Vec::from_iter(numbers.enumerate().filter_map(as_first)))? {
                return Ok(None);
            }
        }
        let with_last_step = |step: usize| {
            let mut paths = walks.clone();
            if step != self.free {
                paths.absorb(&self.starts[step], self.at_output());
            }
            paths.translated(outputs.start, self.distances[step]).project_onto(outputs.end)
        };
        Ok(Some(self.map_of((0..self.steps.len()).map(with_last_step))))
    }

    /// Whether [`by_rounds`](Self::by_rounds) applies.
    pub fn has_rounds(&self) -> bool {
        self.steps.len() > 1 && self.steps[self.free].is_convex_translation()
    }

    /// The closure, if that of the rounds is exact. A *round* is one of the other steps, and then any number of free
    /// ones that lead to where another can start.
    pub fn by_rounds(&self, close: Recurse) -> Result<Option<Union>> {
        let dims = self.relation().dims();
        let glides = self.map_of([self.sums(&[self.distances[self.free]]).project_onto(dims)]);
        let within_region = |step: usize| {
            let mut pairs = self.steps[step].conjunct().clone();
            pairs.absorb(&self.starts[self.free], self.at_output());
            pairs
        };
        let others = self.map_of((0..self.steps.len()).filter(|&step| step != self.free).map(within_region));
        let stages = others.then(&glides)?;
        let rounds = stages.intersect_range(&others.domain())?.coalesce_with(Effort::ValidRows)?;
        if count(&rounds) >= self.steps.len() {
            return Ok(None);
        }
        let Some(rounds) = close(&split(&rounds)?)?.if_exact() else { return Ok(None) };
        let walks = glides.union(&glides.then(&maybe_then(&rounds, &stages)?)?);
        walks.coalesce_with(Effort::ValidRows)?.then(&join(self.steps)).map(Some)
    }

    /// The pairs of points of the region that differ by a sum of `distances`. Further dimensions hold how often each is added.
    fn sums(&self, distances: &[&Row]) -> Conjunct {
        let (region, relation) = (&self.starts[self.free], self.relation());
        let numbers = relation.dims()..relation.dims() + distances.len();
        let mut sums = region.embedded(numbers.end, |dim| dim);
        sums.absorb(region, self.at_output());
        for (axis, (input, output)) in relation.inputs().zip(relation.outputs()).enumerate() {
            let shift = Row::from_terms(numbers.clone().zip(distances.iter().map(|distance| distance.get(axis))));
            sums.add_equality(Row::var(input) + shift - Row::var(output));
        }
        numbers.for_each(|number| sums.add_inequality(Row::var(number)));
        sums
    }

    /// The points from which a step leads into the region.
    fn inner_start(&self, step: usize) -> Conjunct {
        let first = self.relation().inputs().start;
        self.starts[step].intersect(&self.starts[self.free].translated(first, &-self.distances[step]))
    }

    /// Where the dimensions of a start stand if it is the end of a pair.
    fn at_output(&self) -> impl Fn(usize) -> usize {
        let relation = self.relation();
        relation.placement(relation.outputs().start, relation.dims())
    }

    fn relation(&self) -> &Relation {
        self.steps[0].relation()
    }

    fn map_of(&self, pairs: impl IntoIterator<Item = Conjunct>) -> Union {
        let disjuncts = pairs.into_iter().filter_map(Conjunct::simplified).collect();
        self.steps[0].map.with_parts([self.relation().with_disjuncts(disjuncts)])
    }
}
