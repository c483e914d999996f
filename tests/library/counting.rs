//! Counts, sums and bounds against enumeration.

mod formulas;
mod periods;
mod thresholds;

use std::cell::Cell;

use expect_test::{Expect, expect};
use fastrand::Rng;
use zpoly::Calculator;
use zpoly_notation::print::function::write_function;
use zpoly_notation::{LiteralValue, read_text};
use zpoly_sets::count::{Formula, Number, Piecewise, Quasi, Route, card_by, lattice_width, vertices};
use zpoly_sets::num::{Int, Ratio, Row};
use zpoly_sets::set::{Conjunct, Extreme, Points, Union, points};
use zpoly_sets::testing::{for_each_seed, grid, to_row};

const ROUTES: [Route; 3] = [Route::Cases, Route::NoCases, Route::Cones];
const NAMES: [&str; 5] = ["n", "m", "i", "j", "k"];

fn set(text: &str) -> Union {
    match read_text(text) {
        Ok(LiteralValue::Set(union) | LiteralValue::Map(union)) => union,
        other => panic!("{text}: {other:?}"),
    }
}

fn polynomial(text: &str) -> Piecewise<Quasi> {
    match read_text(text) {
        Ok(LiteralValue::Polynomial(function)) => function,
        Ok(LiteralValue::Empty(union)) => Piecewise::empty(union.params().clone()),
        other => panic!("{text}: {other:?}"),
    }
}

fn affine(rng: &mut Rng, names: &[&str], size: i64) -> String {
    let mut text = rng.i64(-4..=6).to_string();
    for name in names {
        if rng.bool() {
            text += &format!(" + {}*{name}", rng.i64(-size..=size));
        }
    }
    text
}

/// Constraints that bound the first `dims` variables, in the parameters `n` and `m`.
fn conjunction(rng: &mut Rng, dims: usize) -> String {
    let names = &NAMES[..2 + dims];
    let bounds = (2..names.len())
        .map(|dim| format!("{} <= {} <= {}", rng.i64(-3..=0), names[dim], affine(rng, &names[..dim], 1)));
    let mut constraints: Vec<String> = bounds.collect();
    for _ in 0..rng.usize(..3) {
        let (form, modulus) = (affine(rng, names, 3), rng.i64(2..=4));
        constraints.push(match rng.usize(..8) {
            0 => format!("{form} = 0"),
            1 => format!("({form}) mod {modulus} <= {}", rng.i64(0..=1)),
            2 if dims < 3 => format!("(exists e : i <= {modulus}e <= {form})"),
            _ => format!("{form} >= 0"),
        });
    }
    constraints.join(" and ")
}

fn weight(rng: &mut Rng, dims: usize) -> String {
    let names = &NAMES[1..2 + dims];
    let (a, b) = (affine(rng, names, 2), affine(rng, names, 2));
    match rng.usize(..5) {
        0 if dims < 3 => format!("floor(({a})/3) * ({b})"),
        1 if dims < 3 => format!("floor(({a})/2) + i * floor(({b})/3)"),
        2 => format!("({a})^2 / 2"),
        _ => format!("({a}) * ({b}) + i"),
    }
}

fn random_function(rng: &mut Rng) -> String {
    let dims = rng.usize(1..=3);
    format!("[n, m] -> {{ [{}] -> {} : {} }}", NAMES[2..2 + dims].join(", "), weight(rng, dims), conjunction(rng, dims))
}

/// Values of `n` and `m`.
fn settings(rng: &mut Rng) -> Vec<Row> {
    (0..8).map(|_| Row::from_coefficients([rng.i64(-3..=6).into(), rng.i64(-3..=6).into()])).collect()
}

fn enumerate(domain: &Union, setting: &Row) -> Vec<Row> {
    let fixed = |set: &Conjunct| {
        let mut set = set.clone();
        (0..domain.params().len()).for_each(|param| set.add_equality(Row::var(param) - &setting.get(param)));
        set.simplified()
    };
    let disjuncts: Vec<Conjunct> = domain.parts().iter().flat_map(|part| part.disjuncts()).filter_map(fixed).collect();
    let Points::All(points) = points(&disjuncts, usize::MAX).unwrap() else { panic!("the set is bounded") };
    points.into_iter().map(Row::from_coefficients).collect()
}

fn value<T: Formula>(function: &Piecewise<T>, point: &Row) -> Ratio {
    let holders = function.pieces().filter(|piece| piece.domain.iter().any(|set| set.obviously_holds(point)));
    assert!(holders.count() <= 1, "pieces overlap");
    match function.parts().first().map(|part| part.number_at(point)) {
        None => Ratio::ZERO,
        Some(Number::Finite(value)) => value,
        Some(infinity) => panic!("the value is {infinity}"),
    }
}

