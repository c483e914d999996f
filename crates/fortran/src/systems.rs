//! Systems of constraints on one or two iterations, and the values of the parameters that solve them.

use zpoly_sets::budget;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Row;
use zpoly_sets::set::{Conjunct, Params, Relation, Space, Union, intersect};

use crate::model::{Condition, Role, Unknown};

const MOST_CASES: usize = 20_000;

/// The columns are the unknowns that are not local, and then each iteration's copy of the local
/// ones that it needs.
pub struct System<'a> {
    unknowns: &'a [Unknown],
    /// For each iteration, the column of each unknown, if it has one.
    columns: Vec<Vec<Option<usize>>>,
    dims: usize,
}

/// What a system needs of one iteration: where it happens, and the rows that will be used.
pub struct Iteration<'a> {
    pub guard: &'a [Condition],
    pub rows: Vec<&'a Row>,
}

impl<'a> System<'a> {
    /// The system, and its solutions: those where the guards hold, and `relate` adds more constraints.
    /// The cases of the unknowns that all iterations share are left to [`System::parameter_values`].
    pub fn new(
        unknowns: &'a [Unknown],
        iterations: &[Iteration],
        relate: impl FnOnce(&System, &mut Conjunct),
    ) -> Result<(System<'a>, Vec<Conjunct>)> {
        let mut dims = 0;
        let mut next_column = |is_needed: bool| {
            dims += usize::from(is_needed);
            is_needed.then(|| dims - 1)
        };
        let shared: Vec<_> = unknowns.iter().map(|unknown| next_column(unknown.role != Role::Local)).collect();
        let mut columns = Vec::new();
        for iteration in iterations {
            let own = shared.iter().zip(iteration.needs(unknowns)?);
            columns.push(own.map(|(shared, is_needed)| shared.or_else(|| next_column(is_needed))).collect());
        }
        let system = System { unknowns, columns, dims };
        let mut start = Conjunct::universe(dims);
        relate(&system, &mut start);
        let mut sets = vec![start];
        // Plain inequalities come first, as they make the most cases empty.
        for is_plain in [true, false] {
            for (number, iteration) in iterations.iter().enumerate() {
                for (index, unknown) in unknowns.iter().enumerate().filter(|(_, it)| it.role == Role::Local) {
                    if system.columns[number][index].is_some() && (unknown.cases.len() == 1) == is_plain {
                        sets = system.in_some_case(sets, number, &unknown.cases)?;
                    }
                }
                for condition in iteration.guard.iter().filter(|condition| condition.is_plain() == is_plain) {
                    sets = system.restricted(sets, number, condition)?;
                }
            }
        }
        Ok((system, sets))
    }

    /// `row`, as the iteration with this number sees it.
    pub fn row(&self, iteration: usize, row: &Row) -> Row {
        row.remap(|column| self.columns[iteration][column].expect("the iteration names each row that it uses"))
    }

    fn in_some_case(&self, mut sets: Vec<Conjunct>, iteration: usize, cases: &[Vec<Row>]) -> Result<Vec<Conjunct>> {
        let add =
            |set: &mut Conjunct, rows: &[Row]| rows.iter().for_each(|row| set.add_inequality(self.row(iteration, row)));
        if let [only] = cases {
            sets.iter_mut().for_each(|set| add(set, only));
            return Ok(sets);
        }
        let mut alternatives = vec![Conjunct::universe(self.dims); cases.len()];
        alternatives.iter_mut().zip(cases).for_each(|(set, rows)| add(set, rows));
        not_too_many(intersect(&sets, &alternatives)?)
    }

