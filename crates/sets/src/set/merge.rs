//! Merging two conjuncts into one that has exactly their points.
//!
//! Every attempt builds a *hull* from constraints that hold on both, and then proves that the
//! hull has no further integer point. So the choice of constraints affects only how often it
//! succeeds. The hull of the constraints that already stand in either conjunct covers
//! containment, overlap and adjacency. Where one conjunct sticks out of a constraint of the
//! other by exactly one, that constraint is a *hinge*: it is relaxed by one, and the other
//! constraints are rotated around it until they hold on both. Floors are first given common columns.
//!
//! S. Verdoolaege, "Integer set coalescing", IMPACT 2015.

use super::Conjunct;
use super::normal_form::normal_conjunct;
use crate::error::Result;
use crate::num::{Int, Row};
use crate::solve::{Bounds, Context, System, Tableau};

/// Which hulls are tried, from the fewest to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// As `ValidRows`, but only for conjuncts that have the same equalities or plainly overlap.
    SameEqualities,
    /// That of the constraints which hold on both.
    ValidRows,
    /// Also with constraints that are rotated around hinges.
    Wrapping,
}

/// A conjunct that has a point and no existentials, ready to be compared with many others.
pub(super) struct Disjunct {
    set: Conjunct,
    /// It is made when the constraints alone do not settle a question.
    context: Option<Context>,
    half_spaces: Vec<Row>,
    bounds: Bounds,
    /// The greatest distance between neighbouring points that the floors can account for.
    gap: Int,
}

impl Disjunct {
    pub fn new(set: Conjunct) -> Disjunct {
        let (half_spaces, bounds) = (set.system().half_spaces().collect(), set.obvious_bounds(0..set.dims()));
        let gap = set.floors().iter().map(|floor| floor.denominator.clone()).max().unwrap_or(Int::ONE);
        Disjunct { set, context: None, half_spaces, bounds, gap }
    }

    fn context(&mut self) -> Result<&mut Context> {
        if self.context.is_none() {
            self.context = Context::new(&self.set)?;
        }
        Ok(self.context.as_mut().expect("the set has a point"))
    }

    pub fn into_set(self) -> Conjunct {
        self.set
    }

    /// Whether one of its half-spaces is `row >= 0` or a stronger parallel one.
    fn obviously_implies(&self, row: &Row) -> bool {
        self.half_spaces.iter().any(|own| own.is_parallel(row) && own.offset() <= row.offset())
    }

    /// Whether constant bounds show that the two cannot merge.
    pub fn is_far_from(&self, other: &Disjunct) -> bool {
        (&self.gap).max(&other.gap).to_i64().is_some_and(|gap| self.bounds.are_apart(&other.bounds, gap))
    }
}

/// One conjunct with the points of both, if one can be found.
pub(super) fn merge(a: &mut Disjunct, b: &mut Disjunct, effort: Effort) -> Result<Option<Disjunct>> {
    let holds_witness = |a: &Conjunct, b: &Conjunct| b.witness().is_some_and(|point| a.obviously_holds(point));
    let overlap = || holds_witness(&a.set, &b.set) || holds_witness(&b.set, &a.set);
    if effort == Effort::SameEqualities && a.set.equalities() != b.set.equalities() && !overlap() {
        return Ok(None);
    }
    let hull = if a.set.floors() == b.set.floors() {
        exact_hull(a, b, effort)?
    } else {
        let mut frame = a.set.clone();
        let columns = frame.import_floors(&b.set, |dim| dim);
        let moved = frame.with_system(b.set.system().map_rows(|row| row.remap(|column| columns[column])));
        let moved = moved.with_witness(b.set.witness().cloned());
        exact_hull(&mut Disjunct::new(frame), &mut Disjunct::new(moved), effort)?
    };
    let Some(hull) = hull else {
        return Ok(None);
    };
    let is_better = |hull: &Conjunct| hull.existentials() == 0 && hull.length() <= a.set.length() + b.set.length();
    Ok(normal_conjunct(&hull.with_witness(a.set.witness().cloned()))?.filter(is_better).map(Disjunct::new))
}

/// The pieces have the same floors.
fn exact_hull(a: &mut Disjunct, b: &mut Disjunct, effort: Effort) -> Result<Option<Conjunct>> {
    if let Some(hull) = obvious_hull(a, b) {
        return Ok(Some(hull));
    }
    if is_separated(a, b)? || is_separated(b, a)? {
        return Ok(None);
    }
    let mut valid = Vec::new();
    let cuts_a = classify(a, b, &mut valid)?;
    if cuts_a.is_empty() {
        return Ok(Some(a.set.clone()));
    }
    let cuts_b = classify(b, a, &mut valid)?;
    if cuts_b.is_empty() {
        return Ok(Some(b.set.clone()));
    }
    if effort == Effort::Wrapping {
        let largest = a.half_spaces.iter().chain(&b.half_spaces).map(Row::magnitude).max().unwrap_or_default();
        let mut new = wrapped_rows(a, &cuts_a, b, &cuts_b)?;
        new.append(&mut wrapped_rows(b, &cuts_b, a, &cuts_a)?);
        // Larger coefficients than the input's would make the result harder to read than the union.
        valid.extend(new.into_iter().filter(|row| row.magnitude() <= largest));
    }
    let hull = a.set.with_system(System::of_inequalities(valid));
    Ok(is_covered(&hull, &cuts_a, &cuts_b)?.then_some(hull))
}

