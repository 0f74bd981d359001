// The returned expression reads, and in one place writes, what a kernel has just written.
// expect: launches>=5
#include "case.h"
static double settle(int n, double *a, int how) {
#pragma looplift offload
  for (int t = 0; t < 3; t++) {
    for (int i = 0; i < n; i++)
      a[i] = 0.5 * a[i] + i % 3;
    if (how == 0) return a[n / 2] + a[1];
    if (how == 1) return a[2] += 100;
  }
  return a[4];
}
int main(void) {
  double *a = filled(3000, 1);
  for (int how = 0; how < 3; how++)
    printf("%.15g\n", settle(3000, a, how)), show("a", a, 3000);
}
