[n] -> { [A[i] -> B[j]] -> C[o0, i'] : 0 <= i < n and -3 + i + j <= 4o0 <= i + j and (i') mod 3 <= 1 }
