//! Rows as fractions, which keep their positive denominator in column 0. Simplex spends its time here.

use super::{Form, Row};
use crate::num::Int;

impl Row {
    #[inline(always)]
    fn denominator(&self) -> Int {
        match &self.0 {
            Form::Packed(row) => row.get(0).into(),
            _ => self.get(0),
        }
    }

    /// The form with the fraction `values[c]` in the place of each column `c`, as a fraction in lowest terms.
    #[inline(always)]
    pub fn compose_fractions(&self, values: &[Row]) -> Row {
        let mut sum = self.sum_of_fractions(values);
        sum.reduce_fraction();
        sum
    }

    #[inline(never)]
    fn sum_of_fractions(&self, values: &[Row]) -> Row {
        match self.narrow().and_then(|row| row.composed_of_fractions(|column| values[column].narrow())) {
            Some(row) => Row(Form::Narrow(row)),
            None => self.sum_of_large_fractions(values),
        }
    }

    #[inline(never)]
    fn sum_of_large_fractions(&self, values: &[Row]) -> Row {
        let fractions = self.columns().map(|column| (column, values[column].denominator())).filter(|it| !it.1.is_one());
        let common = fractions.clone().map(|(_, theirs)| theirs).reduce(|a, b| if a == b { a } else { a.lcm(&b) });
        let common = common.unwrap_or(Int::ONE);
        let mut weights = self.scaled(&common);
        fractions.for_each(|(column, theirs)| weights.set(column, weights.get(column).div_floor(&theirs)));
        let mut sum = weights.compose_wide(values);
        sum.set(0, common);
        sum
    }

    /// Replaces a fraction by `scale * self + self[column] * change`, in lowest terms.
    #[inline(never)]
    pub fn combine_fraction(&mut self, scale: &Int, column: usize, change: &Row) {
        if let (Form::Narrow(row), Form::Narrow(change), Some(scale)) = (&mut self.0, &change.0, scale.to_i64())
            && let Some(combined) = row.combined(scale, row.get(column), change)
        {
            *row = combined;
        } else {
            self.combine(scale, &self.get(column), change);
        }
        self.reduce_fraction();
    }

    #[inline(always)]
    fn reduce_fraction(&mut self) {
        if !self.denominator().is_one() {
            self.reduce();
        }
    }
}
