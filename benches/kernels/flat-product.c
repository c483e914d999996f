/* A matrix product on flat arrays that might overlap. */
#include "measure.h"

__attribute__((noinline)) void kernel(int n, double *C, const double *A, const double *B) {
#pragma scop
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double dot = 0;
      for (int k = 0; k < n; k++)
        dot += A[i * n + k] * B[k * n + j];
      C[i * n + j] = dot;
    }
#pragma endscop
}

int main(void) {
  int n = 750;
  void *C = numbers(n * n), *A = numbers(n * n), *B = numbers(n * n);
  double start = now();
  kernel(n, C, A, B);
  report(start, C, n * n);
}
