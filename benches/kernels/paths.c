/* The shortest paths between all pairs, after Floyd and Warshall. Little can be gained. */
#include "measure.h"

__attribute__((noinline)) void kernel(int n, double D[restrict n][n]) {
#pragma scop
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        D[i][j] = D[i][k] + D[k][j] < D[i][j] ? D[i][k] + D[k][j] : D[i][j];
#pragma endscop
}

int main(void) {
  int n = 700;
  void *D = numbers(n * n);
  double start = now();
  kernel(n, D);
  report(start, D, n * n);
}
