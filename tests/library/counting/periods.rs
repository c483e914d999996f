//! Counts with long periods: their values against enumeration, and their form.

use std::collections::BTreeSet;

use expect_test::expect;
use zpoly::{Calculator, Format};
use zpoly_sets::count::{Route, card, card_by};
use zpoly_sets::num::{Int, Ratio};
use zpoly_sets::testing::{for_each_seed, to_row};

use super::{check, polynomial, set, value};

#[test]
fn modular_footprints_agree_with_enumeration() {
    for_each_seed(40, |rng| {
        let (stride, line, cells) = (rng.i64(-5..=19), [1, 1, 4, 8][rng.usize(..4)], rng.i64(30..130));
        let stride = if line > 1 { stride.clamp(-1, 2) } else { stride };
        let cell = format!("floor(({stride}i + h)/{line}) mod {cells}");
        let text = format!("[n, h] -> {{ [o] : exists i : 0 <= i < n and o = {cell} }}");
        let counts = [Route::Cases, Route::Cones].map(|route| card_by(&set(&text), route).unwrap());
        for (n, h) in (0..20).map(|_| (rng.i64(-2..2 * cells * line), rng.i64(-300..300))) {
            let seen = BTreeSet::from_iter((0..n).map(|i| (stride * i + h).div_euclid(line).rem_euclid(cells)));
            let expected = Ratio::from(Int::from(seen.len()));
            assert!(counts.iter().all(|count| value(count, &to_row(&[n, h])) == expected), "{text} at {n}, {h}");
        }
    });
}

#[test]
fn sums_over_windows_of_long_periods_agree_with_enumeration() {
    for_each_seed(40, |rng| {
        let (step, count) = (rng.i64(1..5), rng.i64(12..60));
        let (period, shift, sign) = (step * count, rng.i64(0..50), [1, -1][rng.usize(..2)]);
        let (start, width) = (rng.i64(0..period), [1, 3, period / 2, period - step, period][rng.usize(..5)]);
        let window = format!("({sign}i + {start}) mod {period} < {width} and i mod {step} = 0");
        let text = format!("[n, h] -> {{ [i] : h <= i < h + {period}n + {shift} and {window} }}");
        let quotients = format!("[n, h] -> {{ [i] -> floor(({sign}i + h)/{period}) : 0 <= i < {width} }}");
        let (count, sum) = (card(&set(&text)).unwrap(), polynomial(&quotients).sum().unwrap());
        for (n, h) in (0..40).map(|_| (rng.i64(-1..3), rng.i64(-300..300))) {
            let is_inside = |i: &i64| (sign * i + start).rem_euclid(period) < width && i % step == 0;
            let expected = (h..h + period * n + shift).filter(is_inside).count();
            assert_eq!(value(&count, &to_row(&[n, h])), Int::from(expected).into(), "{text} at {n}, {h}");
            let expected: i64 = (0..width).map(|i| (sign * i + h).div_euclid(period)).sum();
            assert_eq!(value(&sum, &to_row(&[n, h])), Int::from(expected).into(), "{quotients} at {h}");
        }
    });
}

#[test]
fn several_windows_agree_with_enumeration() {
    for_each_seed(40, |rng| {
        let windows = [(); 3].map(|()| {
            let period = rng.i64(2..12);
            ([0, 1, -1][rng.usize(..3)], rng.i64(1..3), period, rng.i64(1..period))
        });
        let window =
            |(j, line, period, width): (i64, i64, i64, i64)| format!("floor((i + {j}j)/{line}) mod {period} < {width}");
        let text =
            format!("[n] -> {{ [i, j] : 0 <= i < n and 0 <= j <= 1 and {} }}", windows.map(window).join(" and "));
        let (count, mut expected) = (card(&set(&text)).unwrap(), 0usize);
        for n in 0..120 {
            assert_eq!(value(&count, &to_row(&[n])), Int::from(expected).into(), "{text} at {n}");
            let holds = |j: &i64| windows.iter().all(|it| (n + it.0 * j).div_euclid(it.1).rem_euclid(it.2) < it.3);
            expected += (0..=1).filter(holds).count();
        }
    });
}

