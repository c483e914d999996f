//! Rewritten C, compiled and run beside the original.

mod copies;
mod guards;
mod splicing;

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

const SANITIZED: &[&str] = &["-fsanitize=address,undefined", "-fno-sanitize-recover=all"];

/// What a file prints once it has been compiled without a warning, and how often it ran original loops.
fn output(folder: &Folder, file: &str, flags: &[&str]) -> (String, usize) {
    let strict = ["-O1", "-ffp-contract=off", "-ftrapv", "-Wall", "-Wextra", "-Werror", "-Wno-unknown-pragmas"];
    let rest = ["-Wno-unused-label", file, "-lm", "-o", "program"];
    finish(folder.command("gcc", &[&strict, flags, &rest].concat()), b"").prints("");
    let mut program = folder.command(folder.path("program"), &[]);
    program.env("OMP_NUM_THREADS", "3").env("OMP_WAIT_POLICY", "passive");
    let run = finish(program, b"");
    assert_eq!(run.status, Some(0), "{file}: {}", run.text);
    (run.text.replace("original\n", ""), run.text.matches("original\n").count())
}

/// Writes what `script` makes of `P`, the regions of `kernel.c`, to `new.c`. Its original loops say when they run,
/// and its threads start for small sizes too.
fn written(folder: &Folder, script: &str) -> String {
    folder.run(&["-e", &format!(r#"P := read "kernel.c"; write "new.c" {script}"#)], "").prints("");
    instrument(folder)
}

fn instrument(folder: &Folder) -> String {
    let code = folder.read("new.c").replace("> 50000 ", "> 0 ");
    let code = code.replace("(!zpoly_is_safe) {", r#"(!zpoly_is_safe) { puts("original");"#);
    folder.write("new.c", &code);
    code
}

struct Outcome {
    /// Those of `optimize`.
    remarks: String,
    /// The code of the last script, or else of `optimize`, and how often that ran the original loops.
    code: String,
    original_runs: usize,
}

/// Checks that `optimize` and each of the `scripts` keep what the program prints.
fn check(kernel: &str, calls: &str, scripts: &[&str]) -> Outcome {
    check_with(&[], kernel, calls, scripts)
}

fn check_with(flags: &[&str], kernel: &str, calls: &str, scripts: &[&str]) -> Outcome {
    let folder = Folder::new();
    folder.write("kernel.c", program(kernel, calls));
    let (expected, _) = output(&folder, "kernel.c", flags);
    let remarks = folder.run(&["optimize", "kernel.c", "-o", "new.c"], "");
    assert_eq!(remarks.status, Some(0), "{}", remarks.text);
    let compare = |code: String, more_flags: &[&str]| {
        let (printed, original_runs) = output(&folder, "new.c", &[flags, more_flags].concat());
        assert_eq!(printed, expected, "{code}");
        Outcome { remarks: remarks.text.clone(), code, original_runs }
    };
    let optimized = compare(instrument(&folder), &[]);
    assert_eq!(folder.run(&["optimize", "kernel.c", "--tile", "4", "-o", "new.c"], "").status, Some(0));
    compare(instrument(&folder), &["-fopenmp"]);
    scripts.iter().fold(optimized, |_, script| compare(written(&folder, script), &["-fopenmp"]))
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
    let Outcome { remarks, code, .. } = check(kernel, "f(n, A, B);", &["P", "reverse(P, 0)"]);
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
    let Outcome { remarks, code, .. } = check(kernel, "f(n, n + 3, C, A, B); f(n, n / 2, C, A, B);", &[]);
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
    let Outcome { code, original_runs, .. } = check(kernel, calls, &["P"]);
    assert!((15..20).contains(&original_runs), "{original_runs}: {code}");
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
    let Outcome { remarks, original_runs, .. } = check(kernel, r#"printf("%a\n", f(n, A, B, C));"#, &scripts);
    assert!(remarks.contains("privatised t, w; distributed") && original_runs == 0, "{remarks}");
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
    let Outcome { remarks, .. } = check(kernel, "f(n, 30, A); f(n, -2, A);", &["P"]);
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
    let Outcome { remarks, .. } = check(kernel, "f(n, A, B);", &["P"]);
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
    let Outcome { remarks, code, .. } = check(kernel, "fesetround(FE_UPWARD); f(n, A);", &["P"]);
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
    let Outcome { remarks, .. } = check(kernel, calls, &[r#"interchange(skew(P, "i", "t"), "t", "i")"#]);
    assert!(remarks.contains("wavefront"), "{remarks}");
}
