//! The exact optimum of a quasi-polynomial over the integer points of a set, and the points that reach it.
//!
//! Where the function is affine, its values form a set of one dimension, and the lexicographic optimum of
//! that set is the answer. Elsewhere the set is first [cut into cells](super::cells). Without parameters, a
//! cell whose bounds cannot beat the best value so far is dropped, which is branch and bound.

use std::cmp::Ordering;

use super::cells::{Cell, framed};
use super::fold::sign_of;
use super::overlay::Term;
use super::piecewise::{Batch, Piecewise};
use super::threshold::{Decided, passing, tidied, undecided};
use super::{Floors, Infinity, Polynomial, Quasi};
use crate::budget;
use crate::error::{Error, Result};
use crate::num::{Int, Ratio};
use crate::set::{
    Conjunct, Extreme, Function, FunctionPiece, Params, Relation, Space, Union, intersect, joint_params, open_ends,
    subtract, without_existentials,
};
use crate::sorting::Sorting;

/// A function on a set, with 0 filled in where a count has no piece.
struct Objective {
    params: Params,
    terms: Vec<(Space, Term<Quasi>)>,
}

impl Piecewise<Quasi> {
    /// The extreme value over `set`, as a partial function of the parameters: it is undefined where the set is
    /// empty, and infinite where the values have no end.
    pub fn optimum_over(&self, set: &Union, extreme: Extreme) -> Result<Decided<Self>> {
        let sign = sign_of(extreme);
        Ok(match Objective::new(self, set, &sign)?.maximum()? {
            Ok(maximum) => Ok(maximum.scaled(&sign)?),
            Err(piece) => Err(piece.scaled(&sign)?),
        })
    }

    /// The points of `set` at which the function has its extreme value.
    pub fn optimal_points(&self, set: &Union, extreme: Extreme) -> Result<Decided<Union>> {
        let sign = sign_of(extreme);
        let objective = Objective::new(self, set, &sign)?;
        let maximum = match objective.maximum()? {
            Ok(maximum) => maximum,
            Err(piece) => return piece.scaled(&sign).map(Err),
        };
        let params = &objective.params;
        let levels = filled(&maximum, &Space::params(), &[Conjunct::universe(params.len())])?;
        let mut parts = Vec::new();
        for (space, Term { set, value }) in &objective.terms {
            for level in &levels {
                let Some(set) = set.intersect(&level.set.embedded(set.dims(), |dim| dim)).simplified() else {
                    continue;
                };
                let level = level.value.embedded(set.dims(), |dim| dim)?;
                let gap =
                    if *value == level { Quasi::constant(set.dims(), Ratio::ZERO) } else { value.minus(&level)? };
                let Some(points) = passing(&gap, &set, Ordering::is_ge)? else {
                    return undecided(params, space, &[set], &value.scaled(&sign));
                };
                parts.push(Relation::new(space.clone(), params.len(), points));
            }
        }
        let points = Union::new(params.clone(), parts).rewrite(|part| tidied(part.disjuncts().to_vec()))?;
        Ok(Ok(points.remembering(&set.known_spaces())))
    }
}

/// The values that `function` has in `domain`, which lies in `space`. The terms may overlap.
fn filled(function: &Piecewise<Quasi>, space: &Space, domain: &[Conjunct]) -> Result<Vec<Term<Quasi>>> {
    let (mut terms, mut covered) = (Vec::new(), Vec::new());
    for piece in function.part(space).iter().flat_map(|part| &part.pieces) {
        let sets = intersect(domain, &piece.domain)?;
        terms.extend(sets.into_iter().map(|set| Term { set, value: piece.value.clone() }));
        covered.extend_from_slice(&piece.domain);
    }
    let zero = |set: Conjunct| Term { value: Quasi::constant(set.dims(), Ratio::ZERO), set };
    if !function.is_partial() {
        terms.extend(subtract(domain, &covered)?.into_iter().map(zero));
    }
    Ok(terms)
}

impl Objective {
    fn new(function: &Piecewise<Quasi>, set: &Union, factor: &Ratio) -> Result<Objective> {
        let params = joint_params([set.params(), function.params()]);
        let (function, set) = (function.with_params(&params)?, set.with_params(&params));
        let mut terms = Vec::new();
        for part in set.parts() {
            let domain = without_existentials(part.disjuncts())?;
            for Term { set, value } in filled(&function, part.space(), &domain)? {
                terms.push((part.space().clone(), Term { set, value: value.scaled(factor) }));
            }
        }
        Ok(Objective { params, terms })
    }

