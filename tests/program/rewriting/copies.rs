//! Private copies of temporaries mean what their variables meant.

use super::{Folder, SANITIZED, check, check_with, output, program, written};

#[test]
fn arrays_keep_their_size_alignment_and_address() {
    let kernel = "#include <stdint.h>
#include <string.h>
static int off(const void *p, int bytes) { return (uintptr_t)p % bytes; }
void f(int n, double A[restrict n][n], double B[restrict n][n]) {
#pragma scop
  for (int i = 0; i < n; i++) {
    double acc[4];
    _Alignas(1024) float wide[3];
    S: memset(acc, 0, sizeof acc);
    wide[0] = wide[1] = wide[2] = A[i][0];
    for (int j = 0; j < n; j++) acc[j % 4] += A[i][j];
    for (int j = 0; j < n; j++) B[i][j] = acc[j % 4] + sizeof *&acc + sizeof wide + wide[1] + off(wide, 1024);
  }
  for (int i = 0; i < n; i++) {
    int acc[2];
    T: acc[0] = acc[1] = sizeof acc;
    A[i][0] += acc[1];
  }
#pragma endscop
}";
    let outcome = check_with(SANITIZED, kernel, "f(n, A, B);", &["P", r#"distribute(P, "S.i")"#]);
    assert_eq!(outcome.original_runs, 0, "{}", outcome.code);
}

#[test]
fn a_conditional_write_keeps_the_old_value() {
    let kernel = "void f(int n, double A[restrict n][n], double B[restrict n][n]) {
#pragma scop
  for (int j = 0; j < n; j++) {
    double t = B[0][j], u = 1;
    for (int i = 0; i < n; i++) {
      (void)(i % 2 == 1 && (t = A[i][j]));
      if (A[i][j] > 0.5) u = A[i][j];
      S: B[i][j] = t + u;
    }
  }
#pragma endscop
}";
    let outcome = check(kernel, "f(n, A, B);", &[r#"distribute(P, "S.j")"#]);
    assert!(outcome.remarks.contains("privatised t, u") && outcome.original_runs == 0, "{}", outcome.remarks);
}

#[test]
fn large_copies_stay_off_the_stack() {
    // Each of these fits a stack of 8 MiB once, but not twice.
    let kernel = "struct big { double cells[600000]; };
static void rows(int n, int m, double A[restrict 400][400]) {
  double T[m];
#pragma scop
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < 9; j++) T[m - 1 - j] = A[i][j];
    for (int j = 0; j < 9; j++) A[i][j] += T[m - 9 + j];
  }
#pragma endscop
}
static void fixed(int n, double A[restrict 400][400]) {
#pragma scop
  for (int i = 0; i < n; i++) {
    double T[600000];
    for (int j = 0; j < 9; j++) T[j] = A[i][j];
    for (int j = 0; j < 9; j++) A[i][j] += T[8 - j];
  }
#pragma endscop
}
static void structure(int n, double A[restrict 400][400]) {
#pragma scop
  for (int i = 0; i < n; i++) {
    struct big t;
    t.cells[7] = A[i][0];
    A[i][1] = t.cells[7];
  }
#pragma endscop
}";
    let outcome = check_with(&["-O0"], kernel, "rows(n, 600000, A); fixed(n, A); structure(n, A);", &["P"]);
    assert!(outcome.code.contains("thread_number"), "{}", outcome.code);
}

#[test]
fn a_size_is_not_evaluated_unless_its_declaration_is_reached() {
    let kernel = "void f(int n, int m, double A[restrict 400][400]) {
#pragma scop
  for (int i = 0; i < n; i++) {
    double T[m];
    for (int j = 0; j < m; j++) T[j] = A[j][i];
    for (int j = 0; j < m; j++) A[j][i] += T[m - 1 - j];
  }
#pragma endscop
}";
    let outcome = check_with(SANITIZED, kernel, "f(n, 2 * n - 1, A);", &["P"]);
    assert_eq!(outcome.original_runs, 1, "{}", outcome.code);
}

#[test]
fn copies_hide_nothing() {
    let kernel = "struct point { double x; };
void f(int n, double A[restrict n][n], const struct point *restrict p) {
#pragma scop
  for (int i = 0; i < n; i++) {
    double x = p[i].x;
    S: A[i][0] += x;
  }
  for (int x = 0; x < n; x++) {
    float i = A[x][0];
    T: A[x][0] = i * x;
  }
#pragma endscop
}";
    check(kernel, "f(n, A, B);", &[r#"fuse(P, "S.i", "T.x")"#, r#"distribute(P, "S.i")"#]);
}

#[test]
fn no_more_threads_run_than_have_copies() {
    let kernel = "#include <omp.h>
static unsigned char *image;
void f(int n, double A[restrict 400][400]) {
#pragma scop
  omp_set_num_threads(n / 10 + 1);
  for (int i = 0; i < n; i++) {
    double T[400];
    for (int j = 0; j < n; j++) T[j] = A[i][j];
    for (int j = 0; j < n; j++) A[i][j] += T[n - 1 - j];
  }
#pragma endscop
#pragma scop
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) image[i * 80 + j] += i;
#pragma endscop
}";
    let folder = Folder::new();
    folder.write("kernel.c", program(kernel, "image = B; f(n, A);"));
    let code = written(&folder, "P");
    let printed = output(&folder, "new.c", &[SANITIZED, &["-fopenmp"]].concat());
    assert_eq!(printed, output(&folder, "kernel.c", &["-fopenmp"]), "{code}");
}

#[test]
fn a_declaration_does_not_move_above_a_macro_that_may_name_another() {
    let kernel = "double s = 5;
#ifdef OTHER
#define TERM s
#else
#define TERM 1
#endif
void f(int n, double A[restrict n][n]) {
#pragma scop
  for (int j = 0; j < n; j++) for (int i = 0; i < n; i++) A[i][j] += TERM;
  double s = 2;
#pragma endscop
  printf(\"%g\", s);
}";
    check_with(&["-DOTHER"], kernel, "f(n, A);", &[]);
}
