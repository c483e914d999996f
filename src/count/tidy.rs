//! Turns terms on disjoint domains into few pieces with short values.
//!
//! Terms with one value share a piece. A piece joins another whose formula has the same values
//! on it, as a thin piece between two chambers often does. Then the domains are coalesced, and
//! each value loses what its domain makes constant.

use rustc_hash::FxHashMap;

use super::overlay::Term;
use super::piecewise::{Formula, Piece};
use super::vanishing::{probes, vanishes};
use super::{Polynomial, Quasi};
use crate::budget;
use crate::error::Result;
use crate::num::{Int, Ratio, Row};
use crate::set::{Conjunct, coalesce};
use crate::solve::Context;

/// How many slices of a conjunct a comparison of two values may look at.
const SLICES: usize = 16;
/// Up to this many pieces, all pairs are compared.
const FEW_PIECES: usize = 400;
/// Up to this many floors in a value, each is examined on the domain.
const FEW_FLOORS: usize = 16;

/// Pieces whose domains are in normal form, in a fixed order.
pub fn tidy<T: Formula>(terms: Vec<Term<T>>) -> Result<Vec<Piece<T>>> {
    let mut inhabited = Vec::with_capacity(terms.len());
    for Term { set, value } in terms {
        if !value.as_summand().is_some_and(Quasi::is_zero)
            && let Some(set) = set.simplified().map(Conjunct::inhabited).transpose()?.flatten()
        {
            inhabited.push(Piece { domain: vec![set], value });
        }
    }
    let mut pieces = Vec::new();
    for Piece { domain, value } in join_agreeing(by_value(inhabited))? {
        let domain = coalesce(&domain)?;
        pieces.push(Piece { value: value.try_map(|function| shortest_on(function, &domain))?, domain });
    }
    let count = pieces.len();
    let mut pieces = by_value(pieces);
    if pieces.len() < count {
        for piece in &mut pieces {
            piece.domain = coalesce(&piece.domain)?;
        }
    }
    pieces.sort_by(|a, b| {
        a.domain[0].system().cmp(b.domain[0].system()).then_with(|| a.value.functions().cmp(b.value.functions()))
    });
    Ok(pieces)
}

/// One piece for each value.
fn by_value<T: Formula>(pieces: Vec<Piece<T>>) -> Vec<Piece<T>> {
    if pieces.len() < 2 {
        return pieces;
    }
    let mut known = FxHashMap::default();
    let first_alike =
        pieces.iter().enumerate().map(|(index, piece)| *known.entry(piece.value.functions()).or_insert(index));
    let firsts: Vec<usize> = first_alike.collect();
    let mut groups: Vec<Option<Piece<T>>> = pieces.iter().map(|_| None).collect();
    for (mut piece, first) in pieces.into_iter().zip(firsts) {
        match &mut groups[first] {
            Some(group) => group.domain.append(&mut piece.domain),
            vacant => *vacant = Some(piece),
        }
    }
    groups.into_iter().flatten().collect()
}

