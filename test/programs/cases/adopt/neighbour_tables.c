// Subscripts come from tables, so the bounds are those of the blocks from malloc().
// options: --auto
// flags: -DLOOPLIFT_LAUNCH_COST=0 -DLOOPLIFT_BYTE_COST=0
// expect: launches>=12 to_device<=2*6400*8+2*80*4 from_device<=2*6400*8
#include "case.h"
int main(int argc, char **argv) {
  const int n = 79 + argc;
  double *u, *v;
  int *up = (int *)malloc(n * sizeof *up), *down = (int *)malloc(n * sizeof *down);
  (void)argv;
  u = filled(n * n, 1), v = filled(n * n, 2);
  for (int i = 0; i < n; i++)
    up[i] = i ? i - 1 : 0, down[i] = i < n - 1 ? i + 1 : i;
  for (int t = 0; t < 12; t++) {
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        v[i * n + j] = 0.5 * (u[up[i] * n + j] + u[i * n + down[j]]);
    double *old = u;
    u = v, v = old;
  }
  show("u", u, n * n), show("v", v, n * n);
}
