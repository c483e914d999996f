//! A list of equalities and inequalities, and its normalisation over the integers.
//!
//! In a normalised system every row is primitive (its coefficients are coprime), no
//! two inequalities bound the same direction from the same side or pin it to one
//! value, and the last column of each equality, its *pivot*, has a positive
//! coefficient and occurs in no other row.

use crate::budget;
use crate::num::{Int, Row};
use crate::sorting::Sorting;

/// A row is compared with at most this many of those kept before it. More rows are sorted first, which brings parallel ones together.
const FEW_ROWS: usize = u64::BITS as usize;

/// A conjunction: each equality is `= 0` and each inequality `>= 0`.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct System {
    pub equalities: Vec<Row>,
    pub inequalities: Vec<Row>,
}

impl Clone for System {
    fn clone(&self) -> System {
        System { equalities: self.equalities.clone(), inequalities: with_room(&self.inequalities) }
    }
}

/// A copy is nearly always made to add a constraint or two, which should not move it again.
pub(super) fn with_room<T: Clone>(rows: &[T]) -> Vec<T> {
    let mut copy = Vec::with_capacity(if rows.is_empty() { 0 } else { rows.len() + 2 });
    copy.extend_from_slice(rows);
    copy
}

impl System {
    pub fn of_inequalities(inequalities: Vec<Row>) -> System {
        System { equalities: Vec::new(), inequalities }
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row> + Clone {
        self.equalities.iter().chain(&self.inequalities)
    }

    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut Row> {
        self.equalities.iter_mut().chain(&mut self.inequalities)
    }

    /// The system as inequalities alone: an equality counts as two.
    pub fn half_spaces(&self) -> impl Iterator<Item = Row> + Clone {
        self.equalities.iter().flat_map(|row| [row.clone(), -row]).chain(self.inequalities.iter().cloned())
    }

    pub fn map_rows(&self, change: impl Fn(&Row) -> Row) -> System {
        budget::checkpoint();
        System {
            equalities: self.equalities.iter().map(&change).collect(),
            inequalities: self.inequalities.iter().map(&change).collect(),
        }
    }

    /// The number of columns up to the last one in use.
    pub fn width(&self) -> usize {
        self.rows().map(Row::width).max().unwrap_or(0)
    }

    pub fn holds_at(&self, point: &Row) -> bool {
        self.equalities.iter().all(|row| row.at(point).is_zero())
            // The pieces of a difference share their first rows, so the last ones tell them apart.
            && self.inequalities.iter().rev().all(|row| !row.at(point).is_negative())
    }

    /// The greatest value of `row`, if an inequality bounds it from the other side. The two make a *slab*.
    pub(crate) fn slab_width(&self, row: &Row) -> Option<Int> {
        let opposite = self.inequalities.iter().find(|other| other.is_opposite(row))?;
        Some(row.offset() + opposite.offset())
    }

    /// The `wanted` sides of the equalities and then of the slabs, each with its greatest value.
    pub(super) fn slabs(&self, wanted: impl Fn(&Row) -> bool + Copy) -> impl Iterator<Item = (Row, Int)> {
        let flat = self.equalities.iter().flat_map(|row| [row.clone(), -row]).filter(wanted);
        let sides = self.inequalities.iter().filter(move |row| wanted(row));
        flat.map(|row| (row, Int::ZERO)).chain(sides.filter_map(|row| Some((row.clone(), self.slab_width(row)?))))
    }

    pub fn substitute(&mut self, column: usize, value: &Row) {
        self.rows_mut().for_each(|row| row.substitute(column, value));
    }

    /// Cancels the pivots of this normalised system in `row`, which may scale it by a positive factor.
    pub fn reduce(&self, row: &mut Row) {
        for equality in &self.equalities {
            if let Some(pivot) = equality.last() {
                row.eliminate(pivot, equality);
            }
        }
    }

    /// Normalises the system; `None` if that shows a contradiction.
    /// `on_pivot` sees each equality that is used to eliminate a column.
    pub fn normalize(&mut self, mut on_pivot: impl FnMut(usize, &Row)) -> Option<()> {
        let mut solved = 0;
        loop {
            budget::checkpoint();
            while solved < self.equalities.len() {
                let mut equality = std::mem::take(&mut self.equalities[solved]);
                make_primitive(&mut equality)?;
                let Some(pivot) = equality.last() else {
                    self.equalities.swap_remove(solved);
                    continue;
                };
                for earlier in self.equalities[..solved].iter_mut().filter(|row| row.uses(pivot)) {
                    earlier.eliminate(pivot, &equality);
                    make_primitive(earlier)?;
                }
                if !equality.get(pivot).is_one() {
                    // Scaling would hide a common factor, and with it the chance to round.
                    self.inequalities.iter_mut().for_each(Row::tighten);
                }
                for row in self.equalities[solved + 1..].iter_mut().chain(&mut self.inequalities) {
                    row.eliminate(pivot, &equality);
                }
                on_pivot(pivot, &equality);
                self.equalities[solved] = equality;
                solved += 1;
            }
            self.merge_inequalities()?;
            if solved == self.equalities.len() {
                return Some(());
            }
        }
    }

    /// Tightens each inequality, keeps the stronger of two parallel ones, and adds an
    /// equality for two that meet. `None` if two exclude each other.
    pub fn merge_inequalities(&mut self) -> Option<()> {
        let rows = &mut self.inequalities;
        if rows.len() > FEW_ROWS {
            rows.iter_mut().for_each(Row::tighten);
            rows.order_by_cached_key(Row::axis_hash);
        }
        // The latest rows that are kept, by their keys. Kept row `k` has slot `k % FEW_ROWS`, until a later one takes that.
        let (mut slots_by_key, mut kept) = ([0_u64; 32], 0_usize);
        for index in 0..rows.len() {
            let (earlier, [row, ..]) = rows.split_at_mut(index) else { break };
            row.tighten();
            let key = row.axis_key();
            if key == 0 {
                (!row.offset().is_negative()).then_some(())?;
                continue;
            }
            let slots = &mut slots_by_key[(key.wrapping_mul(0x9e37_79b9) >> 27) as usize];
            let (mut unseen, mut is_new) = (*slots, true);
            while unseen != 0 {
                let other = &mut earlier[kept - 1 - (kept - 1 - unseen.trailing_zeros() as usize) % FEW_ROWS];
                unseen &= unseen - 1;
                if row.is_parallel(other) {
                    other.set_offset(row.offset().min(other.offset()));
                    is_new = false;
                } else if row.is_opposite(other) {
                    match (row.offset() + other.offset()).signum() {
                        -1 => return None,
                        0 => self.equalities.push(row.clone()),
                        _ => {}
                    }
                }
            }
            if is_new {
                *slots |= 1 << (kept % FEW_ROWS);
                if kept < index {
                    std::mem::swap(&mut earlier[kept], row);
                }
                kept += 1;
            }
        }
        rows.truncate(kept);
        Some(())
    }
}

/// Makes an equality's coefficients coprime and its last one positive.
/// `None` if it has no integer solution.
pub(super) fn make_primitive(equality: &mut Row) -> Option<()> {
    let Some(last) = equality.last() else {
        return equality.is_zero().then_some(());
    };
    let content = equality.content();
    if !content.is_one() {
        equality.offset().is_multiple_of(&content).then_some(())?;
        equality.divide(&content);
    }
    if equality.sign(last) < 0 {
        equality.negate();
    }
    Some(())
}

/// One round of Euclid's algorithm on the coefficients of `row` in the columns that
/// `eligible` accepts: a substitution `x[column] := value`, one-to-one on integer points,
/// that shrinks all of them but the smallest. `None` once at most one is left.
pub fn euclid_step(row: &Row, eligible: impl Fn(usize) -> bool) -> Option<(usize, Row)> {
    let terms = row.terms().filter(|(column, _)| eligible(*column));
    let (column, smallest) = terms.clone().min_by_key(|(_, value)| value.abs())?;
    let quotient = |value: Int| (value * i64::from(-smallest.signum())).div_round(&smallest.abs());
    let shift =
        Row::from_terms(terms.filter(|(other, _)| *other != column).map(|(other, value)| (other, quotient(value))));
    (!shift.is_constant()).then(|| (column, shift + Row::var(column)))
}

/// What `x[column]` equals where `equality` holds. Its coefficient is 1 or -1.
pub(super) fn solve_for(column: usize, mut equality: Row) -> Row {
    if equality.take(column).is_positive() { -equality } else { equality }
}
