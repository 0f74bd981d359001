#include "solver.h"

static void slope_row(long n, real scale, const real *restrict height,
                      real *restrict slope) {
#pragma omp simd
  for (long j = 1; j < n - 1; j++) {
    real dx = scale * (height[j + n] - height[j - n]);
    real dy = scale * (height[j + 1] - height[j - 1]);
    slope[j] = dx * dx + dy * dy;
  }
}

void solve(int n, real h, real height[n][n], real slope[n][n]) {
  const real scale = 1 / (2 * h);
#pragma omp parallel for schedule(static)
  for (int i = 1; i < n - 1; i++)
    slope_row(n, scale, height[i], slope[i]);
}
