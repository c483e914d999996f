[n] -> { (1 + floor((n)/2) - floor((2 + n)/3)) : n >= 0 }
