//! Upper and lower bounds on a quasi-polynomial over the last dimensions of its domain.
//!
//! The bound is the maximum of a list of *candidates*, at first just the function. A *factor* is a
//! group of variables that no constraint links to the others. The factors are eliminated one at a time:
//! in each chamber, each candidate is replaced by its [Bernstein](super::bernstein) coefficients over
//! the factor, and those that another dominates are dropped. The bound is *tight* if each candidate
//! that is left is the value at an integer vertex.
//!
//! Without parameters, the part of the domain with the worst bound is bisected until that bound is
//! attained.

use rustc_hash::FxHashSet;

use super::bernstein::{Generator, expand, is_obviously_non_negative};
use super::chambers::{Chambers, Vertex};
use super::fibration::{Fibration, base_of_images, base_of_pairs};
use super::fibres::{Fibres, Layout};
use super::fold::sign_of;
use super::overlay::{Overlay, Term};
use super::piece::Formula;
use super::piecewise::{Batch, Piecewise, cells};
use super::polynomial::Monomial;
use super::vanishing::probes;
use super::{Fold, Infinity, Polynomial, Quasi};
use crate::budget;
use crate::error::{Error, Result};
use crate::num::{Int, Ratio, Row};
use crate::set::{Conjunct, Extreme, Params, Union};
use crate::solve::{Context, Generators};
use crate::sorting::Sorting;

/// The most Bernstein coefficients of one expansion.
const MAX_COEFFICIENTS: usize = 500_000;
/// How often a domain without parameters may be bisected in search of a tight bound.
const MAX_BISECTIONS: usize = 200;
/// The same while the bound is infinite, which bisection seldom changes.
const MAX_UNBOUNDED_BISECTIONS: usize = 12;

/// One of the values whose maximum is an upper bound.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    value: Quasi,
    /// Whether the function may stay below it.
    is_loose: bool,
}

type Candidates = Vec<Candidate>;

/// A bound, and whether it is known to be attained.
pub type Bound = (Piecewise<Fold>, bool);

impl Piecewise<Quasi> {
    /// A bound over the variables that [`Piecewise::sum`] sums over.
    pub fn bound(&self, extreme: Extreme) -> Result<Bound> {
        let (fold, is_tight) = bound(self.params().clone(), &self.fibrations(), extreme, self.is_partial())?;
        Ok((fold.remembering(&self.remembered().reshaped(base_of_pairs)), is_tight))
    }
}

impl Piecewise<Fold> {
    /// A bound over a set, or at each element a bound over its images under a map.
    pub fn bound_over(&self, union: &Union) -> Result<Bound> {
        let (params, fibrations) = self.pulled_back(union)?;
        let (fold, is_tight) =
            bound(params, &fibrations, self.extreme().unwrap_or(Extreme::Greatest), self.is_partial())?;
        Ok((fold.remembering(&union.known_spaces().reshaped(base_of_images)), is_tight))
    }
}

/// A lower bound is the negative of an upper bound on the negative.
fn bound<T: Formula>(params: Params, fibrations: &[Fibration<T>], extreme: Extreme, is_partial: bool) -> Result<Bound> {
    let sign = sign_of(extreme);
    let mut batches = Vec::new();
    for Fibration { base, domain, value } in fibrations {
        let outer = params.len() + base.len();
        for set in cells(domain)? {
            for function in value.functions().iter().map(|function| function.scaled(&sign)) {
                let terms = if outer == 0 { maximum(&set, &function)? } else { estimate(&set, &function, outer)? };
                batches.push(Batch { space: base.clone(), terms, may_overlap: true });
            }
        }
    }
    let overlay = Overlay { combine: &|a: &Candidates, b| Ok([&a[..], b].concat()), is_neutral_on: &|_, _| Ok(false) };
    let (mut folds, mut is_tight) = (Vec::new(), true);
    for Batch { space, terms, .. } in Batch::by_space(batches) {
        let mut results = Vec::new();
        for Term { set, value } in overlay.of(terms)? {
            let Some(set) = set.if_nonempty()? else { continue };
            let candidates = undominated(value, &set)?;
            is_tight &= candidates.iter().all(|candidate| !candidate.is_loose);
            let values = candidates.iter().map(|candidate| candidate.value.scaled(&sign));
            results.push(Term { set, value: Fold::new(extreme, values.collect()) });
        }
        folds.push(Batch { space, terms: results, may_overlap: false });
    }
    Ok((Piecewise::tidied(params, folds, is_partial)?, is_tight))
}

