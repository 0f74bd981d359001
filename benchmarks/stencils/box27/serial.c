#include "solver.h"

void solve(int n, int steps, real (*u)[n][n], real (*next)[n][n]) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        for (int k = 1; k < n - 1; k++) {
          real faces = u[i - 1][j][k] + u[i + 1][j][k] + u[i][j - 1][k] +
                       u[i][j + 1][k] + u[i][j][k - 1] + u[i][j][k + 1];
          real edges =
              u[i - 1][j - 1][k] + u[i - 1][j + 1][k] + u[i + 1][j - 1][k] +
              u[i + 1][j + 1][k] + u[i - 1][j][k - 1] + u[i - 1][j][k + 1] +
              u[i + 1][j][k - 1] + u[i + 1][j][k + 1] + u[i][j - 1][k - 1] +
              u[i][j - 1][k + 1] + u[i][j + 1][k - 1] + u[i][j + 1][k + 1];
          real corners = u[i - 1][j - 1][k - 1] + u[i - 1][j - 1][k + 1] +
                         u[i - 1][j + 1][k - 1] + u[i - 1][j + 1][k + 1] +
                         u[i + 1][j - 1][k - 1] + u[i + 1][j - 1][k + 1] +
                         u[i + 1][j + 1][k - 1] + u[i + 1][j + 1][k + 1];
          next[i][j][k] = CENTRE * u[i][j][k] + FACE * faces + EDGE * edges +
                          CORNER * corners;
        }

    real(*old)[n][n] = u;
    u = next;
    next = old;
  }
}
