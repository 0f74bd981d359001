// A multigrid cycle calls itself, and allocates and frees its coarse grids on the way.
// expect: launches>=50 to_device<=2*4097*8+5*8192*8 from_device<=4097*8
#include "case.h"
static void relax(int n, double *u, const double *f) {
  for (int colour = 1; colour <= 2; colour++)
    for (int i = colour; i < n; i += 2)
      u[i] = 0.5 * (u[i - 1] + u[i + 1] + f[i]);
}
static void cycle(const int n, double *u, const double *f) {
  relax(n, u, f);
  if (n <= 64)
    return;
  double *e = calloc(n / 2 + 1, sizeof(double)), *r = calloc(n / 2 + 1, sizeof(double));
  for (int i = 1; i < n / 2; i++)
    r[i] = 2 * (f[2 * i] + u[2 * i - 1] - 2 * u[2 * i] + u[2 * i + 1]);
  cycle(n / 2, e, r);
  for (int i = 1; i < n / 2; i++)
    u[2 * i] += e[i];
  free(e);
  free(r);
  relax(n, u, f);
}
int main(void) {
  double *u = filled(4097, 1), *f = filled(4097, 2);
#pragma looplift offload
  for (int k = 0; k < 5; k++)
    cycle(4096, u, f);
  show("u", u, 4097);
}
