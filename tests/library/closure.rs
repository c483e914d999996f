//! Closures against a search of the graph, and classic relations that must come out exact.

use std::collections::BTreeSet;

use fastrand::Rng;
use zpoly_notation::{LiteralValue, read_text};
use zpoly_sets::closure::{approximation, powers, proved_exact, split, transitive_closure};
use zpoly_sets::num::Int;
use zpoly_sets::set::{Points, Tuple, Union, points};
use zpoly_sets::testing::for_each_seed;

type Node = (Tuple, Vec<Int>);

fn read(text: &str) -> Union {
    match read_text(text) {
        Ok(LiteralValue::Set(union) | LiteralValue::Map(union)) => union,
        other => panic!("{text}: {other:?}"),
    }
}

/// The pairs of a map with one parameter, where that is `n`.
fn pairs(map: &Union, n: i64) -> BTreeSet<(Node, Node)> {
    let mut pairs = BTreeSet::new();
    for part in map.intersect(&read(&format!("[n] -> {{ : n = {n} }}"))).unwrap().parts() {
        let (input, output) = part.space().ends().unwrap();
        let Points::All(all) = points(part.disjuncts(), 100_000).unwrap() else { panic!("unbounded") };
        let node = |tuple: &Tuple, coordinates: &[Int]| (tuple.clone(), coordinates.to_vec());
        pairs.extend(all.iter().map(|pair| (node(input, &pair[part.inputs()]), node(output, &pair[part.outputs()]))));
    }
    pairs
}

fn one_step_on(paths: &BTreeSet<(Node, Node)>, steps: &BTreeSet<(Node, Node)>) -> BTreeSet<(Node, Node)> {
    let longer = paths.iter().flat_map(|(start, end)| {
        steps.iter().filter(move |(from, _)| from == end).map(move |(_, to)| (start.clone(), to.clone()))
    });
    longer.collect()
}

fn all_paths(steps: &BTreeSet<(Node, Node)>) -> BTreeSet<(Node, Node)> {
    let (mut paths, mut newest) = (steps.clone(), steps.clone());
    while !newest.is_empty() {
        newest = &one_step_on(&newest, steps) - &paths;
        paths.extend(newest.clone());
    }
    paths
}

/// Steps that are finite for each `n`: translations, jumps, reflections, strides, several spaces.
fn random_map(rng: &mut Rng) -> String {
    let (names, spaces) = (&["i", "j"][..rng.usize(1..=2)], &["A", "B"][..rng.usize(1..=2)]);
    let piece = |rng: &mut Rng| {
        let mut constraints = Vec::new();
        for name in names {
            constraints.push(format!("0 <= {name} <= {}", ["n", "n", "3"][rng.usize(..3)]));
            constraints.push(match rng.usize(..10) {
                0 => format!("{name} < {name}' <= n"),
                1 => format!("{name} < {name}' <= {name} + 2"),
                2 => {
                    format!("{name}' = {}", [&format!("n - {name}"), &format!("{name} + n"), "0", "i"][rng.usize(..4)])
                }
                _ => format!("{name}' = {name} + {}", rng.i32(-1..=2)),
            });
        }
        constraints.push(["true", "true", "true", "i mod 2 = 0", "i mod 3 < 2", "i >= 2"][rng.usize(..6)].into());
        let (from, to) = (spaces[rng.usize(..spaces.len())], spaces[rng.usize(..spaces.len())]);
        format!("{from}[{}] -> {to}[{}'] : {}", names.join(", "), names.join("', "), constraints.join(" and "))
    };
    format!("[n] -> {{ {} }}", (0..rng.usize(1..=3)).map(|_| piece(rng)).collect::<Vec<_>>().join("; "))
}

