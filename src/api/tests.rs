//! The library against brute force, and at its edges. Each type has a plain example in its documentation.

use std::collections::BTreeSet;
use std::time::Duration;

use zpoly_sets::error::{ErrorKind, Stop};

use super::*;

fn set(text: &str) -> Set {
    text.parse().unwrap()
}

fn points(set: &Set) -> Vec<Vec<i64>> {
    let integers = |point: Point| point.coordinates().iter().map(|it| it.try_into().unwrap()).collect();
    set.points().unwrap().map(|point| integers(point.unwrap())).collect()
}

/// Seeded sets inside a square, with their points by plain loops.
fn random_sets() -> impl Iterator<Item = (Set, Vec<Vec<i64>>)> {
    (0..60).map(|seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let [a, b, c, d, e] = [(); 5].map(|()| random.i64(-4..=4));
        let (m, k) = (random.i64(2..5), random.i64(0..4));
        let first = format!("{a}i + {b}j >= {c} and (i + 2j) mod {m} <= 1");
        let second = format!("exists x, y : 0 <= x, y <= {k} and i = 2x + 5y + {d} and j < {e}");
        let holds = |i: i64, j: i64| {
            a * i + b * j >= c && (i + 2 * j).rem_euclid(m) <= 1
                || j < e && (0..=k).any(|x| (0..=k).any(|y| i == 2 * x + 5 * y + d))
        };
        let square = (-6..=6).flat_map(|i| (-6..=6).map(move |j| vec![i, j]));
        let text = format!("{{ S[i, j] : -6 <= i, j <= 6 and (({first}) or ({second})) }}");
        (set(&text), square.filter(|it| holds(it[0], it[1])).collect())
    })
}

#[test]
fn points_and_membership_are_those_of_plain_loops() {
    for (set, expected) in random_sets() {
        assert_eq!(points(&set), expected, "{set}");
        for point in (-7..=7).flat_map(|i| [-6, -1, 0, 3].map(|j| vec![i, j])) {
            assert_eq!(set.contains(&Point::new(point.clone())).unwrap(), expected.contains(&point), "{set} {point:?}");
        }
        let rebuilt = Set::from_points(expected.iter().map(|it| Point::named("S", it.clone()))).unwrap();
        assert_eq!(points(&rebuilt), expected);
        assert_eq!(rebuilt.fingerprint().unwrap(), set.fingerprint().unwrap());
    }
}

#[test]
fn rows_give_the_set_back() {
    for (set, expected) in random_sets() {
        let mut rebuilt = Set::default();
        for old in set.disjuncts().unwrap() {
            let mut new = Disjunct::new(&old.parameters(), old.space(), old.existentials()).unwrap();
            for constraint in old.constraints() {
                let row = constraint.coefficients().into_iter().chain([constraint.constant()]);
                if constraint.is_equality() { new.add_equality(row) } else { new.add_inequality(row) }.unwrap();
            }
            rebuilt |= new.to_set().unwrap();
        }
        assert_eq!(points(&rebuilt), expected, "{set}");
    }
}

#[test]
fn dimensions_are_those_of_plain_loops() {
    for (set, all) in random_sets() {
        let (rows, columns): (BTreeSet<i64>, BTreeSet<i64>) = all.iter().map(|it| (it[0], it[1])).unzip();
        let number = |value: Option<&i64>| value.map_or(Number::Undefined, |&value| Number::Integer(value.into()));
        assert_eq!(set.dim_min_val("j").unwrap(), number(columns.first()));
        assert_eq!(set.dim_max_val(0).unwrap(), number(rows.last()));
        assert_eq!(set.dim_max("j").unwrap().evaluate(&[]).unwrap(), number(columns.last()));
        assert_eq!(points(&set.project_onto(["j"]).unwrap()).concat(), Vec::from_iter(columns.clone()));
        let freed = set.eliminate(["i"]).unwrap().fix("i", 99).unwrap();
        assert_eq!(points(&freed), Vec::from_iter(columns.iter().map(|&j| vec![99, j])));
        let cut = set.with_inequality([("i", 2), ("j", -3)], 1).unwrap();
        assert_eq!(points(&cut), Vec::from_iter(all.iter().filter(|it| 2 * it[0] - 3 * it[1] + 1 >= 0).cloned()));
    }
}

#[test]
fn points_keep_their_order_across_batches() {
    let listed =
        points(&set("{ [i, j] : 0 <= i < 2 and 0 <= j < 20000; [1, j] : 15000 <= j < 60000 and j mod 3 = 0 }"));
    let second_row = (0..60000).filter(|j| *j < 20000 || j % 3 == 0).map(|j| vec![1, j]);
    assert!(listed.into_iter().eq((0..20000).map(|j| vec![0, j]).chain(second_row)));
}

