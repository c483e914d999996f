static int A[64], B[64], C[64], total[1];

void kernel(long n) {
  total[0] = 0;
  for (long i = 0; i < n; i++)
    total[0] += A[i];
  for (long i = 0; i < n; i++)
    if (A[i] > total[0] / 64)
      B[i] = 1;
  for (long i = 0; i < n; i++)
    C[i] = B[i];
}
