//! Basis reduction with floating-point Gram–Schmidt data, for vectors with small entries.
//!
//! The exact data of a dozen vectors have hundreds of bits. Here rounding only chooses the steps, each of which swaps two
//! vectors or adds a whole multiple of one to another. So an error can make a basis longer, but never wrong.
//!
//! C. P. Schnorr, M. Euchner, "Lattice basis reduction: improved practical algorithms and solving subset sum
//! problems", Mathematical Programming 66, 1994.

use super::{Int, Row};
use crate::budget;
use crate::error::Result;

/// With longer entries than these at the start, the products lose too many bits.
const MOST_BITS: usize = 30;
/// Below this a float holds every integer, with room for one more step.
const LARGEST: f64 = (1_u64 << 50) as f64;

/// As [`reduce_basis`](super::reduce_basis); `None`, with the `vectors` unchanged, if floats are too rough for them.
pub(super) fn reduce_roughly(vectors: &mut [Row]) -> Result<Option<Vec<Row>>> {
    if vectors.iter().any(|vector| vector.magnitude().bits() > MOST_BITS) {
        return Ok(None);
    }
    let (count, width) = (vectors.len(), vectors.iter().map(Row::width).max().unwrap_or(0));
    // Each vector, and then its coordinates in the old basis.
    let mut basis = vec![vec![0.0; width + count]; count];
    for (index, (entries, vector)) in basis.iter_mut().zip(&*vectors).enumerate() {
        vector.terms().for_each(|(column, value)| entries[column] = value.to_i64().unwrap_or(0) as f64);
        entries[width + index] = 1.0;
    }
    // `mu[k][j]` is the part of vector `k` along orthogonal vector `j`, whose squared length is `norms[j]`.
    let (mut mu, mut norms) = (vec![vec![0.0; count]; count], vec![0.0; count]);
    let (mut k, mut steps) = (0, 0..4 * MOST_BITS * count * count);
    while k < count {
        budget::check()?;
        let ((earlier, later), (mu_earlier, mu_later)) = (basis.split_at_mut(k), mu.split_at_mut(k));
        let (vector, parts) = (&mut later[0], &mut mu_later[0]);
        for j in 0..k {
            let known: f64 = (0..j).map(|l| mu_earlier[j][l] * parts[l] * norms[l]).sum();
            parts[j] = (dot(&vector[..width], &earlier[j]) - known) / norms[j];
        }
        let mut is_shortened = false;
        for j in (0..k).rev() {
            if parts[j].abs() > 0.51 {
                let factor = parts[j].round();
                subtract(&mut parts[..j], factor, &mu_earlier[j]);
                subtract(vector, factor, &earlier[j]);
                if !vector.iter().all(|entry| entry.abs() < LARGEST) {
                    return Ok(None);
                }
                is_shortened = true;
            }
        }
        norms[k] = dot(&vector[..width], vector) - (0..k).map(|l| parts[l] * parts[l] * norms[l]).sum::<f64>();
        if steps.next().is_none() {
            return Ok(None);
        } else if is_shortened {
            // The parts of the shorter vector are more precise, so it is looked at again.
        } else if k > 0 && norms[k] < (0.75 - parts[k - 1] * parts[k - 1]) * norms[k - 1] {
            basis.swap(k - 1, k);
            k -= 1;
        } else {
            k += 1;
        }
    }
    let row = |entries: &[f64]| Row::from_coefficients(entries.iter().map(|&entry| Int::from(entry as i64)));
    vectors.iter_mut().zip(&basis).for_each(|(vector, entries)| *vector = row(&entries[..width]));
    Ok(Some(basis.iter().map(|entries| row(&entries[width..])).collect()))
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn subtract(entries: &mut [f64], factor: f64, other: &[f64]) {
    entries.iter_mut().zip(other).for_each(|(entry, theirs)| *entry -= factor * theirs);
}
