//! What loop transformations print, and how they refuse.

use expect_test::{Expect, expect};

use super::Folder;

const KERNEL: &str = "void f(int n, double A[restrict n][n], double B[restrict n][n]) {
  for (int i = 1; i < n; i++) {
    Clear: B[i][0] = 0;
    for (int j = 1; j < n - 1; j++)
      S: A[i][j] = A[i - 1][j + 1];
  }
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      T: B[i][j] = A[i + 1][j];
}";

#[track_caller]
fn check(statements: &[&str], expected: Expect) {
    let folder = Folder::new();
    folder.write("f.c", KERNEL);
    let script = format!("P := read \"f.c\";\n{};\n", statements.join(";\n"));
    expected.assert_eq(&folder.run(&[], script).text);
}

#[test]
fn loops_are_named_by_counter_or_by_depth() {
    check(
        &[
            "loops P",
            "parallel_loops P",
            r#"why parallel(P, "S.0")"#,
            r#"loops (tile(tile(P, "T.i", 32), "T.i", (4, 8)))"#,
            r#"loops (interchange(skew(P, "T.j", "T.i"), "T.i", "T.j"))"#,
            r#"reverse(P, "j")"#,
            r#"reverse(P, "S.k")"#,
            "reverse(P, { [0] })",
        ],
        expect![[""]],
    );
}

#[test]
fn an_illegal_change_names_its_dependence() {
    check(
        &[
            r#"interchange(P, "S.i", "S.j")"#,
            r#"interchange(distribute(P, "S.i"), "S.i", "S.j")"#,
            r#"fuse(P, "S.j", "T.j")"#,
            r#"parallelize(P, "S.i")"#,
            r#"unroll(P, "S.i")"#,
            r#"tile(P, "T.i", (4, 4, 4))"#,
            r#"unroll_and_jam(P, "T.i", 0)"#,
        ],
        expect![[""]],
    );
}

#[test]
fn a_tree_keeps_its_domain_and_takes_any_change() {
    check(
        &[
            r#"T := fuse(shift(tree P, "T.i", 1), "S.j", "T.j")"#,
            "codegen T assuming [n] -> { : n > 5 }",
            "D := (dependences P)[0]",
            r#"legal(D, T)"#,
            r#"why legal(D, map (reverse(T, "S.i")))"#,
            "parallel_loops(D, T)",
            "why legal({ S[i] -> T[i] }, { S[i] -> [i] })",
        ],
        expect![[""]],
    );
}
