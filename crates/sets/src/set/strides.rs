//! One spelling for equal strides.
//!
//! Congruences modulo `m` describe the same points exactly when they generate the same
//! lattice together with the multiples of `m`, so the Hermite form of that lattice is canonical:
//! `2x mod 5 = 1` becomes `x mod 5 = 3`, and `x mod 2 = 0 and x mod 3 = 0` becomes `x mod 6 = 0`.
//!
//! J. A. Howell, "Spans in the module (Z_m)^s", Linear and Multilinear Algebra 19, 1986.

use super::Conjunct;
use crate::error::Result;
use crate::num::{Int, Row};
use crate::solve::Context;

/// The simplified `set`, with its strides on the dimensions respelled. The result is not simplified.
pub(super) fn with_canonical_strides(set: &Conjunct) -> Result<Conjunct> {
    let is_stride = |row: &Row| {
        let pivot = row.width() - 1;
        (set.dims()..set.existential_columns().start).contains(&pivot) && !row.uses_any(set.dims()..pivot)
    };
    let (strides, others): (Vec<&Row>, Vec<&Row>) = set.equalities().iter().partition(|row| is_stride(row));
    let modulus_of = |row: &Row| row.get(row.width() - 1);
    // An equality such as `2y = x` implies a stride of its own.
    let has_hidden_stride = others.iter().any(|row| !modulus_of(row).is_one());
    let is_monic = |row: &Row| row.last_before(set.dims()).is_some_and(|last| row.get(last).is_unit());
    if set.existentials() > 0
        || strides.is_empty()
        || matches!(strides[..], [only] if is_monic(only) && !has_hidden_stride)
    {
        return Ok(set.clone());
    }
    let modulus = strides.iter().fold(Int::ONE, |modulus, row| modulus.lcm(&modulus_of(row)));
    let congruences = strides.iter().map(|row| row.truncated(set.dims()).scaled(&modulus.div_floor(&modulus_of(row))));
    let mut system = set.system().clone();
    system.equalities = others.into_iter().cloned().collect();
    let mut result = set.with_system(system);
    for mut congruence in hermite_form(congruences.collect(), &modulus, set.dims()).into_iter().rev() {
        let quotient = result.floor_of(congruence.clone(), modulus.clone());
        congruence.add_scaled(&-&modulus, &quotient);
        if has_hidden_stride
            && let Some(mut known) = Context::new(&result)?
            && known.implies(&-&congruence)?
        {
            continue;
        }
        result.add_equality(congruence);
    }
    Ok(result.with_witness(set.witness().cloned()))
}

/// Generators of the same congruences in echelon form, from the last column to the first.
fn hermite_form(mut rows: Vec<Row>, modulus: &Int, dims: usize) -> Vec<Row> {
    let mut pivots: Vec<Row> = Vec::new();
    for column in (0..dims).rev() {
        let mut pivot = Row::var(column).scaled(modulus);
        for row in &mut rows {
            while row.uses(column) {
                pivot.add_scaled(&-pivot.get(column).div_floor(&row.get(column)), row);
                std::mem::swap(&mut pivot, row);
            }
        }
        if pivot.sign(column) < 0 {
            pivot.negate();
        }
        for earlier in &mut pivots {
            earlier.add_scaled(&-earlier.get(column).div_round(&pivot.get(column)), &pivot);
        }
        if pivot.get(column) != *modulus {
            pivots.push(pivot);
        }
    }
    pivots
}
