//! Promises that every operator keeps, checked on the examples of the table and on heavier work.

use std::collections::BTreeSet;

use zpoly_sets::budget;

use super::AREAS;
use crate::Calculator;
use crate::eval::Kind;

const PROGRAM: &str = "
    D := [n] -> { A[t, i] : 0 <= t < n and 0 < i < n; B[t, i] : 0 <= t < n and t <= i < n and i mod 2 = 0 };
    S := { A[t, i] -> [t, 0, i]; B[t, i] -> [t, 1, i] } * D;
    R := { A[t, i] -> X[i - 1:i + 1]; B[t, i] -> Y[floor(i/3)] } * D;
    W := { A[t, i] -> Y[i]; B[t, i] -> X[i] } * D;
    V := ((W . (R^-1)) + (R . (W^-1))) * (S << S);
    Thin := [n] -> { [x, y, z] : 0 <= 17x - 23y + 11z <= 5 and 0 <= x, y, z <= n };
";

const HEAVY: [&str; 12] = [
    "last W any R before R under S",
    "codegen (S . { [t, s, i] -> [floor((t + i)/4), t, s, i] })",
    "schedule D respecting V minimizing V",
    "card ((S >> S) . W)",
    "ub (card V)",
    "lexmax V",
    "coalesce ((D -> D) - V)",
    "[n] -> { [i, j] -> [i + 1, j] : 0 <= i, j < n; [i, j] -> [i + 2, j - 1] : 0 <= i, j < n }^+",
    "poly D",
    "sample (Thin * { [x, y, z] : x > 100 })",
    "scan (Thin * [n] -> { : n = 9 })",
    "card { [x, y, z] : x, y, z >= 0 and 7x + 11y + 13z <= 1000 }",
];

fn rows() -> impl Iterator<Item = &'static super::Signature> {
    AREAS.iter().flat_map(|area| area.rows)
}

#[test]
fn a_statement_stops_at_any_moment_and_leaves_no_trace() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut calculator = Calculator::new();
    calculator.run(PROGRAM).unwrap();
    for statement in rows().map(|row| row.example).chain(HEAVY) {
        let answer = calculator.run(statement).unwrap();
        // Each stop comes later, until one comes too late.
        let mut polls = 0;
        while let Some(Err(error)) = budget::attempt(polls, || Ok(calculator.run(statement))).unwrap() {
            assert!(error.to_string().contains("out of time"), "`{statement}`: {error}");
            polls = rng.u64(2 * polls + 1..=12 * polls + 4);
        }
        assert!(polls > 0 || !HEAVY.contains(&statement), "`{statement}` cannot be stopped");
        assert_eq!(calculator.run(statement).unwrap(), answer, "{statement}");
    }
}

#[test]
fn every_result_reads_back_and_prints_the_same() {
    let has_literal = |kind: &Kind| !matches!(kind.noun(), "SCoP" | "assignment" | "report" | "view" | "value");
    // An explanation is prose, a vertex reads back as the set of its integer points, and a list may hold SCoPs.
    let is_value = |example: &str| !["why ", "vertices ", "optimize "].iter().any(|word| example.contains(word));
    for row in rows().filter(|row| row.result.iter().all(has_literal) && is_value(row.example)) {
        let mut calculator = Calculator::new();
        let printed = calculator.run(row.example).unwrap();
        // A map of expressions reads back as a plain map.
        let text = if row.result == [Kind::FunctionMap] { format!("function {printed}") } else { printed.clone() };
        assert_eq!(calculator.run(&text).unwrap_or_else(|error| panic!("{printed}: {error}")), printed);
    }
}

#[test]
fn each_signature_answers_as_iscc_does() {
    let lines = include_str!("iscc_answers.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let transcript: String = lines.map(|line| format!("\n{line}")).collect();
    for exchange in transcript.split("\n> ").skip(1) {
        let (script, theirs) = exchange.split_once('\n').unwrap();
        let run = |script: &str| Calculator::new().run(script).unwrap_or_else(|error| panic!("{script}: {error}"));
        let ours = run(script);
        let ours = ours.trim_end();
        let agree = if script.starts_with("vertices") {
            let vertices = |list: &str| BTreeSet::from_iter(list[1..list.len() - 3].split(" }, ").map(str::to_owned));
            vertices(ours) == vertices(theirs)
        } else {
            // `=` does not look at the flag of a pair.
            let same_flag = ours.ends_with("True)") == theirs.ends_with("True)");
            ours == theirs || same_flag && run(&format!("{ours} = {theirs}")) == "True\n"
        };
        assert!(agree, "{script}\nzpoly: {ours}\niscc:  {theirs}");
    }
}
