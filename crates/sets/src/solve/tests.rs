//! Each solver against brute force, and each route against the others.

use super::*;
use crate::num::{Int, Row, with_wide_rows};
use crate::testing::*;

/// Thin slabs, where the real shadow lies. They need not bound the set.
fn random_slabs(rng: &mut fastrand::Rng, dims: usize, size: i64) -> System {
    let mut rows = Vec::new();
    for _ in 0..rng.usize(1..=dims + 1) {
        let row = Row::from_coefficients((0..dims).map(|_| rng.i64(-size..=size).into())) + rng.i64(-size..=size);
        rows.extend((rng.u8(..4) > 0).then(|| -&row + rng.i64(0..=size)));
        rows.push(row);
    }
    System::of_inequalities(rows)
}

#[test]
fn simplification_keeps_the_points() {
    for_each_seed(600, |rng| {
        let dims = rng.usize(1..=2);
        let (set, points) = random_projection(rng, dims);
        assert_eq!(enumerate(set.clone().simplified().as_slice()), points, "{set:?}");
        assert_eq!(enumerate(set.clone().with_fewest_existentials().unwrap().as_slice()), points, "{set:?}");
        assert_eq!(set.is_empty().unwrap(), points.is_empty());
    });
}

#[test]
fn shadows_and_simplex_agree_on_thin_and_unbounded_systems() {
    for_each_seed(2000, |rng| {
        let dims = rng.usize(2..=3);
        let system = random_slabs(rng, dims, 7);
        let by_shadows = system.clone().find_point_within(10_000).unwrap();
        let by_simplex = integer_search::search(system.inequalities.clone()).unwrap();
        assert_eq!(by_shadows.is_some(), by_simplex.is_some(), "{system:?}");
        assert!(by_shadows.iter().chain(&by_simplex).all(|point| system.holds_at(point)), "{system:?}");
        assert!(by_shadows.is_some() || !grid(dims, 4).iter().any(|point| system.holds_at(&to_row(point))));
    });
}

#[test]
fn a_slanted_box_has_a_point_if_its_loops_find_one() {
    for_each_seed(400, |rng| {
        let dims = rng.usize(2..=4);
        let slab = |_| {
            let row = Row::from_coefficients((0..dims).map(|_| rng.i64(-12..=12).into())) + rng.i64(-40..=40);
            [-&row + rng.i64(1..=16), row]
        };
        let system = System::of_inequalities((0..dims).flat_map(slab).collect());
        let point = integer_search::search(system.inequalities.clone()).unwrap();
        assert!(point.iter().all(|point| system.holds_at(point)), "{system:?}");
        if let Some(loops) = Loops::over(&Conjunct::new(dims, system.clone())).unwrap() {
            assert_eq!(point.is_none(), loops.for_each(|_| Ok(false)).unwrap(), "{system:?}");
        }
    });
}

#[test]
fn a_huge_change_of_basis_keeps_the_answer() {
    for_each_seed(300, |rng| {
        let system = random_slabs(rng, 3, 9);
        let mut skewed = system.clone();
        for column in [0, 1, 2, 0] {
            let factor = Int::from(2).pow([15, 30, 64][rng.usize(..3)]) + rng.i64(..9);
            skewed.substitute(column, &(Row::var(column) + Row::var((column + 1) % 3).scaled(&factor) + &factor));
        }
        let point = skewed.clone().find_point().unwrap();
        assert_eq!(point.is_some(), system.find_point().unwrap().is_some());
        assert!(point.is_none_or(|point| skewed.holds_at(&point)));
    });
}

/// The hidden dimension is a function of a floor that stands after one that depends on it.
#[test]
fn a_substituted_dimension_may_reorder_the_floors() {
    for_each_seed(200, |rng| {
        let mut set = random_conjunct(rng, 2);
        let [late, early] =
            [1, 0].map(|dim| set.add_floor(Floor { numerator: Row::var(dim), denominator: rng.i64(2..=3).into() }));
        set.add_equality(Row::var(1) - Row::var(early) + rng.i64(-1..=1));
        set.add_inequality(Row::var(late) - Row::var(0) + rng.i64(-1..=1));
        let expected: PointSet = enumerate(std::slice::from_ref(&set)).iter().map(|point| vec![point[0]]).collect();
        assert_eq!(enumerate(&[set.project_out(1..2)]), expected, "{set:?}");
    });
}

#[test]
fn all_routes_project_exactly() {
    for_each_seed(300, |rng| {
        let mut set = random_conjunct(rng, 3);
        random_slabs(rng, 3, 5).inequalities.into_iter().take(3).for_each(|row| set.add_inequality(row));
        let expected: PointSet =
            enumerate(std::slice::from_ref(&set)).iter().map(|point| point[..1].to_vec()).collect();
        for cost in [0, 30] {
            let pieces = set.project_out(1..3).projected_within(cost).unwrap();
            assert!(pieces.iter().all(|piece| piece.existentials() == 0));
            assert_eq!(enumerate(&pieces), expected, "{set:?}");
        }
    });
}

