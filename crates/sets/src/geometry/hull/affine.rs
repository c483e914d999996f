//! The affine hull of the integer points.
//!
//! It starts as one point. Invariant: the equalities are those of the hull of the points found so far.
//! Each point that violates one of them takes one away, so at most as many searches succeed as there
//! are dimensions.
//!
//! M. Karr, "Affine relationships among variables of a program", Acta Informatica 6, 1976.

use crate::error::Result;
use crate::num::{Int, Row};
use crate::set::{Conjunct, Floor, Union};
use crate::solve::{Context, System};
use crate::sorting::Sorting;

/// The equalities that hold at all integer points of each space. A stride of a disjunct is kept, with
/// the greatest modulus that holds for all of them.
pub fn affine_hull(union: &Union) -> Result<Union> {
    union.rewrite(|part| {
        let mut contexts = Vec::new();
        for set in part.disjuncts() {
            contexts.extend(Context::new(set)?);
        }
        let Some((origin, equalities)) = equalities(&mut contexts, part.dims())? else { return Ok(Vec::new()) };
        let mut hull = Conjunct::new(part.dims(), System { equalities, inequalities: Vec::new() });
        for stride in strides(part.disjuncts()) {
            let form = stride.numerator.linear() - &stride.numerator.dot(&origin);
            let mut modulus = stride.denominator.clone();
            for context in &contexts {
                modulus = common_divisor(context, &form, modulus)?;
            }
            let quotient = hull.floor_of(form.clone(), modulus.clone());
            hull.add_equality(form - quotient.scaled(&modulus));
        }
        Ok(hull.simplified().into_iter().collect())
    })
}

/// One integer point of `sets`, and the equalities on `dims` dimensions that hold at all of them.
pub fn equalities(sets: &mut [Context], dims: usize) -> Result<Option<(Row, Vec<Row>)>> {
    let mut hull = None;
    for set in sets {
        let Some(point) = set.point()?.map(|point| point.truncated(dims)) else { continue };
        let (_, equalities) =
            hull.get_or_insert_with(|| (point.clone(), Conjunct::of_point(dims, &point).equalities().to_vec()));
        include(equalities, &point);
        let mut confirmed = 0;
        while let Some(equality) = equalities.get(confirmed) {
            match point_off(set, equality)? {
                Some(point) => include(equalities, &point),
                None => confirmed += 1,
            }
        }
    }
    Ok(hull)
}

/// An integer point of `set` at which `equality` fails.
fn point_off(set: &mut Context, equality: &Row) -> Result<Option<Row>> {
    for side in [equality - 1, equality.complement()] {
        if set.may_admit(&side)?
            && let Some(mut case) = set.case(side)?
        {
            return Ok(case.point()?.cloned());
        }
    }
    Ok(None)
}

/// Widens the space of `equalities` to hold `point`. Those that hold there stay as they are.
fn include(equalities: &mut Vec<Row>, point: &Row) {
    let Some(index) = equalities.iter().position(|row| !row.at(point).is_zero()) else { return };
    let broken = equalities.remove(index);
    for row in equalities.iter_mut().filter(|row| !row.at(point).is_zero()) {
        row.combine(&broken.at(point), &-row.at(point), &broken);
        row.reduce();
    }
}

/// The floors of the dimensions whose remainder an equality fixes.
fn strides(sets: &[Conjunct]) -> Vec<&Floor> {
    let mut floors = Vec::new();
    for set in sets {
        let is_stride = |(column, floor): &(usize, &Floor)| {
            let fixes_remainder = |row: &Row| row.last() == Some(*column) && set.is_stride(row);
            floor.numerator.width() <= set.dims() && set.equalities().iter().any(fixes_remainder)
        };
        floors.extend(set.floor_columns().filter(is_stride).map(|(_, floor)| floor));
    }
    floors.put_in_order();
    floors.dedup();
    floors
}

/// The greatest divisor of `modulus` that divides `form` at all points of `set`.
fn common_divisor(set: &Context, form: &Row, mut modulus: Int) -> Result<Int> {
    while !modulus.is_one() {
        let mut set = set.clone();
        let remainder = form - set.floor_of(form.clone(), modulus.clone())?.scaled(&modulus);
        let Some(point) = point_off(&mut set, &remainder)? else { break };
        modulus = modulus.gcd(&form.at(&point));
    }
    Ok(modulus)
}
