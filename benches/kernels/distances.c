/* The squared distances between all pairs of points. */
#include "measure.h"

__attribute__((noinline)) void kernel(int n, int d, double D[restrict n][n], double P[restrict n][d]) {
#pragma scop
  for (int a = 0; a < n; a++)
    for (int b = 0; b < n; b++) {
      D[a][b] = 0;
      for (int k = 0; k < d; k++)
        D[a][b] += (P[a][k] - P[b][k]) * (P[a][k] - P[b][k]);
    }
#pragma endscop
}

int main(void) {
  int n = 1100, d = 300;
  void *D = numbers(n * n), *P = numbers(n * d);
  double start = now();
  kernel(n, d, D, P);
  report(start, D, n * n);
}
