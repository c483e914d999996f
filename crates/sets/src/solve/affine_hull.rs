//! The equalities of the affine hull of the integer points.
//!
//! It starts as one point. Invariant: the equalities are those of the hull of the points found so far.
//! Each point that violates one of them takes one away, so at most as many searches succeed as there
//! are dimensions.
//!
//! M. Karr, "Affine relationships among variables of a program", Acta Informatica 6, 1976.

use super::{Conjunct, Context};
use crate::error::Result;
use crate::num::Row;

/// One integer point of `sets`, and the equalities on `dims` dimensions that hold at all of them.
pub fn hull_equalities(sets: &mut [Context], dims: usize) -> Result<Option<(Row, Vec<Row>)>> {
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
pub fn point_off(set: &mut Context, equality: &Row) -> Result<Option<Row>> {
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