#[test]
fn lexmin_gives_the_first_point_of_each_input_once() {
    for_each_seed(150, |rng| {
        let (inputs, outputs) = [(0, 3), (1, 1), (1, 2), (2, 1)][rng.usize(..4)];
        let (set, points) = random_projection(rng, inputs + outputs);
        let mut found = Vec::new();
        for piece in set.lexmin(outputs).unwrap() {
            let (plainest, FunctionPiece { domain, values }) = (piece.plainest_formulas().unwrap(), &piece);
            for input in enumerate(std::slice::from_ref(domain)) {
                assert_eq!(plainest.at(&to_row(&input)), piece.at(&to_row(&input)), "{set:?}");
                let at = domain.with_floor_values(&to_row(&input));
                found.push(
                    input
                        .into_iter()
                        .chain(values.iter().map(|value| value.at(&at).to_i64().unwrap()))
                        .collect::<Vec<_>>(),
                );
            }
        }
        found.sort();
        assert_eq!(found, Vec::from_iter(first_for_each_input(points.iter(), inputs)), "{set:?}");
    });
}

#[test]
fn lexmin_of_an_unbounded_set_is_an_error() {
    let mut set = Conjunct::universe(3);
    set.add_inequality(Row::var(0) - Row::var(1).scaled(&2.into()) - Row::var(2).scaled(&3.into()));
    set.add_inequality(Row::var(1).scaled(&3.into()) + Row::var(2).scaled(&5.into()));
    assert!(set.lexmin(2).is_err());
}

#[test]
fn machine_words_and_big_integers_give_the_same_spelling() {
    for_each_seed(200, |rng| {
        let solve = |mut rng: fastrand::Rng| {
            let set = random_conjunct(&mut rng, 4).project_out(3..4);
            format!("{:?} {:?} {:?}", set.find_point(), set.without_existentials(), set.lexmin(2))
        };
        assert_eq!(solve(rng.clone()), with_wide_rows(|| solve(rng.clone())));
    });
}

#[test]
fn a_tally_is_the_number_of_points() {
    for_each_seed(300, |rng| {
        let set = random_conjunct(rng, 3);
        assert_eq!(set.tally().unwrap(), Some(enumerate(std::slice::from_ref(&set)).len().into()));
    });
}

#[test]
fn the_rays_of_the_residues_hold_the_sums_of_some_coins() {
    for_each_seed(30, |rng| {
        let (coins, sign, start) = ([0; 3].map(|_| rng.i64(2..15)), [1, -1][rng.usize(..2)], rng.i64(-9..9));
        let mut set = Conjunct::universe(4);
        (1..4).for_each(|coin| set.add_inequality(Row::var(coin)));
        set.add_equality(to_row(&[-sign, coins[0], coins[1], coins[2]]) + start);
        let set = set.project_onto(1);
        let rays = super::residues::Residues::of(&set, 15).unwrap().unwrap().rays().unwrap();
        let mut is_paid = std::collections::BTreeSet::from([start]);
        for sum in -20..200 {
            if coins.iter().any(|coin| is_paid.contains(&(sum - coin))) {
                is_paid.insert(sum);
            }
            let holders = rays.iter().filter(|ray| ray.obviously_holds(&to_row(&[sign * sum])));
            assert_eq!(holders.count(), usize::from(is_paid.contains(&sum)), "{sum} from {coins:?}");
        }
    });
}

#[test]
fn the_next_number_with_given_digits_needs_no_integer_programming() {
    for_each_seed(60, |rng| {
        // `a >= x`, and each digit of `a` lies in a range.
        let (mut set, mut place) = (Conjunct::universe(2), rng.i64(1..4));
        set.add_inequality(Row::var(1) - Row::var(0));
        for _ in 0..rng.usize(2..4) {
            let radix = rng.i64(2..6);
            let [low, high] = [place, place * radix].map(|divisor| set.floor_of(Row::var(1), divisor.into()));
            let (digit, least) = (low - high.scaled(&radix.into()), rng.i64(..).rem_euclid(radix));
            set.add_inequality(&digit - least);
            set.add_inequality(-digit + rng.i64(least..radix));
            place *= radix * rng.i64(1..3);
        }
        let simplified = set.clone().simplified().unwrap();
        let problem = super::Problem::of(&simplified, 1).unwrap().unwrap();
        assert!(!problem.is_hard());
        let pieces = problem.solve().unwrap();
        for x in (0..40).map(|_| rng.i64(-2 * place..2 * place)) {
            let next = (x..).find(|&a| set.obviously_holds(&to_row(&[x, a]))).unwrap();
            let holders = pieces.iter().filter(|piece| piece.domain.obviously_holds(&to_row(&[x])));
            assert_eq!(Vec::from_iter(holders.map(|piece| piece.at(&to_row(&[x])))), [to_row(&[next])]);
        }
    });
}
