//! Moving the coefficients of a row to other columns.

use std::ops::Range;
use std::sync::Arc;

use super::{Form, Row};
use crate::num::wide_row::Wide;

impl Row {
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
}
