//! The new loops run only where they are right, and what is added around them is never undefined.

use super::{Folder, SANITIZED, check_with, output, program, written};

#[test]
fn counters_of_any_type_run_both_ways_and_end_where_they_ended() {
    let function = |(number, kind): (usize, &&str)| {
        format!(
            "static void f{number}({kind} n, double A[restrict 400][400]) {{
  {kind} up = 7, down = 7;
#pragma scop
  for (int i = 0; i < 9; i++) {{
    for (down = n; down-- > 0;) A[i][down] += down;
    for (up = 0; up < n; up++) A[i][up] /= 2;
  }}
#pragma endscop
  printf(\"%llu %llu\\n\", (unsigned long long)up, (unsigned long long)down);
}}
"
        )
    };
    let kinds = ["unsigned char", "short", "int", "unsigned", "long", "size_t"];
    let kernel: String = kinds.iter().enumerate().map(function).collect();
    let calls: String = (0..kinds.len()).map(|number| format!("f{number}(n, A); f{number}(255, A);")).collect();
    let outcome = check_with(SANITIZED, &kernel, &calls, &["P"]);
    assert_eq!(outcome.original_runs, 0, "{}", outcome.code);
}

#[test]
fn parameters_are_limited_so_that_no_bound_overflows() {
    let kernel = "void f(long low, long high, double A[restrict 400][400]) {
#pragma scop
  for (long t = low; t < high; t++)
    for (int i = 0; i < 9; i++)
      A[0][i] += t % 5;
#pragma endscop
}";
    let calls = "f(n, 2 * n, A); f(900000000000, 900000000000 + n, A); f(LONG_MAX - n, LONG_MAX, A); f(LONG_MIN, LONG_MIN + n, A);";
    let outcome = check_with(SANITIZED, kernel, calls, &[r#"skew(P, "i", "t", 100000000)"#]);
    assert_eq!(outcome.original_runs, 3 * 5, "{}", outcome.code);
}

#[test]
fn overlap_tests_form_no_pointer_outside_an_array() {
    let kernel = "static double G[9][9];
void f(int n, int on, double (*to)[400], double (*from)[400]) {
#pragma scop
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      to[i][j] += (on ? from[i + 1][j] : 1) + (to[i][j] > 1e9 ? G[i - 5][j + 20] : 2);
#pragma endscop
}";
    let outcome = check_with(SANITIZED, kernel, "f(n, 0, A, NULL); f(n, 1, A, B); f(0, 1, NULL, NULL);", &[]);
    assert_eq!(outcome.original_runs, 0, "{}", outcome.code);
}

#[test]
fn overlap_tests_cover_members_counters_and_parameters() {
    let kernel = "struct vector { long length; double cells[]; };
int i, j, size;
static void members(int n, struct vector *v, double (*P)[80]) {
#pragma scop
  for (int j = 1; j < n; j++)
    for (int i = 0; i < n - 1; i++)
      P[i][j] = v->cells[(i + 1) * 80 + j - 1] + 1;
#pragma endscop
}
static void counters(int n, const int *p, double A[restrict 400][400]) {
#pragma scop
  for (j = 0; j < n; j++)
    for (i = 0; i < n; i++)
      A[i][j] += *p;
#pragma endscop
}
static void parameters(int *p, double A[restrict 400][400]) {
#pragma scop
  for (int j = 0; j < size; j++)
    for (int i = 0; i < size; i++)
      A[i][j] += p[0]--;
#pragma endscop
}";
    let calls = "members(n, A, (void *)(X[0] + 1)); members(n, A, B); counters(n, &i, C); counters(n, &n, C);
        size = n; parameters(&size, C);";
    check_with(SANITIZED, kernel, calls, &["P"]);
}

#[test]
fn other_flags_give_the_original_loops() {
    let kernel = "#ifndef N
#define N 30
#endif
#ifndef REAL
#define REAL double
#endif
#ifdef SHIFTED
#define AT(i, j) A[i + 1][j - 1]
#else
#define AT(i, j) A[i][j]
#endif
void f(double A[restrict 400][400]) {
#pragma scop
  for (int j = 1; j < N; j++)
    for (int i = 0; i < N; i++) {
      REAL t = AT(i, j) / 3;
      A[i][j] = t;
    }
#pragma endscop
}";
    let folder = Folder::new();
    folder.write("kernel.c", program(kernel, "f(A);"));
    let code = written(&folder, "optimize P");
    assert_eq!(output(&folder, "new.c", &[]).1, 0, "{code}");
    for flag in ["-DN=40", "-DN=(int)A[0][1]", "-DREAL=float", "-DSHIFTED", "-Dc0=("] {
        let (printed, original_runs) = output(&folder, "new.c", &[flag]);
        assert_eq!(printed, output(&folder, "kernel.c", &[flag]).0, "{flag}: {code}");
        assert!(original_runs > 0 || flag == "-DREAL=float", "{flag}: {code}");
    }
}

#[test]
fn the_state_of_a_thread_rules_out_threads() {
    let kernel = "#include <errno.h>
#include <math.h>
static _Thread_local double last;
void f(int n, double A[restrict n][n], double B[restrict n][n]) {
  errno = 0;
#pragma scop
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      A[i][j] += 1;
      if (i == n - 1 && j == 0) last = A[i][j];
    }
#pragma endscop
#pragma scop
  for (int i = 0; i < n; i++)
    B[i][0] = sqrt(n - 2 - i) > 1;
#pragma endscop
  printf(\"%g %d\\n\", last, errno);
}";
    check_with(&[], kernel, "f(n, A, B);", &["P"]);
}

#[test]
fn another_file_may_read_errno_and_set_the_rounding_mode() {
    let kernel = "#include <math.h>
#define max(a, b) ((a) > (b) ? (a) : (b))
int taken_error(void);
void round_upward(void);
void f(int n, double A[restrict n][n]) {
#pragma scop
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      A[i][j] = A[i][j] / 3 + (sqrt(n - 2 - i) > 1);
#pragma endscop
}";
    let folder = Folder::new();
    let other = "#include <errno.h>\n#include <fenv.h>
int taken_error(void) { int error = errno; errno = 0; return error; }
void round_upward(void) { fesetround(FE_UPWARD); }";
    folder.write("other.c", other);
    folder.write("kernel.c", program(kernel, r#"if (n == 70) round_upward(); f(n, A); printf("%d ", taken_error());"#));
    let (expected, _) = output(&folder, "kernel.c", &["other.c"]);
    for script in ["P", "optimize P"] {
        let code = written(&folder, script);
        assert!(code.contains("omp parallel"), "{code}");
        assert_eq!(output(&folder, "new.c", &["other.c", "-fopenmp"]), (expected.clone(), 0), "{code}");
    }
}

#[test]
fn starting_threads_leaves_errno_as_it_was() {
    let kernel = "#include <errno.h>
void f(int n, double A[restrict n][n]) {
#pragma scop
  for (int j = 0; j < n; j++) for (int i = 0; i < n; i++) A[i][j] += 1;
#pragma endscop
}";
    let runtime = "#include <errno.h>
int omp_get_max_threads(void) { errno = ENOENT; return 3; }
void __real_GOMP_parallel(void (*work)(void *), void *data, unsigned threads, unsigned flags);
void __wrap_GOMP_parallel(void (*work)(void *), void *data, unsigned threads, unsigned flags) {
  __real_GOMP_parallel(work, data, threads, flags);
  errno = EAGAIN;
}";
    let folder = Folder::new();
    folder.write("runtime.c", runtime);
    folder.write("kernel.c", program(kernel, r#"errno = n; f(n, A); printf("%d ", errno);"#));
    let (expected, _) = output(&folder, "kernel.c", &[]);
    let code = written(&folder, "optimize P");
    assert!(code.contains("omp parallel"), "{code}");
    let flags = ["runtime.c", "-fopenmp", "-Wl,--wrap=GOMP_parallel"];
    assert_eq!(output(&folder, "new.c", &flags), (expected, 0), "{code}");
}

#[test]
fn the_file_may_give_other_meanings_to_the_words_of_the_new_code() {
    let nest = "(int n, double A[restrict n][n]) {
#pragma scop
  for (int j = 0; j < n; j++) for (int i = 0; i < n; i++) A[i][j] += STEP;
#pragma endscop
}";
    for start in
        ["#define extern static\n#define STEP 1", "int omp_get_max_threads = 2;\n#define STEP omp_get_max_threads"]
    {
        let folder = Folder::new();
        folder.write("kernel.c", program(&format!("{start}\nvoid f{nest}"), "f(n, A);"));
        let code = written(&folder, "optimize P");
        assert_eq!(output(&folder, "new.c", &["-fopenmp"]).0, output(&folder, "kernel.c", &[]).0, "{code}");
    }
}
