//! C as people have it: many functions without pragmas, bare loop nests, and loops that are not plainly affine.

use expect_test::expect;

use super::{Folder, finish};

const KERNELS: &str = "double a[900][900], b[900];
void scale(int n) {
  int i, j;
  double t;
  for (j = 0; j < n; j++) for (i = 0; i < n; i++) { t = a[i][j]; a[i][j] = t * t; }
  for (i = 1; i < n; i *= 2) b[i] = 0;
  for (i = 0; i < n; i++) { t = b[i]; b[i] = t + 1; }
}
void solve(int n) {
  while (b[0] > 1)
    for (int i = 0; i < n; i++) b[i] /= 2;
}
API void hidden(int n) { for (int i = 0; i < n; i++) b[i] = 0; }
";

#[test]
fn all_nests_of_all_functions_are_read_or_listed() {
    let folder = Folder::new();
    folder.write("k.c", KERNELS);
    folder.run(&["optimize", "k.c", "-o", "new.c"], "").is(
        0,
        expect![[r#"
        k.c:5 in scale:
          S_0, S_1 (line 5): privatised t; reordered to i, j; threads on i
        k.c:7 in scale:
          S_0, S_1 (line 7): privatised t; threads on i
        k.c:11 in solve:
          S_0 (line 11): threads on i
        k.c:6 in scale: not modelled: the loop has to step its counter by a constant, as in `i++` or `i -= 2`
        k.c:10 in solve: not modelled: a SCoP cannot hold a `while` loop
        k.c:13: not modelled: zpoly cannot read the declaration of this function
    "#]],
    );
    folder.run(&["--function", "solve", "-e", r#"read "k.c""#], "").is(
        0,
        expect![[r#"
        SCoP k.c:11 in solve: 1 statement, 1 array, 1 read, 1 write; parameter n
    "#]],
    );
    folder.run(&["-e", r#"(parse_file "k.c")[0]"#], "").is(
        0,
        expect![[r#"
        [n] -> { S_0[j, i] : 0 <= j < n and 0 <= i < n; S_1[j, i] : 0 <= j < n and 0 <= i < n }
    "#]],
    );
    folder.run(&["scop", "k.c", "--function", "absent"], "").is(
        1,
        expect![[r#"
        error: this file defines no function `absent` that zpoly can read
         --> k.c:1:1
          |
        1 | double a[900][900], b[900];
          | ^
    "#]],
    );
    let report = folder.run(&["scop", "k.c", "--function", "solve"], "").text;
    assert!(report.contains("k.c:10 in solve: not modelled") && !report.contains("scale"), "{report}");
}

#[test]
fn a_bare_nest_is_rewritten_for_whatever_surrounds_it() {
    let folder = Folder::new();
    folder.write(
        "nest.c",
        "for (j = 1; j < N; j++)\n  for (i = 0; i < N - 1; i++)\n    A[i][j] = B[i + 1][j - 1] + c;\n",
    );
    let report = folder.run(&["scop", "nest.c"], "").text;
    assert!(report.contains("N is an int") && report.contains("A and B do not overlap"), "{report}");
    folder.run(&["optimize", "nest.c", "-o", "new.c"], "").is(
        0,
        expect![[r#"
        nest.c:1:
          S_0 (line 3): reordered to i, j; threads on i
    "#]],
    );
    let surroundings = [
        "#define N 300\nint i, j; double (*A)[300] = X, (*B)[300] = Y, c = 1;",
        "enum { N = 300, c = 2 }; register int i, j; double (*A)[300] = X, (*B)[300] = X;",
        "#define N 100 + 100\n#define c A[i + 1][j - 1]\nlong i, j; double (*A)[300] = X, (*B)[300] = Y;",
        "int i, j, N = 300; double *A[300], **B = A, c = 1; for (i = 0; i < N; i++) A[i] = X[i];",
        "static __thread double c; int i, j, N = 300; double (*A)[300] = X, (*B)[300] = Y; c = 3;",
    ];
    for declarations in surroundings {
        let main = format!(
            "int printf(const char *, ...); double X[300][300], Y[300][300];\nint main(void) {{\n{declarations}
             #include NEST
             double sum = 0; for (int at = 0; at < 90000; at++) sum += X[at / 300][at % 300] * (at % 7);
             printf(\"%f %d %d\", sum, (int)i, (int)j); }}"
        );
        folder.write("main.c", main);
        let [original, rewritten] = ["nest.c", "new.c"].map(|nest| {
            finish(folder.command("gcc", &["-fopenmp", &format!("-DNEST=\"{nest}\""), "main.c"]), b"").prints("");
            let mut program = folder.command(folder.path("a.out"), &[]);
            program.env("OMP_NUM_THREADS", "3").env("OMP_WAIT_POLICY", "passive");
            finish(program, b"").text
        });
        assert_eq!(rewritten, original, "{declarations}");
    }
}

#[test]
fn bounds_from_data_members_and_narrow_counters_leave_loops_parallel() {
    let folder = Folder::new();
    folder.write(
        "k.c",
        "void sparse(int n, const int *restrict start, const double *restrict x, double *restrict y) {
           int r, p;
           for (r = 0; r < n; r++) for (p = start[r]; p < start[r + 1]; p++) y[r] += x[p];
         }
         struct { float m, v; } B[500][500];
         void members(int n) {
           for (int c = 1; c < n; c++) for (int r = 1; r < n; r++) B[r][c].v = B[r - 1][c - 1].m + B[r][c - 1].m;
         }
         double A[900][900];
         void narrow(int n) { for (short i = 0; i < n; i++) for (int j = 0; j < 900; j++) A[j][i] += 1; }",
    );
    folder.run(&["optimize", "k.c", "-o", "new.c"], "").is(
        0,
        expect![[r#"
        k.c:3 in sparse:
          S_0 (line 3): privatised p; threads on r
        k.c:7 in members:
          S_0 (line 7): reordered to r, c; threads on r
        k.c:10 in narrow:
          S_0 (line 10): reordered to j, i; threads on j
    "#]],
    );
    assert!(folder.read("new.c").contains("3276"), "the new code tests `n`");
}
