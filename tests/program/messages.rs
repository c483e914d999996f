//! The text of each kind of error, warning and explanation.

use expect_test::expect;

use crate::run;

#[test]
fn an_unknown_name_gets_a_guess() {
    let script = [
        "tiles := { [0:4] };",
        "lexmin tils;",
        "Tiles;",
        "crad tiles;",
        "simplfy(tiles);",
        "nothing;",
        "simplify;",
        "$3;",
    ];
    run(&[], script.join("\n")).is(
        1,
        expect![[r#"
        error: unknown variable `tils`
         --> <stdin>:2:8
          |
        2 | lexmin tils;
          |        ^^^^
          |
          = help: did you mean `tiles`?
        error: unknown variable `Tiles`
         --> <stdin>:3:1
          |
        3 | Tiles;
          | ^^^^^
          |
          = help: did you mean `tiles`?
        error: unknown operator `crad`
         --> <stdin>:4:1
          |
        4 | crad tiles;
          | ^^^^
          |
          = help: did you mean `card`?
        error: unknown variable or operator `simplfy`
         --> <stdin>:5:1
          |
        5 | simplfy(tiles);
          | ^^^^^^^
          |
          = help: did you mean `simplify`?
        error: unknown variable `nothing`
         --> <stdin>:6:1
          |
        6 | nothing;
          | ^^^^^^^
        error: `simplify` is an operator, not a variable
         --> <stdin>:7:1
          |
        7 | simplify;
          | ^^^^^^^^
          |
          = help: it is written `simplify set`
        error: there is no result `$3`
         --> <stdin>:8:1
          |
        8 | $3;
          | ^^
          |
          = help: only the results of an interactive session are numbered
    "#]],
    );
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
    run(&[], script.join("\n")).is(
        1,
        expect![[r#"
        error: `n` is not declared
         --> <stdin>:1:18
          |
        1 | A := { [i] : i < n };
          |                  ^
          |
          = help: write `[n] ->` before the literal for a parameter, or `exists n :` for an unknown
        error: an operand is missing after `+`
         --> <stdin>:4:8
          |
        4 | N := 1 +;
          |        ^
        error: unknown variable `C`
         --> <stdin>:6:1
          |
        6 | C = { [1] };
          | ^
          |
          = help: `=` compares; to assign, write `C := ...`
        "end"
    "#]],
    );
}

#[test]
fn a_failed_assignment_keeps_the_old_value() {
    let script = ["A := 1;", "A := A + B;", "A;"];
    run(&[], script.join("\n")).is(
        1,
        expect![[r#"
        error: unknown variable `B`
         --> <stdin>:2:10
          |
        2 | A := A + B;
          |          ^
        1
    "#]],
    );
}

#[test]
fn a_type_error_lists_what_the_operator_takes() {
    let script =
        ["S := { [0:9] };", "M := { [i] -> [i + 1] };", "S . M;", "dom S;", "S(M);", "union(S, S, S);", "S != M;"];
    run(&[], script.join("\n")).is(
        1,
        expect![[r#"
            error: `.` cannot take a set and a map
             --> <stdin>:3:3
              |
            3 | S . M;
              |   ^
              |
              = help: `.` takes `map . map`, `map . polynomial`, `map . fold`, `fold . fold`
            error: `dom` cannot take a set
             --> <stdin>:4:1
              |
            4 | dom S;
              | ^^^
              |
              = help: `dom` takes `dom map`, `dom SCoP`, `dom polynomial`, `dom fold`,
                      `dom tree`
            error: cannot apply a set to a map
             --> <stdin>:5:1
              |
            5 | S(M);
              | ^^^^
              |
              = help: application takes `map(set)`, `map(map)`, `polynomial(set)`, `polynomial(map)`,
                      `fold(set)`, `fold(map)`, `polynomial(integer)`, `fold(integer)`,
                      `quotient(integer)`
            error: `union` cannot take a set, a set and a set
             --> <stdin>:6:1
              |
            6 | union(S, S, S);
              | ^^^^^
              |
              = help: `union` takes `set union set`, `map union map`
            error: cannot compare a set with a map
             --> <stdin>:7:3
              |
            7 | S != M;
              |   ^^
        "#]],
    );
}

#[test]
fn lists_have_only_their_items() {
    let script = ["l := (1, 2);", "l[2];", "l[0][0];"];
    run(&[], script.join("\n")).is(
        1,
        expect![[r#"
        error: the list has no item 2
         --> <stdin>:2:1
          |
        2 | l[2];
          | ^^^^
          |
          = help: its items are numbered from 0 to 1
        error: only a list has items, and this is an integer
         --> <stdin>:3:1
          |
        3 | l[0][0];
          | ^^^^^^^
    "#]],
    );
}

#[test]
fn a_question_without_an_answer_names_its_operator() {
    let script = ["lexmin { [i] : i <= 9 };", "{ [i] -> [i] }^0;"];
    run(&[], script.join("\n")).is(
        1,
        expect![[r#"
        error: there is no optimum, because the set is unbounded in that direction
         --> <stdin>:1:1
          |
        1 | lexmin { [i] : i <= 9 };
          | ^^^^^^
        error: a map has no power 0; `identity (dom M)` may be what you want
         --> <stdin>:2:1
          |
        2 | { [i] -> [i] }^0;
          | ^^^^^^^^^^^^^^^^
    "#]],
    );
}

#[test]
fn files_that_cannot_be_used_are_named() {
    let script = ["read \"nowhere\";", "write \"no/folder\" 1;", "source \"nowhere\";"];
    run(&[], script.join("\n")).is(
        1,
        expect![[r#"
        error: cannot read `nowhere`: no such file or folder
         --> <stdin>:1:6
          |
        1 | read "nowhere";
          |      ^^^^^^^^^
        error: cannot write `no/folder`: no such file or folder
         --> <stdin>:2:7
          |
        2 | write "no/folder" 1;
          |       ^^^^^^^^^^^
        error: cannot read `nowhere`: no such file or folder
         --> <stdin>:3:8
          |
        3 | source "nowhere";
          |        ^^^^^^^^^
    "#]],
    );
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
    run(&[], script.join("\n")).is(
        1,
        expect![[r#"
        error: assertion failed
         --> <stdin>:3:8
          |
        3 | assert A <= B;
          |        ^^^^^^
          |
          = help: only the left side holds [n] -> { S[i = 1] : n = 1 }
        error: assertion failed
         --> <stdin>:4:8
          |
        4 | assert { [1:2] } = { [2:3] };
          |        ^^^^^^^^^^^^^^^^^^^^^
          |
          = help: only the left side holds { [1] }
                  only the right side holds { [3] }
        error: assertion failed
         --> <stdin>:5:8
          |
        5 | assert (A <= A) * (empty (A - B));
          |        ^^^^^^^^^^^^^^^^^^^^^^^^^^
          |
          = help: in `(empty (A - B))`, it holds [n] -> { S[i = 1] : n = 1 }
        error: assertion failed
         --> <stdin>:6:8
          |
        6 | assert 1 + 1 = 3;
          |        ^^^^^^^^^
          |
          = help: the left side is 2 and the right side is 3
        error: `assert` takes a boolean, not a set
         --> <stdin>:7:8
          |
        7 | assert A;
          |        ^
          |
          = help: state a test, such as `assert A <= B` or `assert empty A`
    "#]],
    );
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
    run(&[], script.join("\n")).is(
        0,
        expect![[r#"
        False: only the left side holds { [3] }
        True: every element of the right side is in the left side
        False: both sides hold the same elements
        True: only the right side holds { [4] }
        Not empty: it holds { [0] }
    "#]],
    );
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
        "D := { [0:3] } - { [0:9] };",
        "why lexmin D;",
        "M := { [i] -> [2i] : 0 <= i < 5 };",
        "why M({ [i] : i > 9 and i < 20 });",
        "why M . { [j] -> [j] : j mod 2 = 1 and j > 0 };",
        "why D * dom M;",
    ];
    run(&[], script.join("\n")).is(
        0,
        expect![[r#"
            Empty: these cannot hold together:
              [n] -> { [i, j] : 0 <= i }
              [n] -> { [i, j] : j > i }
              [n] -> { [i, j] : j <= 0 }
            Empty: these cannot hold together:
              { [i, j] : i < 0 }
              { [i, j] : i >= 0 }
            True: these cannot hold together:
              { S[i, j] : i <= 9 }, from `A`
              { S[i, j] : j <= 9 }, from `A`
              { S[i, j] : i + j > 30 }
            True: each of its parts is empty
            nothing satisfies { [i] : 2i = 1 }
            these cannot hold together:
              { [i] : i > 3 }
              { [i] : i < 2 }
            Empty: `{ [0:9] }` takes away all of `{ [0:3] }`
            Empty: these cannot hold together:
              { [i] -> [o0] : i <= 4 }, from `M`
              { [i] : i > 9 }
            Empty: these cannot hold together:
              { [i0] : (i0) mod 2 = 0 }, from `ran (M)`
              { [j] : (j) mod 2 = 1 }, from `dom ({ [j] -> [j] : j mod 2 = 1 and j > 0 })`
            Empty: `{ [0:3] } - { [0:9] }` is empty
        "#]],
    );
}

#[test]
fn an_unusual_order_of_operators_gets_a_warning() {
    let script = ["A := { [1] };", "A + A * A;", "A * A + A = A;", "(A + A) * A;"];
    run(&[], script.join("\n")).is(
        0,
        expect![[r#"
        warning: `+` is applied before `*`, as operators go from left to right
         --> <stdin>:2:7
          |
        2 | A + A * A;
          |       ^
          |
          = help: write `a + (b * c)` or `(a + b) * c` to say which you mean
        { [1] }
        True
        { [1] }
    "#]],
    );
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
    run(&[], script.join("\n")).is(
        0,
        expect![[r#"
        warning: the tuples match nowhere: the left has `A[*]`, the right has `S[i]`
         --> <stdin>:2:3
          |
        2 | W . W;
          |   ^
          |
          = help: only tuples with the same name, length and nesting meet
        {  }
        warning: `S[i]` does not match `s[*]`: they differ in letter case
         --> <stdin>:3:1
          |
        3 | W({ s[0]; T[1] });
          | ^^^^^^^^^^^^^^^^^
          |
          = help: only tuples with the same name, length and nesting meet
        { B[1] }
        warning: `S[i]` does not match `S[*, *]`: they differ in length
         --> <stdin>:4:1
          |
        4 | W({ S[0, 0]; T[1] });
          | ^^^^^^^^^^^^^^^^^^^^
          |
          = help: only tuples with the same name, length and nesting meet
        { B[1] }
        { B[1] }
    "#]],
    );
}

#[test]
fn time_vectors_of_different_lengths_get_a_warning() {
    let script = ["S := { A[] -> [0]; B[] -> [1, 0] };", "S << S;"];
    run(&[], script.join("\n")).is(
        0,
        expect![[r#"
        warning: time vectors of lengths 1 and 2 are never compared
         --> <stdin>:2:3
          |
        2 | S << S;
          |   ^^
          |
          = help: pad the shorter ones with zeros
        {  }
    "#]],
    );
}

#[test]
fn parameters_that_differ_in_case_get_a_warning() {
    let script = ["([n] -> { [n] }) = ([N] -> { [N] });", "([n, N] -> { [n + N] }) = ([n] -> { [n] });"];
    run(&[], script.join("\n")).is(
        0,
        expect![[r#"
            warning: `n` and `N` are two different parameters
             --> <stdin>:1:18
              |
            1 | ([n] -> { [n] }) = ([N] -> { [N] });
              |                  ^
              |
              = help: letter case matters: spell them alike if they are meant to be one
            False
            False
        "#]],
    );
}

#[test]
fn control_characters_in_a_script_stay_text() {
    let script = ["read \"\u{1b}[2Jgone\";"];
    run(&[], script.join("\n")).is(
        1,
        expect![[r#"
        error: cannot read `\u{1b}[2Jgone`: no such file or folder
         --> <stdin>:1:6
          |
        1 | read "␛[2Jgone";
          |      ^^^^^^^^^^
    "#]],
    );
}
