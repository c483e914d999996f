//! The questions, the dimensions and `function`, against brute force on small random sets.

use std::collections::{BTreeMap, BTreeSet};

use expect_test::{Expect, expect};
use fastrand::Rng;
use zpoly_sets::testing::for_each_seed;

use crate::Calculator;

type Point = [i64; 3];

/// A formula in `n`, `i` and `j`: its text and its meaning.
struct Formula(String, Box<dyn Fn(Point) -> i64>);

fn random_affine(rng: &mut Rng) -> Formula {
    let [a, b, c, d] = [1, 3, 3, 4].map(|size| rng.i64(-size..=size));
    let (text, value) =
        (format!("(({a})*n + ({b})*i + ({c})*j + ({d}))"), move |[n, i, j]: Point| a * n + b * i + c * j + d);
    let divisor = rng.i64(2..=4);
    match rng.usize(..4) {
        0 => Formula(format!("floor({text}/{divisor})"), Box::new(move |point| value(point).div_euclid(divisor))),
        1 => Formula(format!("({text} mod {divisor})"), Box::new(move |point| value(point).rem_euclid(divisor))),
        _ => Formula(text, Box::new(value)),
    }
}

fn random_polynomial(rng: &mut Rng) -> Formula {
    let [Formula(a, first), Formula(b, second), Formula(c, third)] = [(); 3].map(|()| random_affine(rng));
    if rng.bool() {
        return Formula(a, first);
    }
    Formula(format!("{a} * {b} + {c}"), Box::new(move |point| first(point) * second(point) + third(point)))
}

/// A calculator in which `S` is a random finite set over `[n] -> { [i, j] }`, and the points of that.
fn with_random_set(rng: &mut Rng) -> (Calculator, Vec<Point>) {
    let (Formula(text, cut), mut calculator) = (random_affine(rng), Calculator::new());
    calculator
        .run(&format!("S := [n] -> {{ [i, j] : 0 <= n <= 2 and -2 <= i <= 3 and 0 <= j <= n + 2 and {text} <= 1 }};"))
        .unwrap();
    let grid = (0..=2).flat_map(|n| (-2..=3).flat_map(move |i| (0..=n + 2).map(move |j| [n, i, j])));
    (calculator, grid.filter(|point| cut(*point) <= 1).collect())
}

/// Asserts that the printed value of `expression` is the set of these points, whose first coordinate is `n`.
#[track_caller]
fn assert_points<P: AsRef<[i64]>>(calculator: &mut Calculator, expression: &str, points: impl IntoIterator<Item = P>) {
    let piece = |point: P| format!("{:?} : n = {}", &point.as_ref()[1..], point.as_ref()[0]);
    let expected = format!("[n] -> {{ {} }}", points.into_iter().map(piece).collect::<Vec<_>>().join("; "));
    let printed = calculator.run(expression).unwrap();
    assert_eq!(calculator.run(&format!("{printed} = {expected}")).unwrap(), "True\n", "{expression} is {printed}");
}

#[test]
fn where_gives_the_points_that_pass() {
    for_each_seed(18, |rng| {
        let ((mut calculator, points), Formula(text, value), level) =
            (with_random_set(rng), random_polynomial(rng), rng.i64(-2..=3));
        let tests = [
            (">=", i64::ge as fn(&i64, &i64) -> bool),
            (">", i64::gt),
            ("<=", i64::le),
            ("<", i64::lt),
            ("=", i64::eq),
            ("!=", i64::ne),
        ];
        let (sign, passes) = tests[rng.usize(..6)];
        let question = format!("(where ([n] -> {{ [i, j] -> {text} }} * S) {sign} ({level})) * S");
        if points.iter().any(|point| value(*point) != 0) {
            assert_points(&mut calculator, &question, points.iter().filter(|point| passes(&value(**point), &level)));
        }
    });
}

