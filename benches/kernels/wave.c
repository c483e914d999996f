/* The wave equation in two dimensions, with a grid for the speed of each point. */
#include "measure.h"

__attribute__((noinline)) void kernel(int steps, int n, double H[restrict n][n], double V[restrict n][n]) {
#pragma scop
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        V[i][j] += 0.1 * (H[i - 1][j] + H[i + 1][j] + H[i][j - 1] + H[i][j + 1] - 4 * H[i][j]);
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        H[i][j] += V[i][j];
  }
#pragma endscop
}

int main(void) {
  int n = 2200;
  void *H = numbers(n * n), *V = numbers(n * n);
  double start = now();
  kernel(50, n, H, V);
  report(start, H, n * n);
}
