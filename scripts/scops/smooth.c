#define AT(i, j) A[(i) * n + (j)]

void smooth(int n, double *restrict A, double total[restrict n]) {
#pragma scop
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 1; j < n; j++) {
      Mix: AT(i, j) = (AT(i, j - 1) + AT(i, j)) / 2;
      sum += AT(i, j);
    }
    if (sum > 0)
      total[i] = sum;
  }
#pragma endscop
}