/// Upper bounds on `function` over all but the first `outer` dimensions of `set`. Their domains may overlap.
fn estimate(set: &Conjunct, function: &Quasi, outer: usize) -> Result<Vec<Term<Candidates>>> {
    if function.infinity() == Some(Infinity::Undefined) {
        return Err(Error::invalid("NaN has no bound"));
    }
    if !(outer..set.dims()).any(|dim| function.uses(dim)) {
        let value = vec![Candidate { value: function.embedded(outer, |dim| dim)?, is_loose: false }];
        let shadow = cells(&Vec::from_iter(set.project_out(outer..set.dims()).simplified()))?;
        return Ok(shadow.into_iter().map(|set| Term { set, value: value.clone() }).collect());
    }
    let (layout, fibres) = Layout::of(set, function, outer)?;
    let Some(fibres) = fibres.normalized(&layout, true)? else { return Ok(Vec::new()) };
    let whole = Candidate { value: Quasi::plain(fibres.set.dims(), fibres.weight.clone()), is_loose: false };
    let (mut open, mut terms) = (vec![(fibres, vec![whole])], Vec::new());
    while let Some((fibres, candidates)) = open.pop() {
        budget::check()?;
        if !fibres.variables.is_empty() {
            open.append(&mut bound_one_factor(&fibres, &candidates, &layout)?);
        } else if let Some(set) = layout.domain(&fibres) {
            let on_outer = |Candidate { value, is_loose }| {
                let infinite = value.infinity().map(|infinity| Ok(Quasi::infinite(outer, infinity)));
                Ok(Candidate { value: infinite.unwrap_or_else(|| layout.function(value.polynomial()))?, is_loose })
            };
            terms.push(Term { set, value: candidates.into_iter().map(on_outer).collect::<Result<_>>()? });
        }
    }
    Ok(terms)
}

/// The cases that are left once the candidates are bounded over one factor. A factor that holds a line,
/// or has no finite bound and spans several orthants, is only cut in two.
fn bound_one_factor(fibres: &Fibres, candidates: &[Candidate], layout: &Layout) -> Result<Vec<(Fibres, Candidates)>> {
    let variables = next_factor(fibres, candidates);
    let (polyhedron, others) = fibres.split_off(&variables, layout)?;
    let Generators { rays, lines, .. } = Generators::of(variables.len(), &polyhedron.recession_cone())?;
    let halves = |fibres: &Fibres, cut: Row| {
        let half = |side| fibres.without(&[], [fibres.set.inequalities(), &[side]].concat(), Polynomial::ZERO);
        [cut.complement(), cut].map(|side| (half(side), candidates.to_vec()))
    };
    if let Some(axis) = lines.first().and_then(Row::last) {
        return Ok(halves(fibres, Row::var(variables[axis])).into());
    }
    let (Chambers { chambers, vertices, .. }, mut cases) = (polyhedron.chambers()?, Vec::new());
    for chamber in chambers {
        let mut case = fibres.without(&variables, [&chamber.walls[..], &others].concat(), Polynomial::ZERO);
        let Some(set) = case.set.if_nonempty()? else { continue };
        let mut generators = Vec::new();
        for vertex in chamber.vertices.iter().map(|&vertex| vertex_generator(&vertices[vertex])) {
            generators.extend((!generators.contains(&vertex)).then_some(vertex));
        }
        generators.extend(rays.iter().map(|ray| Generator::of_row(ray, 0..variables.len())));
        let mut bounds = Vec::new();
        for candidate in candidates {
            bounds.append(&mut candidate.expanded(&variables, &generators, &set)?);
        }
        if !rays.is_empty()
            && bounds.iter().any(|bound| bound.value.infinity().is_some())
            && let Some(column) = column_of_both_signs(candidates, &fibres.set)?
        {
            return Ok(halves(fibres, Row::var(column)).into());
        }
        let bounds = undominated(bounds, &set)?;
        case.set = set;
        cases.push((case, bounds));
    }
    Ok(cases)
}

