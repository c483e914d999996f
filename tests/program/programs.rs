//! Programs as a user runs them: traces, limits, and values from the command line.

use expect_test::expect;

use crate::run;

#[test]
fn an_error_in_a_function_points_into_its_own_file_and_lists_the_calls() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("ratio.iscc"), "# A library\nratio(a, b) := do\n  a / b\nend;\n").unwrap();
    let script = "source \"ratio.iscc\";\nf(k) := ratio(1, k - 1);\nf(3); f(1);\n";
    let mut zpoly = std::process::Command::new(env!("CARGO_BIN_EXE_zpoly"));
    let output = zpoly.current_dir(folder.path()).args(["-e", script]).output().unwrap();
    assert_eq!(output.stdout, b"1/2\n");
    expect![[r#"
        error: division by zero
         --> ratio.iscc:3:5
          |
        3 |   a / b
          |     ^
          |
          = note: in `ratio`, called at <input>:2:9
          = note: in `f`, called at <input>:3:7
    "#]]
    .assert_eq(&String::from_utf8_lossy(&output.stderr));
}

#[test]
fn endless_recursion_is_an_error() {
    let nested = format!("h(k) := {}h(k){};", "(1 + ".repeat(100), ")".repeat(100));
    run(&[], "f(k) := f(k + 1);\nf(0);\ng(k) := h(k);\nh(k) := g(k);\ng(0);\n7;").is(
        1,
        expect![[r#"
        error: calls are nested more than 1000 deep
         --> <stdin>:1:9
          |
        1 | f(k) := f(k + 1);
          |         ^^^^^^^^
          |
          = note: in `f`, called at <stdin>:1:9 (999 times)
          = note: in `f`, called at <stdin>:2:1
          = help: end the recursion with an `if`, or write a loop
        error: calls are nested more than 1000 deep
         --> <stdin>:4:9
          |
        4 | h(k) := g(k);
          |         ^^^^
          |
          = note: in `h`, called at <stdin>:3:9
          = note: in `g`, called at <stdin>:4:9
          = note: in `h`, called at <stdin>:3:9
          = note: in `g`, called at <stdin>:4:9
          = note: and 992 more calls
          = note: in `h`, called at <stdin>:3:9
          = note: in `g`, called at <stdin>:4:9
          = note: in `h`, called at <stdin>:3:9
          = note: in `g`, called at <stdin>:5:1
          = help: end the recursion with an `if`, or write a loop
        7
    "#]],
    );
    let error = zpoly::Calculator::new().run(&(nested + "h(0)")).unwrap_err();
    assert!(error.to_string().contains("nested more than 1000 deep"), "{error}");
}

#[test]
fn an_endless_loop_obeys_the_timeout_and_keeps_the_variables() {
    run(&["--timeout", "0.2"], "k := 0;\nwhile True do end;\nfor k in 1..10^30 do end;\nk > 0;").is(
        1,
        expect![[r#"
        error: the statement ran out of time
         --> <stdin>:2:7
          |
        2 | while True do end;
          |       ^^^^
          |
          = help: `--timeout` sets the limit
        error: the statement ran out of time
         --> <stdin>:3:10
          |
        3 | for k in 1..10^30 do end;
          |          ^^^^^^^^
          |
          = help: `--timeout` sets the limit
        True
    "#]],
    );
}

#[test]
fn an_endless_loop_ends_when_its_reader_has_gone() {
    use std::process::{Command, Stdio};
    let mut zpoly = Command::new(env!("CARGO_BIN_EXE_zpoly"));
    zpoly.args(["--timeout", "60", "-e", "while True do 1; end"]).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = zpoly.spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn set_defines_variables_first() {
    run(&["--set", "n=8", "--set=S={ [i] : 0 <= i = n - 1 }"], "n * n; S;").is(
        0,
        expect![[r#"
        64
        { [i = 7] }
    "#]],
    );
    run(&["--set", "n=eight"], "1;").is(
        1,
        expect![[r#"
        error: unknown variable `eight`
         --> --set:1:6
          |
        1 | n := eight
          |      ^^^^^
    "#]],
    );
    run(&["--set", "8"], "1;").is(
        2,
        expect![[r#"
        error: invalid value '8' for '--set <NAME=VALUE>': expected a name and a value, such as n=8

        For more information, try '--help'.
    "#]],
    );
}
