// By a formula that assumes a positive divisor, these loops touch nothing. They need the device's data all the same.
// expect: launches>=3
#include "case.h"
static void add(int n, int m, double (*g)[m], double amount) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      g[i][j] += amount;
}
int main(int argc, char **argv) {
  int n = 7 + argc, m = 6 + argc, negative = -m;
  double (*g)[m] = (double (*)[m])filled(n * m, 1);
  (void)argv;
#pragma looplift offload
  for (int t = 0; t < 3; t++) {
    add(n, m, g, 1);
    for (int c = 0; c < n * m; c++)
      g[-(c / negative)][c % negative] += 100;
    add(n, m, g, 2);
    for (int c = 0; c < n * m; c++)
      g[n - 1 + c / -m][c % m] *= 0.5;
  }
  show("g", g[0], n * m);
}
