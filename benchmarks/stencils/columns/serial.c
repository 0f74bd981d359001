#include "solver.h"

void solve(int n, real h, real height[n][n], real slope[n][n]) {
  const real scale = 1 / (2 * h);
#pragma looplift offload
  for (int j = 1; j < n - 1; j++)
    for (int i = 1; i < n - 1; i++) {
      real dx = scale * (height[i + 1][j] - height[i - 1][j]);
      real dy = scale * (height[i][j + 1] - height[i][j - 1]);
      slope[i][j] = dx * dx + dy * dy;
    }
}
