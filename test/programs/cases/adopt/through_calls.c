// The time loop is in one function, and its nests in others. Setting up stays on the host.
// options: --auto
// flags: -DLOOPLIFT_LAUNCH_COST=0 -DLOOPLIFT_BYTE_COST=0
// expect: launches>=40 launches<=42 to_device<=2*100*100*8 from_device<=2*100*100*8
#include "case.h"
static void start(int n, double *u, double scale) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      u[i * n + j] = scale * (i % 7 + j % 5);
}
static void sweep(int n, const double *from, double *to) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      to[i * n + j] = 0.25 * (from[(i - 1) * n + j] + from[(i + 1) * n + j] + from[i * n + j - 1] + from[i * n + j + 1]);
}
static void step(int n, double *u, double *v) { sweep(n, u, v), sweep(n, v, u); }
int main(int argc, char **argv) {
  const int n = 99 + argc;
  double *u = filled(n * n, 1), *v = filled(n * n, 2);
  (void)argv;
  start(n, u, 1), start(n, v, 2);
  for (int t = 0; t < 20; t++)
    step(n, u, v);
  show("u", u, n * n), show("v", v, n * n);
}
