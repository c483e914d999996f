//! Splits that undo what hides simple steps: conditions on the parameters, and coalescing.

use super::steps::{Step, join};
use super::walks::distances;
use super::{Closure, Search};
use crate::error::Result;
use crate::num::Row;
use crate::set::{Points, points};

/// A step with more distances than this stays one step.
const FEW_DISTANCES: usize = 3;

impl Search {
    /// A path never changes the parameters, so the values for which some step exists are closed
    /// apart from the others. `None` if all steps exist for the same values.
    pub(super) fn close_by_parameters(&mut self, steps: &[Step]) -> Result<Option<Closure>> {
        let map = join(steps);
        let all = map.parameter_set();
        for step in steps {
            let present = step.map.parameter_set();
            let absent = all.subtract(&present)?;
            if !absent.is_empty()? {
                let with = self.close(&map.intersect_params(&present)?)?;
                let without = self.close(&map.intersect_params(&absent)?)?;
                let map = with.map.union(&without.map).coalesce()?;
                return Ok(Some(Closure { map, is_exact: with.is_exact && without.is_exact }));
            }
        }
        Ok(None)
    }

    /// Takes each step with few distances as that many translations. `None` if there is no such step.
    pub(super) fn close_by_translations(&mut self, steps: &[Step]) -> Result<Option<Closure>> {
        let mut finer = Vec::new();
        for step in steps {
            finer.append(&mut translations(step)?.unwrap_or_else(|| vec![step.clone()]));
        }
        if finer.len() <= steps.len() { Ok(None) } else { self.close_steps(finer).map(Some) }
    }
}

fn translations(step: &Step) -> Result<Option<Vec<Step>>> {
    let (part, Some(distances)) = (step.relation(), distances(step)?) else { return Ok(None) };
    let distances = Vec::from_iter(distances.project_out(part.params()).simplified());
    let Points::All(shifts) = points(&distances, FEW_DISTANCES)? else { return Ok(None) };
    let translation = |shift: Vec<_>| {
        let mut set = step.conjunct().clone();
        for ((input, output), distance) in part.inputs().zip(part.outputs()).zip(&shift) {
            set.add_equality(Row::var(output) - Row::var(input) - distance);
        }
        let map = step.map.with_parts([part.with_disjuncts(vec![set.simplified()?])]);
        Some(Step { map, shift: Some(Row::from_coefficients(shift)) })
    };
    Ok(Some(shifts.into_iter().filter_map(translation).collect()))
}
