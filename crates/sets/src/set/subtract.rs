//! Set difference.
//!
//! `A - (c1 and … and cn)` is the disjoint union over `k` of `A and c1 and … and c(k-1) and not ck`.
//! The search goes depth first over the disjuncts to remove, the *holes*, and skips a hole
//! that misses the current piece and a constraint that makes no difference there.
//!
//! A. Pitchanathan et al., "FPL: fast Presburger arithmetic through transprecision", OOPSLA 2021.

use std::borrow::Cow;

use super::{Conjunct, without_existentials};
use crate::error::Result;
use crate::num::Row;
use crate::parallel;
use crate::solve::digits::linear;
use crate::solve::{Context, System};
use crate::sorting::Sorting;

/// The points of `minuend` that no hole has, in conjuncts that are not empty.
/// The pieces of one disjunct of the minuend do not overlap.
pub fn subtract(minuend: &[Conjunct], holes: &[Conjunct]) -> Result<Vec<Conjunct>> {
    // Projection is far cheaper inside the minuend, but is then done for each of its disjuncts.
    let is_shared = minuend.len() > 4 && holes.iter().any(|hole| hole.existentials() > 0);
    let shared = if is_shared { Cow::Owned(without_existentials(holes)?) } else { Cow::Borrowed(holes) };
    let pieces = parallel::map(minuend, |set| if holes.contains(set) { Ok(Vec::new()) } else { carve(set, &shared) })?;
    Ok(pieces.into_iter().flatten().collect())
}

/// The same points in conjuncts that are not empty, do not overlap and have no existentials.
pub fn disjoint(disjuncts: &[Conjunct]) -> Result<Vec<Conjunct>> {
    let mut disjuncts = without_existentials(disjuncts)?;
    // A disjunct with few constraints tends to contain others and is cheap to subtract, so it goes first.
    disjuncts.order_by_key(|set| 2 * set.equalities().len() + set.inequalities().len());
    let mut results = Vec::new();
    for index in 0..disjuncts.len() {
        results.append(&mut subtract(&disjuncts[index..=index], &disjuncts[..index])?);
    }
    Ok(results)
}

fn carve(set: &Conjunct, holes: &[Conjunct]) -> Result<Vec<Conjunct>> {
    if let Some(pieces) = linear::difference(set, holes)? {
        return Ok(pieces);
    }
    let mut near = Vec::new();
    for hole in holes.iter().filter(|hole| !hole.obviously_misses(set)) {
        match hole.existentials() {
            0 if set.is_obviously_inside(hole) => return Ok(Vec::new()),
            0 => near.push(Cow::Borrowed(hole)),
            _ => near.extend(projected_inside(hole, set)?.into_iter().map(Cow::Owned)),
        }
    }
    if let Some(rest) = plain_difference(set, &near) {
        let rest = rest.simplified().map(Conjunct::if_rationally_nonempty).transpose()?.flatten();
        return Ok(Vec::from_iter(rest.map(Conjunct::if_nonempty).transpose()?.flatten()));
    }
    let (mut open, mut pieces) = (Vec::from_iter(Context::new(set)?.map(|context| (context, 0))), Vec::new());
    'pieces: while let Some((mut piece, start)) = open.pop() {
        for (index, hole) in near.iter().enumerate().skip(start) {
            if let Some((piece, cuts)) = essential_cuts(&mut piece, hole)? {
                open.extend(outside(piece, cuts)?.into_iter().rev().map(|rest| (rest, index + 1)));
                continue 'pieces;
            }
        }
        if !piece.is_empty()? {
            pieces.extend(restore_existentials(piece, set));
        }
    }
    Ok(pieces)
}

/// The difference, which may be empty, if the holes are at most one half-space and `set` has a witness.
fn plain_difference(set: &Conjunct, holes: &[Cow<Conjunct>]) -> Option<Conjunct> {
    let witness = set.witness()?;
    match holes {
        [] => Some(set.clone()),
        [hole] if let ([], [], [cut]) = (hole.floors(), hole.equalities(), hole.inequalities()) => {
            let mut rest = set.clone();
            rest.add_inequality(cut.complement());
            Some(rest.with_witness(cut.at(witness).is_negative().then(|| witness.clone())))
        }
        _ => None,
    }
}

/// Conjuncts without existentials that agree with `hole` inside `set`.
pub(super) fn projected_inside(hole: &Conjunct, set: &Conjunct) -> Result<Vec<Conjunct>> {
    match hole.clone().with_fewest_existentials()? {
        Some(hole) if hole.existentials() > 0 => hole.intersect(&set.without_existential_rows()).without_existentials(),
        hole => Ok(hole.into_iter().collect()),
    }
}

/// The assumptions of a context that was made from `set`, simplified, in the dimensions of `set`.
fn restore_existentials(piece: Context, set: &Conjunct) -> Option<Conjunct> {
    piece.into_set().project_onto(set.dims()).simplified()
}

/// If `hole` meets `piece`: the piece with the hole's floors, and the half-spaces that bound the hole in it.
fn essential_cuts(piece: &mut Context, hole: &Conjunct) -> Result<Option<(Context, Vec<Row>)>> {
    for row in hole.inequalities().iter().filter(|row| row.width() <= hole.dims()) {
        if !piece.may_admit(row)? {
            return Ok(None);
        }
    }
    let mut piece = piece.clone();
    let system = piece.import(hole)?;
    let mut cuts = cutting_rows(&mut piece, &system)?;
    let mut inside = piece.clone();
    Ok((inside.assume_essential(&mut cuts)? && !inside.is_empty()?).then_some((piece, cuts)))
}

/// The half-spaces of `system` that `piece` may not lie in.
pub(super) fn cutting_rows(piece: &mut Context, system: &System) -> Result<Vec<Row>> {
    let mut cuts = Vec::new();
    for row in system.half_spaces() {
        if !piece.obviously_implies(&row)? {
            cuts.push(row);
        }
    }
    // Cuts through floors go last, so that fewer pieces carry them.
    cuts.order_by_key(|row| row.width() > piece.set().dims());
    Ok(cuts)
}

/// The disjoint parts of `piece` that break one of `cuts`. Each has a rational point.
pub(super) fn outside(mut piece: Context, mut cuts: Vec<Row>) -> Result<Vec<Context>> {
    let mut parts = Vec::new();
    let Some(last) = cuts.pop() else {
        return Ok(parts);
    };
    for cut in cuts {
        let beyond = cut.complement();
        if piece.may_admit(&beyond)? {
            let mut part = piece.clone();
            part.assume(beyond)?;
            parts.push(part);
            if !piece.assume(cut)? {
                return Ok(parts);
            }
        }
    }
    if piece.assume(last.complement())? {
        parts.push(piece);
    }
    Ok(parts)
}
