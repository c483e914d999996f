//! Random conjuncts in a small box, and their points by brute force.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::num::{Int, Row};
use crate::solve::{Conjunct, Floor};

/// Every dimension of a random conjunct lies within this distance of 0.
pub const REACH: i64 = 3;

pub type PointSet = BTreeSet<Vec<i64>>;

/// Runs `test` once for each seed, and names the seed if it fails.
/// `ZPOLY_ROUNDS` multiplies the number of seeds, for a longer hunt.
pub fn for_each_seed(seeds: u64, test: impl Fn(&mut Rng)) {
    let rounds = std::env::var("ZPOLY_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    for seed in 0..seeds * rounds {
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| test(&mut Rng::with_seed(seed))));
        assert!(outcome.is_ok(), "fails with seed {seed}");
    }
}

/// A form in `width` columns with mostly unit coefficients, none larger than `size`.
pub fn random_row(rng: &mut Rng, width: usize, size: i64) -> Row {
    let coefficients =
        (0..width).map(|_| [0, 0, 1, -1, rng.i64(-size..=size), rng.i64(-size..=size)][rng.usize(..6)].into());
    Row::from_coefficients(coefficients.collect::<Vec<Int>>()) + rng.i64(-size..=size + 2)
}

/// A part of the box, with equalities, strides and nested floors. It is not simplified.
pub fn random_conjunct(rng: &mut Rng, dims: usize) -> Conjunct {
    let mut set = Conjunct::universe(dims);
    for dim in 0..dims {
        set.add_inequality(Row::var(dim) + rng.i64(0..=REACH));
        set.add_inequality(-Row::var(dim) + rng.i64(1..=REACH));
    }
    for _ in 0..rng.usize(..4) {
        let mut row = random_row(rng, set.width(), 4);
        let kind = rng.usize(..12);
        if kind < 4 {
            let floor = Floor { numerator: row, denominator: rng.i64(2..=5).into() };
            let column = set.add_floor(floor.clone());
            row = if kind < 3 { -floor.remainder(column) + rng.i64(0..=1) } else { random_row(rng, set.width(), 2) };
        }
        if kind == 0 || kind == 11 { set.add_equality(row) } else { set.add_inequality(row) }
    }
    set
}

/// The projection of a random conjunct with up to two more dimensions, and its points.
pub fn random_projection(rng: &mut Rng, dims: usize) -> (Conjunct, PointSet) {
    let hidden = [0, 0, 0, 1, 1, 2][rng.usize(..6)];
    let set = random_conjunct(rng, dims + hidden);
    let points = enumerate(std::slice::from_ref(&set)).into_iter().map(|point| point[..dims].to_vec()).collect();
    (set.project_out(dims..dims + hidden), points)
}

/// All points within `reach` of the origin.
pub fn grid(dims: usize, reach: i64) -> Vec<Vec<i64>> {
    (0..dims).fold(vec![Vec::new()], |points, _| {
        points.iter().flat_map(|point| (-reach..=reach).map(move |x| [&point[..], &[x]].concat())).collect()
    })
}

pub fn to_row(point: &[i64]) -> Row {
    Row::from_coefficients(point.iter().map(|&x| x.into()))
}

/// The points of `sets` in and just around the box. Only existentials need a solver.
pub fn enumerate(sets: &[Conjunct]) -> PointSet {
    let holds = |set: &Conjunct, point: &Row| match set.existentials() {
        0 => set.obviously_holds(point),
        _ => !set.intersect(&Conjunct::of_point(set.dims(), point)).is_empty().unwrap(),
    };
    for set in sets {
        assert!(set.witness().is_none_or(|point| holds(set, point)), "false witness in {set:?}");
    }
    let mut points = sets.first().map_or(Vec::new(), |set| grid(set.dims(), REACH + 1));
    points.retain(|point| sets.iter().any(|set| holds(set, &to_row(point))));
    points.into_iter().collect()
}

/// For each value of the first `inputs` coordinates, the first of `points`.
pub fn first_for_each_input<'a>(points: impl Iterator<Item = &'a Vec<i64>>, inputs: usize) -> PointSet {
    let mut seen = BTreeSet::new();
    points.filter(|point| seen.insert(&point[..inputs])).cloned().collect()
}
