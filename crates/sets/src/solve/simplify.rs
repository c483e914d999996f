//! The simplifications of a conjunct that need no solver.
//!
//! In a simplified conjunct the floors are canonical, distinct and in use, and the system is
//! normalised, with one exception: an *equation between floors*, such as `y = 4*floor(x/8) +
//! floor(x/64)`, is not solved for its last floor. Solving it would trade the digits of `x` for a
//! huge stride, and the function would no longer be seen.
//!
//! A floor that is the pivot of any other equality is a *stride*: the equality reads `d*f = e - k`
//! with `f = floor(e/d)` and `0 <= k < d`, which says `e mod d = k`. So all residues of one form
//! share a floor.

use super::conjunct::Polish;
use super::system::make_primitive;
use super::{Conjunct, Floor, System};
use crate::num::{Int, Row};

/// Far more rounds of the rules than a column needs.
const ROUNDS_PER_COLUMN: usize = 32;

impl Conjunct {
    /// The same set, simplified; `None` if that shows it to be empty.
    pub fn simplified(mut self) -> Option<Conjunct> {
        if self.polish != Polish::Raw {
            return Some(self);
        }
        self.remove_unused_floors();
        // A floor that the algebra can remove should not become a stride first.
        if self.equalities().iter().any(|row| row.uses_any(self.dims..self.existential_columns().start)) {
            self.rewrite_floors();
        }
        // The rounds are limited in case two rules undo each other. Each keeps the set, so stopping early is safe.
        for _ in 0..ROUNDS_PER_COLUMN * (self.width() + 1) {
            self.normalize()?;
            let is_changed = self.existentials > 0 && self.eliminate_easy_existentials()
                || !self.floors.is_empty() && (self.rewrite_floors() || self.simplify_floors())
                || self.width() > self.dims && self.separate_digits();
            if !is_changed {
                self.mark_as(Polish::Simplified);
                return Some(self);
            }
        }
        debug_assert!(false, "the rules go in a circle on {self:?}");
        self.normalize().map(|()| self)
    }

    /// The set simplified, and with its [digits apart](super::intervals) even if it has no floor or existential.
    pub fn with_digits_apart(mut self) -> Option<Conjunct> {
        loop {
            self = self.simplified()?;
            if self.width() > self.dims || !self.separate_digits() {
                return Some(self);
            }
            self.polish = Polish::Raw;
        }
    }

    pub(super) fn mark_as(&mut self, polish: Polish) {
        self.polish = if self.existentials == 0 { polish } else { Polish::Raw };
    }

    /// Whether `equality` fixes the remainder of its last column, which is a floor.
    pub fn is_stride(&self, equality: &Row) -> bool {
        self.last_floor(equality).is_some_and(|column| self.floors[column - self.dims].is_stride_in(column, equality))
    }

    fn last_floor(&self, row: &Row) -> Option<usize> {
        row.last().filter(|last| (self.dims..self.existential_columns().start).contains(last))
    }

    /// Whether `equality` has several floors and no existential, and is no stride.
    fn is_between_floors(&self, equality: &Row) -> bool {
        let Some(last) = self.last_floor(equality).filter(|&last| equality.uses_any(self.dims..last)) else {
            return false;
        };
        let fixes_digit = || {
            self.on_lower_digit(&self.floors[last - self.dims])
                .is_some_and(|nested| nested.is_stride_in(last, equality))
        };
        !self.is_stride(equality) && !fixes_digit()
    }

    /// Whether `equality` has several existentials, and a pivot on one might scale the other rows.
    /// The [rules for existentials](super::existentials) solve it, once the floors among them are found.
    pub(super) fn is_between_existentials(&self, equality: &Row) -> bool {
        let first = self.existential_columns().start;
        equality.last().is_some_and(|last| last > first && equality.uses_any(first..last))
            && equality.terms().any(|(column, factor)| column >= first && !factor.is_unit())
    }

    /// Whether `equality` is solved for the floor in `column`.
    pub(super) fn is_pivot_of(&self, column: usize, equality: &Row) -> bool {
        equality.last() == Some(column) && !self.is_between_floors(equality)
    }

    fn stays_unsolved(&self, equality: &Row) -> bool {
        self.is_between_floors(equality) || self.is_between_existentials(equality)
    }