/// The factor that shares terms of the candidates with the fewest other variables. Each of those may
/// double the candidates, so this is the minimum degree order of variable elimination.
fn next_factor(fibres: &Fibres, candidates: &[Candidate]) -> Vec<usize> {
    let terms = candidates.iter().flat_map(|candidate| candidate.value.polynomial().terms());
    let monomials: FxHashSet<&Monomial> = terms.map(|(monomial, _)| monomial).collect();
    let neighbours = |factor: &Vec<usize>| {
        let is_inside = |column: &u32| factor.contains(&(*column as usize));
        let columns = monomials.iter().filter(|monomial| monomial.iter().any(is_inside)).flat_map(|it| it.iter());
        let others = columns.filter(|&column| !is_inside(column) && fibres.variables.contains(&(*column as usize)));
        others.collect::<FxHashSet<_>>().len()
    };
    let mut factors: Vec<Vec<usize>> = Vec::new();
    for &variable in &fibres.variables {
        if !factors.iter().any(|factor| factor.contains(&variable)) {
            factors.push(fibres.factor_of(variable));
        }
    }
    factors.into_iter().min_by_key(neighbours).unwrap_or_default()
}

/// A column of the candidates that takes both signs on `set`. Within an orthant more coefficients have a known sign.
fn column_of_both_signs(candidates: &[Candidate], set: &Conjunct) -> Result<Option<usize>> {
    let Some(mut context) = Context::new(set)? else { return Ok(None) };
    for column in
        (0..set.dims()).rev().filter(|&column| candidates.iter().any(|candidate| candidate.value.uses(column)))
    {
        if context.admits(&Row::var(column))? && context.admits(&Row::var(column).complement())? {
            return Ok(Some(column));
        }
    }
    Ok(None)
}

fn vertex_generator(vertex: &Vertex) -> Generator {
    let coordinates = vertex.coordinates.iter().map(|row| Polynomial::quotient(row, &vertex.cone.index));
    Generator { coordinates: coordinates.collect(), is_vertex: true }
}

impl Candidate {
    /// Candidates without `variables` that bound this one, where the other columns lie in `set`.
    fn expanded(&self, variables: &[usize], generators: &[Generator], set: &Conjunct) -> Result<Candidates> {
        let Some(coefficients) = expand(self.value.polynomial(), variables, generators, MAX_COEFFICIENTS)? else {
            return Err(Error::too_large(format!(
                "the bound needs more than {MAX_COEFFICIENTS} Bernstein coefficients"
            )));
        };
        let is_integer_vertex = |generator: &Generator| {
            generator.is_vertex && generator.coordinates.iter().all(|coordinate| coordinate.denominator().is_one())
        };
        let mut candidates = Vec::new();
        for (chosen, coefficient) in coefficients {
            let value = self.value.with_polynomial(coefficient);
            if chosen.iter().all(|&index| generators[index].is_vertex) {
                let is_attained = match chosen.first() {
                    Some(&first) => chosen.last() == Some(&first) && is_integer_vertex(&generators[first]),
                    None => generators.iter().any(is_integer_vertex),
                };
                candidates.push(Candidate { value, is_loose: self.is_loose || !is_attained });
            } else if !is_obviously_non_negative(&value.negated(), set)? {
                return Ok(vec![Candidate { value: Quasi::infinite(set.dims(), Infinity::Positive), is_loose: true }]);
            }
        }
        Ok(candidates)
    }

    /// Sorts candidates by their value at `point`.
    fn rank(&self, point: &Row) -> (i32, Ratio) {
        (self.value.infinity().map_or(0, Infinity::sign), self.value.at(point))
    }
}

