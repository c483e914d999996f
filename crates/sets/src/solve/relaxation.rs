//! Inexact projection: one conjunct without existentials that contains the given one.
//!
//! Equalities are solved exactly, so strides survive. What is left goes by its real shadow.

use super::Conjunct;
use super::shadow::{Shadow, real_shadow};
use crate::budget;
use crate::error::Result;

/// With more inequalities than this, the redundant ones go before the next elimination.
const MANY_ROWS: usize = 24;

impl Conjunct {
    /// A simplified superset without existentials; `None` if the set turns out to be empty.
    pub fn relaxed(mut self) -> Result<Option<Conjunct>> {
        while self.existentials > 0 {
            budget::check()?;
            let floors = &mut self.floors;
            let on_pivot = |pivot, equality: &_| floors.iter_mut().for_each(|floor| floor.eliminate(pivot, equality));
            if self.system.normalize(on_pivot).is_none() {
                return Ok(None);
            }
            let first = self.existential_columns().start;
            if let Some(index) = self.equalities().iter().position(|row| row.width() > first) {
                self.solve_equality(index);
                continue;
            }
            if self.inequalities().len() > MANY_ROWS && !self.system.prune()? {
                return Ok(None);
            }
            let shadows = self.existential_columns().map(|column| Shadow::of(self.inequalities(), column));
            match shadows.filter(|shadow| !shadow.is_unused()).min_by_key(|shadow| (!shadow.is_exact, shadow.growth()))
            {
                Some(shadow) => drop(real_shadow(&mut self.system.inequalities, shadow.column)),
                None => self.existentials = 0,
            }
        }
        Ok(self.simplified())
    }
}
