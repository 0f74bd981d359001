// A constant table that only dead code reads is not copied back into read-only memory.
// expect: launches>=1
#include "case.h"
int main(void) {
  static const double weights[3] = {0.25, 0.5, 0.25};
  double *u = filled(3000, 1);
#pragma looplift offload
  for (int i = 0; i < 3000; i++)
    if (i % 3 == 2 && i % 3 == 0)
      u[i] = weights[i % 3];
    else
      u[i] *= 2;
  show("u", u, 3000);
}
