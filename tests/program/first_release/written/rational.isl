{ rat: [x, y] : 3y = x and 1 <= 2x <= 7 }
