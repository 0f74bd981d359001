// The time loop ends by `break` at the last record, long before its limit, and so does the table.
// expect: launches>=1
#include "case.h"
static int drive(int n, int max_steps, double *u, const double *forcing) {
  int t;
#pragma looplift offload
  for (t = 0; t < max_steps; t++) {
    for (int i = 0; i < n; i++) u[i] = 0.5 * u[i] + forcing[t * n + i];
    if (forcing[t * n] < 0) break; /* Marks the last record. */
  }
  return t;
}
int main(void) {
  int n = 600;
  double *u = filled(n, 1), *forcing = filled(5 * n, 2);
  forcing[4 * n] = -1;
  printf("%d\n", drive(n, 10000, u, forcing));
  show("u", u, n);
  free(u), free(forcing);
}
