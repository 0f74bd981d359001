#include "solver.h"

// The six neighbours at distance d.
#define SHELL(d)                                                               \
  (u[AT(i - (d), j, k)] + u[AT(i + (d), j, k)] + u[AT(i, j - (d), k)] +        \
   u[AT(i, j + (d), k)] + u[AT(i, j, k - (d))] + u[AT(i, j, k + (d))])

void solve(int n, int steps, real *u, real *previous, const real *courant2) {
#pragma omp target data map(tofrom : u[0 : n * n * n],                         \
                                previous[0 : n * n * n])                       \
    map(to : courant2[0 : n * n * n])
  for (int t = 0; t < steps; t++) {
#pragma omp target teams distribute parallel for collapse(3)
    for (int i = 4; i < n - 4; i++)
      for (int j = 4; j < n - 4; j++)
        for (int k = 4; k < n - 4; k++) {
          real laplacian = W0 * u[AT(i, j, k)] + W1 * SHELL(1) + W2 * SHELL(2) +
                           W3 * SHELL(3) + W4 * SHELL(4);
          previous[AT(i, j, k)] = 2 * u[AT(i, j, k)] - previous[AT(i, j, k)] +
                                  courant2[AT(i, j, k)] * laplacian;
        }

    real *old = u;
    u = previous;
    previous = old;
  }
}
