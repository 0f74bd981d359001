// Data decides how far a kernel reads, so it goes by where the allocation ends. Nothing is gathered between steps.
// options: --mpi
// ranks: 4 1 3
// expect: launches>=80 to_device<=2*132*90*8+20*6*2*90*8 from_device<=2*120*90*8+20*6*2*90*8
#include "case.h"
static void advect(int n, int m, const double *u, double *v) {
  for (int i = 2; i < n - 2; i++)
    for (int j = 2; j < m - 2; j++) {
      const int donor = u[i * m + j] > 0.5 ? i - 2 : i + 2;
      v[i * m + j] = 0.5 * (u[i * m + j] + u[donor * m + j]);
    }
}
int main(int argc, char **argv) {
  const int n = 119 + argc, m = 89 + argc;
  double *u = filled(n * m, 1), *v = filled(n * m, 2);
  (void)argv;
#pragma looplift offload
  for (int t = 0; t < 10; t++)
    advect(n, m, u, v), advect(n, m, v, u);
  show("u", u, n * m), show("v", v, n * m);
}