/// Their union, if the pieces are obviously one conjunct that a single constraint has cut in two.
fn obvious_hull(a: &Disjunct, b: &Disjunct) -> Option<Conjunct> {
    let only_cut = |piece: &Disjunct, other: &Disjunct| {
        let mut cuts = piece.half_spaces.iter().filter(|row| !other.obviously_implies(row));
        cuts.next().filter(|_| cuts.next().is_none()).cloned()
    };
    let (cut_a, cut_b) = (only_cut(a, b)?, only_cut(b, a)?);
    let others =
        a.half_spaces.iter().filter(|row| **row != cut_a).chain(b.half_spaces.iter().filter(|row| **row != cut_b));
    leave_no_gap(&cut_a, &cut_b).then(|| a.set.with_system(System::of_inequalities(others.cloned().collect())))
}

/// Whether every integer point satisfies one of the two.
fn leave_no_gap(a: &Row, b: &Row) -> bool {
    a.is_opposite(b) && a.offset() + b.offset() >= -1
}

/// Whether a constraint of `piece` leaves a gap before `other` begins.
fn is_separated(piece: &Disjunct, other: &mut Disjunct) -> Result<bool> {
    for row in piece.half_spaces.iter().filter(|row| row.width() <= piece.set.dims()) {
        if !other.obviously_implies(row) && !other.context()?.may_admit(&(row + &piece.gap))? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Adds to `valid` the half-spaces of `piece` that hold on `other`, and returns the rest.
fn classify(piece: &Disjunct, other: &mut Disjunct, valid: &mut Vec<Row>) -> Result<Vec<Row>> {
    let mut cuts = Vec::new();
    for row in &piece.half_spaces {
        if other.obviously_implies(row) || other.context()?.implies(row)? { &mut *valid } else { &mut cuts }
            .push(row.clone());
    }
    Ok(cuts)
}

/// Whether each integer point of `hull` satisfies all of `cuts_a` or all of `cuts_b`.
fn is_covered(hull: &Conjunct, cuts_a: &[Row], cuts_b: &[Row]) -> Result<bool> {
    if let ([a], [b]) = (cuts_a, cuts_b)
        && leave_no_gap(a, b)
    {
        return Ok(true);
    }
    let Some(hull) = Context::new(hull)? else {
        return Ok(true);
    };
    for cut in cuts_a {
        let Some(mut outside_a) = hull.case(cut.complement())? else { continue };
        for row in cuts_b {
            if !outside_a.implies(row)? {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// New constraints that hold on both pieces, from the hinges among the cuts of `inner`.
fn wrapped_rows(
    inner: &mut Disjunct,
    inner_cuts: &[Row],
    outer: &mut Disjunct,
    outer_cuts: &[Row],
) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for hinge in inner_cuts {
        let relaxed = hinge + 1;
        if !outer.context()?.implies(&relaxed)? {
            continue;
        }
        let mut candidates = rotations(&inner.set, &relaxed, outer_cuts)?;
        candidates.append(&mut rotations(&outer.set, &-hinge, inner_cuts)?);
        rows.push(relaxed);
        for row in candidates {
            if inner.context()?.implies(&row)? && outer.context()?.implies(&row)? {
                rows.push(row);
            }
        }
    }
    Ok(rows)
}

/// For each of `rows`, `row + λ * axis` with the least λ that makes it hold where `axis > 0` in `set`.
/// That λ is the maximum of `-row / axis`, a linear program on the cone over the set (Charnes–Cooper).
fn rotations(set: &Conjunct, axis: &Row, rows: &[Row]) -> Result<Vec<Row>> {
    let scale = set.width();
    let homogeneous = |row: &Row| row.linear() + Row::var(scale).scaled(&row.offset());
    let mut cone = set.flattened().map_rows(homogeneous);
    cone.inequalities.extend([Row::var(scale), homogeneous(&(axis - 1))]);
    cone.equalities.push(homogeneous(axis) - 1);
    let mut rotated = Vec::new();
    let Some(mut cone) = Tableau::of(&cone)? else {
        return Ok(rotated);
    };
    for row in rows {
        if let Some(slope) = cone.maximum(&-homogeneous(row))? {
            let mut row = row.clone();
            row.combine(slope.denominator(), slope.numerator(), axis);
            row.tighten();
            rotated.extend((!row.is_constant()).then_some(row));
        }
    }
    Ok(rotated)
}
