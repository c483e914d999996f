//! Linear combinations of rows, their common factors, and their values at points.

use super::{Form, Row};
use crate::num::Int;

impl Row {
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
        let term = |column: usize, factor: i16| Some((factor, values[column].narrow()?));
        match self.narrow().and_then(|row| row.composed(row.offset, term, |half| half)) {
            Some(row) => Row(Form::Narrow(row)),
            None => self.compose_wide(values),
        }
    }

    #[inline(never)]
    pub(super) fn compose_wide(&self, values: &[Row]) -> Row {
        let mut sum = Row::constant(self.offset());
        self.terms().for_each(|(column, factor)| sum.add_scaled(&factor, &values[column]));
        sum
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

    /// Whether the [magnitude](Row::magnitude) is `size` or more.
    #[inline]
    pub fn reaches(&self, size: &Int) -> bool {
        self.narrow().is_none_or(|row| *size <= i64::from(row.bound)) && self.magnitude() >= *size
    }

    /// Whether some coefficient is other than 0, 1 and -1.
    #[inline]
    pub fn is_steep(&self) -> bool {
        self.reaches(&Int::from(2))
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
        if !matches!(&self.0, Form::Narrow(row) if row.ends_in_unit()) {
            self.divide_by_content();
        }
    }

    #[inline(never)]
    fn divide_by_content(&mut self) {
        let content = self.content();
        if content > 1 {
            self.divide(&content);
        }
    }

    /// Divides by the gcd of all entries, keeping the rational solutions of `self >= 0`.
    pub fn reduce(&mut self) {
        let common = match &mut self.0 {
            Form::Narrow(row) => {
                let common = row.content(row.offset.unsigned_abs());
                // Only a constant row can have a factor beyond a lane.
                match i16::try_from(common) {
                    Ok(0 | 1) => return,
                    Ok(common) => return row.divide(common.into()),
                    Err(_) => common.into(),
                }
            }
            Form::Packed(row) => row.content(row.offset.unsigned_abs()).into(),
            Form::Wide(row) => row.content(row.offset.abs()),
        };
        if common > 1 {
            self.divide(&common);
        }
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
}
