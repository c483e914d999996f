//! An access composed with its schedule, so that the search need not compose them at each level.
//!
//! From the triples (time, instance, cell) of one disjunct, every coordinate is eliminated that an
//! equality gives in terms of earlier ones. What remains is usually just the loop counters. Since each
//! eliminated coordinate follows from earlier ones, the lexicographic order of the counters is the
//! order of execution.

use std::cmp::Ordering;
use std::ops::Range;

use zpoly_sets::budget;
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Relation, Tuple, Union, disjoint, normal_form, side_by_side};
use zpoly_sets::sorting::Sorting;

pub struct Access {
    pub statement: Tuple,
    pub array: Tuple,
    pub params: usize,
    /// Over the parameters and the *counters*, the coordinates that remain.
    pub domain: Conjunct,
    /// These three are forms in the dimensions of `domain`.
    pub time: Vec<Row>,
    pub instance: Vec<Row>,
    pub cell: Vec<Row>,
    /// The value of each position of `time` that is constant.
    pub constant_time: Vec<Option<Int>>,
}

/// Accesses, sorted by array.
pub struct AccessesByArray(Vec<Access>);

impl AccessesByArray {
    pub fn new(accesses: &Union, schedule: &Union) -> Result<AccessesByArray> {
        let mut scheduled = Vec::new();
        for access in accesses.parts() {
            let Some((statement, array)) = access.space().ends() else { continue };
            for times in schedule.parts_from(statement) {
                let mut triples = Vec::new();
                for cells in access.disjuncts() {
                    budget::check()?;
                    triples.extend(times.disjuncts().iter().filter_map(|when| triples_of(access, cells, times, when)));
                }
                // If both repeat a domain of several disjuncts, most of their pairs lie inside others.
                if triples.len() > access.disjuncts().len().max(times.disjuncts().len()) {
                    triples = normal_form(&triples)?;
                    let apart = disjoint(&triples)?;
                    triples = if apart.len() <= triples.len() + access.disjuncts().len() / 2 { apart } else { triples };
                }
                let new = |triples| Access::new(statement, array, access.params().end, times.outputs().len(), triples);
                scheduled.extend(triples.into_iter().filter_map(new));
            }
        }
        scheduled.order_by(|a, b| a.array.cmp(&b.array));
        Ok(AccessesByArray(scheduled))
    }

    pub fn all(&self) -> &[Access] {
        &self.0
    }

    pub fn by_array(&mut self) -> impl Iterator<Item = &mut [Access]> {
        self.0.chunk_by_mut(|a, b| a.array == b.array)
    }

    pub fn on(&self, array: &Tuple) -> &[Access] {
        &self.0[self.positions(array)]
    }

    pub fn on_mut(&mut self, array: &Tuple) -> &mut [Access] {
        let positions = self.positions(array);
        &mut self.0[positions]
    }

    fn positions(&self, array: &Tuple) -> Range<usize> {
        self.0.partition_point(|access| access.array < *array)..self.0.partition_point(|access| access.array <= *array)
    }
}

/// The triples (time, instance, cell) of one disjunct of an access and one of its schedule;
/// `None` if they plainly share no instance.
fn triples_of(access: &Relation, cells: &Conjunct, schedule: &Relation, when: &Conjunct) -> Option<Conjunct> {
    let (params, first_cell) = (access.params().end, schedule.dims());
    let first_instance = params + schedule.outputs().len();
    let (of_time, of_cell) = (schedule.placement(first_instance, params), access.placement(first_instance, first_cell));
    side_by_side(first_cell + access.outputs().len(), when, of_time, cells, of_cell).simplified()
}

impl Access {
    /// `time` is the length of the time among the `triples`.
    fn new(statement: &Tuple, array: &Tuple, params: usize, time: usize, triples: Conjunct) -> Option<Access> {
        let (domain, mut forms) = without_dependent_dims(triples, params)?;
        let cell = forms.split_off(time + statement.len());
        let instance = forms.split_off(time);
        Some(Access {
            statement: statement.clone(),
            array: array.clone(),
            params,
            domain,
            constant_time: forms.iter().map(|row| row.is_constant().then(|| row.offset())).collect(),
            time: forms,
            instance,
            cell,
        })
    }

