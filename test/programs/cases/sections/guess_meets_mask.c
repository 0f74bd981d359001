// All that could be read of `bed` takes in the mask behind it, which the same kernel uses.
// expect: launches>=6
#include "case.h"
static void step(int n, const double *depth, const double *bed, double *a) {
  for (int i = 0; i < n; i++)
    a[i] += depth[i] > 0 ? bed[i] : 0.5;
}
static void solve(int n, double *depth, const double *bed, double *a) {
#pragma looplift offload
  for (int t = 0; t < 3; t++) {
    step(n, depth, bed, a);
    for (int i = 0; i < n; i++)
      depth[i] -= 1;
  }
}
int main(void) {
  int n = 200, wet = 20;
  double *pool = filled(wet + n, 1), *a = filled(n, 2);
  for (int i = 0; i < n; i++)
    pool[wet + i] = i < wet ? 1 + i % 3 : 0;
  solve(n, pool + wet, pool, a);
  show("a", a, n), show("pool", pool, wet + n);
  free(pool), free(a);
}
