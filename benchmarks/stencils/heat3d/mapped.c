#include "solver.h"

void solve(int n, int steps, real r, real *u, real *next) {
#pragma omp target data map(tofrom : u[0 : n * n * n], next[0 : n * n * n])
  for (int t = 0; t < steps; t++) {
#pragma omp target teams distribute parallel for collapse(3)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        for (int k = 1; k < n - 1; k++)
          next[AT(i, j, k)] = (1 - 6 * r) * u[AT(i, j, k)] +
                              r * (u[AT(i - 1, j, k)] + u[AT(i + 1, j, k)] +
                                   u[AT(i, j - 1, k)] + u[AT(i, j + 1, k)] +
                                   u[AT(i, j, k - 1)] + u[AT(i, j, k + 1)]);

    real *old = u;
    u = next;
    next = old;
  }
}
