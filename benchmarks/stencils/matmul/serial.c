#include "solver.h"

void solve(int n, real a[n][n], real b[n][n], real c[n][n]) {
#pragma looplift offload
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      c[i][j] = 0;
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];
    }
}
