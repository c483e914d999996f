//! The set on which a comparison of quasi-polynomials holds.
//!
//! Each piece of the difference gives a [level set](super::level_set), and the 0 outside the pieces passes or fails
//! as a whole.

use std::cmp::Ordering;

use super::cells::framed;
use super::level_set::level_set;
use super::piecewise::{Batch, Piecewise, cells};
use super::staircase::Level;
use super::{Infinity, Polynomial, Quasi};
use crate::error::Result;
use crate::num::{Int, Ratio};
use crate::set::{Conjunct, Params, Relation, Space, Union, coalesce, subtract};

/// Up to this many disjuncts, the result is coalesced.
const FEW_DISJUNCTS: usize = 64;

/// An exact answer, or the piece of the function for which none is found. It is not affine, and has no end.
pub type Decided<T> = Result<T, Piecewise<Quasi>>;

/// Which signs are wanted, such as [`Ordering::is_ge`] for "0 or more".
pub type SignTest = fn(Ordering) -> bool;

impl Piecewise<Quasi> {
    /// The points at which the sign of `self - other - constant` passes `test`. A count is 0 outside its
    /// pieces, in the spaces of both, and a partial function passes no test there.
    /// Where the difference is NaN, only a test that asks for "not 0" passes.
    pub fn where_sign(&self, other: &Self, constant: &Ratio, test: SignTest) -> Result<Decided<Union>> {
        let (left, right) = self.in_common_spaces(other)?;
        let difference = left.minus(&right)?;
        let params = difference.params();
        let mut spaces = left.known_spaces().union(&right.known_spaces()).list().to_vec();
        // A plain 0, such as the count of an empty set, is 0 in the spaces of the other operands.
        spaces.retain(|space| !space.is_params() || left.part(space).or(right.part(space)).is_some());
        spaces.extend(spaces.is_empty().then(Space::params));
        let mut parts = Vec::new();
        for space in spaces {
            let dims = params.len() + space.len();
            let (mut found, mut covered) = (Vec::new(), Vec::new());
            for piece in difference.part(&space).iter().flat_map(|part| &part.pieces) {
                let value = piece.value.minus(&Quasi::constant(dims, constant.clone()))?;
                for set in cells(&piece.domain)? {
                    let Some(mut passing) = passing(&value, &set, test)? else {
                        return undecided(params, &space, &piece.domain, &piece.value);
                    };
                    found.append(&mut passing);
                }
                covered.extend_from_slice(&piece.domain);
            }
            if !difference.is_partial() && test(Ratio::ZERO.cmp(constant)) {
                found.append(&mut subtract(&[Conjunct::universe(dims)], &covered)?);
            }
            parts.push(Relation::new(space, params.len(), tidied(found)?));
        }
        Ok(Ok(Union::new(params.clone(), Vec::new()).with_parts(parts)))
    }
}

pub(super) fn undecided<T>(params: &Params, space: &Space, domain: &[Conjunct], value: &Quasi) -> Result<Decided<T>> {
    Piecewise::of_disjoint(params.clone(), vec![Batch::uniform(space.clone(), domain, value)?]).map(Err)
}

pub(super) fn tidied(disjuncts: Vec<Conjunct>) -> Result<Vec<Conjunct>> {
    if disjuncts.len() <= FEW_DISJUNCTS { coalesce(&disjuncts) } else { Ok(disjuncts) }
}

/// The part of `set` in which the sign of `function` passes `test`; `None` if that cannot be decided.
pub(super) fn passing(function: &Quasi, set: &Conjunct, test: SignTest) -> Result<Option<Vec<Conjunct>>> {
    let signs = [Ordering::Less, Ordering::Equal, Ordering::Greater].map(test);
    if let Some(infinity) = function.infinity() {
        let passes = match infinity {
            Infinity::Undefined => signs == [true, false, true],
            _ => test(infinity.sign().cmp(&0)),
        };
        return Ok(Some(Vec::from_iter(passes.then(|| set.clone()))));
    }
    let (frame, polynomial) = framed(function, set);
    // With whole values, "more than 0" is "at least 1".
    let whole = polynomial.scaled(&Ratio::from(polynomial.denominator().clone()));
    let at_least = |sign: i64, least: i64| {
        let excess = whole.scaled(&Int::from(sign).into()) - &Polynomial::constant(Int::from(least).into());
        level_set(&frame, excess, Level::AtLeastZero)
    };
    Ok(match signs {
        [false, false, false] => Some(Vec::new()),
        [true, true, true] => Some(vec![set.clone()]),
        [false, is_zero_in, true] => at_least(1, i64::from(!is_zero_in))?,
        [true, is_zero_in, false] => at_least(-1, i64::from(!is_zero_in))?,
        [false, true, false] => level_set(&frame, whole.clone(), Level::Zero)?,
        // The zeros are often fewer than the steps between the signs.
        [true, false, true] => match level_set(&frame, whole.clone(), Level::Zero)? {
            Some(zeros) => Some(subtract(std::slice::from_ref(set), &zeros)?),
            None => None,
        },
    })
}
