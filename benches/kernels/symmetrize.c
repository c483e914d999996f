/* The mean of a matrix and its transpose. */
#include "measure.h"

__attribute__((noinline)) void kernel(int n, double S[restrict n][n], double A[restrict n][n]) {
#pragma scop
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      S[i][j] = (A[i][j] + A[j][i]) / 2;
#pragma endscop
}

int main(void) {
  int n = 5000;
  void *S = numbers(n * n), *A = numbers(n * n);
  double start = now();
  kernel(n, S, A);
  report(start, S, n * n);
}
