// The steps write the two halves of one array in turn. They are no list of ranges that a guard could find apart.
// expect: launches>=9
#include "case.h"
static void relax(int n, int m, int steps, double *u) {
#pragma looplift offload
  for (int t = 0; t < steps; t++)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < m - 1; j++) {
        if (u[(t % 2 * n + i) * m + j] > 0.6)
          continue;
        u[((t + 1) % 2 * n + i) * m + j] = 0.5 * (u[(t % 2 * n + i - 1) * m + j] + u[(t % 2 * n + i) * m + j + 1]);
      }
}
int main(void) {
  double *u = filled(2 * 30 * 40, 1);
  relax(30, 40, 9, u);
  show("u", u, 2 * 30 * 40);
}
