//! Index maps with many floors, and optima with strides, against direct evaluation.

mod bits;
mod notations;

use std::collections::{BTreeMap, BTreeSet};

use expect_test::expect;
use fastrand::Rng;
use zpoly::Calculator;
use zpoly_sets::testing::for_each_seed;

/// A quasi-affine expression in `x`: its text, and its values from `x = 0` on.
#[derive(Clone)]
struct Expression {
    text: String,
    values: Vec<i64>,
}

impl Expression {
    fn map(&self, text: String, change: impl Fn(i64) -> i64) -> Expression {
        Expression { text, values: self.values.iter().map(|&value| change(value)).collect() }
    }

    fn plus(&self, factor: i64, other: &Expression) -> Expression {
        let values = self.values.iter().zip(&other.values).map(|(a, b)| a + factor * b).collect();
        Expression { text: format!("({} + ({factor})*{})", self.text, other.text), values }
    }

    fn quotient(&self, divisor: i64) -> Expression {
        self.map(format!("floor({}/{divisor})", self.text), |value| value.div_euclid(divisor))
    }

    fn remainder(&self, divisor: i64) -> Expression {
        self.map(format!("({} mod {divisor})", self.text), |value| value.rem_euclid(divisor))
    }
}

fn random_expression(rng: &mut Rng, x: &Expression, depth: usize) -> Expression {
    let Some(below) = depth.checked_sub(1) else {
        let shift = [0, 0, 1, -3][rng.usize(..4)];
        return x.map(format!("(x + ({shift}))"), |value| value + shift);
    };
    let (inner, divisor) = (random_expression(rng, x, below), [2, 2, 3, 4, 4, 6, 8, 12][rng.usize(..8)]);
    match rng.usize(..5) {
        0 => inner.quotient(divisor),
        1 => inner.remainder(divisor),
        2 => inner.quotient(divisor).remainder([2, 3, 4][rng.usize(..3)]),
        _ => inner.plus([1, -1, 2, 4, 6, 8, 13][rng.usize(..7)], &random_expression(rng, x, below)),
    }
}

fn listed(pairs: impl IntoIterator<Item = String>) -> String {
    format!("{{ {} }}", pairs.into_iter().collect::<Vec<_>>().join("; "))
}

#[track_caller]
fn assert_true(calculator: &mut Calculator, question: &str, setting: &str) {
    assert_eq!(calculator.run(question).unwrap(), "True\n", "{question} after {setting}");
}

#[test]
fn index_maps_have_the_values_of_their_formulas() {
    for_each_seed(40, |rng| {
        let size = [12, 16, 24, 29][rng.usize(..4)];
        let x = Expression { text: "x".into(), values: (0..size).collect() };
        let first = random_expression(rng, &x, 3);
        let mut second_rng = rng.clone();
        let second = random_expression(rng, &x, 2);
        let both = random_expression(&mut second_rng, &Expression { text: "x".into(), ..first.clone() }, 2);
        let setting =
            format!("F := {{ [x] -> [{}] : 0 <= x < {size} }}; G := {{ [x] -> [{}] }};", first.text, second.text);
        let mut calculator = Calculator::new();
        calculator.run(&setting).unwrap();
        let pairs = |values: &[i64]| listed(values.iter().enumerate().map(|(x, y)| format!("[{x}] -> [{y}]")));
        let range: BTreeSet<i64> = first.values.iter().copied().collect();
        let points = listed(range.iter().map(|y| format!("[{y}]")));
        let printed = calculator.run("F . G").unwrap();
        assert_true(&mut calculator, &format!("{printed} = {}", pairs(&both.values)), &setting);
        assert_true(&mut calculator, &format!("(scan F) = {}", pairs(&first.values)), &setting);
        let printed = calculator.run("ran F").unwrap();
        assert_true(&mut calculator, &format!("(scan {printed}) = {points}"), &setting);
        assert_true(&mut calculator, &format!("(card (ran F)) = {{ {} }}", range.len()), &setting);
        let is_one_to_one = if range.len() == first.values.len() { "True\n" } else { "False\n" };
        let firsts =
            range.iter().map(|y| format!("[{y}] -> [{}]", first.values.iter().position(|value| value == y).unwrap()));
        assert_true(&mut calculator, &format!("(scan (lexmin (F^-1))) = {}", listed(firsts)), &setting);
        assert_eq!(calculator.run("(F . (F^-1)) <= (identity (dom F))").unwrap(), is_one_to_one, "{setting}");
    });
}

#[test]
fn the_inverse_of_a_layout_is_short() {
    for_each_seed(40, |rng| {
        let radices: Vec<i64> = (0..rng.usize(2..=4)).map(|_| rng.i64(2..=3)).collect();
        let size = radices.iter().product();
        let x = Expression { text: "x".into(), values: (0..size).collect() };
        let mut order = Vec::from_iter(0..radices.len());
        rng.shuffle(&mut order);
        let (mut layout, mut stride) = (x.map("0".into(), |_| 0), 1);
        for digit in order {
            let place = radices[..digit].iter().product();
            layout = layout.plus(stride * [1, 1, -1][rng.usize(..3)], &x.quotient(place).remainder(radices[digit]));
            stride = stride * radices[digit] + [0, 0, 1, 5][rng.usize(..4)];
        }
        let setting = format!("L := {{ [x] -> [{}] : 0 <= x < {size} }};", layout.text);
        let mut calculator = Calculator::new();
        calculator.run(&setting).unwrap();
        let printed = calculator.run("function (L^-1)").unwrap();
        let pairs = listed(layout.values.iter().enumerate().map(|(x, y)| format!("[{y}] -> [{x}]")));
        assert_true(&mut calculator, &format!("(scan {printed}) = {pairs}"), &setting);
        assert!(printed.matches(';').count() <= 1 && printed.len() < 600, "{printed} after {setting}");
    });
}

