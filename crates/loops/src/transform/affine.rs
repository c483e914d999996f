//! Transformations that give the same loops other functions.

use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::Union;

use super::loops::Named;
use super::nest::{edit, forget_claims, locate};
use crate::forms::{on_times, whole_spaces};
use crate::tree::{Band, Member, Tree};

/// The function that is `form` of the values of `members`.
fn combined(members: &[&Member], form: Row) -> Result<Union> {
    let band = Band::of(members.iter().copied().cloned().collect());
    band.times_of(&whole_spaces(&members[0].schedule.domain()))?.then(&on_times(members.len(), form, &Int::ONE))
}

/// The levels of two loops of one nest, the outer one first.
fn levels(tree: &Tree, a: &Named, b: &Named) -> Result<(usize, usize)> {
    let ((nest, first), (other_nest, second)) = (locate(tree, a.place), locate(tree, b.place));
    let both = format!("`{}` and `{}`", a.name, b.name);
    if nest == other_nest && first == second {
        return Err(Error::invalid(format!("{both} are the same loop")));
    }
    if nest == other_nest {
        return Ok((first.min(second), first.max(second)));
    }
    match [(a, b), (b, a)].into_iter().find(|(outer, inner)| outer.place.encloses(inner.place)) {
        Some((outer, _)) => Err(Error::invalid(format!("{both} are not perfectly nested")).with_help(format!(
            "give the other statements their own loops first: `distribute(..., \"{}\")`",
            outer.name
        ))),
        None => Err(Error::invalid(format!("neither of {both} is inside the other"))),
    }
}

pub fn interchange(tree: &Tree, a: &Named, b: &Named) -> Result<Tree> {
    let (outer, inner) = levels(tree, a, b)?;
    edit(tree, a.place, |nest, _| {
        if !nest.permutes(outer, inner) {
            nest.forget_flags(outer, inner);
        }
        let (before, after) = nest.levels.split_at_mut(inner);
        std::mem::swap(&mut before[outer].member, &mut after[0].member);
        std::mem::swap(&mut before[outer].loop_type, &mut after[0].loop_type);
        Ok(())
    })
}

pub fn skew(tree: &Tree, target: &Named, by: &Named, factor: &Int) -> Result<Tree> {
    let is_by_outer = by.place.encloses(target.place);
    let inner = if is_by_outer { None } else { Some(levels(tree, target, by)?.1) };
    edit(tree, target.place, |nest, level| {
        let form = Row::var(0) + Row::var(1).scaled(factor);
        nest.levels[level].member.schedule = combined(&[&target.place.member, &by.place.member], form)?;
        // A loop outside the band has the distance 0 for all pairs that the flags speak of.
        let outer = level.checked_sub(target.place.depth.saturating_sub(by.place.depth));
        let shares_band = match inner {
            Some(inner) => nest.permutes(level, inner),
            None => outer.is_some_and(|outer| nest.permutes(outer, level)),
        };
        if shares_band && (by.place.member.coincident || !factor.is_negative()) {
            nest.levels[level].member.coincident &= by.place.member.coincident;
        } else if shares_band || inner.is_some() {
            nest.forget_flags(level, inner.unwrap_or(level));
        }
        Ok(())
    })
}

pub fn shift(tree: &Tree, target: &Named, delay: &Int) -> Result<Tree> {
    edit(tree, target.place, |nest, level| {
        let schedule = &target.place.member.schedule;
        let is_moved = |statement: Option<&_>| target.statement.is_none() || statement == target.statement.as_ref();
        let chosen = |moved| schedule.filter_map(|it| (is_moved(it.space().input()) == moved).then(|| it.clone()));
        let delayed = chosen(true).then(&on_times(1, Row::var(0) + delay, &Int::ONE))?;
        nest.levels[level].member.schedule = delayed.union(&chosen(false));
        if !target.place.statements().all(|statement| is_moved(Some(statement))) {
            nest.forget_flags(level, nest.levels.len() - 1);
            forget_claims(&mut nest.body);
        }
        Ok(())
    })
}

pub fn reverse(tree: &Tree, target: &Named) -> Result<Tree> {
    edit(tree, target.place, |nest, level| {
        nest.levels[level].member.schedule = combined(&[&target.place.member], -Row::var(0))?;
        if !target.place.member.coincident {
            nest.forget_flags(level, level);
        }
        Ok(())
    })
}

/// In a permutable band no distance is negative. So where their sum is 0 each of them is, and the
/// loops inside the wavefront are parallel.
///
/// L. Lamport, "The parallel execution of DO loops", Communications of the ACM 17(2), 1974.
pub fn wavefront(tree: &Tree, a: &Named, b: &Named) -> Result<Tree> {
    let (outer, inner) = levels(tree, a, b)?;
    edit(tree, a.place, |nest, _| {
        let members: Vec<&Member> = nest.levels[outer..=inner].iter().map(|level| &level.member).collect();
        let sum = combined(&members, Row::from_coefficients(vec![Int::ONE; members.len()]))?;
        if !nest.permutes(outer, inner) {
            nest.forget_flags(outer, inner);
        }
        nest.levels[outer].member = Member { schedule: sum, coincident: false };
        nest.levels[outer + 1..=inner].iter_mut().for_each(|level| level.member.coincident = true);
        nest.split_before(outer + 1);
        Ok(())
    })
}

pub fn parallelize(tree: &Tree, target: &Named) -> Result<Tree> {
    edit(tree, target.place, |nest, level| {
        // In a permutable band the flag would also speak of pairs that the outer members carry.
        if !std::mem::replace(&mut nest.levels[level].member.coincident, true) {
            nest.split_before(level);
        }
        Ok(())
    })
}
