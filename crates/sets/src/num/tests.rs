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
