double relax(int steps, double b[64][64], double c[64][64]) {
  double x, last = 0, change = 0;
#pragma looplift offload name("relax") scratch(c)
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < 63; i++)
      for (int j = 0; j < 64; j++) {
        x = b[i - 1][j] + b[i + 1][j];
        c[i][j] = x / 2;
      }
    for (int i = 1; i < 63; i++)
      for (int j = 0; j < 64; j++) {
        last = c[i][j];
        change += last - b[i][j];
        b[i][j] = last;
      }
    b[0][5] = b[1][5];
  }
  return last + change;
}