    /// Whether this position of the time has a counter that is no part of the instance, as the number of a tile is.
    pub fn counts_tiles_at(&self, level: usize) -> bool {
        let is_extra = |column: usize| column >= self.params && !self.instance.iter().any(|form| form.uses(column));
        self.time.get(level).is_some_and(|form| form.columns().any(is_extra))
    }

    /// The access with 0 at this position of the time. It is `None` if the counter there would stay as a floor or
    /// an existential, or if the access turns out to be empty.
    pub fn without_level(&self, level: usize) -> Option<Access> {
        let mut time = self.time.clone();
        time.get_mut(level).map(std::mem::take);
        let triples = image(&self.domain, self.params, &[&time[..], &self.instance, &self.cell].concat())?;
        let locals = |access: &Access| access.domain.width() - access.domain.dims();
        Access::new(&self.statement, &self.array, self.params, time.len(), triples)
            .filter(|it| locals(it) <= locals(self))
    }

    pub fn counters(&self) -> usize {
        self.domain.dims() - self.params
    }

    /// Whether the constant positions allow this access to precede `sink` at `level`.
    pub fn may_precede_at(&self, sink: &Access, level: usize) -> bool {
        let order = |level: usize| Some(self.constant_time[level].as_ref()?.cmp(sink.constant_time[level].as_ref()?));
        level < self.constant_time.len().min(sink.constant_time.len())
            && order(level).is_none_or(Ordering::is_lt)
            && (0..level).all(|outer| order(outer).is_none_or(Ordering::is_eq))
    }

    /// The value of `form` where the counters are `point`.
    pub fn evaluate(&self, form: &Row, point: &[Row]) -> Row {
        let mut value = form.remove_columns(self.params..self.domain.dims());
        for (column, factor) in form.terms().filter(|(column, _)| *column >= self.params) {
            value.add_scaled(&factor, &point[column - self.params]);
        }
        value
    }
}

/// Projects out each dimension from `first` on that is an integer form in earlier ones.
/// Also gives all those dimensions as forms in the ones that remain.
fn without_dependent_dims(set: Conjunct, first: usize) -> Option<(Conjunct, Vec<Row>)> {
    let mut forms: Vec<Row> = Vec::with_capacity(set.dims() - first);
    let mut places: Vec<usize> = (0..set.dims()).collect();
    let (mut kept, mut first_hidden) = (first, set.dims());
    for (dim, place) in places.iter_mut().enumerate().skip(first) {
        let mut definitions = set.equalities().iter().filter(|row| row.last() == Some(dim));
        if let Some(definition) = definitions.find(|row| row.get(dim).is_one()) {
            let mut form = -definition.remove_columns(first..set.dims());
            for (column, factor) in definition.terms().filter(|(column, _)| (first..dim).contains(column)) {
                form.add_scaled(&-factor, &forms[column - first]);
            }
            forms.push(form);
            first_hidden -= 1;
            *place = first_hidden;
        } else {
            forms.push(Row::var(kept));
            *place = kept;
            kept += 1;
        }
    }
    Some((set.embedded(set.dims(), |dim| places[dim]).project_out(kept..set.dims()).simplified()?, forms))
}

/// The image of `set` under `forms`, which may use its floors. The parameters stay.
pub fn image(set: &Conjunct, params: usize, forms: &[Row]) -> Option<Conjunct> {
    let visible = params + forms.len();
    let mut dims = visible;
    let places: Vec<usize> = (0..set.dims())
        .map(|dim| {
            if dim < params {
                return dim;
            }
            let variable = Row::var(dim);
            forms.iter().position(|form| *form == variable).map(|index| params + index).unwrap_or_else(|| {
                dims += 1;
                dims - 1
            })
        })
        .collect();
    let mut graph = set.embedded(dims, |dim| places[dim]);
    let columns = graph.import_floors(set, |dim| places[dim]);
    let point = set.witness().map(|point| set.with_floor_values(point));
    for (index, form) in forms.iter().enumerate() {
        let definition = form.remap(|column| columns[column]) - Row::var(params + index);
        if !definition.is_zero() {
            graph.add_equality(definition);
        }
    }
    let witness = point.map(|point| {
        let coordinates = (0..params).map(|dim| point.get(dim)).chain(forms.iter().map(|form| form.at(&point)));
        Row::from_coefficients(coordinates)
    });
    if dims > visible { graph.project_out(visible..dims) } else { graph }.with_witness(witness).simplified()
}
