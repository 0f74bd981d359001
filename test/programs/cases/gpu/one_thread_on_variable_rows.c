// A sequential loop and loops along edges, between two sweeps over rows of a run-time length.
// expect: launches>=6
#include "case.h"
static void relax(int n, int m, double (*u)[m], double (*next)[m]) {
#pragma looplift offload
  for (int t = 0; t < 3; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < m - 1; j++)
        next[i][j] = 0.5 * (u[i - 1][j] + u[i][j + 1]);
    for (int i = 1; i < n; i++)
      next[i][1] = 0.5 * (next[i - 1][1] + next[i][2]);
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < m - 1; j++)
        u[i][j] = 0.5 * (next[i + 1][j] + next[i][j - 1]);
    for (int j = 0; j < m; j++)
      u[0][j] = u[1][j];
    for (int i = 0; i < n; i++)
      u[i][m - 1] = u[i][m - 2];
  }
}
int main(void) {
  double *u = filled(30 * 40, 1), *next = filled(30 * 40, 2);
  relax(30, 40, (void *)u, (void *)next);
  show("u", u, 30 * 40), show("next", next, 30 * 40);
}
