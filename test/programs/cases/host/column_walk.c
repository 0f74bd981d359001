// A serial walk down one column runs on the device, so the field stays there.
// expect: launches>=20 to_device<=100*100*8 from_device<=100*100*8
#include "case.h"
int main(void) {
  int n = 100, i = 0;
  double *u = filled(n * n, 1), carried = 0;
#pragma looplift offload
  for (int t = 0; t < 10; t++) {
    for (int k = 0; k < n * n; k++)
      u[k] = 0.5 * u[k] + 1;
    for (i = 1; i < n; i++)
      u[i * n] = carried = 0.3 * (carried + u[(i - 1) * n]);
  }
  show("u", u, n * n), printf("%d %.15g\n", i, carried);
}
