//! Inclusion, decided without building the difference.
//!
//! The search is led by points. It takes a point of the current piece: if no disjunct of the
//! cover holds it, that is the answer; otherwise that disjunct is cut out of the piece. So no
//! time goes into disjuncts that miss the piece, and a disjunct with existentials is
//! projected only once a point needs it.

use super::Conjunct;
use super::subtract::{cutting_rows, outside, projected_inside};
use crate::error::Result;
use crate::num::Row;
use crate::solve::Context;
use crate::solve::digits::linear;

/// Whether `cover` holds every point of `sets`.
pub fn is_subset(sets: &[Conjunct], cover: &[Conjunct]) -> Result<bool> {
    for set in sets {
        if !is_covered(set, cover)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn is_covered(set: &Conjunct, cover: &[Conjunct]) -> Result<bool> {
    let holds_witness =
        |other: &&Conjunct| set.witness().is_none_or(|point| other.existentials() > 0 || other.obviously_holds(point));
    let mut candidates = cover.iter().filter(holds_witness).peekable();
    if candidates.peek().is_none() {
        return set.is_empty();
    } else if candidates.any(|other| set.is_obviously_inside(other)) {
        return Ok(true);
    } else if let Some(verdict) = linear::is_subset(set, cover)? {
        return Ok(verdict);
    }
    let mut quantified: Vec<&Conjunct> = cover.iter().filter(|other| other.existentials() > 0).collect();
    let mut projected = Vec::new();
    let mut open: Vec<Context> = Context::new(set)?.into_iter().collect();
    while let Some(mut piece) = open.pop() {
        let Some(point) = piece.point()?.map(|point| point.truncated(set.dims())) else { continue };
        if let Some(hole) = cover.iter().chain(&projected).find(|other| other.obviously_holds(&point)) {
            let system = piece.import(hole)?;
            let cuts = cutting_rows(&mut piece, &system)?;
            open.append(&mut outside(piece, cuts)?);
        } else if let Some(index) = position_holding(&quantified, &point)? {
            projected.append(&mut projected_inside(quantified.swap_remove(index), set)?);
            open.push(piece);
        } else {
            return Ok(false);
        }
    }
    Ok(true)
}

fn position_holding(sets: &[&Conjunct], point: &Row) -> Result<Option<usize>> {
    for (index, set) in sets.iter().enumerate() {
        if !set.intersect(&Conjunct::of_point(set.dims(), point)).is_empty()? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}