#[test]
fn counts_agree_with_enumeration_on_every_route() {
    for_each_seed(100, |rng| {
        let dims = rng.usize(1..=3);
        let disjuncts: Vec<String> = (0..rng.usize(1..=2)).map(|_| conjunction(rng, dims)).collect();
        let text = format!("[n, m] -> {{ [{}] : {} }}", NAMES[2..2 + dims].join(", "), disjuncts.join(" or "));
        let counts = ROUTES.map(|route| card_by(&set(&text), route).unwrap());
        for setting in settings(rng) {
            let expected = Ratio::from(Int::from(enumerate(&set(&text), &setting).len()));
            assert!(counts.iter().all(|count| value(count, &setting) == expected), "{text} at {setting:?}");
        }
    });
}

#[test]
fn sums_agree_with_enumeration_on_every_route_and_read_back() {
    for_each_seed(50, |rng| {
        let text = random_function(rng);
        let function = polynomial(&text);
        let sums = ROUTES.map(|route| function.sum_by(route).unwrap());
        for setting in settings(rng) {
            let points = enumerate(&function.domain(), &setting);
            let expected = points.iter().fold(Ratio::ZERO, |sum, point| sum + value(&function, point));
            assert!(sums.iter().all(|sum| value(sum, &setting) == expected), "{text} at {setting:?}");
        }
        let mut printed = String::new();
        write_function(&mut printed, &sums[0]);
        assert!(polynomial(&printed).is_equal(&sums[0]).unwrap(), "{printed}");
    });
}

#[test]
fn arithmetic_and_gist_keep_values() {
    for_each_seed(60, |rng| {
        let [a, b] = [(); 2]
            .map(|()| polynomial(&format!("[n, m] -> {{ [i] -> {} : {} }}", weight(rng, 1), conjunction(rng, 1))));
        let (difference, product, gist) = (a.minus(&b).unwrap(), a.times(&b).unwrap(), a.gist(&b.domain()).unwrap());
        let [above, below] = [Extreme::Greatest, Extreme::Least].map(|side| a.approximation(Some(side)).unwrap());
        assert!(difference.plus(&b).unwrap().is_equal(&a).unwrap());
        for point in (0..60).map(|_| Row::from_coefficients((0..3).map(|_| rng.i64(-4..=6).into()))) {
            let (x, y) = (value(&a, &point), value(&b, &point));
            assert_eq!((value(&difference, &point), value(&product, &point)), (&x - &y, &x * &y));
            assert!(y.is_zero() || value(&gist, &point) == x);
            assert!(value(&below, &point) <= x && x <= value(&above, &point));
            assert!(x == y || !a.is_equal(&b).unwrap());
        }
    });
}

#[test]
fn bounds_hold_and_tight_ones_are_attained() {
    let tight = Cell::new(0);
    for_each_seed(120, |rng| {
        let text = random_function(rng);
        let text =
            if rng.usize(..3) == 0 { text["[n, m] -> ".len()..].replace("*n", "*3").replace("*m", "*2") } else { text };
        let function = polynomial(&text);
        let (bound, is_tight) = function.bound(Extreme::Greatest).unwrap();
        tight.update(|count| count + usize::from(is_tight));
        for setting in settings(rng) {
            let points = enumerate(&function.domain(), &setting);
            if let Some(greatest) = points.iter().map(|point| value(&function, point)).max() {
                let claimed = value(&bound, &setting);
                assert!(claimed >= greatest && (!is_tight || claimed == greatest), "{text} at {setting:?}");
            }
        }
    });
    assert!(tight.get() > 50, "{tight:?}");
}

#[test]
fn bounds_hold_on_unbounded_sets() {
    let finite = Cell::new(0);
    for_each_seed(60, |rng| {
        let [a, b, cut] = [(); 3].map(|()| affine(rng, &NAMES[1..4], 2));
        let weight = [format!("-({a})^2"), format!("-i^2 - j^2 + ({a})"), format!("({a}) * ({b})")];
        let text = format!("[n, m] -> {{ [i, j] -> {} : {cut} >= 0 }}", weight[rng.usize(..3)]);
        let function = polynomial(&text);
        let (bound, _) = function.bound(Extreme::Greatest).unwrap();
        for point in grid(4, 2).iter().map(|point| to_row(point)) {
            let is_inside = function.pieces().flat_map(|piece| &piece.domain).any(|set| set.obviously_holds(&point));
            match is_inside.then(|| bound.parts()[0].number_at(&point.truncated(2))) {
                Some(Number::Finite(claimed)) => {
                    finite.update(|count| count + 1);
                    assert!(claimed >= value(&function, &point), "{text} at {point:?}");
                }
                Some(infinity) => assert_eq!(infinity.to_string(), "infty", "{text}"),
                None => {}
            }
        }
    });
    assert!(finite.get() > 0);
}

