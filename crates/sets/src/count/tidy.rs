//! Turns terms on disjoint domains into few pieces with short values.
//!
//! Terms with one value share a piece. A piece joins another whose formula has the same values
//! on it, as a thin piece between two chambers often does. Then the domains are coalesced, and
//! each value is [shortened](super::shorten).

use rustc_hash::FxHashMap;

use super::overlay::Term;
use super::piece::{Formula, Piece};
use super::vanishing::{obviously_vanishes, probes};
use super::{Polynomial, Quasi};
use crate::budget;
use crate::error::Result;
use crate::num::{Ratio, Row};
use crate::set::{Conjunct, coalesce, reading_order};
use crate::solve::Tableau;
use crate::sorting::Sorting;

/// Up to this many pieces, all pairs are compared.
const FEW_PIECES: usize = 400;
/// The work that may go into showing that a piece agrees with another. Giving up only leaves a piece more.
const POLLS_PER_DISJUNCT: u64 = 300;

/// Pieces whose domains are in normal form, in a fixed order. Those that are 0 go, unless it `keeps_zeros`.
pub fn tidy<T: Formula>(terms: Vec<Term<T>>, keeps_zeros: bool) -> Result<Vec<Piece<T>>> {
    let mut inhabited = Vec::with_capacity(terms.len());
    for Term { set, value } in terms {
        if (keeps_zeros || !value.as_summand().is_some_and(Quasi::is_zero))
            && let Some(set) = set.simplified().map(Conjunct::if_nonempty).transpose()?.flatten()
        {
            inhabited.push(Piece { domain: vec![set], value });
        }
    }
    let (mut pieces, mut is_changed) = (Vec::new(), false);
    for Piece { domain, value } in join_agreeing(by_value(inhabited), keeps_zeros)? {
        let Some(shortest) = value.shortest_piece(coalesce(&domain)?)? else { continue };
        is_changed |= shortest.value.functions() != value.functions();
        pieces.push(shortest);
    }
    let count = pieces.len();
    let mut pieces = by_value(pieces);
    if is_changed && pieces.len() > 1 {
        pieces = join_agreeing(pieces, keeps_zeros)?;
    }
    if pieces.len() < count {
        for piece in &mut pieces {
            piece.domain = coalesce(&piece.domain)?;
        }
    }
    pieces.order_by(|a, b| {
        reading_order(&a.domain[0], &b.domain[0]).then_with(|| a.value.functions().cmp(b.value.functions()))
    });
    Ok(pieces)
}

/// Whether `set` holds cubes of every size. Only equal functions agree there.
fn is_roomy(set: &Conjunct) -> Result<bool> {
    let directions = set.system().map_rows(|row| row.linear() - 1);
    Ok(set.floors().is_empty() && set.equalities().is_empty() && Tableau::of(&directions)?.is_some())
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

/// Gives each piece to another that agrees with it, the longest first. Those that are 0 go, unless it `keeps_zeros`.
fn join_agreeing<T: Formula>(mut pieces: Vec<Piece<T>>, keeps_zeros: bool) -> Result<Vec<Piece<T>>> {
    pieces.order_by_cached_key(|piece| piece.value.functions().iter().map(Quasi::size).sum::<usize>());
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
                if !obviously_vanishes(&mine.minus(theirs)?, domain)? {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        let polls = POLLS_PER_DISJUNCT * domain.len() as u64;
        if let Some(summand) = value.as_summand().filter(|_| !keeps_zeros)
            && budget::attempt(polls, || agrees(&[Quasi::plain(summand.dims(), Polynomial::ZERO)]))? == Some(true)
        {
            pieces.remove(index);
            continue;
        }
        if pieces.len() > FEW_PIECES || is_roomy(&domain[0])? {
            continue;
        }
        let partner = || {
            for other in (0..pieces.len()).filter(|&other| other != index) {
                if agrees(pieces[other].value.functions())? {
                    return Ok(Some(other));
                }
            }
            Ok(None)
        };
        if let Some(other) = budget::attempt(polls, partner)?.flatten() {
            let mut domain = pieces.remove(index).domain;
            pieces[other - usize::from(other > index)].domain.append(&mut domain);
        }
    }
    Ok(pieces)
}
