use std::sync::Arc;

use expect_test::expect;
use serde_json::{Value as Json, json};
use zpoly_sets::host::NativeHost;

use super::{Worksheet, statements, tokens, vocabulary};
use crate::Calculator;

fn worksheet() -> Worksheet {
    Worksheet::new(Arc::new(NativeHost::default()))
}

fn list(array: &Json) -> &[Json] {
    array.as_array().unwrap()
}

fn outcomes(script: &str) -> Vec<Json> {
    let mut sheet = worksheet();
    let run = |(depth, statement): (usize, &Json)| sheet.run(depth, statement["source"].as_str().unwrap());
    list(&statements(script)).iter().enumerate().map(run).collect()
}

#[test]
fn statements_run_apart_fail_as_they_do_in_a_script() {
    let mut random = fastrand::Rng::with_seed(1);
    let whole = "A := { [i] : 0 <= i < 3; B[1] };\nf(x) := do x + A end; # é\nB := f(A);\nfor k in 1..2 do \"é\"; end;\ncard B;";
    for _ in 0..300 {
        let mut script: Vec<char> = whole.chars().collect();
        script.remove(random.usize(..script.len()));
        let script = String::from_iter(script);
        let outcomes = outcomes(&script);
        let error = outcomes.iter().flat_map(|it| list(&it["messages"])).find(|it| it["severity"] == "error");
        match Calculator::new().run(&script) {
            Ok(_) => assert_eq!(error, None, "{script}"),
            Err(expected) => {
                assert!(expected.to_string().ends_with(error.unwrap()["text"].as_str().unwrap()), "{script}")
            }
        }
    }
}

#[test]
fn going_back_restores_variables_failures_and_files() {
    let mut sheet = worksheet();
    for (depth, source) in
        ["a := 1", "for k in 2..3 do a := k; end", "b := c", "write \"./f\" a"].into_iter().enumerate()
    {
        assert_eq!(sheet.run(depth, source)["changesState"], true, "{source}");
    }
    assert_eq!(sheet.run(4, "read \"f\"")["results"][0]["isl"], "3");
    assert_eq!(sheet.run(4, "b")["messages"], json!([]));
    assert_eq!(sheet.run(3, "read \"f\"")["hasFailed"], true);
    assert_eq!(sheet.run(2, "b")["messages"][0]["text"], "unknown variable `b`");
    let first = sheet.run(1, "a");
    assert_eq!((&first["results"][0]["isl"], &first["changesState"]), (&json!("1"), &json!(false)));
    assert_eq!(sheet.run(1, "k")["hasFailed"], true);
}

#[test]
fn a_message_points_into_the_statement_that_has_the_mistake() {
    let outcomes = outcomes("f(x) :=\n  (\"𝑥\", x + missing);\nf(1);");
    let message = &outcomes[1]["messages"][0];
    assert_eq!((&message["depth"], &message["range"]), (&json!(0), &json!([21, 28])));
    assert_eq!(statements("\"𝑥\"; 12")[1]["from"], 6);
}