#[test]
fn a_closure_holds_all_paths_and_an_exact_one_no_more() {
    for_each_seed(80, |rng| {
        let text = random_map(rng);
        let map = read(&text);
        let closure = transitive_closure(&map).unwrap();
        for n in [0, 1, 4] {
            let (claimed, paths) = (pairs(&closure.map, n), all_paths(&pairs(&map, n)));
            assert!(if closure.is_exact { claimed == paths } else { claimed.is_superset(&paths) }, "{text} at {n}");
        }
    });
}

#[test]
fn translations_in_a_box_are_closed_exactly() {
    let exact = std::sync::atomic::AtomicUsize::new(0);
    for_each_seed(60, |rng| {
        let sides = format!("0 <= i <= {} and 0 <= j <= {}", ["n", "4"][rng.usize(..2)], ["n", "4"][rng.usize(..2)]);
        let guard = ["true", "true", "i + j > n", "j != 2", "(i + j + n) mod 3 = 1"][rng.usize(..5)];
        let mut step = || format!("[i, j] -> [i + {}, j + {}] : {sides}", rng.i32(0..=3), rng.i32(-1..=3));
        let text = format!("[n] -> {{ {}; {} and {guard} }}", step(), step());
        let (map, closure) = (read(&text), transitive_closure(&read(&text)).unwrap());
        for n in [0, 2, 5] {
            let (claimed, paths) = (pairs(&closure.map, n), all_paths(&pairs(&map, n)));
            assert!(if closure.is_exact { claimed == paths } else { claimed.is_superset(&paths) }, "{text} at {n}");
        }
        assert!(closure.is_exact || guard != "true" || text.contains("+ -1"), "{text}");
        exact.fetch_add(closure.is_exact.into(), std::sync::atomic::Ordering::Relaxed);
    });
    assert!(exact.into_inner() >= 50);
}

#[test]
fn powers_hold_the_paths_of_each_length() {
    for_each_seed(40, |rng| {
        let text = random_map(rng);
        let map = read(&text);
        let (powers, steps) = (powers(&map).unwrap(), pairs(&map, 3));
        let mut paths = steps.clone();
        for k in 1..=5 {
            let claimed = pairs(&powers.map.apply(&read(&format!("{{ [{k}] }}"))).unwrap().unwrap(), 3);
            assert!(if powers.is_exact { claimed == paths } else { claimed.is_superset(&paths) }, "{text} to the {k}");
            paths = one_step_on(&paths, &steps);
        }
        assert!(powers.map.apply(&read("{ [k] : k <= 0 }")).unwrap().is_empty().unwrap());
    });
}

#[test]
fn classic_closures_are_exact() {
    let cases = [
        ("[n] -> { [i] -> [i + 2] : 0 <= i < n }", "[n] -> { [i] -> [j] : 0 <= i < j <= n + 1 and (j - i) mod 2 = 0 }"),
        (
            "[n] -> { [i, j] -> [i, j + 1] : 1 <= i <= n and 1 <= j < n; [i, n] -> [i + 1, 1] : 1 <= i < n }",
            "[n] -> { [i, j] -> [a, b] : 1 <= i, j, a, b <= n and i, j << a, b }",
        ),
        (
            "[n] -> { [i] -> [i + 1] : 0 <= i < n; [i] -> [i - 1] : 0 < i <= n }",
            "[n] -> { [i] -> [j] : 0 <= i, j <= n and n > 0 }",
        ),
        ("[n] -> { [i] -> [i + 1] : 0 <= i < n; [n] -> [0] : n >= 0 }", "[n] -> { [i] -> [j] : 0 <= i, j <= n }"),
        (
            "{ A[i] -> B[i]; B[i] -> A[i + 1] }",
            "{ A[i] -> A[j] : j > i; A[i] -> B[j] : j >= i; B[i] -> A[j] : j > i; B[i] -> B[j] : j > i }",
        ),
        (
            "{ [h, m] -> [h, m + 15] : 0 <= m < 45 and h >= 0; [h, 45] -> [h + 1, 0] : h >= 0 }",
            "{ [h, m] -> [h, k] : h >= 0 and 0 <= m < k < 60 and (k - m) mod 15 = 0;
               [h, m] -> [g, k] : 0 <= h < g and 0 <= m, k <= 45 and m mod 15 = 0 and k mod 15 = 0 }",
        ),
        ("{ [i, j] -> [j, i + 1] }", "{ [i, j] -> [a, j + a - i] : a > i; [i, j] -> [a, i + a - j + 1] : a >= j }"),
        ("{ [i, j] -> [j, i] }", "{ [i, j] -> [j, i]; [i, j] -> [i, j] }"),
        ("{ [i] -> [2i] : 1 <= i <= 4 }", "{ [i] -> [2i] : 1 <= i <= 4; [i] -> [4i] : 1 <= i <= 2; [1] -> [8] }"),
        ("{ [1] -> [5]; [5] -> [2]; [2] -> [5] }", "{ [a] -> [b] : (a = 1 or a = 2 or a = 5) and (b = 2 or b = 5) }"),
    ];
    for (map, expected) in cases {
        let closure = transitive_closure(&read(map)).unwrap();
        assert!(closure.is_exact && closure.map.is_equal(&read(expected)).unwrap(), "{map}");
    }
}

