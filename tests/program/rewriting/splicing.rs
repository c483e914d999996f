//! New regions in their places in the file.

use expect_test::expect;

use super::{Folder, check, finish};

#[test]
fn regions_fit_wherever_a_statement_can_stand() {
    let nest = "for (int j = 0; j < n; j++) for (int i = 0; i < n; i++) A[i][j] = A[i][j] / 2 + i;";
    let region = format!("\n#pragma scop\n{nest}\n#pragma endscop\n");
    let kernel = format!(
        "void f(int n, double A[restrict n][n]) {{
  if (n > 4) {region} else printf(\"%d\\n\", __LINE__);
  for (int round = 0; round < 2; round++) {region}
  do {region} while (0);
  {{
  start:
#pragma scop
    printf(\"%d\\n\", n);
    double total = 2;
    {nest}
#pragma endscop
    printf(\"%g %d\\n\", total, __LINE__);
  }}
#line 700
  {region}
  printf(\"%d\\n\", __LINE__);
}}"
    );
    let outcome = check(&kernel, "f(n, A);", &[]);
    assert_eq!((outcome.remarks.matches("reordered").count(), outcome.original_runs), (5, 0), "{}", outcome.remarks);
}

#[test]
fn an_older_standard_gets_the_original_loops() {
    let folder = Folder::new();
    let source = "double A[99][99];
void f(int n) {
  int i, j;
  for (j = 0; j < n; j++) for (i = 0; i < n; i++) A[i][j] = i; A[0][0] = 1;
}\n";
    folder.write("old.c", source);
    assert!(folder.run(&["optimize", "old.c", "-o", "new.c"], "").text.contains("reordered"));
    finish(folder.command("gcc", &["-std=c89", "-pedantic-errors", "-fsyntax-only", "new.c"]), b"").prints("");
}

#[test]
fn every_byte_outside_the_regions_stays() {
    let region = "\tfor (int j = 0; j < n; j++)\r\n\t\tfor (int i = 0; i < n; i++) A[i][j] = 0;";
    let parts: [&[u8]; 3] = [
        b"\xef\xbb\xbf/* caf\xe9 */\r\nvoid f(int n, float A[n][n]) {\r\n#pragma scop\r\n",
        b" /* \xff */\r\n#pragma endscop\n#pragma scop\r\n\tfor (int i = 1; i < n; i++)  A[0][i] += A[0][i - 1];\r\n#pragma endscop\r\n#pragma scop\r\n",
        b"\r\n#pragma endscop\r\n}",
    ];
    let folder = Folder::new();
    folder.write("odd.c", parts.join(region.as_bytes()));
    folder.run(&["optimize", "odd.c", "--no-openmp", "-o", "odd.c"], "").is(
        0,
        expect![[r#"
        odd.c:4 in f:
          S_0 (line 5): reordered to i, j
        odd.c:8 in f:
          S_0 (line 8): left as it is, because i carries a dependence on A, and no legal order is better
        odd.c:11 in f:
          S_0 (line 12): reordered to i, j
    "#]],
    );
    let bytes = std::fs::read(folder.path("odd.c")).unwrap();
    let new = &bytes[parts[0].len()..][..(bytes.len() - parts.concat().len()) / 2];
    assert_eq!(bytes, parts.join(new));
    let new = String::from_utf8(new.to_vec()).unwrap();
    assert!(new.starts_with("\t{\r\n") && !new.replace("\r\n", "").contains('\n') && !new.contains("omp"), "{new}");
}

#[test]
fn what_cannot_be_rewritten_is_said() {
    let folder = Folder::new();
    let gather = "void f(int n, double *y, double *x, int *at) {\n  for (int i = 0; i < n; i++) y[i] = x[at[i]];\n}\n";
    folder.write("gather.c", gather);
    folder.run(&["optimize", "gather.c", "-o", "same.c"], "").is(0, expect![[r#"
        gather.c:2 in f:
          left as it is, because `x` may overlap `y`, and its subscripts have no known bounds; `restrict` would tell them apart
    "#]]);
    assert_eq!(folder.read("same.c"), gather);
    folder.run(&["-e", r#"write "new.c" read "gather.c""#], "").is(1, expect![[r#"
        error: the region cannot be rewritten, because `x` may overlap `y`, and its subscripts have no known bounds; `restrict` would tell them apart
         --> <input>:1:7
          |
        1 | write "new.c" read "gather.c"
          |       ^^^^^^^
    "#]]);
    folder.run(&["-e", r#"write "new.c" scop({ S[] -> [] }, { }, { })"#], "").is(
        1,
        expect![[r#"
        error: the SCoP was not read from C, so the text of its statements is unknown
         --> <input>:1:7
          |
        1 | write "new.c" scop({ S[] -> [] }, { }, { })
          |       ^^^^^^^
    "#]],
    );
    folder.run(&["optimize", "missing.c", "-o", "new.c"], "").is(
        1,
        expect![[r#"
        error: cannot read `missing.c`: no such file or folder
    "#]],
    );
    assert!(!folder.path("new.c").exists());
    folder.run(&["optimize", "gather.c", "-o", "nowhere/new.c"], "").is(
        1,
        expect![[r#"
        error: cannot write `nowhere/new.c`: no such file or folder
    "#]],
    );
}
