/* A recursive filter along the rows of an image, and then down its columns. */
#include "measure.h"

__attribute__((noinline)) void kernel(int n, double G[restrict n][n]) {
#pragma scop
  for (int y = 0; y < n; y++)
    for (int x = 1; x < n; x++)
      G[y][x] = 0.25 * G[y][x] + 0.75 * G[y][x - 1];
  for (int x = 0; x < n; x++)
    for (int y = 1; y < n; y++)
      G[y][x] = 0.25 * G[y][x] + 0.75 * G[y - 1][x];
#pragma endscop
}

int main(void) {
  int n = 5000;
  void *G = numbers(n * n);
  double start = now();
  kernel(n, G);
  report(start, G, n * n);
}
