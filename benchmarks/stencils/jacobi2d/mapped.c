#include "solver.h"

void solve(int n, int steps, real a[n][n], real b[n][n]) {
#pragma omp target data map(tofrom : a[0 : n][0 : n], b[0 : n][0 : n])
  for (int t = 0; t < steps; t++) {
#pragma omp target teams distribute parallel for collapse(2)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        b[i][j] = (real)0.2 * (a[i][j] + a[i - 1][j] + a[i + 1][j] +
                               a[i][j - 1] + a[i][j + 1]);
#pragma omp target teams distribute parallel for collapse(2)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        a[i][j] = (real)0.2 * (b[i][j] + b[i - 1][j] + b[i + 1][j] +
                               b[i][j - 1] + b[i][j + 1]);
  }
}
