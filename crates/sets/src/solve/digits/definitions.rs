//! Floors along a chain of divisors are the digits of one number.
//!
//! With `p = floor(x/8)` and `q = floor(x/64)`, the definitions `0 <= x - 8p < 8` and
//! `0 <= x - 64q < 64` allow rational points far from every integer one. Defining `q` by
//! `0 <= p - 8q < 8` instead says the same of integers, and is a box in the digits `x - 8p`,
//! `p - 8q` and `q`. All its vertices are whole, so simplex needs no branch, a shadow is exact,
//! and a count has a closed form. Every solver gets its definitions from here.

use std::ops::Range;

use crate::num::Row;
use crate::solve::{Conjunct, Floor, System};

impl Conjunct {
    /// The two inequalities that define the floor in `column`, given the definitions of the others.
    pub fn definition(&self, column: usize) -> [Row; 2] {
        let floor = &self.floors[column - self.dims];
        self.on_lower_digit(floor).as_ref().unwrap_or(floor).definition(column)
    }

    /// The inequalities that define the floors.
    pub fn definitions(&self) -> impl Iterator<Item = Row> {
        self.floor_columns().flat_map(|(column, _)| self.definition(column))
    }

    /// `floor(e/(c*d))` as `floor(floor(e/c)/d)`, for the greatest `c` whose floor has a column.
    pub(in crate::solve) fn on_lower_digit(&self, floor: &Floor) -> Option<Floor> {
        let divides = |(_, lower): &(usize, &Floor)| {
            lower.denominator < floor.denominator && floor.denominator.is_multiple_of(&lower.denominator)
        };
        let mut nested: Option<Floor> = None;
        // Later floors tend to have the greater denominators.
        for (column, lower) in self.floor_columns().rev().filter(divides) {
            let radix = floor.denominator.div_floor(&lower.denominator);
            if nested.as_ref().is_some_and(|best| best.denominator <= radix) {
                continue;
            }
            let split = Floor { numerator: floor.numerator.clone(), denominator: lower.denominator.clone() }.split();
            if let Some(numerator) = split.in_terms_of([(column, lower)].into_iter()) {
                nested = Some(Floor { numerator, denominator: radix });
            }
        }
        nested
    }
}

/// Takes the `hidden` columns that were floors, each with its remainder. Where that is `x - d*q` for
/// another hidden `x`, the remainder becomes the variable in the place of `x`. Returns those substitutions.
pub(in crate::solve) fn changes_to_digits(
    system: &mut System,
    mut remainders: Vec<(usize, Row)>,
    hidden: Range<usize>,
) -> Vec<(usize, Row)> {
    let mut changes = Vec::new();
    // Take first a remainder that uses no other quotient, so that a number is split from its lowest digit up.
    while let Some(index) = (0..remainders.len()).find(|&index| {
        remainders.iter().all(|(other, _)| *other == remainders[index].0 || !remainders[index].1.uses(*other))
    }) {
        let (quotient, remainder) = remainders.remove(index);
        let mut others = remainder.columns().filter(|column| hidden.contains(column) && *column != quotient);
        let (Some(number), None) = (others.next(), others.next()) else { continue };
        let sign = remainder.get(number);
        if sign.is_unit() {
            // Solves `digit = remainder` for the number.
            let value = Row::var(number) + (Row::var(number) - &remainder).scaled(&sign);
            system.substitute(number, &value);
            remainders.iter_mut().for_each(|(_, row)| row.substitute(number, &value));
            changes.push((number, value));
        }
    }
    changes
}
