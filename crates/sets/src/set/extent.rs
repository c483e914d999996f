//! How far a set reaches along a direction, and its points in batches, however many there are.

use super::{Conjunct, Points, points};
use crate::error::{Error, Result};
use crate::num::{Int, Row};
use crate::solve::Context;

/// The most points that are held at a time.
const BATCH: usize = 1 << 14;
/// A range with more bits than this is not halved, since that would take too many steps.
const HALVED_BITS: usize = 32;

/// The least value of a form on a set, from the lowest outcome to the highest.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Least {
    Unbounded,
    Value(Int),
    Empty,
}

/// The least value of `form` at an integer point, for any values of the parameters.
pub fn least(disjuncts: &[Conjunct], form: &Row) -> Result<Least> {
    let mut least = Least::Empty;
    for set in disjuncts {
        if let Some(mut context) = Context::new(set)?
            && !context.is_empty()?
        {
            least = least.min(context.minimum(form)?.map_or(Least::Unbounded, Least::Value));
        }
    }
    Ok(least)
}

/// The points of a finite set in lexicographic order. A set with too many for one batch is cut
/// in two along its first variable that varies.
#[derive(Clone)]
pub struct Batches {
    /// The slabs that are still to be listed, the last one first.
    slabs: Vec<Vec<Conjunct>>,
}

impl Batches {
    pub fn new(disjuncts: &[Conjunct]) -> Result<Batches> {
        let nonempty = disjuncts.iter().filter_map(|set| set.clone().if_nonempty().transpose());
        Ok(Batches { slabs: vec![nonempty.collect::<Result<_>>()?] })
    }

    /// The next points, of which there is at least one; `None` at the end. A failure loses no point.
    #[allow(clippy::should_implement_trait, reason = "it can fail, and then be asked again")]
    pub fn next(&mut self) -> Result<Option<Vec<Vec<Int>>>> {
        while let Some(slab) = self.slabs.last() {
            match points(slab, BATCH)? {
                Points::All(points) => {
                    self.slabs.pop();
                    if !points.is_empty() {
                        return Ok(Some(points));
                    }
                }
                Points::TooMany => {
                    let halves = halves(slab)?;
                    self.slabs.pop();
                    self.slabs.extend(halves);
                }
                Points::Unbounded => return Err(Batches::endless()),
            }
        }
        Ok(None)
    }

    /// The error for a set that is not finite.
    pub fn endless() -> Error {
        Error::unbounded("there are infinitely many points").with_help("bound every variable from both sides")
    }
}

/// The later and the earlier points of a set that has several.
fn halves(slab: &[Conjunct]) -> Result<[Vec<Conjunct>; 2]> {
    for variable in (0..slab[0].dims()).map(Row::var) {
        let (Least::Value(first), Least::Value(negated_last)) = (least(slab, &variable)?, least(slab, &-&variable)?)
        else {
            return Err(Batches::endless());
        };
        let width = -negated_last - &first;
        if width.is_positive() {
            let two = Int::from(2);
            let step = if width.bits() > HALVED_BITS { two.pow(width.bits() / 2) } else { width.div_floor(&two) };
            let earlier = -variable + &(first + step);
            let side = |bound: Row| {
                let cut = |set: &Conjunct| {
                    let mut part = set.clone();
                    part.add_inequality(bound.clone());
                    part.simplified()
                };
                slab.iter().filter_map(cut).collect()
            };
            return Ok([side(earlier.complement()), side(earlier)]);
        }
    }
    unreachable!("two points differ in some variable")
}