#[test]
fn points_need_a_value_for_each_parameter_that_matters() {
    assert_eq!(points(&set("[m, n] -> { [i] : 0 <= i < n and n = 2 }")), [[0], [1]]);
    let error = set("[m, n] -> { [i] : 0 <= i < n }").points().unwrap_err();
    assert_eq!(error.to_string(), "the answer depends on `n`, which has no value");
    assert_eq!(set("{ A[0]; B[i] : i > 0 }").points().unwrap_err().kind(), ErrorKind::Unbounded);
}

#[test]
fn evaluation_names_what_is_missing_or_unknown() {
    let count = set("[m, n] -> { [1:n] }").card().unwrap();
    assert_eq!(count.evaluate(&[("n", 4.into())]).unwrap(), 4);
    assert!(count.evaluate(&[("m", 4.into())]).unwrap_err().to_string().contains("depends on `n`"));
    assert!(count.evaluate(&[("N", 4.into())]).unwrap_err().help().unwrap().contains("`m`, `n`"));
    let two: Polynomial = "{ A[i] -> i; B[i] -> 2i }".parse().unwrap();
    assert_eq!(two.evaluate_at(&Point::named("B", [4]), &[]).unwrap(), 8);
    assert!(two.evaluate_at(&Point::new([4]), &[]).is_err());
    assert_eq!(two.pieces().unwrap()[1].1.evaluate(&[("i", 4.into())]).unwrap(), 8);
}

#[test]
fn an_empty_result_keeps_its_space_through_each_operation_on_dimensions() -> Result<(), Error> {
    let nothing = set("[n] -> { S[i, j] : i < 0 }") & set("{ S[i, j] : i > 0 }");
    let cases = [
        (nothing.clone(), "S[i, j]"),
        (nothing.project_out(["j"])?, "S[i]"),
        (nothing.project_onto([1])?, "S[j]"),
        (nothing.eliminate(["i"])?.fix("j", 1)?.substitute("n", 1)?.sample()?.flatten()?, "S[i, j]"),
        (nothing.rename("S", "T")?.as_variable("n")?, "T[i, j, n]"),
        (nothing.as_parameter("i")?.with_variable("k")?.with_tuple_name(None)?, "[j, k]"),
        (nothing.to_saved()?.parse()?, "S[i, j]"),
    ];
    for (empty, space) in cases {
        assert_eq!(empty.spaces()?.iter().map(Space::to_string).collect::<Vec<_>>(), [space]);
        assert_eq!([&empty.complement()?, &empty.universe()?], [&set(&format!("{{ {space} }}")); 2]);
    }
    assert!(nothing.project_out(["k"]).is_err() && Set::default().complement().is_err());
    Ok(())
}

#[test]
fn an_optimum_has_no_value_where_its_set_is_empty() -> Result<(), Error> {
    let least = set("[n] -> { [i] : 0 <= i < n }").dim_min("i")?;
    let at = |function: &Polynomial, n: i64| function.evaluate(&[("n", n.into())]).unwrap();
    let [(domain, piece)] = &least.pieces()?[..] else { panic!("{least}") };
    assert_eq!([domain, &least.domain()?, &least.where_le(5)?], [&set("[n] -> { : n > 0 }"); 3]);
    for function in [piece, &least.to_saved()?.parse()?, &"[n] -> { [(0)] : n > 0 }".parse()?] {
        let raised = function.plus(&"{ 1 }".parse()?)?;
        assert!(at(function, 1) == 0 && at(&raised, 1) == 1 && at(&raised, 0) == Number::Undefined);
    }
    Ok(())
}

#[test]
fn an_error_keeps_its_kind_through_a_script() {
    let kind = |script| Calculator::new().run(script).unwrap_err().kind();
    assert_eq!(kind("f(x) := lexmin x; f({ [i] : i < 0 })"), ErrorKind::Unbounded);
    assert_eq!(kind("schedule { S[0:1] } respecting { S[i] -> S[1 - i] }"), ErrorKind::NoSchedule);
    assert_eq!(kind("read \"no such file\""), ErrorKind::File);
    assert_eq!(kind("lexmin 3"), ErrorKind::Invalid);
}

#[test]
fn limits_nest_and_reach_a_calculator_with_its_own_host() {
    struct Bare;
    impl crate::Host for Bare {}
    let mut calculator = Calculator::with_host(std::sync::Arc::new(Bare));
    let (short, long) = (Limit::after(Duration::from_millis(5)), Limit::after(Duration::MAX));
    let error = short.run(|| long.run(|| calculator.run("while True do end"))).unwrap_err();
    assert_eq!((error.kind(), error.help()), (ErrorKind::Stopped(Stop::Timeout), None));
    assert_eq!(calculator.run("1").unwrap(), "1\n");
}

