// Swapped pointers to rows of run-time length, with edges, a source and a sum in each step.
// expect: launches>=21
#include "case.h"
static void solve(int n, int m, int steps, double (*u)[m], double (*v)[m], const double *source,
                  double *change) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    double sum = 0;
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < m - 1; j++) {
        v[i][j] = 0.25 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]);
        sum += (v[i][j] - u[i][j]) * (v[i][j] - u[i][j]);
      }
    for (int j = 0; j < m; j++)
      v[0][j] = v[1][j];
    for (int i = 0; i < n; i++)
      v[i][m - 1] = v[i][m - 2];
    v[n / 2][m / 2] += source[t];
    change[t] = sum;
    double (*old)[m] = u;
    u = v, v = old;
  }
}
int main(void) {
  enum { N = 301, M = 77, Steps = 21 };
  double *u = filled(N * M, 1), *v = filled(N * M, 2), *source = filled(Steps, 3), change[Steps];
  solve(N, M, Steps, (double (*)[M])u, (double (*)[M])v, source, change);
  show("u", u, N * M), show("v", v, N * M), show("change", change, Steps);
  return 0;
}
