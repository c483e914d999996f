//! The affine hull of the integer points, with their strides.

use crate::error::Result;
use crate::num::{Int, Row};
use crate::set::{Conjunct, Floor, Union};
use crate::solve::{Context, System, hull_equalities, point_off};
use crate::sorting::Sorting;

/// The equalities that hold at all integer points of each space. A stride of a disjunct is kept, with
/// the greatest modulus that holds for all of them.
pub fn affine_hull(union: &Union) -> Result<Union> {
    union.rewrite(|part| {
        let mut contexts = Vec::new();
        for set in part.disjuncts() {
            contexts.extend(Context::new(set)?);
        }
        let Some((origin, equalities)) = hull_equalities(&mut contexts, part.dims())? else { return Ok(Vec::new()) };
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
