static int A[64], B[64], C[64];

void kernel(long n) {
  for (long i = 0; i < n; i++) {
    int kept = B[i];
    A[i] = 0;
    A[i] = C[i] + 1;
    B[i] = kept;
  }
}
