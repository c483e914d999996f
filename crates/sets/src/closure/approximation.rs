//! A superset of the paths within one space: the pairs that start in the domain, end in the range, and
//! differ by a sum of distances of the steps. It ignores where those steps would lead in between.
//!
//! If each of `k` distances satisfies `a·d + c >= 0`, their sum satisfies `a·d + k*c >= 0`. A
//! parametric term `b` would need the product `k*b`; if `b <= u` that is at most `b + (k - 1)*u`, and
//! otherwise the constraint is dropped.

use super::steps::{Step, join};
use crate::budget;
use crate::error::Result;
use crate::num::{Int, Row};
use crate::set::{Conjunct, Effort, Union, coalesce};
use crate::solve::{Context, System, Tableau};
use crate::sorting::Sorting;

/// Each step with parametric distances may double the disjuncts. Past this many, the parameters of
/// further steps are ignored.
const MAX_SUMS: usize = 4;
/// Each step with floors adds existentials to the sums, and they slow down all that follows. Past this
/// many, they are projected out over the rationals.
const MAX_EXISTENTIALS: usize = 2;
/// A shadow can have exponentially many rows. After this much work, the rows with existentials are dropped.
const POLLS_TO_PROJECT: u64 = 2000;

/// The superset for one or more `steps`, which lie in one space.
pub fn approximation(steps: &[Step]) -> Result<Union> {
    let (map, relation) = (join(steps), steps[0].relation());
    let layout = Sums { params: relation.params().len(), len: relation.inputs().len() };
    let mut totals = vec![layout.of_translations(steps)];
    for step in steps.iter().filter(|step| step.distance.is_none()) {
        let own = with_few_existentials(layout.of_step(step, totals.len() > MAX_SUMS)?)?;
        let combined = totals.iter().flat_map(|a| own.iter().filter_map(|b| layout.sum(a, b)));
        totals = coalesce(&with_few_existentials(combined.collect())?)?;
    }
    let pairs = totals.iter().filter_map(|sums| layout.as_pairs(sums)).collect();
    let pairs = map.with_parts([relation.with_disjuncts(pairs)]);
    // The result has a disjunct for each pair of a domain and a range, so coalescing both shrinks it quadratically.
    let merged = |set: Union| if steps.len() > 1 { set.coalesce_with(Effort::SameEqualities) } else { Ok(set) };
    pairs.intersect_domain(&merged(map.domain())?)?.intersect_range(&merged(map.range())?)
}

/// Supersets of `sets`, in which those with many existentials have lost them.
fn with_few_existentials(sets: Vec<Conjunct>) -> Result<Vec<Conjunct>> {
    let mut supersets = Vec::new();
    for set in sets {
        let superset = || match set.clone().with_fewest_existentials()? {
            Some(set) if set.existentials() > MAX_EXISTENTIALS => set.relaxed(),
            exact => Ok(exact),
        };
        let found = budget::attempt(POLLS_TO_PROJECT, superset)?;
        supersets.extend(found.unwrap_or_else(|| set.without_existential_rows().simplified()));
    }
    Ok(supersets)
}

/// The distances of a step, over the parameters and the coordinates.
pub fn distances(step: &Step) -> Result<Option<Conjunct>> {
    let deltas = step.map.deltas();
    let first = deltas.parts().first().and_then(|part| part.disjuncts().first());
    first.map_or(Ok(None), |set| set.clone().with_fewest_existentials())
}

/// A superset of `set` that does not constrain the parameters.
pub fn for_any_parameters(set: &Conjunct, params: usize) -> Option<Conjunct> {
    set.project_out(0..params).embedded(set.dims(), |dim| dim + params).simplified()
}

/// The layout of a set of sums: the parameters, the sum of some distances, and how many were added.
struct Sums {
    params: usize,
    len: usize,
}

impl Sums {
    /// The column of the number of steps.
    fn steps(&self) -> usize {
        self.params + self.len
    }

    fn dims(&self) -> usize {
        self.steps() + 1
    }

