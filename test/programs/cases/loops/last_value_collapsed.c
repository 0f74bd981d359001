// The last iteration of a collapsed nest may skip the assignment that is read afterwards.
// expect: launches>=1
#include "case.h"
static void last(int n, int m, double *a) {
  double seen = -1;
#pragma looplift offload
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      if (j == 2)
        continue;
      seen = a[i * m + j];
      a[i * m + j] = 2 * seen;
    }
  printf("%.15g\n", seen);
}
int main(void) {
  double *a = filled(4000, 1);
  for (int m = 0; m < 6; m++)
    last(40, m, a);
  show("a", a, 4000);
}
