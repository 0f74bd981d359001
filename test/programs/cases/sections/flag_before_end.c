// Only a flag keeps u[i + plane] in bounds.
// expect: launches>=1
#include "case.h"
static void smooth(int n, int plane, const int *has_above, double *u, double *v) {
#pragma looplift offload
  for (int t = 0; t < 3; t++) {
    for (int i = 0; i < n; i++)
      v[i] = has_above[i] ? 0.5 * (u[i] + u[i + plane]) : u[i];
    for (int i = 0; i < n; i++)
      u[i] = v[i];
  }
}
int main(void) {
  int plane = 256 * 256, n = 4 * plane;
  double *u = filled(n, 1), *v = filled(n, 2);
  int *has_above = malloc(n * sizeof *has_above);
  for (int i = 0; i < n; i++) has_above[i] = i + plane < n;
  smooth(n, plane, has_above, u, v);
  show("u", u, n);
  free(u), free(v), free(has_above);
}
