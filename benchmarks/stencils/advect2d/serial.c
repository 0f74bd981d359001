#include "solver.h"

void solve(int n, int steps, real cx, real cy, real r, real u[2][n][n]) {
#pragma looplift offload
  for (int t = 0; t < steps; t++)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        u[(t + 1) % 2][i][j] = (1 - 4 * r) * u[t % 2][i][j] +
                               (r + cx / 2) * u[t % 2][i][j - 1] +
                               (r - cx / 2) * u[t % 2][i][j + 1] +
                               (r + cy / 2) * u[t % 2][i - 1][j] +
                               (r - cy / 2) * u[t % 2][i + 1][j];
}
