//! A superset of the paths within one space: the *walks*, which start in the domain, end in the
//! range, and cover a sum of distances of the steps, wherever those would lead in between.
//!
//! If each of `k` distances satisfies `a·d + c >= 0`, their sum satisfies `a·d + k*c >= 0`. A
//! parametric term `b` would need the product `k*b`; if `b <= u` it is at most `b + (k - 1)*u`,
//! and otherwise the constraint is dropped.
//!
//! A *tally* is a set over the parameters, a distance and the number of steps that cover it.

use super::steps::{Step, join};
use crate::error::Result;
use crate::num::{Int, Row};
use crate::set::{Conjunct, Union, coalesce};
use crate::solve::{Context, System, Tableau};

/// With more tallies than this, the parameters of further steps are ignored, so as not to double them.
const MANY_TALLIES: usize = 16;

/// The walks of one or more `steps`, which lie in one space.
pub fn walks(steps: &[Step]) -> Result<Union> {
    let (map, relation) = (join(steps), steps[0].relation());
    let layout = Tallies { params: relation.params().len(), len: relation.inputs().len() };
    let mut tallies = vec![layout.of_shifts(steps)];
    for step in steps.iter().filter(|step| step.shift.is_none()) {
        let own = layout.of_step(step, tallies.len() > MANY_TALLIES)?;
        let sums = tallies.iter().flat_map(|a| own.iter().filter_map(|b| layout.sum(a, b)));
        tallies = coalesce(&sums.collect::<Vec<_>>())?;
    }
    let moves = tallies.iter().filter_map(|tally| layout.as_moves(tally)).collect();
    let moves = map.with_parts([relation.with_disjuncts(moves)]);
    let merged = |set: Union| if steps.len() > 1 { set.coalesce() } else { Ok(set) };
    moves.intersect_domain(&merged(map.domain())?)?.intersect_range(&merged(map.range())?)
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

/// The columns of a tally.
struct Tallies {
    params: usize,
    len: usize,
}

impl Tallies {
    /// The column of the number of steps.
    fn steps(&self) -> usize {
        self.params + self.len
    }

    fn dims(&self) -> usize {
        self.steps() + 1
    }

    /// Any number of each translation.
    fn of_shifts(&self, steps: &[Step]) -> Conjunct {
        let mut shifts: Vec<&Row> = steps.iter().filter_map(|step| step.shift.as_ref()).collect();
        shifts.sort_unstable();
        shifts.dedup();
        let times = self.dims()..self.dims() + shifts.len();
        let total = |column: usize, weight: &dyn Fn(&Row) -> Int| {
            Row::from_terms(times.clone().zip(shifts.iter().map(|shift| weight(shift)))) - Row::var(column)
        };
        let distances = (0..self.len).map(|index| total(self.params + index, &|shift| shift.get(index)));
        let system = System {
            equalities: distances.chain([total(self.steps(), &|_| Int::ONE)]).collect(),
            inequalities: times.clone().map(Row::var).collect(),
        };
        Conjunct::new(times.end, system).project_out(times)
    }

    /// Any number of one step, none included.
    fn of_step(&self, step: &Step, is_rough: bool) -> Result<Vec<Conjunct>> {
        let none = self.of_shifts(&[]);
        let Some(distances) = distances(step)? else { return Ok(vec![none]) };
        let Some(general) = for_any_parameters(&distances, self.params) else { return Ok(vec![none]) };
        let mut tally = self.repeated(&general)?;
        let is_parametric = distances.flattened().rows().any(|row| row.uses_any(0..self.params));
        if is_rough || !is_parametric && is_bounded(&general.flattened(), self.params..self.steps())? {
            tally.add_inequality(Row::var(self.steps()));
            return Ok(vec![tally]);
        }
        if is_parametric {
            tally = tally.intersect(&self.repeated(&distances)?);
        }
        tally.add_inequality(Row::var(self.steps()) - 1);
        Ok(vec![none, tally])
    }

    /// Constraints on each sum of one or more `distances`. Floors and existentials add up too,
    /// but for the floors of parameters, which are the same in each step.
    fn repeated(&self, distances: &Conjunct) -> Result<Conjunct> {
        let mut is_fixed: Vec<bool> = (0..distances.width()).map(|column| column < self.params).collect();
        for (column, floor) in distances.floor_columns() {
            is_fixed[column] = floor.numerator.columns().all(|used| is_fixed[used]);
        }
        let single = Conjunct::new(distances.width(), distances.flattened());
        let mut context = Context::new(&single)?;
        let mut rows = Vec::new();
        for row in single.system().half_spaces() {
            let fixed = Row::from_terms(row.terms().filter(|(column, _)| is_fixed[*column]));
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

    /// The pairs that lie one or more steps of `tally` apart.
    fn as_moves(&self, tally: &Conjunct) -> Option<Conjunct> {
        let (params, len) = (self.params, self.len);
        let mut moves = tally.embedded(self.dims() + 2 * len, |dim| if dim < params { dim } else { dim + 2 * len });
        for input in params..params + len {
            moves.add_equality(Row::var(input) + Row::var(input + 2 * len) - Row::var(input + len));
        }
        moves.add_inequality(Row::var(moves.dims() - 1) - 1);
        moves.project_out(params + 2 * len..moves.dims()).simplified()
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