#[test]
fn where_finds_the_runs_of_one_variable() {
    for_each_seed(30, |rng| {
        let ([a, b, c], level) = ([(); 3].map(|()| rng.i64(-9..=9)), rng.i64(-30..=30));
        let value = |n: i64| (n - a) * (b - n) * (2 * n - c).div_euclid(3);
        let question = format!(
            "(where [n] -> {{ (n - ({a})) * (({b}) - n) * floor((2n - ({c}))/3) }} > ({level})) * [n] -> {{ [] : -40 <= n <= 40 }}"
        );
        assert_points(&mut Calculator::new(), &question, (-40..=40).filter(|&n| value(n) > level).map(|n| [n]));
    });
}

#[test]
fn optima_are_exact_for_each_value_of_the_parameter() {
    for_each_seed(16, |rng| {
        let ((mut calculator, points), Formula(text, value)) = (with_random_set(rng), random_polynomial(rng));
        let (word, sign) = [("max", 1), ("min", -1)][rng.usize(..2)];
        let best = |n: i64| points.iter().filter(|point| point[0] == n).map(|point| sign * value(*point)).max();
        calculator.run(&format!("F := [n] -> {{ [i, j] -> {text} }};")).unwrap();
        let optimal = points.iter().filter(|point| Some(sign * value(**point)) == best(point[0]));
        assert_points(&mut calculator, &format!("arg{word}(S, F)"), optimal);
        for n in 0..=2 {
            let fixed = |name: &str| format!("substitute({name}, \"n\", {n})");
            let script =
                format!("number {}; number {word}({}, {});", fixed(&format!("{word}(S, F)")), fixed("S"), fixed("F"));
            assert_eq!(calculator.run(&script).unwrap(), format!("{0}\n{0}\n", sign * best(n).unwrap_or(0)), "{text}");
        }
    });
}

#[test]
fn boxes_and_projections_have_their_points() {
    for_each_seed(16, |rng| {
        let (mut calculator, points) = with_random_set(rng);
        let span = |n: i64, axis: usize| {
            let values = || points.iter().filter(move |point| point[0] == n).map(move |point| point[axis]);
            values().min().unwrap_or(1)..=values().max().unwrap_or(0)
        };
        let corners = (0..=2).flat_map(|n| span(n, 1).flat_map(move |i| span(n, 2).map(move |j| [n, i, j])));
        assert_points(&mut calculator, "box S", corners);
        assert_points(&mut calculator, "project(S, \"i\")", points.iter().map(|[n, _, j]| [*n, *j]));
        assert_points(&mut calculator, "project(S, 1, 0)", points.iter().map(|[n, ..]| [*n]));
        assert_points(
            &mut calculator,
            "as_variable(as_parameter(S, \"i\"), \"i\")",
            points.iter().map(|[n, i, j]| [*n, *j, *i]),
        );
    });
}

#[test]
fn functions_keep_their_values_and_inverses_exist_when_they_should() {
    for_each_seed(16, |rng| {
        let (mut calculator, points) = with_random_set(rng);
        let [Formula(a, first), Formula(b, second)] = [(); 2].map(|()| random_affine(rng));
        calculator.run(&format!("M := [n] -> {{ [i, j] -> [{a}, {b}] }} * S;")).unwrap();
        let mut sources = BTreeMap::<Point, BTreeSet<Point>>::new();
        for point in &points {
            sources.entry([point[0], first(*point), second(*point)]).or_default().insert(*point);
        }
        let is_injective = if sources.values().all(|sources| sources.len() == 1) { "True" } else { "False" };
        assert_eq!(calculator.run("single_valued M; injective M;").unwrap(), format!("True\n{is_injective}\n"));
        let printed = calculator.run("function (lexmin (M^-1))").unwrap();
        let least =
            sources.iter().filter_map(|([n, x, y], sources)| sources.first().map(|[_, i, j]| [*n, *x, *y, *i, *j]));
        if !points.is_empty() {
            assert_points(&mut calculator, &format!("flatten (wrap {printed})"), least);
        }
    });
}

#[track_caller]
fn check(statements: &[&str], expected: Expect) {
    let outcome = |statement: &&str| {
        let refusal = |error: crate::Error| format!("{error}\n  {}\n", error.help().unwrap_or_default());
        Calculator::new().run(statement).unwrap_or_else(refusal)
    };
    expected.assert_eq(&statements.iter().map(outcome).collect::<String>());
}

