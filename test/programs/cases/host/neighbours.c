// Neighbouring statements share one transfer each way.
// expect: launches>=10 to_device<=5000*8 from_device<=5000*8
// keeps: target update from(u[10:3])
#include "case.h"
int main(void) {
  double *u = filled(5000, 1);
#pragma looplift offload
  for (int t = 0; t < 10; t++) {
    for (int i = 0; i < 5000; i++)
      u[i] = 0.5 * u[i] + t;
    printf("%.15g\n", u[10]);
    u[11] += u[12];
    u[12] *= u[11];
    printf("%.15g\n", u[12]);
  }
  show("u", u, 5000);
}
