// Functions of <math.h> in double and float, with a table of constants local to the body.
// expect: launches>=1
// tolerance: 1e-6
#include "case.h"
#include <math.h>
int main(void) {
  int n = 3000;
  double *x = filled(n, 1), *y = filled(n, 2);
#pragma looplift offload
  for (int i = 0; i < n; i++) {
    const double c[3] = {0.5, 0.25, 0.125};
    y[i] = c[i % 3] * exp(-x[i]) + pow(x[i], 1.5) + atan2(y[i], x[i]) + log(x[i]) + floor(4 * x[i]) +
           sqrtf((float)x[i]) + copysign(cos(x[i]), y[i] - 1.5) + abs(i % 5 - 2);
  }
  show("y", y, n);
}
