#include "solver.h"

static void sweep(int n, real in[restrict n][n], real out[restrict n][n]) {
#pragma omp for schedule(static)
  for (int i = 1; i < n - 1; i++)
#pragma omp simd
    for (int j = 1; j < n - 1; j++)
      out[i][j] = (real)0.2 * (in[i][j] + in[i - 1][j] + in[i + 1][j] +
                               in[i][j - 1] + in[i][j + 1]);
}

void solve(int n, int steps, real a[n][n], real b[n][n]) {
#pragma omp parallel
  for (int t = 0; t < steps; t++) {
    sweep(n, a, b);
    sweep(n, b, a);
  }
}
