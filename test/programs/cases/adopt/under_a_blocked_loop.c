// The loop around the solver cannot be a region, so the solver gets its own.
// options: --auto
// flags: -DLOOPLIFT_LAUNCH_COST=0 -DLOOPLIFT_BYTE_COST=0
// expect: launches>=20
#include "case.h"
static void solve(int n, double *u, double *v) {
  for (int t = 0; t < 10; t++) {
    for (int i = 1; i < n - 1; i++)
      v[i] = 0.5 * (u[i - 1] + u[i + 1]);
    for (int i = 1; i < n - 1; i++)
      u[i] = v[i];
  }
}
int main(void) {
  double *u = filled(9000, 1), *v = filled(9000, 2);
  for (int trial = 0; trial < 3; trial++) {
    if (trial == 1)
      goto next;
    solve(9000, u, v);
  next:
    show("u", u, 9000);
  }
}
