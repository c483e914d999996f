//! Rows: affine forms `offset + Σ coefficient[c] * x[c]` with exact integer entries.
//!
//! A row is zero beyond its last coefficient, so a new column costs nothing. A row
//! also serves as a point, with a coordinate in each column.
//!
//! Invariant: a row has the first of three forms that it fits ([`Narrow`], [`Packed`], [`Wide`]), so
//! equality and hashing go by value. Only this module knows that there are several.

mod arithmetic;
mod columns;
mod comparison;
mod fractions;
mod operators;

use std::ops::Range;
use std::sync::Arc;

use super::Int;
use super::narrow::{self, Bits, Narrow};
use super::packed::Packed;
use super::wide_row::Wide;
use crate::budget;

/// An affine form, or a point.
#[derive(PartialEq, Eq, Hash)]
pub struct Row(Form);

/// A derived clone would take each row apart, where a narrow one is a plain copy.
impl Clone for Row {
    #[inline(always)]
    fn clone(&self) -> Row {
        if let Form::Narrow(row) = &self.0 { Row(Form::Narrow(*row)) } else { self.clone_large() }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Form {
    Narrow(Narrow),
    Packed(Packed),
    /// Shared between copies until one of them changes.
    Wide(Arc<Wide>),
}

impl Form {
    /// The form that `row` has to take, unless it stays wide.
    #[inline]
    fn smaller_than(row: &Wide) -> Option<Form> {
        narrow::allowed().then(|| row.to_narrow().map(Form::Narrow).or_else(|| row.to_packed().map(Form::Packed)))?
    }
}

impl Row {
    #[inline]
    pub fn zero() -> Row {
        Row(if narrow::allowed() { Form::Narrow(Narrow::ZERO) } else { Form::Wide(Arc::default()) })
    }

    #[inline(never)]
    fn clone_large(&self) -> Row {
        Row(self.0.clone())
    }

    /// The form `x[column]`.
    #[inline]
    pub fn var(column: usize) -> Row {
        let mut row = Row::zero();
        row.set(column, Int::ONE);
        row
    }

    #[inline]
    pub fn constant(value: Int) -> Row {
        let mut row = Row::zero();
        row.set_offset(value);
        row
    }

    /// The row with these coefficients from column 0 on, and no constant.
    pub fn from_coefficients(coefficients: impl IntoIterator<Item = Int>) -> Row {
        Row::from_terms(coefficients.into_iter().enumerate())
    }

    /// The sum of these terms.
    pub fn from_terms(terms: impl IntoIterator<Item = (usize, Int)>) -> Row {
        let mut row = Row::zero();
        for (column, value) in terms {
            row.add_term(column, &value);
        }
        row
    }

    #[inline]
    pub fn get(&self, column: usize) -> Int {
        match &self.0 {
            Form::Narrow(row) => row.get(column).into(),
            _ => self.get_large(column),
        }
    }

    #[inline(never)]
    fn get_large(&self, column: usize) -> Int {
        match &self.0 {
            Form::Narrow(row) => row.get(column).into(),
            Form::Packed(row) => row.get(column).into(),
            Form::Wide(row) => row.get(column).clone(),
        }
    }

    /// The sign of a coefficient: -1, 0 or 1.
    #[inline]
    pub fn sign(&self, column: usize) -> i32 {
        match &self.0 {
            Form::Narrow(row) => row.get(column).signum() as i32,
            _ => self.get_large(column).signum(),
        }
    }

    #[inline]
    pub fn uses(&self, column: usize) -> bool {
        match &self.0 {
            Form::Narrow(row) => row.get(column) != 0,
            _ => self.uses_large(column),
        }
    }

    #[inline(never)]
    fn uses_large(&self, column: usize) -> bool {
        !self.get_large(column).is_zero()
    }

    #[inline]
    pub fn uses_any(&self, columns: Range<usize>) -> bool {
        self.last_before(columns.end).is_some_and(|last| last >= columns.start)
    }

    /// The constant term.
    #[inline]
    pub fn offset(&self) -> Int {
        match &self.0 {
            Form::Narrow(row) => row.offset.into(),
            _ => self.large_offset(),
        }
    }

    #[inline(never)]
    fn large_offset(&self) -> Int {
        match &self.0 {
            Form::Narrow(row) => row.offset.into(),
            Form::Packed(row) => row.offset.into(),
            Form::Wide(row) => row.offset.clone(),
        }
    }

    #[inline]
    pub fn is_constant(&self) -> bool {
        self.last().is_none()
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        self.is_constant() && self.offset().is_zero()
    }

    /// The last column in use.
    #[inline]
    pub fn last(&self) -> Option<usize> {
        match &self.0 {
            Form::Narrow(row) => Bits(row.support).last_before(usize::MAX),
            _ => self.large_last_before(usize::MAX),
        }
    }

    /// The column in use, if there is just one.
    #[inline]
    pub fn only_column(&self) -> Option<usize> {
        match &self.0 {
            Form::Narrow(row) => row.support.is_power_of_two().then(|| row.support.trailing_zeros() as usize),
            _ => self.last().filter(|&last| !self.uses_any(0..last)),
        }
    }

    /// The last column in use among those before `end`.
    #[inline]
    pub fn last_before(&self, end: usize) -> Option<usize> {
        match &self.0 {
            Form::Narrow(row) => Bits(row.support).last_before(end),
            _ => self.large_last_before(end),
        }
    }

    #[inline(never)]
    fn large_last_before(&self, end: usize) -> Option<usize> {
        match &self.0 {
            Form::Narrow(row) => Bits(row.support).last_before(end),
            Form::Packed(row) => Bits(row.support).last_before(end),
            Form::Wide(row) => row.last_before(end),
        }
    }

    /// The number of columns up to the last one in use.
    #[inline]
    pub fn width(&self) -> usize {
        self.last().map_or(0, |last| last + 1)
    }

    /// The columns in use, in rising order.
    #[inline]
    pub fn columns(&self) -> impl Iterator<Item = usize> + Clone {
        let (mut bits, mut rest) = self.support();
        std::iter::from_fn(move || bits.next().or_else(|| rest.next().map(|(column, _)| *column)))
    }

    /// The columns with a positive coefficient, in rising order.
    #[inline]
    pub fn positive_columns(&self) -> impl Iterator<Item = usize> {
        let (mut bits, mut rest) = match &self.0 {
            Form::Narrow(row) => (Bits(row.positive()), [].iter()),
            Form::Packed(row) => (Bits(row.positive()), [].iter()),
            Form::Wide(row) => (Bits(0), row.terms().iter()),
        };
        std::iter::from_fn(move || {
            bits.next().or_else(|| rest.find(|(_, value)| value.is_positive()).map(|(column, _)| *column))
        })
    }

    /// Whether no coefficient is negative.
    #[inline]
    pub fn is_nonnegative(&self) -> bool {
        match &self.0 {
            Form::Narrow(row) => row.positive() == row.support,
            Form::Packed(row) => row.positive() == row.support,
            Form::Wide(row) => row.terms().iter().all(|(_, value)| value.is_positive()),
        }
    }

    /// The terms if the row is wide, and otherwise the columns in use.
    #[inline]
    fn support(&self) -> (Bits, std::slice::Iter<'_, (usize, Int)>) {
        match &self.0 {
            Form::Narrow(row) => (Bits(row.support), [].iter()),
            Form::Packed(row) => (Bits(row.support), [].iter()),
            Form::Wide(row) => (Bits(0), row.terms().iter()),
        }
    }

    /// The columns in use with their coefficients, in rising order.
    #[inline]
    pub fn terms(&self) -> impl Iterator<Item = (usize, Int)> + Clone {
        let (mut bits, mut rest) = self.support();
        std::iter::from_fn(move || match &self.0 {
            Form::Narrow(row) => bits.next().map(|column| (column, row.get(column).into())),
            _ => rest.next().cloned().or_else(|| bits.next().map(|column| (column, self.get_large(column)))),
        })
    }

    #[inline]
    pub fn set(&mut self, column: usize, value: Int) {
        if let (Form::Narrow(row), Some(value)) = (&mut self.0, value.to_i64())
            && row.try_set(column, value)
        {
            return;
        }
        self.set_large(column, value);
    }

    #[inline(never)]
    fn set_large(&mut self, column: usize, value: Int) {
        if !self.edit_packed(|row| row.with(column, value.to_i64()?)) {
            self.edit_wide(|row| row.set(column, value));
        }
    }

    /// Clears a column and returns what it held.
    #[inline]
    pub fn take(&mut self, column: usize) -> Int {
        let value = self.get(column);
        if !value.is_zero() {
            self.set(column, Int::ZERO);
        }
        value
    }

    #[inline]
    pub fn add_term(&mut self, column: usize, value: &Int) {
        self.set(column, self.get(column) + value);
    }

    #[inline]
    pub fn set_offset(&mut self, value: Int) {
        match (&mut self.0, value.to_i64()) {
            (Form::Narrow(row), Some(value)) => row.offset = value,
            (Form::Packed(row), Some(value)) => row.offset = value,
            _ => self.edit_wide(|row| row.offset = value),
        }
    }

    #[inline]
    pub fn add_offset(&mut self, value: &Int) {
        self.set_offset(self.offset() + value);
    }

    /// The row without its constant.
    pub fn linear(&self) -> Row {
        let mut row = self.clone();
        row.set_offset(Int::ZERO);
        row
    }

    #[inline]
    fn narrow(&self) -> Option<&Narrow> {
        if let Form::Narrow(row) = &self.0 { Some(row) } else { None }
    }

    /// The row in the middle form, if it fits that too.
    #[inline(always)]
    fn packed(&self) -> Option<Packed> {
        match &self.0 {
            Form::Narrow(row) => Packed::of_narrow(row),
            Form::Packed(row) => Some(*row),
            Form::Wide(_) => None,
        }
    }

    /// Replaces the row by what `edit` makes of its middle form, and tells whether both fit.
    #[inline(always)]
    fn edit_packed(&mut self, edit: impl FnOnce(Packed) -> Option<Packed>) -> bool {
        let Some(row) = self.packed().and_then(edit) else { return false };
        self.0 = row.to_narrow().map_or(Form::Packed(row), Form::Narrow);
        true
    }

    /// Edits the row in its general form, and restores the invariant.
    #[inline(never)]
    fn edit_wide(&mut self, edit: impl FnOnce(&mut Wide)) {
        budget::checkpoint();
        if !matches!(self.0, Form::Wide(_)) {
            self.widen();
        }
        if let Form::Wide(row) = &mut self.0 {
            edit(Arc::make_mut(row));
            if let Some(smaller) = Form::smaller_than(row) {
                self.0 = smaller;
            }
        }
    }

    #[inline(never)]
    fn widen(&mut self) {
        let mut terms = Vec::with_capacity(self.support().0.0.count_ones() as usize + 2);
        terms.extend(self.terms());
        self.0 = Form::Wide(Arc::new(Wide::of_terms(terms, self.offset())));
    }
}
