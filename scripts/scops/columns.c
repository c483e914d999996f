void running_totals(int n, double A[restrict n][n]) {
#pragma scop
  for (int j = 0; j < n; j++)
    for (int i = 1; i < n; i++)
      S: A[i][j] += A[i - 1][j];
#pragma endscop
}
