//! How fast a function grows: its degree and its leading terms.
//!
//! Each `floor(e/d)` is `(e - r)/d` for a remainder `r`, which is bounded. That makes a quasi-polynomial a
//! polynomial in the dimensions whose coefficients are periodic. Its leading terms are those of the highest degree
//! that do not add up to 0 on the piece. Where an equality ties the dimensions, as `n = m + 1` does in
//! `n^2 - m^2`, they show only once it is put in.

use super::counts::agree;
use super::fold_values::where_ahead;
use super::partial::zero;
use super::piece::{Formula, Piece};
use super::piecewise::{Batch, Piecewise, cells};
use super::{Floors, Fold, Polynomial, Quasi, Quotient};
use crate::budget;
use crate::error::{Error, Result};
use crate::fallible::try_all;
use crate::num::Row;
use crate::set::{Conjunct, intersect, open_ends};

/// The work that may go into showing that a candidate of a fold does not matter. Giving up keeps it.
const POLLS_PER_CANDIDATE: u64 = 50_000;

/// The leading terms of a function on a part of its piece.
#[derive(Clone)]
struct Lead {
    domain: Vec<Conjunct>,
    terms: Quasi,
    /// `None` for the function 0, and for an infinity.
    degree: Option<i64>,
}

/// The leading terms of `function` on `domain`, in parts that do not overlap.
fn leads(function: &Quasi, domain: &[Conjunct]) -> Result<Vec<Lead>> {
    let whole = lead(function, domain, &Conjunct::universe(function.dims()))?;
    if domain.iter().all(|set| set.equalities().is_empty()) {
        return Ok(vec![whole]);
    }
    let mut parts = Vec::new();
    for set in cells(domain)? {
        parts.push(lead(function, std::slice::from_ref(&set), &set)?);
    }
    Ok(if parts.iter().any(|part| part.degree >= whole.degree) { vec![whole] } else { parts })
}

/// The leading terms on `domain`, once the equalities of `ties`, which hold there, are put in.
fn lead(function: &Quasi, domain: &[Conjunct], ties: &Conjunct) -> Result<Lead> {
    let lead = |terms, degree| Ok(Lead { domain: domain.to_vec(), terms, degree });
    if function.infinity().is_some() {
        return lead(function.clone(), None);
    }
    let (dims, mut frame) = (function.dims(), ties.clone());
    let polynomial = function.within(&mut frame);
    // The value of each column, in columns in which a floor's place is taken by its remainder.
    let mut values: Vec<Polynomial> = (0..dims).map(Polynomial::var).collect();
    for (column, floor) in frame.floor_columns() {
        let exact = Polynomial::quotient(&floor.numerator, &floor.denominator).composed(&values)?;
        values.push(exact - &Polynomial::quotient(&Row::var(column), &floor.denominator));
    }
    for equality in frame.equalities() {
        let row = Polynomial::from(equality).composed(&values)?.as_affine().unwrap_or_default();
        if let Some(dim) = row.last_before(dims) {
            values = values.into_iter().map(|value| value.eliminated(dim, &row)).collect::<Result<_>>()?;
        }
    }
    let polynomial = polynomial.composed(&values)?;
    let (floors, rows) = Floors::of(&frame);
    let mut meanings: Vec<Polynomial> = (0..dims).map(Polynomial::var).collect();
    meanings.extend(frame.floor_columns().map(|(column, it)| Polynomial::from(&it.remainder(column).compose(&rows))));
    for degree in (0..=polynomial.degree_in(|column| column < dims)).rev() {
        let mut terms = polynomial.terms().to_vec();
        terms.retain(|(monomial, _)| monomial.iter().filter(|&&column| (column as usize) < dims).count() == degree);
        let terms = Polynomial::from_terms(terms, polynomial.denominator().clone());
        let terms = Quasi::new(&floors, terms.composed(&meanings)?);
        if !agree(&terms, &zero(dims), domain)? {
            return lead(terms, Some(degree as i64));
        }
    }
    lead(zero(dims), None)
}

/// The degree of `function` on `domain`; `None` if it is 0 there.
fn degree(function: &Quasi, domain: &[Conjunct]) -> Result<Option<i64>> {
    if let Some(infinity) = function.infinity() {
        return Err(Error::invalid(format!("the function has the value {infinity}, which has no degree"))
            .with_help("restrict it to where it is finite, as in `Q * S`"));
    }
    Ok(leads(function, domain)?.iter().filter_map(|lead| lead.degree).max())
}

