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
        expect![[r#"
            ("Clear.i", "S.j", "T.i", "T.j")
            ("S.j", "T.i", "T.j")
            False: the loop carries a read-after-write dependence on A: S[i = 1, j = 2] on line 5 has to run before S[i = 2, j = 1] on line 5 when n = 4
            ("Clear.i", "S.j", "T.0", "T.1", "T.2", "T.3", "T.i", "T.j")
            ("Clear.i", "S.j", "T.j", "T.i")
            error: `j` could be several loops
             --> <stdin>:7:1
              |
            7 | reverse(P, "j");
              | ^^^^^^^
              |
              = help: choose among "S.j", "T.j"
            error: there is no loop `S.k`
             --> <stdin>:8:1
              |
            8 | reverse(P, "S.k");
              | ^^^^^^^
              |
              = help: the loops are "Clear.i", "S.j", "T.i", "T.j"
            error: a set is no name of a loop
             --> <stdin>:9:1
              |
            9 | reverse(P, { [0] });
              | ^^^^^^^
              |
              = help: write a statement and its counter, as in `"S.i"`, or a depth, as in `"S.0"` or `0`
        "#]],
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
        expect![[r#"
            error: `S.i` and `S.j` are not perfectly nested
             --> <stdin>:2:1
              |
            2 | interchange(P, "S.i", "S.j");
              | ^^^^^^^^^^^
              |
              = help: give the other statements their own loops first: `distribute(..., "S.i")`
            error: interchanging `S.i` and `S.j` would break a read-after-write dependence on A: S[i = 1, j = 2] on line 5 has to run before S[i = 2, j = 1] on line 5 when n = 4
             --> <stdin>:3:1
              |
            3 | interchange(distribute(P, "S.i"), "S.i", "S.j");
              | ^^^^^^^^^^^
            error: fusing `S.j` and `T.j` would break a read-after-write dependence on A: S[i = 2, j = 1] on line 5 has to run before T[i = 1, j = 1] on line 9 when n = 3
             --> <stdin>:4:1
              |
            4 | fuse(P, "S.j", "T.j");
              | ^^^^
            error: running `S.i` in parallel would break a read-after-write dependence on A: S[i = 1, j = 2] on line 5 has to run before S[i = 2, j = 1] on line 5 when n = 4
             --> <stdin>:5:1
              |
            5 | parallelize(P, "S.i");
              | ^^^^^^^^^^^
            error: no constant limits the number of iterations of `S.i`
             --> <stdin>:6:1
              |
            6 | unroll(P, "S.i");
              | ^^^^^^
              |
              = help: give a factor: `unroll(..., "S.i", 4)`
            error: there are 3 sizes, but the perfect nest from `T.i` inwards is only 2 deep
             --> <stdin>:7:1
              |
            7 | tile(P, "T.i", (4, 4, 4));
              | ^^^^
              |
              = help: `distribute` gives the statements of a loop their own loops
            error: an unrolling factor must be 1 or more, not 0
             --> <stdin>:8:1
              |
            8 | unroll_and_jam(P, "T.i", 0);
              | ^^^^^^^^^^^^^^
        "#]],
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
        expect![[r#"
            for (int c0 = 1; c0 < n; c0 += 1) {
              Clear(c0);
              for (int c1 = 1; c1 < n - 1; c1 += 1) {
                S(c0, c1);
                if (c0 >= 2)
                  T(c0 - 1, c1);
              }
            }
            True
            False: the schedule breaks a dependence: S[1, 2] has to run before S[2, 1], but they would run at [-1, 1, 2, 0] and [-2, 1, 1, 0] when n = 4
            ("S.j")
            False: the schedule gives T[0] no time
        "#]],
    );
}
