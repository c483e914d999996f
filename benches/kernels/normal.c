/* A step of least squares: a matrix times a vector, and then its transpose times the result. */
#include "measure.h"

__attribute__((noinline)) void kernel(int n, double y[restrict n], double A[restrict n][n], double x[restrict n]) {
#pragma scop
  for (int i = 0; i < n; i++) {
    double row = 0;
    for (int j = 0; j < n; j++)
      row += A[i][j] * x[j];
    for (int j = 0; j < n; j++)
      y[j] += A[i][j] * row;
  }
#pragma endscop
}

int main(void) {
  int n = 6000;
  void *y = numbers(n), *A = numbers(n * n), *x = numbers(n);
  double start = now();
  kernel(n, y, A, x);
  report(start, y, n);
}
