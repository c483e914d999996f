void heat(int steps, int n, double U[restrict n]) {
#pragma scop
  for (int t = 0; t < steps; t++)
    for (int x = 1; x < n - 1; x++)
      S: U[x] = (U[x - 1] + U[x] + U[x + 1]) / 3;
#pragma endscop
}
