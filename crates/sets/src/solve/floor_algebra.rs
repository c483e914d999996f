//! The identities that make floors fewer and plainer.
//!
//! - `floor((floor(e/c) + a)/d)` is `floor((e + c*a)/(c*d))`, so nested floors merge.
//! - A floor whose numerator is bounded within one block is a constant.
//! - Read from right to left, the first identity divides in two steps. If the first step gives a
//!   constant or a floor that is there already, the low digits of the numerator drop out:
//!   `floor((4i + j)/16)` is `floor(i/4)` for `0 <= j < 4`.
//!
//! R. Graham, D. Knuth, O. Patashnik, "Concrete Mathematics", 1989, section 3.2.

use smallvec::SmallVec;

use super::floor::Split;
use super::intervals::Intervals;
use super::{Conjunct, Floor};
use crate::num::{Int, Row};
use crate::sorting::Sorting;

/// The floors before the one that is being rewritten, and the bounds on all columns before it.
struct Earlier<'a> {
    dims: usize,
    floors: &'a [Floor],
    /// Whether an equality has eliminated the floor in a column, which then must not return to a numerator.
    is_pivot: &'a dyn Fn(usize) -> bool,
    intervals: &'a Intervals,
}

impl Conjunct {
    /// Gives each floor its plainest, canonical spelling, and merges equal ones. Tells whether any changed.
    pub(super) fn rewrite_floors(&mut self) -> bool {
        let (mut is_changed, mut index) = (false, 0);
        let mut intervals = Intervals::of_rows(self.inequalities(), self.dims);
        while index < self.floors.len() {
            let (dims, column, floor) = (self.dims, self.dims + index, &self.floors[index]);
            let earlier = Earlier {
                dims,
                floors: &self.floors[..index],
                is_pivot: &|column| self.equalities().iter().any(|row| self.is_pivot_of(column, row)),
                intervals: &intervals,
            };
            if earlier.has_nothing_for(floor) {
                intervals.push_floor(column, floor);
                index += 1;
                continue;
            }
            // A floor that states a stride is left alone, or its equality would no longer be recognised as one.
            let is_stride = || self.equalities().iter().any(|row| floor.is_stride_in(column, row));
            let split = match Split::of(floor) {
                split if is_stride() => split,
                split if split.is_just(floor) => earlier.plainest(split),
                // The canonical spelling of `floor(-q/2)` is `floor(q/2) - q`, which would keep `q` in use.
                split => earlier.merged(floor).map_or(split, Floor::split),
            };
            let value = match split.in_terms_of(self.floor_columns().take(index)) {
                Some(value) => value,
                None if split.is_just(floor) => {
                    intervals.push_floor(column, floor);
                    index += 1;
                    continue;
                }
                None => split.into_row(|floor| {
                    self.floors[index] = floor;
                    column
                }),
            };
            self.substitute(column, &value);
            if !value.uses(column) {
                self.remove_floor(column);
            }
            is_changed = true;
        }
        is_changed
    }
}

impl Earlier<'_> {
    /// True only if no identity changes `floor`. It is a quick test, which most floors pass.
    fn has_nothing_for(&self, floor: &Floor) -> bool {
        let Floor { numerator, denominator } = floor;
        let is_alike = |other: &Floor| other.denominator == *denominator && other.numerator.is_parallel(numerator);
        numerator.width() <= self.dims
            && (!numerator.is_steep() || numerator.terms().all(|(_, factor)| factor.gcd(denominator).is_one()))
            && floor.is_canonical()
            && self.constant(floor).is_none()
            && !self.floors.iter().any(is_alike)
    }

    /// Terminates because each round lowers the denominator.
    fn plainest(&self, split: Split) -> Split {
        let mut split = self.unnested(split);
        while let Some((_, floor)) = &split.floor
            && let Some(plainer) = self.constant(floor).map(Split::affine).or_else(|| self.without_low_digits(floor))
        {
            split = split.with_floor_as(plainer);
        }
        split
    }

    /// `outer` and the floor inside it as one, if that is the only one and has a unit coefficient.
    fn merged(&self, outer: &Floor) -> Option<Floor> {
        let mut rest = outer.numerator.clone();
        let column = rest.last().filter(|&last| last >= self.dims && !rest.uses_any(self.dims..last))?;
        let (inner, sign) = (&self.floors[column - self.dims], Some(rest.take(column)).filter(Int::is_unit)?);
        let top = if sign.is_one() { inner.numerator.clone() } else { inner.negated().numerator };
        let numerator = rest.scaled(&inner.denominator) + top;
        Some(Floor { numerator, denominator: &inner.denominator * &outer.denominator })
    }

    fn unnested(&self, mut split: Split) -> Split {
        while let Some(merged) = split.floor.as_ref().and_then(|(_, outer)| self.merged(outer)) {
            split = split.with_floor_as(merged.split());
        }
        split
    }

    fn constant(&self, floor: &Floor) -> Option<Row> {
        self.intervals.of_floor(floor).filter(|(least, most)| least == most).map(|(value, _)| Row::constant(value))
    }

    /// The value as a form in the earlier columns, if it needs no new floor.
    fn known(&self, split: Split) -> Option<Row> {
        match split.floor.as_ref().and_then(|(_, floor)| self.constant(floor)) {
            Some(value) => Some(split.with_floor_as(Split::affine(value)).affine),
            None => split.in_terms_of((self.dims..).zip(self.floors).filter(|(column, _)| !(self.is_pivot)(*column))),
        }
    }

    /// The same value with a smaller denominator, by way of a first division whose result is known.
    fn without_low_digits(&self, floor: &Floor) -> Option<Split> {
        let common = floor.numerator.terms().map(|(_, factor)| factor.gcd(&floor.denominator));
        let mut divisors: SmallVec<[Int; 4]> = common.filter(|divisor| !divisor.is_one()).collect();
        divisors.put_in_order();
        divisors.dedup();
        divisors.into_iter().find_map(|divisor| {
            let denominator = floor.denominator.div_floor(&divisor);
            let first_step = Floor { numerator: floor.numerator.clone(), denominator: divisor };
            let numerator = self.known(self.unnested(first_step.split()))?;
            let split = self.unnested(Floor { numerator, denominator }.split());
            match &split.floor {
                Some((_, rest)) if rest.denominator >= floor.denominator => self.known(split).map(Split::affine),
                _ => Some(split),
            }
        })
    }
}
