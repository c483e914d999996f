//! Cheap, incomplete tests. Each answers `true` only when it is sure.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::Conjunct;
use crate::budget;
use crate::error::Result;
use crate::num::Row;

/// Constant bounds on some dimensions, widened to fit machine words.
pub struct Bounds(SmallVec<[(i64, i64); 8]>);

impl Bounds {
    pub fn is_everything(&self) -> bool {
        self.0.iter().all(|&ends| ends == (i64::MIN, i64::MAX))
    }

    /// Whether the boxes are more than `gap` apart along some dimension.
    pub fn are_apart(&self, other: &Bounds, gap: i64) -> bool {
        self.0
            .iter()
            .zip(&other.0)
            .any(|(mine, theirs)| mine.1.saturating_add(gap) < theirs.0 || theirs.1.saturating_add(gap) < mine.0)
    }
}

impl Conjunct {
    /// What the constraints on one variable say about these dimensions. The set is simplified.
    pub fn obvious_bounds(&self, dims: Range<usize>) -> Bounds {
        let mut bounds = smallvec![(i64::MIN, i64::MAX); dims.len()];
        for (index, row) in self.system.rows().enumerate() {
            let Some(dim) = row.only_column().filter(|only| dims.contains(only) && row.get(*only).is_unit()) else {
                continue;
            };
            let Some(value) = (-row.offset() * row.get(dim)).to_i64() else { continue };
            let (least, most) = &mut bounds[dim - dims.start];
            match row.sign(dim) {
                _ if index < self.equalities().len() => (*least, *most) = (value, value),
                1 => *least = value,
                _ => *most = value,
            }
        }
        Bounds(bounds)
    }

    /// Whether the set holds `point`, as far as evaluation tells: exact without existentials.
    /// Only the dimensions of `point` count.
    pub fn obviously_holds(&self, point: &Row) -> bool {
        match self.floors.len() {
            _ if self.existentials > 0 => false,
            0 => self.system.holds_at(point),
            _ => self.system.holds_at(&self.with_floor_values(point)),
        }
    }

    /// Whether each constraint of `other` stands here too, or a stronger parallel one.
    pub fn is_obviously_inside(&self, other: &Conjunct) -> bool {
        let covers = |row: &Row| {
            budget::checkpoint();
            self.system.rows().any(|mine| mine.is_parallel(row) && mine.offset() <= row.offset())
        };
        self.floors.starts_with(&other.floors)
            && other.equalities().iter().all(|row| self.equalities().contains(row))
            && other.inequalities().iter().all(covers)
    }

    /// Whether two parallel constraints on the dimensions keep the sets apart.
    pub fn obviously_misses(&self, other: &Conjunct) -> bool {
        let is_below = |equality: &Row, row: &Row| equality.is_parallel(row) && row.offset() < equality.offset();
        let clashes = |a: &Conjunct, b: &Conjunct| {
            let mut equalities = a.equalities().iter().filter(|row| row.width() <= a.dims);
            equalities.any(|equality| b.system.rows().any(|row| is_below(equality, row) || excludes(equality, row)))
        };
        let mut inequalities = self.inequalities().iter().filter(|row| row.width() <= self.dims);
        inequalities.any(|mine| other.inequalities().iter().any(|row| excludes(mine, row)))
            || clashes(self, other)
            || clashes(other, self)
    }

    /// The set, with a witness if one comes for free; `None` if it has no rational point.
    pub fn if_rationally_nonempty(mut self) -> Result<Option<Conjunct>> {
        if self.witness.is_none() {
            let Some(tableau) = self.tableau()? else {
                return Ok(None);
            };
            self.witness = self.point_near_sample(&tableau).map(|point| point.truncated(self.dims));
        }
        Ok(Some(self))
    }

    /// A superset: the constraints that use no existential.
    pub fn without_existential_rows(&self) -> Conjunct {
        let (mut system, first) = (self.system.clone(), self.existential_columns().start);
        system.equalities.retain(|row| row.width() <= first);
        system.inequalities.retain(|row| row.width() <= first);
        self.with_system(system)
    }
}

/// Whether the rows add up to a negative constant, so that they are nowhere both `>= 0`.
#[inline(always)]
pub(super) fn excludes(a: &Row, b: &Row) -> bool {
    a.is_opposite(b) && (a.offset() + b.offset()).is_negative()
}