#[test]
fn only_an_open_parameter_that_matters_gets_a_slider() {
    let sliders = |value: &str| outcomes(value)[0]["results"][0]["sliders"].to_string();
    expect![[r#"[{"name":"n","initial":"6","least":"0","steps":24}]"#]]
        .assert_eq(&sliders("[unused, n, m] -> { [i] : m <= i < n and m = 2 }"));
    expect![[r#"[{"name":"n","initial":"100","least":"88","steps":24}]"#]]
        .assert_eq(&sliders("[n] -> { n : 100 <= n <= 200 }"));
    assert_eq!(sliders("{ [1] }"), "[]");
    assert_eq!(sliders("card { [1] }"), "null");
}

#[test]
fn counts_follow_the_sliders() {
    let sheet = worksheet();
    for n in -2..9_i64 {
        let count = |literal| {
            let figure = sheet.figure(literal, &json!({ "n": n.to_string() }).to_string(), "");
            figure["counts"][0]["number"].as_str().unwrap().parse::<usize>().unwrap()
        };
        let triangle = (0..n).flat_map(|i| 0..=i).count();
        assert_eq!(count("[m, n] -> { [i, j] : 0 <= j <= i < n }"), triangle);
        assert_eq!(count("[n, m] -> { [i] -> [j] : m <= j <= i < n + m and m = 5 }"), triangle);
        assert_eq!(count("[n] -> { (n^2 + n)/2 : n > 0 }"), triangle);
        assert_eq!(count("[n] -> { : n > 3 }"), usize::from(n > 3));
    }
    assert_eq!(sheet.figure("[n] -> { A[n - 1] }", r#"{ "n": "4" }"#, "")["text"], "{ A[3] }");
}

#[test]
fn a_table_has_more_rows_than_in_a_terminal() {
    let rows = |script| list(&outcomes(script)[0]["results"][0]["tables"][0]["rows"]).len();
    assert_eq!((rows("table { [1:3000] };"), rows("table { [1:30000] };")), (3000, 1));
}

#[test]
fn a_file_has_a_report_a_faster_form_or_a_mistake() {
    let mut sheet = worksheet();
    let kernel = include_str!("../../scripts/scops/columns.c");
    sheet.add_file("k.c", kernel.as_bytes());
    sheet.add_file("wrong.c", kernel.replace("i++)", "i++").as_bytes());
    sheet.add_file("set.txt", b"{ [1] }");
    assert!(sheet.report("k.c")["scops"][0]["tables"].to_string().contains("parallel"));
    let has_threads =
        |uses_threads| sheet.optimized("k.c", uses_threads)["files"].to_string().contains("#pragma omp parallel");
    assert!(has_threads(true) && !has_threads(false));
    assert!(sheet.report("wrong.c")["mistake"]["range"].is_array());
    assert!(sheet.report("set.txt").is_null());
}

#[test]
fn a_word_is_coloured_and_explained_by_where_it_stands() {
    expect![[r#"[["keyword","floor"],["sign","}"],["keyword","simplify"],["space"," "],["name","exists"]]"#]]
        .assert_eq(&tokens("floor}simplify exists", 1).to_string());
    let words = vocabulary();
    let card = list(&words["statements"]).iter().find(|entry| entry["word"] == "card").unwrap();
    assert!(card["uses"][0]["usage"].as_str().unwrap().starts_with("card "));
}

#[test]
fn a_path_finds_the_one_opened_file_that_it_can_stand_for() {
    let mut sheet = worksheet();
    for (number, name) in ["alone", "p/inc/deep", "p/a/twin", "p/b/twin"].into_iter().enumerate() {
        sheet.add_file(name, format!("{{ [{number}] }}").as_bytes());
    }
    sheet.run(0, "write \"out/made\" { [9] }");
    let mut read = |path: &str| {
        let outcome = sheet.run(1, &format!("read \"{path}\""));
        outcome["results"][0]["isl"].as_str().or(outcome["messages"][0]["text"].as_str()).unwrap().to_owned() + "\n"
    };
    let paths = ["../inc/alone", "deep", "inc/deep", "b/twin", "twin", "other/deep", "sys/alone", "made"];
    expect![[r#"
        { [0] }
        { [1] }
        { [1] }
        { [3] }
        cannot read `twin`: it could be `p/a/twin` or `p/b/twin`
        cannot read `other/deep`: no such file or folder
        cannot read `sys/alone`: no such file or folder
        cannot read `made`: no such file or folder
    "#]]
    .assert_eq(&String::from_iter(paths.map(&mut read)));
}

#[test]
fn a_quotient_follows_its_slider_and_a_fraction_has_its_decimal() {
    let results = outcomes("([n] -> { n^2 }) / ([n] -> { n + 1 }); 1 / 4; { rat: [x, y] : 0 <= 2x, 2y <= 3 }");
    let [quotient, fraction, region] = [0, 1, 2].map(|at| &results[at]["results"][0]);
    assert_eq!((&quotient["sliders"][0]["name"], &fraction["decimal"]), (&json!("n"), &json!("= 0.25")));
    let figure = |result: &Json, n: &str| {
        worksheet().figure(result["isl"].as_str().unwrap(), &json!({ "n": n }).to_string(), "picture")
    };
    assert_eq!(figure(quotient, "3")["counts"], json!([{ "of": "value", "number": "9/4", "decimal": "= 2.25" }]));
    assert_eq!(figure(quotient, "-1")["counts"][0]["number"], "undefined");
    assert!(region["sliders"].is_array() && figure(region, "0")["picture"].is_string());
}