    /// Normalises the system, but for the equations that stay unsolved; `None` if that shows a contradiction.
    fn normalize(&mut self) -> Option<()> {
        let mut equations = Vec::new();
        loop {
            if self.width() > self.dims + 1 && self.equalities().iter().any(|row| self.stays_unsolved(row)) {
                let equalities = std::mem::take(&mut self.system.equalities).into_iter();
                (equations, self.system.equalities) = equalities.partition(|row| self.stays_unsolved(row));
            }
            let floors = &mut self.floors;
            self.system.normalize(|pivot, equality| {
                floors.iter_mut().for_each(|floor| floor.eliminate(pivot, equality));
                equations.iter_mut().for_each(|row| row.eliminate(pivot, equality));
            })?;
            if equations.is_empty() {
                return Some(());
            }
            self.expose_plain_consequences(&mut equations)?;
            let is_settled = equations.iter().all(|row| self.stays_unsolved(row));
            self.system.equalities.append(&mut equations);
            if is_settled {
                return Some(());
            }
        }
    }

    /// Replaces an equation by its combination with the earlier ones, if that gives a floor's value
    /// or has no floor at all.
    fn expose_plain_consequences(&self, equations: &mut [Row]) -> Option<()> {
        let mut echelon: Vec<Row> = Vec::new();
        for equation in equations {
            make_primitive(equation)?;
            let mut rest = equation.clone();
            for (pivot, row) in echelon.iter().filter_map(|row| Some((row.last()?, row))) {
                rest.eliminate(pivot, row);
            }
            make_primitive(&mut rest)?;
            let gives_floor = |last: usize| rest.get(last).is_one() && !rest.uses_any(self.dims..last);
            if rest.width() <= self.dims || self.last_floor(&rest).is_some_and(gives_floor) {
                equation.clone_from(&rest);
            }
            echelon.push(rest);
        }
        Some(())
    }

    /// Tells whether the system needs to be normalised again.
    fn simplify_floors(&mut self) -> bool {
        let mut is_changed = false;
        for column in (self.dims..self.dims + self.floors.len()).rev() {
            is_changed |= match self.equalities().iter().position(|row| self.is_pivot_of(column, row)) {
                // The rows that an earlier round of this loop added may still use this pivot.
                Some(_) if is_changed => continue,
                Some(index) => self.settle_pivot(column, index),
                None => {
                    self.compare_with_definition(column)
                        || self.try_remove_floor(column)
                        || self.replace_pinned_floor(column)
                        || self.bound_numerator(column)
                        || self.inherit_stride(column)
                }
            };
        }
        is_changed
    }

    /// The floor in `column` is the pivot of equality `index`: it goes, or becomes a stride.
    fn settle_pivot(&mut self, column: usize, index: usize) -> bool {
        let mut rest = self.equalities()[index].clone();
        let modulus = rest.take(column);
        let shift = rest.offset().div_floor(&modulus);
        let stride = Floor { numerator: -rest.linear(), denominator: modulus };
        let floor = &mut self.floors[column - self.dims];
        if *floor == stride && shift.is_zero() {
            return false;
        }
        for mut row in floor.definition(column) {
            row.eliminate(column, &self.system.equalities[index]);
            self.system.inequalities.push(row);
        }
        *floor = stride;
        self.substitute(column, &(Row::var(column) - &shift));
        true
    }

    /// Drops the inequalities that a floor's definition implies, and finds those that meet or cross it.
    fn compare_with_definition(&mut self, column: usize) -> bool {
        if !self.inequalities().iter().any(|row| row.uses(column)) {
            return false;
        }
        let mut consequences = Vec::new();
        let floor = &self.floors[column - self.dims];
        let as_digit = self.on_lower_digit(floor);
        let System { equalities, inequalities: rows } = &mut self.system;
        let mut compare = |floor: &Floor, is_flat: bool| {
            let key = floor.numerator.axis_key() | Row::key_of_column(column);
            if rows.iter().all(|row| row.axis_key() != key) {
                return;
            }
            for bound in &floor.definition(column) {
                let tightest = bound.offset() - least_slack(bound, equalities, self.dims);
                rows.retain(|row| {
                    if row.is_opposite(bound) {
                        match (row.offset() + bound.offset()).signum() {
                            -1 => consequences.push(Row::constant(Int::ONE)),
                            0 if is_flat => consequences.push(row.clone()),
                            _ => {}
                        }
                    }
                    !(row.is_parallel(bound) && row.offset() >= tightest)
                });
            }
        };
        compare(floor, true);
        as_digit.iter().for_each(|nested| compare(nested, false));
        self.system.equalities.extend_from_slice(&consequences);
        !consequences.is_empty()
    }

    /// Removes a floor that occurs at most in inequalities and with unit coefficients,
    /// since `floor(e/d) >= x` is `e >= d*x`. Tells whether any row changed.
    fn try_remove_floor(&mut self, column: usize) -> bool {
        let mut fixed = self.equalities().iter().chain(self.floors.iter().map(|floor| &floor.numerator));
        if fixed.any(|row| row.uses(column)) || self.inequalities().iter().any(|row| row.get(column).abs() > 1) {
            return false;
        }
        let is_changed = self.inequalities().iter().any(|row| row.uses(column));
        if is_changed {
            let [at_most, at_least] = self.floors[column - self.dims].definition(column);
            for row in &mut self.system.inequalities {
                row.eliminate(column, if row.sign(column) > 0 { &at_most } else { &at_least });
            }
        }
        self.remove_floor(column);
        is_changed
    }

