#include "solver.h"
#include <string.h>

void solve(int n, int steps, double *x, double *r, double *p, double *q) {
  const int count = n * n;
#pragma looplift offload scratch(p, q)
  {
    memcpy(p, r, count * sizeof *p);
    double rho = dot(count, r, r);
    for (int t = 0; t < steps; t++) {
      apply(n, p, q);
      const double alpha = rho / dot(count, p, q);
      combine(count, alpha, p, 1, x);
      combine(count, -alpha, q, 1, r);
      const double next = dot(count, r, r);
      combine(count, 1, r, next / rho, p);
      rho = next;
    }
  }
}