#[test]
fn a_swizzle_is_undone_by_one_formula() {
    for swizzle in
        ["xor(r, c, 3)", "xor(r//2, c, 3)", "(r + c) mod 8", "(c + r//2) mod 8", "2*xor(r, c//2, 2) + c mod 2"]
    {
        let setting = format!("L := {{ [r, c] -> [8r + ({swizzle})] : 0 <= r < 16 and 0 <= c < 8 }};");
        let mut calculator = Calculator::new();
        let printed = calculator.run(&format!("{setting} function (L^-1)")).unwrap();
        assert!(!printed.contains(';') && printed.len() < 400, "{printed} after {setting}");
        assert_true(&mut calculator, &format!("(scan {printed}) = ((scan L)^-1)"), &setting);
    }
}

#[test]
fn a_layout_is_scanned_without_a_search() {
    let layout = "{ S[x] -> [16*(x mod 4) + 4*((x//4) mod 4) + x//16] : 0 <= x < 64 }";
    expect![[r#"
        { [i0] -> S[(16 * (i0 mod 4) + 4 * (floor(i0/4) mod 4) + floor(i0/16))] : 0 <= i0 <= 63 }
        for (int c0 = 0; c0 <= 63; c0 += 1)
          S(16 * c0 - 15 * (c0 / 16) - 60 * (c0 / 4));
    "#]]
    .assert_eq(&Calculator::new().run(&format!("function ({layout}^-1); codegen {layout};")).unwrap());
}

#[test]
fn knapsacks_with_strides_have_the_best_point_for_each_capacity() {
    for_each_seed(12, |rng| {
        let [a, b, c] = [(); 3].map(|()| rng.i64(1..=4));
        let [p, q] = [(); 2].map(|()| [2, 3, 4, 8][rng.usize(..4)]);
        let (s, t, capacity) = (rng.i64(0..=3), rng.i64(0..=3), 60);
        let mut best = BTreeMap::new();
        for (i, j, k) in
            (0..=capacity).flat_map(|i| (0..=capacity).flat_map(move |j| (0..=capacity).map(move |k| (i, j, k))))
        {
            if (i + s * j) % p == 1 && (k + t * i) % q == 0 {
                best.extend((a * i + b * j + c * k..=capacity).map(|n| (n, (i, j, k))));
            }
        }
        let setting = format!(
            "M := lexmax {{ [n] -> [i, j, k] : i, j, k >= 0 and {a}i + {b}j + {c}k <= n \
             and (i + {s}j) mod {p} = 1 and (k + {t}i) mod {q} = 0 }};"
        );
        let expected = listed(best.iter().map(|(n, (i, j, k))| format!("[{n}] -> [{i}, {j}, {k}]")));
        let question = format!("{setting} (scan (M * {{ [n] : n <= {capacity} }})) = {expected}");
        assert_true(&mut Calculator::new(), &question, "");
    });
}

#[test]
fn floors_and_layouts_come_out_short() {
    let script = "
        { [x] -> [floor(floor(x/4)/8)] };
        simplify { [p, q] -> [p + q//6, q mod 6] : 0 <= q < 6 };
        { [p, q] -> [p + q//6, q mod 6] } % { [p, q] : 0 <= q < 6 };
        L := { [r, c] -> [4*(r mod 8) + (c mod 8)//2, 4*(c//8) + 2*(r//8) + c mod 2] : 0 <= r, c < 16 };
        ran L;
        card ran L;
        ran { [i, j, k] -> [1100i + 33j + k] : 0 <= i < 1000000 and 0 <= j, k < 32 };
        { [i, j] -> [32i + j] : 0 <= j < 32 } . { [k] -> [k//32, k mod 32] };
        lexmax [n] -> { [i, j, k] : i, j, k >= 0 and 3i + 2j + 3k <= n and (i + 2j) mod 4 = 0 and j mod 8 = 0 };
        Q := { [i] -> [(7i + 3*floor(i/5)) mod 257] : 0 <= i < 257 };
        card (ran (Q^4));
        card scan { [i, j] : 0 <= i < 100000 and 0 <= 1009j - 997i <= 5 };";
    expect![[r#"
        { [x] -> [o0] : -31 + x <= 32o0 <= x }
        { [p, q] -> [p, q] : 0 <= q <= 5 }
        { [p, q] -> [p, q] }
        { [i0, i1] : 0 <= i0 <= 31 and 0 <= i1 <= 7 }
        { 256 }
        { [i0] : 0 <= i0 <= 1099999999 and floor((32 - i0 + 11*floor((i0)/1100))/33) >= -31 - 33*floor((i0)/1100) and (32 - i0 + 11*floor((i0)/1100)) mod 33 > 0 }
        { [i, j] -> [i, j] : 0 <= j <= 31 }
        [n] -> { [i, j = 0, k] : (i) mod 4 = 0 and n >= 0 and -11 + n <= 3i <= n and -2 + n - 3i <= 3k <= n - 3i }
        { 118 }
        { 595 }
    "#]].assert_eq(&Calculator::new().run(script).unwrap());
}
