#include "../share.h"
#include "solver.h"

static void sweep(long n, real u[restrict n][n][n],
                  real next[restrict n][n][n]) {
  long strips = count_strips(3, sizeof u[0]);
#pragma omp for collapse(2) schedule(static)
  for (long strip = 0; strip < strips; strip++)
    for (long i = 1; i < n - 1; i++) {
      struct range rows = piece(1, n - 1, strip, strips);
      for (long j = rows.first; j < rows.end; j++)
#pragma omp simd
        for (long k = 1; k < n - 1; k++) {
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
    }
}

void solve(int n, int steps, real (*u)[n][n], real (*next)[n][n]) {
#pragma omp parallel firstprivate(u, next)
  for (int t = 0; t < steps; t++) {
    sweep(n, u, next);

    real(*old)[n][n] = u;
    u = next;
    next = old;
  }
}