    fn maximum(&self) -> Result<Decided<Piecewise<Quasi>>> {
        let params = self.params.len();
        let shadow = |set: &Conjunct| set.project_out(params..set.dims()).simplified();
        // The affine cells, and the parameters at which some value is infinitely high or low.
        let (mut affine, mut endless, mut bottomless, mut best) = (Vec::new(), Vec::new(), Vec::new(), None);
        for (space, Term { set, value }) in &self.terms {
            match value.infinity() {
                Some(Infinity::Positive) => endless.extend(shadow(set)),
                Some(Infinity::Negative) => bottomless.extend(shadow(set)),
                Some(Infinity::Undefined) if set.is_empty()? => {}
                Some(Infinity::Undefined) => {
                    return Err(Error::invalid("NaN is neither less nor greater than a number"));
                }
                None if add_affine_cells(value, set, (params == 0).then_some(&mut best), &mut affine)? => {}
                None => return undecided(&self.params, space, std::slice::from_ref(set), value),
            }
        }
        let scale = affine.iter().fold(Int::ONE, |scale, (_, value)| scale.lcm(value.denominator()));
        let mut heights = Vec::new();
        for (set, value) in affine {
            let Some(values) = values_of(set, &value.scaled(&scale.clone().into()), params) else { continue };
            match open_ends(&values, params)?.contains(&(params, Extreme::Greatest)) {
                true => endless.extend(shadow(&values)),
                false => heights.push(values),
            }
        }
        let mut batches =
            vec![Batch::uniform(Space::params(), &endless, &Quasi::infinite(params, Infinity::Positive))?];
        let mut covered = endless.clone();
        for piece in Function::optimum(&heights, params..params + 1, Extreme::Greatest)?.into_pieces() {
            let value = as_quasi(&piece).scaled(&Ratio::new(Int::ONE, scale.clone()));
            let domain = Vec::from_iter(piece.domain.simplified());
            batches.push(Batch::uniform(Space::params(), &subtract(&domain, &endless)?, &value)?);
            covered.extend(domain);
        }
        let lowest = Quasi::infinite(params, Infinity::Negative);
        batches.push(Batch::uniform(Space::params(), &subtract(&bottomless, &covered)?, &lowest)?);
        Piecewise::partial_of_disjoint(self.params.clone(), batches).map(Ok)
    }
}

/// Adds parts of `set` on which `function` is affine, and which hold its maximum; `false` if there are no such.
/// `best`, if given, is a value that the maximum is known to reach.
fn add_affine_cells(
    function: &Quasi,
    set: &Conjunct,
    mut best: Option<&mut Option<Ratio>>,
    affine: &mut Vec<(Conjunct, Polynomial)>,
) -> Result<bool> {
    let (frame, polynomial) = framed(function, set);
    if polynomial.degree() <= 1 {
        affine.push((frame, polynomial));
        return Ok(true);
    }
    let (mut open, mut leaves) = (Vec::from_iter(Cell::whole(&frame, polynomial)?), Vec::new());
    while let Some(cell) = open.pop() {
        budget::check()?;
        let most = if best.is_some() { cell.bounds()?.map(|(_, most)| most) } else { None };
        if let Some(best) = &mut best {
            **best = best.take().max(cell.sample_value());
            if most.is_some() && most < **best {
                continue;
            }
        }
        if cell.polynomial.degree() <= 1 {
            leaves.push((cell, most));
            continue;
        }
        let Some(mut halves) = cell.halves()? else { return Ok(false) };
        // The more promising half goes first, so that its values rule out the other.
        halves.order_by_cached_key(Cell::sample_value);
        open.append(&mut halves);
    }
    leaves.retain(|(_, most)| most.is_none() || best.as_ref().is_none_or(|best| *most >= **best));
    affine.extend(leaves.into_iter().map(|(cell, _)| (cell.points(), cell.polynomial)));
    Ok(true)
}

/// The parameters, each followed by the values on `set` of `form`, which is affine with whole coefficients.
fn values_of(set: Conjunct, form: &Polynomial, params: usize) -> Option<Conjunct> {
    let dims = set.dims();
    let graph = FunctionPiece { domain: set, values: vec![form.as_affine()?] }.graph()?;
    graph.project_out(params..dims).simplified()
}

/// The first value of `piece`.
fn as_quasi(piece: &FunctionPiece) -> Quasi {
    let (floors, columns) = Floors::of(&piece.domain);
    Quasi::new(&floors, Polynomial::from(&piece.values[0].compose(&columns)))
}
