// Sums into arrays along either dimension, and a maximum of row sums.
// expect: launches>=2
#include "case.h"
static double norms(int n, int m, double a[n][m], double rows[n], double columns[m]) {
  double largest = 0;
#pragma looplift offload
  {
    for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++)
        columns[j] += a[i][j];
    for (int i = 0; i < n; i++) {
      for (int j = 0; j < m; j++)
        rows[i] += a[i][j] / columns[j];
      largest = rows[i] > largest ? rows[i] : largest;
    }
  }
  return largest;
}
int main(void) {
  double *a = filled(60 * 500, 1), *rows = filled(60, 2), *columns = filled(500, 3);
  printf("%.12g\n", norms(60, 500, (double (*)[500])a, rows, columns));
  show("rows", rows, 60), show("columns", columns, 500);
}
