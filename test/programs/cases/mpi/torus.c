// Periodic in both dimensions, with no read of the centre to show that the arrays are that large.
// options: --mpi
// ranks: 4 1 6
// expect: launches>=32 to_device<=3*130*110*8 from_device<=3*130*110*8
#include "case.h"
static void solve(int n, int m, double *u, double *v) {
#pragma looplift offload
  for (int t = 0; t < 8; t++) {
    for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++)
        v[i * m + j] = 0.25 * (u[(i + 1) % n * m + j] + u[(i + n - 1) % n * m + j] + u[i * m + (j + 1) % m] +
                               u[i * m + (j + m - 1) % m]);
    double *old = u;
    u = v, v = old;
  }
}
int main(void) {
  double *u = filled(130 * 110, 1), *v = filled(130 * 110, 2);
  solve(130, 110, u, v);
  show("u", u, 130 * 110), show("v", v, 130 * 110);
}