/// Drops the pieces that are 0, and gives each piece to another that agrees with it, the longest first.
fn join_agreeing<T: Formula>(mut pieces: Vec<Piece<T>>) -> Result<Vec<Piece<T>>> {
    pieces.sort_by_cached_key(|piece| piece.value.functions().iter().map(Quasi::size).sum::<usize>());
    for index in (0..pieces.len()).rev() {
        budget::check()?;
        let Piece { domain, value } = &pieces[index];
        let points: Vec<Row> = domain.iter().flat_map(probes).collect();
        let values: Vec<Vec<Ratio>> =
            value.functions().iter().map(|f| points.iter().map(|point| f.at(point)).collect()).collect();
        let agrees = |theirs: &[Quasi]| {
            let pairs = || value.functions().iter().zip(theirs);
            let fits = |((mine, theirs), values): ((&Quasi, &Quasi), &Vec<Ratio>)| {
                mine.infinity() == theirs.infinity()
                    && points.iter().zip(values).all(|(point, value)| theirs.at(point) == *value)
            };
            if theirs.len() != values.len() || !pairs().zip(&values).all(fits) {
                return Ok(false);
            }
            for (mine, theirs) in pairs().filter(|(mine, theirs)| mine != theirs) {
                if !vanishes_throughout(&mine.minus(theirs)?, domain)? {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        if let Some(summand) = value.as_summand()
            && agrees(&[Quasi::plain(summand.dims(), Polynomial::ZERO)])?
        {
            pieces.remove(index);
            continue;
        }
        for other in (0..pieces.len()).filter(|&other| other != index && pieces.len() <= FEW_PIECES) {
            if agrees(pieces[other].value.functions())? {
                let mut domain = pieces.remove(index).domain;
                pieces[other - usize::from(other > index)].domain.append(&mut domain);
                break;
            }
        }
    }
    Ok(pieces)
}

fn vanishes_throughout(function: &Quasi, domain: &[Conjunct]) -> Result<bool> {
    for set in domain {
        if !vanishes(function, set, SLICES)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// A function that is no longer than `function`, and equal to it on `domain`.
fn shortest_on(function: &Quasi, domain: &[Conjunct]) -> Result<Quasi> {
    let Some((first, others)) = domain.split_first() else { return Ok(function.clone()) };
    let mut best = function.clone();
    let mut consider = |change: &dyn Fn(&Quasi) -> Result<Quasi>| -> Result<()> {
        let changed = change(&best)?;
        if changed.size() < best.size() && (others.is_empty() || vanishes_throughout(&changed.minus(&best)?, others)?) {
            best = changed;
        }
        Ok(())
    };
    if !first.equalities().is_empty() {
        consider(&|best| first.equalities().iter().try_fold(best.clone(), |best, row| best.on_hyperplane(row)))?;
        for equality in first.equalities() {
            consider(&|best| best.on_hyperplane(equality))?;
        }
    }
    if (1..=FEW_FLOORS).contains(&function.floors().len()) {
        consider(&|best| without_fixed_floors(best, first))?;
        consider(&with_linear_halves)?;
    }
    Ok(best)
}

/// Replaces each floor that has one value or one remainder on `set`.
fn without_fixed_floors(function: &Quasi, set: &Conjunct) -> Result<Quasi> {
    let mut polynomial = function.polynomial().clone();
    let points = probes(set);
    for (index, floor) in function.floors().iter().enumerate().rev() {
        let column = function.dims() + index;
        for form in [Row::var(column), floor.remainder(column)] {
            let measure = function.with_polynomial((&form).into());
            let Some(value) = points.first().map(|point| measure.at(point).floor()) else { continue };
            if points.iter().all(|point| measure.at(point).floor() == value) && is_always(&measure, &value, set)? {
                polynomial = polynomial.eliminated(column, &(form - &value))?;
                break;
            }
        }
    }
    Ok(function.with_polynomial(polynomial))
}

/// Whether `form`, which is affine in its floors with whole coefficients, has this value throughout `set`.
fn is_always(form: &Quasi, value: &Int, set: &Conjunct) -> Result<bool> {
    let mut set = set.clone();
    let (Some(row), Some(mut context)) = (form.within(&mut set).as_affine(), Context::new(&set)?) else {
        return Ok(false);
    };
    Ok(context.implies(&(&row - value))? && context.implies(&(-row + value))?)
}

/// Removes the powers of each `floor(e/2)`, since its remainder is its own square.
fn with_linear_halves(function: &Quasi) -> Result<Quasi> {
    let mut polynomial = function.polynomial().clone();
    for (index, floor) in function.floors().iter().enumerate().rev().filter(|(_, floor)| floor.denominator == 2) {
        let column = function.dims() + index;
        let powers = polynomial.coefficients(column);
        if powers.len() > 2 {
            let at = |remainder| {
                Polynomial::quotient(&(&floor.numerator - remainder), &floor.denominator).plugged_into(&powers)
            };
            let (even, odd) = (at(0)?, at(1)?);
            polynomial = (odd - &even).times(&(&floor.remainder(column)).into())? + &even;
        }
    }
    Ok(function.with_polynomial(polynomial))
}
