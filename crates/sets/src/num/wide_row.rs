//! The general form of a row: any number of coefficients, of any size.
//!
//! Rows with many columns are nearly always sparse, so only the terms are stored.
//! Invariant: their columns rise, and none is zero.

use std::cmp::Ordering;

use super::Int;
use super::narrow::Narrow;
use super::packed::Packed;
use crate::budget;
use crate::sorting::Sorting;

#[derive(Default, PartialEq, Eq, Hash)]
pub(super) struct Wide {
    terms: Vec<(usize, Int)>,
    pub offset: Int,
}

impl Clone for Wide {
    fn clone(&self) -> Wide {
        budget::checkpoint();
        Wide { terms: self.terms.clone(), offset: self.offset.clone() }
    }
}

impl Wide {
    /// The sum of `terms`, in any order.
    pub fn new(mut terms: Vec<(usize, Int)>, offset: Int) -> Wide {
        budget::checkpoint();
        terms.order_by_key(|(column, _)| *column);
        terms.dedup_by(|later, earlier| {
            let is_same = later.0 == earlier.0;
            if is_same {
                earlier.1 += &later.1;
            }
            is_same
        });
        terms.retain(|(_, value)| !value.is_zero());
        Wide { terms, offset }
    }

    /// The row with these terms, whose columns rise and of which none is zero.
    pub fn of_terms(terms: Vec<(usize, Int)>, offset: Int) -> Wide {
        Wide { terms, offset }
    }

    pub fn terms(&self) -> &[(usize, Int)] {
        &self.terms
    }

    /// The number of terms before `column`.
    #[inline]
    fn rank(&self, column: usize) -> usize {
        match self.terms.get(column) {
            Some((found, _)) if *found == column => column,
            _ => self.terms.partition_point(|(other, _)| *other < column),
        }
    }

    #[inline]
    pub fn get(&self, column: usize) -> &Int {
        const ZERO: &Int = &Int::ZERO;
        self.terms.get(self.rank(column)).filter(|(found, _)| *found == column).map_or(ZERO, |(_, value)| value)
    }

    #[inline]
    pub fn last_before(&self, end: usize) -> Option<usize> {
        self.terms[..self.rank(end)].last().map(|(column, _)| *column)
    }

    pub fn set(&mut self, column: usize, value: Int) {
        let index = self.rank(column);
        match (self.terms.get(index).is_some_and(|(found, _)| *found == column), value.is_zero()) {
            (true, true) => drop(self.terms.remove(index)),
            (true, false) => self.terms[index].1 = value,
            (false, true) => {}
            (false, false) => self.terms.insert(index, (column, value)),
        }
    }

    /// Replaces the row by `a * self + b * other`, where `other` has these rising terms and this constant.
    pub fn combine(&mut self, a: &Int, b: &Int, terms: impl Iterator<Item = (usize, Int)>, offset: &Int) {
        // The terms change in place, until a new column would have to push the others along.
        let (mut terms, mut index) = (terms.peekable(), 0);
        while let Some((column, mine)) = self.terms.get_mut(index) {
            match terms.peek().map(|(theirs, _)| theirs.cmp(column)) {
                Some(Ordering::Less) => break,
                Some(Ordering::Equal) => *mine = Int::sum_of_products(a, mine, b, &terms.next().unwrap_or_default().1),
                _ if a.is_one() => {}
                _ => *mine *= a,
            }
            index += 1;
        }
        let mut later = self.terms.split_off(index).into_iter().peekable();
        for (column, theirs) in terms {
            while let Some((earlier, mine)) = later.next_if(|(earlier, _)| *earlier < column) {
                self.terms.push((earlier, mine * a));
            }
            let (_, mine) = later.next_if(|(same, _)| *same == column).unwrap_or_default();
            self.terms.push((column, Int::sum_of_products(a, &mine, b, &theirs)));
        }
        self.terms.extend(later.map(|(column, mine)| (column, mine * a)));
        self.terms.retain(|(_, value)| !value.is_zero());
        self.offset = Int::sum_of_products(a, &self.offset, b, offset);
    }

    /// The gcd of `start` and the coefficients.
    pub fn content(&self, start: Int) -> Int {
        budget::checkpoint();
        if self.terms.iter().any(|(_, value)| value.is_unit()) {
            return Int::ONE;
        }
        let mut common = start;
        for (_, value) in &self.terms {
            common = value.gcd(&common);
            if common.is_one() {
                break;
            }
        }
        common
    }

    /// Divides the coefficients by a positive common factor, and the constant rounding down.
    pub fn divide(&mut self, divisor: &Int) {
        for entry in self.terms.iter_mut().map(|(_, value)| value).chain([&mut self.offset]) {
            *entry = entry.div_floor(divisor);
        }
    }

    /// The same row in the fast form, if it fits.
    #[inline]
    pub fn to_narrow(&self) -> Option<Narrow> {
        let fits = |(column, value): &(usize, Int)| value.to_i64().is_some_and(|value| Narrow::holds(*column, value));
        let offset = self.offset.to_i64().filter(|_| self.terms.iter().rev().all(fits))?;
        Some(Narrow::of_terms(self.words().flatten(), offset))
    }

    /// The same row in the middle form, if it fits.
    #[inline]
    pub fn to_packed(&self) -> Option<Packed> {
        Packed::new(self.words(), self.offset.to_i64()?)
    }

    /// The terms; `None` for one that is beyond a machine word.
    #[inline]
    fn words(&self) -> impl Iterator<Item = Option<(usize, i64)>> {
        self.terms.iter().map(|(column, value)| Some((*column, value.to_i64()?)))
    }
}
