// Counters and temporaries after loops that are strided, downward, triangular or empty at either level.
// expect: launches>=3
#include "case.h"
static void count(int n, int m, double a[40][50]) {
  int i = -1, j = -2, k = -3, p = -4, q = -5;
  double last = -6;
#pragma looplift offload
  {
    for (i = 0; i < n; i++)
      for (j = 3; j < m; j += 4) {
        last = a[i][j] + i;
        a[i][j] = 0.5 * last;
      }
    for (k = n - 1; k >= 2; k -= 3)
      a[k][0] += i + j;
    for (p = 0; p < n; p++)
      for (q = p; q < m - 20; q++)
        a[p][q] -= 1;
  }
  printf("%d %d %d %d %d %.15g\n", i, j, k, p, q, last);
}
int main(void) {
  double *a = filled(40 * 50, 1);
  const int sizes[][2] = {{40, 50}, {0, 50}, {40, 0}, {1, 4}, {-3, -3}, {39, 3}};
  for (int s = 0; s < 6; s++)
    count(sizes[s][0], sizes[s][1], (double (*)[50])a), show("a", a, 40 * 50);
}