#[test]
fn operators_and_printing_outlast_a_limit() {
    let (range, limit) = (set("{ [0:9] }"), Limit::after(Duration::ZERO));
    assert!(limit.run(|| range.union(&range)).is_err());
    assert_eq!(limit.run(|| (&range & &range).to_string()), "{ [i0] : 0 <= i0 <= 9 }");
}

#[test]
fn a_calculator_knows_what_its_last_run_bound() {
    let mut calculator = Calculator::new();
    ["a", "b"].into_iter().for_each(|name| calculator.define(name, 1));
    assert!(calculator.run("b := a; c := 2; d := e").is_err());
    assert_eq!((calculator.variables(), calculator.changed_variables()), (vec!["a", "b", "c"], vec!["b", "c"]));
}

#[test]
fn html_holds_text_as_text() {
    let html = Value::from("<b>$x$ & y</b>").to_html().unwrap();
    assert!(html.contains("&lt;b&gt;$x$ &amp; y&lt;/b&gt;</code>"), "{html}");
}

#[cfg(feature = "serde")]
#[test]
fn serde_stores_the_text() {
    let values = (set("[n] -> { [i] : 0 <= i < n }"), Map::default(), set("[n] -> { [1:n] }").card().unwrap());
    let json = serde_json::to_string(&values).unwrap();
    assert_eq!(json, r#"["[n] -> { [i] : 0 <= i < n }","{  }","[n] -> { n : n > 0 }"]"#);
    assert_eq!(serde_json::from_str::<(Set, Map, Polynomial)>(&json).unwrap(), values);
    assert!(serde_json::from_str::<Set>("\"{ [i] : i < n }\"").unwrap_err().to_string().contains("`n`"));

    let nothing = &values.0 - &values.0;
    let list = Value::list([nothing.clone().into(), "a \"text\"".into(), nothing.dim_min(0).unwrap().into()]).unwrap();
    let json = serde_json::to_string(&(&nothing, &nothing.spaces().unwrap()[0], &list)).unwrap();
    let (nothing, space, restored): (Set, Space, Value) = serde_json::from_str(&json).unwrap();
    assert_eq!((nothing.complement().unwrap(), &*space.to_string()), (set("{ [i] }"), "[i]"));
    assert_eq!(restored.to_saved().unwrap(), list.to_saved().unwrap());
    assert!(Polynomial::try_from(restored.items().unwrap().remove(2)).unwrap().is_partial());
}

#[test]
fn values_and_calculators_cross_threads() {
    fn shared<T: Send + Sync + 'static>(value: T) -> T {
        std::thread::spawn(move || value).join().unwrap()
    }
    let mut calculator = shared(Calculator::without_files());
    calculator.define("S", shared(set("{ [2] }")));
    calculator.define("M", shared("{ [i] -> [3i] }".parse::<Map>().unwrap()));
    assert_eq!(calculator.run("M(S) = { [6] }").unwrap(), "True\n");
    assert!(shared(calculator.run("read \"x\"").unwrap_err()).to_string().contains("files are turned off"));
}

#[test]
fn a_report_is_on_a_variable_that_holds_a_scop() {
    let mut calculator = Calculator::new();
    calculator.run("P := scop({ S[i] -> [i] : 0 <= i < 9 }, { S[i] -> B[i] }, { S[i] -> A[i] }); n := 1").unwrap();
    assert!(calculator.scop_report("P").unwrap().contains("parallel"));
    assert!(calculator.scop_report("n").is_err());
}

#[test]
fn the_deepest_nesting_fits_an_ordinary_stack() {
    let nested = |core: &str| format!("{}{core}{}", "(".repeat(495), ")".repeat(495));
    let script = format!("{} = {{ [i] : {} }}", nested("{ [1] }"), nested("i = 1"));
    assert_eq!(Calculator::new().run(&script).unwrap(), "True\n");
}

#[test]
fn a_run_stops_at_its_first_error_and_so_does_the_next() {
    let mut calculator = Calculator::new();
    assert_eq!(calculator.run("a := 1;\nb := c; a := 2;").unwrap_err().position(), Some((2, 6)));
    assert_eq!(calculator.run("a").unwrap(), "1\n");
    assert!(calculator.run("b").is_err());
}

#[test]
fn an_error_of_the_engine_is_one_line_with_its_help_apart() {
    let error = Error::unplaced(zpoly_sets::error::Error::invalid("the cause").with_help("the fix"));
    assert_eq!((&*error.to_string(), error.help(), error.position()), ("the cause", Some("the fix"), None));
}

#[test]
fn parsing_takes_one_literal_of_the_right_kind() {
    for text in ["", "{ [1] -> [2] }", "{ [1] } + { [2] }", "{ [1] }; { [2] }", "3"] {
        assert!(text.parse::<Set>().is_err(), "{text}");
    }
    assert!("{ }".parse::<Map>().unwrap().is_empty().unwrap());
}