#[test]
fn the_readable_style_shows_the_periodic_part() {
    let mut calculator = Calculator::new();
    calculator.set_format(Format::Readable);
    let script = "card [n] -> { [a, b] : a, b >= 0 and 2a + 3b <= n };";
    expect![[r#"
        [n] -> { (3n^2 + 18n + 40)/36 - (9 * (n mod 2) + 8 * (n mod 3) + 4 * ((n + 1) mod 3))/36 : n >= 0 }
    "#]]
    .assert_eq(&calculator.run(script).unwrap());
}

#[test]
fn periods_that_cancel_leave_no_floor() {
    check(
        "card [n, h] -> { y[o] : exists i : 0 <= i < n and o = (i + h) mod 4096 };
         card [n, h] -> { y[o] : exists i : 0 <= i < n and o = (17i + h) mod 1024 };
         card [n, h] -> { y[o] : exists i : 0 <= i < n and o = (12i + h) mod 256 };
         card [n, h] -> { y[o] : exists i, d : 0 <= i < n and 0 <= d <= 1 and o = (i + d + h) mod 64 };
         card [n, h] -> { S[s] : exists i : 0 <= i < n and s = floor((i + h)/8) mod 64 };
         card [n, h] -> { [i] : h <= i < h + 64n and i mod 64 < 48 };
         card [n] -> { [y] : 1 <= y <= n and (y mod 4 = 0 and y mod 100 > 0 or y mod 400 = 0) };
         card [n] -> { [i] : 0 <= i < n and i mod 1000 < 2 };
         card [n] -> { [i] : 0 < i <= n and i mod 4 > 0 and i mod 9 > 0 and i mod 25 > 0 };
         sum [h] -> { [i] -> floor((i + h)/1000000) : 0 <= i < 1000000 };",
        expect![[r#"
            [n, h] -> { n : 0 < n <= 4095; 4096 : n >= 4096 }
            [n, h] -> { n : 0 < n <= 1023; 1024 : n >= 1024 }
            [n, h] -> { n : 0 < n <= 63; 64 : n >= 64 }
            [n, h] -> { (1 + n) : 0 < n <= 62; 64 : n >= 63 }
            [n, h] -> { (-floor((h)/8) + floor((7 + n + h)/8)) : 0 < n <= 504; 64 : n >= 505 }
            [n, h] -> { 48 * n : n > 0 }
            [n] -> { (floor((n)/4) - floor((n)/100) + floor((n)/400)) : n >= 4 }
            [n] -> { (floor((998 + n)/1000) + floor((999 + n)/1000)) : n > 0 }
            [n] -> { (n - floor((n)/4) - floor((n)/9) - floor((n)/25) + floor((n)/36) + floor((n)/100) + floor((n)/225) - floor((n)/900)) : n > 0 }
            [h] -> { h }
        "#]],
    );
}

/// As iscc counts a ring buffer, for two unknown offsets at once.
#[test]
fn floors_of_a_long_period_compare_quickly() {
    let junk = |e: &str| {
        format!(
            "(2048 - {e}) * floor({e}/4096) + 2048 * floor({e}/4096)^2 - {e} + (2048 + {e}) * ceil({e}/4096) - 2048 * ceil({e}/4096)^2"
        )
    };
    let sum = polynomial(&format!("[n, h, g] -> {{ n + {} + {} }}", junk("h"), junk("g")));
    assert!(sum.is_equal(&polynomial("[n, h, g] -> { n }")).unwrap());
    let [low, high] = ["floor(h/4096)", "floor((h + 2000)/4096)"];
    let square = polynomial(&format!("[h, g] -> {{ (g mod 999) * ({high} - {low})^2 }}"));
    assert!(square.is_equal(&polynomial(&format!("[h, g] -> {{ (g mod 999) * ({high} - {low}) }}"))).unwrap());
}
