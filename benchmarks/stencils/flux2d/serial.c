#include "solver.h"

void solve(int n, int steps, real c, real u[n][n], real laplacian[n][n],
           real flux_x[n][n], real flux_y[n][n]) {
#pragma looplift offload scratch(laplacian, flux_x, flux_y)
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        laplacian[i][j] =
            u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1] - 4 * u[i][j];
    for (int i = 2; i < n - 2; i++)
      for (int j = 1; j < n - 2; j++)
        flux_x[i][j] = laplacian[i][j + 1] - laplacian[i][j];
    for (int i = 1; i < n - 2; i++)
      for (int j = 2; j < n - 2; j++)
        flux_y[i][j] = laplacian[i + 1][j] - laplacian[i][j];
    for (int i = 2; i < n - 2; i++)
      for (int j = 2; j < n - 2; j++)
        u[i][j] -= c * (flux_x[i][j] - flux_x[i][j - 1] + flux_y[i][j] -
                        flux_y[i - 1][j]);
  }
}
