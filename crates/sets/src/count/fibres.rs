//! A weighted set laid out for summing or bounding over its last dimensions.
//!
//! The columns are the outer dimensions, the floors that depend only on them, and then the
//! *variables*: the other dimensions and floors. A floor has one value, so making it a variable
//! adds no point. After that, no step puts a new floor into a constraint; new floors go only into weights.

use std::mem::take;
use std::ops::Range;

use super::chambers::ParametricPolyhedron;
use super::{Floors, Polynomial, Quasi};
use crate::error::Result;
use crate::num::Row;
use crate::set::{Conjunct, Floor};
use crate::solve::{System, euclid_step};

/// What the columns of some [`Fibres`] mean.
pub struct Layout {
    /// The outer dimensions with their floors, and no constraint.
    outer: Conjunct,
    pub variables: Range<usize>,
    /// The floors of the weights, which come after the variables.
    pub floors: Floors,
}

/// For each value of the outer columns, the points of a polyhedron with a weight on each.
#[derive(Clone)]
pub struct Fibres {
    /// Has no floors.
    pub set: Conjunct,
    /// Forms in the outer columns that have to be multiples of their denominators.
    pub strides: Vec<Floor>,
    /// The variables that are left.
    pub variables: Vec<usize>,
    pub weight: Polynomial,
}

impl Layout {
    /// The fibres of `set`, which has no existentials, over its first `outer` dimensions.
    pub fn of(set: &Conjunct, weight: &Quasi, outer: usize) -> Result<(Layout, Fibres)> {
        // Embedding merges equal floors, so that each keeps a column of its own among the outer ones.
        let (mut set, mut weight) = (set.embedded(set.dims(), |dim| dim), weight.clone());
        for equality in set.equalities().iter().filter(|row| row.uses_any(outer..set.dims())) {
            weight = weight.on_hyperplane(equality)?;
        }
        pin_narrow_slabs(&mut set, outer);
        let own_floors = set.width();
        let weight = weight.within(&mut set);
        let is_variable = set.dependent_columns(outer..set.dims());
        let variables = is_variable.iter().filter(|is_variable| !**is_variable).count()..set.width();
        let mut next = [0..variables.start, variables.clone()];
        let columns: Vec<usize> = is_variable.iter().filter_map(|&side| next[usize::from(side)].next()).collect();
        let (mut system, mut outer) = (set.system().clone(), Conjunct::universe(outer));
        for (column, floor) in set.floor_columns() {
            if is_variable[column] || column < own_floors {
                system.inequalities.extend(if is_variable[column] {
                    set.definition(column)
                } else {
                    floor.definition(column)
                });
            }
            if !is_variable[column] {
                outer.add_floor(floor.remap(|column| columns[column]));
            }
        }
        let fibres = Fibres {
            set: Conjunct::new(set.width(), system.map_rows(|row| row.remap(|column| columns[column]))),
            strides: Vec::new(),
            variables: variables.clone().collect(),
            weight: weight.remap(|column| columns[column]),
        };
        Ok((Layout { outer, floors: Floors::new(variables.end), variables }, fibres))
    }

    /// The values of the outer dimensions for `fibres` that have no variables left; `None` if there are plainly none.
    pub fn domain(&self, fibres: &Fibres) -> Option<Conjunct> {
        let mut domain = self.outer.with_system(fibres.set.system().clone());
        for stride in &fibres.strides {
            let quotient = domain.floor_of(stride.numerator.clone(), stride.denominator.clone());
            domain.add_equality(&stride.numerator - quotient.scaled(&stride.denominator));
        }
        domain.simplified()
    }

    /// A weight without variables, as a function of the outer dimensions.
    pub fn function(&self, weight: &Polynomial) -> Result<Quasi> {
        let dims = self.outer.dims();
        if weight.width() <= dims {
            return Ok(Quasi::plain(dims, weight.clone()));
        }
        let (mut floors, rows) = Floors::of(&self.outer);
        let polynomial = floors.import(&self.floors, weight, |column| rows.get(column).cloned().unwrap_or_default())?;
        Ok(Quasi::new(&floors, polynomial))
    }
}

