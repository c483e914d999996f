/* An LU factorisation row by row, as Doolittle does it. */
#include "measure.h"

__attribute__((noinline)) void kernel(int n, double A[restrict n][n]) {
#pragma scop
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++) {
      for (int k = 0; k < j; k++)
        A[i][j] -= A[i][k] * A[k][j];
      A[i][j] /= A[j][j];
    }
    for (int j = i; j < n; j++)
      for (int k = 0; k < i; k++)
        A[i][j] -= A[i][k] * A[k][j];
  }
#pragma endscop
}

int main(void) {
  int n = 1100;
  double *A = numbers(n * n);
  for (int i = 0; i < n; i++)
    A[i * n + i] += n;
  double start = now();
  kernel(n, (void *)A);
  report(start, A, n * n);
}
