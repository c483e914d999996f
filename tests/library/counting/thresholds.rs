//! `where` on products, against the values at points.

use std::cell::Cell;
use std::cmp::Ordering;

use expect_test::expect;
use fastrand::Rng;
use zpoly::Calculator;
use zpoly_sets::count::Piecewise;
use zpoly_sets::num::{Int, Ratio};
use zpoly_sets::testing::{for_each_seed, to_row};

use super::{check, polynomial, value};

const TESTS: [fn(Ordering) -> bool; 4] = [Ordering::is_le, Ordering::is_gt, Ordering::is_eq, Ordering::is_ne];

/// Whether `where` decides the comparison. If it does, the answer is held against points near and far.
fn is_decided(rng: &mut Rng, text: &str, level: i64) -> bool {
    let (function, level) = (polynomial(text), Ratio::from(Int::from(level)));
    let test = TESTS[rng.usize(..TESTS.len())];
    let Ok(set) = function.where_sign(&Piecewise::empty([].into()), &level, test).unwrap() else { return false };
    for _ in 0..1500 {
        let mut coordinate = || {
            let reach = [4, 4, 12, 12, 40, 150, 100_000][rng.usize(..7)];
            rng.i64(-reach / 3..=reach)
        };
        let point = to_row(&[coordinate(), coordinate(), coordinate()]).truncated(function.params().len());
        let is_inside = set.parts().iter().flat_map(|part| part.disjuncts()).any(|set| set.obviously_holds(&point));
        assert_eq!(is_inside, test(value(&function, &point).cmp(&level)), "{text} and {level} at {point:?}");
    }
    true
}

#[test]
fn budgets_of_growing_counts_are_always_decided() {
    let terms = ["a * b", "a * b", "a^2", "b * (b + 1)/2", "a * ceil(b/4)", "a * b^2", "(a + 2) * (b + 2)", "a", "b"];
    let domains = ["a, b > 0", "a >= b > 0", "a, b > 0 and a mod 4 = 0", "0 < a <= 70 and b > 0", "0 < a < 2b"];
    for_each_seed(40, |rng| {
        let mut term = || format!("{} * {}", rng.i64(1..4), terms[rng.usize(..terms.len())]);
        let sum = format!("a * b + {} + {}", term(), term());
        let (text, level) = (format!("[a, b] -> {{ {sum} : {} }}", domains[rng.usize(..5)]), rng.i64(1..900));
        assert!(is_decided(rng, &text, level), "{text}");
    });
    for_each_seed(4, |rng| {
        let sum = ["a * b + b * c + a * c", "a * b * c", "a * (b + c)", "a * b + c"][rng.usize(..4)];
        assert!(is_decided(rng, &format!("[a, b, c] -> {{ {sum} : a, b, c > 0 }}"), 60), "{sum}");
    });
}

#[test]
fn any_answer_for_products_with_both_signs_is_right() {
    let decided = Cell::new(0);
    for_each_seed(60, |rng| {
        let mut form = || format!("({}a + {}b + {})", rng.i64(-2..=2), rng.i64(-2..=2), rng.i64(-6..=6));
        let sums = [format!("{} * {} + {}", form(), form(), form()), format!("{}^2 + {}^2", form(), form())];
        let domain = ["true", "a >= 0", "-50 <= a, b <= 90", "a, b >= 0"][rng.usize(..4)];
        let (text, level) = (format!("[a, b] -> {{ {} : {domain} }}", sums[rng.usize(..2)]), rng.i64(-30..200));
        decided.set(decided.get() + usize::from(is_decided(rng, &text, level)));
    });
    assert!(decided.get() > 50, "{decided:?}");
}

#[test]
fn staircases_are_short_and_curves_are_refused() {
    check(
        "where 0 < [a, b] -> { a * b : a, b > 0 } <= 20;
         where [a, b] -> { a * b : a, b > 0 } = 35;
         where [n, m, k] -> { n^2 * m } > [n, m, k] -> { n^2 * k };
         where [a, b] -> { (a - b)^2 } <= 100;
         where [a, b] -> { a^4 - a^2 * b^2 + b^4 } <= 1;
         where [a, b] -> { a^2 } <= [a, b] -> { b } and 0 < [a, b] -> { a * b : a, b > 0 } <= 20;
         where 0 < card [n] -> { [i, l] : 0 <= 64l <= i < n } <= 5120000;
         where [n] -> { n^2 + 1000000 * n * (n mod 2) : n > 0 } > 10^14;
         where [a, b] -> { a^2 } <= [a, b] -> { b };
         where [a, b] -> { a^2 - 2 * b^2 } >= 0;",
        expect![[r#"
            [a, b] -> {  : (a > 0 and 0 < b <= 30 - 10a) or (3 <= a <= 4 and 0 < b <= 9 - a) or (a >= 5 and b > 0 and 10b <= 30 - a) or (a >= 5 and 3 <= b <= 9 - a) }
            [a, b] -> {  : (a = 1 and b = 35) or (a = 5 and b = 7) or (a = 7 and b = 5) or (a = 35 and b = 1) }
            [n, m, k] -> {  : k < m and (n > 0 or n < 0) }
            [a, b] -> {  : -10 + a <= b <= 10 + a }
            [a, b] -> {  : -1 <= a <= 1 and -1 <= b <= 1 }
            [a, b] -> {  : (a = 1 and 0 < b <= 20) or (a = 2 and 4 <= b <= 10) }
            [n] -> {  : 0 < n <= 25568 }
            [n] -> {  : ((n) mod 2 = 1 and n >= 9512493) or ((n) mod 2 = 0 and n >= 10000001) }
            <input>:1:34: there is no exact answer on [a, b] -> { (a^2 - b) }, which is neither affine nor finite
            <input>:1:44: there is no exact answer on [a, b] -> { (a^2 - 2 * b^2) }, which is neither affine nor finite
        "#]],
    );
}

#[test]
fn a_budget_for_two_tile_sizes_has_far_fewer_disjuncts_than_steps() {
    let script = r#"S := where 0 < [r, c] -> { 64r + 64c + r * c : r, c > 0 } <= 49152;
                    card as_variable(as_variable(S, "r"), "c"); length (disjuncts S) < 60;"#;
    let points: i64 = (1..768).map(|r| (49152 - 64 * r) / (64 + r)).sum();
    assert_eq!(Calculator::new().run(script).unwrap(), format!("{{ {points} }}\nTrue\n"));
}
