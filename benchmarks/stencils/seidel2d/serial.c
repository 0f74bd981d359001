#include "solver.h"

void solve(int n, int steps, real u[n][n]) {
#pragma looplift offload
  for (int t = 0; t < steps; t++)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        u[i][j] = (real)0.25 *
                  (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]);
}
