//! The text of each kind of error, warning and explanation.

use expect_test::expect;

use crate::run;

#[test]
fn an_unknown_name_gets_a_guess() {
    let script = [
        "tiles := { [0:4] };",
        "lexmin tile;",
        "Tiles;",
        "crad tiles;",
        "simplfy(tiles);",
        "nothing;",
        "simplify;",
        "$3;",
    ];
    run(&[], script.join("\n")).is(1, expect![[r#""#]]);
}

#[test]
fn a_failed_assignment_causes_no_cascade() {
    let script = [
        "A := { [i] : i < n };",
        "B := A + A;",
        "lexmin B;",
        "N := 1 +;",
        "{ [i] : i < N };",
        "C = { [1] };",
        "C;",
        "\"end\";",
    ];
    run(&[], script.join("\n")).is(1, expect![[r#""#]]);
}

#[test]
fn a_failed_assignment_keeps_the_old_value() {
    let script = ["A := 1;", "A := A + B;", "A;"];
    run(&[], script.join("\n")).is(1, expect![[r#""#]]);
}

#[test]
fn a_type_error_lists_what_the_operator_takes() {
    let script = [
        "S := { [0:9] };",
        "M := { [i] -> [i + 1] };",
        "S . M;",
        "dom S;",
        "S(M);",
        "union(S, S, S);",
        "S != M;",
        "S = S + S;",
    ];
    run(&[], script.join("\n")).is(1, expect![[r#""#]]);
}

#[test]
fn lists_have_only_their_items() {
    let script = ["l := (1, 2);", "l[2];", "l[0][0];"];
    run(&[], script.join("\n")).is(1, expect![[r#""#]]);
}

#[test]
fn a_question_without_an_answer_names_its_operator() {
    let script = ["lexmin { [i] : i <= 9 };", "{ [i] -> [i] }^0;"];
    run(&[], script.join("\n")).is(1, expect![[r#""#]]);
}

#[test]
fn files_that_cannot_be_used_are_named() {
    let script = ["read \"nowhere\";", "write \"no/folder\" 1;", "source \"nowhere\";"];
    run(&[], script.join("\n")).is(1, expect![[r#""#]]);
}

#[test]
fn parse_file_points_to_polly() {
    let script = ["P := parse_file \"mm.c\";", "P[0];"];
    run(&[], script.join("\n")).is(1, expect![[r#""#]]);
}

#[test]
fn a_failed_assertion_shows_a_counterexample() {
    let script = [
        "A := [n] -> { S[i] : 0 <= i <= n <= 1 };",
        "B := [n] -> { S[i] : i <= 0 };",
        "assert A <= B;",
        "assert { [1:2] } = { [2:3] };",
        "assert (A <= A) * (empty (A - B));",
        "assert 1 + 1 = 3;",
        "assert A;",
    ];
    run(&[], script.join("\n")).is(1, expect![[r#""#]]);
}

#[test]
fn why_gives_the_evidence_for_a_test() {
    let script = [
        "A := { [0:3] };",
        "why A <= { [0:2] };",
        "why A >= { [0:2] };",
        "why A < A;",
        "why A != { [0:4] };",
        "why lexmin A;",
    ];
    run(&[], script.join("\n")).is(0, expect![[r#""#]]);
}

#[test]
fn why_finds_a_smallest_conflict() {
    let script = [
        "why [n] -> { [i, j] : 0 <= i < n and j > i and n <= 9 and i mod 2 = 0 and j <= 0 };",
        "why { [i, j] : i < 0 and i >= 0 and j > i and j < 5 and i > 3 };",
        "A := { S[i, j] : 0 <= i, j < 10 };",
        "E := A * { S[i, j] : i + j > 30 and i != 4 };",
        "A := 0;",
        "why empty E;",
        "why { [i] : 2i = 1; [i] : i > 3 and i < 2 } = { };",
        "why { [0:3] } - { [0:9] };",
    ];
    run(&[], script.join("\n")).is(0, expect![[r#""#]]);
}

#[test]
fn an_unusual_order_of_operators_gets_a_warning() {
    let script = ["A := { [1] };", "A + A * A;", "A * A + A = A;", "(A + A) * A;"];
    run(&[], script.join("\n")).is(0, expect![[r#""#]]);
}

#[test]
fn tuples_that_do_not_meet_get_a_warning() {
    let script = [
        "W := { S[i] -> A[i]; T[i] -> B[i] };",
        "W . W;",
        "W({ s[0]; T[1] });",
        "W({ S[0, 0]; T[1] });",
        "W({ U[0]; T[1] });",
    ];
    run(&[], script.join("\n")).is(0, expect![[r#""#]]);
}

#[test]
fn time_vectors_of_different_lengths_get_a_warning() {
    let script = ["S := { A[] -> [0]; B[] -> [1, 0] };", "S << S;"];
    run(&[], script.join("\n")).is(0, expect![[r#""#]]);
}

#[test]
fn parameters_that_differ_in_case_get_a_warning() {
    let script = ["([n] -> { [n] }) = ([N] -> { [N] });", "([n, N] -> { [n] }) = ([n] -> { [n] });"];
    run(&[], script.join("\n")).is(0, expect![[r#""#]]);
}

#[test]
fn control_characters_in_a_script_stay_text() {
    let script = ["read \"\u{1b}[2Jgone\";"];
    run(&[], script.join("\n")).is(1, expect![[r#""#]]);
}
