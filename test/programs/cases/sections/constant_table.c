// A write that is switched off never happens, so the table may be in read-only memory.
// expect: launches>=1
#include "case.h"
static const double defaults[600] = {1, 2, 3};
static void take(int n, double *from, double *to, double decay) {
#pragma looplift offload
  for (int i = 0; i < n; i++) {
    to[i] = from[i];
    if (decay > 0) from[i] *= 1 - decay;
  }
}
int main(void) {
  double *u = filled(600, 1);
  take(600, (double *)defaults, u, 0);
  show("u", u, 600);
  free(u);
}
