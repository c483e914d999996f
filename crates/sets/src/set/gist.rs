//! Gist: a simpler set that agrees with the given one inside a context.
//!
//! A constraint goes if the context and the remaining constraints imply it. They go one
//! at a time, since two may imply each other, and those with floors go first.
//!
//! W. Pugh, D. Wonnacott, "Eliminating false data dependences using the Omega test", PLDI 1992.

use super::algebra::Side;
use super::{Conjunct, Union, coalesce, is_subset, without_existentials};
use crate::error::Result;
use crate::num::Row;
use crate::solve::{Context, System};
use crate::sorting::Sorting;

impl Union {
    /// Simpler, and the same inside `context`: a union of the same kind, or a parameter set.
    pub fn gist(&self, context: &Union) -> Result<Union> {
        if context.is_parameter_set() {
            return self.against(context, Side::Params, gist);
        }
        let shared = self.filter_map(|part| context.disjuncts_in(part.space()).first().map(|_| part.clone()));
        Ok(shared.against(context, Side::Whole, gist)?.into_restriction(self, context, super::space_algebra::shared))
    }

    /// A simpler map that is the same on the inputs in `context`, or inside a parameter set.
    pub fn gist_domain(&self, context: &Union) -> Result<Union> {
        self.against(context, if context.is_parameter_set() { Side::Params } else { Side::Domain }, gist)
    }

    /// The same points in the shortest form found: coalesced, without disjuncts that the others
    /// cover, and without constraints whose absence adds nothing to the union.
    pub fn simplify(&self) -> Result<Union> {
        self.rewrite(|part| {
            let mut disjuncts = coalesce(part.disjuncts())?;
            for index in 0..disjuncts.len() {
                disjuncts[index] = expand(&disjuncts[index], &disjuncts)?;
            }
            for index in (0..disjuncts.len()).rev() {
                let set = disjuncts.remove(index);
                if !is_subset(std::slice::from_ref(&set), &disjuncts)? {
                    disjuncts.insert(index, set);
                }
            }
            coalesce(&disjuncts)
        })
    }
}

/// `set` without each constraint that it does not need to stay inside `whole`.
fn expand(set: &Conjunct, whole: &[Conjunct]) -> Result<Conjunct> {
    if set.existentials() > 0 {
        return Ok(set.clone());
    }
    let fewer = drop_constraints(set.system().clone(), |others, dropped| {
        let mut beyond = set.with_system(others.clone());
        beyond.add_inequality(dropped.complement());
        is_subset(&[beyond], whole)
    })?;
    Ok(set.with_system(fewer).simplified().unwrap_or_else(|| set.clone()))
}

/// Simpler disjuncts that have the same points inside `context`.
pub fn gist(disjuncts: &[Conjunct], context: &[Conjunct]) -> Result<Vec<Conjunct>> {
    let mut results = Vec::new();
    for set in disjuncts {
        let Some(set) = set.clone().with_fewest_existentials()? else { continue };
        for set in without_existentials(&[set])? {
            results.extend(gist_conjunct(&set, context)?);
        }
    }
    if let [first, _, ..] = &results[..] {
        if is_subset(context, &results)? {
            return Ok(vec![Conjunct::universe(first.dims())]);
        }
        return coalesce(&results);
    }
    Ok(results)
}

/// `None` if `set` misses the context.
fn gist_conjunct(set: &Conjunct, context: &[Conjunct]) -> Result<Option<Conjunct>> {
    let plainer = if let [only] = context { plainer_inside(set, only) } else { None };
    let set = plainer.as_ref().unwrap_or(set);
    let mut system = set.system().clone();
    if let [only] = context {
        system.rows_mut().for_each(|row| shorten(row, only));
    }
    let (mut cases, mut is_met) = (Vec::new(), false);
    for known in context {
        let Some(mut case) = Context::new(known)? else { continue };
        let columns = case.import_floors(set)?;
        let mut inside = case.clone();
        is_met = is_met
            || inside.assume_all(&system.map_rows(|row| row.remap(|column| columns[column])))? && !inside.is_empty()?;
        cases.push((case, columns));
    }
    if !is_met {
        return Ok(None);
    }
    // Most constraints follow from the context alone, which needs no copy of it.
    for use_others in [false, true] {
        system = drop_constraints(system, |others, row| {
            for (case, columns) in &mut cases {
                let moved = |row: &Row| row.remap(|column| columns[column]);
                let is_implied = if use_others {
                    let mut rest = case.clone();
                    !rest.assume_all(&others.map_rows(moved))? || rest.implies(&moved(row))?
                } else {
                    case.implies(&moved(row))?
                };
                if !is_implied {
                    return Ok(false);
                }
            }
            Ok(true)
        })?;
    }
    Ok(set.with_system(system).simplified())
}

/// The part of `set` within the plain bounds of `context`, if those remove a floor or reveal an equality.
fn plainer_inside(set: &Conjunct, context: &Conjunct) -> Option<Conjunct> {
    let mut inside = set.clone();
    let bounds = context.inequalities().iter().filter(|row| row.width() <= set.dims() && row.columns().count() == 1);
    bounds.for_each(|row| inside.add_inequality(row.clone()));
    let inside = inside.with_digits_apart()?;
    let is_fixed = |row: &Row| row.columns().count() == 1;
    let relations = |set: &Conjunct| set.equalities().iter().filter(|row| !is_fixed(row)).count();
    (inside.floors().len() < set.floors().len() || relations(&inside) > relations(set)).then_some(inside)
}

/// Uses the equalities of `context` wherever that leaves `row` with fewer terms.
fn shorten(row: &mut Row, context: &Conjunct) {
    for equality in context.equalities() {
        let Some(pivot) = equality.last().filter(|&pivot| pivot < context.dims() && equality.get(pivot).is_unit())
        else {
            continue;
        };
        let mut shorter = row.clone();
        shorter.eliminate(pivot, equality);
        if shorter.columns().count() < row.columns().count() {
            *row = shorter;
        }
    }
}

/// Drops, from the last, each constraint for whose half-spaces `is_spare(the others, half-space)` holds.
pub(super) fn drop_constraints(
    mut system: System,
    mut is_spare: impl FnMut(&System, &Row) -> Result<bool>,
) -> Result<System> {
    system.inequalities.put_in_order();
    for index in (0..system.equalities.len()).rev() {
        let row = system.equalities.remove(index);
        if !(is_spare(&system, &row)? && is_spare(&system, &-&row)?) {
            system.equalities.insert(index, row);
        }
    }
    for index in (0..system.inequalities.len()).rev() {
        let row = system.inequalities.remove(index);
        if !is_spare(&system, &row)? {
            system.inequalities.insert(index, row);
        }
    }
    Ok(system)
}
