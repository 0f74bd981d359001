#include "solver.h"

static void update_magnetic(int n, double c, double ez[restrict n][n],
                            double hx[restrict n][n],
                            double hy[restrict n][n]) {
#pragma omp for schedule(static)
  for (int i = 0; i < n - 1; i++)
#pragma omp simd
    for (int j = 0; j < n - 1; j++) {
      hx[i][j] -= c * (ez[i][j + 1] - ez[i][j]);
      hy[i][j] += c * (ez[i + 1][j] - ez[i][j]);
    }
}

static void update_electric(int n, double c, double ez[restrict n][n],
                            double hx[restrict n][n],
                            double hy[restrict n][n]) {
#pragma omp for schedule(static)
  for (int i = 1; i < n - 1; i++)
#pragma omp simd
    for (int j = 1; j < n - 1; j++)
      ez[i][j] += c * (hy[i][j] - hy[i - 1][j] - hx[i][j] + hx[i][j - 1]);
}

void solve(int n, int steps, double c, double ez[n][n], double hx[n][n],
           double hy[n][n], const double *source) {
#pragma omp parallel
  for (int t = 0; t < steps; t++) {
    update_magnetic(n, c, ez, hx, hy);
    update_electric(n, c, ez, hx, hy);
#pragma omp single
    ez[n / 2][n / 2] += source[t];
  }
}