    /// The sums of any number of each translation among `steps`.
    fn of_translations(&self, steps: &[Step]) -> Conjunct {
        let mut translations: Vec<&Row> = steps.iter().filter_map(|step| step.distance.as_ref()).collect();
        translations.put_in_order();
        translations.dedup();
        let times = self.dims()..self.dims() + translations.len();
        let total = |column: usize, weight: &dyn Fn(&Row) -> Int| {
            Row::from_terms(times.clone().zip(translations.iter().map(|distance| weight(distance)))) - Row::var(column)
        };
        let distances = (0..self.len).map(|index| total(self.params + index, &|distance| distance.get(index)));
        let system = System {
            equalities: distances.chain([total(self.steps(), &|_| Int::ONE)]).collect(),
            inequalities: times.clone().map(Row::var).collect(),
        };
        Conjunct::new(times.end, system).project_out(times)
    }

    /// The sums of any number of distances of one step, including none.
    fn of_step(&self, step: &Step, ignores_parameters: bool) -> Result<Vec<Conjunct>> {
        let none = self.of_translations(&[]);
        let Some(distances) = distances(step)? else { return Ok(vec![none]) };
        let Some(general) = for_any_parameters(&distances, self.params) else { return Ok(vec![none]) };
        let mut sums = self.repeated(&general)?;
        let is_parametric = distances.flattened().rows().any(|row| row.uses_any(0..self.params));
        if ignores_parameters || !is_parametric && is_bounded(&general.flattened(), self.params..self.steps())? {
            sums.add_inequality(Row::var(self.steps()));
            return Ok(vec![sums]);
        }
        if is_parametric {
            sums = sums.intersect(&self.repeated(&distances)?);
        }
        sums.add_inequality(Row::var(self.steps()) - 1);
        Ok(vec![none, sums])
    }

    /// Constraints on each sum of one or more `distances`. Floors and existentials add up too,
    /// but for the floors of parameters, which are the same in each step.
    fn repeated(&self, distances: &Conjunct) -> Result<Conjunct> {
        let varies = distances.dependent_columns(self.params..distances.dims());
        let single = Conjunct::new(distances.width(), distances.flattened());
        let mut context = Context::new(&single)?;
        let mut rows = Vec::new();
        for row in single.system().half_spaces() {
            let fixed = Row::from_terms(row.terms().filter(|(column, _)| !varies[*column]));
            let mut sum = row.insert_columns(self.steps(), 1);
            if fixed != row.linear() {
                let least = context.as_mut().map(|context| context.minimum(&-&fixed)).transpose()?.flatten();
                let Some(least) = least else { continue };
                sum.set(self.steps(), row.offset() - &least);
                sum.set_offset(least);
            }
            rows.push(sum);
        }
        let width = single.dims() + 1;
        Ok(Conjunct::new(width, System::of_inequalities(rows)).project_out(self.dims()..width))
    }

    /// Each sum of `a` added to each of `b`.
    fn sum(&self, a: &Conjunct, b: &Conjunct) -> Option<Conjunct> {
        let (params, size) = (self.params, self.len + 1);
        let mut sum = Conjunct::universe(params + 3 * size);
        sum.absorb(a, |dim| if dim < params { dim } else { dim + size });
        sum.absorb(b, |dim| if dim < params { dim } else { dim + 2 * size });
        for dim in params..self.dims() {
            sum.add_equality(Row::var(dim + size) + Row::var(dim + 2 * size) - Row::var(dim));
        }
        sum.project_out(self.dims()..sum.dims()).simplified()
    }

    /// The pairs that differ by one of the `sums` of one or more distances.
    fn as_pairs(&self, sums: &Conjunct) -> Option<Conjunct> {
        let (params, len) = (self.params, self.len);
        let mut pairs = sums.embedded(self.dims() + 2 * len, |dim| if dim < params { dim } else { dim + 2 * len });
        for input in params..params + len {
            pairs.add_equality(Row::var(input) + Row::var(input + 2 * len) - Row::var(input + len));
        }
        pairs.add_inequality(Row::var(pairs.dims() - 1) - 1);
        pairs.project_out(params + 2 * len..pairs.dims()).simplified()
    }
}

/// Whether these `columns` are bounded once those before them are fixed.
pub fn is_bounded(system: &System, columns: std::ops::Range<usize>) -> Result<bool> {
    let directions = system.map_rows(|row| row.linear().remove_columns(0..columns.start));
    let Some(mut cone) = Tableau::of(&directions)? else { return Ok(true) };
    for column in 0..columns.len() {
        if cone.admits(&(Row::var(column) - 1))? || cone.admits(&Row::var(column).complement())? {
            return Ok(false);
        }
    }
    Ok(true)
}
