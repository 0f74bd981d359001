#include "solver.h"

void solve(int n, int steps, real *u, real *next, const real *f,
           double *residual) {
  for (int t = 0; t < steps; t++) {
    double sum = 0;
#pragma omp target teams distribute parallel for collapse(2)                   \
    reduction(+ : sum) map(to : u[0 : n * n], f[0 : n * n])                    \
    map(tofrom : next[0 : n * n])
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
