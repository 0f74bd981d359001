#include "solver.h"

void solve(int n, int steps, real *u, real *next, const real *f,
           double *residual) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    double sum = 0;
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++) {
        real value =
            (real)0.25 * (u[(i - 1) * n + j] + u[(i + 1) * n + j] +
                          u[i * n + j - 1] + u[i * n + j + 1] + f[i * n + j]);
        real change = value - u[i * n + j];
        next[i * n + j] = value;
        sum += change * change;
      }
    residual[t] = sum;

    real *old = u;
    u = next;
    next = old;
  }
}