/// The candidates that no other is shown to reach throughout `set`. Of two that are equal there, a
/// tight one stays. Values at a few points rule out most pairs before the costly test of a sign.
fn undominated(mut candidates: Candidates, set: &Conjunct) -> Result<Candidates> {
    candidates.put_in_order();
    candidates.dedup_by(|loose, tight| loose.value == tight.value);
    let points = probes(set);
    let ranks = |candidate: &Candidate| points.iter().map(|point| candidate.rank(point)).collect::<Vec<_>>();
    let mut ranked: Vec<_> = candidates.into_iter().map(|candidate| (ranks(&candidate), candidate)).collect();
    ranked.order_by(|(a, x), (b, y)| x.is_loose.cmp(&y.is_loose).then_with(|| b.cmp(a)));
    for index in (0..ranked.len()).rev() {
        budget::check()?;
        let (ranks, candidate) = &ranked[index];
        for (other, (theirs, rival)) in ranked.iter().enumerate() {
            let is_infinite = rival.value.infinity().or(candidate.value.infinity()).is_some();
            if other != index
                && theirs.iter().zip(ranks).all(|(theirs, mine)| theirs >= mine)
                && (is_infinite || is_obviously_non_negative(&rival.value.minus(&candidate.value)?, set)?)
            {
                ranked.remove(index);
                break;
            }
        }
    }
    Ok(ranked.into_iter().map(|(_, candidate)| candidate).collect())
}

/// An upper bound over all dimensions of `set`, by branch and bound. Its values are constants.
fn maximum(set: &Conjunct, function: &Quasi) -> Result<Vec<Term<Candidates>>> {
    let (origin, step) = (Row::zero(), Ratio::from(function.polynomial().denominator().clone()));
    let order = |candidate: &Candidate| (candidate.rank(&origin), !candidate.is_loose);
    let (mut parts, mut fresh, mut bisections) = (Vec::<(Candidate, Conjunct)>::new(), vec![set.clone()], 0);
    loop {
        for set in fresh {
            let Some(set) = set.if_nonempty()? else { continue };
            let mut candidates: Candidates =
                estimate(&set, function, 0)?.into_iter().flat_map(|term| term.value).collect();
            for Candidate { value, .. } in &mut candidates {
                // The function's values are multiples of `1 / step`.
                let rounded = Ratio::from((value.at(&origin) * &step).floor()) / &step;
                *value = value.with_polynomial(Polynomial::constant(rounded));
            }
            let seen = probes(&set).into_iter().filter(|_| function.infinity().is_none());
            candidates.extend(
                seen.map(|point| Candidate { value: Quasi::constant(0, function.at(&point)), is_loose: false }),
            );
            parts.extend(candidates.into_iter().max_by_key(order).map(|best| (best, set)));
        }
        parts.order_by_cached_key(|(best, _)| order(best));
        let Some((best, set)) = parts.pop() else { return Ok(Vec::new()) };
        bisections += 1;
        let limit = if best.value.infinity().is_some() { MAX_UNBOUNDED_BISECTIONS } else { MAX_BISECTIONS };
        let cut = if best.is_loose && bisections <= limit { bisection(&set)? } else { None };
        let Some(cut) = cut else {
            return Ok(vec![Term { set: Conjunct::universe(0), value: vec![best] }]);
        };
        fresh = vec![set.clone(), set];
        fresh[0].add_inequality(cut.complement());
        fresh[1].add_inequality(cut);
    }
}

/// A half-space that cuts across the widest dimension of `set`; `None` if there is only one point.
fn bisection(set: &Conjunct) -> Result<Option<Row>> {
    let Some(mut tableau) = set.tableau()? else { return Ok(None) };
    let mut cuts = Vec::new();
    for form in (0..set.dims()).map(Row::var) {
        let far_from = |end: &Int| end.abs() * 8 + 16;
        cuts.push(match tableau.integer_range(&form)? {
            (Some(least), Some(most)) if least >= most => continue,
            (Some(least), Some(most)) => ((false, &most - &least), form - &(least + most).div_floor(&2.into()) - 1),
            (Some(least), None) => ((true, -least.abs()), form - &(far_from(&least) + least)),
            (None, Some(most)) => ((true, -most.abs()), form + &(far_from(&most) - most)),
            (None, None) => ((true, Int::ONE), form),
        });
    }
    Ok(cuts.into_iter().max().map(|(_, cut)| cut))
}
