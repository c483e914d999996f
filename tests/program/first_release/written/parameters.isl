[n, m] -> {  : n > 0 and 2m >= n }
