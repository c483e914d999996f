//! Text as people copy it: listings with line numbers, single lines of Polly's files, and Polly's dependences.

use expect_test::expect;

use crate::{Folder, run};

const HORNER: &str = include_str!("../../scripts/scops/horner.jscop");
const SUMS: &str = include_str!("../../scripts/scops/sums.dump");
const KERNEL: &str = "#define N \\\n 64\nvoid f(int a[N][N]) {\n\n  for (int j = 0; j < N; j++)\n    for (int i = 0; i < N; i++)\n      a[i][j] = a[i][j] +\n2 * i;\n}\n";

/// From `opt -polly-print-dependences`, on a stencil with a sum and on a recurrence.
const DEPENDENCES: &str = "\
Printing analysis 'Polly - Calculate dependences' for region: 'for.cond => for.end16' in function 'kernel':
\tRAW dependences:
\t\t[n, max] -> { Stmt_b[i0, i1] -> Stmt_b[1 + i0, i1] : 0 <= i0 <= -3 + n and 0 <= i1 < max }
\tWAR dependences:
\t\t[n, max] -> { Stmt_b[i0, i1] -> Stmt_b[i0, 1 + i1] : 0 <= i0 <= -2 + n and 0 <= i1 <= -2 + max }
\tWAW dependences:
\t\t[n, max] -> {  }
\tReduction dependences:
\t\t[n, max] -> { Stmt_b[i0, i1] -> Stmt_b[i0, 1 + i1] : 0 <= i0 <= -2 + n and 0 <= i1 <= -2 + max }
\tTransitive closure of reduction dependences:
\t\t[n, max] -> { Stmt_b[i0, i1] -> Stmt_b[i0, o1] : 0 <= i0 <= -2 + n and 0 <= i1 < o1 < max }
Printing analysis 'Polly - Calculate dependences' for region: 'for.cond => for.end' in function 'two':
\tRAW dependences:
\t\t[n] -> { Stmt_c[i0] -> Stmt_c[1 + i0] : 0 <= i0 <= -3 + n }
\tWAR dependences:
\t\t[n] -> {  }
\tWAW dependences:
\t\t[n] -> {  }
\tReduction dependences:
\t\t[n] -> {  }
\tTransitive closure of reduction dependences:
\t\t[n] -> {  }
";

/// As `cat -n` lists a file, and as a browser does that has a title, no spaces, and no empty lines.
fn listings(file: &str) -> [String; 2] {
    let lines = || file.lines().zip(1..);
    let tight = lines().filter(|(line, _)| !line.is_empty()).map(|(line, number)| format!("{}{line}\n", number + 6));
    [
        lines().map(|(line, number)| format!("{number:6}\t{line}\n")).collect(),
        "Source of the file (main)\n".to_owned() + &tight.collect::<String>(),
    ]
}

fn expected_by_a_test(dump: &str) -> String {
    dump.lines().map(|line| format!("; CHECK-NEXT: {line}\n")).collect()
}

#[test]
fn a_listing_of_each_kind_of_file_is_read_as_the_file() {
    let tree =
        "domain: \"{ S[0:3] }\"\nchild:\n  mark: \"a\"\n  child:\n    mark: \"b\"\n    child:\n      mark: \"c\"\n";
    let cases = [
        ("a.jscop", HORNER, "P := read \"a.jscop\"; P; dependences P"),
        ("a.dump", SUMS, "P := read \"a.dump\"; P; dependences P"),
        ("a.ll", &expected_by_a_test(SUMS), "P := read \"a.ll\"; P; dependences P"),
        ("a.deps", DEPENDENCES, "read \"a.deps\""),
        ("a.c", KERNEL, "parse_file \"a.c\""),
        ("a.iscc", "# sizes\nA := { [i] : i >= 0 and\n2i < 9 };\n\n7 * 6;\ncard A;\n", "source \"a.iscc\""),
        ("a.isl", "[n] -> { [i] : i < n }\n", "read \"a.isl\""),
        ("a.yaml", tree, "read \"a.yaml\""),
        ("a.mlir", "// maps\n#map = affine_map<(d0) ->\n  (d0 + 1)>\nmodule {}\n", "read \"a.mlir\""),
    ];
    let folder = Folder::new();
    for (name, file, script) in cases {
        folder.write(name, file);
        let clean = folder.run(&["-e", script], "");
        assert_eq!(clean.status, Some(0), "{}", clean.text);
        for listing in listings(file) {
            folder.write(name, listing);
            folder.run(&["-e", script], "").prints(&clean.text);
        }
    }
}

#[test]
fn a_rewritten_listing_is_c_without_the_numbers() {
    let folder = Folder::new();
    let words = |file: &str| {
        folder.write("a.c", file);
        assert_eq!(folder.run(&["optimize", "a.c", "-o", "b.c"], "").status, Some(0));
        folder.read("b.c").split_whitespace().map(String::from).collect::<Vec<_>>()
    };
    assert_eq!(words(&listings(KERNEL)[0]), words(KERNEL));
}