#[test]
fn conditions_on_parameters_do_not_hide_simple_steps() {
    let maps = [
        "[n] -> { [i] -> [i + 2] : 0 <= i <= n; [i] -> [i + 1] : 0 <= i <= n and (n - i) mod 2 = 0 }",
        "[n] -> { [i] -> [i + 2] : 0 <= i <= n; [i] -> [i + 1] : 0 <= i <= n and n mod 8 = 3 }",
        "[n] -> { [i] -> [j] : 0 <= i <= n and (j = i or j = i + 3) }",
        // iscc calls a closure exact here that lacks `0 -> 2n`.
        "[n] -> { [i] -> [i + n] : 0 <= i <= n and n mod 2 = 1 }",
    ];
    for text in maps {
        let closure = transitive_closure(&read(text)).unwrap();
        assert!(closure.is_exact, "{text}");
        (0..=4).for_each(|n| assert_eq!(pairs(&closure.map, n), all_paths(&pairs(&read(text), n)), "{text} at {n}"));
    }
}

#[test]
fn a_fixed_point_that_unfolds_for_ever_is_not_called_exact() {
    // Every pair of the superset can start with a step along `j`, yet no path leads from `i = 0` to `i = 3`.
    let map = read("{ [i, j] -> [i, j + 1]; [i, j] -> [i + 1, k] : i = 0 or i = 2 }");
    let steps = split(&map).unwrap();
    let superset = approximation(&steps).unwrap();
    let stray = read("{ [0, 0] -> [3, 0] }");
    assert!(stray.is_subset(&superset).unwrap());
    assert!(proved_exact(&steps, &superset).unwrap().is_none());
    let closure = transitive_closure(&map).unwrap();
    assert!(closure.is_exact && !stray.is_subset(&closure.map).unwrap());
}

#[test]
fn a_closure_that_is_not_affine_is_flagged() {
    let closure = transitive_closure(&read("{ [i] -> [2i] : i > 0 }")).unwrap();
    assert!(!closure.is_exact && read("{ [3] -> [3072] }").is_subset(&closure.map).unwrap());
}

#[test]
fn steps_with_many_floors_get_a_superset_with_few_existentials() {
    let map = read(
        "[n] -> { [i, j] -> [i + min(j, n - i), j + min(i, 6)] : 0 <= i, j <= 3;
                  [i, j] -> [i + (j mod 2), floor((i + j)/2) + min(j, n - i)] : 0 <= i, j <= n;
                  [i, j] -> [i + j, floor(i/2) + (j mod 3)] : 0 <= i, j <= 3 }",
    );
    let superset = approximation(&split(&map).unwrap()).unwrap();
    assert!(superset.parts()[0].disjuncts().iter().all(|set| set.existentials() <= 4));
    assert!(pairs(&superset, 3).is_superset(&all_paths(&pairs(&map, 3))));
}
