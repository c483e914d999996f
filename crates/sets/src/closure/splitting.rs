//! Splits a map into simpler steps, which a condition on the parameters or coalescing has hidden.

use super::approximation::distances;
use super::steps::{Closure, Recurse, Step, join, split};
use crate::error::Result;
use crate::num::Row;
use crate::set::{Effort, Points, Union, points};

/// A step with more distances than this stays one step.
const FEW_DISTANCES: usize = 3;

/// A path never changes the parameters, so the values for which some step exists can be closed
/// apart from the others. `None` if all steps exist for the same values.
pub fn by_parameters(steps: &[Step], close: Recurse) -> Result<Option<Union>> {
    let map = join(steps);
    let all = map.parameter_set();
    for step in steps {
        let present = step.map.parameter_set();
        let absent = all.subtract(&present)?;
        if !absent.is_empty()? {
            let close_for = |values: &Union| close(&split(&map.intersect_params(values)?)?).map(Closure::if_exact);
            let Some(with) = close_for(&present)? else { return Ok(None) };
            return close_for(&absent)?
                .map(|without| with.union(&without).coalesce_with(Effort::ValidRows))
                .transpose();
        }
    }
    Ok(None)
}

/// Takes each step with few distances as that many translations. `None` if there is no such step.
pub fn into_translations(steps: &[Step], close: Recurse) -> Result<Option<Union>> {
    let mut finer = Vec::new();
    for step in steps {
        finer.append(&mut translations(step)?.unwrap_or_else(|| vec![step.clone()]));
    }
    Ok(if finer.len() > steps.len() { close(&finer)?.if_exact() } else { None })
}

fn translations(step: &Step) -> Result<Option<Vec<Step>>> {
    if step.distance.is_some() || step.relation().space().ends().is_none_or(|(input, output)| input != output) {
        return Ok(None);
    }
    let (part, Some(distances)) = (step.relation(), distances(step)?) else { return Ok(None) };
    let distances = Vec::from_iter(distances.project_out(part.params()).simplified());
    let Points::All(translations) = points(&distances, FEW_DISTANCES)? else { return Ok(None) };
    let translation = |vector: Vec<_>| {
        let mut set = step.conjunct().clone();
        for ((input, output), distance) in part.inputs().zip(part.outputs()).zip(&vector) {
            set.add_equality(Row::var(output) - Row::var(input) - distance);
        }
        let map = step.map.with_parts([part.with_disjuncts(vec![set.simplified()?])]);
        Some(Step { map, distance: Some(Row::from_coefficients(vector)) })
    };
    Ok(Some(translations.into_iter().filter_map(translation).collect()))
}
