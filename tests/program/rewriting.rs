//! Rewritten C, compiled and run beside the original.

use expect_test::expect;

use super::{Folder, finish};

/// Gives `kernel` its data, runs the `calls`, and prints a digest of all of it.
fn program(kernel: &str, calls: &str) -> String {
    format!(
        "#include <stdio.h>
#include <stddef.h>
#include <limits.h>
{kernel}
static double X[3][400 * 400];
int main(void) {{
  for (int at = 0; at < 3 * 400 * 400; at++) X[at % 3][at / 3] = (at * 37 % 101 - 30) / 64.0;
  void *A = X[0], *B = X[1], *C = X[2];
  (void)A, (void)B, (void)C;
  int sizes[] = {{ 0, 1, 5, 23, 70 }};
  for (int round = 0; round < 5; round++) {{ int n = sizes[round]; (void)n; {calls} }}
  unsigned long digest = 0;
  for (size_t at = 0; at < sizeof X; at++) digest = digest * 131 + ((unsigned char *)X)[at];
  printf(\"%lx\\n\", digest);
}}
"
    )
}

/// What a file prints once it has been compiled without a warning.
fn output(folder: &Folder, file: &str, flags: &[&str]) -> String {
    let strict = ["-O1", "-ffp-contract=off", "-ftrapv", "-Wall", "-Wextra", "-Werror", "-Wno-unknown-pragmas"];
    finish(folder.command("gcc", &[&strict, flags, &[file, "-lm", "-o", "program"]].concat()), b"").prints("");
    // clang warns of other things than gcc does.
    let mut clang = folder.command("clang-19", &[&strict, flags, &["-fsyntax-only", file]].concat());
    if let Ok(checked) = clang.output() {
        assert!(checked.status.success(), "{}", String::from_utf8_lossy(&checked.stderr));
    }
    let mut program = folder.command(folder.path("program"), &[]);
    program.env("OMP_NUM_THREADS", "3").env("OMP_WAIT_POLICY", "passive");
    let run = finish(program, b"");
    assert_eq!(run.status, Some(0), "{file}: {}", run.text);
    run.text
}

/// Checks that `optimize` and each of the `scripts` on `P` keep what the program prints. Returns the remarks
/// and the code of `optimize`.
fn check(kernel: &str, calls: &str, scripts: &[&str]) -> (String, String) {
    let folder = Folder::new();
    folder.write("kernel.c", program(kernel, calls));
    let expected = output(&folder, "kernel.c", &["-Wno-unused-label"]);
    let remarks = folder.run(&["optimize", "kernel.c", "-o", "fast.c"], "");
    assert_eq!(remarks.status, Some(0), "{}", remarks.text);
    let code = folder.read("fast.c");
    let flags = if code.contains(": ") { &["-Wno-unused-label"][..] } else { &[] };
    assert_eq!(output(&folder, "fast.c", flags), expected, "{code}");
    for script in ["optimize(P, 4)"].iter().chain(scripts) {
        folder.run(&["-e", &format!(r#"P := read "kernel.c"; write "other.c" {script}"#)], "").prints("");
        // Without their threshold, the threads start for these small sizes too.
        folder.write("other.c", folder.read("other.c").replace("> 50000 ", "> 0 "));
        let printed = output(&folder, "other.c", &[flags, &["-fopenmp"]].concat());
        assert_eq!(printed, expected, "{script}: {}", folder.read("other.c"));
    }
    (remarks.text, code)
}

#[test]
fn control_that_depends_on_data_stays_in_its_statement() {
    let kernel = "void f(int n, double A[restrict n][n], double B[restrict n][n]) {
#pragma scop
  for (int j = 0; j < n; j++)
    for (int i = 1; i < n; i++) {
      if (A[i - 1][j] > 0.25) {
        A[i][j] -= B[i][j]; // over several lines
      } else if (B[i][j] < 0)
        B[i][j] = A[i - 1][j];
    }
#pragma endscop
}";
    let (remarks, code) = check(kernel, "f(n, A, B);", &["P", "reverse(P, 0)"]);
    assert!(remarks.contains("reordered to i, j") && code.contains("// over several lines"), "{remarks}{code}");
}

#[test]
fn flattened_rows_behind_macros_are_tested_for_their_stride() {
    let kernel = "#define AT(M, r, c) M[(r) * stride + (c)]
#define HERE AT(C, i, j)
void f(int n, int stride, double *restrict C, const double *restrict A, const double *restrict B) {
#pragma scop
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        HERE = HERE / 2 + AT(A, i, k) * AT(B, k, j);
#pragma endscop
}";
    let (remarks, code) = check(kernel, "f(n, n + 3, C, A, B); f(n, n / 2, C, A, B);", &[]);
    assert!(remarks.contains("tiled i, j, k") && code.contains("HERE = HERE / 2"), "{remarks}{code}");
}

#[test]
fn overlapping_pointers_take_the_original_loops() {
    let kernel = "double scale = 0.5;
void f(int n, double (*to)[n + 1], double (*from)[n + 1], double *sums) {
#pragma scop
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      to[i][j] = scale * from[i][j + 1] + 1;
      sums[j] += to[i][j];
    }
#pragma endscop
}";
    let calls =
        "f(n, A, B, C); f(n, A, A, C); f(n, (void *)(X[0] + n), A, C); f(n, A, B, X[1] + n * n); f(1, A, B, &scale);";
    let (_, code) = check(kernel, calls, &["P"]);
    assert!(code.contains("to_start < from_end"), "{code}");
}

#[test]
fn local_scalars_get_copies() {
    let kernel = "double f(int n, double A[restrict n][n], double B[restrict n][n], double C[restrict n][n]) {
  double w;
#pragma scop
  double total = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      S: w = C[i][j];
      for (int k = 0; k < n; k++) {
        float t = A[i][k] * B[k][j];
        w += t * t / 1024;
      }
      C[i][j] = w;
    }
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      double pair[2];
      int t = 8 * A[i][j];
      pair[0] = t, pair[1] = B[i][j];
      T: w = pair[0] - pair[1];
      A[i][j] = w / 16;
    }
  for (int i = 0; i < n; i++)
    total += A[i][i];
#pragma endscop
  return total;
}";
    let scripts = ["P", r#"distribute(P, "T.j")"#, r#"unroll_and_jam(P, "S.i", 3)"#, r#"unroll_and_jam(P, "T.j", 2)"#];
    let (remarks, code) = check(kernel, r#"printf("%a\n", f(n, A, B, C));"#, &scripts);
    assert!(remarks.contains("privatised t, w") && code.contains("__builtin_malloc"), "{remarks}{code}");
}

#[test]
fn counters_keep_their_final_values() {
    let kernel = "void f(int n, int m, double A[restrict 400][400]) {
  int i = -7, j = -8, k;
#pragma scop
  for (j = 0; j < n; j += 3)
    for (i = m; i > j; i--)
      for (k = 0; k < 2; k++)
        A[i][j] += A[i + 1][j] / 4 + k;
#pragma endscop
  printf(\"%d %d\\n\", i, j);
}";
    let (remarks, _) = check(kernel, "f(n, 30, A); f(n, -2, A);", &["P"]);
    assert!(remarks.contains("threads"), "{remarks}");
}

#[test]
fn impure_calls_keep_their_order() {
    let kernel = "#include <math.h>
static unsigned state;
static double draw(void) { return (state = state * 5 + 1) % 16; }
void f(int n, double A[restrict n][n], double B[restrict n][n]) {
#pragma scop
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      A[i][j] = draw();
      B[i][j] = sqrt(fabs(B[i][j]));
      if (i == 3) printf(\"%d %g\\n\", j, A[i][j]);
    }
#pragma endscop
}";
    let (remarks, _) = check(kernel, "f(n, A, B);", &["P"]);
    assert!(remarks.contains("S_1 (line 12): distributed; reordered to i, j"), "{remarks}");
}

#[test]
fn a_rounding_mode_rules_out_threads() {
    let kernel = "#include <fenv.h>
void f(int n, double A[restrict n][n]) {
#pragma scop
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      A[i][j] /= 3;
#pragma endscop
}";
    let (remarks, code) = check(kernel, "fesetround(FE_UPWARD); f(n, A);", &["P"]);
    assert!(remarks.contains("reordered") && !code.contains("omp"), "{remarks}{code}");
}

#[test]
fn bounds_do_not_overflow_and_names_do_not_clash() {
    let kernel = "#define first 1
#define zpoly_min 2
void f(int low, int high, size_t n, unsigned c0, double A[restrict 400][400]) {
  int last = 3, n_ = 4, c1 = 5;
#pragma scop
  for (int t = low; t < high; t++)
    for (size_t i = 1; i < n; i++)
      for (unsigned j = 1; j < c0; j++)
        A[i][j] = (A[i - 1][j] + A[i][j - 1] + A[i + 1][j]) / last + first + zpoly_min + n_ + c1 + t % 7;
#pragma endscop
}";
    let calls = "f(INT_MAX - 5, INT_MAX, n, n, A); f(INT_MIN, INT_MIN + 5, n, 9, A); f(INT_MAX, INT_MIN, n, n, A);";
    let (remarks, _) = check(kernel, calls, &[r#"interchange(skew(P, "i", "t"), "t", "i")"#]);
    assert!(remarks.contains("wavefront"), "{remarks}");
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