/// Makes an equality with an outer floor of each slab that leaves a sum of several variables one value, as
/// `0 <= n - 4x - 4y < 4` does. As a slab it would be one more dimension, with cones on both sides that nearly cancel.
fn pin_narrow_slabs(set: &mut Conjunct, outer: usize) {
    let pinned = |row: &Row| {
        let mut sum = row.truncated(outer) - row;
        let step = sum.content();
        let is_sum = row.width() <= set.dims() && sum.columns().count() > 1 && sum.sign(sum.width() - 1) > 0;
        (is_sum && step > 1 && set.system().slab_width(row)? < step).then(|| {
            sum.divide(&step);
            (sum, row.truncated(outer), step)
        })
    };
    for (sum, numerator, step) in Vec::from_iter(set.inequalities().iter().filter_map(pinned)) {
        let floor = set.floor_of(numerator, step);
        set.add_equality(sum - floor);
    }
}

impl Fibres {
    /// Other constraints and another weight, once the variables in `gone` have been dealt with.
    pub fn without(&self, gone: &[usize], inequalities: Vec<Row>, weight: Polynomial) -> Fibres {
        let system = System { equalities: self.set.equalities().to_vec(), inequalities };
        let variables = self.variables.iter().copied().filter(|variable| !gone.contains(variable)).collect();
        Fibres { set: Conjunct::new(self.set.dims(), system), strides: self.strides.clone(), variables, weight }
    }

    /// The same weighted points, simplified and with no variable in an equality; `None` if there are plainly none.
    /// If `is_thorough`, no inequality is redundant or hides an equality.
    pub fn normalized(mut self, layout: &Layout, is_thorough: bool) -> Result<Option<Fibres>> {
        loop {
            let Some(set) = (if is_thorough { self.set.reduced()? } else { self.set.simplified() }) else {
                return Ok(None);
            };
            self.set = set;
            let has_variable = |row: &&Row| row.width() > layout.variables.start;
            let Some(equality) = self.set.equalities().iter().find(has_variable).cloned() else {
                return Ok(Some(self));
            };
            self.solve(equality, layout)?;
        }
    }

    /// Changes variables until `equality` has only one, and removes that one.
    fn solve(&mut self, mut equality: Row, layout: &Layout) -> Result<()> {
        let mut system = self.set.system().clone();
        while let Some((column, value)) = euclid_step(&equality, |column| column >= layout.variables.start) {
            equality.substitute(column, &value);
            system.substitute(column, &value);
            self.weight = take(&mut self.weight).substituted(column, &(&value).into())?;
        }
        let column = equality.width() - 1;
        system.rows_mut().for_each(|row| row.eliminate(column, &equality));
        self.weight = take(&mut self.weight).eliminated(column, &equality)?;
        let coefficient = equality.take(column);
        if !coefficient.is_unit() {
            self.strides.push(Floor { numerator: equality, denominator: coefficient.abs() });
        }
        self.variables.retain(|&variable| variable != column);
        self.set = Conjunct::new(self.set.dims(), system);
        Ok(())
    }

    /// Makes the weight 0 where the strides from `first` on fail, and drops them.
    pub fn move_strides_into_weight(&mut self, first: usize, floors: &mut Floors) -> Result<()> {
        for Floor { numerator, denominator } in self.strides.split_off(first) {
            let holds =
                floors.floor_of(numerator.clone(), denominator.clone()) - floors.floor_of(numerator - 1, denominator);
            self.weight = self.weight.times(&(&holds).into())?;
        }
        Ok(())
    }

    /// The variables that a chain of constraints links to `variable`.
    pub fn factor_of(&self, variable: usize) -> Vec<usize> {
        self.set.system().linked_to(vec![variable], &|column| self.variables.contains(&column))
    }

    /// The polyhedron in the variables of a factor, and the inequalities that do not use them.
    pub fn split_off(&self, factor: &[usize], layout: &Layout) -> Result<(ParametricPolyhedron, Vec<Row>)> {
        let (inside, outside): (Vec<Row>, Vec<Row>) =
            self.set.inequalities().iter().cloned().partition(|row| factor.iter().any(|&variable| row.uses(variable)));
        let inequalities = outside.iter().filter(|row| row.width() <= layout.variables.start).cloned().collect();
        let context = System { equalities: self.set.equalities().to_vec(), inequalities };
        Ok((ParametricPolyhedron::new(inside, factor, Conjunct::new(layout.variables.start, context))?, outside))
    }
}
