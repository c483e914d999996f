[n] -> { S[i, j] : (i) mod 3 = 1 and i < n and 0 <= j <= i; T[] : n >= 5 }
