#include <stdio.h>
#define N 80
static unsigned X[N][N], Y[N], S[N];

void kernel(long n) {
  for (long i = 0; i < n; i++) {
    Y[i] = 0;
    for (long j = 0; j < n; j++)
      Y[i] = 5 * Y[i] + X[j][i] * S[j];
  }
}

int main(void) {
  unsigned sum = 0;
  for (int i = 0; i < N * N; i++)
    X[i / N][i % N] = S[i % N] = 3 * i + 1;
  kernel(N);
  for (int i = 0; i < N; i++)
    sum = 31 * sum + Y[i];
  printf("%u\n", sum);
}
