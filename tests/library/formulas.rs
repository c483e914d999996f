//! Counts as formulas in the calculator and the typed API: calls, decimals, quotients as text, and affine expressions.

use expect_test::{Expect, expect};
use zpoly::{Affine, Calculator, Format, Map, Number, Point, Polynomial, Quotient, Set, Value};
use zpoly_sets::testing::for_each_seed;

/// Each statement runs, whatever becomes of the others.
fn check(format: Format, statements: &[&str], expected: Expect) {
    let mut calculator = Calculator::new();
    calculator.set_format(format);
    let outcome = |statement: &&str| calculator.run(statement).unwrap_or_else(|error| format!("{error}\n"));
    expected.assert_eq(&statements.iter().map(outcome).collect::<String>());
}

#[test]
fn decimals_are_exact_fractions() {
    let statements = [
        "0.25; -1.50; 2.0; 0.5^2; -0.5^2; 1 / 0.25 * 2; 10.01 * 100; (1.5, 1..2)",
        "decimal(-1/1000, 2); decimal(999/1000, 2); decimal(-5/2, 0); decimal(1/8, 2); decimal(7, 1); decimal(card { [0:3] }, 0)",
        "2^0.5",
        "1 . 5",
        "decimal(1, -1)",
        "x := 0.5; { [i] : 0 <= x * i <= 1 }",
    ];
    check(
        Format::Isl,
        &statements,
        expect![[r#"
        1/4
        -3/2
        2
        1/4
        -1/4
        8
        1001
        (3/2, (1, 2))
        "0.00"
        "1.00"
        "-3"
        "0.13"
        "7.0"
        "4"
        <input>:1:1: this is no decimal number
        <input>:1:1: this is no decimal number
        <input>:1:1: the number of places has to lie between 0 and 100000
        { [i] : 0 <= i <= 2 }
    "#]],
    );
}

#[test]
fn a_count_is_called_with_its_parameters() {
    let statements = [
        "Q := card [n, m] -> { [1:n, 1:m] }; Q(3, 4); Q(card { [0:1] }, 5)",
        "Q(3)",
        "Q(1/2, 1)",
        "(ub [n] -> { [i] -> i : 0 <= i <= n })(7); (card [n] -> { [n:] })(0); { [i, j] -> i / 2 + j }(1, 2)",
        "max([n] -> { [0:n] }, { [i] -> i })(-1)",
        // A pair of a map and a flag is still a map.
        "{ [j] -> j }({ [i] -> [i + 1] : 0 <= i < 3 }^+)",
        // A divisor that is a plain number leaves a count a count.
        "Q / card { [0:1] }; 3 / card { [0:1] }; substitute([n] -> { [n] }, \"n\", [m] -> { 4 : m = 1 })",
    ];
    check(
        Format::Isl,
        &statements,
        expect![[r#"
        12
        10
        <input>:1:1: the function takes 2 numbers, for (n, m), but got 1
        <input>:1:1: a parameter is an integer, not a fraction
        7
        { infty }
        5/2
        <input>:1:1: there is no value at (-1)
        { [i] -> (6 - 1/2 * i - 1/2 * i^2) : 0 <= i <= 2 }
        [n, m] -> { 1/2 * n * m : n > 0 and m > 0 }
        3/2
        { [4] }
    "#]],
    );
}

#[test]
fn a_quotient_has_each_form() {
    let quotient = ["[n, t] -> { n^2 * t : n, t > 0 } / [n, t] -> { n * t + 2 * t^2 }"];
    check(
        Format::Isl,
        &quotient,
        expect![[r#"
        ([n, t] -> { n^2 : n > 0 and t > 0 }) / ([n, t] -> { (n + 2 * t) : n > 0 and t > 0; (n * t + 2 * t^2) : (n > 0 and t <= 0) or n <= 0 })
    "#]],
    );
    check(
        Format::Readable,
        &quotient,
        expect![[r#"
        ([n, t] -> { n^2 : n >= 1 and t >= 1 }) / ([n, t] -> { n + 2t : n >= 1 and t >= 1; t * (n + 2t) : (n >= 1 and t <= 0) or n <= 0 })
    "#]],
    );
    check(
        Format::Latex,
        &quotient,
        expect![[r#"
        (n, t) \to \left\{\,  \frac{n^{2}}{n + 2 \cdot t} \mid n > 0 \wedge t > 0 \,\right\} \cup \left\{\,  \frac{0}{1} \mid (n > 0 \wedge t \le 0) \vee n \le 0,\ n \cdot t + 2 \cdot t^{2} \ne 0 \,\right\}
    "#]],
    );
    check(
        Format::Table,
        &quotient,
        expect![[r#"
            2 pieces
            ┌──────────────────────────────────┬──────────────────────────────┐
            │ value                            ┆ where                        │
            ╞══════════════════════════════════╪══════════════════════════════╡
            │ n^2 / (n + 2t)                   ┆ n > 0 and t > 0              │
            │ 0 / 1, unless (t * (n + 2t)) = 0 ┆ (n > 0 and t <= 0) or n <= 0 │
            └──────────────────────────────────┴──────────────────────────────┘
        "#]],
    );
    check(
        Format::Isl,
        &["plot ([n] -> { 6 } / [n] -> { n : 1 <= n <= 4 })"],
        expect![[r#"
        n  value
        1      6 │██████████████████████████████████████████████████
        2      3 │█████████████████████████
        3      2 │████████████████▋
        4    3/2 │████████████▌
    "#]],
    );
}

#[test]
fn a_quotient_reads_back_with_the_points_that_it_lacks() {
    for text in [
        "1 / [n] -> { n }",
        "[n, m] -> { n * m - 6 } / [n, m] -> { (n * m - 6) * (n + m) }",
        "{ [i] -> i } / { [i] -> i mod 3 + i }",
    ] {
        let value = Calculator::new().evaluate(text).unwrap().unwrap();
        let quotient = Quotient::try_from(value.clone()).unwrap();
        let printed = [Format::Isl, Format::Readable].map(|format| value.to_text(format).unwrap().parse().unwrap());
        let saved = Value::from_saved(&value.to_saved().unwrap()).unwrap().try_into().unwrap();
        assert!(printed.iter().chain([&saved]).all(|again| quotient.is_equal(again).unwrap()), "{text}");
    }
}

#[test]
fn affine_expressions_follow_the_arithmetic_of_integers() {
    for_each_seed(40, |rng| {
        let (i, n) = (rng.i64(-20..20), rng.i64(-20..20));
        let terms =
            [("{ [i] -> i }", i), ("[n] -> { n }", n), ("[n] -> { [i] -> 2i - n }", 2 * i - n), ("[n] -> { 0 }", 0)];
        let (mut affine, mut expected) = ("[n] -> { [i] -> i + n }".parse::<Affine>().unwrap(), i + n);
        for _ in 0..5 {
            let (k, (text, value)) = (rng.i64(1..6) * [1, -1][rng.usize(..2)], terms[rng.usize(..4)]);
            let quotient = (expected * k.signum()).div_euclid(k.abs());
            let next = match rng.u32(..4) {
                0 => (affine.minus(&text.parse().unwrap()), expected - value),
                1 => (affine.scale(k), expected * k),
                2 => (affine.floor_div(k), quotient),
                _ => (affine.modulo(k), expected - k * quotient),
            };
            (affine, expected) = (next.0.unwrap().to_string().parse().unwrap(), next.1);
        }
        let at = |affine: &Affine| {
            affine.to_polynomial().unwrap().evaluate_at(&Point::new([i]), &[("n", n.into())]).unwrap()
        };
        assert_eq!(at(&affine), expected, "{affine}");
        // Its terms add up to it.
        let whole = |number: Number| i64::try_from(number.as_integer().unwrap()).unwrap();
        let floors = affine
            .floors()
            .unwrap()
            .into_iter()
            .map(|(factor, inside)| whole(factor) * whole(at(&inside.floor_div(1).unwrap())));
        let plain = whole(affine.coefficient("i").unwrap()) * i + whole(affine.coefficient("n").unwrap()) * n;
        assert_eq!(whole(affine.constant()) + plain + floors.sum::<i64>(), expected, "{affine}");
    });
}

#[test]
fn optima_and_functions_have_affine_pieces() {
    let set: Set = "[n, m] -> { [i] : 0 <= i <= n and 2i <= m }".parse().unwrap();
    let pieces = set.dim_max("i").unwrap().affine_pieces().unwrap();
    let inverse = "{ [i, j] -> [4i + j] : 0 <= j < 4 }".parse::<Map>().unwrap().inverse().unwrap();
    expect![[r#"
        [(Set([n, m] -> {  : n >= 0 and m >= 2n }), Affine([n, m] -> { n })), (Set([n, m] -> {  : 0 <= m < 2n }), Affine([n, m] -> { floor((m)/2) }))]
        [(Set({ [i0] }), [Affine({ [i0] -> floor((i0)/4) }), Affine({ [i0] -> (i0 - 4 * floor((i0)/4)) })])]"#]].assert_eq(&format!("{pieces:?}\n{:?}", inverse.to_function().unwrap().pieces().unwrap()));
    assert!("[n] -> { n^2 }".parse::<Polynomial>().unwrap().affine_pieces().is_err());
    assert!("[n] -> { n : n > 0 }".parse::<Affine>().is_err());
}

#[test]
fn a_union_of_optima_takes_the_better_value() {
    let [a, b] = ["[n] -> { [(n)] : -3 <= n <= 5 }", "[n] -> { [(4 - n)] : n >= 0 }"]
        .map(|it| it.parse::<Polynomial>().unwrap());
    let (greater, lesser) = (a.union_max(&b).unwrap(), a.union_min(&b).unwrap());
    for n in -5..9 {
        let values = || [(-3..=5).contains(&n).then_some(n), (n >= 0).then_some(4 - n)].into_iter().flatten();
        for (function, expected) in [(&greater, values().max()), (&lesser, values().min())] {
            assert_eq!(
                function.evaluate_in_order([n]).unwrap(),
                expected.map_or(Number::Undefined, |it| Number::Integer(it.into()))
            );
        }
    }
}
