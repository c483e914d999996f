//! Machine-word arithmetic against big integers, around every boundary of width.

use dashu_int::IBig;
use fastrand::Rng;

use super::*;

/// A number near 0 or near a power of two where some representation ends.
fn edgy(rng: &mut Rng) -> Int {
    let bits = [0, 0, 0, 0, 3, 7, 14, 15, 31, 62, 63, 64, 126, 127, 128][rng.usize(..15)];
    (Int::from(2).pow(bits) + rng.i64(-2..=2)) * if rng.bool() { 1 } else { -1 }
}

#[test]
fn integers_agree_with_the_big_integer_library() {
    let mut rng = Rng::with_seed(1);
    let big = |value: &Int| value.to_string().parse::<IBig>().unwrap();
    for _ in 0..20_000 {
        let (a, b) = (edgy(&mut rng), edgy(&mut rng));
        assert_eq!(&a + &b, Int::from(big(&a) + big(&b)));
        assert_eq!(&a - &b, Int::from(big(&a) - big(&b)));
        assert_eq!(&a * &b, Int::from(big(&a) * big(&b)));
        assert_eq!(Int::sum_of_products(&a, &a, &b, &b), Int::from(big(&a).pow(2) + big(&b).pow(2)));
        assert_eq!(a.cmp(&b), big(&a).cmp(&big(&b)));
        if !b.is_zero() {
            let remainder = a.mod_floor(&b);
            assert_eq!(a.div_floor(&b) * &b + &remainder, a);
            assert!(remainder.abs() < b.abs() && remainder.signum() != -b.signum());
            let (gcd, x, y) = a.extended_gcd(&b);
            assert_eq!(gcd, a.gcd(&b));
            assert_eq!(x * &a + y * &b, gcd);
            assert!(a.is_multiple_of(&gcd) && b.is_multiple_of(&gcd));
        }
    }
}

#[test]
fn rows_agree_with_entry_by_entry_arithmetic() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..10_000 {
        let (width, terms) = ([2, 3, 8, 9, 32, 33][rng.usize(..6)], [2, 2, 8][rng.usize(..3)]);
        let scale = Int::from(2).pow([12, 30, 200][rng.usize(..3)]);
        let entry = |rng: &mut Rng| {
            if rng.usize(..width) < terms { edgy(rng).clamp(-&scale, scale.clone()) } else { Int::ZERO }
        };
        let mut entries = || -> Vec<Int> { (0..=width).map(|_| entry(&mut rng)).collect() };
        let row = |entries: &[Int]| Row::from_coefficients(entries[1..].to_vec()) + &entries[0];
        let (x, y, a, b) = (entries(), entries(), edgy(&mut rng), edgy(&mut rng));
        let expected: Vec<Int> = x.iter().zip(&y).map(|(x, y)| &a * x + &b * y).collect();
        let mut combined = row(&x);
        combined.combine(&a, &b, &row(&y));
        assert_eq!(combined, row(&expected));
        assert_eq!(combined.content(), expected[1..].iter().fold(Int::ZERO, |gcd, c| gcd.gcd(c)));
        assert_eq!(row(&x).dot(&row(&y)), x.iter().zip(&y).skip(1).map(|(x, y)| x * y).sum::<Int>());
        assert!(combined.is_opposite(&combined.complement()));
        assert_eq!(combined.axis_hash(), combined.complement().axis_hash());
        assert_eq!(combined.axis_key(), (-combined.linear()).axis_key());
        assert_eq!(combined.insert_columns(1, 30).remove_columns(1..31), combined);
        assert!(combined.positive_columns().eq((0..width).filter(|column| expected[column + 1].is_positive())));
        let (column, mut changed) = (rng.usize(..width), expected.clone());
        changed[column + 1] = edgy(&mut rng);
        combined.set(column, changed[column + 1].clone());
        assert!((0..width).all(|column| combined.get(column) == changed[column + 1]));
        assert_eq!(combined, row(&changed));
        let common = changed.iter().fold(Int::ZERO, |gcd, c| gcd.gcd(c)).max(Int::ONE);
        combined.reduce();
        assert_eq!(combined, row(&Vec::from_iter(changed.iter().map(|c| c.div_floor(&common)))));
    }
}

