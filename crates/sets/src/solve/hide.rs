//! Hiding dimensions: the first, cheap step of every projection and composition.
//!
//! A hidden dimension that an equality gives as a function of the visible columns is substituted,
//! so a composition of functions is a function again and needs no existential. The others become
//! existentials, and so do the floors that depend on them. A hidden number with floors is split into
//! its [digits](super::digits), which are plain variables in a box.

use std::borrow::Cow;
use std::ops::Range;

use super::Conjunct;
use super::conjunct::{Polish, regroup};
use super::digits::changes_to_digits;
use super::system::solve_for;
use crate::num::Row;

impl Conjunct {
    /// The set without these dimensions. The result is not simplified.
    pub fn project_out(&self, hidden: Range<usize>) -> Conjunct {
        let mut set = Cow::Borrowed(self);
        while let Some(fewer) = set.with_one_substituted(hidden.clone()) {
            set = Cow::Owned(fewer);
        }
        let witness = self.witness().map(|point| point.remove_columns(hidden.clone()));
        set.with_existential(&set.dependent_columns(hidden)).with_witness(witness)
    }

    /// The set with only its first `dims` dimensions. The result is not simplified.
    pub fn project_onto(self, dims: usize) -> Conjunct {
        if dims == self.dims {
            return self;
        } else if !self.floors.is_empty() {
            return self.project_out(dims..self.dims);
        }
        // The hidden columns already stand where existentials do.
        let (existentials, witness) = (self.width() - dims, self.witness().map(|point| point.truncated(dims)));
        Conjunct { existentials, witness, ..Conjunct::new(dims, self.system) }
    }

    /// The same set, with existentials in the place of the floors that depend on `dim`. It is not simplified.
    pub fn with_floors_quantified(&self, dim: usize) -> Conjunct {
        let mut is_hidden = self.dependent_columns(dim..dim + 1);
        is_hidden[dim] = false;
        self.with_existential(&is_hidden)
    }

    /// Makes the marked columns existential. No other floor uses them.
    fn with_existential(&self, is_hidden: &[bool]) -> Conjunct {
        let visible = |columns: &[bool]| columns.iter().filter(|&&hidden| !hidden).count();
        let columns = regroup(is_hidden, visible(is_hidden), 0);
        let moved = |row: &Row| row.remap(|column| columns[column]);
        let mut projection = Conjunct {
            existentials: self.width() - visible(is_hidden),
            ..Conjunct::new(visible(&is_hidden[..self.dims]), self.system.map_rows(moved))
        };
        let mut remainders = Vec::new();
        for (column, floor) in self.floor_columns() {
            if is_hidden[column] {
                let definition = self.definition(column).map(|row| moved(&row));
                remainders.push((columns[column], definition[0].clone()));
                projection.system.inequalities.extend(definition);
            } else {
                projection.floors.push(floor.remap(|column| columns[column]));
            }
        }
        let hidden = projection.existential_columns();
        let is_split = !changes_to_digits(&mut projection.system, remainders, hidden).is_empty();
        // The bounds on a number become bounds on its highest digit.
        while is_split && projection.separate_digits() {}
        projection
    }

    /// If a floor depends on the `hidden` dimensions, and one of those is a function of the visible
    /// columns: the constraints with that function in its place.
    fn with_one_substituted(&self, hidden: Range<usize>) -> Option<Conjunct> {
        self.floors.iter().find(|floor| floor.numerator.uses_any(hidden.clone()))?;
        let is_hidden = self.dependent_columns(hidden);
        let (index, dim) = self.equalities().iter().enumerate().find_map(|(index, row)| {
            let mut unknowns = row.columns().filter(|&column| is_hidden[column]);
            let dim = unknowns.next().filter(|&dim| dim < self.dims && row.get(dim).is_unit())?;
            unknowns.next().is_none().then_some((index, dim))
        })?;
        let mut set = self.with_floors_last(&is_hidden[self.dims..self.dims + self.floors.len()]);
        let value = solve_for(dim, set.system.equalities.remove(index));
        set.substitute(dim, &value);
        Some(set)
    }

    /// The same set with the marked floors after the others, which must not use them.
    fn with_floors_last(&self, is_marked: &[bool]) -> Conjunct {
        let unmarked = is_marked.iter().filter(|&&is_marked| !is_marked).count();
        let places = regroup(is_marked, self.dims + unmarked, self.dims);
        let place =
            |column: usize| column.checked_sub(self.dims).and_then(|floor| places.get(floor)).map_or(column, |to| *to);
        let mut set =
            Conjunct { system: self.system.map_rows(|row| row.remap(place)), polish: Polish::Raw, ..self.clone() };
        for (column, floor) in self.floor_columns() {
            set.floors[place(column) - self.dims] = floor.remap(place);
        }
        set
    }
}
