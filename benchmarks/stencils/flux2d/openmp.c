#include "../share.h"
#include "solver.h"

static void laplacian_row(long n, const real *restrict u, real *restrict out) {
#pragma omp simd
  for (long j = 1; j < n - 1; j++)
    out[j] = u[j - n] + u[j + n] + u[j - 1] + u[j + 1] - 4 * u[j];
}

static void update_row(long n, real c, real *restrict u,
                       const real *restrict above, const real *restrict here,
                       const real *restrict below) {
#pragma omp simd
  for (long j = 2; j < n - 2; j++) {
    real east = here[j + 1] - here[j], west = here[j] - here[j - 1];
    real south = below[j] - here[j], north = here[j] - above[j];
    u[j] -= c * (east - west + south - north);
  }
}

// The four nests are fused. Fluxes stay in registers, and each thread keeps
// three rows of the Laplacian in a ring.
void solve(int n, int steps, real c, real u[n][n], real laplacian[n][n],
           real flux_x[n][n], real flux_y[n][n]) {
#pragma omp parallel
  {
    struct range rows = own_share(2, n - 2);
    real ring[3][n], tail[2][n];
    long last = rows.end - 1;
    for (int t = 0; t < steps; t++) {
      // These four read rows that other threads are about to overwrite.
      if (rows.first <= last) {
        laplacian_row(n, u[rows.first - 1], ring[(rows.first - 1) % 3]);
        laplacian_row(n, u[rows.first], ring[rows.first % 3]);
        laplacian_row(n, u[last], tail[0]);
        laplacian_row(n, u[last + 1], tail[1]);
      }
#pragma omp barrier
      const real *above = ring[(rows.first - 1) % 3],
                 *here = ring[rows.first % 3];
      for (long i = rows.first; i <= last; i++) {
        real *below = i + 1 < last ? ring[(i + 1) % 3] : tail[i + 1 - last];
        if (i + 1 < last)
          laplacian_row(n, u[i + 1], below);
        update_row(n, c, u[i], above, here, below);
        above = here;
        here = below;
      }
#pragma omp barrier
    }
  }
}