    /// Replaces a floor by a form that a slab makes equal to it: where `0 <= x - 32t < 32`, `floor(x/32)` is `t`.
    /// So a tiling is the same conjunct whether it is written with floors, with slabs, or with both.
    fn replace_pinned_floor(&mut self, column: usize) -> bool {
        let Some(Floor { numerator, denominator }) = self.floors.get(column - self.dims) else { return false };
        let candidates = self.inequalities().iter().filter(|row| row.width() <= self.dims && row.reaches(denominator));
        let mut values = candidates.filter_map(|row| {
            let mut multiple = numerator - row;
            let least = multiple.offset();
            multiple.content().is_multiple_of(denominator).then_some(())?;
            let most = &least + self.system.slab_width(row)?;
            multiple.divide(denominator);
            (least.div_floor(denominator) == most.div_floor(denominator)).then_some(multiple)
        });
        let Some(value) = values.next() else { return false };
        self.substitute(column, &value);
        self.remove_floor(column);
        true
    }

    /// States the remainder of a floor if a stride fixes it: where `x mod 6 = 4`, `floor(x/3)` is `(x - 1)/3`.
    fn inherit_stride(&mut self, column: usize) -> bool {
        let Some(floor) = self.floors.get(column - self.dims) else { return false };
        // `2y = x` is a stride of `x` too.
        let is_stride = |row: &&Row| {
            self.is_stride(row) || row.last().is_some_and(|pivot| pivot < self.dims && !row.get(pivot).is_unit())
        };
        let remainder = self.equalities().iter().filter(is_stride).find_map(|stride| {
            let (shared, _) =
                stride.terms().find(|(shared, factor)| factor.is_unit() && floor.numerator.uses(*shared))?;
            let mut numerator = floor.numerator.clone();
            numerator.eliminate(shared, stride);
            numerator
                .content()
                .is_multiple_of(&floor.denominator)
                .then(|| numerator.offset().mod_floor(&floor.denominator))
        });
        let Some(stride) = remainder.map(|remainder| floor.remainder(column) - &remainder) else { return false };
        let is_new = !self.equalities().iter().any(|row| floor.is_stride_in(column, row));
        self.system.equalities.extend(is_new.then_some(stride));
        is_new
    }

    /// Turns each constant bound on a floor into one on its numerator. Tells whether there was any.
    fn bound_numerator(&mut self, column: usize) -> bool {
        let Some(floor) = self.floors.get(column - self.dims) else { return false };
        let is_bound =
            |row: &&mut Row| row.last() == Some(column) && !row.uses_any(0..column) && row.get(column).is_unit();
        let mut is_changed = false;
        for row in self.system.inequalities.iter_mut().filter(is_bound) {
            row.eliminate(column, &floor.definition(column)[usize::from(row.sign(column) < 0)]);
            is_changed = true;
        }
        is_changed
    }

    pub(super) fn remove_unused_floors(&mut self) {
        for column in (self.dims..self.existential_columns().start).rev() {
            if !self.system.rows().chain(self.floors.iter().map(|floor| &floor.numerator)).any(|row| row.uses(column)) {
                self.remove_floor(column);
            }
        }
    }

    /// Removes a floor that nothing uses.
    pub(super) fn remove_floor(&mut self, column: usize) {
        self.floors.remove(column - self.dims);
        let rows = self.system.rows_mut().chain(self.floors.iter_mut().map(|floor| &mut floor.numerator));
        for row in rows.filter(|row| row.width() > column) {
            *row = row.remove_columns(column..column + 1);
        }
    }
}

/// A value that `row` never falls below where it is not negative, by one of the `equalities`. Where `t = 900u + 12`,
/// the form `t - 3600h` is 12 more than a multiple of 900.
fn least_slack(row: &Row, equalities: &[Row], dims: usize) -> Int {
    let by_stride = |stride: &Row| {
        let (dim, _) = stride.terms().find(|(dim, factor)| *dim < dims && factor.is_unit() && row.uses(*dim))?;
        let mut row = row.clone();
        row.eliminate(dim, stride);
        Some(row.content()).filter(|step| *step > 1).map(|step| row.offset().mod_floor(&step))
    };
    equalities.iter().filter(|row| row.width() > dims).filter_map(by_stride).max().unwrap_or_default()
}