#[test]
fn functions_are_short_and_verdicts_have_witnesses() {
    let statements = [
        "function { [x] -> [x mod 4] }",
        "function { [i, j] -> [floor((32i + j)/32)] : 0 <= j < 32 }",
        "function ({ [i, j] -> [100i + 7j] : 0 <= i, j < 10 }^-1)",
        "function ({ [x] -> [(x // 8) mod 4 + 4 * (x mod 8) + 32 * (x // 32)] : 0 <= x < 1024 }^-1)",
        "function { [i] -> [max(i, 0)] }",
        "function { [i] -> [i:i + 1] }",
        "why injective { [i, j] -> [31i + j] : 0 <= i, j < 32 }",
        "why bounded [n] -> { [i, j] : 0 <= i < n and j >= i }",
        "max([n] -> { [i] : i >= n }, { [i] -> i })",
        "max({ [i, j] : i, j >= 0 and 3i + 5j <= 1000000 }, { [i, j] -> i * j })",
        "where { [i, j] -> i^2 - j } >= 5",
    ];
    check(
        &statements,
        expect![[r#"
            { [x] -> [(x mod 4)] }
            { [i, j] -> [(i)] : 0 <= j <= 31 }
            { [i0] -> [(floor(i0/100)), (floor((i0 - 2 * floor(i0/100))/7) - 14 * floor(i0/100))] : (-i0 + 2*floor((i0)/100)) mod 7 = 0 and 0 <= i0 <= 999 and (i0) mod 100 <= 63 }
            { [i0] -> [(32 * floor(i0/32) + 8 * (i0 mod 4) + (floor(i0/4) mod 8))] : 0 <= i0 <= 1023 }
            { [i] -> [(i)] : i >= 0; [i] -> [(0)] : i < 0 }
            <input>:1:1: the map is no function, because one element has two images: { [i = -1] -> [-1]; [i = -1] -> [0] }
              `lexmin` or `lexmax` picks one image for each element
            False: two elements have the same image: { [i = 0, j = 31] -> [31]; [i = 1, j = 0] -> [31] }
            False: `j` rises without end from [n] -> { [i = 0, j = 0] : n = 1 }
            [n] -> { infty }
            { 16666666665 }
            <input>:1:29: there is no exact answer on { [i, j] -> (i^2 - j) }, which is neither affine nor finite
              bound its variables and fix its parameters, as in `Q * S` or `substitute(Q, "n", 8)`
        "#]],
    );
}

#[test]
fn a_wrong_name_gets_the_list_of_names() {
    let statements = [
        r#"project([n] -> { S[i, j] }, "k")"#,
        r#"project({ S[i, j] }, 2)"#,
        r#"project({ [i] -> [j] } . { [j] -> [i] }, "i")"#,
        r#"substitute([n] -> { S[i] }, "i", 3)"#,
        r#"rename([n] -> { S[i] }, "i", "n")"#,
        r#"rename({ S[i] }, "S", "a b")"#,
        r#"rename({ S[i] }, "S", "é")"#,
    ];
    check(
        &statements,
        expect![[r#"
        <input>:1:1: there is no variable or parameter `k`
          it has the parameter `n`; the variables `i`, `j`; the tuple `S`
        <input>:1:1: there is no variable at position 2, counted from 0
          it has the variables `i`, `j`; the tuple `S`
        <input>:1:1: the name `i` is ambiguous, because several things have it
          it has the variables `i`, `i'`
        <input>:1:1: there is no parameter `i`
          it has the parameter `n`; the variable `i`; the tuple `S`
        <input>:1:1: the name `n` is taken
          it has the parameter `n`; the variable `i`; the tuple `S`
        <input>:1:1: `a b` cannot be a name
          a name has letters, digits and `_`, starts with no digit, and is no word of the notation
        <input>:1:1: `é` cannot be a name
          a name has letters, digits and `_`, starts with no digit, and is no word of the notation
    "#]],
    );
}
