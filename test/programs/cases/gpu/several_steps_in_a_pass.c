// Enough steps for passes of overlapped tiles, with an edge, a source and a sum, and some steps left over.
// expect: launches>=23
#include "case.h"
static void relax(int n, int m, int steps, double *u, double *next, const double *source, double *change) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    double sum = 0;
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < m - 1; j++) {
        next[i * m + j] = 0.25 * (u[(i - 1) * m + j] + u[(i + 1) * m + j] + u[i * m + j - 1] + u[i * m + j + 1]);
        sum += next[i * m + j] * u[i * m + j];
      }
    for (int i = 1; i < n - 1; i++)
      next[i * m + m - 1] = next[i * m + m - 2];
    next[n / 2 * m + m / 2] += source[t];
    change[t] = sum;
    double *old = u;
    u = next;
    next = old;
  }
}
int main(void) {
  double *u = filled(20 * 300, 1), *next = filled(20 * 300, 2), *source = filled(23, 3), *change = filled(23, 4);
  relax(20, 300, 23, u, next, source, change);
  show("u", u, 20 * 300), show("next", next, 20 * 300), show("change", change, 23);
}
