//! The normal form in which every set is printed.
//!
//! In each disjunct the equalities are solved for their last columns, the strides have one
//! spelling, no inequality is redundant, and floors and constraints stand in a fixed order.
//! No disjunct is empty or repeated, and they too stand in a fixed order. So the form does
//! not depend on the order, scaling or repetition of what was written.

use std::cmp::Ordering;

use smallvec::{SmallVec, smallvec};

use super::strides::with_canonical_strides;
use super::tautology::take_exhaustive_cases;
use super::{Conjunct, Floor, Relation, Union, is_subset};
use crate::budget;
use crate::error::Result;
use crate::num::Row;
use crate::parallel;
use crate::solve::digits::linear;
use crate::sorting::Sorting;

/// Up to this many disjuncts, one that lies inside another is dropped.
const FEW_DISJUNCTS: usize = 200;
/// Up to this many, cases that cover all values of a form are joined.
const FEW_CASES: usize = 48;
/// A formula with more terms than this fills several lines, and its set may have just a few points.
const LONG_FORMULA: usize = 80;
/// In a box of this many points, looking for them costs little beside such a formula.
const SMALL_BOX: usize = 4096;
/// Within these bounds the normal form costs about as much as reading the text.
const CHEAP_DISJUNCTS: usize = 8;
const CHEAP_POLLS: u64 = 400;

impl Union {
    /// The same points in normal form.
    pub fn normal_form(&self) -> Result<Union> {
        if matches!(self.parts(), [only] if only.disjuncts().is_empty()) {
            return Ok(self.clone());
        }
        let normal = |part: &Relation| {
            let mut normal =
                if part.is_normal { part.clone() } else { part.with_disjuncts(normal_form(part.disjuncts())?) };
            normal.is_normal = true;
            Ok(normal)
        };
        Ok(self.with_parts(parallel::map(self.parts(), normal)?).remembering(self.remembered()))
    }

    /// The normal form if it takes little work and keeps the spaces, and otherwise the union as it is.
    /// A value that is asked many questions then has its witnesses and no redundant row.
    pub fn normal_form_if_cheap(self) -> Result<Union> {
        // Floors stay as they are written, which may be the digits of a layout.
        let is_plain = |set: &Conjunct| set.width() == set.dims();
        let sets = || self.parts().iter().flat_map(Relation::disjuncts);
        if sets().count() > CHEAP_DISJUNCTS || !sets().all(is_plain) {
            return Ok(self);
        }
        let normal = budget::attempt(CHEAP_POLLS, || self.normal_form())?;
        Ok(normal.filter(|normal| normal.parts().len() == self.parts().len()).unwrap_or(self))
    }
}

/// The same points in normal form.
pub fn normal_form(disjuncts: &[Conjunct]) -> Result<Vec<Conjunct>> {
    let mut sets = sorted_normal_conjuncts(disjuncts)?;
    while (2..=FEW_CASES).contains(&sets.len())
        && let Some(shared) = take_exhaustive_cases(&mut sets)
    {
        sets.extend(normal_conjunct(&shared)?);
        sets.order_by(reading_order);
    }
    if sets.len() <= FEW_DISJUNCTS {
        for index in (0..sets.len()).rev() {
            if lies_in_another(&sets, index)? {
                sets.remove(index);
            }
        }
    }
    Ok(sets)
}

fn lies_in_another(sets: &[Conjunct], index: usize) -> Result<bool> {
    for other in (0..sets.len()).filter(|&other| other != index) {
        let holds_witness = sets[index].witness().is_some_and(|point| sets[other].obviously_holds(point));
        if holds_witness && is_subset(&sets[index..=index], &sets[other..=other])? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Each disjunct that is not empty in its normal form, sorted and without repeats.
pub(super) fn sorted_normal_conjuncts(disjuncts: &[Conjunct]) -> Result<Vec<Conjunct>> {
    let mut sets: Vec<Conjunct> = parallel::map(disjuncts, normal_or_listed)?.into_iter().flatten().collect();
    sets.order_by(reading_order);
    sets.dedup();
    Ok(sets)
}

/// The normal form of `set`, or its points if the formula is long and they are much shorter.
fn normal_or_listed(set: &Conjunct) -> Result<SmallVec<[Conjunct; 1]>> {
    let Some(set) = normal_conjunct(set)? else { return Ok(SmallVec::new()) };
    let length = if set.floors().len() > 2 { set.length() } else { 0 };
    if length > LONG_FORMULA
        && let Some(runs) = set.as_runs(SMALL_BOX, length / (8 * set.dims().max(1)))?
    {
        return runs.iter().filter_map(|run| normal_conjunct(run).transpose()).collect();
    }
    Ok(smallvec![set])
}

/// The normal form of one conjunct, with a witness; `None` if it is empty.
pub(super) fn normal_conjunct(set: &Conjunct) -> Result<Option<Conjunct>> {
    match linear::respelled(set) {
        Some(Some(bits)) if !linear::has_many_bits(&bits) => normal_by_solvers(&bits),
        Some(bits) => Ok(bits),
        None => normal_by_solvers(set),
    }
}

fn normal_by_solvers(set: &Conjunct) -> Result<Option<Conjunct>> {
    let Some(mut set) =
        with_sorted_floors(set).with_fewest_existentials()?.map(Conjunct::if_nonempty).transpose()?.flatten()
    else {
        return Ok(None);
    };
    if !set.floors().is_empty()
        && let respelled = with_sorted_floors(&with_canonical_strides(&set)?)
        && respelled != set
        && let Some(reduced) = respelled.with_fewest_existentials()?
    {
        set = reduced.with_witness(set.witness().cloned());
    }
    Ok(Some(set))
}

/// The set with its floors in rising order, each after those that it uses.
fn with_sorted_floors(set: &Conjunct) -> Conjunct {
    if set.floors().is_sorted() {
        return set.clone();
    }
    let mut sorted = Conjunct::universe(set.dims());
    let mut columns: Vec<Option<usize>> =
        (0..set.width()).map(|column| (column < set.dims()).then_some(column)).collect();
    loop {
        let is_ready = |&(column, floor): &(usize, &Floor)| {
            columns[column].is_none() && floor.numerator.columns().all(|used| columns[used].is_some())
        };
        let moved = |(column, floor): (usize, &Floor)| (floor.remap(|used| columns[used].unwrap_or(used)), column);
        let Some((floor, column)) = set.floor_columns().filter(is_ready).map(moved).min() else {
            sorted.absorb(set, |dim| dim);
            return sorted.with_witness(set.witness().cloned());
        };
        columns[column] = Some(sorted.add_floor(floor));
    }
}

/// A total order on spellings, in which points and intervals rise.
pub fn reading_order(a: &Conjunct, b: &Conjunct) -> Ordering {
    let by_value = |x: &Row, y: &Row| match x.last() {
        Some(last) if x.is_parallel(y) && x.sign(last) > 0 => y.offset().cmp(&x.offset()),
        _ => x.cmp(y),
    };
    let by_rows = |x: &[Row], y: &[Row]| {
        x.iter().zip(y).map(|(x, y)| by_value(x, y)).find(|order| order.is_ne()).unwrap_or(x.len().cmp(&y.len()))
    };
    by_rows(a.equalities(), b.equalities())
        .then_with(|| by_rows(a.inequalities(), b.inequalities()))
        .then_with(|| a.floors().cmp(b.floors()))
}