#[test]
fn large_coefficients_agree_with_a_sum_by_rows() {
    for_each_seed(10, |rng| {
        let [a, b, c] = [(); 3].map(|()| rng.i64(1000..100_000));
        let count =
            card_by(&set(&format!("[n] -> {{ [x, y, z] : x, y, z >= 0 and {a}x + {b}y + {c}z <= n }}")), Route::Cases)
                .unwrap();
        let n = rng.i64(0..2_000_000);
        let expected: i64 =
            (0..=n / a).flat_map(|x| (0..=(n - a * x) / b).map(move |y| (n - a * x - b * y) / c + 1)).sum();
        assert_eq!(value(&count, &Row::from_coefficients([n.into()])), Int::from(expected).into());
    });
}

#[test]
fn the_width_is_the_least_extent_over_the_vertices() {
    for_each_seed(25, |rng| {
        let cuts = [(); 2].map(|()| format!("{}i + {}j <= n + {}", rng.i64(-3..=5), rng.i64(-3..=5), rng.i64(4..9)));
        let text =
            format!("[n] -> {{ [i, j] : 0 <= i <= 9 and 0 <= j <= n + 1 and n >= 0 and {} }}", cuts.join(" and "));
        let (width, corners) = (lattice_width(&set(&text)).unwrap(), vertices(&set(&text)).unwrap());
        for setting in (0..15).map(|n: i64| Row::from_coefficients([n.into()])) {
            let pieces = corners.iter().flat_map(Piecewise::pieces);
            let active: Vec<_> = pieces.filter(|piece| piece.domain[0].obviously_holds(&setting)).collect();
            let extent = |direction: [i64; 2]| {
                let height = |point: &[Quasi]| {
                    (0..2).fold(Ratio::ZERO, |sum, axis| {
                        sum + point[axis].at(&setting) * Ratio::from(Int::from(direction[axis]))
                    })
                };
                let heights = || active.iter().map(|piece| height(piece.value.functions()));
                heights().max().unwrap() - heights().min().unwrap()
            };
            let directions = (0..6).flat_map(|x| (-5..6).map(move |y| [x, y])).filter(|direction| *direction != [0, 0]);
            assert_eq!(Some(value(&width, &setting)), directions.map(extent).min(), "{text} at {setting:?}");
        }
    });
}

/// Shows each statement with its result or its error.
#[track_caller]
fn check(script: &str, expected: Expect) {
    let mut calculator = Calculator::new();
    let mut line = |statement: &str| calculator.run(statement).unwrap_or_else(|error| format!("{error}\n"));
    expected.assert_eq(&script.lines().map(&mut line).collect::<String>());
}