    fn restricted(&self, sets: Vec<Conjunct>, iteration: usize, condition: &Condition) -> Result<Vec<Conjunct>> {
        budget::check()?;
        match condition {
            _ if sets.is_empty() || condition.is_always_true() => Ok(sets),
            Condition::Holds(row) => self.in_some_case(sets, iteration, &[vec![row.clone()]]),
            Condition::All(parts) => parts.iter().try_fold(sets, |sets, part| self.restricted(sets, iteration, part)),
            Condition::Any(parts) => {
                let mut alternatives = Vec::new();
                for part in parts.iter() {
                    alternatives.extend(self.restricted(vec![Conjunct::universe(self.dims)], iteration, part)?);
                }
                not_too_many(intersect(&sets, &alternatives)?)
            }
        }
    }

    /// Projects solutions onto the parameters.
    pub fn parameter_values(&self, mut sets: Vec<Conjunct>) -> Result<Vec<Conjunct>> {
        let shared: Vec<&Unknown> = self.unknowns.iter().filter(|unknown| unknown.role != Role::Local).collect();
        for unknown in &shared {
            let case = |rows: &Vec<Row>| {
                let mut case = Conjunct::universe(self.dims);
                rows.iter().for_each(|row| case.add_inequality(self.row(0, row)));
                case
            };
            sets = not_too_many(intersect(&sets, &unknown.cases.iter().map(case).collect::<Vec<_>>())?)?;
        }
        let is_parameter = |column: usize| shared.get(column).is_some_and(|unknown| unknown.role == Role::Parameter);
        let hidden = || (0..self.dims).rev().filter(|&column| !is_parameter(column));
        let project =
            |set: Conjunct| hidden().fold(set, |set, column| set.project_out(column..column + 1)).simplified();
        Ok(sets.into_iter().filter_map(project).collect())
    }
}

impl Iteration<'_> {
    /// For each unknown, whether a row uses it, or uses another that is defined by it.
    fn needs(&self, unknowns: &[Unknown]) -> Result<Vec<bool>> {
        let mut is_needed = vec![false; unknowns.len()];
        let (mut rows, mut conditions) = (self.rows.clone(), Vec::from_iter(self.guard));
        while let Some(condition) = conditions.pop() {
            budget::check()?;
            match condition {
                Condition::Holds(row) => rows.push(row),
                Condition::All(parts) | Condition::Any(parts) => conditions.extend(parts.iter()),
            }
        }
        while let Some(row) = rows.pop() {
            for column in row.columns().filter(|&column| !std::mem::replace(&mut is_needed[column], true)) {
                rows.extend(unknowns[column].cases.iter().flatten());
            }
        }
        Ok(is_needed)
    }
}

impl Condition {
    fn is_plain(&self) -> bool {
        matches!(self, Condition::All(parts) if parts.iter().all(|part| matches!(part, Condition::Holds(_))))
    }

    fn is_always_true(&self) -> bool {
        match self {
            Condition::Holds(_) => false,
            Condition::All(parts) => parts.iter().all(Condition::is_always_true),
            Condition::Any(parts) => parts.iter().any(Condition::is_always_true),
        }
    }
}

fn not_too_many(sets: Vec<Conjunct>) -> Result<Vec<Conjunct>> {
    if sets.len() > MOST_CASES {
        return Err(Error::too_large(format!("the statement falls into more than {MOST_CASES} cases")));
    }
    Ok(sets)
}

/// The set of parameters whose disjuncts these are.
pub fn parameter_set(unknowns: &[Unknown], disjuncts: Vec<Conjunct>) -> Result<Union> {
    let parameters = unknowns.iter().filter(|unknown| unknown.role == Role::Parameter);
    let names: Params = parameters.map(|unknown| unknown.name.clone()).collect();
    let values = Relation::new(Space::params(), names.len(), disjuncts);
    Union::new(names, vec![values]).coalesce()
}

/// The values of the parameters for which `guard` holds in some iteration.
pub fn where_possible(unknowns: &[Unknown], guard: &[Condition]) -> Result<Vec<Conjunct>> {
    let (system, sets) = System::new(unknowns, &[Iteration { guard, rows: Vec::new() }], |_, _| {})?;
    system.parameter_values(sets)
}
