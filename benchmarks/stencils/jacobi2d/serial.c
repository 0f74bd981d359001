#include "solver.h"

void solve(int n, int steps, real a[n][n], real b[n][n]) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        b[i][j] = (real)0.2 * (a[i][j] + a[i - 1][j] + a[i + 1][j] +
                               a[i][j - 1] + a[i][j + 1]);
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        a[i][j] = (real)0.2 * (b[i][j] + b[i - 1][j] + b[i + 1][j] +
                               b[i][j - 1] + b[i][j + 1]);
  }
}