#[test]
fn the_forms_of_a_row_need_no_tag() {
    assert_eq!(size_of::<Row>(), size_of::<narrow::Narrow>());
}

#[test]
fn reduction_finds_the_short_vectors_of_a_skewed_basis() {
    let row = |entries: [i64; 3]| Row::from_coefficients(entries.map(Int::from));
    let skewed = [row([1, 1000, 70_001]), row([0, 1, 70]), row([5, 5001, 350_076])];
    let mut reduced = skewed.clone();
    let change = reduce_basis(&mut reduced).unwrap();
    for (vector, coordinates) in reduced.iter().zip(change) {
        assert_eq!(vector.dot(vector), 1);
        assert_eq!(*vector, coordinates.terms().fold(Row::zero(), |sum, (i, c)| sum + skewed[i].scaled(&c)));
    }
}

#[test]
fn reduction_with_floats_or_without_keeps_the_lattice() {
    let mut rng = Rng::with_seed(6);
    for round in 0..200 {
        // Unit vectors, mixed until their entries have so many bits.
        let (count, bits) = (rng.usize(2..8), [10, 28, 90][round % 3]);
        let mut skewed = Vec::from_iter((0..count).map(Row::var));
        while skewed.iter().all(|vector| vector.magnitude().bits() < bits) {
            let (target, factor) = (rng.usize(..count), rng.i64(-3..=3));
            let other = skewed[(target + rng.usize(1..count)) % count].clone();
            skewed[target].add_scaled(&factor.into(), &other);
        }
        let mut reduced = skewed.clone();
        let change = reduce_basis(&mut reduced).unwrap();
        assert!(change.iter().map(|coordinates| coordinates.compose(&skewed)).eq(reduced.iter().cloned()));
        assert!(reduced.iter().all(|vector| !vector.is_zero() && vector.dot(vector) <= 1 << count), "{skewed:?}");
    }
}

#[test]
fn a_ball_has_all_its_lattice_points_visited() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..300 {
        let mut vector = |last: i64| Row::from_coefficients([rng.i64(-4..5), rng.i64(-4..5), last].map(Int::from));
        // The last entries make the two independent, or else the first of them is 0.
        let ([a, b], centre) = ([vector(0), vector(3)], vector(1).scaled(&2.into()));
        let (squared_radius, mut visited) = (Int::from(rng.i64(0..60)), Vec::new());
        if a.is_zero() {
            continue;
        }
        let mut visit = |point: &Row| {
            visited.push(point.clone());
            std::ops::ControlFlow::<()>::Continue(())
        };
        _ = visit_ball(vec![a.clone(), b.clone()], (centre.clone(), squared_radius.clone()), &mut visit).unwrap();
        for (x, y) in (-45..=45i64).flat_map(|x| (-4..=4i64).map(move |y| (x, y))) {
            let gap = a.scaled(&x.into()) + b.scaled(&y.into()) - &centre;
            let excess = gap.dot(&gap) - &squared_radius;
            let is_visited = visited.contains(&Row::from_coefficients([x, y].map(Int::from)));
            assert!(if is_visited { excess <= 2 } else { excess > 0 }, "{a:?}, {b:?} around {centre:?}");
        }
    }
}

#[test]
fn fractions_are_composed_in_lowest_terms() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..5000 {
        let scale = Int::from(2).pow([3, 14, 70][rng.usize(..3)]);
        let mut row = || {
            (0..4).fold(Row::zero(), |row, column| {
                let entry = edgy(&mut rng).clamp(-&scale, scale.clone());
                if column == 3 { row + &entry } else { row + Row::from_terms([(column, entry)]) }
            })
        };
        let (form, mut values) = (row(), [row(), row(), row()]);
        values.iter_mut().for_each(|value| value.set(0, value.get(0).abs() + 1));
        let point = Row::from_terms([(1, 5.into()), (2, (-7).into())]);
        let value_of = |fraction: &Row| Ratio::new(fraction.at(&point), fraction.get(0));
        let terms = form.terms().map(|(column, factor)| value_of(&values[column]) * Ratio::from(factor));
        let sum = form.compose_fractions(&values);
        assert_eq!(value_of(&sum), terms.fold(Ratio::from(form.offset()), |sum, term| sum + term));
        assert!(sum.get(0).is_positive() && sum.content().gcd(&sum.offset()).is_one());
    }
}
