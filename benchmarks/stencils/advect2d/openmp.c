#include "solver.h"

static void sweep(long n, real cx, real cy, real r, real in[restrict n][n],
                  real out[restrict n][n]) {
#pragma omp for schedule(static)
  for (long i = 1; i < n - 1; i++)
#pragma omp simd
    for (long j = 1; j < n - 1; j++)
      out[i][j] = (1 - 4 * r) * in[i][j] + (r + cx / 2) * in[i][j - 1] +
                  (r - cx / 2) * in[i][j + 1] + (r + cy / 2) * in[i - 1][j] +
                  (r - cy / 2) * in[i + 1][j];
}

void solve(int n, int steps, real cx, real cy, real r, real u[2][n][n]) {
#pragma omp parallel
  for (int t = 0; t < steps; t++)
    sweep(n, cx, cy, r, u[t % 2], u[(t + 1) % 2]);
}
