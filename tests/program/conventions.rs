//! Empty values and optima in files and in the output formats.

use expect_test::expect;

use crate::{Folder, run};

#[test]
fn a_written_value_keeps_its_spaces_and_stays_partial() {
    let values = "M := { S[i] -> T[i] }; None := M - M; Least := min([n] -> { [0:n] }, { [i] -> i });";
    let checks = r#"assert complement (read "none") = { S[i] -> T[j] }; read "none";
        assert dom (read "least" + 1) = [n] -> { : n >= 0 };"#;
    for format in ["isl", "readable"] {
        let folder = Folder::new();
        folder
            .run(&["--format", format, "-e", values, "-e", r#"write "none" None; write "least" Least"#], "")
            .prints("");
        folder.run(&["-e", checks], "").prints("{  }\n");
    }
}

#[test]
fn smtlib_keeps_the_arguments_of_an_empty_result() {
    let script = "S := [n] -> { A[0:n]; B[0, 0] }; S - S; S - { B[0, 0] }; card (identity (S - S));
        { rat: [x] : 2x = 1 } * { rat: [0] }; { }";
    run(&["--format", "smtlib", "-e", script], "").is(
        0,
        expect![[r#"
        (define-fun in_A ((n Int) (i0 Int)) Bool false)
        (define-fun in_B ((n Int) (i0 Int) (i1 Int)) Bool false)
        (define-fun in_A ((n Int) (i0 Int)) Bool (and (<= 0 i0) (<= i0 n)))
        (define-fun in_B ((n Int) (i0 Int) (i1 Int)) Bool false)
        (define-fun value_A ((n Int) (i0 Int)) Int 0)
        (define-fun value_B ((n Int) (i0 Int) (i1 Int)) Int 0)
        (define-fun in_set ((x Real)) Bool false)
        (define-fun in_set () Bool false)
    "#]],
    );
}

#[test]
fn no_format_gives_an_optimum_a_value_outside_its_domain() {
    let optima = "F := { [i] -> i }; min([n] -> { [0:n] }, F); min({ [0:-1] }, F)";
    let formats = ["readable", "table", "csv", "latex", "smtlib", "json"];
    let printed = formats.map(|format| run(&["--format", format, "-e", optima], "").text);
    expect![[r#"
        [n] -> { 0 : n >= 0 }
        { }
        1 piece
        ┌───────┬────────┐
        │ value ┆ where  │
        ╞═══════╪════════╡
        │ 0     ┆ n >= 0 │
        └───────┴────────┘
        ┌───────────┐
        │ value     │
        ╞═══════════╡
        │ undefined │
        └───────────┘
        value,where
        0,n >= 0
        value
        undefined
        n \to \{\, 0 \mid n \ge 0 \,\}
        \text{undefined}
        (define-fun defined ((n Int)) Bool (<= 0 n))
        (declare-fun undefined!1 (Int) Int)
        (define-fun value ((n Int)) Int (ite (<= 0 n) 0 (undefined!1 n)))
        (define-fun defined () Bool false)
        (declare-fun undefined!1 () Int)
        (define-fun value () Int undefined!1)
        {"type":"polynomial","text":"[n] -> { 0 : n >= 0 }","partial":true,"parameters":["n"],"pieces":[{"text":"0","fold":null,"polynomials":[{"floors":[],"terms":[],"infinity":null}],"domain":{"input":null,"output":null,"disjuncts":[{"floors":[],"existentials":0,"equalities":[],"inequalities":[[1,0]]}]}}]}
        {"type":"polynomial","text":"{  }","partial":true,"parameters":[],"pieces":[]}
    "#]].assert_eq(&printed.concat());
    let plots =
        "plot min([n] -> { [n - 1] : 0 <= n <= 4 and n != 2 }, { [i] -> i }); plot min({ [0:-1] }, { [i] -> i })";
    run(&["-e", plots], "").is(
        1,
        expect![[r#"
        n  value
        0     -1 █████████████│
        1      0              │
        2    NaN              │
        3      2              │█████████████████████████
        4      3              │█████████████████████████████████████▌
        error: it is undefined everywhere, so there is nothing to plot
         --> <input>:1:70
          |
        1 | plot min([n] -> { [n - 1] : 0 <= n <= 4 and n != 2 }, { [i] -> i }); plot min({ [0:-1] }, { [i] -> i })
          |                                                                      ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
    "#]],
    );
}