/// For each way to choose the leading terms of all `functions`, the part of `domain` that has them.
fn joint_leads(functions: &[Quasi], domain: &[Conjunct]) -> Result<Vec<Piece<Vec<Lead>>>> {
    let mut choices = vec![Piece { domain: domain.to_vec(), value: Vec::new() }];
    for function in functions {
        let leads = leads(function, domain)?;
        for choice in std::mem::take(&mut choices) {
            for lead in &leads {
                let mut domain = choice.domain.clone();
                if leads.len() > 1 {
                    domain = intersect(&domain, &lead.domain)?;
                }
                if !try_all(&domain, Conjunct::is_empty)? {
                    choices.push(Piece { domain, value: [&choice.value[..], std::slice::from_ref(lead)].concat() });
                }
            }
        }
    }
    Ok(choices)
}

impl<T: Formula> Piecewise<T> {
    /// The function whose pieces have the leading terms of the functions that `chosen` picks in each.
    fn with_leading_terms(&self, chosen: fn(&Piece<T>) -> Result<Vec<Quasi>>) -> Result<Self> {
        let mut batches = Vec::new();
        for part in self.parts() {
            for piece in &part.pieces {
                for Piece { domain, value } in joint_leads(&chosen(piece)?, &piece.domain)? {
                    let formula = piece.value.with_functions(value.into_iter().map(|lead| lead.terms).collect());
                    batches.push(Batch::uniform(part.space.clone(), &domain, &formula)?);
                }
            }
        }
        self.rebuilt(self.params().clone(), batches)
    }

    /// The highest degree among the functions that `chosen` picks in each piece.
    fn highest_degree(&self, chosen: fn(&Piece<T>) -> Result<Vec<Quasi>>) -> Result<Option<i64>> {
        let mut highest = None;
        for piece in self.pieces() {
            for function in chosen(piece)? {
                highest = highest.max(degree(&function, &piece.domain)?);
            }
        }
        Ok(highest)
    }
}

impl Piecewise<Quasi> {
    /// The highest total degree of any piece; `None` if all values are 0.
    pub fn degree(&self) -> Result<Option<i64>> {
        self.highest_degree(|piece| Ok(vec![piece.value.clone()]))
    }

    /// Each piece's terms of the highest degree.
    pub fn leading(&self) -> Result<Self> {
        self.with_leading_terms(|piece| Ok(vec![piece.value.clone()]))
    }
}

impl Piecewise<Fold> {
    /// The highest degree of a candidate that may decide how it grows; `None` if all values are 0.
    pub fn degree(&self) -> Result<Option<i64>> {
        self.highest_degree(deciding_candidates)
    }

    /// The fold of the leading terms of those candidates.
    pub fn leading(&self) -> Result<Self> {
        self.with_leading_terms(deciding_candidates)
    }
}

/// The candidates, less those that are known to beat the others nowhere, or only in a bounded part of an endless piece.
fn deciding_candidates(Piece { domain, value }: &Piece<Fold>) -> Result<Vec<Quasi>> {
    let is_used = |dim: usize| value.functions().iter().any(|candidate| candidate.uses(dim));
    let is_bounded = |set: &Conjunct| Ok(!open_ends(set, 0)?.iter().any(|(dim, _)| is_used(*dim)));
    let (mut candidates, is_endless) = (value.functions().to_vec(), !try_all(domain, is_bounded)?);
    for index in (0..candidates.len()).rev() {
        let mut others = candidates.clone();
        let candidate = others.remove(index);
        if others.is_empty() {
            break;
        }
        let rivals = value.with_functions(others.clone());
        let is_idle_on = |set: &Conjunct| {
            let (winning, _) = where_ahead(&candidate, &rivals, set)?;
            try_all(&winning, |set| Ok(is_endless && is_bounded(set)?))
        };
        if budget::attempt(POLLS_PER_CANDIDATE, || try_all(domain, is_idle_on))? == Some(true) {
            candidates = others;
        }
    }
    Ok(candidates)
}

impl Piecewise<Quotient> {
    /// The most by which the degree of a numerator exceeds that of its denominator; `None` if all values are 0.
    pub fn degree(&self) -> Result<Option<i64>> {
        let mut highest = None;
        for piece in self.pieces() {
            for Piece { value, .. } in joint_leads(&both_terms(piece)?, &piece.domain)? {
                highest = highest.max(value[0].degree.zip(value[1].degree).map(|(above, below)| above - below));
            }
        }
        Ok(highest)
    }

    /// The leading terms of each numerator over those of its denominator.
    pub fn leading(&self) -> Result<Self> {
        self.with_leading_terms(both_terms)
    }
}

fn both_terms(piece: &Piece<Quotient>) -> Result<Vec<Quasi>> {
    Ok(vec![piece.value.numerator().clone(), piece.value.denominator().clone()])
}
