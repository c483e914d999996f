//! Rows: affine forms `offset + Σ coefficient[c] * x[c]` with exact integer entries.
//!
//! A row is zero beyond its last coefficient, so a new column costs nothing. A row
//! also serves as a point, with a coordinate in each column.
//!
//! Invariant: a row has the first of three forms that it fits ([`Narrow`], [`Packed`], [`Wide`]), so
//! equality and hashing go by value. Only this file knows that there are several.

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

    /// `-self - 1`, which over the integers is `>= 0` exactly where `self` is not.
    #[inline]
    pub fn complement(&self) -> Row {
        match &self.0 {
            Form::Narrow(row) => Row(Form::Narrow(row.complement())),
            _ => self.large_complement(),
        }
    }

    #[inline(never)]
    fn large_complement(&self) -> Row {
        -self - 1
    }

    #[inline]
    pub(super) fn negated(&self) -> Row {
        match &self.0 {
            Form::Narrow(row) if let Some(negated) = row.negated() => Row(Form::Narrow(negated)),
            _ => self.scaled(&Int::MINUS_ONE),
        }
    }

    #[inline]
    pub fn negate(&mut self) {
        if let Form::Narrow(row) = &mut self.0
            && let Some(negated) = row.negated()
        {
            return *row = negated;
        }
        self.scale(&Int::MINUS_ONE);
    }

    pub fn scale(&mut self, factor: &Int) {
        if !factor.is_one() {
            self.combine(factor, &Int::ZERO, &Row::zero());
        }
    }

    #[inline(never)]
    pub fn scaled(&self, factor: &Int) -> Row {
        let mut row = self.clone();
        row.scale(factor);
        row
    }

    #[inline]
    pub fn add_scaled(&mut self, factor: &Int, other: &Row) {
        self.combine(&Int::ONE, factor, other);
    }

    /// Replaces the row by `a * self + b * other`.
    #[inline]
    pub fn combine(&mut self, a: &Int, b: &Int, other: &Row) {
        match a.to_i64().zip(b.to_i64()) {
            Some((a, b)) => self.combine_small(a, b, other),
            None => self.combine_wide(a, b, other),
        }
    }

    #[inline(never)]
    fn combine_small(&mut self, a: i64, b: i64, other: &Row) {
        if let (Form::Narrow(row), Form::Narrow(theirs)) = (&mut self.0, &other.0)
            && let Some(combined) = row.combined(a, b, theirs)
        {
            return *row = combined;
        }
        self.combine_packed(a, b, other);
    }

    #[inline(never)]
    fn combine_packed(&mut self, a: i64, b: i64, other: &Row) {
        if !self.edit_packed(|row| row.combined(a, b, &other.packed()?)) {
            self.combine_wide(&a.into(), &b.into(), other);
        }
    }

    #[inline(never)]
    fn combine_wide(&mut self, a: &Int, b: &Int, other: &Row) {
        match &other.0 {
            Form::Wide(theirs) => {
                self.edit_wide(|row| row.combine(a, b, theirs.terms().iter().cloned(), &theirs.offset))
            }
            _ => self.edit_wide(|row| row.combine(a, b, other.terms(), &other.offset())),
        }
    }

    /// The form with `values[c]` in the place of each column `c`.
    #[inline]
    pub fn compose(&self, values: &[Row]) -> Row {
        match self.narrow().and_then(|row| row.composed(|column| values[column].narrow())) {
            Some(row) => Row(Form::Narrow(row)),
            None => self.compose_wide(values),
        }
    }

    #[inline(never)]
    fn compose_wide(&self, values: &[Row]) -> Row {
        let mut sum = Row::constant(self.offset());
        self.terms().for_each(|(column, factor)| sum.add_scaled(&factor, &values[column]));
        sum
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

    /// Cancels `column` by adding a multiple of `pivot` to a positive multiple of this row.
    #[inline]
    pub fn eliminate(&mut self, column: usize, pivot: &Row) {
        if self.uses(column) {
            self.cancel(column, pivot);
        }
    }

    #[inline(never)]
    fn cancel(&mut self, column: usize, pivot: &Row) {
        let (mut mine, mut theirs) = (self.get(column), pivot.get(column));
        if !theirs.is_unit() {
            let common = mine.gcd(&theirs);
            (mine, theirs) = (mine.div_floor(&common), theirs.div_floor(&common));
        }
        if theirs.is_positive() { self.combine(&theirs, &-mine, pivot) } else { self.combine(&-theirs, &mine, pivot) }
    }

    /// Replaces `x[column]` by `value`, which may itself use that column.
    #[inline]
    pub fn substitute(&mut self, column: usize, value: &Row) {
        if self.uses(column) {
            let coefficient = self.take(column);
            self.add_scaled(&coefficient, value);
        }
    }

    /// The gcd of the coefficients; 0 for a constant row.
    #[inline]
    pub fn content(&self) -> Int {
        match &self.0 {
            Form::Narrow(row) => (row.content(0) as i64).into(),
            Form::Packed(row) => row.content(0).into(),
            Form::Wide(row) => row.content(Int::ZERO),
        }
    }

    /// The largest magnitude among the coefficients.
    pub fn magnitude(&self) -> Int {
        match &self.0 {
            Form::Narrow(row) => i64::from(row.magnitude()).into(),
            _ => self.large_magnitude(),
        }
    }

    #[inline(never)]
    fn large_magnitude(&self) -> Int {
        self.terms().map(|(_, value)| value.abs()).max().unwrap_or_default()
    }

    /// Divides the coefficients by a positive common factor, and the constant rounding down.
    pub fn divide(&mut self, divisor: &Int) {
        match (&mut self.0, divisor.to_i64()) {
            (Form::Narrow(row), Some(divisor)) => row.divide(divisor),
            (Form::Packed(_), Some(divisor)) => _ = self.edit_packed(|row| Some(row.divided(divisor))),
            _ => self.edit_wide(|row| row.divide(divisor)),
        }
    }

    /// Makes the coefficients coprime, keeping the integer solutions of `self >= 0`.
    #[inline]
    pub fn tighten(&mut self) {
        if matches!(&self.0, Form::Narrow(row) if row.ends_in_unit()) {
            return;
        }
        let content = self.content();
        if content > 1 {
            self.divide(&content);
        }
    }

    /// Divides by the gcd of all entries, keeping the rational solutions of `self >= 0`.
    #[inline]
    pub fn reduce(&mut self) {
        let common = match &self.0 {
            Form::Narrow(row) => row.content(row.offset.unsigned_abs()).into(),
            Form::Packed(row) => row.content(row.offset.unsigned_abs()).into(),
            Form::Wide(row) => row.content(row.offset.abs()),
        };
        if common > 1 {
            self.divide(&common);
        }
    }

    /// A number that parallel and opposite rows share, and that is quicker to get than [`Row::axis_hash`].
    #[inline]
    pub fn axis_key(&self) -> u32 {
        self.narrow().map_or_else(|| self.large_axis_key(), |row| row.support)
    }

    /// A huge constant alone makes a row wide, so the key cannot depend on the form.
    #[inline(never)]
    fn large_axis_key(&self) -> u32 {
        self.columns().fold(0, |key, column| key | 1 << (column % 32))
    }

    /// A quick test that rows pass if both use some column after `column`.
    #[inline]
    pub fn may_share_column_after(&self, other: &Row, column: usize) -> bool {
        self.narrow().zip(other.narrow()).is_none_or(|(a, b)| (a.support & b.support) >> column > 1)
    }

    /// Whether the rows differ at most in their constants.
    #[inline]
    pub fn is_parallel(&self, other: &Row) -> bool {
        match (&self.0, &other.0) {
            (Form::Narrow(a), Form::Narrow(b)) => a.same_coefficients(b),
            _ => self.all_pairs(other, |a, b| a == b),
        }
    }

    /// Whether the rows add up to a constant.
    #[inline]
    pub fn is_opposite(&self, other: &Row) -> bool {
        match (&self.0, &other.0) {
            (Form::Narrow(a), Form::Narrow(b)) => a.opposite_coefficients(b),
            _ => self.all_pairs(other, |a, b| a == -b),
        }
    }

    #[inline(never)]
    fn all_pairs(&self, other: &Row, test: impl Fn(Int, Int) -> bool) -> bool {
        budget::checkpoint();
        let mut theirs = other.terms();
        let has_partner =
            |(column, mine)| theirs.next().is_some_and(|(found, value)| found == column && test(mine, value));
        self.last() == other.last() && self.terms().all(has_partner) && theirs.next().is_none()
    }

    /// A number that parallel and opposite rows share, and that most other rows do not.
    #[inline]
    pub fn axis_hash(&self) -> u64 {
        let sign = self.last().map_or(0, |last| self.sign(last));
        self.terms().fold(0, |hash: u64, (column, value)| {
            let entry = value.abs().to_i64().map_or(0, |value| value * i64::from(sign * self.sign(column)));
            (hash.rotate_left(23) ^ entry as u64 ^ (column as u64) << 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        })
    }

    /// The sum of the products of the coefficients.
    #[inline]
    pub fn dot(&self, other: &Row) -> Int {
        match (&self.0, &other.0) {
            (Form::Narrow(a), Form::Narrow(b)) => a.dot(b).into(),
            _ => self.wide_dot(other),
        }
    }

    #[inline(never)]
    fn wide_dot(&self, other: &Row) -> Int {
        self.terms().map(|(column, value)| value * other.get(column)).sum()
    }

    /// The function `|other| self.dot(other)`. A wide row finds a column only by searching, so it is spread out first.
    pub fn dot_with_many(&self) -> impl Fn(&Row) -> Int {
        let mut spread = Vec::new();
        if let Form::Wide(row) = &self.0 {
            spread.resize(self.width(), Int::ZERO);
            row.terms().iter().for_each(|(column, value)| spread[*column] = value.clone());
        }
        move |other| match &other.0 {
            Form::Wide(row) if !spread.is_empty() => row
                .terms()
                .iter()
                .filter_map(|(column, value)| Some(spread.get(*column).filter(|mine| !mine.is_zero())? * value))
                .sum(),
            _ => other.dot(self),
        }
    }

    /// The last column in which the rows differ.
    #[inline]
    pub(super) fn last_difference(&self, other: &Row) -> Option<usize> {
        if let (Form::Narrow(a), Form::Narrow(b)) = (&self.0, &other.0) {
            return a.last_difference(b);
        }
        let before = |end| self.last_before(end).max(other.last_before(end));
        std::iter::successors(before(usize::MAX), |&end| before(end))
            .find(|&column| self.get(column) != other.get(column))
    }

    /// The value of the form at a point.
    #[inline]
    pub fn at(&self, point: &Row) -> Int {
        let narrow = self.narrow().zip(point.narrow()).and_then(|(row, point)| row.dot(point).checked_add(row.offset));
        narrow.map_or_else(|| self.wide_dot(point) + self.offset(), Int::from)
    }

    /// The value of the form at a *generator*, whose constant is its denominator: at a vertex times that
    /// denominator, and for a ray, which has the denominator 0, the slope along it.
    #[inline]
    pub fn at_generator(&self, generator: &Row) -> Int {
        self.dot(generator) + self.offset() * generator.offset()
    }

    /// Moves each coefficient to the column that `target` names, or drops it. Terms that meet add up.
    #[inline]
    pub fn filter_remap(&self, target: impl Fn(usize) -> Option<usize>) -> Row {
        let mut moved = Row::zero();
        moved.set_remapped(self, target);
        moved
    }

    /// Appends `rows` to `list`, each [remapped](Row::remap) where it is to stand. That spares a slow copy.
    pub fn extend_remapped(list: &mut Vec<Row>, rows: &[Row], target: impl Fn(usize) -> usize) {
        let first = list.len();
        list.resize_with(first + rows.len(), Row::zero);
        list[first..]
            .iter_mut()
            .zip(rows)
            .for_each(|(moved, row)| moved.set_remapped(row, |column| Some(target(column))));
    }

    /// Becomes `other` with its columns moved. It has to be zero before.
    #[inline]
    fn set_remapped(&mut self, other: &Row, target: impl Fn(usize) -> Option<usize>) {
        if let (Form::Narrow(moved), Form::Narrow(row)) = (&mut self.0, &other.0)
            && row.try_remap(&target, moved)
        {
            return;
        }
        self.set_wide_remapped(other, &target);
    }

    #[inline(never)]
    fn set_wide_remapped(&mut self, other: &Row, target: &dyn Fn(usize) -> Option<usize>) {
        let terms = other.terms().filter_map(|(column, value)| Some((target(column)?, value)));
        let moved = Wide::new(terms.collect(), other.offset());
        self.0 = Form::smaller_than(&moved).unwrap_or_else(|| Form::Wide(Arc::new(moved)));
    }

    #[inline]
    pub fn remap(&self, target: impl Fn(usize) -> usize) -> Row {
        self.filter_remap(|column| Some(target(column)))
    }

    /// The row with `count` unused columns inserted before column `at`.
    pub fn insert_columns(&self, at: usize, count: usize) -> Row {
        self.remap(|column| if column < at { column } else { column + count })
    }

    /// The row with these columns cut out.
    pub fn remove_columns(&self, columns: Range<usize>) -> Row {
        self.filter_remap(|column| {
            if column < columns.start { Some(column) } else { (column >= columns.end).then(|| column - columns.len()) }
        })
    }

    /// The row with only the columns before `end`.
    pub fn truncated(&self, end: usize) -> Row {
        self.remove_columns(end..usize::MAX)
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