#[test]
fn a_message_has_the_line_and_the_column_in_the_listing() {
    run(&[], "a.iscc\n 9 | a := 1;\n12 | a + oops;\n13 | a;\n").is(
        1,
        expect![[r#"
        error: unknown variable `oops`
         --> <stdin>:3:10
          |
        3 |      a + oops;
          |          ^^^^
        1
    "#]],
    );
    run(&[], "1 a := 1;\n2 a;\n[...]\n8 a;\n").is(
        1,
        expect![[r#"
        error: cannot read `<stdin>`: it is a listing with line numbers, but line 3 has no number
    "#]],
    );
}

#[test]
fn statements_that_start_with_rising_numbers_are_no_listing() {
    run(&[], "1 + 2;\n2 * 3;\n3;\n4^2;\n").prints("3\n6\n3\n16\n");
}

#[test]
fn a_line_of_a_test_or_of_jscop_gives_its_value() {
    let lines = r#"; CHECK:      Domain :=
; CHECK-NEXT:     [n] -> { S[i] : 0 <= i < n };
;; POST_1-DAG: new: { S[i] -> A[0] }
// CHECK: Execution Context: [n] -> {  : n > 0 }
; RUN: opt %{flags} < %s
; CHECK: Statements {
; CHECK: # -> { [5] }
         "domain" : "[n] -> { S[i] : i < n }",
         "name": "S",
         "schedule" : "{ S[i] -> [i] }"
; x := 2; x;
; CHECK: { S[i] : i < {{.*}} };
; CHECK: { S[i] : i < k };
; CHECK: { S[i] : i <
"done";
"#;
    run(&[], lines).is(
        1,
        expect![[r#"
        [n] -> { S[i] : 0 <= i < n }
        { S[i] -> A[0] }
        [n] -> {  : n > 0 }
        { [5] }
        [n] -> { S[i] : i < n }
        "S"
        { S[i] -> [i] }
        2
        error: this is a pattern of FileCheck, and no value
          --> <stdin>:12:23
           |
        12 | ; CHECK: { S[i] : i < {{.*}} };
           |                       ^^
           |
           = help: put in the text that the pattern stands for
        error: `k` is not declared
          --> <stdin>:13:23
           |
        13 | ; CHECK: { S[i] : i < k };
           |                       ^
           |
           = help: write `[k] ->` before the literal for a parameter, or `exists k :` for an unknown
        error: this `{` is never closed
          --> <stdin>:14:10
           |
        14 | ; CHECK: { S[i] : i <
           |          ^
           |
           = help: add `}` after the last constraint
        "done"
    "#]],
    );
}

#[test]
fn a_damaged_test_is_not_read_as_its_first_set() {
    let folder = Folder::new();
    folder.write("a.ll", "; CHECK: Context: { : }\n; CHECK: Domain := { S[i] : i < k };\n");
    assert_eq!(folder.run(&["-e", "read \"a.ll\""], "").status, Some(1));
}

#[test]
fn polly_s_dependences_are_its_maps_in_its_order() {
    let folder = Folder::new();
    let lines: Vec<&str> = DEPENDENCES.lines().collect();
    folder.write("two", DEPENDENCES);
    folder.write("test", expected_by_a_test(&lines[12..18].join("\n")));
    folder.write("one", lines[3..5].join("\n"));
    let script =
        r#"D := read "two"; D[0][0]; D[0][4]; typeof D[0][2]; length D[1]; read "test"; (read "one") = D[0][1]"#;
    folder.run(&["-e", script], "").is(
        0,
        expect![[r#"
        [n, max_] -> { Stmt_b[i0, i1] -> Stmt_b[1 + i0, i1] : 0 <= i0 <= -3 + n and 0 <= i1 < max_ }
        [n, max_] -> { Stmt_b[i0, i1] -> Stmt_b[i0, o1] : 0 <= i0 <= -2 + n and i1 >= 0 and i1 < o1 < max_ }
        "map"
        5
        ([n] -> { Stmt_c[i0] -> Stmt_c[1 + i0] : 0 <= i0 <= -3 + n }, [n] -> {  }, [n] -> {  })
        True
    "#]],
    );
}

#[test]
fn missing_dependences_are_never_taken_for_none() {
    let folder = Folder::new();
    let damaged = [
        "RAW dependences:\nn/a\nWAR dependences:\nn/a",
        "RAW dependences:\n{ }\nWAW dependences:\n{ }",
        "RAW dependences:\nWAR dependences:\n{ }",
        "RAW dependences:\n{ S[i] -> S[",
        "; CHECK: RAW dependences:\n; CHECK-DAG: { S[0] -> S[1] }\n; CHECK-DAG: { S[1] -> S[2] }",
        "; CHECK: RAW dependences:\n; CHECK: { S[i] -> {{.*}} }",
        "RAW dependences:\n{ S[i] }",
    ];
    let first_line = |file: &&str| {
        folder.write("a", file);
        folder.run(&["-e", "read \"a\""], "").text.lines().next().unwrap().to_owned() + "\n"
    };
    expect![[r#"
        error: a:2:1: Polly has not computed the RAW dependences
        error: a:3:1: the WAR dependences should stand just before these
        error: a:2:1: the RAW dependences are missing or cut short
        error: a:2:1: the RAW dependences are missing or cut short
        error: a:3:14: nothing says which dependences this map has
        error: a:2:10: the RAW dependences hold a pattern of FileCheck
        error: a:2:1: the RAW dependences are no map
    "#]]
    .assert_eq(&damaged.iter().map(first_line).collect::<String>());
}