#[test]
fn infinite_sets_count_as_infinite_only_where_they_have_a_point() {
    check(
        "card [n] -> { [i] : i >= n > 0; [i] : 0 <= i <= -n };
         card [n] -> { [i, j] : j >= 0 and n <= 3i <= n + 1 and n >= 0 };
         card { [i, j] : 1 <= 3i - 3j <= 2 };
         sum { [i] -> i : i >= 0 };
         { infty } - { infty };
         { infty } = card { [i] };
         ub { [i] -> i : i >= 0 };
         lb { [i] -> i^2 - 7i };",
        expect![[r#"
            [n] -> { infty : n > 0; (1 - n) : n <= 0 }
            [n] -> { infty : n >= 0 and (1 + n) mod 3 <= 1 }
            {  }
            <input>:1:10: the sum has infinitely many terms
            { NaN }
            True
            ({ max(infty) }, False)
            ({ min(-12) }, True)
        "#]],
    );
}

#[test]
fn polynomials_and_folds_compare_by_value() {
    check(
        "{ [i] -> floor(i/3) + floor((i + 1)/3) + floor((i + 2)/3) } = { [i] -> i };
         { [i] -> i^3 - i : -1 <= i <= 1 } = { };
         { [i] -> floor((i + 1)/1000) - floor(i/1000) } = { };
         { [i] -> max(i, 0) } = { [i] -> max(i) : i >= 0; [i] -> max(0) : i < 0 };
         { [i] -> max(i, 0) } @ { [-4]; [4] };
         card [n] -> { [0:n] } <= 10;
         card [n] -> { [0:n] } @ [n] -> { : n = 9 } <= 10;",
        expect![[r#"
            True
            True
            False
            True
            { [i] -> 4 : i = 4 }
            <input>:1:32: only a plain number can be compared, and this depends on parameters or variables
            True
        "#]],
    );
}

#[test]
fn mistakes_in_literals_name_their_cause() {
    check(
        "{ [i] -> 1/i };
         { [i] -> i^1000 };
         { [i] -> i^(-1) };
         { [i] -> floor(i^2/2) };
         { [i] -> min(i, 1) : i > 0; [i] -> max(i, 1) : i < 0 };
         { [i] -> min(i) } . { [i] -> max(i) };
         sum { 3 };
         { [i] -> i } + 1;",
        expect![[r#"
            <input>:1:12: a polynomial can be divided only by a constant
            <input>:1:21: an exponent has to lie between 0 and 500
            <input>:1:21: an exponent has to lie between 0 and 500
            <input>:1:25: `i^2` is not affine
            <input>:1:38: this piece is a `max` fold, but the first is a `min` fold
            <input>:1:28: one fold cannot mix `min` and `max`
            <input>:1:10: the polynomial has no variables to sum over
            <input>:1:23: a number can be added only to a polynomial without a tuple
        "#]],
    );
}

#[test]
fn vertices_may_be_fractions_and_stand_for_sets() {
    check(
        "vertices { [i, j] : i, j >= 0 and 2i + 3j <= 7 };
         vertices [n] -> { [i, j] : 0 <= i <= j <= n and i <= 3 };
         vertices { [i, j] : i >= 0 };
         v := vertices [n] -> { A[i] : 0 <= 2i <= n }; v[1] * { A[0:1] };
         lattice_width { [i, i] : 0 <= i <= 5 };
         lattice_width { [0:3, j] };
         lattice_width { [0:, 0:] };",
        expect![[r#"
            ({ [(0), (0)] }, { [(0), (7)/3] }, { [(7)/2, (0)] })
            ([n] -> { [(0), (0)] : n >= 0 }, [n] -> { [(0), (n)] : n >= 0 }, [n] -> { [(3), (3)] : n >= 3 }, [n] -> { [(3), (n)] : n >= 3 }, [n] -> { [(n), (n)] : 0 <= n <= 3 })
            ()
            [n] -> { A[i] : 2i = n and 0 <= n <= 2 }
            { 5 }
            { 3 }
            { infty }
        "#]],
    );
}

/// Cones alone, or cuts alone, would hold up the tests for hours on these.
#[test]
fn thin_and_banded_sets_have_the_counts_of_their_fibres() {
    let band: Vec<String> = (0..8).map(|k| format!("-1 <= x{k} - x{} <= 1 and 0 <= x{k} <= n", k + 1)).collect();
    let sets = [
        "deltas [n] -> { [i] -> [j] : 2 - n <= i <= 4 - n and -1 <= j <= 0 and 3*(((j + 4i - 2) mod 14) mod 3) + 2j != 5 }".into(),
        "deltas [n] -> { [i, j] -> [k = 2 - j - n, x] : -2 <= i <= -1 and 1 <= j <= 2 and 0 <= x + k - i <= 1 and \
         3*((2x + k + 2) mod 4) + 2x > 2 }".into(),
        format!("[n] -> {{ [x0, x1, x2, x3, x4, x5, x6, x7, x8] : {} and 0 <= x8 <= n }}", band.join(" and ")),
    ];
    for set in sets {
        let mut calculator = zpoly::Calculator::new();
        calculator.run(&format!("A := {set}; C := card A;")).unwrap();
        for n in -1..=1 {
            let question = format!("N := [n] -> {{ : n = {n} }}; (C * N) = (card (scan (A * N)));");
            assert_eq!(calculator.run(&question).unwrap(), "True\n", "{set} at {n}");
        }
    }
}

/// The box has `2^24` vertices.
#[test]
fn a_wide_box_is_bounded_one_side_at_a_time() {
    let names: Vec<String> = (0..24).map(|index| format!("i{index}")).collect();
    let bound = |term: fn(&str, &str) -> String| {
        let terms: Vec<String> = names.windows(2).map(|pair| term(&pair[0], &pair[1])).collect();
        let (tuple, sum) = (names.join(", "), terms.join(" + "));
        Calculator::new().run(&format!("ub [n] -> {{ [{tuple}] -> {sum} : 0 <= {tuple} <= n }};")).unwrap()
    };
    let expected = "([n] -> { max(23 * n^2) : n >= 0 }, True)\n";
    assert_eq!(bound(|a, b| format!("{a} * {b}")), expected);
    assert_eq!(bound(|a, b| format!("({a} - {b})^2")), expected);
}

#[test]
fn pieces_that_add_up_keep_their_domain() {
    let (first, second) = ("[[i] -> [-1]] -> i : -2 <= i < 0", "[[0] -> [0]] -> -1");
    for function in [format!("{{ {first}; {second} }}"), format!("({{ {first} }} + {{ {second} }})")] {
        let questions = format!("number (card (dom {function})); (ub {function})[0] @ {{ [0] }} = {{ [0] -> -1 }};");
        assert_eq!(Calculator::new().run(&questions).unwrap(), "3\nTrue\n");
    }
}
